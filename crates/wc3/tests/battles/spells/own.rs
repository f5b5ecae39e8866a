//! Abilities that a map or a scenario defines.

use super::*;

#[test]
fn a_new_row_on_a_stock_base_has_its_own_figures() {
    let row = json!({ "abilities": { "zap": {
"code": "AOcl", "range": 500, "area": 300, "targets": "enemy", "data_a": 40, "data_b": 2, "data_c": -0.5,
} } });
    trial_with(row, "zap", "caster 0 0", "dummy 300 0, dummy 500 0, dummy 700 0", |t| {
        t.cast(on(1)).wait(2.0).lost(1, [40.0, 60.0, 0.0])
    });
}

#[test]
fn the_manuals_example_works() {
    let manual = include_str!("../../../../../docs/rules/abilities.md");
    let example = manual.split("```toml\n").find(|block| block.contains("Soul Harvest")).unwrap();
    let document = crate::document(example.split("```").next().unwrap());
    let fight = crate::prepare(Profile::Retail, &document).fight(FIRST);
    for text in ["casts Soul Harvest", "with Soul Harvest for 80.0", "Reaper heals itself for"] {
        assert!(fight.log.iter().any(|line| line.text.contains(text)), "{text}");
    }
}

#[test]
fn a_faulty_behaviour_is_refused_at_its_place() {
    for (cast, place, cause) in [
        (json!({ "effects": [{ "damage": { "amont": 5 } }] }), "cast.effects", "amont"),
        (json!({ "effects": [{ "damage": { "amount": "$data_z" } }] }), "damage.amount", "data_z"),
        (json!({ "effects": [{ "explode": {} }] }), "cast.effects", "explode"),
        (json!({ "effects": [{ "summon": { "unit": "grunk" } }] }), "summon.unit", "grunk"),
        (
            json!({ "effects": [{ "apply": { "buff": { "status": "stuned" } } }] }),
            "buff.status",
            "stunned",
        ),
        (json!({ "auto": { "pick": "best" } }), "auto.pick", "best"),
    ] {
        let document = json!({ "abilities": { "odd": { "does": { "cast": cast } } }, "sides": [{ "army": "1 grunt" }, { "army": "1 grunt" }] });
        let problems = crate::try_prepare(Profile::Retail, &document).unwrap_err().to_string();
        assert!(
            ["abilities.odd.does", place, cause].iter().all(|part| problems.contains(part)),
            "{problems}"
        );
    }
}

#[test]
fn what_a_form_or_a_summon_lacks_is_reported() {
    let document = json!({
    "abilities": { "mystery": { "code": "XXXX" } },
    "units": { "edcm": { "abilities": ["mystery"] }, "hwat": { "abilities": ["mystery"] } },
    "sides": [{ "army": "1 druid of the claw", "upgrades": { "Redc": 2 } }, { "army": "1 archmage" }],
    });
    let scenario = crate::prepare(Profile::Retail, &document);
    let units: Vec<_> = scenario.cast().unsimulated.iter().map(|listed| &listed.unit).collect();
    assert_eq!(units, ["Druid of the Claw (Bear Form)", "Water Elemental"]);
}

#[test]
fn an_ability_that_sets_itself_off_comes_to_an_end() {
    let again = json!({ "invoke": { "ability": "echo" } });
    let row = json!({ "abilities": { "echo": { "does": { "cast": { "aim": "caster", "effects": [again, again, again, again] } } } } });
    trial_with(row, "echo", "caster 0 0", "dummy 900 0", |t| {
        assert_eq!(t.cast(SELF).casts("echo").len(), 1)
    });
}
