//! Signals (M105).

use std::error::Error;

use super::{Event, Sink};
use crate::{FighterId, RoomId, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Raised for mobs too.
    Died {
        fighter: FighterId,
        killer: Option<FighterId>,
    },
    Revived {
        player: FighterId,
    },
    Advanced {
        fighter: FighterId,
        level: f64,
    },
}

impl Signal {
    pub fn of(event: Event) -> Option<Self> {
        match event {
            Event::Died { fighter, killer } => Some(Self::Died { fighter, killer }),
            Event::Revived { fighter } => Some(Self::Revived { player: fighter }),
            Event::Advanced { fighter, level } => Some(Self::Advanced { fighter, level }),
            _ => None,
        }
    }

    pub fn identifier(self) -> &'static str {
        match self {
            Self::Died { .. } => "player:died",
            Self::Revived { .. } => "player:revived",
            Self::Advanced { .. } => "player:advanced",
        }
    }

    /// The log's line for a death or a revival. `name` gives the name of a room.
    pub fn log_line<'a>(self, state: &State, name: impl Fn(RoomId) -> &'a str) -> Option<String> {
        let room = |id: FighterId| name(state[id].room);
        match self {
            Self::Died { fighter, .. } => {
                let killer =
                    state[fighter].killed_by.map_or("unknown", |(_, name)| &state.book[name]);
                Some(format!(
                    "{} died in {}, killed by {killer}",
                    state.name(fighter),
                    room(fighter)
                ))
            }
            Self::Revived { player } => {
                Some(format!("{} revived in {}", state.name(player), room(player)))
            }
            Self::Advanced { .. } => None,
        }
    }
}

type Subscriber = Box<dyn FnMut(&State, Signal) -> Result<(), Box<dyn Error>>>;

/// A sink that hands each signal to every subscriber at once. One failing does not stop the others.
#[derive(Default)]
pub struct Signals {
    subscribers: Vec<Subscriber>,
    /// What the subscribers have failed with, for the host to drain.
    pub failures: Vec<Box<dyn Error>>,
}

impl Signals {
    pub fn subscribe(
        &mut self,
        subscriber: impl FnMut(&State, Signal) -> Result<(), Box<dyn Error>> + 'static,
    ) {
        self.subscribers.push(Box::new(subscriber));
    }
}

impl Sink for Signals {
    fn hear(&mut self, state: &State, event: Event) {
        if let Some(signal) = Signal::of(event) {
            let results = self.subscribers.iter_mut().map(|subscriber| subscriber(state, signal));
            self.failures.extend(results.filter_map(Result::err));
        }
    }
}
