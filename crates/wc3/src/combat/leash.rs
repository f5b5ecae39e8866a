//! A creep that is drawn away from its place gives up and goes home (W47).

use warmath_core::Real;

use crate::engine::{Engine, Observer};
use crate::id::UnitId;
use crate::state::{Order, Plan};
use crate::time::{SECOND, Time, ticks};

const CHECK_PERIOD: Time = 2 * SECOND;

impl<W: Observer> Engine<'_, W> {
    /// A guarding creep that enters a fight is checked at once, and then at a steady beat.
    pub fn leash(&mut self, id: UnitId) {
        if self.is_creep(id) && !self.world.records[id].is_leashed {
            self.check_leash(id);
        }
    }

    pub fn check_leash(&mut self, id: UnitId) {
        let (settings, unit) = (&self.setup.settings, self.unit(id));
        let zone =
            settings.guard_distance.lesser(settings.max_guard_distance) as f32 + unit.radius();
        let is_outside = (self.position(id) - self.world.records[id].home).length() > zone;
        let is_leashed =
            self.is_guarding(id) && (is_outside || unit.target().is_some() || unit.is_attacked());
        self.world.records[id].is_leashed = is_leashed;
        if is_leashed && is_outside {
            self.plan(ticks(settings.guard_return_time), Plan::Homecoming(id));
        } else if is_leashed {
            self.plan(CHECK_PERIOD, Plan::LeashCheck(id));
        }
    }

    pub fn go_home(&mut self, id: UnitId) {
        self.world.records[id].is_leashed = false;
        if self.is_guarding(id) {
            self.order(id, Order::Move(self.world.records[id].home), None);
        }
    }

    fn is_guarding(&self, id: UnitId) -> bool {
        let order = self.world.records[id].order_before_cast.unwrap_or(self.unit(id).order);
        self.unit(id).is_present() && self.is_creep(id) && order == Order::Stop
    }
}
