//! Whole battles, played through the public interface.

mod cycle;
mod deployment;
mod determinism;
mod endings;
mod figures;
mod gains;
mod hosting;
mod input;
mod lab;
mod movement;
mod random;
mod recorded;
mod skill;
mod spells;
mod vectors;
mod weapons;

use serde_json::{Map, Value, json};
use warmath_core::table::merge;
use warmath_core::{BattleId, Ending, Outcome, Problems, Scenario};
use warmath_wc3::{Patch, Profile, RealTime, Stock, Wc3};

const BOTH: [Profile; 2] = [Profile::Retail, Profile::OpenRealm];
const FIRST: BattleId = BattleId { seed: 1, index: 0 };

fn document(text: &str) -> Value {
    let mut document: Map<String, Value> = toml::from_str(text).unwrap();
    document.remove("rules");
    document.into()
}

/// Everyone stands where the test expects them, unless it says `field.drawn = true`.
fn try_prepare(profile: Profile, document: &Value) -> Result<RealTime, Problems> {
    let mut pinned = json!({ "field": { "drawn": false } });
    merge(&mut pinned, document.clone());
    Wc3::new(Stock::builtin(Patch::default()), profile).scenario(&pinned)
}

fn prepare(profile: Profile, document: &Value) -> RealTime {
    try_prepare(profile, document).unwrap_or_else(|problems| panic!("{problems}"))
}

fn outcomes(scenario: &RealTime, battles: u64) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    scenario.play(1, 0..battles, &mut |_, outcome| outcomes.push(outcome.clone()));
    outcomes
}

fn win_rate(scenario: &RealTime, side: usize, battles: u64) -> f64 {
    let wins = outcomes(scenario, battles)
        .iter()
        .filter(|outcome| outcome.ending == Ending::Victory(side))
        .count();
    wins as f64 / battles as f64
}
