//! Finding a way round cliffs, buildings and trees: the shortest path between their corners.

use std::collections::BTreeMap;

use pathfinding::directed::astar::astar;

use super::bodies::Set;
use super::walk::MARGIN;
use super::{Engine, Witness};
use crate::geometry::{Point, Rect};
use crate::id::UnitId;

/// Maps already worked out, by the walker's radius and the footprints still standing. It changes no result.
#[derive(Default)]
pub(crate) struct Routes(BTreeMap<(u32, Vec<UnitId>), Map>);

struct Map {
    /// Grown by the walker's radius.
    obstacles: Vec<Rect>,
    corners: Vec<Point>,
    /// The corners in sight of each, once asked for.
    sights: Vec<Option<Vec<usize>>>,
}

/// Paths keep this much further off than they must.
const BERTH: f32 = 4.0;

impl Map {
    fn new(obstacles: Vec<Rect>) -> Self {
        let corners = obstacles.iter().flat_map(|obstacle| obstacle.grown(BERTH).corners());
        let corners: Vec<_> = corners
            .filter(|&corner| !obstacles.iter().any(|obstacle| obstacle.contains(corner)))
            .collect();
        Self { sights: vec![None; corners.len()], obstacles, corners }
    }

    /// Obstacles that hold `to` do not count: it is a place to get near to.
    fn is_clear(&self, from: Point, to: Point) -> bool {
        let path = Rect::spanning(from, to).grown(MARGIN);
        !self.obstacles.iter().any(|obstacle| {
            obstacle.overlaps(path)
                && !obstacle.contains(to)
                && obstacle.entry(from, to - from) < 1.0
        })
    }

    fn in_sight(&self, from: Point) -> Vec<usize> {
        (0..self.corners.len())
            .filter(|&corner| self.is_clear(from, self.corners[corner]))
            .collect()
    }

    /// The first corner of the shortest path, if there is a path.
    fn first_corner(&mut self, from: Point, to: Point) -> Option<Point> {
        let (start, end) = (self.corners.len(), self.corners.len() + 1);
        let points = [&self.corners[..], &[from, to]].concat();
        let cost = |a: usize, b: usize| (points[a] - points[b]).length() as u64;
        let successors = |&node: &usize| {
            if node != start && self.sights[node].is_none() {
                self.sights[node] = Some(self.in_sight(points[node]));
            }
            let mut next =
                self.sights.get(node).cloned().flatten().unwrap_or_else(|| self.in_sight(from));
            next.extend(self.is_clear(points[node], to).then_some(end));
            next.into_iter().map(|next| (next, cost(node, next) + 1)).collect::<Vec<_>>()
        };
        let (path, _) = astar(&start, successors, |&node| cost(node, end), |&node| node == end)?;
        path[1..]
            .iter()
            .map(|&node| points[node])
            .find(|&corner| (corner - from).length() > BERTH / 2.0)
    }
}

impl<W: Witness> Engine<'_, W> {
    #[inline]
    pub(super) fn meets_obstacles(&self, id: UnitId) -> bool {
        self.setup.has_obstacles && !self.stats(id).flies
    }

    /// Calls `visit` on every wall and footprint that overlaps `area`.
    pub(super) fn for_obstacles(&self, area: Rect, mut visit: impl FnMut(Rect)) {
        self.setup
            .terrain
            .walls
            .iter()
            .filter(|wall| wall.overlaps(area))
            .for_each(|&wall| visit(wall));
        let half = (area.high - area.low) * 0.5;
        self.world.bodies.near(area.low + half, half.length(), Set::BUILT, self.now(), |id| {
            self.unit(id).footprint().into_iter().for_each(&mut visit)
        });
    }

    /// Where to walk, and how far, to get `distance` closer to `goal`.
    #[inline(never)]
    pub(super) fn next_corner(
        &mut self,
        id: UnitId,
        here: Point,
        goal: Point,
        distance: f32,
    ) -> (Point, f32) {
        let radius = self.unit(id).radius;
        let is_blocked = |to: Point, is_goal: bool| {
            let mut is_blocked = false;
            self.for_obstacles(Rect::spanning(here, to).grown(radius), |obstacle| {
                let obstacle = obstacle.grown(radius);
                is_blocked |=
                    obstacle.entry(here, to - here) < 1.0 && !(is_goal && obstacle.contains(goal));
            });
            is_blocked
        };
        let corner = match self.unit(id).corner {
            _ if !is_blocked(here + (goal - here).direction() * distance, true) => None,
            Some(corner) if corner == goal => Some(goal),
            Some(corner)
                if (corner - here).length() > radius + BERTH && !is_blocked(corner, false) =>
            {
                Some(corner)
            }
            // With no path it walks straight on, and follows whatever it meets.
            _ => Some(self.map_for(radius).first_corner(here, goal).unwrap_or(goal)),
        };
        self.unit_mut(id).corner = corner;
        corner
            .filter(|&corner| corner != goal)
            .map_or((goal, distance), |corner| (corner, (corner - here).length()))
    }

    fn map_for(&mut self, radius: f32) -> &mut Map {
        const MOST_MAPS: usize = 64;
        let standing: Vec<_> = self.world.bodies.all(Set::BUILT).collect();
        // A summoned building's place differs from battle to battle.
        if self.routes.0.len() > MOST_MAPS
            || standing.iter().any(|&id| self.world.records[id].summoner.is_some())
        {
            self.routes.0.clear();
        }
        let (walls, units) = (&self.setup.terrain.walls, &self.world.units);
        self.routes.0.entry((radius.to_bits(), standing)).or_insert_with_key(|(_, standing)| {
            let footprints = standing.iter().filter_map(|&id| units[id].footprint());
            Map::new(
                walls
                    .iter()
                    .copied()
                    .chain(footprints)
                    .map(|obstacle| obstacle.grown(radius))
                    .collect(),
            )
        })
    }
}
