//! The commander is competent, and no side has an edge for being listed first.

use serde_json::{Value, json};
use warmath_core::{BattleId, Draw, Ending};

use crate::{example, outcomes, prepare, win_rates};

const ARMIES: [&str; 5] = [
    "3 swordsmen, 1 spearman, 1 archer, 1 lancer",
    "6 legionaries",
    "3 marauders, 2 berserkers, 1 skirmisher",
    "2 knights, 2 lancers, 2 horse archers",
    "2 guards, 2 pikemen, 1 crossbowman, 1 battle mage",
];

fn mirror(army: &str, tactics: [&str; 2]) -> Value {
    json!({ "sides": tactics.map(|tactics| json!({ "army": army, "tactics": tactics })) })
}

#[test]
fn the_commander_beats_the_plain_tactic_from_either_side() {
    for army in ARMIES {
        for field in [json!({}), example("ford")["field"].take()] {
            let wins = [["commander", "plain"], ["plain", "commander"]].map(|tactics| {
                let mut scenario = mirror(army, tactics);
                scenario["field"] = field.clone();
                win_rates(&outcomes(&scenario, 100))
            });
            assert!(wins[0][0] + wins[1][1] >= 2.0 * 0.65, "{army}: {wins:?} on {field}");
        }
    }
}

#[test]
fn a_lone_unit_or_an_army_of_shooters_is_better_for_a_commander() {
    // Archers start in nearly their best formation, so they have the least to gain.
    for (army, battles, least) in [
        ("swordsman", 500, 0.65),
        ("crossbowman", 500, 0.65),
        ("4 crossbowmen", 100, 0.65),
        ("4 archers", 300, 0.55),
    ] {
        let [wins, _] = win_rates(&outcomes(&mirror(army, ["commander", "plain"]), battles));
        assert!(wins >= least, "{army}: {wins}");
    }
}

#[test]
fn mirrors_are_even_and_seldom_run_out_of_time() {
    for (tactics, battles) in [("plain", 3000), ("commander", 1000)] {
        for field in [json!({}), json!({ "gap": 5, "rank": 3 })] {
            let mut scenario = mirror(ARMIES[0], [tactics; 2]);
            scenario["field"] = field;
            let outcomes = outcomes(&scenario, battles);
            let [first, second] = win_rates(&outcomes);
            assert!(
                (first - second).abs() < 3.5 / (battles as f64).sqrt(),
                "{first} to {second} in {scenario}"
            );
            let timed_out =
                outcomes.iter().filter(|one| one.ending == Ending::Draw(Draw::TimeLimit));
            assert!(timed_out.count() as u64 * 100 < battles, "{scenario}");
        }
    }
}

#[test]
fn the_commander_uses_the_whole_art_of_war() {
    let army = "2 legionaries, 1 berserker, 1 guard, 1 archer, 1 knight, 1 battle mage";
    let scenario = prepare(&mirror(army, ["commander"; 2]));
    let lines: Vec<_> =
        (0..40).flat_map(|index| scenario.fight(BattleId { seed: 1, index }).log).collect();
    for deed in [
        "shoots",
        "casts",
        "charges",
        "forms",
        "stance",
        "Expertise",
        "Power Attack",
        "rages",
        "is prepared",
    ] {
        assert!(lines.iter().any(|line| line.text.contains(deed)), "{deed}");
    }
    let charges_flank = |line: &warmath_core::Line| {
        let has = |label: &str| line.steps.iter().any(|step| step.label == label);
        has("cavalry charge") && (has("flank") || has("rear"))
    };
    // About one battle in five has such a charge.
    assert!(lines.iter().filter(|line| charges_flank(line)).count() >= 4);
}

#[test]
fn both_tactics_get_through_woods_that_bar_their_formation() {
    for tactics in ["plain", "commander"] {
        let mut scenario = mirror("swordsman", [tactics, "hold"]);
        scenario["field"] =
            json!({ "map": ". . .\n".repeat(4) + &"h h h\n".repeat(3) + &". . .\n".repeat(4) });
        assert!(
            outcomes(&scenario, 30).iter().all(|one| one.ending != Ending::Draw(Draw::TimeLimit)),
            "{tactics}"
        );
    }
}

#[test]
fn a_crowd_finds_the_one_gap_in_a_wall() {
    let (open, wall) = (". ".repeat(20) + "\n", "h ".repeat(2) + ". . " + &"h ".repeat(16) + "\n");
    let mut scenario = mirror("swordsman", ["plain", "hold"]);
    scenario["sides"][0]["army"] = "30 swordsmen".into();
    scenario["field"] = json!({ "map": open.repeat(7) + &wall + &open.repeat(7) });
    scenario["settings"] = json!({ "general_formations": [] });
    assert!(outcomes(&scenario, 5).iter().all(|one| one.ending == Ending::Victory(0)));
}

#[test]
fn a_change_to_one_unit_leaves_the_dice_of_the_others() {
    let first_rolls = |army: &str| {
        let mut scenario = mirror("archer", ["hold"; 2]);
        scenario["field"] = json!({ "gap": 3 });
        scenario["sides"][0]["army"] = army.into();
        let log = prepare(&scenario).fight(BattleId { seed: 1, index: 0 }).log;
        let steps = log
            .into_iter()
            .filter(|line| line.side == Some(1) && line.time == 1.0)
            .flat_map(|line| line.steps);
        steps.map(|step| step.label).filter(|label| label.starts_with("luck")).collect::<Vec<_>>()
    };
    assert_eq!(first_rolls("guard").len(), 2);
    assert_eq!(first_rolls("guard"), first_rolls("2 crossbowmen, 1 ranger"));
}
