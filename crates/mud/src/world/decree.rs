//! What a host may set directly: vitals, skills, boons, defenses, speed, threat and marks.

use warmath_core::{Checker, Path, Problems, Real};

use super::World;
use crate::book::Word;
use crate::definition::Boon;
use crate::fighter::{BoonTarget, FighterId, Life};
use crate::{Event, Sink, Vital};

impl<S: Sink> World<S> {
    /// Adds to a vital, up to its base maximum. HP stops at 0 (M12).
    pub fn adjust_vital(&mut self, id: FighterId, vital: Vital, amount: f64) {
        self.adjust(self[id].id, vital, amount);
        self.die_if_due(id);
    }

    /// Unchecked (M13).
    pub fn set_vital(&mut self, id: FighterId, vital: Vital, value: f64) {
        self.state[id].vitals[vital as usize].current = value;
        self.emit(Event::VitalChanged { fighter: id, vital });
        self.die_if_due(id);
    }

    /// Sets the base maximum, unchecked (M13).
    pub fn set_maximum(&mut self, id: FighterId, vital: Vital, value: f64) {
        self.state[id].vitals[vital as usize].base = value;
        self.emit(Event::MaximumSet { fighter: id, vital });
    }

    /// Adds to the base maximum, which stops at 0 and pulls the current value down (M13).
    pub fn adjust_maximum(&mut self, id: FighterId, vital: Vital, amount: f64) {
        let pool = &mut self.state[id].vitals[vital as usize];
        pool.base = (pool.base + amount).greater(0.0);
        pool.current = pool.current.lesser(pool.base);
        self.emit(Event::MaximumAdjusted { fighter: id, vital });
        self.die_if_due(id);
    }

    /// Sets all three vitals to their base maxima (M13).
    pub fn restore_vitals(&mut self, id: FighterId) {
        for vital in Vital::ALL {
            self.set_vital(id, vital, self[id].vitals[vital as usize].base);
        }
    }

    /// Returns a tag that is unique on this fighter (M16).
    pub fn apply_boon(&mut self, id: FighterId, boon: &Boon) -> Result<u64, Problems> {
        let mut checker = Checker::default();
        boon.check(&Path::default(), &mut checker);
        checker.verdict()?;
        let (charm, second) = (self.book_mut().resolve_boon(boon), self.second());
        Ok(self.state[id].boons.apply(charm, second))
    }

    /// M18.
    pub fn remove_boon(&mut self, id: FighterId, tag: u64) {
        self.state[id].boons.held.retain(|held| held.tag != tag);
    }

    /// Removes every boon and curse of this class, type and name (M18).
    pub fn remove_boons_named(&mut self, id: FighterId, aim: BoonTarget, name: &str) {
        let (book, fighter) = self.state.with_book(id);
        fighter.boons.held.retain(|held| held.charm.aim != aim || book[held.charm.name] != name);
    }

    /// Creates the skill and its ancestors where they are missing. False if `level` is below 1 (M20).
    pub fn add_skill(&mut self, id: FighterId, path: &str, level: f64) -> bool {
        let skill = self.book_mut().enter_skill(path);
        let (book, fighter) = self.state.with_book(id);
        fighter.skills.add(book, skill, level)
    }

    /// False if the skill is not held or `level` is below 1 (M20).
    pub fn set_skill(&mut self, id: FighterId, path: &str, level: f64) -> bool {
        self.book.skill(path).is_some_and(|skill| self.state[id].skills.set(skill, level))
    }

    /// Replaces one entry of the defense table, until the next change of equipment (M30).
    pub fn set_defense(&mut self, id: FighterId, damage_type: Word, value: f64) {
        self.state[id].gear.set_defense(damage_type, value);
    }

    /// Replaces the whole defense table, until the next change of equipment (M30).
    pub fn set_defenses(&mut self, id: FighterId, table: Vec<(Word, f64)>) {
        self.state[id].gear.defenses = table;
    }

    /// M31.
    pub fn set_spell_ac(&mut self, id: FighterId, spell_ac: f64) {
        self.state[id].spell_ac = spell_ac;
    }

    /// Sets the top of the natural roll. False if it is negative (M33).
    pub fn set_damage(&mut self, id: FighterId, damage: f64) -> bool {
        (damage >= 0.0).then(|| self.state[id].damage = damage).is_some()
    }

    /// M9.
    pub fn set_level_mod(&mut self, id: FighterId, level_mod: f64) {
        self.state[id].level_mod = level_mod;
    }

    /// The later revision clamps it. A running timer is not changed (M40, M121).
    pub fn set_attack_speed(&mut self, id: FighterId, seconds: f64) {
        self.state[id].attack_speed = self.book.settings.attack_speed(seconds);
    }

    /// The result is clamped to 0.5 to 10 seconds (M40).
    pub fn adjust_attack_speed(&mut self, id: FighterId, seconds: f64) {
        self.set_attack_speed(id, (self[id].attack_speed + seconds).clamp(0.5, 10.0));
    }

    /// M36.
    pub fn set_peaceful(&mut self, id: FighterId, is_peaceful: bool) {
        self.state[id].is_peaceful = is_peaceful;
    }

    /// M36.
    pub fn set_no_combat(&mut self, id: FighterId, is_no_combat: bool) {
        self.state[id].is_no_combat = is_no_combat;
    }

    /// The host's own label, such as a team.
    pub fn set_tag(&mut self, id: FighterId, tag: u32) {
        self.state[id].tag = tag;
    }

    /// Adds to a valid enemy's entry in the current table. Returns its threat, or else 0 (M60).
    pub fn add_threat(&mut self, id: FighterId, enemy: FighterId, amount: f64) -> f64 {
        let foe =
            self.fighter(enemy).filter(|enemy| enemy.life == Life::Alive).map(|it| it.as_enemy());
        let foe = foe.filter(|foe| self.is_valid(foe, self[id].room));
        foe.and_then(|foe| self.state[id].enemies.raise(&foe, amount)).unwrap_or(0.0)
    }

    /// Adds to a living fighter's entry in the seen table. Returns its threat, or else 0 (M60).
    pub fn add_seen_threat(&mut self, id: FighterId, enemy: FighterId, amount: f64) -> f64 {
        let foe =
            self.fighter(enemy).filter(|enemy| enemy.life == Life::Alive).map(|it| it.as_enemy());
        foe.map_or(0.0, |foe| self.state[id].seen.credit(foe, amount))
    }

    /// Drops the dead and the departed from the seen table (M61).
    pub fn forget_the_dead(&mut self, id: FighterId) {
        let mut seen = std::mem::take(&mut self.state[id].seen);
        seen.retain(|foe| self.living(foe).is_some());
        self.state[id].seen = seen;
    }
}
