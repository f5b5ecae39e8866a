//! Getting round cliffs, buildings and trees.

use std::sync::Arc;

use crate::engine::{Engine, Observer};
use crate::geometry::{Point, Rect};
use crate::id::UnitId;
use crate::routes::{BERTH, Grid, Map};
use crate::state::{Order, Set};

impl<W: Observer> Engine<'_, W> {
    #[inline]
    pub fn meets_obstacles(&self, id: UnitId) -> bool {
        self.setup.has_obstacles && !self.stats(id).flies
    }

    /// Whether `is_so` holds for some wall or footprint near `area`. It may be asked twice about one.
    pub fn any_obstacle(&self, area: Rect, mut is_so: impl FnMut(Rect) -> bool) -> bool {
        self.walls().any(area, &mut is_so) || self.any_footprint(area, is_so)
    }

    pub(super) fn for_obstacles(&self, area: Rect, mut visit: impl FnMut(Rect)) {
        self.any_obstacle(area, |obstacle| {
            visit(obstacle);
            false
        });
    }

    fn walls(&self) -> &Grid {
        self.setup.routes.walls(&self.setup.terrain.walls)
    }

    fn any_footprint(&self, area: Rect, mut is_so: impl FnMut(Rect) -> bool) -> bool {
        let half = (area.high - area.low) * 0.5;
        self.world.bodies().any_near(area.low + half, half.length(), Set::BUILT, self.now(), |id| {
            self.unit(id).footprint().is_some_and(&mut is_so)
        })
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
        let radius = self.unit(id).radius();
        let is_blocked = |to: Point, is_goal: bool| {
            let blocks = |obstacle: Rect| {
                let obstacle = obstacle.grown(radius);
                obstacle.entry(here, to - here) < 1.0 && !(is_goal && obstacle.contains(goal))
            };
            self.walls().any_along(here, to, radius + BERTH, blocks)
                || self.any_footprint(Rect::spanning(here, to).grown(radius), blocks)
        };
        let is_on_course = !self.unit(id).detour.is_under_way();
        let is_at = |corner: Point| (corner - here).length() <= radius + BERTH;
        let corner = match self.unit(id).corner {
            _ if !is_blocked(here + (goal - here).direction() * distance, true) => None,
            Some(corner) if corner == goal => Some(goal),
            Some(corner) if !is_at(corner) && (is_on_course || !is_blocked(corner, false)) => {
                Some(corner)
            }
            // With no path it walks straight on, and follows whatever it meets.
            corner => {
                let is_chase =
                    self.unit(id).target().is_some() || self.unit(id).order == Order::Hunt;
                let passed = corner.filter(|&corner| is_at(corner));
                Some(self.map_for(radius).next_corner(here, passed, goal, is_chase).unwrap_or(goal))
            }
        };
        self.unit_mut(id).corner = corner;
        corner
            .filter(|&corner| corner != goal)
            .map_or((goal, distance), |corner| (corner, (corner - here).length()))
    }

    fn map_for(&self, radius: f32) -> Arc<Map> {
        let built = self.world.bodies().all(Set::BUILT).into_iter();
        let footprints: Vec<_> = built.filter_map(|id| self.unit(id).footprint()).collect();
        self.setup.routes.map(&self.setup.terrain.walls, &footprints, radius)
    }
}
