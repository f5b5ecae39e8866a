//! Swings a second on one thread, with each battle's set-up and outcome included, against Oxidus's.

use std::hint::black_box;
use std::time::Duration;

use serde_json::{Value, json};
use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_core::{BattleId, Ruleset, Scenario};
use warmath_mud::Mud;

/// Oxidus on FluffOS with its messages stubbed out, on a loaded two-core AMD EPYC.
const OXIDUS_SWINGS: f64 = 25_138.0;
/// Short, so that some spells go undisturbed on a busy machine.
const SPELL: Duration = Duration::from_millis(1);
const ROUNDS: usize = 500;

fn best(mut work: impl FnMut() -> u64) -> f64 {
    best_of(ROUNDS, [&mut || rate(SPELL, &mut work)])[0]
}

fn swings(name: &str, document: &Value, battles: u64, has_target: bool) {
    if !is_wanted(name) {
        return;
    }
    let scenario = Mud::new().skirmish(document).expect("the scenario is valid");
    let count = |index| {
        let mut battle = scenario.battle(BattleId { seed: 1, index });
        while battle.step() {}
        battle.swings()
    };
    let swings: u64 = (0..battles).map(count).sum();
    let rate = best(|| {
        scenario.play(1, 0..battles, &mut |_, outcome| _ = black_box(outcome));
        swings
    });
    let ratio = rate / OXIDUS_SWINGS;
    let figure = format!("{:.1}M swings/s of {:.0} ns, {ratio:.0}x Oxidus", rate / 1e6, 1e9 / rate);
    print_row(name, &figure, has_target.then_some(("500x", ratio >= 500.0)));
}

fn main() {
    let armies =
        |first: &str, second: &str| json!({ "sides": [{ "army": first }, { "army": second }] });
    // The fighters that Oxidus was timed with.
    let mut duel = armies("mob", "mob");
    let skills = json!({ "combat.melee.unarmed": 5, "combat.defense.dodge": 5 });
    duel["units"] = json!({ "mob": { "level": 5, "skills": skills } });
    swings("mud duel", &duel, 100, true);
    swings("mud duel, procs and abilities", &armies("knight", "bandit"), 100, false);
    for size in [10, 100, 1000] {
        let mut crowd = armies(&format!("{size} mobs"), &format!("{size} mobs"));
        crowd["units"] = duel["units"].clone();
        swings(&format!("mud {size}v{size}"), &crowd, 100u64.div_ceil(size).max(3), false);
    }
    for size in [10, 100, 1000] {
        let mut raid = armies(&format!("{size} mobs"), "boss");
        raid["units"] = duel["units"].clone();
        raid["units"]["boss"] = json!({ "level": 5, "max_hp": 100 * size });
        raid["settings"] = json!({ "flat_damage": true });
        swings(&format!("mud {size} against a boss"), &raid, 100u64.div_ceil(size).max(3), false);
    }
    let mut series = armies("knight", "50 cellar rats");
    series["sides"][1]["series"] = json!({ "rest": 300 });
    swings("mud series with rests", &series, 10, false);

    if is_wanted("mud prepare") {
        let mud = Mud::new();
        let rate = best(|| u64::from(black_box(mud.prepare(&duel)).is_ok()));
        print_row("mud prepare", &format!("{:.0} µs", 1e6 / rate), None);
    }
}
