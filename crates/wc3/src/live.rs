//! One battle, driven from a game loop.

use serde::Serialize;
use warmath_core::save::{self, Format, SaveError};
use warmath_core::{Cast, Ending, Outcome, Problem, Real, Scenario};

use crate::command::Command;
use crate::engine::{Engine, Routes, Trace, World};
use crate::event::Event;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::scenario::RealTime;
use crate::spellbook::Status;
use crate::stats::Stats;
use crate::time::{NEVER, SECOND, seconds, ticks};

const SAVED: Format = Format { kind: "real-time battle", version: 1 };

/// A battle that takes commands and advances on request. Left alone, it is the battle that `sim` counts.
///
/// ```
/// use warmath_core::BattleId;
/// use warmath_wc3::{Battle, Command, Patch, Profile, Stock, UnitId, Wc3};
///
/// let document = serde_json::json!({ "sides": [{ "army": "2 footmen" }, { "army": "1 grunt" }] });
/// let scenario = Wc3::new(Stock::builtin(Patch::default()), Profile::Retail).scenario(&document)?;
/// let mut battle = scenario.battle(BattleId { seed: 1, index: 0 });
/// battle.command(UnitId(0), &Command::Attack(UnitId(2)))?;
/// battle.advance(10.0);
/// assert!(battle.unit(UnitId(2)).unwrap().life() < 700.0);
/// assert_eq!(Battle::restore(&battle.save())?.hash(), battle.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Battle {
    pub(crate) scenario: RealTime,
    pub(crate) world: World,
    trace: Option<Trace>,
    routes: Routes,
}

/// The copy has the same state, and starts with no events waiting.
impl Clone for Battle {
    fn clone(&self) -> Self {
        Self {
            trace: self.trace.as_ref().map(|_| Trace::default()),
            ..Self::new(self.scenario.clone(), self.world.clone())
        }
    }
}

/// Lends the battle's parts to an engine with the right witness for the length of `$call`.
macro_rules! drive {
    ($battle:ident, $engine:ident => $call:expr) => {{
        let (setup, world) = (&*$battle.scenario.setup, std::mem::take(&mut $battle.world));
        match $battle.trace.take() {
            Some(trace) => drive!(
                $battle,
                $engine,
                Engine::new(setup, world, trace),
                $call,
                Some($engine.witness)
            ),
            None => drive!($battle, $engine, Engine::new(setup, world, ()), $call, None),
        }
    }};
    ($battle:ident, $engine:ident, $new:expr, $call:expr, $trace:expr) => {{
        let mut $engine = $new;
        $engine.routes = std::mem::take(&mut $battle.routes);
        let result = $call;
        ($battle.world, $battle.routes, $battle.trace) = ($engine.world, $engine.routes, $trace);
        result
    }};
}

impl Battle {
    pub(crate) fn new(scenario: RealTime, world: World) -> Self {
        Self { scenario, world, trace: None, routes: Routes::default() }
    }

    /// Starts again as battle `id` of the same scenario, keeping its memory.
    pub fn restart(&mut self, id: warmath_core::BattleId) {
        let start = self.scenario.start.clone();
        drive!(self, engine => engine.begin(&start, id));
        self.record_events(self.trace.is_some());
    }

    /// From now on, keeps events for [`Battle::take_events`], or stops doing so. No result depends on it,
    /// though [`Battle::hash`] does.
    pub fn record_events(&mut self, is_on: bool) {
        self.trace = is_on.then(Trace::default);
        drive!(self, engine => engine.unsettle_all());
    }

    /// The events since the last call, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.trace.as_mut().map(|trace| std::mem::take(&mut trace.events)).unwrap_or_default()
    }

    /// A command that is refused says why and changes nothing.
    pub fn command(&mut self, unit: UnitId, command: &Command) -> Result<(), Problem> {
        if self.ending().is_some() {
            return Err(Problem::new("the battle is over"));
        }
        drive!(self, engine => engine.command(unit, command))
    }

    /// Plays on for some seconds, or until the battle ends. Steps of any size give the same battle.
    pub fn advance(&mut self, seconds: f64) {
        self.step(&[], seconds);
    }

    /// Gives the commands, passing over any that is refused, and then advances. It is faster than
    /// separate calls.
    pub fn step(&mut self, commands: &[(UnitId, Command)], seconds: f64) {
        let deadline = self.world.now() + ticks(seconds);
        drive!(self, engine => {
            for (unit, command) in commands {
                if engine.world.course.ending.is_none() {
                    let _ = engine.command(*unit, command);
                }
            }
            engine.run_until(deadline);
        });
    }

    /// Plays to the end.
    pub fn finish(&mut self) -> Outcome {
        drive!(self, engine => engine.run_until(NEVER));
        self.outcome()
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        seconds(self.world.now())
    }

    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.world.course.ending
    }

    /// What has been counted so far. A battle that is not over shows as drawn by the time limit.
    pub fn outcome(&self) -> Outcome {
        let mut outcome = Outcome::blank(self.cast());
        self.world.count(&self.scenario.setup, &mut outcome);
        outcome
    }

    pub fn cast(&self) -> &Cast {
        self.scenario.cast()
    }

    /// Blocked ground and cliff edges, each as two opposite corners.
    pub fn walls(&self) -> impl Iterator<Item = [Point; 2]> {
        self.scenario.setup.terrain.walls.iter().map(|wall| [wall.low, wall.high])
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'_>> {
        self.world.units.get(id).map(|_| UnitView { battle: self, id })
    }

    /// Every unit so far, dead or alive: each side's army in order, then obstacles, then summons.
    #[inline]
    pub fn units(&self) -> impl ExactSizeIterator<Item = UnitView<'_>> {
        self.world.units.ids().map(|id| UnitView { battle: self, id })
    }

    /// The whole battle with its scenario, so that it opens without the game's files (W88).
    pub fn save(&self) -> Vec<u8> {
        SAVED.save(&(self.scenario.pack(), &self.world, self.trace.is_some()))
    }

    pub fn restore(saved: &[u8]) -> Result<Self, SaveError> {
        let (scenario, mut world, records_events): (Vec<u8>, World, bool) = SAVED.open(saved)?;
        let scenario = RealTime::unpack(&scenario)?;
        if !world.is_sound(&scenario.setup) {
            return Err(SaveError::Damaged(SAVED.kind));
        }
        world.rebuild_timers();
        world.rebuild_bodies(&scenario.setup);
        Ok(Self { trace: records_events.then(Trace::default), ..Self::new(scenario, world) })
    }

    /// Of all that can affect the rest of the battle; the same on every machine.
    pub fn hash(&self) -> u64 {
        save::hash(&self.world)
    }
}

/// One unit, as it is at the battle's time.
#[derive(Clone, Copy)]
pub struct UnitView<'a> {
    battle: &'a Battle,
    id: UnitId,
}

impl<'a> UnitView<'a> {
    #[inline]
    fn state(self) -> &'a crate::engine::Unit {
        &self.battle.world.units[self.id]
    }

    #[inline]
    pub(crate) fn stats(self) -> &'a Stats {
        self.battle.world.stats_of(self.id)
    }

    fn record(self) -> &'a crate::record::Record {
        &self.battle.world.records[self.id]
    }

    pub(crate) fn kind(self) -> &'a crate::setup::Kind {
        &self.battle.scenario.setup.kinds[self.state().kind]
    }

    pub fn id(self) -> UnitId {
        self.id
    }

    /// The id of its definition, such as `hfoo`.
    pub fn kind_id(self) -> &'a str {
        &self.kind().id
    }

    pub fn name(self) -> &'a str {
        &self.kind().name
    }

    /// `None` for an obstacle.
    #[inline]
    pub fn side(self) -> Option<usize> {
        Some(self.state().side)
            .filter(|&side| side != self.battle.scenario.setup.neutral())
            .map(usize::from)
    }

    /// Its group in [`Battle::cast`]; `None` for an obstacle.
    pub fn group(self) -> Option<usize> {
        self.side().map(|_| self.state().group.into())
    }

    /// False before it arrives, and after it dies or leaves.
    #[inline]
    pub fn is_present(self) -> bool {
        self.state().is_present()
    }

    #[inline]
    pub fn position(self) -> Point {
        self.state().leg.at(self.battle.world.now())
    }

    /// World units a second.
    pub fn velocity(self) -> Point {
        self.state().leg.velocity_at(self.battle.world.now()) * SECOND as f32
    }

    /// Radians from the x axis.
    pub fn facing(self) -> f32 {
        self.state().facing.at(self.battle.world.now(), self.stats().turn_rate).radians()
    }

    pub fn radius(self) -> f32 {
        self.state().radius
    }

    /// Half its width and depth, if it is a building or a tree.
    pub fn extent(self) -> Option<Point> {
        self.state().footprint().map(|_| self.state().extent)
    }

    #[inline]
    pub fn life(self) -> f64 {
        if self.is_present() {
            self.battle.world.life_of(self.id).greater(0.0)
        } else {
            self.state().life
        }
    }

    #[inline]
    pub fn max_life(self) -> f64 {
        self.stats().max_life
    }

    #[inline]
    pub fn mana(self) -> f64 {
        self.battle.world.mana_of(self.id)
    }

    #[inline]
    pub fn max_mana(self) -> f64 {
        self.stats().max_mana
    }

    pub fn armor(self) -> f64 {
        self.stats().protection.armor
    }

    /// World units a second.
    #[inline]
    pub fn speed(self) -> f64 {
        f64::from(self.stats().speed) * f64::from(SECOND)
    }

    pub fn level(self) -> u32 {
        self.record().level
    }

    pub fn experience(self) -> f64 {
        self.record().experience
    }

    /// Strength, agility and intelligence, bonuses included.
    pub fn attributes(self) -> [f64; 3] {
        self.stats().attributes
    }

    pub fn status(self) -> Status {
        self.stats().status
    }

    /// The names of the abilities whose buffs it wears, apart from its own passives.
    pub fn buffs(self) -> Vec<&'a str> {
        let book = &self.battle.scenario.setup.book;
        self.record()
            .worn(book)
            .filter(|(worn, _)| !worn.is_passive)
            .map(|(_, buff)| &*book.talents[buff.talent].name)
            .collect()
    }

    pub fn target(self) -> Option<UnitId> {
        self.state().target
    }

    /// Its damage as the game shows it, such as `12 - 18 +3`, for its first weapon that is on (W14).
    pub fn shown_damage(self) -> Option<String> {
        self.stats().arms.iter().find(|arm| arm.is_on()).map(|arm| arm.shown())
    }

    /// Seconds until it can next start a swing.
    #[inline]
    pub fn cooldown_left(self) -> f64 {
        let (unit, now) = (self.state(), self.battle.world.now());
        seconds(unit.cooldown_end(self.stats(), now).saturating_sub(now))
    }

    /// The distance between its edge and the other's (W40).
    #[inline]
    pub fn gap_to(self, other: Self) -> f32 {
        self.battle.world.gap(self.id, other.id)
    }

    /// The range of the weapon with which it could attack `other`, if it could (W38).
    #[inline]
    pub fn range_against(self, other: Self) -> Option<f32> {
        let weapon =
            self.battle.world.weapon_against(&self.battle.scenario.setup, self.id, other.id)?;
        Some(self.stats().arm(weapon).range)
    }
}

/// Its figures, as a host in another language wants them.
impl Serialize for UnitView<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        macro_rules! entries {
            ($($figure:ident)*) => { $(map.serialize_entry(stringify!($figure), &self.$figure())?;)* };
        }
        entries!(id kind_id name side group is_present position velocity facing radius life max_life mana max_mana);
        entries!(armor speed level experience attributes status buffs target shown_damage cooldown_left);
        map.end()
    }
}
