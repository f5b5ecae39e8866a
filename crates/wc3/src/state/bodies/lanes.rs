//! The geometry of eight bodies at once. Each lane gets the bits that the plain arithmetic would give.
//!
//! A vector's `min` and `max` differ between targets on NaN and on the sign of zero, so neither may reach a result.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};

use super::ROUNDING;
use crate::geometry::{Leg, Point};
use crate::id::UnitId;
use crate::state::Unit;
use crate::time::Time;

/// Eight units with consecutive ids, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Octet {
    origin: [[f32; 8]; 2],
    velocity: [[f32; 8]; 2],
    start: [Time; 8],
    end: [Time; 8],
    /// The furthest that its edge lies from its centre.
    body: [f32; 8],
    /// An id, or `NOBODY`.
    target: [u32; 8],
}

pub(crate) const NOBODY: u32 = u32::MAX;

impl Octet {
    pub fn set(&mut self, lane: usize, unit: &Unit) {
        self.body[lane] = unit.radius + unit.extent.length();
        self.set_leg(lane, &unit.leg);
        self.set_target(lane, unit.target);
    }

    #[inline(always)]
    pub fn set_target(&mut self, lane: usize, target: Option<UnitId>) {
        self.target[lane] = target.map_or(NOBODY, |target| target.0.into());
    }

    #[inline(always)]
    pub fn set_leg(&mut self, lane: usize, leg: &Leg) {
        (self.origin[0][lane], self.origin[1][lane]) = (leg.origin.x, leg.origin.y);
        (self.velocity[0][lane], self.velocity[1][lane]) = (leg.velocity.x, leg.velocity.y);
        (self.start[lane], self.end[lane]) = (leg.start, leg.end);
    }
}

/// An octet that a query has come to.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a, S: Simd> {
    pub(super) octet: &'a Octet,
    pub(super) first: u32,
    /// Which of the eight the query is about.
    pub members: mask32x8<S>,
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    fn ids(&self) -> u32x8<S> {
        u32x8::load_array(self.members.token(), [0, 1, 2, 3, 4, 5, 6, 7]) + self.first
    }

    #[inline(always)]
    fn bodies(&self) -> f32x8<S> {
        f32x8::load_array(self.members.token(), self.octet.body)
    }

    #[inline(always)]
    pub fn targets(&self) -> u32x8<S> {
        u32x8::load_array(self.members.token(), self.octet.target)
    }

    /// As `Leg::at`, less `from`.
    #[inline(always)]
    fn offsets(&self, from: Point, now: Time) -> Points<S> {
        let (origin, velocity) = (self.points(self.octet.origin), self.points(self.octet.velocity));
        let walked =
            self.ends().min(now) - u32x8::load_array(self.members.token(), self.octet.start);
        let walked: f32x8<S> = walked.cast_signed().to_float();
        Points {
            x: origin.x + velocity.x * walked - from.x,
            y: origin.y + velocity.y * walked - from.y,
        }
    }

    #[inline(always)]
    pub fn squared_distances(&self, from: Point, now: Time) -> f32x8<S> {
        let offsets = self.offsets(from, now);
        offsets.dot(offsets)
    }

    /// The members whose edge may be within `radius` of `centre`.
    #[inline(always)]
    pub fn within(&self, centre: Point, radius: f32, now: Time) -> mask32x8<S> {
        let reach = self.bodies() + radius;
        self.members & self.squared_distances(centre, now).simd_le(reach * reach * ROUNDING)
    }

    /// Until each leg ends.
    #[inline(always)]
    pub fn ticks_left(&self, now: Time) -> i32x8<S> {
        (self.ends().max(now) - now).cast_signed()
    }

    /// Calls `visit` on the members that would touch a body of `radius` that leaves `from` at `velocity`, within
    /// `ticks`, and on some that just miss. Most paths are clear, so it takes no root to say when.
    #[inline(always)]
    pub fn for_meetings(
        &self,
        (from, velocity, radius): (Point, Point, f32),
        now: Time,
        ticks: f32x8<S>,
        mut visit: impl FnMut(UnitId),
    ) {
        let zero = f32x8::splat(self.members.token(), 0.0);
        let (own, is_moving) = (self.points(self.octet.velocity), self.ends().simd_gt(now));
        let velocity = Points {
            x: velocity.x - is_moving.select(own.x, zero),
            y: velocity.y - is_moving.select(own.y, zero),
        };
        let (offset, distance) = (self.offsets(from, now), self.bodies() + radius);
        let (closing, speed_squared) = (offset.dot(velocity), velocity.dot(velocity));
        let clearance = offset.dot(offset) - distance * distance;
        // Both scaled by `speed_squared`: the time at which they are closest, and how far they then overlap.
        let closest = closing.min(ticks * speed_squared);
        let overlap =
            closest * (closing + closing - closest) * ROUNDING - speed_squared * clearance;
        let mut lanes = (self.members & closing.min(overlap).simd_gt(0.0)).to_bitmask();
        while lanes != 0 {
            visit(UnitId((self.first + lanes.trailing_zeros()) as u16));
            lanes &= lanes - 1;
        }
    }

    #[inline(always)]
    fn ends(&self) -> u32x8<S> {
        u32x8::load_array(self.members.token(), self.octet.end)
    }

    #[inline(always)]
    fn points(&self, [x, y]: [[f32; 8]; 2]) -> Points<S> {
        Points {
            x: f32x8::load_array(self.members.token(), x),
            y: f32x8::load_array(self.members.token(), y),
        }
    }
}

#[derive(Clone, Copy)]
struct Points<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }
}

/// The least of some keys, and whose it is.
#[derive(Clone, Copy)]
pub(crate) struct Least<S: Simd> {
    keys: i32x8<S>,
    ids: u32x8<S>,
}

impl<S: Simd> Least<S> {
    /// Only keys under `limit` count.
    #[inline(always)]
    pub fn under(simd: S, limit: i32) -> Self {
        Self { keys: i32x8::splat(simd, limit), ids: u32x8::splat(simd, NOBODY) }
    }

    /// Returns the key that lost in each lane.
    #[inline(always)]
    pub fn offer(&mut self, lanes: &Lanes<S>, counts: mask32x8<S>, keys: i32x8<S>) -> i32x8<S> {
        let keys = (lanes.members & counts).select(keys, i32x8::splat(keys.simd, i32::MAX));
        let losers = self.keys.max(keys);
        self.ids = keys.simd_lt(self.keys).select(lanes.ids(), self.ids);
        self.keys = self.keys.min(keys);
        losers
    }

    /// How many lanes have a key of at most `key`.
    #[inline(always)]
    pub fn count_up_to(&self, key: i32) -> u32 {
        self.keys.simd_le(key).to_bitmask().count_ones()
    }

    /// A tie goes to the lowest id.
    #[inline(always)]
    pub fn winner(&self) -> Option<(i32, UnitId)> {
        if self.ids.simd_eq(NOBODY).all_true() {
            return None;
        }
        let (key, nobody) = (self.keys.reduce_min(), u32x8::splat(self.ids.simd, NOBODY));
        Some((key, UnitId(self.keys.simd_eq(key).select(self.ids, nobody).reduce_min() as u16)))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;
    use crate::geometry::meeting;

    #[test]
    fn the_lanes_that_meet_are_those_that_a_single_body_would() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let mut point =
            |size: f32| Point::new(dice.uniform() as f32 - 0.5, dice.uniform() as f32 - 0.5) * size;
        for now in 100..300 {
            let legs = [0; 8].map(|start| Leg {
                origin: point(300.0),
                velocity: point(0.1),
                start,
                end: 200,
            });
            let (from, velocity) = (point(100.0), point(0.1));
            let mut octet = Octet { body: [31.0; 8], ..Octet::default() };
            (0..8).for_each(|lane| octet.set_leg(lane, &legs[lane]));
            let meets = |leg: Leg| {
                meeting(leg.at(now) - from, velocity - leg.velocity_at(now), 47.0) < 1000.0
            };
            for level in [Level::new(), Level::baseline()] {
                let mut together = [false; 8];
                dispatch!(level, simd => {
                    let lanes = Lanes { octet: &octet, first: 0, members: mask32x8::splat(simd, true) };
                    let ticks = f32x8::splat(simd, 1000.0);
                    lanes.for_meetings((from, velocity, 16.0), now, ticks, |id| together[usize::from(id.0)] = true);
                });
                assert_eq!(together, legs.map(meets));
            }
        }
    }
}
