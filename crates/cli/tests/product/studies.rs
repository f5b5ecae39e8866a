use serde_json::{Value, json};

use crate::{ask, holds, number};

fn study(armies: [&str; 2], ask_for: Value) -> Value {
    ask(json!({ "subject": { "armies": armies }, "sampling": { "error": 4 }, "ask": ask_for }))
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_matrix_finds_the_outliers_and_spends_its_time_on_close_cells() {
    let ranking = ask(json!({ "ask": { "matrix": { "gold": 300 } } }));
    assert_eq!(
        (&ranking["units"][0]["id"], &ranking["units"][0]["flag"]),
        (&json!("ogre"), &json!("strong"))
    );
    assert_eq!(
        (&ranking["units"][3]["id"], &ranking["units"][3]["flag"]),
        (&json!("archer"), &json!("weak"))
    );
    assert_eq!(ranking["units"][1]["countered_by"], json!(["ogre"]));
    assert_eq!(ranking["unpriced"], json!(["Peasant"]));
    let battles = column(&ranking["cells"], "battles").into_iter().map(number);
    assert!(battles.clone().fold(0.0, f64::max) >= 3.0 * battles.fold(f64::MAX, f64::min));
}

#[test]
fn a_cell_is_the_fight_that_sim_plays() {
    let matrix = json!({ "matrix": { "only": ["knight"], "against": ["spearman"], "gold": 300 } });
    let cell = ask(json!({ "sampling": { "battles": 200 }, "ask": matrix }))["cells"][0].take();
    assert_eq!(cell["counts"], json!([2, 6]));
    let odds = ask(
        json!({ "subject": { "armies": ["2 knights", "6 spearmen"] }, "sampling": { "battles": 200 }, "ask": { "sim": {} } }),
    );
    let score = number(&odds["sides"][0]["win_rate"]) + number(&odds["draw_rate"]) / 2.0;
    assert!((number(&cell["score"]["mean"]) - score).abs() < 1e-12);
}

#[test]
fn filters_choose_units_by_any_field() {
    let ids = |only: Value, set: Value| {
        let matrix = json!({ "matrix": { "only": only, "against": ["peasant"], "count": 1 } });
        let ranking =
            ask(json!({ "subject": { "set": set }, "sampling": { "battles": 1 }, "ask": matrix }));
        let mut ids: Vec<_> =
            column(&ranking["units"], "id").into_iter().map(Value::to_string).collect();
        ids.sort();
        ids.join(" ").replace('"', "")
    };
    assert_eq!(ids(json!(["gold=50..150", "armor=10.."]), json!([])), "knight spearman");
    assert_eq!(ids(json!(["hp=7,90"]), json!([])), "archer ogre");
    assert_eq!(ids(json!(["changed=true"]), json!(["units.ogre.hp=50"])), "ogre");
}

#[test]
fn a_sweep_covers_its_grid_in_round_steps() {
    let curve = study(
        ["5 spearmen", "2 knights"],
        json!({ "sweep": { "vary": ["units.knight.hp=12..33:10", "sides.0.army.0.count=3.5..6"], "metric": "survivors", "side": "knight" } }),
    );
    assert_eq!(column(&curve["axes"], "values"), [&json!([12, 22, 32, 33]), &json!([4, 5, 6])]);
    let mean = |point: usize| number(&curve["points"][point]["estimate"]["mean"]);
    assert_eq!(curve["points"][5]["at"], json!([22, 6]));
    assert!(mean(2) < mean(0) && mean(0) < mean(9));
}

#[test]
fn solve_finds_the_value_that_makes_a_mirror() {
    let solve = |vary: &str| {
        let subject =
            json!({ "text": "units.twin.base = 'knight'", "armies": ["3 twins", "3 knights"] });
        ask(
            json!({ "subject": subject, "ask": { "solve": { "vary": vary, "metric": "margin", "target": 0 } } }),
        )
    };
    let armor = solve("units.twin.armor=0..19");
    assert_eq!(
        (&armor["value"], &armor["is_whole"], &armor["monotonic"]),
        (&json!(13.0), &json!(true), &json!(true))
    );
    assert_eq!(solve("sides.0.army.0.count=1..9")["value"], 3.0);
    assert!(holds(&solve("units.twin.damage=2..12")["interval"], 7.0));
}

#[test]
fn solve_reports_breakpoints_and_ranges_without_an_answer() {
    let solve =
        |vary: &str| study(["6 spearmen", "2 knights"], json!({ "solve": { "vary": vary } }));
    assert_eq!(solve("units.knight.hp=1..9")["status"], "out_of_range");
    assert_eq!(solve("units.knight.gold=100..200")["status"], "unaffected");
    // 600 gold buys five knights at 120 and four at 121.
    let subject = json!({ "armies": ["spearman", "knight"], "budget": 600 });
    let price = ask(
        json!({ "subject": subject, "ask": { "solve": { "vary": "units.knight.gold=60..200" } } }),
    );
    assert_eq!((&price["status"], &price["interval"]), (&json!("jumps"), &json!([120.0, 121.0])));
    assert_eq!(column(&price["breakpoints"][0], "at"), [100.0, 101.0]);
}

#[test]
fn solve_says_when_the_response_turns() {
    // A battle lasts longest when the sides are even.
    let solve = json!({ "solve": { "vary": "sides.0.army.0.count=1..17", "metric": "duration", "target": 8 } });
    let solution = study(["5 spearmen", "2 knights"], solve);
    assert_eq!(solution["monotonic"], false);
    assert_eq!(solution["other_crossings"].as_array().unwrap().len(), 1);
}

#[test]
fn weights_change_only_the_side_asked_for() {
    let worth = study(["4 knights", "4 knights"], json!({ "weights": { "stats": ["armor"] } }));
    assert_eq!(column(&worth["weights"], "stat"), ["count", "armor"]);
    let (count, armor) = (&worth["weights"][0], &worth["weights"][1]);
    assert!(number(&armor["win_rate"]["interval"][0]) > 0.05);
    let units = number(&armor["margin"]["mean"]) / number(&count["margin"]["mean"]);
    assert!((number(&armor["gold"]["mean"]) - units * 150.0 / 4.0).abs() < 1e-9);
}

#[test]
fn diff_needs_fewer_battles_with_shared_streams() {
    let diff = |unpaired| {
        let armies = ["5 spearmen", "2 knights"];
        let after = json!({ "armies": armies, "set": ["units.knight.hp=25"] });
        study(armies, json!({ "diff": { "after": after, "unpaired": unpaired } }))
    };
    let (paired, unpaired) = (diff(false), diff(true));
    assert_eq!(
        paired["changes"],
        json!([{
            "path": "units.knight.hp", "label": "Knight hp", "unit": "Knight", "field": "hp",
            "before": 24.0, "after": 25.0, "exercised": true
        }])
    );
    assert!(
        paired["outcomes"][0]["moved"] == true
            && number(&paired["outcomes"][0]["change"]["mean"]) < 0.0
    );
    assert!(number(&paired["battles"]) < number(&unpaired["battles"]));
}

#[test]
fn diff_of_unit_files_tests_only_what_changed() {
    let after = json!({ "text": "units.knight.gold = 100\nunits.troll.hp = 50" });
    let difference = ask(json!({ "ask": { "diff": { "after": after } } }));
    assert_eq!(column(&difference["changes"], "unit"), ["Knight", "troll"]);
    assert!(
        column(&difference["outcomes"], "fight")
            .iter()
            .all(|it| it.as_str().unwrap().starts_with("8 (now 12) Knight"))
    );
    assert!(
        difference["outcomes"][0]["moved"] == true
            && number(&difference["outcomes"][0]["change"]["mean"]) > 0.0
    );
}

#[test]
fn each_expectation_can_have_its_own_fight() {
    let text = "units.knight.gold = 100
        [[expect]]
        armies = ['knight', 'spearman']
        budget = 600
        min = 0.9
        [[expect]]
        armies = ['knight', 'spearman']
        budget = 600
        set = ['units.knight.gold=150']
        side = 1
        metric = 'survivors'
        max = 1";
    let tested = ask(json!({ "subject": { "text": text }, "ask": { "test": {} } }));
    assert_eq!(column(&tested["tests"], "verdict"), ["passed", "failed"]);
    assert_eq!(column(&tested["tests"], "line"), [2, 6]);
}
