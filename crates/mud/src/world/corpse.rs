//! Corpses, their loot and their decay (M82 to M88).

use serde::{Deserialize, Serialize};
use warmath_core::dice::Stream;

use super::timers::TimerKind;
use super::{LITTER_LIMIT, RoomId, World, formulas};
use crate::book::{Loot, Word};
use crate::fighter::{FighterId, Goods, Thing};
use crate::roll::Rolls;
use crate::{Event, Sink};

/// Names one corpse of one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorpseId(u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Corpse {
    pub id: CorpseId,
    pub name: Word,
    /// `None` if it is unknown.
    pub killer: Option<Word>,
    pub was_player: bool,
    /// A position in [`Corpse::STAGES`].
    pub stage: u8,
    pub goods: Goods,
    timer: u64,
    dice: Stream,
}

impl Corpse {
    pub const STAGES: [&str; 7] =
        ["dead", "bloated", "decaying", "rotting", "putrid", "decomposing", "skeletal"];

    fn is_at_last_stage(&self) -> bool {
        usize::from(self.stage) == Self::STAGES.len() - 1
    }
}

impl<S: Sink> World<S> {
    /// Steps 6 to 11 of M81.
    pub(super) fn leave_corpse(&mut self, id: FighterId, killer: Option<FighterId>) {
        let mut goods = self.roll_loot(id);
        let (book, fighter) = self.state.with_book(id);
        let carried = std::mem::take(&mut fighter.goods);
        fighter.rebuild_gear(book);
        let had_coins = !carried.coins.is_empty();
        for thing in carried.things {
            if u64::from(book[thing.item].mass) <= goods.room_left(book) {
                goods.things.push(Thing { slot: None, ..thing });
            }
        }
        for (currency, count) in carried.coins {
            goods.add_coins(currency, count.min(goods.room_left(book)));
        }
        let (room, number) = (fighter.room, self.state.new_number());
        let fighter = &self[id];
        let corpse = Corpse {
            id: CorpseId(number),
            name: fighter.name,
            killer: fighter.killed_by.map(|(_, name)| name),
            was_player: fighter.is_player,
            stage: 0,
            goods,
            timer: 0,
            dice: Stream::new(self.battle, number, u32::MAX),
        };
        let index = self.room(room).corpses.len();
        self.state.room_mut(room).corpses.push(corpse);
        self.set_decay_timer(room, index);
        if had_coins {
            self.emit(Event::WealthChanged { fighter: id });
        }
        self.emit(Event::CorpseLeft { fighter: id, killer, corpse: CorpseId(number) });
    }

    /// M85 to M88. What does not fit is destroyed (M83).
    fn roll_loot(&mut self, id: FighterId) -> Goods {
        let mut goods = Goods::default();
        let (book, fighter) = self.state.with_book(id);
        let (kind, dice) = (&book[fighter.kind], &mut fighter.luck.fate);
        if fighter.is_player {
            return goods;
        }
        for Loot { items, chance } in &kind.loot {
            if dice.percent() < *chance
                && let Some(Some(item)) = dice.pick(items.iter().copied())
                && u64::from(book[item].mass) <= goods.room_left(book)
            {
                let mut thing = Thing::new(book, item);
                if book[item].autovalue {
                    thing.price = formulas::loot_price(&book.settings, fighter.level, dice);
                }
                goods.things.push(thing);
            }
        }
        for &(currency, count, chance) in &kind.coins {
            if dice.percent() < chance {
                goods.add_coins(currency, u64::from(count).min(goods.room_left(book)));
            }
        }
        goods
    }

    /// Adds loot that the host has chosen, on hearing [`Event::CorpseLeft`]. False if it does not fit.
    pub fn add_loot(&mut self, room: RoomId, corpse: CorpseId, thing: Thing) -> bool {
        let (book, corpses) = (&self.state.book, &mut self.state.rooms[room.index()].corpses);
        let found = corpses.iter_mut().find(|found| found.id == corpse);
        let found =
            found.filter(|found| u64::from(book[thing.item].mass) <= found.goods.room_left(book));
        found.map(|found| found.goods.things.push(thing)).is_some()
    }

    fn set_decay_timer(&mut self, room: RoomId, index: usize) {
        let state = &mut self.state;
        let corpse = &mut state.rooms[room.index()].corpses[index];
        let delay = if corpse.is_at_last_stage() { 1.0 } else { 5.0 + corpse.dice.real(5.0) };
        corpse.timer = state.timers.set(state.now, delay, TimerKind::Decay(room));
    }

    /// M84.
    pub(super) fn decay_due(&mut self, room: RoomId, timer: u64) {
        let place = self.state.room_mut(room);
        let Some(index) = place.corpses.iter().position(|corpse| corpse.timer == timer) else {
            return;
        };
        let corpse = &mut place.corpses[index];
        let name = corpse.name;
        if !corpse.is_at_last_stage() {
            corpse.stage += 1;
            let stage = corpse.stage;
            self.set_decay_timer(room, index);
            return self.emit(Event::CorpseDecayed { room, name, stage });
        }
        let goods = place.corpses.remove(index).goods;
        self.put_on_floor(room, goods);
        self.emit(Event::CorpseVanished { room, name });
    }

    /// For a simulation, where nobody loots them.
    pub(crate) fn clear_corpses(&mut self, room: RoomId) {
        self.state.room_mut(room).corpses.clear();
    }

    /// Puts goods on a room's floor.
    pub fn put_on_floor(&mut self, room: RoomId, goods: Goods) {
        let floor = &mut self.state.room_mut(room).floor;
        floor.things.extend(goods.things.into_iter().map(|thing| Thing { slot: None, ..thing }));
        floor.things.drain(..floor.things.len().saturating_sub(LITTER_LIMIT));
        goods.coins.into_iter().for_each(|(currency, count)| floor.add_coins(currency, count));
    }
}
