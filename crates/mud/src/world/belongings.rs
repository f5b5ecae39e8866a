//! Wearing, wielding, taking, dropping and eating.

use super::{CommandProblem, CorpseId, LITTER_LIMIT, State, World};
use crate::book::Word;
use crate::definition::Slot;
use crate::events::ItemAction;
use crate::fighter::{FighterId, Goods, Thing};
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
        let is_free = |slot| self[id].goods.thing_in_slot(slot).is_none();
        let (slot, how) = match (&self.book[item].weapon, &self.book[item].armor) {
            (Some(weapon), _) if weapon.hands == 2 => (Slot::BothHands, ItemAction::Wield),
            (Some(_), _) if is_free(Slot::RightHand) => (Slot::RightHand, ItemAction::Wield),
            (Some(_), _) => (Slot::LeftHand, ItemAction::Wield),
            (_, Some(armor)) => (armor.slot, ItemAction::Wear),
            _ => return Err(CommandProblem::NotEquipment),
        };
        if !is_free(slot) {
            return Err(CommandProblem::SlotTaken(if slot.is_wielded() {
                Slot::Hands
            } else {
                slot
            }));
        }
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
