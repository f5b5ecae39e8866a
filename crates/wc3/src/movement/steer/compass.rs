//! The sixteen headings that detours follow, counted anticlockwise from the x axis.

use crate::angle::Angle;
use crate::geometry::Point;
use crate::state::HEADINGS;

pub const QUARTER_TURN: i32 = HEADINGS / 4;

/// The angle between neighbours.
const APART: i32 = 1 << 28;

/// One figure for each heading.
pub type Fan = [f32; HEADINGS as usize];

pub const COSINES: Fan = {
    let (a, b, c) = (0.923_879_5, std::f32::consts::FRAC_1_SQRT_2, 0.382_683_43);
    [1.0, a, b, c, 0.0, -c, -b, -a, -1.0, -a, -b, -c, 0.0, c, b, a]
};

pub const SINES: Fan = {
    let [one, a, b, c, ..] = COSINES;
    [0.0, c, b, a, one, a, b, c, 0.0, -c, -b, -a, -one, -a, -b, -c]
};

/// One way to go, in both its forms.
#[derive(Clone, Copy)]
pub struct Way {
    pub direction: Point,
    pub angle: Angle,
}

impl Way {
    #[inline(always)]
    pub fn along(offset: Point) -> Self {
        Self { direction: offset.direction(), angle: Angle::of(offset) }
    }

    #[inline]
    pub fn nearest_heading(self) -> i32 {
        (self.angle.0.wrapping_add(APART / 2) as u32 / APART as u32) as i32
    }
}

#[inline]
pub fn heading(index: i32) -> Way {
    let place = index.rem_euclid(HEADINGS) as usize;
    Way {
        direction: Point::new(COSINES[place], SINES[place]),
        angle: Angle(index.wrapping_mul(APART)),
    }
}

/// The fewest headings, and at least `from`, that lead from `goal` toward `side` to one whose bit is clear.
#[inline]
pub fn first_open(blocked: u16, goal: i32, side: i32, from: i32) -> i32 {
    let ahead = blocked.rotate_right((goal + side * from).rem_euclid(HEADINGS) as u32);
    from + if side > 0 { ahead.trailing_ones() } else { ahead.rotate_right(1).leading_ones() }
        as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_heading_is_nearest_to_itself() {
        assert!(
            (0..HEADINGS)
                .all(|index| Way::along(heading(index).direction).nearest_heading() == index)
        );
    }

    #[test]
    fn the_search_for_an_opening_wraps_round() {
        let blocked = 0b1100_0000_0000_0011;
        assert_eq!(
            [
                first_open(blocked, 0, 1, 0),
                first_open(blocked, 0, -1, 0),
                first_open(blocked, 0, -1, 5)
            ],
            [2, 3, 5]
        );
    }
}
