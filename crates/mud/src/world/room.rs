//! Rooms, walking between them, and what happens when fighters meet (M5, M72, M75, M97 to M99).

use serde::{Deserialize, Serialize};

use super::{CommandProblem, Corpse, State, World};
use crate::fighter::{FighterId, Goods, Life};
use crate::{Event, Sink, Vital};

/// The most things that lie on one floor. Past it, the oldest crumble.
pub const LITTER_LIMIT: usize = 200;

/// Names one room of one world.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RoomId(u32);

impl RoomId {
    /// Rooms are numbered from 0 in the order in which they were added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The direction of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    EastWest,
    NorthSouth,
    UpDown,
}

/// Exits and descriptions are the host's business.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Room {
    /// No fight can be started here.
    pub is_no_combat: bool,
    /// Its size along each [`Axis`].
    pub size: [f64; 3],
    /// It counts as holding a player, so that the hearts of mobs beat.
    pub is_watched: bool,
    /// In the order of their arrival.
    pub occupants: Vec<FighterId>,
    pub corpses: Vec<Corpse>,
    pub floor: Goods,
    /// Where a fighter who flees can go.
    #[serde(default)]
    pub(super) escapes: Vec<(RoomId, Axis)>,
    /// A simulation decides who fights here, so mobs do not meet those who come in.
    #[serde(default)]
    pub(super) is_simulated: bool,
    #[serde(skip)]
    pub(super) players: u32,
}

impl Default for Room {
    fn default() -> Self {
        Self::new([1.0; 3], false)
    }
}

impl Room {
    pub fn new(size: [f64; 3], is_no_combat: bool) -> Self {
        let (occupants, corpses, floor, escapes, players) = Default::default();
        let (is_watched, is_simulated) = (false, false);
        Self {
            is_no_combat,
            size,
            is_watched,
            occupants,
            corpses,
            floor,
            escapes,
            is_simulated,
            players,
        }
    }

    pub(crate) fn simulated() -> Self {
        Self { is_watched: true, is_simulated: true, ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        self.occupants.clear();
        self.corpses.clear();
        (self.floor, self.players) = Default::default();
    }

    pub(super) fn has_player(&self) -> bool {
        self.is_watched || self.players > 0
    }
}

impl State {
    #[inline]
    pub fn room(&self, room: RoomId) -> &Room {
        &self.rooms[room.index()]
    }

    pub(super) fn room_mut(&mut self, room: RoomId) -> &mut Room {
        &mut self.rooms[room.index()]
    }

    /// M72.
    pub(super) fn walking_cost(&self, id: FighterId, axis: Axis) -> f64 {
        2.0 * self.room(self[id].room).size[axis as usize]
    }

    pub(super) fn enter_room(&mut self, id: FighterId, room: RoomId) {
        self[id].room = room;
        self.rooms[room.index()].players += u32::from(self[id].is_player);
        self.room_mut(room).occupants.push(id);
    }

    pub(super) fn leave_room(&mut self, id: FighterId) {
        let (room, is_player) = (self[id].room, self[id].is_player);
        self.departures += 1;
        let room = self.room_mut(room);
        room.players -= u32::from(is_player);
        id.strike_from(&mut room.occupants);
    }
}

impl<S: Sink> World<S> {
    /// Adds an empty room.
    pub fn add_room(&mut self, room: Room) -> RoomId {
        self.state.rooms.push(Room { occupants: Vec::new(), players: 0, ..room });
        RoomId(self.rooms.len() as u32 - 1)
    }

    /// Where the dead revive if `safe_revival` is on.
    pub fn set_safe_room(&mut self, room: RoomId) {
        self.state.safe_room = Some(room);
    }

    /// M72. A ghost pays nothing.
    pub(super) fn walk(
        &mut self,
        id: FighterId,
        to: RoomId,
        axis: Axis,
    ) -> Result<(), CommandProblem> {
        if to.index() >= self.rooms.len() {
            return Err(CommandProblem::NotHere);
        }
        if self[id].life == Life::Alive {
            let cost = self.walking_cost(id, axis);
            if self[id].vital(Vital::Mp) < cost {
                return Err(CommandProblem::TooLow(Vital::Mp));
            }
            self.adjust(id, Vital::Mp, -cost);
        }
        self.teleport(id, to);
        Ok(())
    }

    /// Moves a fighter at no cost.
    pub fn teleport(&mut self, id: FighterId, to: RoomId) {
        self.lose_ability(id);
        self.emit(Event::Leaving { fighter: id, to });
        self.state.leave_room(id);
        self.state.enter_room(id, to);
        self.arrive(id);
    }

    pub(crate) fn announce(&mut self, id: FighterId) {
        self.emit(Event::Arrived { fighter: id });
    }

    pub(super) fn arrive(&mut self, id: FighterId) {
        self.announce(id);
        if !self.room(self[id].room).is_simulated {
            self.meet_room(id);
        }
    }

    pub(super) fn meet_room(&mut self, id: FighterId) {
        for other in self.room(self[id].room).occupants.clone() {
            if other != id {
                self.meet(other, id);
                self.meet(id, other);
            }
        }
    }

    /// M75, M98.
    fn meet(&mut self, mob: FighterId, other: FighterId) {
        if self[mob].is_player || self[mob].life != Life::Alive {
            return;
        }
        if self.room(self[mob].room).has_player() {
            self.set_heart_rate(mob, self.book.settings.default_heart_rate.into());
        }
        let can_strike = self[mob].vital(Vital::Hp) > 0.0;
        if can_strike
            && self[other].life == Life::Alive
            && self[mob].memory.contains(&self[other].name)
        {
            self.emit(Event::Angered { mob, enemy: other });
            self.engage(mob, other);
            for _ in 0..2 {
                self.strike(mob, other, self[mob].natural);
            }
        }
    }
}
