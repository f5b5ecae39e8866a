//! Swings a second on one thread, with each battle's set-up and outcome included.

use std::hint::black_box;
use std::time::Duration;

use serde_json::{Value, json};
use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_core::{Ruleset, Scenario};
use warmath_rounds::{Preset, Rounds, World};

const SPELL: Duration = Duration::from_millis(10);
const ROUNDS: usize = 50;

/// Plays a preset's starter, with these armies if any are given.
/// The battles must be too many for a processor to learn their branches by heart.
fn swings(name: &str, preset: Preset, armies: &[&str], battles: u64) {
    if !is_wanted(name) {
        return;
    }
    let rules = Rounds::new(preset, World::default());
    let mut document: Value = toml::from_str(&rules.starter()).expect("the starter is TOML");
    document.as_object_mut().and_then(|table| table.remove("rules"));
    if !armies.is_empty() {
        document["sides"] = armies.iter().map(|army| json!({ "army": army })).collect();
    }
    let encounter = rules.encounter(&document).expect("the starter is valid");
    let swings = encounter.attacks(1, 0..battles);
    let mut play = || {
        encounter.play(1, 0..battles, &mut |_, outcome| _ = black_box(outcome));
        swings
    };
    let [rate] = best_of(ROUNDS, [&mut || rate(SPELL, &mut play)]);
    let figure = format!("{:.1}M swings/s of {:.0} ns", rate / 1e6, 1e9 / rate);
    print_row(name, &figure, (preset == Preset::Diku).then_some(("5M", rate >= 5e6)));
}

fn main() {
    swings("diku player against a mob", Preset::Diku, &[], 3000);
    swings("diku 100v100", Preset::Diku, &["100 trolls", "100 trolls"], 20);
    swings("rom player against a mob", Preset::Rom, &[], 3000);
    swings("rounds, the d20 starter", Preset::Blank, &[], 3000);
}
