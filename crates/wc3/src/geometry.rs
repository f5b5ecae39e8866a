//! Points, rectangles and straight movement on the ground.

use std::ops::{Add, Mul, Neg, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Real;

use crate::time::Time;

/// A point or an offset in world units, written `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[f32; 2]", into = "[f32; 2]")]
#[schemars(rename = "Position")]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const ZERO: Self = Self::new(0.0, 0.0);
    /// No order or position in a scenario lies further than this from the middle of the field.
    pub const FURTHEST: f32 = 1e6;

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) const fn splat(both: f32) -> Self {
        Self::new(both, both)
    }

    pub(crate) fn from_angle(radians: f32) -> Self {
        let (y, x) = libm::sincosf(radians);
        Self { x, y }
    }

    /// Radians from the x axis toward the y axis.
    pub fn angle(self) -> f32 {
        libm::atan2f(self.y, self.x)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` lies to the left.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// Of length 1. An offset too short to have a direction points along the x axis.
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 1e-3 { self * (1.0 / length) } else { Self::new(1.0, 0.0) }
    }

    /// Turned a quarter circle to the left.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(crate) fn is_on_field(self) -> bool {
        self.x.abs() <= Self::FURTHEST && self.y.abs() <= Self::FURTHEST
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rect {
    pub low: Point,
    pub high: Point,
}

impl Rect {
    pub fn around(centre: Point, half: Point) -> Self {
        Self { low: centre - half, high: centre + half }
    }

    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            low: Point::new(a.x.lesser(b.x), a.y.lesser(b.y)),
            high: Point::new(a.x.greater(b.x), a.y.greater(b.y)),
        }
    }

    pub fn enclosing(self, other: Self) -> Self {
        Self {
            low: Self::spanning(self.low, other.low).low,
            high: Self::spanning(self.high, other.high).high,
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { low: self.low - Point::splat(margin), high: self.high + Point::splat(margin) }
    }

    pub fn contains(self, point: Point) -> bool {
        self.low.x < point.x
            && point.x < self.high.x
            && self.low.y < point.y
            && point.y < self.high.y
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.low.x < other.high.x)
            & (other.low.x < self.high.x)
            & (self.low.y < other.high.y)
            & (other.low.y < self.high.y)
    }

    pub fn nearest_to(self, point: Point) -> Point {
        Point::new(
            point.x.greater(self.low.x).lesser(self.high.x),
            point.y.greater(self.low.y).lesser(self.high.y),
        )
    }

    /// For a point inside it.
    pub fn nearest_on_edge(self, point: Point) -> Point {
        let Self { low, high } = self;
        let feet = [(low.x, point.y), (high.x, point.y), (point.x, low.y), (point.x, high.y)];
        let distance = |foot: &Point| (*foot - point).length_squared();
        let feet = feet.into_iter().map(|(x, y)| Point::new(x, y));
        feet.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(point)
    }

    pub fn corners(self) -> [Point; 4] {
        [
            self.low,
            Point::new(self.high.x, self.low.y),
            self.high,
            Point::new(self.low.x, self.high.y),
        ]
    }

    /// When a point leaving `from` at `velocity` enters: infinite if it never does, or starts inside.
    pub fn entry(self, from: Point, velocity: Point) -> f32 {
        let slab = |low: f32, high: f32, from: f32, velocity: f32| match velocity {
            0.0 if low < from && from < high => (f32::NEG_INFINITY, f32::INFINITY),
            0.0 => (f32::INFINITY, f32::NEG_INFINITY),
            _ if velocity > 0.0 => ((low - from) / velocity, (high - from) / velocity),
            _ => ((high - from) / velocity, (low - from) / velocity),
        };
        let (x, y) = (
            slab(self.low.x, self.high.x, from.x, velocity.x),
            slab(self.low.y, self.high.y, from.y, velocity.y),
        );
        let (enters, leaves) = (x.0.greater(y.0), x.1.lesser(y.1));
        if enters >= 0.0 && enters < leaves { enters } else { f32::INFINITY }
    }
}

/// When something at `offset`, approached at `velocity`, comes within `distance`: infinite if never.
///
/// What is already that close is met at once only if it is getting closer, so that overlapping bodies can part.
#[inline]
pub(crate) fn meeting(offset: Point, velocity: Point, distance: f32) -> f32 {
    let closing = offset.dot(velocity);
    let clearance = offset.length_squared() - distance * distance;
    let discriminant = closing * closing - velocity.length_squared() * clearance;
    if closing.lesser(discriminant) > 0.0 {
        (clearance / (closing + discriminant.sqrt())).greater(0.0)
    } else {
        f32::INFINITY
    }
}

/// A stretch of straight movement. Positions are worked out only when asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Leg {
    pub origin: Point,
    /// World units a tick.
    pub velocity: Point,
    pub start: Time,
    pub end: Time,
}

impl Leg {
    pub fn standing(origin: Point, since: Time) -> Self {
        Self { origin, velocity: Point::ZERO, start: since, end: since }
    }

    #[inline]
    pub fn at(&self, time: Time) -> Point {
        self.origin + self.velocity * (time.min(self.end) - self.start) as i32 as f32
    }

    #[inline]
    pub fn velocity_at(&self, time: Time) -> Point {
        std::hint::select_unpredictable(time < self.end, self.velocity, Point::ZERO)
    }

    /// True from setting off until the unit is next told to stand, even past the leg's end.
    #[inline]
    pub fn is_walk(&self) -> bool {
        self.velocity != Point::ZERO
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_meet_only_on_a_collision_course() {
        let ahead = Point::new(100.0, 0.0);
        assert_eq!(meeting(ahead, Point::new(2.0, 0.0), 60.0), 20.0);
        assert_eq!(meeting(ahead, Point::new(1.0, 1.0), 60.0), f32::INFINITY);
        assert_eq!(meeting(ahead, Point::new(1.0, 0.0), 120.0), 0.0);
        assert_eq!(meeting(ahead, Point::new(-1.0, 0.0), 120.0), f32::INFINITY);
    }

    #[test]
    fn a_path_along_an_edge_does_not_enter() {
        let block = Rect::around(Point::new(100.0, 0.0), Point::splat(10.0));
        assert_eq!(block.entry(Point::ZERO, Point::new(2.0, 0.0)), 45.0);
        assert_eq!(block.entry(Point::new(0.0, 10.0), Point::new(2.0, 0.0)), f32::INFINITY);
    }
}
