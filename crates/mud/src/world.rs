//! The live world: its state, its clock, and the rules that involve more than one fighter.

mod belongings;
mod character;
mod command;
mod corpse;
mod death;
mod decree;
mod effects;
mod experience;
mod flight;
pub mod formulas;
mod heartbeat;
mod lingering;
mod party;
mod procs;
mod room;
mod round;
mod soundness;
mod timers;

use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

pub use character::{Character, Inventory, SavedThing};
pub use command::{Command, CommandProblem};
pub use corpse::{Corpse, CorpseId};
use experience::LevelCosts;
pub use room::{Axis, LITTER_LIMIT, Room, RoomId};
use serde::{Deserialize, Serialize};
use timers::{TimerKind, Timers};
use warmath_core::BattleId;
use warmath_core::save::{self, SaveError, sound};

use crate::book::{Book, KindId};
use crate::fighter::{Enemy, Fighter, FighterId, Life};
use crate::roll::{RandomStreams, Rolls};
use crate::{Event, Sink, stored};

#[derive(Serialize, Deserialize)]
struct SavedWorld<S> {
    state: S,
}

/// A running game. It reads as its [`State`], and tells its [`Sink`] all that happens.
///
/// [`World::command`] refuses a fighter that has left. The other methods take the host's word, and panic
/// on an id that [`State::fighter`] has stopped knowing or that belongs to another world.
#[derive(Clone, Debug)]
pub struct World<S = ()> {
    pub(crate) state: State,
    pub sink: S,
}

/// All that there is to a world, as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub(crate) book: Arc<Book>,
    battle: BattleId,
    now: f64,
    timers: Timers,
    fighters: Vec<Fighter>,
    free_slots: Vec<u32>,
    rooms: Vec<Room>,
    safe_room: Option<RoomId>,
    /// Counts bodies and corpses, to name them.
    made: u64,
    /// Counts deaths and exits from rooms, which alone make an enemy invalid.
    #[serde(skip)]
    departures: u64,
    #[serde(skip)]
    level_costs: LevelCosts,
    /// It is a battle whose state nobody sees, so work that cannot change the outcome is left undone.
    #[serde(skip)]
    pub(crate) is_outcome_only: bool,
}

/// How a fighter enters a world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spawn {
    pub kind: KindId,
    pub room: RoomId,
    /// The owner of its random streams.
    pub owner: u64,
    pub level: Option<f64>,
    pub tag: u32,
}

impl State {
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Seconds since the world began.
    #[inline(always)]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// When something next happens by itself.
    #[inline(always)]
    pub fn next_due(&self) -> Option<f64> {
        self.timers.next_due()
    }

    /// `None` once it has left the world.
    #[inline(always)]
    pub fn fighter(&self, id: FighterId) -> Option<&Fighter> {
        self.fighters
            .get(id.slot as usize)
            .filter(|found| found.id == id && found.life != Life::Gone)
    }

    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(|fighter| fighter.life != Life::Gone)
    }

    pub fn name(&self, id: FighterId) -> &str {
        &self.book[self[id].name]
    }

    /// Bytes that [`World::restore`] opens on any machine. They hold the definitions too.
    pub fn save(&self) -> Vec<u8> {
        stored::WORLD.save(&SavedWorld { state: self })
    }

    /// Works out what is not stored, once the rest is known to be sound.
    pub(crate) fn with_caches(mut self) -> Self {
        for room in &mut self.rooms {
            let is_player = |id: &&FighterId| self.fighters[id.slot as usize].is_player;
            room.players = room.occupants.iter().filter(is_player).count() as u32;
        }
        self
    }

    /// Equal for equal worlds, on every target.
    pub fn hash(&self) -> u64 {
        save::hash(self)
    }

    /// The current whole second.
    fn second(&self) -> i64 {
        self.now as i64
    }

    /// The fighter, if this life of it goes on.
    #[inline(always)]
    fn living(&self, foe: &Enemy) -> Option<&Fighter> {
        Some(&self.fighters[foe.id.slot as usize]).filter(|fighter| fighter.body == foe.body)
    }

    /// M34.
    #[inline(always)]
    fn is_valid(&self, foe: &Enemy, room: RoomId) -> bool {
        self.living(foe).is_some_and(|fighter| fighter.room == room)
    }

    /// Its enemy with the highest threat, if that one is valid.
    pub fn target_of(&self, id: FighterId) -> Option<FighterId> {
        let highest = self[id].enemies.highest();
        highest.filter(|foe| self.is_valid(foe, self[id].room)).map(|foe| foe.id)
    }

    /// For an id that has just been checked.
    #[inline(always)]
    pub(crate) fn at(&self, id: FighterId) -> &Fighter {
        &self.fighters[id.slot as usize]
    }

    #[inline(always)]
    fn at_mut(&mut self, id: FighterId) -> &mut Fighter {
        &mut self.fighters[id.slot as usize]
    }

    /// Goes back to time 0 with its rooms empty, and keeps its memory for another battle.
    pub(crate) fn reset(&mut self, battle: BattleId) {
        (self.battle, self.now, self.made) = (battle, 0.0, 0);
        self.timers.clear();
        self.rooms.iter_mut().for_each(Room::clear);
        self.free_slots.clear();
        for fighter in self.fighters.iter_mut().rev() {
            // The next to take this slot is of generation 0, as in a new world.
            (fighter.life, fighter.body, fighter.id.generation) = (Life::Gone, 0, u32::MAX);
            self.free_slots.push(fighter.id.slot);
        }
    }

    /// The book beside one fighter to change.
    #[inline(always)]
    fn with_book(&mut self, id: FighterId) -> (&Book, &mut Fighter) {
        (&self.book, &mut self.fighters[id.slot as usize])
    }

    fn new_number(&mut self) -> u64 {
        self.made += 1;
        self.made
    }
}

/// A fighter that has just left can still be read, until its place is taken.
impl Index<FighterId> for State {
    type Output = Fighter;

    #[inline(always)]
    fn index(&self, id: FighterId) -> &Fighter {
        let fighter = &self.fighters[id.slot as usize];
        assert!(fighter.id.generation == id.generation, "that fighter has left the world");
        fighter
    }
}

impl IndexMut<FighterId> for State {
    #[inline(always)]
    fn index_mut(&mut self, id: FighterId) -> &mut Fighter {
        let fighter = &mut self.fighters[id.slot as usize];
        assert!(fighter.id.generation == id.generation, "that fighter has left the world");
        fighter
    }
}

impl<S> Deref for World<S> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        &self.state
    }
}

impl<S: Sink> World<S> {
    /// An empty world at time 0. All that follows depends only on the book, the seed and the calls made.
    pub fn new(book: impl Into<Arc<Book>>, seed: u64, sink: S) -> Self {
        let state = State {
            book: book.into(),
            battle: BattleId { seed, index: 0 },
            now: 0.0,
            timers: Timers::default(),
            fighters: Vec::with_capacity(2),
            free_slots: Vec::new(),
            rooms: Vec::new(),
            safe_room: None,
            made: 0,
            departures: 0,
            level_costs: LevelCosts::default(),
            is_outcome_only: false,
        };
        Self { state, sink }
    }

    /// Undoes [`State::save`].
    pub fn restore(saved: &[u8], sink: S) -> Result<Self, SaveError> {
        stored::WORLD.open(saved, |SavedWorld { state }| {
            Ok(Self { state: sound(state, State::is_sound)?.with_caches(), sink })
        })
    }

    /// The state to read, beside the sink to change.
    pub fn parts(&mut self) -> (&State, &mut S) {
        (&self.state, &mut self.sink)
    }

    /// The book, to enter new words and skills in.
    pub fn book_mut(&mut self) -> &mut Book {
        self.state.level_costs = LevelCosts::default();
        Arc::make_mut(&mut self.state.book)
    }

    /// Moves time on to the next timer and fires it. False if there is none.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        let Some((due, order, alarm)) = self.state.timers.take() else { return false };
        self.state.now = due;
        match alarm {
            TimerKind::Round(id) => self.round_due(id, order),
            TimerKind::Heartbeat(id) => self.heartbeat_due(id),
            TimerKind::Ability(id) => self.ability_due(id, order),
            TimerKind::Tick(id) => self.tick_due(id, order),
            TimerKind::Revival(id) => self.revival_due(id, order),
            TimerKind::Decay(room) => self.decay_due(room, order),
        }
        self.state.timers.settle();
        true
    }

    /// Plays all that is due up to and including `time`. Time never goes back.
    pub fn run_until(&mut self, time: f64) {
        while self.next_due().is_some_and(|due| due <= time) {
            self.step();
        }
        if time > self.now {
            self.state.now = time;
        }
    }

    /// Puts a new fighter of this kind in the room, where it meets the others.
    pub fn spawn(&mut self, kind: KindId, room: RoomId) -> FighterId {
        self.spawn_at_level(kind, room, None)
    }

    /// The same, at a given level in place of its kind's, and with its skills kept.
    pub fn spawn_at_level(&mut self, kind: KindId, room: RoomId, level: Option<f64>) -> FighterId {
        let id = self.admit(Spawn { kind, room, owner: self.made, level, tag: 0 });
        self.arrive(id);
        id
    }

    /// Puts a new fighter in the room unnoticed.
    pub(crate) fn admit(&mut self, spawn: Spawn) -> FighterId {
        let state = &mut self.state;
        let body = state.new_number();
        let kind = &state.book[spawn.kind];
        let id = match state.free_slots.pop() {
            Some(slot) => {
                let place = &mut state.fighters[slot as usize];
                let generation = place.id.generation.wrapping_add(1);
                place.renew(&kind.model);
                FighterId { slot, generation }
            }
            None => {
                state.fighters.push(kind.model.clone());
                FighterId { slot: state.fighters.len() as u32 - 1, generation: 0 }
            }
        };
        let second = state.second();
        let fighter = &mut state.fighters[id.slot as usize];
        (fighter.id, fighter.body, fighter.tag) = (id, body, spawn.tag);
        fighter.luck = RandomStreams::new(state.battle, spawn.owner);
        let rolled = fighter.level + fighter.luck.fate.whole(kind.levels.into());
        fighter.level = spawn.level.unwrap_or(rolled);
        fighter.derive_skills(&state.book);
        fighter.gender =
            fighter.luck.fate.pick(kind.genders.iter().copied()).unwrap_or(fighter.gender);
        fighter.has_habits = !fighter.is_player && !kind.abilities.is_empty();
        fighter.heart.rate = state.book.settings.default_heart_rate;
        fighter.boons.held.iter_mut().for_each(|held| held.since = second);
        state.enter_room(id, spawn.room);
        if self[id].is_player {
            self.start_heart(id);
        }
        id
    }

    /// Takes a fighter out of the world with all that it carries, as when a player quits.
    pub fn remove(&mut self, id: FighterId) {
        if self.fighter(id).is_some() {
            self.state.leave_room(id);
            let fighter = &mut self.state[id];
            (fighter.life, fighter.body) = (Life::Gone, 0);
            self.state.free_slots.push(id.slot);
        }
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.sink.hear(&self.state, event);
    }
}
