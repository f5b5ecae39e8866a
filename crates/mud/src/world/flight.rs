//! Fleeing (M129).

use super::{Axis, CommandProblem, RoomId, State, World};
use crate::fighter::FighterId;
use crate::roll::Rolls;
use crate::{Event, Sink, Vital};

impl State {
    /// The ways out that it has the stamina for. A mob keeps out of rooms where it could not be fought.
    fn open_escapes(&self, id: FighterId) -> Result<Vec<(RoomId, Axis)>, CommandProblem> {
        let mut escapes = self.room(self[id].room).escapes.clone();
        escapes.retain(|&(to, _)| self[id].is_player || !self.room(to).is_no_combat);
        if escapes.is_empty() {
            return Err(CommandProblem::Cornered);
        }
        escapes.retain(|&(_, axis)| self[id].vital(Vital::Mp) >= self.walking_cost(id, axis));
        Some(escapes).filter(|it| !it.is_empty()).ok_or(CommandProblem::TooLow(Vital::Mp))
    }
}

impl<S: Sink> World<S> {
    /// The ways by which fighters flee from a room. Without any, they fight to the end.
    pub fn set_escapes(&mut self, room: RoomId, escapes: Vec<(RoomId, Axis)>) {
        self.state.room_mut(room).escapes = escapes;
    }

    /// Leaves by one of the room's escapes, picked at random.
    pub(super) fn flee(&mut self, id: FighterId) -> Result<(), CommandProblem> {
        let escapes = self.open_escapes(id)?;
        let pick = self.state[id].luck.flourish.whole(escapes.len() as f64);
        let (to, axis) = escapes[pick as usize];
        self.emit(Event::Fled { fighter: id });
        self.walk(id, to, axis)
    }

    /// Whether it has spent its round on fleeing, or on trying to.
    #[cold]
    pub(super) fn tries_to_flee(&mut self, id: FighterId) -> bool {
        if self[id].ratio(Vital::Hp) >= self[id].flee_below || self.open_escapes(id).is_err() {
            return false;
        }
        if self.state[id].luck.flourish.percent() < self.book.settings.flee_chance {
            return self.flee(id).is_ok();
        }
        self.emit(Event::FailedToFlee { fighter: id });
        true
    }
}
