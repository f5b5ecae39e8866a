//! What may follow a hit: a weapon's procs (M62 to M66) and a mob's own (M122).

use std::sync::Arc;

use warmath_core::ledger::Ledger;
use warmath_core::{Checker, Path, Problem, Problems};

use super::{World, formulas};
use crate::book::{ItemId, MobProc, Proc, Weapon, Word};
use crate::events::notes;
use crate::fighter::FighterId;
use crate::roll::Rolls;
use crate::{Event, Sink, Vital, definition};

/// M64. `fired` has the whole second at which each proc last fired.
fn is_ready(fired: &[(Word, i64)], name: Word, cooldown: i64, second: i64) -> bool {
    let last = fired.iter().find(|(known, _)| *known == name);
    cooldown <= 0 || last.is_none_or(|(_, last)| second - last > cooldown)
}

fn note_firing(fired: &mut Vec<(Word, i64)>, name: Word, second: i64) {
    fired.retain(|(known, _)| *known != name);
    fired.push((name, second));
}

impl<S: Sink> World<S> {
    #[inline(always)]
    pub(super) fn check_procs(&mut self, attacker: FighterId, defender: FighterId, thing: u32) {
        let item = self[attacker].goods.things[thing as usize].item;
        if self.book[item].weapon.as_ref().is_some_and(|weapon| !weapon.procs.is_empty()) {
            self.fire_proc(attacker, defender, thing as usize, item);
        }
    }

    /// M63 to M65.
    fn fire_proc(&mut self, attacker: FighterId, defender: FighterId, thing: usize, item: ItemId) {
        let (book, second) = (Arc::clone(&self.book), self.second());
        let Some(weapon) = &book[item].weapon else { return };
        let fighter = &mut self.state[attacker];
        let (dice, fired) = (&mut fighter.luck.flourish, &mut fighter.goods.things[thing].fired);
        if weapon.proc_chance == 0.0
            || book.settings.roll_proc_chance && dice.percent() >= weapon.proc_chance
        {
            return;
        }
        let is_ready = |proc: &&Proc| is_ready(fired, proc.name, proc.cooldown, second);
        let ready = weapon.procs.iter().filter(is_ready).map(|proc| (proc, proc.weight));
        let Some(proc) = dice.pick(ready) else { return };
        note_firing(fired, proc.name, second);
        let event =
            |hit| Event::ProcFired { attacker, defender, weapon: item, proc: proc.name, hit };
        self.resolve(attacker, defender, &proc.effect, weapon.dc, event);
    }

    /// M122.
    #[cold]
    pub(super) fn fire_mob_proc(&mut self, attacker: FighterId) {
        let (book, second) = (Arc::clone(&self.book), self.second());
        let target = self.target_of(attacker).filter(|&id| self[id].vital(Vital::Hp) > 0.0);
        let Some(defender) = target else { return };
        let fighter = &mut self.state[attacker];
        let (kind, dice) = (&book[fighter.kind], &mut fighter.luck.flourish);
        if dice.percent() >= kind.proc_chance {
            return;
        }
        let is_ready = |proc: &&MobProc| is_ready(&fighter.fired, proc.name, proc.cooldown, second);
        let ready = kind.procs.iter().filter(is_ready).map(|proc| (proc, proc.weight));
        let Some(proc) = dice.pick(ready) else { return };
        let event = |hit| Event::MobProcFired { attacker, defender, proc: proc.name, hit };
        if !self.hit_roll(attacker, defender, proc.route) {
            return self.emit(event(false));
        }
        let (pair, ledger) =
            ((&self.state[attacker], &self.state[defender]), &mut notes(&mut self.sink));
        let (mut force, mut flourish) = (pair.0.luck.force.clone(), pair.0.luck.flourish.clone());
        let dice = (&mut force, &mut flourish);
        let raw = formulas::damage_sum(&book, pair, proc.attack(), dice, ledger) * proc.severity;
        ledger.note(|| format!("= raw damage, at a severity of {}", proc.severity), raw);
        let luck = &mut self.state[attacker].luck;
        (luck.force, luck.flourish) = (force, flourish);
        self.emit(event(true));
        if raw >= 0.0 {
            self.hurt(attacker, defender, raw, proc.damage_type);
        }
        note_firing(&mut self.state[attacker].fired, proc.name, second);
    }

    /// Gives procs to one weapon that a fighter carries. If one is faulty, none is added (M62).
    pub fn add_procs(
        &mut self,
        id: FighterId,
        thing: usize,
        procs: &[definition::Proc],
    ) -> Result<(), Problems> {
        let (mut weapon, mut checker) = (self.carried_weapon(id, thing)?, Checker::default());
        for written in procs {
            written.check(&Path::default(), &mut checker);
            let proc = self.book_mut().proc(written);
            if weapon.procs.iter().any(|known| known.name == proc.name) {
                checker.report(Problem::new(format!("two procs are named `{}`", written.name)));
            }
            weapon.procs.push(proc);
        }
        checker.verdict().map(|()| self.change_weapon(id, thing, weapon))
    }

    /// M62.
    pub fn remove_proc(&mut self, id: FighterId, thing: usize, name: &str) -> Result<(), Problems> {
        let mut weapon = self.carried_weapon(id, thing)?;
        weapon.procs.retain(|proc| self.book[proc.name] != name);
        self.change_weapon(id, thing, weapon);
        Ok(())
    }

    /// In percent (M63).
    pub fn set_proc_chance(
        &mut self,
        id: FighterId,
        thing: usize,
        chance: f64,
    ) -> Result<(), Problems> {
        let (weapon, mut checker) = (self.carried_weapon(id, thing)?, Checker::default());
        checker.within(&Path::default(), "proc_chance", chance, 0.0..=100.0);
        checker
            .verdict()
            .map(|()| self.change_weapon(id, thing, Weapon { proc_chance: chance, ..weapon }))
    }

    fn carried_weapon(&self, id: FighterId, thing: usize) -> Result<Weapon, Problem> {
        let item = self[id].goods.things.get(thing).map(|thing| &self.book[thing.item]);
        item.and_then(|item| item.weapon.clone()).ok_or(Problem::new("that is not a weapon"))
    }

    /// The thing gets an entry of its own, so that others of its kind stay as they are.
    fn change_weapon(&mut self, id: FighterId, thing: usize, weapon: Weapon) {
        let mut item = self.book[self[id].goods.things[thing].item].clone();
        item.weapon = Some(weapon);
        self.state[id].goods.things[thing].item = ItemId(self.book.items.len() as u32);
        self.book_mut().items.push(item);
    }
}
