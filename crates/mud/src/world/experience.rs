//! Experience and levels (M92 to M96).

use std::sync::Arc;

use super::{State, World, formulas};
use crate::{Event, FighterId, Sink};

/// Some levels and what it costs to leave them, since the power takes as long as a swing.
pub(super) type LevelCosts = [Option<(f64, i64)>; 8];

impl State {
    /// The experience that a kill would give this one fighter (M93, M94).
    fn worth_to(&mut self, killer: FighterId, victim: FighterId) -> i64 {
        let level = self[victim].effective_level();
        let (gap, cost) = (self[killer].effective_level() - level, self.cost_of_leaving(level));
        let (book, victim) = self.with_book(victim);
        formulas::experience_from(&book.settings, cost, gap, &mut victim.luck.fate)
    }

    /// M92.
    fn cost_of_leaving(&mut self, level: f64) -> i64 {
        let known = &mut self.level_costs[level as usize % 8];
        known.take_if(|(known, _)| *known != level);
        known.get_or_insert_with(|| (level, self.book.settings.to_next_level(level))).1
    }
}

impl<S: Sink> World<S> {
    /// M93, M130.
    pub(super) fn reward_kill(&mut self, killer: FighterId, victim: FighterId) {
        if !self.book.settings.share_experience {
            let xp = self.state.worth_to(killer, victim);
            return self.award_experience(killer, xp);
        }
        let allies: Vec<_> = self.allies(killer).map(|it| it.id).collect();
        for &ally in &allies {
            let share = self.state.worth_to(ally, victim) as f64 / allies.len() as f64;
            self.award_experience(ally, share.ceil() as i64);
        }
    }

    /// Adds experience, and tries once to advance if `player_autolevel` is on (M95).
    pub fn award_experience(&mut self, id: FighterId, xp: i64) {
        self.emit(Event::Earned { fighter: id, xp });
        self.add_experience(id, xp);
        if self.book.settings.player_autolevel {
            self.advance(id);
        }
    }

    /// Trades experience for one level. False if there is too little (M96).
    pub fn advance(&mut self, id: FighterId) -> bool {
        let level = self[id].level;
        let cost = self.state.cost_of_leaving(level);
        let can_pay = self[id].xp >= cost;
        if can_pay {
            self.set_level(id, level + 1.0);
            self.add_experience(id, -cost);
            self.emit(Event::Advanced { fighter: id, level: level + 1.0 });
        }
        can_pay
    }

    /// A mob loses its skills, so give it its level first (M25).
    pub fn set_level(&mut self, id: FighterId, level: f64) {
        let book = Arc::clone(&self.book);
        self.state[id].set_level(&book, level);
        self.emit(Event::ExperienceChanged { fighter: id });
    }

    fn add_experience(&mut self, id: FighterId, xp: i64) {
        self.state[id].xp = self[id].xp.saturating_add(xp);
        self.emit(Event::ExperienceChanged { fighter: id });
    }
}
