//! The shortest path round obstacles, which goes from corner to corner.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::{OnceLock, PoisonError, RwLock};

use warmath_core::Real;

use super::Grid;
use crate::geometry::{Point, Rect};

/// Paths keep this much further off than they must, or half as much in a narrow gap.
pub(crate) const BERTH: f32 = 4.0;
/// A corner is at least this far from every obstacle, since a walker looks a little past the end of its leg.
const LEEWAY: f32 = 1.5;
/// The routes of chases start and end at waypoints this far apart.
const WAYPOINT_SPACING: f32 = 128.0;
/// Past this many, they are all forgotten.
const MOST_ROUTES: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Map {
    /// Grown by the walker's radius.
    obstacles: Grid,
    corners: Vec<Corner>,
    /// The first corner of each shared route, by the bits of its start and its end.
    routes: RwLock<BTreeMap<u128, Option<Point>>>,
}

#[derive(Debug)]
struct Corner {
    at: Point,
    /// Its obstacle lies along the rising diagonal from it.
    is_on_rising_diagonal: bool,
    /// The corners that a path may go on to, and how far each is, once asked for.
    next: OnceLock<Vec<(usize, u32)>>,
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
        let corner = |obstacle: &Rect, index: usize| {
            let mut places = [BERTH, BERTH / 2.0]
                .map(|berth| obstacle.grown(berth).corners()[index])
                .into_iter();
            let at =
                places.find(|&at| !grid.any(Rect::around(at, Point::splat(LEEWAY)), |_| true))?;
            Some(Corner {
                at,
                is_on_rising_diagonal: index.is_multiple_of(2),
                next: OnceLock::new(),
            })
        };
        let corners =
            obstacles.iter().flat_map(|it| (0..4).filter_map(move |index| corner(it, index)));
        Self { corners: corners.collect(), obstacles: grid, routes: RwLock::default() }
    }

    /// Obstacles that hold `to` do not count: it is a place to get near to.
    fn is_clear(&self, from: Point, to: Point) -> bool {
        !self.obstacles.any_along(from, to, BERTH, |obstacle| {
            !obstacle.contains(to) && obstacle.entry(from, to - from) < 1.0
        })
    }

    fn next_corners<'a>(&self, corner: &'a Corner) -> &'a [(usize, u32)] {
        let is_next = |other: &Corner| {
            other.is_grazed_from(corner.at)
                && corner.is_grazed_from(other.at)
                && self.is_clear(corner.at, other.at)
        };
        let next = self.corners.iter().enumerate().filter(|(_, other)| is_next(other));
        corner.next.get_or_init(|| next.map(|(it, other)| (it, leg(corner.at, other.at))).collect())
    }

    /// Where a walker who is `here` goes next on its way `to` a place, if there is a way. It has just `passed` a corner, or none.
    ///
    /// It takes a shared route if it can get on and off that in a straight line. No two chases are alike, so theirs
    /// run between waypoints.
    pub fn next_corner(
        &self,
        here: Point,
        passed: Option<Point>,
        to: Point,
        is_chase: bool,
    ) -> Option<Point> {
        let shared = |place| if is_chase { nearest_waypoint(place) } else { place };
        let (start, end) = (passed.unwrap_or_else(|| shared(here)), shared(to));
        let is_open = |place| !self.obstacles.has(place);
        let can_join =
            |&corner: &Point| (corner - here).length() > BERTH && self.is_clear(here, corner);
        let shared = (is_open(start) && is_open(end) && self.is_clear(end, to))
            .then(|| self.shared_corner(start, end));
        shared.flatten().filter(can_join).or_else(|| self.first_corner(here, to))
    }

    /// `first_corner`, worked out once for all battles.
    fn shared_corner(&self, from: Point, to: Point) -> Option<Point> {
        let words = [from.x, from.y, to.x, to.y].map(f32::to_bits);
        let key = pack(words);
        if let Some(&known) = self.routes.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known;
        }
        let corner = self.first_corner(from, to);
        let mut routes = self.routes.write().unwrap_or_else(PoisonError::into_inner);
        if routes.len() >= MOST_ROUTES {
            routes.clear();
        }
        routes.insert(key, corner);
        corner
    }

    /// The first corner of the shortest path, if there is a path.
    ///
    /// This is A*, but it looks along a line from `from` only once that line's path is the most promising.
    fn first_corner(&self, from: Point, to: Point) -> Option<Point> {
        let is_far = |point: &Point| (*point - from).length() > BERTH / 2.0;
        if self.is_clear(from, to) {
            return Some(to).filter(is_far);
        }
        let extend = |here: Point, length: u32, first: Option<usize>, corner: usize| {
            let at = self.corners[corner].at;
            let (length, first) = (length + leg(here, at), first.or(is_far(&at).then_some(corner)));
            let is_unchecked = here == from;
            let is_left = (to - from).cross(at - from) > 0.0;
            Path { length, corner, first, is_unchecked }.queued(leg(at, to), is_left)
        };
        let grazed = (0..self.corners.len()).filter(|&it| self.corners[it].is_grazed_from(from));
        let mut paths: BinaryHeap<_> = grazed.map(|corner| extend(from, 0, None, corner)).collect();
        let mut is_reached = vec![false; self.corners.len()];
        // Of the paths to each corner that are known to be clear.
        let mut shortest = vec![u32::MAX; self.corners.len()];
        while let Some(path) = paths.pop().map(Path::unqueued) {
            let corner = &self.corners[path.corner];
            if is_reached[path.corner] || path.is_unchecked && !self.is_clear(from, corner.at) {
                continue;
            }
            is_reached[path.corner] = true;
            if corner.is_grazed_from(to) && self.is_clear(corner.at, to) {
                return path.first.map(|it| self.corners[it].at).or(Some(to).filter(is_far));
            }
            for &(next, step) in self.next_corners(corner) {
                if !is_reached[next] && path.length + step <= shortest[next] {
                    shortest[next] = path.length + step;
                    paths.push(extend(corner.at, path.length, path.first, next));
                }
            }
        }
        None
    }
}

fn nearest_waypoint(place: Point) -> Point {
    let round = |along: f32| (along / WAYPOINT_SPACING).round() * WAYPOINT_SPACING;
    Point::new(round(place.x), round(place.y))
}

fn pack(words: [u32; 4]) -> u128 {
    words.into_iter().fold(0, |all, word| all << 32 | u128::from(word))
}

fn leg(from: Point, to: Point) -> u32 {
    (from - to).length() as u32 + 1
}

/// A way from the start to a corner.
struct Path {
    length: u32,
    corner: usize,
    /// Its first corner that is worth walking to.
    first: Option<usize>,
    /// It is a single line, which may be blocked.
    is_unchecked: bool,
}

impl Path {
    /// As one number, which a heap compares without a branch. First comes the least with `to_go` added.
    /// A tie goes to the right hand, which favours no part of the field.
    fn queued(self, to_go: u32, is_left: bool) -> Reverse<u128> {
        let first = 2 * self.first.map_or(0, |it| it as u32 + 1) + u32::from(self.is_unchecked);
        let words =
            [self.length + to_go, 2 * self.length + u32::from(is_left), self.corner as u32, first];
        Reverse(pack(words))
    }

    fn unqueued(Reverse(all): Reverse<u128>) -> Self {
        let [length, corner, first] = [64, 32, 0].map(|shift| (all >> shift) as u32);
        let (is_unchecked, first) = (first % 2 == 1, (first as usize / 2).checked_sub(1));
        Self { length: length / 2, corner: corner as usize, first, is_unchecked }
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

    /// Each end of a shared route adds the way to its waypoint and back, at most.
    fn assert_shared_routes_arrive(map: &Map, from: Point, to: Point) {
        let is_open = |place| !map.obstacles.has(place);
        let Some(mut to_go) = shortest(map, from, to).filter(|_| is_open(from) && is_open(to))
        else {
            return;
        };
        let (mut here, mut passed) = (from, None);
        while !map.is_clear(here, to) {
            let corner = map.next_corner(here, passed, to, true).expect("there is a way");
            assert!(map.is_clear(here, corner));
            (to_go, here, passed) = (to_go - (corner - here).length(), corner, Some(corner));
            assert!(to_go - (to - here).length() > -3.0 * WAYPOINT_SPACING);
        }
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
            let start = here;
            while here != to {
                let corner = map.first_corner(here, to).expect("there is a way");
                (to_go, here) = (to_go - (corner - here).length(), corner);
                assert!(to_go > -4.0 * BERTH, "case {case}");
            }
            walked += 1;
            assert_shared_routes_arrive(&map, start + Point::splat(40.0), to - Point::splat(50.0));
        }
        assert!(walked > 30 && walled_in > 3, "{walked} and {walled_in}");
    }
}
