//! Real-time battles a second on one thread, set-up and tally included, against the baseline.
//!
//! `yardstick.c` is a plain tick loop with FAP's model. FAP's speed is the yardstick's times a ratio that was
//! measured with the two side by side.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_core::dice::{Dice, Stream};
use warmath_core::{BattleId, Ruleset, Scenario};
use warmath_lab::Job;
use warmath_wc3::{Patch, Profile, Stock, Wc3};

const SPELL: Duration = Duration::from_millis(50);
const ROUNDS: usize = 12;

/// Units a side, and FAP's speed as a share of the yardstick's.
const FAP: [(u32, f64); 4] = [(1, 0.50), (12, 0.32), (50, 0.47), (500, 0.64)];

fn main() {
    let yardstick = build_yardstick();
    let mirrors = [
        ("collision off", false, vec![(0, 50, 5.0), (1, 50, 5.0), (2, 50, 5.0), (3, 50, 10.0)]),
        ("collision on", true, vec![(0, 50, 5.0), (1, 50, 3.0), (2, 50, 3.0), (3, 50, 2.0)]),
        ("collision on, deep", true, vec![(1, 4, 2.0), (2, 10, 2.0)]),
    ];
    for (label, collision, sizes) in mirrors {
        for (size, rank, target) in sizes {
            let (count, share) = FAP[size];
            let name = format!("real-time {count}v{count}, {label}");
            if is_wanted(&name) {
                let mut ours = battles(&mirror(count, rank, collision));
                let [ours, baseline] =
                    best_of(ROUNDS, [&mut ours, &mut || run_yardstick(&yardstick, count)]);
                let ratio = ours / (baseline * share);
                let figure =
                    format!("{ours:.0}/s, {:.2}x yardstick, {ratio:.2}x FAP", ours / baseline);
                print_row(&name, &figure, Some((&format!("{target}x"), ratio >= target)));
            }
        }
    }
    if is_wanted("real-time 20v20, heroes, auras and casters") {
        let casters = example(include_str!("../../../examples/wc3/heroes.toml"));
        let mut silent = casters.clone();
        silent["settings"] = json!({ "casting": false });
        let [casting, silent] = best_of(ROUNDS, [&mut battles(&casters), &mut battles(&silent)]);
        let figure = format!("{casting:.0}/s, {:.2}x the cost without spells", silent / casting);
        print_row(
            "real-time 20v20, heroes, auras and casters",
            &figure,
            Some(("3x at most", silent / casting <= 3.0)),
        );
    }
    for (name, document) in [
        (
            "real-time combined arms",
            example(include_str!("../../../examples/wc3/combined-arms.toml")),
        ),
        (
            "real-time towers against a wave",
            example(include_str!("../../../examples/wc3/waves.toml")),
        ),
        ("real-time 5000v5000, collision off", mirror(5000, 500, false)),
        ("real-time 5000v5000, collision on", mirror(5000, 500, true)),
    ] {
        if is_wanted(name) {
            print_row(name, &format!("{:.1}/s", best_of(3, [&mut battles(&document)])[0]), None);
        }
    }
    let plain = json!({ "sides": [{ "army": "12 footmen" }, { "army": "8 grunts" }] });
    let casters =
        json!([{ "army": "10 footmen, 10 priests" }, { "army": "10 grunts, 10 shamans" }]);
    compare("real-time casters against a plain army", [plain, json!({ "sides": casters })], 4.0);
    print_scaling();
}

/// What a second of one unit's life costs, with armies ten times the usual size and on a field of ten times the area.
fn print_scaling() {
    let armies = [
        ("plain", [&[(12, "footman")][..], &[(8, "grunt")]]),
        ("auras", [&[(10, "grunt"), (2, "kodo beast")], &[(9, "grunt"), (3, "kodo beast")]]),
        ("summons", [&[(6, "footman"), (2, "archmage")], &[(4, "grunt"), (2, "far seer")]]),
        ("priests", [&[(10, "footman"), (10, "priest")], &[(10, "grunt"), (10, "shaman")]]),
        (
            "air",
            [
                &[(4, "gryphon rider"), (6, "flying machine")][..],
                &[(6, "wind rider"), (4, "gargoyle")],
            ],
        ),
        ("siege", [&[(9, "footman"), (5, "mortar team")], &[(7, "grunt"), (5, "demolisher")]]),
        (
            "casters",
            [
                &[(7, "footman"), (3, "priest"), (3, "sorceress")],
                &[(8, "ghoul"), (4, "necromancer"), (2, "banshee")],
            ],
        ),
    ];
    for (name, sides) in armies {
        compare(
            &format!("real-time {name}, ten times the units"),
            [1, 10].map(|scale| {
                let entry =
                    |&(count, unit): &(u32, &str)| json!({ "unit": unit, "count": scale * count });
                let sides =
                    sides.map(|army| json!({ "army": army.iter().map(entry).collect::<Value>() }));
                json!({ "field": { "rank": 8 * scale }, "sides": sides })
            }),
            1.4,
        );
    }
    compare("real-time rough ground, ten times the area", [8, 25].map(|width| {
        let dice = &mut Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let mut row = || (0..width).map(|_| if dice.chance(0.1) { '#' } else { '.' }).collect::<String>() + "\n";
        let field = json!({ "terrain": (0..width).map(|_| row()).collect::<String>(), "gap": 128 * width + 200 });
        json!({ "field": field, "sides": [{ "army": "12 footmen" }, { "army": "8 grunts" }] })
    }), 1.4);
}

/// The second may cost `most` times as much as the first for each unit's second.
fn compare(name: &str, documents: [Value; 2], most: f64) {
    if is_wanted(name) {
        let rates = best_of(ROUNDS, [&mut battles(&documents[0]), &mut battles(&documents[1])]);
        let [first, second] =
            [0, 1].map(|size| 1e9 / rates[size] / unit_seconds(&*prepare(&documents[size])));
        let figure = format!("{first:.0} and {second:.0} ns a unit-second, {:.2}x", second / first);
        print_row(name, &figure, Some((&format!("{most}x at most"), second / first <= most)));
    }
}

/// The units of a battle, times its mean length.
fn unit_seconds(scenario: &dyn Scenario) -> f64 {
    let mut seconds = 0.0;
    scenario.play(1, 0..20, &mut |_, outcome| seconds += outcome.duration / 20.0);
    f64::from(units(scenario)) * seconds
}

fn units(scenario: &dyn Scenario) -> u32 {
    scenario.cast().groups.iter().map(|group| group.count).sum()
}

fn prepare(document: &Value) -> Box<dyn Scenario> {
    let rules = Wc3::new(Stock::builtin(Patch::default()), Profile::Retail);
    rules.prepare(document).expect("the examples are valid")
}

fn example(text: &str) -> Value {
    let mut document: serde_json::Map<String, Value> =
        toml::from_str(text).expect("the examples are valid");
    document.remove("rules");
    document.into()
}

fn mirror(count: u32, rank: u32, collision: bool) -> Value {
    let mut document = example(include_str!("../../../examples/wc3/mirror.toml"));
    (document["field"]["rank"], document["settings"]["collision"]) =
        (rank.into(), collision.into());
    (0..2).for_each(|side| document["sides"][side]["army"][0]["count"] = count.into());
    document
}

/// Each call plays battles that it has not played before for one spell, and returns their rate.
fn battles(document: &Value) -> impl FnMut() -> f64 + use<> {
    let scenario = prepare(document);
    let (batch, mut next) = (u64::from(1000 / units(&*scenario)).max(1), 0);
    move || {
        rate(SPELL, || {
            next += batch;
            std::hint::black_box(
                Job { scenario: &*scenario, seed: 1, battles: next - batch..next }.play(),
            );
            batch
        })
    }
}

fn build_yardstick() -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("yardstick");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/yardstick.c");
    let status = Command::new("cc").args(["-O2", source, "-lm", "-o"]).arg(&program).status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "the baseline needs a C compiler called `cc`"
    );
    program
}

fn run_yardstick(program: &Path, count: u32) -> f64 {
    let output =
        Command::new(program).args([count.to_string(), SPELL.as_secs_f64().to_string()]).output();
    String::from_utf8_lossy(&output.expect("the yardstick runs").stdout)
        .trim()
        .parse()
        .expect("it prints a rate")
}
