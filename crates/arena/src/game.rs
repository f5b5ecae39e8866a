//! The game's thread: it keeps the world in step with the clock, and saves before it tells.

mod audience;
mod company;
mod consider;
mod matching;
mod verbs;
mod views;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use audience::{Audience, Session};
use company::Groups;
use consider::OddsWorker;
use tokio::sync::oneshot;
use warmath::core::Problem;
use warmath::mud::fighter::{Goods, Thing};
use warmath::mud::{FighterId, Inventory, Room, RoomId, World};

use crate::atlas::walking_axis;
use crate::outbox::{Colour, Outbox};
use crate::store::{Changes, Store};
use crate::{Atlas, Options};

/// Between looks at respawns, lost connections and routine saves.
const CHORES: Duration = Duration::from_millis(250);
/// Game seconds for which a player who has disconnected stays in a fight.
const LINGER: f64 = 30.0;
/// Game seconds between saves of what changes all the time, such as vitals.
const ROUTINE_SAVE: f64 = 60.0;
/// Letters read before the next save, so that a crowd of them cannot hold up the rounds.
const BATCH: usize = 32;

/// What the network tells the game.
pub enum Input {
    /// Asks for a character's password hash.
    Lookup {
        name: String,
        reply: oneshot::Sender<Option<String>>,
    },
    /// The client has proved that it is this character, or has a password for a new one.
    Enter {
        name: String,
        new_hash: Option<String>,
        outbox: Arc<Outbox>,
        reply: oneshot::Sender<bool>,
    },
    Typed {
        name: String,
        outbox: Arc<Outbox>,
        text: String,
    },
    Stop,
}

pub struct Game {
    world: World<Audience>,
    atlas: Arc<Atlas>,
    /// One for each of the atlas's places.
    rooms: Vec<RoomId>,
    players: BTreeMap<String, FighterId>,
    /// When each dead mob's spawner next spawns.
    respawns: Vec<(f64, usize)>,
    groups: Groups,
    store: Store,
    odds_worker: OddsWorker,
    started: Instant,
    speed: f64,
    /// In microseconds.
    pub worst_delay: Arc<AtomicU64>,
}

impl Game {
    pub fn new(atlas: Atlas, store: Store, options: &Options) -> Result<Self, Problem> {
        let atlas = Arc::new(atlas);
        let audience = Audience::new(Arc::clone(&atlas), options.log);
        let mut world = World::new(atlas.book.clone(), options.seed, audience);
        let mut rooms = Vec::new();
        for place in &atlas.places {
            let room = world.add_room(Room::new(place.size, place.is_no_combat));
            let goods = match store.goods(&place.id)? {
                Some(saved) => saved.unpack(world.book_mut()),
                None => {
                    let things = place.items.iter().map(|&item| Thing::new(&atlas.book, item));
                    Goods { things: things.collect(), coins: Vec::new() }
                }
            };
            world.put_on_floor(room, goods);
            rooms.push(room);
        }
        for (place, &room) in atlas.places.iter().zip(&rooms) {
            let escapes = place.exits.iter().map(|(way, to)| (rooms[*to], walking_axis(way)));
            world.set_escapes(room, escapes.collect());
        }
        world.set_safe_room(rooms[atlas.safe_room]);
        Ok(Self {
            world,
            rooms,
            players: BTreeMap::new(),
            respawns: (0..atlas.spawners.len()).map(|spawner| (0.0, spawner)).collect(),
            groups: Groups::default(),
            atlas,
            store,
            odds_worker: OddsWorker::start(),
            started: Instant::now(),
            speed: options.speed,
            worst_delay: Arc::default(),
        })
    }

    /// Plays until it is told to stop or cannot save.
    pub fn run(mut self, inbox: &Receiver<Input>) -> Result<(), Problem> {
        let (mut next_chores, mut letters) = (Instant::now(), VecDeque::new());
        loop {
            let (now, due) = (Instant::now(), self.next_due());
            self.world.run_until((now - self.started).as_secs_f64() * self.speed);
            if now >= next_chores {
                self.run_upkeep();
                next_chores = now + CHORES;
            }
            while let Some(letter) = letters.pop_front() {
                if !self.read(letter)? {
                    return self.shut_down();
                }
            }
            self.save_and_tell()?;
            if let Some(due) = due.filter(|&due| due <= now) {
                self.worst_delay.fetch_max(due.elapsed().as_micros() as u64, Ordering::Relaxed);
            }

            let wake = self.next_due().map_or(next_chores, |due| due.min(next_chores));
            match inbox.recv_timeout(wake.saturating_duration_since(Instant::now())) {
                Ok(first) => {
                    letters.extend([first].into_iter().chain(inbox.try_iter().take(BATCH)))
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.shut_down(),
            }
        }
    }

    fn next_due(&self) -> Option<Instant> {
        self.world.next_due().map(|due| self.started + Duration::from_secs_f64(due / self.speed))
    }

    /// False to stop.
    fn read(&mut self, letter: Input) -> Result<bool, Problem> {
        match letter {
            Input::Lookup { name, reply } => _ = reply.send(self.store.password_hash(&name)?),
            Input::Enter { name, new_hash, outbox, reply } => {
                let may_enter =
                    new_hash.map_or(Ok(true), |hash| self.store.create(&name, &hash))?;
                if may_enter {
                    self.enter(name, outbox)?;
                }
                _ = reply.send(may_enter);
            }
            Input::Typed { name, outbox, text } => {
                let sessions = &self.world.sink.sessions;
                let is_current = |id: &FighterId| Arc::ptr_eq(&sessions[id].outbox, &outbox);
                let player = self.players.get(&name).copied().filter(is_current);
                if let Some(player) = player.filter(|id| !sessions[id].has_quit) {
                    self.obey(player, &text);
                }
            }
            Input::Stop => return Ok(false),
        }
        Ok(true)
    }

    fn enter(&mut self, name: String, outbox: Arc<Outbox>) -> Result<(), Problem> {
        let session = Session::new(outbox, self.world.now() + ROUTINE_SAVE);
        let id = if let Some(&id) = self.players.get(&name) {
            if let Some(old) = self.world.sink.sessions.insert(id, session) {
                old.hang_up("You have logged in from somewhere else.");
            }
            self.world.resume(id);
            id
        } else {
            let saved = self.store.character(&name)?;
            let is_saved_room =
                |place: &crate::atlas::Place| saved.as_ref().is_some_and(|it| it.0 == place.id);
            let place =
                self.atlas.places.iter().position(is_saved_room).unwrap_or(self.atlas.start);
            self.world.sink.newcomer = Some(session);
            let character = saved.as_ref().map(|(_, character)| character);
            self.world.log_in(&name, self.atlas.player, character, self.rooms[place])
        };
        (self.world.sink.log)(&format!("{name} logged in"));
        self.players.insert(name, id);
        self.world.sink.tell(id, Colour::DIM, "Type `help` for the commands.");
        self.world.sink.unsaved_players.insert(id);
        self.prompt(id);
        Ok(())
    }

    fn run_upkeep(&mut self) {
        let now = self.world.now();
        for (_, index) in self.respawns.extract_if(.., |(due, _)| *due <= now) {
            let spawner = &self.atlas.spawners[index];
            let mob =
                self.world.spawn_at_level(spawner.kind, self.rooms[spawner.place], spawner.level);
            self.world.set_tag(mob, index as u32);
        }
        self.bring_strays_home();
        for &id in self.players.values() {
            self.world.forget_the_dead(id);
            let (state, audience) = self.world.parts();
            let Audience { sessions, unsaved_players, leavers, .. } = audience;
            let Some(session) = sessions.get_mut(&id) else { continue };
            if session.outbox.is_closed() {
                let since = *session.lost_at.get_or_insert(now);
                leavers.extend((!state.is_in_a_fight(id) || now > since + LINGER).then_some(id));
            }
            if now >= session.next_save {
                session.next_save = now + ROUTINE_SAVE;
                unsaved_players.insert(id);
            }
        }
    }

    /// A mob that has fled goes back once it has been left alone for as long as it takes to respawn.
    fn bring_strays_home(&mut self) {
        let now = self.world.now();
        for (mob, since) in std::mem::take(&mut self.world.sink.strays) {
            let Some(fighter) = self.world.fighter(mob) else { continue };
            let spawner = &self.atlas.spawners[fighter.tag as usize];
            let since = if self.world.is_in_a_fight(mob) { now } else { since };
            if now < since + spawner.respawn {
                self.world.sink.strays.insert(mob, since);
            } else if fighter.room != self.rooms[spawner.place] {
                self.world.teleport(mob, self.rooms[spawner.place]);
            }
        }
    }

    fn save_and_tell(&mut self) -> Result<(), Problem> {
        let audience = &mut self.world.sink;
        self.respawns.append(&mut audience.respawns);
        let leavers = std::mem::take(&mut audience.leavers);
        let players = std::mem::take(&mut audience.unsaved_players);
        let rooms = std::mem::take(&mut audience.unsaved_rooms);
        let mut changes = Changes::default();
        for &id in players.union(&leavers) {
            let room = self.atlas.places[self.world.room_on_return(id).index()].id.clone();
            changes.characters.push((self.world.name(id).into(), room, self.world.character(id)));
        }
        for id in rooms {
            let (room, mut goods) = (self.world.room(id), Inventory::default());
            let piles = [&room.floor].into_iter().chain(room.corpses.iter().map(|it| &it.goods));
            piles.for_each(|pile| goods.add(self.world.book(), pile));
            changes.rooms.push((self.atlas.places[id.index()].id.clone(), goods));
        }
        self.store.write(&changes)?;

        self.world.sink.flush();
        leavers.into_iter().for_each(|id| self.leave(id));
        self.world.sink.flush();
        Ok(())
    }

    /// Takes a player who has been saved out of the world.
    fn leave(&mut self, id: FighterId) {
        let name = self.world.name(id).to_owned();
        self.leave_group(id);
        self.tell_others(id, Colour::DIM, &format!("{name} leaves the arena."));
        self.world.sink.sessions.remove(&id).into_iter().for_each(|it| it.hang_up("Farewell."));
        self.world.remove(id);
        self.players.remove(&name);
        (self.world.sink.log)(&format!("{name} left"));
    }

    fn shut_down(&mut self) -> Result<(), Problem> {
        for &id in self.players.values() {
            self.world.sink.tell(id, Colour::ALARM, "The arena is closing.");
            self.world.sink.leavers.insert(id);
        }
        self.save_and_tell()
    }

    fn tell_others(&mut self, id: FighterId, colour: Colour, text: &str) {
        let (state, audience) = self.world.parts();
        audience.tell_room(state, state[id].room, &[id], colour, text);
    }
}
