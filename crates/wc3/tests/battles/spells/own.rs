//! Abilities that a map or a scenario defines.

use warmath_core::{Draw, Ending};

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

fn casting(effects: Value) -> Value {
    let cast = json!({ "aim": "unit", "range": 1000, "effects": effects });
    json!({ "abilities": { "own": { "does": { "cast": cast } } } })
}

#[test]
fn abilities_that_multiply_without_end_give_a_draw_that_says_so() {
    let again = json!({ "invoke": { "ability": "own" } });
    let horde = json!({ "summon": { "unit": "dummy", "count": 1001 } });
    for effects in [json!([again]), json!([again, again, again, again]), json!([horde])] {
        trial_with(casting(effects), "own", "caster 0 0", "dummy 900 0", |t| {
            assert_eq!(t.cast(on(1)).wait(2.0).ending(), Some(Ending::Draw(Draw::Runaway)));
        });
    }
}

#[test]
fn no_effect_of_an_attack_is_left_out() {
    let with_bonuses = |count: usize| {
        let ids: Vec<_> = (0..count).map(|number| format!("bonus{number}")).collect();
        let bonus = json!({ "does": { "passive": { "strike": { "bonus": 100 } } } });
        let abilities: Value = ids.iter().map(|id| (id, bonus.clone())).collect();
        json!({ "abilities": abilities, "units": { "brute": { "abilities": ids } } })
    };
    trial_with(with_bonuses(14), "bonus0", "brute 0 0", "dummy 50 0", |t| {
        assert_eq!(t.until_hit(1).hits(1, None), [1500.0]);
    });
    trial_with(with_bonuses(15), "bonus0", "brute 0 0", "dummy 50 0", |t| {
        assert_eq!(t.wait(2.0).ending(), Some(Ending::Draw(Draw::Runaway)));
    });
}

#[test]
fn a_large_summons_and_a_long_chain_are_played_in_full() {
    let crowd = json!({ "summon": { "unit": "bird", "count": 150 } });
    trial_with(casting(json!([crowd])), "own", "caster 0 0", "dummy 900 0", |t| {
        assert_eq!(t.cast(on(1)).count("bird"), 150);
    });
    let effects = json!([{ "damage": { "amount": 1 } }]);
    let chain = json!({ "radius": 100, "targets": "enemy", "count": 2000, "effects": effects });
    let mut changes = casting(json!([{ "chain": chain }]));
    let row: Vec<_> = (0..1100).map(|place| [500 + 20 * place, 0]).collect();
    changes["sides"] = json!([
        { "army": army("caster 0 0"), "tactics": "hold" },
        { "army": [{ "unit": "dummy", "at": row }], "tactics": "hold" },
    ]);
    trial_with(changes, "own", "caster 0 0", "dummy 900 0", |t| t.cast(on(1)).lost(1100, [1.0]));
}

#[test]
fn a_chain_reaction_runs_to_its_end() {
    let blast = json!({ "radius": 60, "targets": "friend", "effects": ["destroy"] });
    let changes = json!({
        "abilities": { "fuse": { "does": { "passive": { "on_death": [{ "area": blast }] } } } },
    });
    let mines: Vec<_> = (0..40).map(|place| format!("caster {} 0", 50 * place)).collect();
    trial_with(changes, "fuse", &mines.join(","), "dummy 0 900", |t| {
        assert_eq!(t.slay(0).wait(0.1).ending(), Some(Ending::Victory(1)));
    });
}
