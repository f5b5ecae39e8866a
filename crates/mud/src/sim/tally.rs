//! Counts what a battle's fighters do, and notes what its director must act on.

use serde::{Deserialize, Serialize};
use warmath_core::Real;

use crate::{Event, FighterId, Sink, State, Vital};

/// A fighter's tag is its group's position in the cast.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub groups: Vec<GroupTally>,
    pub swings: u64,
    pub fallen: Vec<FighterId>,
    #[serde(default)]
    pub fled: Vec<FighterId>,
    /// Those who have run out of enemies.
    pub idle: Vec<FighterId>,
    /// Something has happened that may end the fight or the rest.
    pub needs_attention: bool,
    pub is_resting: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GroupTally {
    pub spawned: u32,
    pub highest_level: f64,
    pub damage_dealt: f64,
    pub kills: u32,
    #[serde(default)]
    pub has_fled: bool,
    /// Kills of mobs, which alone give the spoils below.
    pub mobs_killed: u32,
    pub xp: f64,
    pub items: f64,
    /// Items and coins, in copper.
    pub loot_value: f64,
}

impl Sink for Tally {
    #[inline(always)]
    fn hear(&mut self, state: &State, event: Event) {
        match event {
            Event::Struck(_) | Event::Missed(_) => self.swings += 1,
            Event::Damaged { source, lost, .. } => self.of(state, source).damage_dealt += lost,
            Event::VitalChanged { fighter, vital: Vital::Mp } => {
                self.needs_attention |=
                    self.is_resting | (state.at(fighter).vital(Vital::Mp) < 1.0);
            }
            Event::FullVitals { .. } | Event::VitalChanged { .. } => {
                self.needs_attention |= self.is_resting;
            }
            Event::AbilityEnded { .. } | Event::AbilityLost { .. } => self.needs_attention = true,
            Event::Ticked { change, source_tag, .. } => {
                self.groups[source_tag as usize].damage_dealt -= change.lesser(0.0);
                self.needs_attention = true;
            }
            Event::Fled { fighter } => {
                self.of(state, fighter).has_fled = true;
                self.fled.push(fighter);
                self.needs_attention = true;
            }
            Event::CombatEnded { fighter } => {
                self.idle.push(fighter);
                self.needs_attention = true;
            }
            Event::Earned { fighter, xp } => self.of(state, fighter).xp += xp as f64,
            Event::CorpseLeft { fighter, killer, .. } => self.count_death(state, fighter, killer),
            _ => {}
        }
    }
}

impl Tally {
    pub fn clear(&mut self) {
        self.groups.fill(GroupTally::default());
        self.fallen.clear();
        self.fled.clear();
        self.idle.clear();
        (self.swings, self.needs_attention, self.is_resting) = (0, false, false);
    }

    #[inline(always)]
    fn of(&mut self, state: &State, id: FighterId) -> &mut GroupTally {
        &mut self.groups[state.at(id).tag as usize]
    }

    fn count_death(&mut self, state: &State, victim: FighterId, killer: Option<FighterId>) {
        self.fallen.push(victim);
        self.needs_attention = true;
        let Some(deeds) = killer.map(|killer| self.of(state, killer)) else { return };
        deeds.kills += 1;
        let corpse = state.room(state[victim].room).corpses.last();
        if let Some(goods) = corpse.filter(|corpse| !corpse.was_player).map(|corpse| &corpse.goods)
        {
            let prices = goods.things.iter().map(|thing| f64::from(thing.price));
            let coins = goods.coins.iter().map(|&(coin, count)| state.book().worth(coin, count));
            deeds.mobs_killed += 1;
            deeds.items += goods.things.len() as f64;
            deeds.loot_value += prices.chain(coins).sum::<f64>();
        }
    }
}
