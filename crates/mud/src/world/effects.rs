//! Weapon procs and abilities (M62 to M71).

use std::sync::Arc;

use warmath_core::{Checker, Path, Problem, Problems};

use super::timers::TimerKind;
use super::{CommandProblem, State, World, formulas};
use crate::book::{AbilityId, Effect, ItemId, Proc, Weapon};
use crate::events::notes;
use crate::fighter::{FighterId, Life, WindUp};
use crate::roll::Rolls;
use crate::{Event, Sink, Vital, definition};

impl State {
    /// M67.
    pub fn can_use(&self, id: FighterId, ability: AbilityId) -> Result<(), CommandProblem> {
        let fighter = &self[id];
        if fighter.wind_up.is_some() {
            return Err(CommandProblem::Busy);
        }
        if fighter.ready_at(ability) > self.now {
            return Err(CommandProblem::CoolingDown);
        }
        self.can_pay(id, ability)
    }

    pub(crate) fn can_pay(&self, id: FighterId, ability: AbilityId) -> Result<(), CommandProblem> {
        let mut costs = Vital::ALL.into_iter().zip(self.book[ability].cost.each());
        let lacking = costs.find(|&(vital, cost)| cost > 0.0 && self[id].vital(vital) < cost);
        lacking.map_or(Ok(()), |(vital, _)| Err(CommandProblem::TooLow(vital)))
    }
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
        let is_ready = |proc: &&Proc| {
            let last = fired.iter().find(|(name, _)| *name == proc.name);
            proc.cooldown <= 0 || last.is_none_or(|(_, last)| second - last > proc.cooldown)
        };
        let ready = weapon.procs.iter().filter(is_ready).map(|proc| (proc, proc.weight));
        let Some(proc) = dice.pick(ready) else { return };
        fired.retain(|(name, _)| *name != proc.name);
        fired.push((proc.name, second));
        let event =
            |hit| Event::ProcFired { attacker, defender, weapon: item, proc: proc.name, hit };
        self.resolve(attacker, defender, &proc.effect, weapon.dc, event);
    }

    /// M66, M70.
    fn resolve(
        &mut self,
        user: FighterId,
        target: FighterId,
        effect: &Effect,
        figure: f64,
        event: impl FnOnce(bool) -> Event,
    ) {
        if let Some(route) = effect.route
            && !self.hit_roll(user, target, route)
        {
            self.use_skill(target, route.avoidance);
            return self.emit(event(false));
        }
        let is_harmful = effect.flat > 0.0 || effect.scale > 0.0;
        let amount =
            is_harmful.then(|| formulas::effect_damage(effect, figure, &mut notes(&mut self.sink)));
        self.emit(event(true));
        if let Some(amount) = amount {
            self.hurt(user, target, amount, effect.damage_type);
        }
        if effect.heal > 0.0 {
            self.adjust(user, Vital::Hp, effect.heal);
        }
        let second = self.second();
        for &charm in &effect.charms {
            self.state[if charm.is_curse { target } else { user }].boons.apply(charm, second);
        }
        effect.trains.into_iter().for_each(|skill| self.use_skill(user, skill));
    }

    /// M67, M68.
    pub(super) fn begin_ability(
        &mut self,
        id: FighterId,
        ability: AbilityId,
        named: Option<FighterId>,
    ) -> Result<(), CommandProblem> {
        self.can_use(id, ability)?;
        let highest = self[id].enemies.highest().filter(|foe| self.is_valid(foe, self[id].room));
        let target = named.or(highest.map(|foe| foe.id)).ok_or(CommandProblem::NoTarget)?;
        self.may_attack(id, target)?;

        let row = &self.book[ability];
        let (cost, wind_up, ready_at) = (row.cost, row.wind_up, self.now + row.cooldown);
        let timer = self.state.timers.set(self.state.now, wind_up, TimerKind::Ability(id));
        let foe = self[target].as_enemy();
        let fighter = &mut self.state[id];
        fighter.wind_up = Some(WindUp { ability, target: foe, timer });
        fighter.cooldowns.retain(|(known, _)| *known != ability);
        fighter.cooldowns.push((ability, ready_at));
        for (vital, cost) in Vital::ALL.into_iter().zip(cost.each()).filter(|(_, cost)| *cost > 0.0)
        {
            self.adjust(id, vital, -cost);
        }
        self.emit(Event::AbilityBegun { user: id, target, ability });
        self.die_if_due(id);
        Ok(())
    }

    /// Begins the first of its kind's abilities that it can.
    pub(super) fn use_first_ability(&mut self, id: FighterId) {
        let known = &self.book[self[id].kind].abilities;
        if let Some(&ability) = known.iter().find(|&&ability| self.can_use(id, ability).is_ok()) {
            // It is refused only if the target has just died, and then there is nothing to do.
            _ = self.begin_ability(id, ability, None);
        }
    }

    /// M69, M70.
    pub(super) fn ability_due(&mut self, id: FighterId, timer: u64) {
        let wind_up = self.fighter(id).and_then(|fighter| fighter.wind_up);
        let Some(WindUp { ability, target, .. }) = wind_up.filter(|wind_up| wind_up.timer == timer)
        else {
            return;
        };
        if !self.is_valid(&target, self[id].room) || self[id].vital(Vital::Hp) <= 0.0 {
            return self.lose_ability(id);
        }
        let (book, target) = (Arc::clone(&self.book), target.id);
        let mut dice = self[id].luck.flourish.clone();
        let figure = self[id].natural_roll(&mut dice);
        let fighter = &mut self.state[id];
        (fighter.wind_up, fighter.luck.flourish) = (None, dice);
        let event = |hit| Event::AbilityEnded { user: id, target, ability, hit };
        self.resolve(id, target, &book[ability].effect, figure, event);
        self.die_if_due(target);
        if self[target].life == Life::Alive {
            self.engage(target, id);
        }
    }

    pub(super) fn lose_ability(&mut self, id: FighterId) {
        if let Some(WindUp { ability, .. }) = self.state[id].wind_up.take() {
            self.emit(Event::AbilityLost { user: id, ability });
        }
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
