//! Taking an order or a target, keeping it, and giving it up (W48 to W50).

use warmath_core::dice::Dice;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::id::UnitId;
use crate::state::{Order, Phase, standing_order};
use crate::time::{SECOND, Time, next_beat, ticks};

const RESCAN_PERIOD: Time = SECOND;

/// A unit looks for a new target this long after losing one (W48).
pub const SECOND_THOUGHT: Time = SECOND / 100;

impl<W: Observer> Engine<'_, W> {
    /// Takes a target and stands for the reaction delay (W49).
    #[inline(always)]
    pub fn acquire(&mut self, id: UnitId, target: UnitId) {
        self.aim(id, Some(target));
        let (now, settings) = (self.now(), &self.setup.settings);
        let unit = &mut self.world.units[id];
        unit.next_scan = now + RESCAN_PERIOD;
        if settings.slow_reactions {
            unit.busy_until = now + unit.choices.roll(ticks(settings.reaction_delay) + 1) - 1;
        }
    }

    /// Notes that a unit with a target has been able to rescan at `time`, and says if one was due (W48).
    #[inline]
    pub fn pass_rescans(&mut self, id: UnitId, time: Time) -> bool {
        let unit = self.unit_mut(id);
        let is_due = unit.next_scan <= time;
        unit.next_scan = next_beat(unit.next_scan, RESCAN_PERIOD, time);
        is_due
    }

    /// Calls `visit` on each unit whose target is `id`. It may change that unit's target.
    #[inline(always)]
    pub fn for_attackers(&mut self, id: UnitId, mut visit: impl FnMut(&mut Self, UnitId)) {
        let mut next = self.unit(id).first_attacker();
        while let Some(attacker) = next {
            next = self.unit(attacker).next_attacker();
            visit(self, attacker);
        }
    }

    /// Repeating the current order changes nothing (W53).
    pub fn order(&mut self, id: UnitId, order: Order, target: Option<UnitId>) {
        self.stop_channelling(id);
        self.world.records[id].is_directed = false;
        if self.unit(id).order == order && (target.is_none() || self.unit(id).target() == target) {
            return;
        }
        self.break_off(id);
        self.aim(id, None);
        self.world.records[id].order_before_cast = None;
        let now = self.now();
        let unit = self.unit_mut(id);
        (unit.order, unit.busy_until, unit.next_scan) = (order, 0, now);
        (unit.detour, unit.corner) = Default::default();
        if let Some(target) = target {
            self.acquire(id, target);
            self.pause(id, self.unit(id).busy_until);
            // Turning on a friend or a tree makes it a less pressing target (W46).
            self.for_attackers(id, Self::unsettle);
        } else {
            self.set_timer(id, now + 1);
        }
    }

    pub fn finish_order(&mut self, id: UnitId) {
        self.unit_mut(id).order = standing_order(self.setup, self.unit(id).side());
        self.stand(id, self.now() + SECOND_THOUGHT);
    }

    pub fn resume(&mut self, id: UnitId, order: Order) {
        self.unit_mut(id).order = order;
        if order == Order::Attack && self.unit(id).target().is_none() {
            self.forget_target(id);
        }
    }

    /// Drops the target; it looks for another at its next decision.
    pub fn forget_target(&mut self, id: UnitId) {
        self.aim(id, None);
        let (now, setup, unit) = (self.now(), self.setup, self.unit_mut(id));
        unit.next_scan = now;
        if matches!(unit.order, Order::Attack) {
            unit.order = standing_order(setup, unit.side());
        }
    }

    pub fn give_up_target(&mut self, id: UnitId) {
        self.forget_target(id);
        self.stand(id, self.now() + SECOND_THOUGHT);
    }

    /// A unit without orders calls for help, and turns on whoever hurt it (W50).
    #[cold]
    pub(super) fn retaliate(&mut self, victim: UnitId, attacker: UnitId) {
        self.answer_call(victim, attacker);
        self.call_for_help(victim, attacker);
    }

    /// The idle neighbours of `caller` turn on `enemy`, and pass the call on (W50).
    #[cold]
    pub fn call_for_help(&mut self, caller: UnitId, enemy: UnitId) {
        /// Added to the call's constant, between centres.
        const EARSHOT: f64 = 175.0;
        let settings = &self.setup.settings;
        let reach = if self.is_creep(caller) {
            settings.creep_call_for_help
        } else {
            settings.call_for_help
        };
        let (reach, helpers) =
            ((EARSHOT + reach) as f32, (Targets::FRIEND | Targets::NONWORKER).filter());
        let mut callers = vec![caller];
        while let Some(caller) = callers.pop().filter(|_| settings.neighbours_help) {
            for (helper, _) in self.within(caller, self.position(caller), reach, false, helpers) {
                if self.answer_call(helper, enemy) {
                    callers.push(helper);
                }
            }
        }
    }

    /// A guard leaves a target that is out of range for an enemy in range. A creep on its way home answers too (W47).
    fn answer_call(&mut self, id: UnitId, enemy: UnitId) -> bool {
        let unit = self.unit(id);
        let is_going_home =
            self.is_creep(id) && unit.order == Order::Move(self.world.records[id].home);
        let reaches = |other| {
            self.weapon_against(id, other)
                .is_some_and(|slot| self.gap(id, other) <= self.stats(id).weapon(slot).range)
        };
        let is_free = unit.order == Order::Stop
            && unit.target().is_none_or(|target| !reaches(target) && reaches(enemy));
        let can_help = (is_free || is_going_home)
            && unit.phase == Phase::Free
            && self.weapon_against(id, enemy).is_some()
            && !self.holds_ground(id);
        if can_help {
            self.unit_mut(id).order = Order::Stop;
            self.acquire(id, enemy);
            self.leash(id);
            self.wake(id, 0);
        }
        can_help
    }
}
