//! What a ranking takes a unit to cost, and whom it leaves out.

use serde_json::{Value, json};

use crate::Folder;

/// The player buys a token that cannot fight, and a soldier of the same name appears.
const SHOP: &str = r#"
units.token = { name = "Rider", gold = 65, speed = 0 }
units.fighter = { name = "Rider", base = "hfoo", gold = 160 }
units.ent = { base = "hfoo", gold = 0, lumber = 200 }
units.helper = { base = "hfoo", abilities = ["hook", "safe"] }
abilities.hook = { code = "ANcl", name = "Sell" }
abilities.safe.code = "Avul"
"#;

fn price(ranking: &Value, id: &str) -> Value {
    ranking["units"].as_array().unwrap().iter().find(|unit| unit["id"] == id).unwrap()["price"]
        .clone()
}

#[test]
fn a_unit_costs_what_the_player_pays() {
    let folder = Folder::with(&[("shop.toml", SHOP)]);
    let rank = |options: &str| folder.json(&format!("matrix shop.toml fighter ent -n 2 {options}"));
    assert_eq!([price(&rank(""), "fighter"), price(&rank(""), "ent")], [160.0, 200.0]);
    assert_eq!(price(&rank("--set pricing.same_name=true"), "fighter"), 65.0);
    assert_eq!(price(&rank("--set units.ent.priced_as=knight --lumber 0.5"), "ent"), 245.0 + 30.0);
    let bought = folder
        .json("sim shop.toml fighter grunt --budget 650 -n 1 --set units.fighter.priced_as=token");
    assert_eq!(bought["sides"][0]["units"][0]["count"], 10);
    assert!(
        folder
            .refusal("units shop.toml --set units.ent.priced_as=knigt")
            .contains("did you mean `Knight`")
    );
}

#[test]
fn a_ranking_says_whom_it_left_out_and_why() {
    let folder = Folder::with(&[("shop.toml", SHOP)]);
    let ranking = folder.json("matrix shop.toml --changed -n 2");
    let left_out =
        ranking["left_out"].as_array().unwrap().iter().map(|it| json!([it["id"], it["reason"]]));
    assert_eq!(
        Value::from_iter(left_out),
        json!([["token", "unarmed"], ["helper", "invulnerable"]])
    );
    let human = folder.ok("matrix --race human --only level=0..2 --against grunt -n 2");
    assert!(human.contains("they cannot move") && human.contains("Guard Tower"), "{human}");
}

#[test]
fn a_channel_is_a_hook_that_withholds_no_verdict_and_can_be_dismissed() {
    let weakling = "units.weak = { base = 'hfoo', gold = 900, abilities = ['hook'] }";
    let folder = Folder::with(&[("shop.toml", &format!("{weakling}\n{SHOP}"))]);
    let rank = |options: &str| {
        let mut unit =
            folder.json(&format!("matrix shop.toml weak --against grunt {options}"))["units"][0]
                .take();
        [unit["flag"].take(), unit["scripted"].take()]
    };
    assert_eq!(rank(""), [json!("weak"), json!(true)]);
    assert_eq!(rank("--set abilities.Sell.enabled=false"), [json!("weak"), json!(false)]);
    let odd = folder.ok("sim shop.toml weak grunt -n 1 --set abilities.hook.code=Axyz");
    assert!(odd.contains("weak: Sell (Axyz)"), "{odd}");
}

#[test]
fn units_takes_filters_and_lists_other_definitions() {
    let folder = Folder::with(&[]);
    let heroes = folder.json("units --race orc --only hero=true");
    assert_eq!(heroes.as_array().unwrap().len(), 4);
    assert_eq!(folder.json("units --only tier=3 knight grunt").as_array().unwrap().len(), 1);
    assert!(folder.ok("units --list items").contains("Ring of Regeneration"));
    let bolt = folder.json("units --list abilities 'storm bolt'");
    assert_eq!(bolt["definitions"][0]["data_a"], json!([100.0, 225.0, 350.0]));
    assert!(folder.refusal("units --list spells").contains("`abilities`"));
}

#[test]
fn two_critical_strikes_give_one_chance() {
    let twice = r#"
        abilities.a = { code = "AOcr", data_a = 20, data_b = 2, name = "Crit" }
        abilities.b = { code = "AOcr", data_a = 20, data_b = 2, name = "Crit" }
        units.duelist = { base = "hfoo", abilities = ["a", "b"] }
    "#;
    let folder = Folder::with(&[("twice.toml", twice)]);
    let chances = |options: &str| {
        let hit = folder.json(&format!("hit twice.toml duelist grunt {options}"));
        let figures = hit["figures"].as_array().unwrap().iter();
        figures
            .map(|it| (it["label"].to_string(), (crate::number(&it["value"]) * 100.0).round()))
            .collect::<Vec<_>>()
    };
    assert!(matches!(chances("")[..], [(_, 36.0)]), "{:?}", chances(""));
    let unlike = chances("--set abilities.b.data_b=3");
    assert!(unlike.len() == 2 && unlike[0].0 != unlike[1].0, "{unlike:?}");
}

#[test]
fn a_matrix_takes_hero_levels_and_is_no_verdict_on_price() {
    let folder = Folder::with(&[]);
    let lead = |level| {
        let matrix = format!("matrix paladin --against grunt --count 1 -n 8 --hero-level {level}");
        crate::number(&folder.json(&matrix)["cells"][0]["margin"]["mean"])
    };
    assert!(lead(8) > lead(1) + 0.1);
    assert!(
        folder
            .refusal("matrix footman grunt --hero-level 3")
            .contains("none of the units is a hero")
    );
    let text = folder.ok("matrix peasant shaman --against grunt --gold 600 --error 10");
    assert!(text.contains("Losing most matchups: Peasant") && text.contains("`prices`"), "{text}");
    assert!(text.contains("With their research") && !text.contains("too weak"), "{text}");
}
