//! The shortest path round obstacles, which goes from corner to corner.

use std::sync::OnceLock;

use pathfinding::directed::astar::astar;
use warmath_core::Real;

use super::Grid;
use crate::geometry::{Point, Rect};

/// Paths keep this much further off than they must.
pub(crate) const BERTH: f32 = 4.0;

#[derive(Debug)]
pub(crate) struct Map {
    /// Grown by the walker's radius.
    obstacles: Grid,
    corners: Vec<Corner>,
}

#[derive(Debug)]
struct Corner {
    at: Point,
    /// Its obstacle lies along the rising diagonal from it.
    is_on_rising_diagonal: bool,
    /// The corners that a path may go on to, once asked for.
    next: OnceLock<Vec<usize>>,
}

impl Corner {
    /// A shortest path only ever grazes a corner: it neither heads for the obstacle nor comes from it.
    fn is_grazed_from(&self, from: Point) -> bool {
        let offset = self.at - from;
        (offset.x * offset.y > 0.0) != self.is_on_rising_diagonal
            || offset.x.abs().lesser(offset.y.abs()) <= 2.0 * BERTH
    }
}

impl Map {
    pub fn new(obstacles: &[Rect]) -> Self {
        let grid = Grid::new(obstacles);
        let corners = obstacles.iter().flat_map(|obstacle| {
            obstacle.grown(BERTH).corners().into_iter().zip([true, false, true, false])
        });
        let corners = corners.filter(|&(at, _)| !grid.any(Rect::spanning(at, at), |_| true)).map(
            |(at, is_on_rising_diagonal)| Corner {
                at,
                is_on_rising_diagonal,
                next: OnceLock::new(),
            },
        );
        Self { corners: corners.collect(), obstacles: grid }
    }

    /// Obstacles that hold `to` do not count: it is a place to get near to.
    fn is_clear(&self, from: Point, to: Point) -> bool {
        !self.obstacles.any_along(from, to, BERTH, |obstacle| {
            !obstacle.contains(to) && obstacle.entry(from, to - from) < 1.0
        })
    }

    /// The corners that a path could go to from `from`, if they are `wanted`.
    fn corners_from(&self, from: Point, is_wanted: impl Fn(Point) -> bool) -> Vec<usize> {
        let is_next = |corner: &Corner| {
            corner.is_grazed_from(from) && is_wanted(corner.at) && self.is_clear(from, corner.at)
        };
        (0..self.corners.len()).filter(|&corner| is_next(&self.corners[corner])).collect()
    }

    /// The first corner of the shortest path, if there is a path.
    pub fn first_corner(&self, from: Point, to: Point) -> Option<Point> {
        let (start, end) = (self.corners.len(), self.corners.len() + 1);
        let point = |node: usize| {
            self.corners.get(node).map_or(if node == start { from } else { to }, |it| it.at)
        };
        let cost = |a: usize, b: usize| (point(a) - point(b)).length() as u32;
        let firsts = self.corners_from(from, |_| true);
        let successors = |&node: &usize| {
            let (next, may_end) = match self.corners.get(node) {
                Some(corner) => {
                    let next =
                        || self.corners_from(corner.at, |other| corner.is_grazed_from(other));
                    (corner.next.get_or_init(next), corner.is_grazed_from(to))
                }
                None => (&firsts, true),
            };
            let end = (may_end && self.is_clear(point(node), to)).then_some(end);
            next.iter().copied().chain(end).map(move |next| (next, cost(node, next) + 1))
        };
        let (path, _) = astar(&start, successors, |&node| cost(node, end), |&node| node == end)?;
        path[1..]
            .iter()
            .map(|&node| point(node))
            .find(|&corner| (corner - from).length() > BERTH / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use pathfinding::directed::dijkstra::dijkstra;
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    /// Tries every pair of corners, grazed or not.
    fn shortest(map: &Map, from: Point, to: Point) -> Option<f32> {
        let points: Vec<_> =
            [from, to].into_iter().chain(map.corners.iter().map(|it| it.at)).collect();
        let legs = |&a: &usize| {
            let ends = (0..points.len()).filter(|&b| map.is_clear(points[a], points[b]));
            ends.map(|b| (b, (10.0 * (points[a] - points[b]).length()) as u32)).collect::<Vec<_>>()
        };
        dijkstra(&0, legs, |&node| node == 1).map(|(_, tenths)| tenths as f32 / 10.0)
    }

    #[test]
    fn going_from_corner_to_corner_is_the_shortest_way() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let (mut walked, mut walled_in) = (0, 0);
        for case in 0..150 {
            let half = Point::splat(64.0 + [16.0, 31.0, 48.0, 61.0, 63.0][case % 5]);
            let mut cell = || Point::new(dice.roll(9) as f32, dice.roll(9) as f32) * 128.0;
            let obstacles: Vec<_> = (0..30).map(|_| Rect::around(cell(), half)).collect();
            let (map, mut here, to) = (Map::new(&obstacles), cell(), cell());
            if obstacles.iter().any(|it| it.contains(here) || it.contains(to)) || here == to {
                continue;
            }
            let Some(mut to_go) = shortest(&map, here, to) else {
                assert_eq!(map.first_corner(here, to), None);
                walled_in += 1;
                continue;
            };
            while here != to {
                let corner = map.first_corner(here, to).expect("there is a way");
                (to_go, here) = (to_go - (corner - here).length(), corner);
                assert!(to_go > -4.0 * BERTH, "case {case}");
            }
            walked += 1;
        }
        assert!(walked > 30 && walled_in > 3, "{walked} and {walled_in}");
    }
}
