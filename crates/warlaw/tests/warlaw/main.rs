//! War Law through its public interface.

mod attacks;
mod charts;
mod duels;
mod numbers;
mod procedure;
mod properties;
mod referee;
mod rulings;
mod scenarios;
mod settings;
mod sieges;
mod tactics;

use serde_json::{Value, json};
use warmath_core::{Ending, Hit, HitQuery, Outcome, Ruleset, Scenario};
use warmath_warlaw::WarLaw;
use warmath_warlaw::referee::Referee;

/// A scenario file as the ruleset is handed it.
fn document(text: &str) -> Value {
    let mut document: Value = toml::from_str(text).unwrap();
    document.as_object_mut().unwrap().remove("rules");
    document
}

fn example(name: &str) -> Value {
    let path = format!("{}/../../examples/warlaw/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    document(&std::fs::read_to_string(path).unwrap())
}

fn vectors(section: &str) -> Vec<Value> {
    let mut all: Value = serde_json::from_str(include_str!("data/vectors.json")).unwrap();
    serde_json::from_value(all[section].take()).unwrap()
}

/// One unit against another.
fn pair(first: &Value, second: &Value) -> Value {
    json!({ "units": { "a": first, "b": second }, "sides": [{ "army": "a" }, { "army": "b" }] })
}

fn prepare(document: &Value) -> Box<dyn Scenario> {
    WarLaw::new().prepare(document).unwrap_or_else(|problems| panic!("{problems}\nin {document}"))
}

fn outcomes(document: &Value, count: u64) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    prepare(document).play(1, 0..count, &mut |_, outcome| outcomes.push(outcome.clone()));
    outcomes
}

fn win_rates(outcomes: &[Outcome]) -> [f64; 2] {
    let wins = |side| outcomes.iter().filter(|one| one.ending == Ending::Victory(side)).count();
    [0, 1].map(|side| wins(side) as f64 / outcomes.len() as f64)
}

fn query(situation: Value) -> HitQuery {
    HitQuery { attacker: 0, defender: 1, situation: serde_json::from_value(situation).unwrap() }
}

fn hit(document: &Value, situation: Value) -> Hit {
    prepare(document).hit(&query(situation)).unwrap_or_else(|problems| panic!("{problems}"))
}

fn step(steps: &[warmath_core::ledger::Step], label: &str) -> f64 {
    let found = steps.iter().find(|step| step.label == label);
    found.unwrap_or_else(|| panic!("no `{label}` in {steps:?}")).value
}

/// Does an action written as a page would send it.
fn try_act(referee: &mut Referee, action: Value) -> Result<(), String> {
    referee.act(serde_json::from_value(action).unwrap()).map_err(|problems| problems.to_string())
}

#[track_caller]
fn act(referee: &mut Referee, action: Value) {
    try_act(referee, action).unwrap();
}

#[track_caller]
fn roll(referee: &mut Referee, faces: &[u32]) {
    for face in faces {
        act(referee, json!({ "do": "die", "face": face }));
    }
}
