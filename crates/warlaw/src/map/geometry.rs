//! Directions, and the ways of saying where a hex is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Aspect;

words! {
    /// A side of a hex, or a facing. North is the first row, the first side's home.
    Direction { East, NorthEast, NorthWest, West, SouthWest, SouthEast }
}

impl Direction {
    /// Turned anticlockwise by so many sides.
    #[inline]
    pub fn turned(self, sides: usize) -> Self {
        Self::ALL[(self as usize + sides) % 6]
    }

    /// The arc in which a unit with this facing has its neighbour `towards` (L29).
    #[inline]
    pub fn aspect(self, towards: Self) -> Aspect {
        match (towards as usize + 6 - self as usize) % 6 {
            3 => Aspect::Rear,
            2 | 4 => Aspect::Flank,
            _ => Aspect::Front,
        }
    }

    /// All six, the two towards the enemy's home first. Each side's list is the other's turned about,
    /// so ties that are broken by it favour neither.
    #[inline]
    pub fn from_side(side: usize) -> [Self; 6] {
        use Direction::*;
        match side {
            0 => [SouthEast, SouthWest, East, West, NorthEast, NorthWest],
            _ => [NorthWest, NorthEast, West, East, SouthWest, SouthEast],
        }
    }
}

/// A hex as `[column, row]`, each counted from 0 at the top left.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[schemars(rename = "Hex")]
#[serde(expecting = "a hex, written `[column, row]`")]
pub struct Place(pub u32, pub u32);

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "[{}, {}]", self.0, self.1)
    }
}

/// An index into a map's hexes. They are laid out so that each neighbour is at a fixed offset, with a
/// border of unused ones, so every hex of the map has six.
pub type Hex = usize;

/// Where a hex lies, for measuring. Spots sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coordinates {
    pub row: i16,
    /// In half hexes from the left edge.
    pub across: i16,
}

impl Coordinates {
    /// In hexes.
    #[inline]
    pub fn distance(self, to: Self) -> u32 {
        let (across, rows) = self.gaps(to);
        rows + across.saturating_sub(rows) / 2
    }

    /// The square of the distance between their centres, in half hexes.
    #[inline]
    pub fn straight_line(self, to: Self) -> u32 {
        let (across, rows) = self.gaps(to);
        across * across + 3 * rows * rows
    }

    #[inline]
    fn gaps(self, to: Self) -> (u32, u32) {
        (self.across.abs_diff(to.across).into(), self.row.abs_diff(to.row).into())
    }
}
