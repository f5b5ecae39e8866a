//! Wearing, wielding, taking, giving, dropping and eating.

use super::{CommandProblem, CorpseId, LITTER_LIMIT, State, World};
use crate::book::Word;
use crate::definition::Slot;
use crate::events::ItemAction;
use crate::fighter::{FighterId, Goods, Life, Thing};
use crate::{Event, Sink, Vital};

impl State {
    fn carried(&self, id: FighterId, thing: usize) -> Result<&Thing, CommandProblem> {
        self[id].goods.things.get(thing).ok_or(CommandProblem::NotHere)
    }

    /// What a corpse in the fighter's room holds, or else its floor.
    fn within_reach(
        &mut self,
        id: FighterId,
        from: Option<CorpseId>,
    ) -> Result<&mut Goods, CommandProblem> {
        let room = self.room_mut(self[id].room);
        let Some(from) = from else { return Ok(&mut room.floor) };
        let corpse = room.corpses.iter_mut().find(|corpse| corpse.id == from);
        corpse.map(|corpse| &mut corpse.goods).ok_or(CommandProblem::NotHere)
    }

    fn may_give(&self, id: FighterId, to: FighterId, mass: u64) -> Result<(), CommandProblem> {
        let taker =
            self.fighter(to).filter(|it| it.room == self[id].room && it.life == Life::Alive);
        let taker = taker.filter(|_| to != id).ok_or(CommandProblem::NoTaker)?;
        let fits = mass <= taker.goods.room_left(&self.book);
        fits.then_some(()).ok_or(CommandProblem::TooHeavyForThem)
    }

    fn put_in(&mut self, id: FighterId, thing: usize, slot: Option<Slot>) {
        let (book, fighter) = self.with_book(id);
        fighter.goods.things[thing].slot = slot;
        fighter.rebuild_gear(book);
    }

    fn remove_thing(&mut self, id: FighterId, thing: usize) -> Thing {
        let (book, fighter) = self.with_book(id);
        let thing = fighter.goods.things.remove(thing);
        // The weapons' positions have moved, but only a change of equipment ends a table set by M30.
        let defenses = std::mem::take(&mut fighter.gear.defenses);
        fighter.rebuild_gear(book);
        if thing.slot.is_none() {
            fighter.gear.defenses = defenses;
        }
        thing
    }
}

impl<S: Sink> World<S> {
    /// Hands a fighter a thing, if it can carry it.
    pub fn give(&mut self, id: FighterId, thing: Thing) -> Result<(), CommandProblem> {
        if u64::from(self.book[thing.item].mass) > self[id].goods.room_left(&self.book) {
            return Err(CommandProblem::TooHeavy);
        }
        self.state[id].goods.things.push(Thing { slot: None, ..thing });
        self.emit(Event::LoadChanged { fighter: id });
        Ok(())
    }

    /// Hands a fighter as many of these coins as it can carry, and returns how many that is.
    pub fn give_coins(&mut self, id: FighterId, currency: Word, count: u64) -> u64 {
        let count = count.min(self[id].goods.room_left(&self.book));
        if count > 0 {
            self.state[id].goods.add_coins(currency, count);
            self.emit(Event::WealthChanged { fighter: id });
            self.emit(Event::LoadChanged { fighter: id });
        }
        count
    }

    pub(super) fn equip(&mut self, id: FighterId, thing: usize) -> Result<(), CommandProblem> {
        let &Thing { item, slot: None, .. } = self.carried(id, thing)? else {
            return Err(CommandProblem::InUse);
        };
        let slot = self[id].goods.slot_for(&self.book[item])?;
        let how = if slot.is_wielded() { ItemAction::Wield } else { ItemAction::Wear };
        self.state.put_in(id, thing, Some(slot));
        self.emit(Event::Handled { fighter: id, item, how });
        Ok(())
    }

    pub(super) fn unequip(&mut self, id: FighterId, thing: usize) -> Result<(), CommandProblem> {
        let &Thing { item, slot: Some(_), .. } = self.carried(id, thing)? else {
            return Err(CommandProblem::NotInUse);
        };
        self.state.put_in(id, thing, None);
        self.emit(Event::Handled { fighter: id, item, how: ItemAction::Remove });
        Ok(())
    }

    pub(super) fn take(
        &mut self,
        id: FighterId,
        from: Option<CorpseId>,
        thing: usize,
    ) -> Result<(), CommandProblem> {
        let found = self.state.within_reach(id, from)?.things.get(thing).cloned();
        let found = found.ok_or(CommandProblem::NotHere)?;
        let item = found.item;
        self.give(id, found)?;
        self.state.within_reach(id, from)?.things.remove(thing);
        self.emit(Event::Handled { fighter: id, item, how: ItemAction::Take });
        Ok(())
    }

    pub(super) fn take_coins(
        &mut self,
        id: FighterId,
        from: Option<CorpseId>,
    ) -> Result<(), CommandProblem> {
        if self.state.within_reach(id, from)?.coins.is_empty() {
            return Err(CommandProblem::NotHere);
        }
        if self[id].goods.room_left(&self.book) == 0 {
            return Err(CommandProblem::TooHeavy);
        }
        for (currency, pile) in std::mem::take(&mut self.state.within_reach(id, from)?.coins) {
            let count = self.give_coins(id, currency, pile);
            self.state.within_reach(id, from)?.add_coins(currency, pile - count);
            if count > 0 {
                self.emit(Event::TookCoins { fighter: id, currency, count });
            }
        }
        Ok(())
    }

    pub(super) fn drop_thing(&mut self, id: FighterId, thing: usize) -> Result<(), CommandProblem> {
        let (item, room) = (self.carried(id, thing)?.item, self[id].room);
        if self.room(room).floor.things.len() >= LITTER_LIMIT {
            return Err(CommandProblem::FloorFull);
        }
        let things = vec![self.state.remove_thing(id, thing)];
        self.put_on_floor(room, Goods { things, coins: Vec::new() });
        self.emit(Event::LoadChanged { fighter: id });
        self.emit(Event::Handled { fighter: id, item, how: ItemAction::Drop });
        Ok(())
    }

    pub(super) fn hand_over(
        &mut self,
        id: FighterId,
        thing: usize,
        to: FighterId,
    ) -> Result<(), CommandProblem> {
        let item = self.carried(id, thing)?.item;
        self.may_give(id, to, self.book[item].mass.into())?;
        let thing = self.state.remove_thing(id, thing);
        self.give(to, thing)?;
        self.emit(Event::LoadChanged { fighter: id });
        self.emit(Event::Gave { giver: id, taker: to, item });
        Ok(())
    }

    pub(super) fn pay(
        &mut self,
        id: FighterId,
        currency: Word,
        count: u64,
        to: FighterId,
    ) -> Result<(), CommandProblem> {
        let is_enough =
            |&(coin, pile): &(Word, u64)| coin == currency && (1..=pile).contains(&count);
        let pile =
            self[id].goods.coins.iter().position(is_enough).ok_or(CommandProblem::TooFewCoins)?;
        self.may_give(id, to, count)?;
        let coins = &mut self.state[id].goods.coins;
        coins[pile].1 -= count;
        coins.retain(|&(_, left)| left > 0);
        self.give_coins(to, currency, count);
        self.emit(Event::WealthChanged { fighter: id });
        self.emit(Event::LoadChanged { fighter: id });
        self.emit(Event::GaveCoins { giver: id, taker: to, currency, count });
        Ok(())
    }

    pub(super) fn eat(&mut self, id: FighterId, thing: usize) -> Result<(), CommandProblem> {
        let &Thing { item, uses: uses @ 1.., .. } = self.carried(id, thing)? else {
            return Err(CommandProblem::NotFood);
        };
        self.state[id].goods.things[thing].uses -= 1;
        if uses == 1 {
            self.state.remove_thing(id, thing);
            self.emit(Event::LoadChanged { fighter: id });
        }
        self.emit(Event::Handled { fighter: id, item, how: ItemAction::Eat });
        for (vital, amount) in Vital::ALL.into_iter().zip(self.book[item].restores.each()) {
            if amount > 0.0 {
                self.adjust(id, vital, amount);
            }
        }
        Ok(())
    }
}
