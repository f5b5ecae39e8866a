use proptest::prelude::*;
use serde_json::json;
use warmath_core::save::SaveError;
use warmath_core::{BattleId, Scenario};
use warmath_wc3::{Battle, RealTime, What};

use crate::{BOTH, FIRST, document, outcomes, prepare, random, win_rate};

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn shortcuts_change_no_outcome(profile in random::profile(), document in random::scenario()) {
        let (scenario, mut thorough) = (prepare(profile, &document), Vec::new());
        scenario.play_without_shortcuts(1, 0..3, &mut |_, outcome| thorough.push(outcome.clone()));
        prop_assert_eq!(outcomes(&scenario, 3), thorough);
    }

    #[test]
    fn a_told_or_unpacked_battle_is_the_one_counted(profile in random::profile(), document in random::scenario()) {
        let scenario = prepare(profile, &document);
        let counted = outcomes(&scenario, 2);
        let second = BattleId { seed: 1, index: 1 };
        let told = scenario.fight(second);
        prop_assert_eq!(&told.outcome, &counted[1]);
        prop_assert_eq!(told.strength, scenario.strength(second));
        prop_assert_eq!(outcomes(&RealTime::unpack(&scenario.pack()).unwrap(), 2), counted);
    }

    #[test]
    fn nobody_dies_twice_and_life_stays_in_bounds(profile in random::profile(), document in random::scenario()) {
        let mut battle = prepare(profile, &document).battle(FIRST);
        battle.record_events(true);
        let mut dead = std::collections::BTreeSet::new();
        while battle.ending().is_none() {
            battle.advance(1.0);
            for event in battle.take_events() {
                match event.what {
                    What::Death { unit, .. } => prop_assert!(dead.insert(unit)),
                    What::Enter { unit, .. } => _ = dead.remove(&unit),
                    What::Hit { target: unit, .. } | What::Swing { unit, .. } => prop_assert!(!dead.contains(&unit)),
                    _ => {}
                }
            }
            for unit in battle.units() {
                prop_assert!((0.0..=unit.max_life()).contains(&unit.life()), "{} has {} life", unit.name(), unit.life());
                prop_assert!((0.0..=unit.max_mana()).contains(&unit.mana()) && unit.position().length().is_finite());
            }
        }
    }
}

proptest! {
    #![proptest_config(random::config(40))]

    /// A third battle is watched, so it takes no swing for granted, and must hash and end the same too.
    #[test]
    fn a_battle_restored_after_every_step_never_differs(
        profile in random::profile(),
        document in random::scenario(),
        steps in prop::collection::vec((random::command(), 0.0..2.0), 20),
    ) {
        let scenario = prepare(profile, &document);
        let mut battle = scenario.battle(FIRST);
        let (mut twin, mut watched) = (battle.clone(), battle.clone());
        watched.record_events(true);
        for ((unit, command), seconds) in steps {
            let before = battle.hash();
            let answer = battle.command(unit, &command);
            prop_assert!(answer.is_ok() || battle.hash() == before, "a refused command changed something");
            battle.advance(seconds);
            for other in [&mut twin, &mut watched] {
                prop_assert_eq!(&other.command(unit, &command), &answer);
                other.advance(seconds);
            }
            twin = Battle::restore(&twin.save()).unwrap();
            twin.supply_from(&scenario);
            prop_assert_eq!(twin.hash(), battle.hash());
            prop_assert_eq!(watched.hash(), battle.hash());
        }
        let outcome = battle.finish();
        prop_assert_eq!(&twin.finish(), &outcome);
        prop_assert_eq!(watched.finish(), outcome);
    }
}

#[test]
fn a_battle_too_long_to_tell_says_so_and_keeps_its_result() {
    let side = json!({ "army": "10 riflemen" });
    let rifleman = json!({ "hp": 300_000, "weapon": { "cooldown": 0 } });
    let document = json!({ "units": { "rifleman": rifleman }, "sides": [side, side] });
    let scenario = prepare(BOTH[0], &document);
    let told = scenario.fight(FIRST);
    let last = told.log.last().unwrap();
    assert_eq!((last.kind.as_str(), &told.replay["duration"]), ("cut", &json!(last.time)));
    assert!(last.time < told.outcome.duration);
    assert_eq!(told.outcome, outcomes(&scenario, 1)[0]);
    assert_eq!(told.strength, scenario.strength(FIRST));
}

fn mirror(count: u32, rank: u32) -> serde_json::Value {
    let mut mirror = document(include_str!("../../../../examples/wc3/mirror.toml"));
    mirror["field"]["rank"] = rank.into();
    (0..2).for_each(|side| mirror["sides"][side]["army"][0]["count"] = count.into());
    mirror
}

#[test]
fn shortcuts_change_no_outcome_in_crowds() {
    for profile in BOTH {
        for collision in [true, false] {
            let mut crowd = mirror(70, 14);
            crowd["settings"]["collision"] = collision.into();
            let (scenario, mut thorough) = (prepare(profile, &crowd), Vec::new());
            scenario
                .play_without_shortcuts(1, 0..4, &mut |_, outcome| thorough.push(outcome.clone()));
            assert_eq!(outcomes(&scenario, 4), thorough);
        }
    }
}

#[test]
fn mirrors_are_even() {
    let both = |army: &str| json!({ "sides": [{ "army": army }, { "army": army }] });
    let mirrors = [
        (mirror(1, 50), 10_000),
        (mirror(12, 50), 2500),
        (mirror(12, 4), 1600),
        (both("3 footmen, 3 archers, 1 mortar team"), 1600),
        (both("1 level 6 mountain king, 2 grunts, 1 priest, 1 shaman"), 1000),
    ];
    for profile in BOTH {
        for (document, battles) in &mirrors {
            let scenario = prepare(profile, document);
            let lead =
                outcomes(&scenario, *battles).iter().fold(0.0, |lead, outcome| {
                    match outcome.ending {
                        warmath_core::Ending::Victory(side) => {
                            lead + if side == 0 { 1.0 } else { -1.0 }
                        }
                        warmath_core::Ending::Draw(_) => lead,
                    }
                });
            assert!(
                f64::abs(lead) < 3.3 * (*battles as f64).sqrt(),
                "{profile:?}: side 1 leads by {lead} in {document}"
            );
        }
    }
}

#[test]
fn three_equal_sides_each_win_a_third() {
    let scenario = prepare(
        BOTH[0],
        &json!({ "sides": [{ "army": "3 grunts" }, { "army": "3 grunts" }, { "army": "3 grunts" }] }),
    );
    for side in 0..3 {
        assert!((win_rate(&scenario, side, 2000) - 1.0 / 3.0).abs() < 0.04, "side {side}");
    }
}

/// A battle of heroes and casters, saved 12 s in.
#[test]
fn a_save_of_format_1_opens_and_plays_to_its_end() {
    let mut battle = Battle::restore(include_bytes!("../samples/battle-1.bin")).unwrap();
    let paladin = battle.units().next().unwrap();
    assert_eq!((battle.time(), paladin.name(), paladin.level()), (12.0, "Paladin", 4));
    assert!(battle.units().any(|unit| !unit.buffs().is_empty()));
    assert!(matches!(battle.finish().ending, warmath_core::Ending::Victory(_)));
}

#[test]
fn a_damaged_or_newer_save_is_refused() {
    let saved = prepare(BOTH[0], &mirror(1, 1)).battle(FIRST).save();
    let changed = |index: usize| {
        let mut bytes = saved.clone();
        bytes[index] += 1;
        Battle::restore(&bytes).err()
    };
    let version = "warmath real-time battle\n".len();
    assert!(
        matches!(changed(version), Some(SaveError::Newer { found, known, .. }) if found == known + 1)
    );
    assert!(matches!(changed(saved.len() - 9), Some(SaveError::Damaged(_))));
    assert!(matches!(Battle::restore(&saved[..saved.len() / 2]), Err(SaveError::Damaged(_))));
}
