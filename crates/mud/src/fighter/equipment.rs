//! What a fighter carries, and what its equipment adds up to (M26 to M33, M83).

use serde::{Deserialize, Serialize};
use warmath_core::dice::Dice;

use super::Fighter;
use crate::book::{Book, Item, ItemId, SkillId, Weapon, Word};
use crate::definition::Slot;
use crate::roll::Rolls;
use crate::{CommandProblem, Settings};

/// The mass that a fighter or a corpse holds (M83).
pub const CAPACITY: u64 = 1000;

/// One item in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    pub item: ItemId,
    /// In copper.
    pub price: u32,
    /// The bites left.
    pub uses: u32,
    /// Where it is worn or wielded.
    pub slot: Option<Slot>,
    /// The whole second at which each proc last fired.
    pub(crate) fired: Vec<(Word, i64)>,
}

impl Thing {
    pub fn new(book: &Book, item: ItemId) -> Self {
        Self { item, price: book[item].value, uses: book[item].uses, slot: None, fired: Vec::new() }
    }
}

/// What a fighter, a corpse or a floor holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goods {
    pub things: Vec<Thing>,
    /// One pile for each currency.
    pub coins: Vec<(Word, u64)>,
}

impl Goods {
    pub fn is_empty(&self) -> bool {
        self.things.is_empty() && self.coins.is_empty()
    }

    pub fn mass(&self, book: &Book) -> u64 {
        let things = self.things.iter().map(|thing| u64::from(book[thing.item].mass));
        things.chain(self.coins.iter().map(|&(_, count)| count)).fold(0, u64::saturating_add)
    }

    /// The mass that still fits, if this is a fighter's or a corpse's.
    pub fn room_left(&self, book: &Book) -> u64 {
        if book.settings.use_mass { CAPACITY.saturating_sub(self.mass(book)) } else { u64::MAX }
    }

    /// What is in the way of equipping this slot.
    pub fn thing_in_slot(&self, slot: Slot) -> Option<&Thing> {
        self.things.iter().find(|thing| thing.slot.is_some_and(|filled| filled.overlaps(slot)))
    }

    /// Where an item would be worn, or the first free hand for a weapon.
    pub(crate) fn slot_for(&self, item: &Item) -> Result<Slot, CommandProblem> {
        let is_free = |slot| self.thing_in_slot(slot).is_none();
        let slot = match (&item.weapon, &item.armor) {
            (Some(weapon), _) if weapon.hands == 2 => Slot::BothHands,
            (Some(_), _) if is_free(Slot::RightHand) => Slot::RightHand,
            (Some(_), _) => Slot::LeftHand,
            (_, Some(armor)) => armor.slot,
            _ => return Err(CommandProblem::NotEquipment),
        };
        let taken = CommandProblem::SlotTaken(if slot.is_wielded() { Slot::Hands } else { slot });
        is_free(slot).then_some(slot).ok_or(taken)
    }

    pub(crate) fn add_coins(&mut self, currency: Word, count: u64) {
        match self.coins.iter_mut().find(|(pile, _)| *pile == currency) {
            Some((_, pile)) => *pile = pile.saturating_add(count),
            None if count > 0 => self.coins.push((currency, count)),
            None => {}
        }
    }
}

/// An attack profile (M32).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    /// The weapon's position among the fighter's things.
    pub weapon: Option<u32>,
    pub skill: SkillId,
    pub damage_type: Word,
}

/// The sums over a fighter's equipment (M29).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gear {
    pub ac: f64,
    pub main: Attack,
    pub off_hand: Option<Attack>,
    pub defenses: Vec<(Word, f64)>,
}

impl Gear {
    #[inline]
    pub fn defense(&self, damage_type: Word) -> f64 {
        self.defenses.iter().find(|(known, _)| *known == damage_type).map_or(0.0, |&(_, sum)| sum)
    }

    pub(crate) fn set_defense(&mut self, damage_type: Word, value: f64) {
        self.defenses.retain(|(known, _)| *known != damage_type);
        self.defenses.push((damage_type, value));
    }
}

impl Fighter {
    /// Works out the gear from nothing (M29).
    pub(crate) fn rebuild_gear(&mut self, book: &Book) {
        let mut gear = Gear { main: self.natural, ..Gear::default() };
        for (index, thing) in (0..).zip(&self.goods.things) {
            let (Some(slot), item) = (thing.slot, &book[thing.item]) else { continue };
            if let Some(Weapon { skill, damage_type, .. }) = item.weapon {
                let attack = Attack { weapon: Some(index), skill, damage_type };
                match slot {
                    Slot::LeftHand => gear.off_hand = Some(attack),
                    _ => gear.main = attack,
                }
            }
            if let Some(armor) = &item.armor {
                gear.ac += armor.ac;
                for &(damage_type, value) in &armor.defense {
                    gear.set_defense(damage_type, gear.defense(damage_type) + value);
                }
            }
        }
        self.gear = gear;
    }

    /// The item that an attack is made with.
    #[inline]
    pub fn wielded(&self, attack: Attack) -> Option<ItemId> {
        Some(self.goods.things.get(attack.weapon? as usize)?.item)
    }

    /// M29, M118.
    #[inline(always)]
    pub fn armor_class(&self, settings: &Settings) -> f64 {
        if settings.is_later() && !self.is_player { 3.0 * self.level } else { self.gear.ac }
    }

    /// M29, M118.
    #[inline(always)]
    pub fn defense(&self, settings: &Settings, damage_type: Word) -> f64 {
        match settings.is_later() && !self.is_player {
            true => 0.5 * self.level,
            false => self.gear.defense(damage_type),
        }
    }

    /// M33, M117.
    pub fn natural_roll(&self, settings: &Settings, dice: &mut impl Dice) -> f64 {
        match self.damage > 0.0 {
            true => dice.real(self.damage),
            false if settings.is_later() => self.level + dice.real(self.level),
            false => dice.real(2.0 * self.level),
        }
    }

    /// The weapon's `dc`, or a natural roll (M32).
    pub fn base_figure(&self, book: &Book, attack: Attack, dice: &mut impl Dice) -> f64 {
        match self.wielded(attack).and_then(|item| book[item].weapon.as_ref()) {
            Some(weapon) => weapon.dc,
            None => self.natural_roll(&book.settings, dice),
        }
    }
}
