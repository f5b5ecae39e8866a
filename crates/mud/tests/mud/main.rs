//! The MUD rules against figures recorded from the running Oxidus mudlib, and against the rules reference.

mod combat;
mod death;
mod effects;
mod gmcp;
mod later_revision;
mod parties;
mod properties;
mod recorded;
mod scenarios;

use std::sync::LazyLock;

use serde_json::{Value, json};
use warmath_core::{Ending, Outcome, Scenario};
use warmath_mud::sim::Skirmish;
use warmath_mud::{Event, FighterId, Mud, Room, RoomId, Sink, Vital, World};

static VECTORS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("vectors.json")).unwrap());

fn rows(value: &Value) -> &[Value] {
    let rows = value.as_array().unwrap();
    assert!(!rows.is_empty());
    rows
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn document(text: &str) -> Value {
    toml::from_str(text).unwrap()
}

fn skirmish(text: &str) -> Skirmish {
    Mud::new().skirmish(&document(text)).unwrap()
}

fn outcomes(scenario: &dyn Scenario, battles: u64) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    scenario.play(1, 0..battles, &mut |_, outcome| outcomes.push(outcome.clone()));
    outcomes
}

fn wins(scenario: &Skirmish, battles: u64) -> (usize, usize) {
    let outcomes = outcomes(scenario, battles);
    let count = |side| outcomes.iter().filter(|it| it.ending == Ending::Victory(side)).count();
    (count(0), count(0) + count(1))
}

/// The mean of the first side's metric.
fn metric(scenario: &Skirmish, key: &str) -> f64 {
    let index = scenario.cast().metrics.iter().position(|metric| metric.key == key).unwrap();
    let values: Vec<_> =
        outcomes(scenario, 600).iter().filter_map(|it| it.metrics[index]).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn problems(text: &str) -> String {
    Mud::new().skirmish(&document(text)).unwrap_err().to_string()
}

/// A world of two rooms, with the document's units `a` and `b` in the first.
struct Stage<S = Vec<Event>> {
    world: World<S>,
    a: FighterId,
    b: FighterId,
    room: RoomId,
    elsewhere: RoomId,
}

impl Stage {
    fn new(text: &str) -> Self {
        Self::with(document(text), 1, Vec::new())
    }

    fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.world.sink.iter().filter(|event| is_wanted(event)).count()
    }
}

impl<S: Sink> Stage<S> {
    fn with(mut document: Value, seed: u64, sink: S) -> Self {
        for id in ["a", "b"] {
            if document["units"][id].is_null() {
                document["units"][id] = json!({});
            }
        }
        let book = Mud::new().catalog(&document).unwrap().book().unwrap();
        let kinds = ["a", "b"].map(|id| book.kind(id).unwrap());
        let mut world = World::new(book, seed, sink);
        let [room, elsewhere] = [(); 2].map(|()| world.add_room(Room::default()));
        let [a, b] = kinds.map(|kind| world.spawn(kind, room));
        Self { world, a, b, room, elsewhere }
    }

    fn spawn(&mut self, id: &str) -> FighterId {
        self.world.spawn(self.world.book().kind(id).unwrap(), self.room)
    }

    fn hp(&self, id: FighterId) -> f64 {
        self.world[id].vital(Vital::Hp)
    }

    /// With its main weapon, without a hit roll.
    fn strike(&mut self, attacker: FighterId, defender: FighterId) {
        self.world.engage(attacker, defender);
        self.world.strike(attacker, defender, self.world[attacker].gear.main);
    }

    /// Brings the victim to 0 HP.
    fn fell(&mut self, attacker: FighterId, victim: FighterId) {
        self.world.deliver(attacker, victim, 1e6, self.world[attacker].natural.damage_type);
    }
}

/// Asserts that `ours` has the mean of a recorded sample, within four standard errors of the difference.
#[track_caller]
fn assert_same_mean(ours: &[f64], theirs: &Value, their_count: f64, what: &str) {
    let count = ours.len() as f64;
    let mean = ours.iter().sum::<f64>() / count;
    let variance = ours.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
    let their_sd = number(&theirs["sd"]);
    let pooled = f64::midpoint(variance, their_sd * their_sd);
    let error = (pooled / count + pooled / their_count).sqrt();
    let gap = (mean - number(&theirs["mean"])).abs();
    assert!(gap <= 4.0 * error + 1e-6, "{what}: {mean} against {theirs}");
}

/// Asserts that two counts are of one rate, within four standard errors of the difference.
#[track_caller]
fn assert_same_rate(ours: (usize, usize), theirs: (f64, f64), what: &str) {
    let (hits, trials) = (ours.0 as f64, ours.1 as f64);
    let pooled = (hits + theirs.0) / (trials + theirs.1);
    let error = (pooled * (1.0 - pooled) * (1.0 / trials + 1.0 / theirs.1)).sqrt();
    let gap = (hits / trials - theirs.0 / theirs.1).abs();
    assert!(gap <= 4.0 * error, "{what}: {ours:?} against {theirs:?}");
}

/// The same against a known chance.
#[track_caller]
fn assert_rate(ours: (usize, usize), chance: f64, what: &str) {
    assert_same_rate(ours, (chance * 1e15, 1e15), what);
}
