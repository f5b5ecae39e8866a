use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use warmath_core::{Ending, HitQuery, Ruleset, Scenario};
use warmath_rounds::{Preset, Rounds};

use super::*;
use crate::files::Disk;

const SAMPLES: [(&str, &str); 4] = [
    ("40.mob", include_str!("../../../../examples/diku/world/40.mob")),
    ("40.obj", include_str!("../../../../examples/diku/world/40.obj")),
    ("40.zon", include_str!("../../../../examples/diku/world/40.zon")),
    ("mill.are", include_str!("../../../../examples/rom/mill.are")),
];

fn world(folder: &Path, extensions: &[&str]) -> World {
    read_world(&Disk.under(folder, extensions).unwrap(), &Disk).unwrap().world
}

fn example(folder: &str, extensions: &[&str]) -> World {
    world(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(folder), extensions)
}

fn corpus(extensions: &[&str]) -> World {
    world(&Path::new(&std::env::var_os("WARMATH_CORPUS").unwrap()).join("diku"), extensions)
}

#[test]
fn zones_equip_mobs_within_their_limits() {
    let world = example("diku", TBA_FILES);
    assert_eq!(world.units[3].definition.0["kits"], json!([["4000"], ["4001"]]));
    let miller =
        Rounds::new(Preset::Diku, world).stock().units(&["miller".into()]).unwrap().remove(0);
    // The jerkin counts three times, and the charm is barred to the evil.
    assert_eq!([&miller.derived["armor_class"], &miller.derived["hitroll"]], [38, 2]);
    assert_eq!(miller.unsimulated[0].name, "trigger 4000");
}

#[test]
fn an_area_has_its_races_flags_and_equipment() {
    let World { units, items } = example("rom", ROM_FILES);
    let [dog, miller] = [0, 1].map(|it| &units[it].definition.0);
    assert_eq!((&*units[0].name, &dog["offense"]), ("the mill dog", &json!(["dodge", "fast"])));
    assert_eq!(
        [&miller["offense"], &miller["items"], &miller["unsimulated_parts"]],
        [&json!(["disarm", "parry"]), &json!(["4000"]), &json!(["spec_thief"])]
    );
    assert_eq!(
        [&items[0].definition.0["damage"], &items[0].definition.0["hitroll"]],
        [&json!("2d4"), &json!(1)]
    );
}

#[test]
fn a_change_touches_only_its_own_bytes() {
    const OLDER: &str = "#1\na~\nb~\nc~\nd~\nh h 0 S\n1 20 9 1d4+8 1d2+0\n0 100\n8 8 0\n$\n";
    let [mobs, objects, _, area] = SAMPLES;
    assert_eq!(
        parse(Path::new("1.mob"), OLDER).unwrap().mobs[0].fields["affects"],
        json!(["sanctuary"])
    );
    for ((file, text), place, value, old, new) in [
        (mobs, ["units", "4002", "damage"], json!("1d4-1"), "3d6+4", "1d4+-1"),
        (mobs, ["units", "4003", "str"], json!(9), "Str: 16", "Str: 9"),
        (mobs, ["units", "4002", "dex"], json!(9), "8 8 2\n", "8 8 2\nDex: 9\n"),
        (mobs, ["units", "4002", "flags"], json!(["wimpy"]), "104 0", "200 0"),
        (
            ("1.mob", OLDER),
            ["units", "1", "str"],
            json!(18),
            "S\n1 20 9 1d4+8 1d2+0\n0 100\n8 8 0\n",
            "E\n1 20 9 1d4+8 1d2+0\n0 100\n8 8 0\nStr: 18\nE\n",
        ),
        (objects, ["items", "4000", "damage"], json!("2d5"), "0 1 6 5", "0 2 5 5"),
        (
            objects,
            ["items", "4001", "hitroll"],
            json!(-1),
            "8 60 0 0 0\n",
            "8 60 0 0 0\nA\n18 -1\n",
        ),
        (area, ["units", "4000", "ac_exotic"], json!(-2), "6 6 6 9", "6 6 6 -2"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let [text, old, new] =
                [text, old, new].map(|it| it.replace("\r\n", "\n").replace('\n', line_end));
            assert_eq!(set(Path::new(file), &text, place, &value), Some(text.replace(&old, &new)));
        }
    }
    assert_eq!(set(Path::new(mobs.0), mobs.1, ["units", "4000", "ac"], &json!(1.5)), None);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (file, text) in SAMPLES {
        let last = text.rfind(if file == "40.zon" { "S" } else { "$" }).unwrap();
        assert!((0..last).all(|end| parse(Path::new(file), &text[..end]).is_err()), "{file}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 3000, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_at_a_place(
        (file, text) in prop::sample::select(&SAMPLES[..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, "[~#$*'ASETFMdé0-9 \r\n|+-]{0,4}"), 1..4),
    ) {
        let mut text = text.to_owned();
        for (at, length, new) in damage {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &new);
        }
        if let Err(problem) = parse(Path::new(file), &text) {
            prop_assert!(text.get(problem.part.unwrap()).is_some());
        }
        for field in ["hp", "str", "level", "hitroll"] {
            let _ = (set(Path::new(file), &text, ["units", "4001", field], &json!(7)), set(Path::new(file), &text, ["items", "4000", field], &json!(7)));
        }
    }
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn every_mob_of_the_corpus_takes_the_field() {
    for (preset, extensions, least) in
        [(Preset::Diku, TBA_FILES, 100), (Preset::Rom, ROM_FILES, 15)]
    {
        assert!(Rounds::new(preset, corpus(extensions)).stock().units(&[]).unwrap().len() > least);
    }
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn the_duels_recorded_from_tbamud_agree() {
    const DUELS: f64 = 10_000.0;
    const ERRORS: f64 = 4.0;
    let (rules, vectors) = (
        Rounds::new(Preset::Diku, corpus(TBA_FILES)),
        include_str!("vectors.json").parse::<Value>().unwrap(),
    );
    let side = |it: &Value| {
        let worn = it["equipment"].as_array().into_iter().flatten();
        let items: Value = worn.map(|it| json!({ "item": it["vnum"].to_string(), "slot": record::SLOTS[it["slot"].as_u64().unwrap() as usize] })).collect();
        let mut troop = json!({ "unit": it["class"], "hp": it["hit_points"], "items": items });
        ["level", "str", "str_add", "int", "wis", "dex", "con", "alignment"]
            .iter()
            .for_each(|&key| troop[key] = it[key].clone());
        json!({ "army": [if it["class"].is_null() { json!({ "unit": it["vnum"] }) } else { troop }] })
    };
    let cases: Vec<_> = ["pairs", "player_cases"]
        .iter()
        .flat_map(|&key| vectors[key].as_array().unwrap())
        .collect();
    assert_eq!(cases.len(), 13);
    for case in cases {
        let figure = |pointer: &str| case.pointer(pointer).and_then(Value::as_f64).unwrap();
        let agrees = |pointer: &str, ours: f64, error: f64| {
            let theirs = figure(pointer);
            assert!(
                (ours - theirs).abs() <= ERRORS * error + 1e-4,
                "{} {pointer}: {ours}, not {theirs}",
                case["second"]["name"]
            );
        };
        let mut rounds = 0.0;
        for (opener, name, other) in [(1, "first", "second"), (2, "second", "first")] {
            let settings = json!({ "tick_seconds": 0, "opening_side": opener });
            let duel = rules.encounter(&json!({ "settings": settings, "sides": [side(&case["first"]), side(&case["second"])] })).unwrap();
            let mut wins = 0.0;
            duel.play(1, 0..DUELS as u64, &mut |_, outcome| {
                wins += f64::from(outcome.ending == Ending::Victory(0)) / DUELS;
                rounds += outcome.duration / (2.0 * DUELS);
            });
            agrees(
                &format!("/first_win_rate_when_{name}_opens"),
                wins,
                (2.0 * wins * (1.0 - wins) / DUELS).sqrt(),
            );
            let hit = duel
                .hit(&HitQuery {
                    attacker: opener - 1,
                    defender: 2 - opener,
                    ..HitQuery::default()
                })
                .unwrap();
            let (chance, of) = (hit.hit_chance, |key: &str| format!("/{name}_on_{other}/{key}"));
            let swings = figure(&of("swings"));
            agrees(&of("hit_chance"), chance, (chance * (1.0 - chance) / swings).sqrt());
            agrees(
                &of("mean_damage"),
                hit.damage.mean,
                figure(&of("damage_sd")) / (swings * chance).sqrt(),
            );
            assert!(
                hit.damage.min <= figure(&of("min_damage"))
                    && figure(&of("max_damage")) <= hit.damage.max
            );
        }
        agrees("/mean_rounds", rounds, figure("/rounds_sd") / DUELS.sqrt());
    }
}
