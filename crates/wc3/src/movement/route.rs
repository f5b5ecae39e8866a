//! Getting round cliffs, buildings and trees.

use std::sync::Arc;

use crate::engine::{Engine, Observer};
use crate::geometry::{Point, Rect};
use crate::id::UnitId;
use crate::routes::{BERTH, Grid, Map};
use crate::state::Set;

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
        let beside = self.clear_of_walls(goal, radius);
        let is_blocked = |to: Point, is_goal: bool| {
            let blocks = |obstacle: Rect| {
                let obstacle = obstacle.grown(radius);
                obstacle.entry(here, to - here) < 1.0 && !(is_goal && obstacle.contains(beside))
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
            corner => Some(
                self.plan_corner(id, corner.filter(|&it| is_at(it)), goal, beside).unwrap_or(goal),
            ),
        };
        self.unit_mut(id).corner = corner;
        corner
            .filter(|&corner| corner != goal)
            .map_or((goal, distance), |corner| (corner, (corner - here).length()))
    }

    /// A large walker cannot stand where a small one does by a wall. This is the nearest place on that side of it.
    fn clear_of_walls(&self, place: Point, radius: f32) -> Point {
        let mut clear = place;
        self.walls().any(Rect::around(place, Point::splat(radius)), |wall| {
            if wall.grown(radius).contains(clear) {
                clear = wall.grown(radius + BERTH).nearest_on_edge(clear);
            }
            false
        });
        clear
    }

    /// The next corner on the way to the place `beside` its `goal`, for a unit that has just `passed` one, or none.
    fn plan_corner(
        &self,
        id: UnitId,
        passed: Option<Point>,
        goal: Point,
        beside: Point,
    ) -> Option<Point> {
        let (unit, here) = (self.unit(id), self.position(id));
        let map = self.map_for(unit.radius());
        let quarry = unit.target().or(unit.lead).map(|it| self.unit(it));
        let quarry = quarry.filter(|it| it.nearest_to(here, self.now()).0 == goal);
        // It heads for the corner that its quarry is walking to. Two who each made for where the other is could
        // take opposite ways round an obstacle, for ever.
        let ahead = quarry.filter(|it| !it.is_planted()).and_then(|it| it.corner);
        (ahead.and_then(|ahead| map.next_corner(here, passed, ahead, false)))
            .or_else(|| map.next_corner(here, passed, beside, quarry.is_some()))
    }

    fn map_for(&self, radius: f32) -> Arc<Map> {
        let built = self.world.bodies().all(Set::BUILT).into_iter();
        let footprints: Vec<_> = built.filter_map(|id| self.unit(id).footprint()).collect();
        self.setup.routes.map(&self.setup.terrain.walls, &footprints, radius)
    }
}
