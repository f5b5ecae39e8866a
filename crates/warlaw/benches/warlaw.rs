//! War Law's speed on one thread: exact duels, hex battles, and the referee's answers.

use std::hint::black_box;
use std::time::Duration;

use serde_json::{Value, json};
use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_core::dice::mix;
use warmath_core::{BattleId, Ruleset, Scenario};
use warmath_warlaw::referee::{Action, Referee, Until};
use warmath_warlaw::{Frame, Replay, Status, WarLaw};

const SIX: &str = "3 swordsmen, 1 spearman, 1 archer, 1 lancer";
const MOST: &str = "250 swordsmen, 90 spearmen, 80 archers, 80 lancers";

fn best_rate(mut work: impl FnMut() -> u64) -> f64 {
    best_of(12, [&mut || rate(Duration::from_millis(25), &mut work)])[0]
}

/// Prints how long one call of `work` takes.
fn time<T>(name: &str, mut work: impl FnMut() -> T) {
    if is_wanted(name) {
        let rate = best_rate(|| {
            black_box(work());
            1
        });
        print_row(name, &format!("{:.3} ms", 1e3 / rate), None);
    }
}

fn mirror(army: &str, tactics: &str, field: &Value) -> Value {
    let side = json!({ "army": army, "tactics": tactics });
    json!({ "field": field, "sides": [side, side] })
}

/// A square map on which half the hexes are rough, with a stream between the armies.
fn rough(side: u64, gap: u64) -> Value {
    let marks = [".", ".", ".", ".", ".", "b", "l", "m", "h", ".1"];
    let mark = |hex: u64| {
        format!(
            "{}{}",
            marks[(mix(hex) % 10) as usize],
            if (hex + 1).is_multiple_of(side) { "\n" } else { " " }
        )
    };
    let water = json!([{ "kind": "stream", "below_row": side / 2 }]);
    json!({ "map": (0..side * side).map(mark).collect::<String>(), "water": water, "gap": gap })
}

/// Each duel is read, checked and solved. The vectors hold the time that icepool took for it.
fn exact_duels() {
    let vectors: Value =
        serde_json::from_str(include_str!("../tests/warlaw/data/vectors.json")).unwrap();
    for case in vectors["duels"].as_array().unwrap() {
        let name = format!("warlaw exact {}", case["id"].as_str().unwrap());
        let document = json!({
            "field": { "duel": true, "poor_visibility": case["poor_visibility"] },
            "units": { "a": case["a"], "b": case["b"] },
            "sides": [{ "army": "a" }, { "army": "b" }],
        });
        if is_wanted(&name) {
            let rate = best_rate(|| {
                black_box(WarLaw.prepare(&document).unwrap().exact().unwrap());
                1
            });
            let ratio = rate * case["icepool_cpu_seconds"].as_f64().unwrap();
            let figure = format!("{:.3} ms, {ratio:.0}x icepool's record", 1e3 / rate);
            print_row(&name, &figure, Some(("500x", ratio >= 500.0)));
        }
    }
}

/// The job of a battle: the units on the map at the start of each round, summed.
fn unit_rounds(scenario: &dyn Scenario, index: u64) -> usize {
    let replay: Replay =
        serde_json::from_value(scenario.fight(BattleId { seed: 1, index }).replay).unwrap();
    let present =
        |frame: &Frame| frame.units.iter().filter(|unit| unit.status == Status::Present).count();
    let before_the_last = replay.frames.iter().rev().skip(1);
    before_the_last.filter(|frame| ["start", "morale"].contains(&&*frame.after)).map(present).sum()
}

fn battles(name: &str, document: &Value, target: Option<f64>) {
    if !is_wanted(name) {
        return;
    }
    let scenario = WarLaw.prepare(document).unwrap();
    // Every spell plays the same battles, so that the best is not just the shortest.
    // They are too many for a processor to learn their branches by heart.
    let units: u64 = scenario.cast().groups.iter().map(|group| u64::from(group.count)).sum();
    let batch = (6000 / units).max(1);
    let job: usize = (0..batch).map(|index| unit_rounds(&*scenario, index)).sum();
    let job = job as f64 / batch as f64;
    let rate = best_rate(|| {
        scenario.play(1, 0..batch, &mut |_, outcome| _ = black_box(outcome));
        batch
    });
    let figure = format!("{rate:.0}/s, {job:.0} unit-rounds of {:.2} µs", 1e6 / rate / job);
    let goal = target.map(|target| (format!("{target} a second"), rate >= target));
    print_row(name, &figure, goal.as_ref().map(|(text, is_met)| (text.as_str(), *is_met)));
}

fn referee() {
    let document = mirror(SIX, "commander", &rough(16, 10));
    let mut referee = Referee::new(&document, 1).unwrap();
    for _ in 0..3 {
        referee.act(Action::Commander { side: None, until: Until::Round }).unwrap();
    }
    time("warlaw prepare, rough 16x16", || WarLaw.prepare(&document).is_ok());
    time("warlaw referee, an archer's moves", || referee.moves(4).unwrap());
    referee.act(Action::Commander { side: None, until: Until::End }).unwrap();
    time("warlaw referee, view as JSON", || json!(referee.view()).to_string());
    time("warlaw referee, save and open", || Referee::open(&referee.save()).is_ok());
}

fn main() {
    exact_duels();
    let open = json!({});
    battles("warlaw sampled duels", &mirror("swordsman", "plain", &json!({ "duel": true })), None);
    for (tactics, target) in [("plain", 5000.0), ("commander", 500.0)] {
        let sixty = "30 swordsmen, 10 spearmen, 10 archers, 10 lancers";
        for (name, army, field, target) in [
            ("6v6", SIX, &open, Some(target)),
            ("6v6, rough 16x16", SIX, &rough(16, 10), None),
            ("6v6, rough 200x200", SIX, &rough(200, 10), None),
            ("6v6, rough, 150 rows apart", SIX, &rough(200, 150), None),
            ("60v60", sixty, &open, None),
            ("60v60, rough 50x50", sixty, &rough(50, 10), None),
            ("500v500", MOST, &open, None),
            ("500v500, 25 ranks deep", MOST, &json!({ "rank": 20 }), None),
            ("500v500, rough 200x200", MOST, &rough(200, 10), None),
        ] {
            battles(&format!("warlaw {tactics} {name}"), &mirror(army, tactics, field), target);
        }
    }
    let largest = mirror(MOST, "plain", &rough(200, 10));
    time("warlaw prepare, 500v500, rough 200x200", || WarLaw.prepare(&largest).is_ok());
    referee();
}
