//! Angles as whole numbers that wrap round, since units turn at nearly every decision.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use warmath_core::Real;

use crate::geometry::Point;

const WHOLE_TURN: f64 = (1u64 << 32) as f64;
const QUARTER_TURN: i32 = 1 << 30;

/// From the x axis toward the y axis. A whole turn is 2³².
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Angle(pub i32);

impl Angle {
    pub fn from_radians(radians: f32) -> Self {
        Self((f64::from(radians) * (WHOLE_TURN / TAU)) as i64 as i32)
    }

    pub fn radians(self) -> f32 {
        (f64::from(self.0) * (TAU / WHOLE_TURN)) as f32
    }

    /// [`Point::angle`] to within 0.00002, without a branch.
    #[inline(always)]
    pub fn of(offset: Point) -> Self {
        // Abramowitz and Stegun, 4.4.47, scaled so that the sum with 2^23 has the angle in its low bits.
        const SCALE: f32 = (WHOLE_TURN / TAU / 128.0) as f32;
        let [a, b, c, d, e] =
            [0.999_866, -0.330_299_5, 0.180_141, -0.085_133, 0.020_835_1].map(|it| it * SCALE);
        let (x, y) = (offset.x.abs(), offset.y.abs());
        let ratio = x.lesser(y) / x.greater(y).greater(f32::MIN_POSITIVE);
        let square = ratio * ratio;
        let (cube, fourth) = (ratio * square, square * square);
        let sum =
            (8_388_608.0 + a * ratio) + cube * (b + c * square) + cube * fourth * (d + e * square);
        let octant = (sum.to_bits() << 9 >> 2) as i32;
        let mirror = |angle: i32, sum: i32, is_so| {
            std::hint::select_unpredictable(is_so, sum.wrapping_sub(angle), angle)
        };
        let quadrant = mirror(octant, QUARTER_TURN, y > x);
        Self(mirror(mirror(quadrant, i32::MIN, offset.x < 0.0), 0, offset.y < 0.0))
    }

    /// The shorter way to `other`: positive if that is to the left.
    #[inline]
    pub fn to(self, other: Self) -> i32 {
        other.0.wrapping_sub(self.0)
    }
}

/// The size of an angle that has no direction, in the units of [`Angle`], up to a whole turn.
#[inline]
pub(crate) fn span(radians: f64) -> u32 {
    (radians * (WHOLE_TURN / TAU)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_angle_is_close_to_the_true_one() {
        for degrees in -179..180 {
            let offset = Point::from_angle((degrees as f32).to_radians()) * 300.0;
            assert!((Angle::of(offset).radians() - offset.angle()).abs() < 2e-5, "{degrees}");
        }
    }
}
