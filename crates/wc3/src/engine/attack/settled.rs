//! Most hits of a battle are traded between units that stand still. Such a unit is settled: it wakes only
//! for its damage points, until something happens that could change its mind.

use serde::{Deserialize, Serialize};

use crate::damage::Factors;
use crate::engine::timers::Turn;
use crate::engine::{Engine, Observer, Order, Phase, Unit, World};
use crate::id::{Id, UnitId};
use crate::stats::{Stats, roll};
use crate::time::Time;

/// What a settled unit is doing. Only its timer keeps up with its swings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SettledAttack {
    target: UnitId,
    first_swing: Time,
    pub interval: Time,
    plain: Option<PlainHit>,
}

/// The figures of a hit that lands at once on an enemy, and meets nothing but armor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct PlainHit {
    dice: u32,
    sides: u32,
    bonus: f64,
    factors: Factors,
    regen: f64,
    max_life: f64,
}

impl Unit {
    /// When its cooldown ends, allowing for swings that were taken for granted.
    #[inline]
    pub fn cooldown_end(&self, stats: &Stats, now: Time) -> Time {
        let arm = stats.arm(self.weapon);
        let next_swing = self.timer.wrapping_sub(arm.damage_point);
        let has_swung = next_swing <= now;
        let is_behind =
            (self.phase == Phase::Settled) & (has_swung | (next_swing > self.settled.first_swing));
        if is_behind { next_swing + arm.interval * Time::from(has_swung) } else { self.ready_at }
    }
}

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
        let (unit, arm, defense) =
            (self.unit(id), self.stats(id).arm(self.unit(id).weapon), self.stats(target));
        let is_enemy = ![unit.side, self.setup.neutral()].contains(&self.unit(target).side);
        let plain = (is_enemy && !arm.class.flies() && !defense.has_guards).then(|| PlainHit {
            dice: arm.dice,
            sides: arm.sides,
            bonus: arm.base + arm.bonus,
            factors: self.setup.arithmetic.factors(arm.attack, &defense.protection),
            regen: defense.regen,
            max_life: defense.max_life,
        });
        let (settled, damage_point) = (
            SettledAttack { target, first_swing, interval: arm.interval, plain },
            first_swing + arm.damage_point,
        );
        let unit = self.unit_mut(id);
        (unit.phase, unit.settled) = (Phase::Settled, settled);
        self.set_timer(id, damage_point);
    }

    /// A settled unit's damage point, and any that follow before anything else happens. This is the innermost loop.
    #[inline(never)]
    pub(in crate::engine) fn strike_settled(&mut self, mut id: UnitId) {
        let least_life = self.setup.arithmetic.least_life;
        let World { units, timers, losses, course, agenda, .. } = &mut self.world;
        let (units, losses) = (units.as_mut_slice(), losses.as_mut_slice());
        let limit = Turn::opening(agenda.next_time()).min(Turn::closing(course.deadline));
        loop {
            let (now, unit) = (course.turn.time(), &mut units[id.index()]);
            unit.timer = now + unit.settled.interval;
            let next = timers.repeat(course.turn.later_by(unit.settled.interval));
            let (target, group) = (unit.settled.target, unit.group);
            let Some(hit) = &unit.settled.plain else { return self.attack_in_full(id, target) };
            let (dice, regen, max_life) = (unit.dice.clone(), hit.regen, hit.max_life);
            let damage =
                hit.factors.apply(hit.bonus + roll(hit.dice, hit.sides, &mut unit.dice), &mut ());
            let victim = &mut units[target.index()];
            let life = victim.life_by(now, regen, max_life) - damage;
            if life < least_life || matches!(victim.order, Order::Stop) {
                // The full path rolls the same again.
                units[id.index()].dice = dice;
                return self.attack_in_full(id, target);
            }
            (victim.life, victim.life_at, victim.hurt_at, course.last_hurt) = (life, now, now, now);
            losses[usize::from(group)].damage_dealt += damage;

            let Some(turn) = next.filter(|&turn| turn < limit) else { return };
            (course.turn, id) = (turn, turn.unit());
        }
    }

    #[inline(never)]
    fn attack_in_full(&mut self, id: UnitId, target: UnitId) {
        self.attack(id, target);
    }

    /// Puts a settled unit in the state that it would be in had it decided on each swing.
    #[inline]
    pub(in crate::engine) fn unsettle(&mut self, id: UnitId) {
        if self.catch_up(id) {
            self.set_timer(id, self.unit(id).timer);
        }
    }

    /// An observer who has just come misses no swing from now on, and is told who is walking.
    pub fn unsettle_all(&mut self) {
        for id in self.world.units.ids() {
            self.unsettle(id);
            if self.unit(id).leg.is_walk() {
                self.tell_of_leg(id);
            }
        }
    }

    /// `unsettle`, except that if it returns true the caller must set the unit's timer.
    #[inline]
    pub(super) fn catch_up(&mut self, id: UnitId) -> bool {
        let unit = &mut self.world.units[id];
        if unit.phase != Phase::Settled {
            return false;
        }
        let arm = self.world.stats[unit.stats].arm(unit.weapon);
        let next_swing = unit.timer - arm.damage_point;
        if next_swing > unit.settled.first_swing {
            let last_damage_point = unit.start_swing(arm, next_swing - arm.interval);
            unit.busy_until = unit.backswing_end(arm, last_damage_point);
        }
        if Turn::new(next_swing, unit.rank, id) <= self.world.course.turn {
            unit.start_swing(arm, next_swing);
            unit.phase = Phase::Swinging;
        } else {
            (unit.phase, unit.timer) = (Phase::Free, next_swing);
        }
        let last_decision = unit.swung_at;
        self.pass_rescans(id, last_decision);
        true
    }
}
