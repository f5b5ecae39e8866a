//! Heartbeats and regeneration (M73 to M79).

use warmath_core::Real;

use super::timers::TimerKind;
use super::{State, World};
use crate::fighter::{FighterId, Life};
use crate::{Event, Sink, Vital};

impl State {
    fn time_of(&self, pulse: u64) -> f64 {
        pulse as f64 * self.book.settings.server_pulse / 1000.0
    }
}

impl<S: Sink> World<S> {
    /// Starts counting pulses afresh, from the last one.
    pub(crate) fn start_heart(&mut self, id: FighterId) {
        let pulse = (self.now * 1000.0 / self.book.settings.server_pulse) as u64;
        self.beat_after(id, pulse);
    }

    fn beat_after(&mut self, id: FighterId, pulse: u64) {
        let heart = &mut self.state[id].heart;
        let next = pulse + u64::from(heart.rate);
        if heart.next.replace(next) != Some(next) {
            let due = self.time_of(next).greater(self.now);
            self.state.timers.set_for(due, TimerKind::Heartbeat(id));
        }
    }

    /// The pulses between its heartbeats.
    pub fn heart_rate(&self, id: FighterId) -> u32 {
        self[id].heart.rate
    }

    /// Clamps the rate to 5 to 100 pulses, and starts the heart at it (M73).
    pub fn set_heart_rate(&mut self, id: FighterId, pulses: i64) {
        self.state[id].heart.rate = pulses.clamp(5, 100) as u32;
        self.start_heart(id);
    }

    /// M73.
    pub fn adjust_heart_rate(&mut self, id: FighterId, pulses: i64) {
        self.set_heart_rate(id, pulses.saturating_add(self.heart_rate(id).into()));
    }

    /// Has a mob raise [`Event::Hook`], with the number returned, at every so many beats (M74).
    pub fn add_hook(&mut self, id: FighterId, beats: u32) -> u32 {
        let hooks = &mut self.state[id].heart.hooks;
        hooks.push(beats.max(1));
        hooks.len() as u32 - 1
    }

    pub(super) fn heartbeat_due(&mut self, id: FighterId) {
        let next = self.fighter(id).and_then(|fighter| fighter.heart.next);
        if let Some(pulse) = next.filter(|&pulse| self.time_of(pulse) <= self.now) {
            self.beat_after(id, pulse);
            self.heartbeat(id);
        }
    }

    /// One heartbeat, now (M74).
    pub fn heartbeat(&mut self, id: FighterId) {
        if self[id].life == Life::Alive {
            self.clean_up(id);
            let now = self.now;
            self.state[id].cooldowns.retain(|&(_, ready_at)| ready_at > now);
            if self[id].vital(Vital::Hp) <= 0.0 {
                return self.die(id);
            }
            self.regenerate(id, false);
            if !self[id].is_player {
                self.run_hooks(id);
            }
            if !self[id].boons.held.is_empty() {
                self.expire_boons(id);
            }
            if self[id].has_habits && !self[id].is_in_combat() {
                self.use_first_ability(id);
            }
        }
        if self[id].is_player {
            self.emit(Event::FullVitals { fighter: id });
        }
    }

    fn run_hooks(&mut self, id: FighterId) {
        let is_alone = !self.room(self[id].room).has_player();
        let fighter = &mut self.state[id];
        fighter.heart.beats += 1;
        // The number 100, not its maximum (M76).
        if is_alone && fighter.vital(Vital::Hp) >= 100.0 {
            fighter.heart.next = None;
        }
        for hook in 0..fighter.heart.hooks.len() {
            let heart = &self[id].heart;
            if heart.beats.is_multiple_of(heart.hooks[hook].into()) {
                self.emit(Event::Hook { fighter: id, hook: hook as u32 });
            }
        }
    }

    fn expire_boons(&mut self, id: FighterId) {
        let second = self.second();
        for charm in self.state[id].boons.expire(second) {
            self.emit(Event::CharmExpired { fighter: id, charm });
        }
    }

    /// A regeneration step. A forced one heals at once (M78).
    pub fn regenerate(&mut self, id: FighterId, is_forced: bool) {
        let (book, fighter) = self.state.with_book(id);
        if fighter.is_in_combat() || fighter.life != Life::Alive {
            return;
        }
        let Some(&rates) = fighter.race.and_then(|race| book.settings.races.get(&book[race]))
        else {
            return;
        };
        fighter.heart.regeneration += 1;
        if !is_forced {
            if fighter.heart.regeneration < book.settings.regeneration_interval() {
                return;
            }
            fighter.heart.regeneration = 0;
        }
        for (vital, rate) in Vital::ALL.into_iter().zip(rates.each()) {
            let pool = self[id].vitals[vital as usize];
            if pool.current < pool.base {
                self.adjust(id, vital, rate);
            }
        }
    }
}
