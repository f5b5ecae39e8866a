//! Death, ghosts and revival (M80 to M91).

use super::World;
use super::timers::TimerKind;
use crate::book::Word;
use crate::fighter::{FighterId, Life, RevivalState, Threats};
use crate::{Event, Sink, Vital};

impl<S: Sink> World<S> {
    /// Runs the death sequence now, if the fighter is at 0 HP and `instant_death` is on.
    #[inline(always)]
    pub(super) fn die_if_due(&mut self, id: FighterId) {
        let fighter = self.at(id);
        if fighter.vital(Vital::Hp) <= 0.0
            && fighter.life == Life::Alive
            && self.book.settings.instant_death
        {
            self.die(id);
        }
    }

    /// Lets a staff member take over a body. If it dies, they are brought to its room (M81).
    pub fn possess(&mut self, staff: FighterId, body: FighterId) {
        self.state[body].possessor = Some(staff);
    }

    /// M81.
    #[cold]
    pub(super) fn die(&mut self, id: FighterId) {
        self.state.departures += 1;
        let fighter = &mut self.state[id];
        (fighter.life, fighter.body, fighter.wind_up) = (Life::Dead, 0, None);
        fighter.lingering.clear();
        let (room, possessor, killed_by) =
            (fighter.room, fighter.possessor.take(), fighter.killed_by);
        self.stop_all_attacks(id);
        if let Some(staff) = possessor.filter(|&staff| self.fighter(staff).is_some()) {
            self.teleport(staff, room);
            self.emit(Event::Released { staff, body: id });
        }
        let killer = killed_by.map(|(killer, _)| killer).filter(|&id| self.fighter(id).is_some());
        self.emit(Event::Died { fighter: id, killer });
        self.leave_corpse(id, killer);
        if self[id].is_player {
            return self.become_ghost(id);
        }
        if let Some(killer) = killer.filter(|&killer| self[killer].life == Life::Alive) {
            self.reward_kill(killer, id);
        }
        self.remove(id);
    }

    /// M89.
    fn become_ghost(&mut self, id: FighterId) {
        let delay = self.book.settings.revive_after;
        let timer = self.state.timers.set(self.state.now, delay, TimerKind::Revival(id));
        let fighter = &mut self.state[id];
        fighter.afterlife = Some(RevivalState { level: fighter.level, race: fighter.race, timer });
        (fighter.life, fighter.level, fighter.level_mod) = (Life::Ghost, 1.0, 0.0);
        fighter.race = Some(Word::GHOST);
        self.emit(Event::ExperienceChanged { fighter: id });
        // Oxidus saves the body at 1 before it hands over to the ghost, and clients see both.
        self.set_all_vitals(id, 1.0);
        self.set_all_vitals(id, -1.0);
        self.emit(Event::BecameGhost { fighter: id });
    }

    fn set_all_vitals(&mut self, id: FighterId, value: f64) {
        Vital::ALL.into_iter().for_each(|vital| self.set_vital(id, vital, value));
    }

    pub(super) fn revival_due(&mut self, id: FighterId, timer: u64) {
        let afterlife = self.fighter(id).and_then(|fighter| fighter.afterlife);
        if afterlife.is_some_and(|afterlife| afterlife.timer == timer) {
            self.revive(id);
        }
    }

    /// M90.
    pub(super) fn revive(&mut self, id: FighterId) {
        let Some(RevivalState { level, race, .. }) = self.state[id].afterlife.take() else {
            return;
        };
        let room = self.room_on_return(id);
        if room != self[id].room {
            self.teleport(id, room);
        }
        let body = self.state.new_number();
        let fighter = &mut self.state[id];
        (fighter.life, fighter.body, fighter.level, fighter.race) =
            (Life::Alive, body, level, race);
        (fighter.killed_by, fighter.last_damaged_by, fighter.seen) =
            (None, None, Threats::default());
        self.start_heart(id);
        self.emit(Event::LoadChanged { fighter: id });
        self.set_all_vitals(id, 1.0);
        self.emit(Event::Embodied { fighter: id });
        self.emit(Event::Revived { fighter: id });
        self.meet_room(id);
    }
}
