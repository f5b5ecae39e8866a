//! The attack cycle: closing in, turning, the swing and its damage point (W40 to W42, W52 to W58, W68).

use warmath_core::Real;

use super::SECOND_THOUGHT;
use crate::angle::{Angle, span};
use crate::definition::WeaponClass;
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::movement::{LOOK_PERIOD, MARGIN};
use crate::spellbook::Status;
use crate::state::{Order, Phase, Unit};
use crate::stats::WeaponStats;
use crate::time::{SECOND, Time};

impl Unit {
    /// Starts the cooldown of a swing begun at `time`, and returns its damage point (W53).
    #[inline(always)]
    pub(super) fn start_swing(&mut self, weapon: &WeaponStats, time: Time) -> Time {
        (self.swung_at, self.ready_at) = (time, time + weapon.interval);
        time + weapon.damage_point
    }

    /// The backswing never delays the next swing (W54).
    #[inline(always)]
    pub(super) fn backswing_end(&self, weapon: &WeaponStats, now: Time) -> Time {
        (now + weapon.backswing).min(self.ready_at)
    }
}

impl<W: Observer> Engine<'_, W> {
    /// The decision of a unit that has a target. It settles only if its player will not think again.
    pub fn engage(&mut self, id: UnitId, target: UnitId, may_settle: bool) {
        let Some(slot) = self.weapon_against(id, target) else { return self.give_up_target(id) };
        let (now, unit, other, stats) =
            (self.now(), self.unit(id), self.unit(target), self.stats(id));
        let (here, weapon, is_cooling) =
            (unit.leg().at(now), stats.weapon(slot), now < unit.ready_at);
        let (mark, edge) = other.nearest_to(here, now);
        let gap_to = |point: Point| ((point - here).length() - edge - unit.radius()).greater(0.0);
        let gap = gap_to(mark);
        // Out of true range, OpenRealm's unit may still rest, and retail's may swing at where it last saw its target.
        let is_near_enough = gap <= weapon.range
            || match self.setup.settings.strict_range {
                true => is_cooling && gap <= weapon.range + weapon.range_buffer,
                false => {
                    !is_cooling
                        && unit.last_seen.is_some_and(|last_seen| gap_to(last_seen) <= weapon.range)
                }
            };
        let (to_go, too_close, is_harmless) =
            (gap - weapon.range, stats.min_range - gap, stats.status.intersects(Status::HARMLESS));
        let (offset, is_moving) = (other.leg().at(now) - here, other.leg().end > now);
        let unit = self.unit_mut(id);
        let last_seen = unit.last_seen.take();
        unit.weapon = slot;
        if (!is_near_enough || too_close > 0.0) && self.holds_ground(id) {
            self.give_up_target(id);
        } else if now < self.unit(id).busy_until && (!is_near_enough || too_close > 0.0) {
            self.get_set(id, if too_close > 0.0 { -offset } else { offset });
        } else if too_close > 0.0 {
            // From one who follows, it is no use going just far enough.
            self.back_away(id, mark, if is_moving { too_close + 64.0 } else { too_close });
        } else if !is_near_enough {
            self.chase(id, target, mark, to_go);
        } else if is_harmless {
            self.stand(id, now + LOOK_PERIOD);
        } else {
            let swings_at = self.face(id, offset);
            if to_go <= 0.0 && !is_moving && may_settle && self.can_settle(id, target) {
                return self.settle(id, target, swings_at);
            }
            self.unit_mut(id).last_seen = last_seen.filter(|_| to_go > 0.0 && swings_at > now);
            self.swing_at(id, swings_at, if is_moving { now + LOOK_PERIOD } else { Time::MAX });
        }
    }

    /// Stands until its reaction is over and it has turned far enough to walk along `course`.
    fn get_set(&mut self, id: UnitId, course: Point) {
        let (unit, stats) = self.with_stats(id);
        let start = unit.busy_until;
        let turning =
            unit.facing.turn(Angle::of(course), start, stats.turn_rate, stats.walk_window);
        self.pause(id, start + turning);
    }

    fn chase(&mut self, id: UnitId, target: UnitId, mark: Point, to_go: f32) {
        // A look at a target that stands would change nothing, and it is told if the target sets off.
        let mut duration =
            self.unit(id).next_scan.saturating_sub(self.now()).max(LOOK_PERIOD) as f32;
        if self.unit(target).leg().end > self.now() {
            let velocity = (mark - self.position(id)).direction() * self.stats(id).speed;
            duration = self.ticks_to_range(id, target, velocity).lesser(LOOK_PERIOD as f32);
        }
        self.walk(id, mark, to_go + MARGIN, self.now() + duration as Time + 1);
        self.unit_mut(id).last_seen = Some(mark);
    }

    /// Gets out of its own minimum range (W41). The field has no edge, so a long flight counts as being cornered.
    #[cold]
    fn back_away(&mut self, id: UnitId, from: Point, distance: f32) {
        const LONGEST_RETREAT: Time = 10 * SECOND;
        const BREATHER: Time = 2 * SECOND;
        let (now, swung_at) = (self.now(), self.unit(id).swung_at);
        let [began, last] = &mut self.world.records[id].retreat;
        if *began < swung_at || *last + BREATHER < now {
            *began = now;
        }
        *last = now;
        if *began + LONGEST_RETREAT < now {
            return self.stand(id, now + LOOK_PERIOD);
        }
        let (here, distance) = (self.position(id), distance + MARGIN);
        self.walk(id, here + (here - from).direction() * distance, distance, now + LOOK_PERIOD);
    }

    /// Stands and turns along `offset`. Returns when it can swing.
    #[inline(always)]
    fn face(&mut self, id: UnitId, offset: Point) -> Time {
        if self.unit(id).leg().is_walk() {
            self.halt(id);
            self.rouse_enemies(id);
        }
        let (now, settings, (unit, stats)) =
            (self.now(), &self.setup.settings, self.with_stats(id));
        let start = now.max(unit.busy_until);
        (unit.detour, unit.is_pausing) = (Default::default(), false);
        let turning = unit.facing.turn(
            Angle::of(offset),
            start,
            stats.turn_rate,
            span(settings.facing_tolerance),
        );
        unit.ready_at.max(if settings.must_face && stats.speed > 0.0 {
            start + turning
        } else {
            start
        })
    }

    /// Swings if `time` has come, and else waits for it or for its next look.
    fn swing_at(&mut self, id: UnitId, time: Time, next_look: Time) {
        if time > self.now() {
            return self.decide_at(id, time.min(next_look).max(self.unit(id).busy_until));
        }
        let (unit, stats) = self.with_stats(id);
        let (target, slot, has_strikes) = (unit.target(), unit.weapon, stats.has_strikes);
        let damage_point = unit.start_swing(stats.weapon(slot), time);
        unit.phase = Phase::Swinging;
        self.set_timer(id, damage_point);
        self.tell(|_| What::Swing { unit: id, target });
        if has_strikes && !self.setup.settings.armor_first {
            self.unit_mut(id).strikes = self.roll_strikes(id, target, slot);
        }
    }

    #[inline(never)]
    pub fn reach_damage_point(&mut self, id: UnitId, cancels_backswing: bool) {
        let (now, unit, stats) = (self.now(), self.unit(id), self.stats(id));
        let (weapon, is_strict) = (stats.weapon(unit.weapon), self.setup.settings.strict_range);
        let (mut is_steady, mut is_beyond_buffer, target) = (false, false, unit.target());
        if let Some(target) = target {
            let gap = self.gap(id, target);
            let is_in_range = (stats.min_range..=weapon.range).contains(&gap);
            let is_legal = weapon.filter.allows(self.description(id, target))
                || self.weapon_against(id, target) == Some(unit.weapon);
            if !is_legal || is_strict && !is_in_range {
                return self.interrupt(id);
            }
            is_steady = is_in_range && self.unit(target).leg().end <= unit.swung_at;
            is_beyond_buffer = gap > weapon.range + weapon.range_buffer;
        }

        let busy_until = if cancels_backswing { now } else { unit.backswing_end(weapon, now) };
        let unit = self.unit_mut(id);
        (unit.phase, unit.busy_until) = (Phase::Free, busy_until);
        let (ready_at, order) = (unit.ready_at, unit.order);
        self.decide_at(id, if is_steady && !cancels_backswing { ready_at } else { busy_until });
        match (target, order) {
            (Some(target), _) if is_beyond_buffer => {
                self.tell(|_| What::Miss { unit: id, target, reason: "out of reach".into() })
            }
            (Some(target), _) => self.attack(id, target),
            (None, Order::AttackGround(point)) => self.attack_ground(id, point),
            (None, _) => {}
        }
    }

    /// Ends any swing or cast before it takes effect (W57). The unit decides again at once.
    pub fn interrupt(&mut self, id: UnitId) {
        self.unsettle(id);
        if self.cancel_swing(id) {
            let time = self.now() + SECOND_THOUGHT;
            self.set_timer(id, time);
        }
    }

    /// `interrupt`, for a caller that then sets the unit's timer.
    pub(super) fn break_off(&mut self, id: UnitId) {
        self.catch_up(id);
        self.cancel_swing(id);
    }

    /// False if no swing or cast was under way. The caller sets the timer.
    #[inline]
    fn cancel_swing(&mut self, id: UnitId) -> bool {
        let (now, refunds) = (self.now(), self.setup.settings.refund_cooldown);
        let unit = self.unit_mut(id);
        match unit.phase {
            Phase::Swinging if refunds => unit.ready_at = now,
            Phase::Swinging | Phase::Casting => {}
            _ => return false,
        }
        (unit.phase, unit.strikes) = (Phase::Free, Default::default());
        true
    }

    /// The unit's target is gone. It finishes any backswing, and looks for another a moment later (W48).
    pub fn lose_target(&mut self, id: UnitId) {
        let due = self.catch_up(id).unwrap_or(self.unit(id).timer());
        self.forget_target(id);
        // A spell has a target of its own.
        let was_swinging = self.unit(id).phase == Phase::Swinging && self.cancel_swing(id);
        let unit = self.unit(id);
        if unit.phase == Phase::Free {
            let time = self.now().max(unit.busy_until) + SECOND_THOUGHT;
            self.set_timer(id, if was_swinging { time } else { time.min(due) });
        }
    }

    /// The weapon with which a unit can attack the ground (W68).
    pub fn ground_weapon(&self, id: UnitId) -> Option<u8> {
        let can = |class| {
            class == WeaponClass::Artillery
                || class == WeaponClass::Aline && !self.setup.settings.stubborn_attack_ground
        };
        (0..2).find(|&slot| {
            self.stats(id).weapon(slot).is_on() && can(self.stats(id).weapon(slot).class)
        })
    }

    /// Whether a unit that is rooted or cycloned fires at the ground all the same.
    pub fn bombards_while_locked(&self, id: UnitId) -> bool {
        let status = self.stats(id).status;
        self.setup.settings.stubborn_attack_ground
            && matches!(self.unit(id).order, Order::AttackGround(_))
            && status.intersects(Status::ROOTED | Status::CYCLONED)
            && !status.intersects(Status::STUNNED | Status::ASLEEP | Status::ETHEREAL)
    }

    /// The decision of a unit under Attack Ground.
    pub fn bombard(&mut self, id: UnitId, point: Point) {
        let Some(slot) = self.ground_weapon(id) else { return self.finish_order(id) };
        self.unit_mut(id).weapon = slot;
        let (now, stats, is_stubborn) =
            (self.now(), self.stats(id), self.setup.settings.stubborn_attack_ground);
        let offset = point - self.position(id);
        let gap =
            (offset.length() - if is_stubborn { 0.0 } else { self.unit(id).radius() }).greater(0.0);
        let range = stats.weapon(slot).range;
        if (stats.min_range..=range).contains(&gap) {
            if stats.status.intersects(Status::HARMLESS) && !self.bombards_while_locked(id) {
                return self.stand(id, now + LOOK_PERIOD);
            }
            let time = self.face(id, offset);
            self.swing_at(id, time, Time::MAX);
        } else if stats.speed == 0.0 && !is_stubborn {
            self.finish_order(id);
        } else if gap < stats.min_range {
            self.back_away(id, point, stats.min_range - gap);
        } else {
            self.walk(id, point, gap - range + MARGIN, now + LOOK_PERIOD);
        }
    }
}
