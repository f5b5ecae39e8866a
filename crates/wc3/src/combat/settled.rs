//! Most hits of a battle are traded between units that stand still. Such a unit is settled: it wakes only
//! for its damage points, until something happens that could change its mind.

use crate::engine::{Engine, Observer};
use crate::id::UnitId;
use crate::state::{Order, Phase, PlainHit, SettledAttack, Turn, Unit};
use crate::stats::roll;
use crate::time::Time;

impl<W: Observer> Engine<'_, W> {
    /// For a unit that stands in range of a target that stands.
    #[inline(always)]
    pub(super) fn can_settle(&mut self, id: UnitId, target: UnitId) -> bool {
        let is_watched = self.observer.trace().is_some();
        let stats = self.stats(id);
        self.takes_shortcuts
            && !is_watched
            && !stats.has_strikes
            && !stats.has_autocast
            && self.is_beyond_compare(id, target)
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, id: UnitId, target: UnitId, first_swing: Time) {
        let (unit, weapon, defense) =
            (self.unit(id), self.stats(id).weapon(self.unit(id).weapon), self.stats(target));
        let is_enemy = ![unit.side(), self.setup.neutral()].contains(&self.unit(target).side());
        let is_plain =
            !weapon.class.flies() && !defense.has_guards && !self.setup.arithmetic.has_formulas;
        let plain = (is_enemy && is_plain).then(|| PlainHit {
            dice: weapon.dice,
            sides: weapon.sides,
            bonus: weapon.base + weapon.bonus,
            factors: self.setup.arithmetic.factors(weapon.attack, &defense.protection),
            regen: defense.regen,
            max_life: defense.max_life,
        });
        let (settled, damage_point) = (
            SettledAttack { target, first_swing, interval: weapon.interval, plain },
            first_swing + weapon.damage_point,
        );
        let unit = self.unit_mut(id);
        (unit.phase, unit.settled) = (Phase::Settled, settled);
        self.set_timer(id, damage_point);
    }

    /// A settled unit's damage point, and any that follow before anything else happens. This is the innermost loop.
    #[inline(never)]
    pub fn strike_settled(&mut self, mut id: UnitId) {
        let least_life = self.setup.arithmetic.least_life;
        let limit = Turn::opening(self.world.agenda.next_time())
            .min(Turn::closing(self.world.course.deadline));
        loop {
            let (now, Unit { settled, dice, group, .. }) = (self.now(), self.unit_mut(id));
            let (target, interval, group) = (settled.target, settled.interval, *group);
            let Some(hit) = &settled.plain else {
                self.repeat_turn(id, interval);
                return self.attack_in_full(id, target);
            };
            let amount = hit.factors.apply(hit.bonus + roll(hit.dice, hit.sides, dice), &mut ());
            let (regen, max_life, victim) = (hit.regen, hit.max_life, self.unit(target));
            let (life, may_be_idle) =
                (victim.life_by(now, regen, max_life), matches!(victim.order, Order::Stop));
            self.take_life(target, life, amount, Some(group));
            let next = self.repeat_turn(id, interval);
            if life - amount < least_life || may_be_idle {
                return self.answer_wound(target, id);
            }
            let Some(turn) = next.filter(|&turn| turn < limit) else { return };
            (self.world.course.turn, id) = (turn, turn.unit());
        }
    }

    #[inline(never)]
    fn attack_in_full(&mut self, id: UnitId, target: UnitId) {
        self.attack(id, target);
    }

    /// Puts a settled unit in the state that it would be in had it decided on each swing.
    #[inline]
    pub fn unsettle(&mut self, id: UnitId) {
        if let Some(time) = self.catch_up(id) {
            self.set_timer(id, time);
        }
    }

    /// An observer who has just come misses no swing from now on, and is told who is walking.
    pub fn unsettle_all(&mut self) {
        for id in self.world.units.ids() {
            self.unsettle(id);
            if self.unit(id).leg().is_walk() {
                self.tell_of_leg(id);
            }
        }
    }

    /// `unsettle`, for a caller that sets the timer itself. Returns when a unit that was settled now acts.
    #[inline]
    pub(super) fn catch_up(&mut self, id: UnitId) -> Option<Time> {
        if self.unit(id).phase != Phase::Settled {
            return None;
        }
        let (turn, (unit, stats)) = (self.world.course.turn, self.with_stats(id));
        let weapon = stats.weapon(unit.weapon);
        let next_swing = unit.timer() - weapon.damage_point;
        if next_swing > unit.settled.first_swing {
            let last_damage_point = unit.start_swing(weapon, next_swing - weapon.interval);
            unit.busy_until = unit.backswing_end(weapon, last_damage_point);
        }
        let time;
        (unit.phase, time) = match Turn::new(next_swing, unit.rank, id) <= turn {
            true => (Phase::Swinging, unit.start_swing(weapon, next_swing)),
            false => (Phase::Free, next_swing),
        };
        let last_decision = unit.swung_at;
        self.pass_rescans(id, last_decision);
        Some(time)
    }
}
