//! Swings a second on one thread, with each battle's set-up and outcome included, against Oxidus's.

use std::hint::black_box;
use std::time::Duration;

use serde_json::{Value, json};
use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_core::{BattleId, Ruleset, Scenario};
use warmath_mud::Mud;

/// Oxidus on FluffOS with its messages stubbed out, on a loaded two-core AMD EPYC.
const OXIDUS_SWINGS: f64 = 25_138.0;
const SPELL: Duration = Duration::from_millis(10);
const ROUNDS: usize = 50;
/// A spell plays the same battles each time, with about this many swings. A processor learns the branches of a few
/// thousand by heart, which flatters small fights.
const SWINGS: u64 = 200_000;

/// Each call returns the swings a second of one spell.
fn swinging(document: &Value) -> impl FnMut() -> f64 + use<> {
    let scenario = Mud::new().skirmish(document).expect("the scenario is valid");
    let (mut battles, mut swings) = (0, 0);
    while swings < SWINGS {
        let mut battle = scenario.battle(BattleId { seed: 1, index: battles });
        while battle.step() {}
        (battles, swings) = (battles + 1, swings + battle.swings());
    }
    move || {
        rate(SPELL, || {
            scenario.play(1, 0..battles, &mut |_, outcome| _ = black_box(outcome));
            swings
        })
    }
}

fn swings(name: &str, document: &Value, has_target: bool) {
    if is_wanted(name) {
        let [rate] = best_of(ROUNDS, [&mut swinging(document)]);
        let ratio = rate / OXIDUS_SWINGS;
        let figure =
            format!("{:.1}M swings/s of {:.0} ns, {ratio:.0}x Oxidus", rate / 1e6, 1e9 / rate);
        print_row(name, &figure, has_target.then_some(("500x", ratio >= 500.0)));
    }
}

/// What a swing costs in groups of 10, 100 and 1,000.
fn growth(name: &str, group: impl Fn(u32) -> Value) {
    for sizes @ [small, large] in [[10, 100], [100, 1000]] {
        let name = format!("{name}, {small} and {large}");
        if is_wanted(&name) {
            let [mut few, mut many] = sizes.map(|size| swinging(&group(size)));
            let [few, many] = best_of(ROUNDS, [&mut few, &mut many]).map(|rate| 1e9 / rate);
            let figure = format!("{few:.0} and {many:.0} ns a swing, {:.2}x", many / few);
            print_row(&name, &figure, Some(("1.4x at most", many / few <= 1.4)));
        }
    }
}

fn main() {
    let armies =
        |first: &str, second: &str| json!({ "sides": [{ "army": first }, { "army": second }] });
    // The fighters that Oxidus was timed with.
    let mut duel = armies("mob", "mob");
    let skills = json!({ "combat.melee.unarmed": 5, "combat.defense.dodge": 5 });
    duel["units"] = json!({ "mob": { "level": 5, "skills": skills } });
    swings("mud duel", &duel, true);
    swings("mud duel, procs and abilities", &armies("knight", "bandit"), false);
    growth("mud equal groups", |size| {
        let mut crowd = armies(&format!("{size} mobs"), &format!("{size} mobs"));
        crowd["units"] = duel["units"].clone();
        crowd
    });
    growth("mud groups against a boss", |size| {
        let mut raid = armies(&format!("{size} mobs"), "boss");
        raid["units"] = duel["units"].clone();
        raid["units"]["boss"] = json!({ "level": 5, "max_hp": 100 * size });
        raid["settings"] = json!({ "flat_damage": true });
        raid
    });
    let mut series = armies("knight", "50 cellar rats");
    series["sides"][1]["series"] = json!({ "rest": 300 });
    swings("mud series with rests", &series, false);

    if is_wanted("mud prepare") {
        let mud = Mud::new();
        let prepare = || u64::from(black_box(mud.prepare(&duel)).is_ok());
        let [rate] = best_of(ROUNDS, [&mut || rate(SPELL, prepare)]);
        print_row("mud prepare", &format!("{:.0} µs", 1e6 / rate), None);
    }
}
