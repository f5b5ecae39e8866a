//! What holds for any valid scenario.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use warmath_core::dice::Stream;
use warmath_core::{BattleId, Ending, Ruleset};
use warmath_warlaw::referee::{Action, Referee};
use warmath_warlaw::{
    Armor, Class, Formation, Morale, Replay, Shield, Status, Tactics, Terrain, WarLaw, Water,
    Weapon,
};

use crate::duels::assert_sampler_agrees;
use crate::referee::random_action;
use crate::{outcomes, pair, prepare};

const FEATS: &[&str] = &[
    "blind_fight",
    "cleave",
    "deflect_arrows",
    "dodge",
    "expertise",
    "great_cleave",
    "improved_initiative",
    "power_attack",
    "rapid_shot",
    "spirited_charge",
    "toughness",
    "weapon_finesse",
    "weapon_focus",
];

fn unit() -> impl Strategy<Value = Value> {
    let body = (select(Class::ALL), 1..=20, -2..=5, -2..=5, 1..=40, -5..=12, any::<bool>());
    let missiles = select(&["none", "none", "javelin", "long_bow", "bola"][..]);
    let arms = (select(Armor::ALL), select(Shield::ALL), select(Weapon::ALL), missiles, 0..8u32);
    let state = (
        select(Formation::ALL),
        select(&Morale::ALL[1..]),
        subsequence(FEATS, 0..=4),
        select(Terrain::ALL),
    );
    (body, arms, state, any::<bool>())
        .prop_map(|((class, level, str, dex, size, morale, mounted), arms, state, stance)| {
            let ((armor, shield, weapon, missile, spell), (formation, morale_state, feats, terrain)) = (arms, state);
            json!({
                "class": class, "level": level, "str": str, "dex": dex, "size": size, "morale_stat": morale,
                "mounted": mounted, "armor": armor, "shield": shield, "weapon": weapon, "missile": missile,
                "spell": (spell > 5).then(|| json!({ "power": level, "range": spell, "uses": 2 })),
                "formation": formation, "morale_state": morale_state, "terrain": terrain, "stance": stance,
                "expertise": if feats.contains(&"expertise") { 2 } else { 0 },
                "power_attack": u8::from(feats.contains(&"power_attack")), "feats": feats,
            })
        })
        .prop_filter("a legal unit", |unit| WarLaw::new().stock().extended(&json!({ "units": { "a": unit } })).and_then(|it| it.units(&["a".into()])).is_ok())
}

fn settings() -> impl Strategy<Value = Value> {
    (any::<[bool; 5]>(), 0..=8, 0..=12, 1..=4, -5..=12, 0..=12, -20..=5).prop_map(
        |(on, foot, horse, charge, dc, margin, rally)| {
            json!({
                "always_one_step": on[0], "roads_bridge_water": on[1], "shoot_into_melee": on[2],
                "winner_moves": if on[3] { "first" } else { "second" },
                "formation_defense": if on[4] { "ac_always" } else { "ac_missile_only" },
                "infantry_mp": foot, "cavalry_mp": horse, "charge_min_hexes": charge,
                "morale_dc": dc, "rout_margin": margin, "rally_dc": rally, "max_rounds": 20,
            })
        },
    )
}

fn field() -> impl Strategy<Value = Value> {
    let marks = select(&[".", ".", ".", ".=", ".=", ".1", "b", "l2", "m", "h", "u", "h=", "t"][..]);
    (3..12usize, 4..14usize, prop::collection::vec(marks, 12 * 14), select(Water::ALL), any::<bool>()).prop_map(
        |(columns, rows, marks, water, is_dark)| {
            let lines: Vec<_> = marks.chunks(columns).take(rows).map(|row| row.join(" ")).collect();
            let water = json!([{ "kind": water, "below_row": rows / 2, "from": 1 }, { "kind": water, "hex": [0, 1] }]);
            let walls = match marks[0] {
                "." => json!([]),
                ".=" => json!([{ "kind": "wall", "around": [[1, 1], [2, 2]] }, { "kind": "gate", "hex": [1, 1] }]),
                _ => json!([{ "kind": "wall", "below_row": rows - 3, "inside": "south" }]),
            };
            json!({ "map": lines.join("\n"), "water": water, "walls": walls, "poor_visibility": is_dark })
        },
    )
}

fn battle() -> impl Strategy<Value = Value> {
    let side = || (unit(), unit(), 1..=3, 0..=3, select(Tactics::ALL));
    let aims = (
        prop::option::of(1..6),
        prop::option::of(0.0..0.9),
        prop::option::of(1..20),
        any::<bool>(),
    );
    (side(), side(), field(), settings(), aims).prop_map(|(a, mut b, field, settings, aims)| {
        let (arrives, withdraw_at, until, flies) = aims;
        b.1["flies"] = flies.into();
        let army = json!([{ "unit": "c", "count": b.2 }, { "unit": "d", "count": b.3, "arrives": arrives }]);
        let objective = until.map(|until| json!({ "at": [1, 2], "radius": until % 2, "until": until }));
        json!({
            "units": { "a": a.0, "b": a.1, "c": b.0, "d": b.1 }, "field": field, "settings": settings,
            "sides": [
                { "army": format!("{} a, {} b", a.2, a.3), "tactics": a.4, "objective": objective },
                { "army": army, "tactics": b.4, "withdraw_at": withdraw_at },
            ],
        })
    })
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config(150))]

    /// Debug builds also check each move and order of the tactics against the rules that users are held to.
    #[test]
    fn a_battle_ends_and_keeps_its_books(scenario in battle()) {
        let fight = prepare(&scenario).fight(BattleId { seed: 1, index: 2 });
        prop_assert_eq!(&fight.outcome, &outcomes(&scenario, 3)[2]);
        prop_assert!(fight.outcome.duration <= 20.0);
        let replay: Replay = serde_json::from_value(fight.replay).unwrap();
        for frames in replay.frames.windows(2) {
            for (before, after) in frames[0].units.iter().zip(&frames[1].units) {
                prop_assert!(after.strength <= before.strength);
                prop_assert!(matches!(before.status, Status::Present | Status::Awaited) || before == after);
            }
            let mut places: Vec<_> = frames[1].units.iter().filter(|unit| unit.status == Status::Present).map(|unit| unit.at).collect();
            places.sort();
            prop_assert!(places.windows(2).all(|pair| pair[0] != pair[1]));
        }
        let last = &replay.frames.last().unwrap().units;
        let lost: u32 = replay.units.iter().zip(last).map(|(label, unit)| label.size - unit.strength).sum();
        let groups = &fight.outcome.groups;
        prop_assert_eq!(f64::from(lost), groups.iter().map(|group| group.damage_dealt).sum::<f64>());
        let deaths = fight.log.iter().filter(|line| line.kind == "death").count();
        prop_assert_eq!(deaths, last.iter().filter(|unit| unit.strength == 0).count());
        prop_assert_eq!(deaths as u32, groups.iter().map(|group| group.kills).sum::<u32>());
        if let Ending::Victory(side) = fight.outcome.ending && fight.log.last().unwrap().text.ends_with("held the field") {
            prop_assert!(groups[2 * (1 - side)..][..2].iter().all(|group| group.survivors == 0));
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn any_duel_is_solved_as_it_is_played(a in unit(), b in unit(), settings in settings(), is_dark: bool) {
        let mut scenario = pair(&a, &b);
        scenario["field"] = json!({ "duel": true, "poor_visibility": is_dark });
        scenario["settings"] = settings;
        assert_sampler_agrees(&scenario, 2000);
    }

    #[test]
    fn whatever_a_referee_does_can_be_restored(scenario in battle(), seed: u64) {
        let (mut referee, mut dice) = (Referee::new(&scenario, seed).unwrap(), Stream::new(BattleId { seed, index: 0 }, 0, 0));
        let mut restored = referee.clone();
        for step in 0..80 {
            let action = match step % 10 {
                0 | 1 => Action::Undo,
                2 => Action::Redo,
                _ => random_action(&referee, &mut dice),
            };
            prop_assert_eq!(restored.act(action.clone()), referee.act(action));
            if step % 20 == 19 {
                restored = Referee::open(&restored.save()).unwrap();
                prop_assert_eq!((restored.view(), restored.sheets()), (referee.view(), referee.sheets()));
            }
        }
    }
}
