//! Where the creeps walk, and where a player would build.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use warmath_core::Real;

use crate::geometry::Point;
use crate::routes::BERTH;

/// The width of the editor's usual tower, and of the path between two.
const CELL: u32 = 128;

/// A route that turns back on itself, with room for two rows of towers between its passes.
pub(super) fn winding(length: f32) -> Vec<Point> {
    const PASS: f32 = 9.0 * CELL as f32;
    const TURN: f32 = 3.0 * CELL as f32;
    let steps = [(PASS, 0.0), (0.0, -TURN), (-PASS, 0.0), (0.0, -TURN)];
    let mut here = Point::new(-PASS / 2.0, (length / (PASS + TURN)).floor() * TURN / 2.0);
    let (mut route, mut left) = (vec![here], length);
    for step in steps.into_iter().cycle().map(|(x, y)| Point::new(x, y)) {
        if left <= 0.0 {
            break;
        }
        here = here + step.direction() * left.lesser(step.length());
        route.push(here);
        left -= step.length();
    }
    route
}

/// All that decides where a kind of tower stands, in whole units.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Build {
    width: u32,
    /// Of the path that the creeps need.
    path: u32,
    /// From the tower's middle.
    reach: u32,
}

impl Build {
    /// The widths have the margin that formations leave.
    pub fn new(tower: f32, creep: f32, range: f64) -> Self {
        let width = CELL.max(tower as u32 / 32 * 32).max((tower - 2.0).ceil() as u32);
        let path = CELL.max((creep + 2.0 * BERTH) as u32);
        Self { width, path, reach: CELL.max(range.lesser(1e6) as u32) + width / 2 }
    }
}

pub(super) struct Layout {
    pub route: Vec<Point>,
    pub length: f32,
    room: usize,
    /// Points evenly along the route, by which a spot's reach is counted.
    marks: Vec<Point>,
    ranked: RefCell<BTreeMap<Build, Vec<Point>>>,
}

impl Layout {
    pub const LONGEST: f32 = 100_000.0;

    pub fn new(route: Vec<Point>, room: usize) -> Self {
        const MARKS: f32 = 400.0;
        let length: f32 = legs(&route).map(|(from, to)| (to - from).length()).sum();
        let step = (length / MARKS).greater(1.0);
        let marks = legs(&route).flat_map(|(from, to)| along(from, to, step)).collect();
        Self { route, length, room, marks, ranked: RefCell::default() }
    }

    /// One more than there is room for, those that reach the most of the route first.
    pub fn spots(&self, build: Build) -> Vec<Point> {
        self.ranked.borrow_mut().entry(build).or_insert_with(|| self.rank(build)).clone()
    }

    fn rank(&self, build: Build) -> Vec<Point> {
        let (mut spots, reach) = (self.free_spots(build), build.reach as f32);
        let sum = self.marks.iter().fold(Point::ZERO, |sum, &mark| sum + mark);
        let middle = sum * (1.0 / self.marks.len() as f32);
        spots.sort_by_cached_key(|&spot| {
            let reached = self.marks.iter().filter(|&&it| (it - spot).length() <= reach).count();
            (Reverse(reached), (spot - middle).length() as u32)
        });
        spots.truncate(self.room + 1);
        spots
    }

    /// Rows on both sides of each leg, the nearest first, until there are enough. None blocks the route.
    fn free_spots(&self, build: Build) -> Vec<Point> {
        let (width, path) = (build.width as f32, build.path as f32);
        // From the middle of a leg to that of a square tower that just clears it.
        let clearance = |ahead: Point| (path + width) / 2.0 * (ahead.x.abs() + ahead.y.abs());
        let blocks = |spot: Point, (from, to): (Point, Point)| {
            let ahead = (to - from).direction();
            let walked = (spot - from).dot(ahead);
            let beyond = (-walked).greater(walked - (to - from).length());
            beyond.greater(ahead.cross(spot - from).abs()) < clearance(ahead) - 1.0
        };
        let mut spots: Vec<Point> = Vec::new();
        for row in 0.. {
            for (from, to) in legs(&self.route) {
                let ahead = (to - from).direction();
                let (aside, ends) = (clearance(ahead) + row as f32 * width, ahead * width);
                for place in along(from - ends, to + ends * 1.5, width) {
                    for spot in [aside, -aside].map(|aside| place + ahead.left() * aside) {
                        let overlaps = |other: &Point| {
                            let gap = *other - spot;
                            gap.x.abs().greater(gap.y.abs()) < width - 1.0
                        };
                        if !spots.iter().any(overlaps)
                            && !legs(&self.route).any(|leg| blocks(spot, leg))
                        {
                            spots.push(spot);
                        }
                    }
                }
            }
            if spots.len() > self.room {
                break;
            }
        }
        spots
    }
}

fn legs(route: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    route.windows(2).map(|leg| (leg[0], leg[1]))
}

/// Points `step` apart, from `from` on.
fn along(from: Point, to: Point, step: f32) -> impl Iterator<Item = Point> {
    let (ahead, count) = ((to - from).direction(), ((to - from).length() / step).ceil() as u32);
    (0..count).map(move |index| from + ahead * (index as f32 * step))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    #[test]
    fn towers_leave_the_route_open_and_stand_apart() {
        let slanting = [[0.0, 0.0], [900.0, 700.0], [1000.0, -300.0], [-200.0, 500.0]];
        for route in [winding(6000.0), winding(300.0), slanting.map(Point::from).to_vec()] {
            for width in [66.0, 130.0, 258.0] {
                let (layout, build) =
                    (Layout::new(route.clone(), 100), Build::new(width, 64.0, 700.0));
                let (spots, half) = (layout.spots(build), build.width as f32 / 2.0);
                assert_eq!(spots.len(), 101);
                let body = |spot: &Point, half| Rect::around(*spot, Point::splat(half));
                for (index, spot) in spots.iter().enumerate() {
                    assert!(!layout.marks.iter().any(|&it| body(spot, half + 60.0).contains(it)));
                    assert!(
                        !spots[..index]
                            .iter()
                            .any(|it| body(it, half - 1.0).overlaps(body(spot, half)))
                    );
                }
            }
        }
    }

    #[test]
    fn a_winding_route_has_the_length_asked_for() {
        for length in [100.0, 1152.0, 6000.0, 100_000.0] {
            assert_eq!(Layout::new(winding(length), 1).length, length);
        }
    }
}
