//! Taking and keeping a target (W48 to W50), and the list of attackers that each unit keeps.

use warmath_core::dice::Dice;

use super::{Engine, Observer, Order, Phase, Unit};
use crate::definition::Targets;
use crate::id::UnitId;
use crate::setup::Tactics;
use crate::time::{SECOND, Time, next_beat, ticks};

pub(super) const SCAN_PERIOD: Time = SECOND / 2;
const RESCAN_PERIOD: Time = SECOND;

impl<W: Observer> Engine<'_, W> {
    /// Those whose target is `id`.
    #[inline]
    pub(super) fn attackers(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(self.unit(id).first_attacker, |&attacker| {
            self.unit(attacker).next_attacker
        })
    }

    #[inline(always)]
    pub(super) fn weapon_against(&self, id: UnitId, target: UnitId) -> Option<u8> {
        self.world.weapon_against(self.setup, id, target)
    }

    #[inline(always)]
    pub(super) fn gap(&self, id: UnitId, other: UnitId) -> f32 {
        self.world.gap(id, other)
    }

    /// Whether it attacks only what is in range (W42).
    #[inline]
    pub(super) fn holds_ground(&self, id: UnitId) -> bool {
        self.stats(id).speed == 0.0 || matches!(self.unit(id).order, Order::Hold)
    }

    #[inline]
    pub(super) fn tactics(&self, id: UnitId) -> Tactics {
        self.setup.sides[usize::from(self.unit(id).side)].tactics
    }

    /// Takes a target and stands for the reaction delay (W49).
    #[inline(always)]
    pub(super) fn acquire(&mut self, id: UnitId, target: UnitId) {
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
    pub(super) fn pass_rescans(&mut self, id: UnitId, time: Time) -> bool {
        let unit = self.unit_mut(id);
        let is_due = unit.next_scan <= time;
        unit.next_scan = next_beat(unit.next_scan, RESCAN_PERIOD, time);
        is_due
    }

    /// Changes the unit's target, and so whose list of attackers it is on.
    pub(super) fn aim(&mut self, id: UnitId, target: Option<UnitId>) {
        let units = &mut self.world.units;
        let Unit { target: old, previous_attacker: previous, next_attacker: next, .. } = units[id];
        if old == target {
            return;
        }
        match (previous, old) {
            (Some(previous), _) => units[previous].next_attacker = next,
            (None, Some(old)) => units[old].first_attacker = next,
            (None, None) => {}
        }
        if let Some(next) = next {
            units[next].previous_attacker = previous;
        }
        let first = target.and_then(|target| units[target].first_attacker.replace(id));
        if let Some(first) = first {
            units[first].previous_attacker = Some(id);
        }
        let unit = &mut units[id];
        (unit.target, unit.previous_attacker, unit.next_attacker) = (target, None, first);
        (unit.last_seen, unit.corner, unit.lead) = (None, None, None);
        unit.detour.take_heart();
        self.world.bodies.note_target(id, target);
    }

    /// Calls `visit` on each unit whose target is `id`. It may change that unit's target.
    #[inline(always)]
    pub(super) fn for_attackers(&mut self, id: UnitId, mut visit: impl FnMut(&mut Self, UnitId)) {
        let mut next = self.unit(id).first_attacker;
        while let Some(attacker) = next {
            next = self.unit(attacker).next_attacker;
            visit(self, attacker);
        }
    }

    /// An idle unit turns on whoever hurt it, and its idle neighbours pass the call on (W50).
    #[cold]
    pub(super) fn call_for_help(&mut self, victim: UnitId, attacker: UnitId) {
        /// Added to the call's constant, between centres.
        const EARSHOT: f64 = 175.0;
        let (settings, side) = (&self.setup.settings, self.unit(victim).side);
        let is_creeps = self.setup.sides[usize::from(side)].is_creeps;
        let reach = (EARSHOT
            + if is_creeps { settings.creep_call_for_help } else { settings.call_for_help })
            as f32;
        let mut callers = vec![victim];
        let answer = |engine: &mut Self, id: UnitId| {
            let unit = engine.unit(id);
            let is_idle =
                unit.order == Order::Stop && unit.target.is_none() && unit.phase == Phase::Free;
            let can_help = is_idle
                && engine.weapon_against(id, attacker).is_some()
                && !engine.holds_ground(id);
            if can_help {
                engine.acquire(id, attacker);
                engine.wake(id, 0);
            }
            can_help
        };
        answer(self, victim);
        while let Some(caller) = callers.pop().filter(|_| settings.neighbours_help) {
            let helpers = self.within(
                caller,
                self.position(caller),
                reach,
                false,
                (Targets::FRIEND | Targets::NONWORKER).filter(),
            );
            callers.extend(
                helpers
                    .into_iter()
                    .map(|(helper, _)| helper)
                    .filter(|&helper| answer(self, helper)),
            );
        }
    }
}
