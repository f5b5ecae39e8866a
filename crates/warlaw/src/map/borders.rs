//! What lies on the sides of hexes, as a scenario writes it: water, walls and gates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Problem;

use super::{Direction, Hex, Map, Place};
use crate::{Barrier, Water};

/// A stretch of water or of wall. Give one of `below_row`, `right_of_column`, `around` and `hex`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "StretchOf{Kind}")]
pub struct Stretch<Kind> {
    /// How hard it is to cross.
    pub kind: Kind,
    /// It runs between this row and the next.
    pub below_row: Option<u32>,
    /// It runs between this column and the next.
    pub right_of_column: Option<u32>,
    /// The column or row where such a run starts. The default is the edge of the map.
    pub from: Option<u32>,
    /// The column or row where such a run ends. The default is the edge of the map.
    pub to: Option<u32>,
    /// The side of such a run that a wall shelters. The default is the nearer edge of the map.
    pub inside: Option<Compass>,
    /// It encloses the hexes between these two opposite corners.
    pub around: Option<[Place; 2]>,
    /// It lies on some `sides` of this hex, which a wall shelters.
    pub hex: Option<Place>,
    /// The default is all six or, for a gate, those that have a wall.
    pub sides: Option<Vec<Direction>>,
}

words! {
    /// An edge of the map. North is the first row.
    Compass { North, South, West, East }
}

impl<Kind> Stretch<Kind> {
    /// The sides that it lies on, each named from the hex on its inside.
    fn sides(&self, map: &Map) -> Result<Vec<(Hex, Direction)>, Problem> {
        let is_run = self.sides.is_none();
        let is_shape = self.from.or(self.to).is_none() && self.inside.is_none();
        match (self.below_row, self.right_of_column, self.around, self.hex) {
            (Some(row), None, None, None) if is_run => self.run(map, row, true),
            (None, Some(column), None, None) if is_run => self.run(map, column, false),
            (None, None, Some([first, last]), None) if is_run && is_shape => {
                map.hex(first).and(map.hex(last))?;
                let holds = |Place(column, row)| {
                    (first.0.min(last.0)..=first.0.max(last.0)).contains(&column)
                        && (first.1.min(last.1)..=first.1.max(last.1)).contains(&row)
                };
                Ok(map.outline(map.hexes().filter(|&hex| holds(map.place(hex))), |it| !holds(it)))
            }
            (None, None, None, Some(place)) if is_shape => {
                let (hex, sides) = (map.hex(place)?, self.sides.as_deref());
                Ok(sides.unwrap_or(Direction::ALL).iter().map(|&side| (hex, side)).collect())
            }
            _ => Err(Problem::new("it is not clear where this lies").help(
                "give `below_row` or `right_of_column`, perhaps with `from` and `to`; or `around`; or `hex` and `sides`",
            )),
        }
    }

    /// A run parts the hexes up to `line` from those beyond it.
    fn run(&self, map: &Map, line: u32, is_level: bool) -> Result<Vec<(Hex, Direction)>, Problem> {
        let place =
            |along, across| if is_level { Place(along, across) } else { Place(across, along) };
        let last = if is_level { map.columns } else { map.rows } - 1;
        let (from, to) = (self.from.unwrap_or(0), self.to.unwrap_or(last));
        map.hex(place(from.max(to), line.saturating_add(1)))?;
        let hexes = (from.min(to)..=from.max(to)).flat_map(|along| map.hex(place(along, line)));
        let sides =
            map.outline(hexes, |Place(column, row)| line < if is_level { row } else { column });
        let [before, beyond] = Self::either_hand(is_level);
        match self.inside.or(self.nearer_edge(map)) {
            Some(inside) if inside == beyond => {
                Ok(sides.into_iter().map(|(hex, side)| map.other_face(hex, side)).collect())
            }
            Some(inside) if inside != before => {
                Err(Problem::new(format!("this run has no {inside} side"))
                    .help(format!("its `inside` is {before} or {beyond}")))
            }
            _ => Ok(sides),
        }
    }

    fn either_hand(is_level: bool) -> [Compass; 2] {
        if is_level { [Compass::North, Compass::South] } else { [Compass::West, Compass::East] }
    }

    /// `None` for a run down the very middle, and for what is no run.
    fn nearer_edge(&self, map: &Map) -> Option<Compass> {
        let is_level = self.below_row.is_some();
        let before = 2 * (self.below_row.or(self.right_of_column)? + 1);
        let whole = if is_level { map.rows } else { map.columns };
        (before != whole).then(|| Self::either_hand(is_level)[usize::from(before > whole)])
    }
}

impl Stretch<Water> {
    pub(super) fn lay(&self, map: &mut Map) -> Result<(), Problem> {
        if self.inside.is_some() {
            return Err(Problem::new("water has no `inside`, since it shelters both banks"));
        }
        for (hex, side) in self.sides(map)? {
            map.set_water(hex, side, Some(self.kind));
        }
        Ok(())
    }
}

impl Stretch<Barrier> {
    pub(super) fn lay(&self, map: &mut Map) -> Result<(), Problem> {
        let mut sides = self.sides(map)?;
        let is_walled = |&(hex, side): &(Hex, Direction)| map.is_parted(hex, side);
        let is_gate = self.kind == Barrier::Gate;
        if is_gate && self.hex.is_some() && self.sides.is_none() {
            sides.retain(is_walled);
            if sides.is_empty() {
                return Err(Problem::new("this hex has no wall to put a gate in")
                    .help("list the wall first, or give the gate's `sides`"));
            }
        }
        let is_run = self.below_row.or(self.right_of_column).is_some();
        let is_in_a_wall = is_gate && sides.iter().all(is_walled);
        if is_run && !is_in_a_wall && self.inside.or(self.nearer_edge(map)).is_none() {
            let [before, beyond] = Self::either_hand(self.below_row.is_some());
            return Err(Problem::new("this runs down the middle, so either side could be inside")
                .help(format!("add `inside = \"{before}\"` or `inside = \"{beyond}\"`")));
        }
        for (hex, side) in sides {
            map.set_barrier(hex, side, Some(self.kind));
        }
        Ok(())
    }
}

impl Map {
    /// The sides of `hexes` that lead to a hex of the map that `is_outside`.
    fn outline(
        &self,
        hexes: impl Iterator<Item = Hex>,
        is_outside: impl Fn(Place) -> bool,
    ) -> Vec<(Hex, Direction)> {
        let sides = hexes.flat_map(|hex| Direction::ALL.iter().map(move |&side| (hex, side)));
        let leads_out = |&(hex, side): &(Hex, Direction)| {
            let beyond = self.step(hex, side);
            self.ground(beyond).is_on_map && is_outside(self.place(beyond))
        };
        sides.filter(leads_out).collect()
    }

    /// The same side, named from the hex across it.
    #[inline]
    pub(super) fn other_face(&self, hex: Hex, side: Direction) -> (Hex, Direction) {
        (self.step(hex, side), side.turned(3))
    }

    /// Puts water on the side that two hexes share, or takes it away.
    pub fn set_water(&mut self, hex: Hex, side: Direction, water: Option<Water>) {
        for (hex, side) in [(hex, side), self.other_face(hex, side)] {
            self.grounds[hex].water[side as usize] = water;
        }
    }

    /// Builds on a side of the hex that is to be inside, or clears it. A gate faces as the wall that it replaces.
    pub fn set_barrier(&mut self, hex: Hex, side: Direction, barrier: Option<Barrier>) {
        let mut faces = [(hex, side), self.other_face(hex, side)];
        if barrier == Some(Barrier::Gate) && self.barrier_against(hex, side).is_some() {
            faces.reverse();
        }
        for ((hex, side), barrier) in faces.into_iter().zip([barrier, None]) {
            self.grounds[hex].barriers[side as usize] = barrier;
        }
    }

    /// The wall or gate that a step or a blow in this direction meets from the outside (L46).
    #[inline]
    pub fn barrier_against(&self, from: Hex, direction: Direction) -> Option<Barrier> {
        let (hex, side) = self.other_face(from, direction);
        self.grounds[hex].barriers[side as usize]
    }

    /// The wall or gate that shelters a hex on this side.
    #[inline]
    pub fn barrier_of(&self, hex: Hex, side: Direction) -> Option<Barrier> {
        self.grounds[hex].barriers[side as usize]
    }

    /// Whether a wall or gate stands on this side, whichever way it faces.
    #[inline]
    pub fn is_parted(&self, hex: Hex, side: Direction) -> bool {
        self.barrier_of(hex, side).or(self.barrier_against(hex, side)).is_some()
    }

    /// The wall or gate that a shot passes from the outside and does not leave again (L46).
    #[inline]
    pub fn barrier_between(&self, from: Hex, to: Hex) -> Option<Barrier> {
        let last_entered = |up| {
            let hexes = self.line(from, to, up);
            let steps = std::iter::once(from).chain(hexes.clone()).zip(hexes);
            let sides = steps.filter_map(|(hex, next)| Some((hex, self.direction(hex, next)?)));
            let (hex, side) = sides.filter(|&(hex, side)| self.is_parted(hex, side)).last()?;
            self.barrier_against(hex, side)
        };
        [true, false].into_iter().filter(|_| self.has_barriers).filter_map(last_entered).min()
    }
}
