//! Hears the world, and holds what each player is to be sent until it has been saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use warmath::mud::events::prose::{MessageKind, Narration, capitalized, title};
use warmath::mud::events::{ItemAction, Signal, gmcp};
use warmath::mud::{Event, FighterId, RoomId, Sink, State};

use super::views;
use crate::outbox::{Colour, Outbox, line};
use crate::{Atlas, telnet};

/// One player's connection, as the game sees it.
pub struct Session {
    pub outbox: Arc<Outbox>,
    pub has_colour: bool,
    pub has_quit: bool,
    /// When the game noticed that the connection was gone.
    pub lost_at: Option<f64>,
    pub next_save: f64,
    held: Vec<u8>,
    /// The last thing shown is a prompt that the player has not answered.
    is_at_prompt: bool,
}

impl Session {
    pub fn new(outbox: Arc<Outbox>, next_save: f64) -> Self {
        let held = Vec::new();
        Self {
            outbox,
            has_colour: true,
            has_quit: false,
            lost_at: None,
            next_save,
            held,
            is_at_prompt: false,
        }
    }

    pub fn hang_up(self, farewell: &str) {
        self.outbox.send(&line(Colour::PLAIN, farewell));
        self.outbox.close();
    }
}

pub struct Audience {
    atlas: Arc<Atlas>,
    pub log: fn(&str),
    pub sessions: BTreeMap<FighterId, Session>,
    /// The session of the player who is logging in, and has no id yet.
    pub newcomer: Option<Session>,
    pub unsaved_players: BTreeSet<FighterId>,
    pub unsaved_rooms: BTreeSet<RoomId>,
    /// Players to save and take out of the world.
    pub leavers: BTreeSet<FighterId>,
    /// The time and spawner of each mob that has died.
    pub respawns: Vec<(f64, usize)>,
    /// The mobs that have fled, and when each was last fought.
    pub strays: BTreeMap<FighterId, f64>,
    /// Those who have bytes held.
    waiting: Vec<FighterId>,
}

impl Audience {
    pub fn new(atlas: Arc<Atlas>, log: fn(&str)) -> Self {
        let (sessions, unsaved_players, unsaved_rooms, leavers, respawns, strays, waiting) =
            Default::default();
        Self {
            atlas,
            log,
            sessions,
            newcomer: None,
            unsaved_players,
            unsaved_rooms,
            leavers,
            respawns,
            strays,
            waiting,
        }
    }

    fn hold(&mut self, id: FighterId, bytes: impl FnOnce(&mut Session) -> Vec<u8>) {
        if let Some(session) = self.sessions.get_mut(&id) {
            self.waiting.extend(session.held.is_empty().then_some(id));
            let bytes = bytes(session);
            session.held.extend(bytes);
        }
    }

    pub fn tell(&mut self, id: FighterId, colour: Colour, text: &str) {
        self.hold(id, |session| {
            let start: &[u8] =
                if std::mem::take(&mut session.is_at_prompt) { b"\r\n" } else { b"" };
            [start, &line(if session.has_colour { colour } else { Colour::PLAIN }, text)].concat()
        });
    }

    pub fn tell_room(
        &mut self,
        state: &State,
        room: RoomId,
        but: &[FighterId],
        colour: Colour,
        text: &str,
    ) {
        for id in state.room(room).occupants.iter().filter(|id| !but.contains(id)) {
            self.tell(*id, colour, text);
        }
    }

    pub fn prompt(&mut self, id: FighterId, text: &str) {
        self.hold(id, |session| {
            session.is_at_prompt = true;
            crate::outbox::prompt(text)
        });
    }

    /// The player's own line ending has moved them past the prompt.
    pub fn note_answer(&mut self, id: FighterId) {
        self.sessions.get_mut(&id).into_iter().for_each(|session| session.is_at_prompt = false);
    }

    pub fn flush(&mut self) {
        for id in self.waiting.drain(..) {
            if let Some(session) = self.sessions.get_mut(&id) {
                session.outbox.send(&std::mem::take(&mut session.held));
            }
        }
    }

    fn narrate(&mut self, state: &State, narration: &Narration) {
        let colour = |reader| match narration.tone {
            MessageKind::Hit if reader == narration.actor => Colour::GREEN,
            MessageKind::Hit if reader == narration.target => Colour::RED,
            MessageKind::Hit | MessageKind::Plain => Colour::PLAIN,
            MessageKind::Miss => Colour::DIM,
            MessageKind::Engage => Colour::YELLOW,
            MessageKind::Cast => Colour::MAGENTA,
            MessageKind::Death => Colour::ALARM,
            MessageKind::Growth => Colour::CYAN,
        };
        let parties: Vec<_> = narration.actor.into_iter().chain(narration.target).collect();
        for &reader in parties.iter().filter(|&&id| state[id].is_player) {
            self.tell(reader, colour(Some(reader)), &narration.render(state, Some(reader)));
        }
        if !narration.is_private {
            let text = narration.render(state, None);
            self.tell_room(state, narration.room, &parties, colour(None), &text);
        }
    }

    fn narrate_movement(&mut self, state: &State, event: Event) {
        let (id, deed) = match event {
            Event::Leaving { fighter, to } => {
                let exits = &self.atlas.places[state[fighter].room.index()].exits;
                let exit = exits.iter().find(|(_, place)| *place == to.index());
                (fighter, exit.map_or("vanishes".into(), |(way, _)| format!("leaves {way}")))
            }
            Event::Arrived { fighter } => {
                if state[fighter].is_player {
                    let view = views::room(state, &self.atlas, fighter);
                    view.iter().for_each(|(colour, text)| self.tell(fighter, *colour, text));
                }
                (fighter, "arrives".into())
            }
            _ => return,
        };
        let text = capitalized(&format!("{} {deed}.", title(state, id)));
        self.tell_room(state, state[id].room, &[id], Colour::PLAIN, &text);
    }

    /// Notes whose level or whose things have changed.
    fn mark_unsaved(&mut self, state: &State, event: Event) {
        let (fighter, is_in_room) = match event {
            Event::Handled { fighter, how, .. } => {
                (fighter, matches!(how, ItemAction::Take | ItemAction::Drop))
            }
            Event::TookCoins { fighter, .. } | Event::CorpseLeft { fighter, .. } => (fighter, true),
            Event::ExperienceChanged { fighter }
            | Event::SkillLearned { fighter, .. }
            | Event::SkillRose { fighter, .. }
            | Event::Revived { fighter } => (fighter, false),
            Event::Gave { giver, taker, .. } | Event::GaveCoins { giver, taker, .. } => {
                return self.unsaved_players.extend([giver, taker]);
            }
            Event::CorpseVanished { room, .. } => return self.unsaved_rooms.extend([room]),
            _ => return,
        };
        self.unsaved_players.extend(state[fighter].is_player.then_some(fighter));
        self.unsaved_rooms.extend(is_in_room.then_some(state[fighter].room));
    }
}

impl Sink for Audience {
    fn hear(&mut self, state: &State, event: Event) {
        match event {
            Event::Embodied { fighter } => {
                self.sessions.extend(self.newcomer.take().map(|session| (fighter, session)));
            }
            Event::Died { fighter, .. } if !state[fighter].is_player => {
                let spawner = state[fighter].tag as usize;
                self.respawns.push((state.now() + self.atlas.spawners[spawner].respawn, spawner));
            }
            Event::Fled { fighter } if !state[fighter].is_player => {
                self.strays.insert(fighter, state.now());
            }
            _ => {}
        }
        self.mark_unsaved(state, event);
        self.narrate_movement(state, event);
        if let Some(narration) = Narration::of(state, event) {
            self.narrate(state, &narration);
        }
        match event {
            Event::BecameGhost { fighter } => {
                self.tell(fighter, Colour::DIM, "Type `revive` to return to life, or wait.");
            }
            Event::RoundEnded { fighter, target } if state[fighter].is_player => {
                self.tell(fighter, Colour::DIM, &views::standing(state, fighter, target));
            }
            _ => {}
        }
        let has_gmcp = |id: &_| self.sessions.get(id).is_some_and(|it| it.outbox.has_gmcp());
        if let Some(player) = gmcp::recipient(state, event).filter(has_gmcp) {
            for message in gmcp::messages(state, event) {
                self.hold(player, |_| telnet::gmcp(&message.to_string()));
            }
        }
        let room = |room: RoomId| self.atlas.places[room.index()].name.as_str();
        Signal::of(event)
            .and_then(|signal| signal.log_line(state, room))
            .inspect(|it| (self.log)(it));
    }
}
