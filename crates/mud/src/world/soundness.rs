//! What the rules take for granted of a book and a world, checked when they come from a save.

use warmath_core::save::Place::{self, Field, Id, Length};
use warmath_core::save::all_numbers;

use super::{Room, RoomId, State};
use crate::book::{Book, SkillId};
use crate::definition::OverTime;
use crate::fighter::{ATTRIBUTES, Fighter, FighterId, Life};

/// No figure or time reaches this. Past it, a delay added to the time would change nothing.
const LARGEST: f64 = 1e12;

impl Book {
    pub(crate) fn is_sound(&self) -> bool {
        self.settings.verdict().is_ok()
            && self.allows(Id("SkillId"), SkillId::EVADE.0.into())
            && self.allows(Id("Word"), 0.0)
            && all_numbers(self, |place, number| self.allows(place, number))
            && (0..).zip(&self.skills).all(|(own, it)| it.lineage.iter().all(|node| node.0 <= own))
            && self.kinds.iter().all(|kind| kind.model.is_sound())
    }

    /// Whether the number could stand there, in this book or in a world that reads it.
    pub(crate) fn allows(&self, place: Place, number: f64) -> bool {
        match place {
            Id(name) => self.count_of(name).is_none_or(|count| number < count as f64),
            Length("Skill", "lineage") => (1.0..=1000.0).contains(&number),
            Field("Kind", "levels") | Field("Heart", "hooks") => number >= 1.0,
            Field("BoonTarget", "Attribute") => number < ATTRIBUTES.len() as f64,
            // Any lower, and its rounds would all fall at one instant.
            Field("Fighter", "attack_speed") => number > -1.0,
            Field("OverTime" | "Lingering", "every") => {
                (OverTime::QUICKEST..=OverTime::LONGEST).contains(&number)
            }
            Field("OverTime" | "Lingering", "ticks") => {
                number <= OverTime::LONGEST / OverTime::QUICKEST + 1.0
            }
            _ => number.is_finite(),
        }
    }
}

impl Fighter {
    fn is_sound(&self) -> bool {
        let attacks = [Some(self.gear.main), self.gear.off_hand, Some(self.natural)];
        let mut weapons = attacks.into_iter().flatten().filter_map(|attack| attack.weapon);
        weapons.all(|thing| (thing as usize) < self.goods.things.len())
    }
}

impl State {
    pub(crate) fn is_sound(&self) -> bool {
        let is_allowed = |place, number| self.allows(place, number);
        let is_free = |&slot: &u32| self.fighters[slot as usize].life == Life::Gone;
        let mut free = self.free_slots.clone();
        free.sort_unstable();
        self.book.is_sound()
            && (0.0..LARGEST).contains(&self.now)
            && all_numbers(&(&self.timers, &self.fighters, &self.rooms, self.safe_room), is_allowed)
            && free.last().is_none_or(|&slot| (slot as usize) < self.fighters.len())
            && free.is_sorted_by(|a, b| a < b)
            && free.iter().all(is_free)
            && self.fighters.iter().zip(0..).all(|(fighter, slot)| fighter.id.slot == slot)
            && self.fighters().all(|fighter| self.is_settled_in(fighter))
            && self.rooms.iter().enumerate().all(|(index, room)| self.is_room_sound(index, room))
    }

    pub(crate) fn allows(&self, place: Place, number: f64) -> bool {
        match place {
            Id("RoomId") => number < self.rooms.len() as f64,
            Field("FighterId", "slot") => number < self.fighters.len() as f64,
            Field("Timer", "due") => {
                number.is_sign_positive() && (self.now..LARGEST).contains(&number)
            }
            Field("Heart", "rate") => (5.0..=100.0).contains(&number),
            Field("Heart", "regeneration") => number < 2e9,
            Field("Heart", "next" | "beats") | Field("Timers", "set") => number < 1e18,
            Field("Fighter", "level") => number.abs() < LARGEST,
            _ => self.book.allows(place, number),
        }
    }

    /// Only this room has escapes, and none leads back into it.
    pub(crate) fn escapes_lead_away(&self, from: RoomId) -> bool {
        let is_away = |index, room: &Room| {
            room.escapes.iter().all(|it| index == from.index() && it.0 != from)
        };
        self.rooms.iter().enumerate().all(|(index, room)| is_away(index, room))
    }

    fn is_settled_in(&self, fighter: &Fighter) -> bool {
        // A foe's body is that of one fighter, so its id cannot be stale while the body lives.
        let foes = fighter.enemies.iter().chain(fighter.seen.iter());
        let mut foes = foes.chain(fighter.wind_up.iter().map(|wind_up| &wind_up.target));
        fighter.is_sound()
            && self.room(fighter.room).occupants.contains(&fighter.id)
            && foes.all(|foe| self.living(foe).is_none() || self.fighter(foe.id).is_some())
    }

    fn is_room_sound(&self, index: usize, room: &Room) -> bool {
        let inside = |&id: &FighterId| self.fighter(id).filter(|it| it.room.index() == index);
        let mut ids = room.occupants.clone();
        ids.sort_unstable();
        ids.is_sorted_by(|a, b| a < b) && ids.iter().all(|id| inside(id).is_some())
    }
}
