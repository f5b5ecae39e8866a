//! The cost of tallying, the gain from a second thread, and the time that the studies take.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use warmath::lab::prices::Priced;
use warmath::lab::{Job, Runner, Tally, Threads, Watch};
use warmath::{Request, Subject, Warmath};
use warmath_bench::{best_of, is_wanted, print_row, rate};

const SPELL: Duration = Duration::from_millis(200);
const ARMIES: [&str; 2] = ["12 footmen", "8 grunts"];

fn main() {
    let benchmarks: [(_, fn(&Warmath)); 8] = [
        ("tally", tally),
        ("threads", threads),
        ("matrix", matrix),
        ("prices", prices),
        ("coverage", coverage),
        ("balance", balance),
        ("solve", solve),
        ("diff", diff),
    ];
    let warmath = Warmath::new();
    benchmarks.iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, run)| run(&warmath));
}

fn on(threads: usize) -> Threads {
    Threads(NonZeroUsize::new(threads).unwrap())
}

fn tally(warmath: &Warmath) {
    let scenario = warmath.load(&Subject::armies(["footman", "grunt"])).unwrap().prepare().unwrap();
    let mut outcomes = Vec::new();
    scenario.play(1, 0..1000, &mut |index, outcome| outcomes.push((index, outcome.clone())));
    let mut tally = Tally::new(scenario.cast());
    let mut record = tally.recorder(scenario.cast());
    let mut replay = || {
        outcomes.iter().for_each(|(index, outcome)| record(*index, black_box(outcome)));
        outcomes.len() as u64
    };
    let [rate] = best_of(5, [&mut || rate(SPELL, &mut replay)]);
    let cost = 1e9 / rate;
    print_row("tally of a 1v1 battle", &format!("{cost:.0} ns"), Some(("150 ns", cost <= 150.0)));
}

fn threads(warmath: &Warmath) {
    for (armies, battles) in [(["footman", "grunt"], 40_960), (ARMIES, 2048)] {
        let scenario = warmath.load(&Subject::armies(armies)).unwrap().prepare().unwrap();
        let jobs = [Job { scenario: &*scenario, seed: 1, battles: 0..battles }];
        let pace = |threads| rate(SPELL, || on(threads).run(&jobs, &Watch::default())[0].battles());
        let [one, two] = best_of(7, [&mut || pace(1), &mut || pace(2)]);
        let figure = format!("{:.2}x, {two:.0} battles/s", two / one);
        let name = format!("second thread, {}", armies.join(" v "));
        print_row(&name, &figure, Some(("1.8x", two >= 1.8 * one)));
    }
}

/// The answer, and the seconds that it took on two threads.
fn answer(warmath: &Warmath, request: &Value) -> (Value, f64) {
    let start = Instant::now();
    let answer =
        warmath.answer_on(&Request::from_json(request).unwrap(), &on(2), &Watch::default());
    (json!(answer.unwrap()), start.elapsed().as_secs_f64())
}

fn matrix(warmath: &Warmath) {
    let request = json!({ "sampling": { "error": 5 }, "ask": { "matrix": { "gold": 1500 } } });
    let (ranking, seconds) = answer(warmath, &request);
    let units = ranking["units"].as_array().unwrap().len();
    let figure = format!("{seconds:.1} s, {units} units, {} battles", ranking["battles"]);
    print_row("matrix at 1,500 gold, to 5 points", &figure, Some(("30 s", seconds <= 30.0)));
}

fn prices(warmath: &Warmath) {
    let (request, watch) = (json!({ "ask": { "prices": {} } }), Watch::timed());
    let (priced, first) = std::thread::scope(|scope| {
        let study = scope
            .spawn(|| warmath.answer_on(&Request::from_json(&request).unwrap(), &on(2), &watch));
        while watch.so_far().is_empty() && !study.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        let first = watch.elapsed().as_secs_f64();
        (json!(study.join().unwrap().unwrap()), first)
    });
    let is_precise = priced["error"].as_f64().unwrap() <= 0.05;
    let seconds = watch.elapsed().as_secs_f64();
    print_row(
        "prices of the roster, to 5%",
        &sized(seconds, &priced),
        Some(("60 s", seconds <= 60.0 && is_precise)),
    );
    print_row("its first figures", &format!("{first:.1} s"), Some(("5 s", first <= 5.0)));

    let mut costs = Vec::new();
    for count in [30, 300] {
        let subject = json!({ "document": made_up(warmath, count) });
        let (priced, seconds) = answer(
            warmath,
            &json!({ "subject": subject, "ask": { "prices": { "only": ["changed=true"] } } }),
        );
        let target = (count == 300).then_some(("600 s", seconds <= 600.0));
        print_row(&format!("prices of {count} made-up units"), &sized(seconds, &priced), target);
        costs.push(seconds / count as f64);
    }
    let growth = costs[1] / costs[0];
    print_row(
        "a unit's cost, at ten times the units",
        &format!("{growth:.2}x"),
        Some(("1.4x", growth <= 1.4)),
    );
}

/// How often the intervals of short runs hold the worths that one long run finds.
fn coverage(warmath: &Warmath) {
    const SEEDS: u64 = 40;
    let subject = json!({ "document": made_up(warmath, 15) });
    let ask =
        json!({ "prices": { "only": ["changed=true"], "no_skill": true, "no_search": true } });
    let worths = |seed: u64, error: f64| {
        let sampling = json!({ "seed": seed, "error": error });
        let request = json!({ "subject": subject, "sampling": sampling, "ask": ask });
        let priced: Priced = serde_json::from_value(answer(warmath, &request).0).unwrap();
        BTreeMap::from_iter(priced.units.into_iter().map(|unit| (unit.id, unit.worth)))
    };
    let long = worths(0, 1.25);
    for error in [5.0, 15.0] {
        let short: Vec<_> = (1..=SEEDS).flat_map(|seed| worths(seed, error)).collect();
        let held = short.iter().filter(|(id, it)| (it.mean - long[id].mean).abs() <= it.error());
        let (count, share) = (short.len(), held.count() as f64 / short.len() as f64);
        let luck = 2.0 * (0.95 * 0.05 / count as f64).sqrt();
        print_row(
            &format!("coverage of prices, to {error}%"),
            &format!("{:.1}% of {count}", 100.0 * share),
            Some(("95%, within luck", share >= 0.95 - luck)),
        );
    }
}

fn sized(seconds: f64, priced: &Value) -> String {
    let units = priced.get("before").unwrap_or(priced)["units"].as_array().unwrap().len();
    format!("{seconds:.1} s, {units} units, {} battles", priced["battles"])
}

/// Stock soldiers with their life from half to twice what it was, at their old prices, in factions of fifteen.
fn made_up(warmath: &Warmath, count: usize) -> Value {
    let mut stock = warmath.load(&Subject::default()).unwrap().model().unwrap().units(&[]).unwrap();
    stock.retain(|it| it.traits.is_soldier() && it.traits.sold && !it.traits.worker);
    let unit = |at: usize| {
        let base = &stock[at * 7 % stock.len()];
        let life = base.fields["hp"].as_f64().unwrap() * 2f64.powf((at * 5 % 9) as f64 / 4.0 - 1.0);
        (
            format!("unit{at}"),
            json!({ "base": base.id, "hp": life.round(), "race": format!("race{}", at / 15) }),
        )
    };
    json!({ "rules": "wc3", "units": Value::from_iter((0..count).map(unit)) })
}

fn balance(warmath: &Warmath) {
    let subject = json!({ "document": made_up(warmath, 20) });
    let request = json!({ "subject": subject, "ask": { "balance": { "only": ["changed=true"], "mixed": true } } });
    let (balanced, seconds) = answer(warmath, &request);
    print_row(
        "balance of made-up units",
        &sized(seconds, &balanced),
        Some(("120 s", seconds <= 120.0)),
    );
}

fn solve(warmath: &Warmath) {
    let ask = json!({ "solve": { "vary": "units.footman.hp=300..700" } });
    let request = json!({ "subject": { "armies": ARMIES }, "ask": ask });
    let runs = (0..3).map(|_| answer(warmath, &request));
    let (solution, seconds) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let figure = format!("{seconds:.2} s, {} battles", solution["battles"]);
    print_row("solve, 12v8", &figure, Some(("2 s", seconds <= 2.0)));
}

/// Battles go as the square of the error, so equal battles show how many each way needs.
fn diff(warmath: &Warmath) {
    let fights = [
        ("wc3", ["footman", "footman"], "sides.0.army.0.unit=copy", "units.copy.hp=422"),
        ("wc3", ["12 footmen", "12 footmen"], "sides.0.army.0.unit=copy", "units.copy.hp=422"),
        ("warlaw", ["legionary", "legionary"], "sides.0.army.0.unit=copy", "units.copy.str=3"),
    ];
    for (rules, armies, copy, change) in fights {
        let unit = armies[0].trim_start_matches("12 ");
        let text = format!("rules = '{rules}'\nunits.copy.base = '{}'", unit.replace("men", "man"));
        let version = |set: &[&str]| json!({ "text": text, "armies": armies, "set": set });
        let error = |unpaired| {
            let diff =
                json!({ "diff": { "after": version(&[copy, change]), "unpaired": unpaired } });
            let squares =
                (1..=4).map(|seed| {
                    let sampling = json!({ "battles": 2048, "seed": seed });
                    let request =
                        json!({ "subject": version(&[copy]), "sampling": sampling, "ask": diff });
                    let outcomes = answer(warmath, &request).0["outcomes"].take();
                    let is_wins = |it: &&Value| {
                        it["measured"]["metric"] == "win_rate" && it["measured"]["side"] == 0
                    };
                    let ends = &outcomes.as_array().unwrap().iter().find(is_wins).unwrap()["change"]
                        ["interval"];
                    (ends[1].as_f64().unwrap() - ends[0].as_f64().unwrap()).powi(2)
                });
            squares.sum::<f64>()
        };
        let figure = format!("{:.1}x fewer battles when paired", error(true) / error(false));
        print_row(
            &format!("diff, {} with {}", armies[0], &change["units.copy.".len()..]),
            &figure,
            None,
        );
    }
}
