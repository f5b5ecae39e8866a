//! Every setting of L25 changes how some battle comes out.

use schemars::SchemaGenerator;
use serde_json::{Value, json};
use warmath_core::Ruleset;
use warmath_warlaw::WarLaw;

use crate::{document, example, outcomes, pair};

/// Slow foot, squares and horse in the dark, with a wood, a river and a bridge between them.
fn night_fight() -> Value {
    document(
        r#"
        field.poor_visibility = true
        field.water = [{ kind = "river", below_row = 2 }]
        field.map = """
            . . . .= . .
            . . . .= . .
            . u . .= u .
            . . u .= . u
            . . . .= . .
            . . . .= . .
        """
        [[sides]]
        tactics = "plain"
        army = [{ unit = "guard", formation = "square" }, { unit = "archer", count = 2 }, { unit = "lancer" }]
        [[sides]]
        army = "2 lancers, 2 swordsmen, 1 ranger, 1 battle mage"
        "#,
    )
}

#[test]
fn every_setting_changes_an_outcome() {
    let changes = json!({
        "formation_defense": "ac_always",
        "unit_size": 30,
        "strength_bands": ["9/10", 0.8, 0.7],
        "square_has_no_flanks": false,
        "initiative_die": 2,
        "winner_moves": "second",
        "infantry_mp": 6,
        "cavalry_mp": 4,
        "general_formations": ["line", "wedge"],
        "always_one_step": false,
        "roads_bridge_water": false,
        "maneuver_dc": 16,
        "shoot_into_melee": true,
        "poor_visibility_range": 1,
        "sight_blockers": [],
        "magic_save_dc": 2,
        "charge_min_hexes": 1,
        "no_charge_formations": ["wedge"],
        "morale_dc": 8,
        "rout_margin": 3,
        "rally_dc": -20,
        "allow_prepared": false,
        "max_rounds": 2,
    });
    let scenarios =
        [night_fight(), example("ford")].map(|scenario| (outcomes(&scenario, 20), scenario));
    for (setting, value) in changes.as_object().unwrap() {
        let changes_one = scenarios.iter().any(|(usual, scenario)| {
            let mut scenario = scenario.clone();
            scenario["settings"] = json!({ setting: value });
            outcomes(&scenario, 20) != *usual
        });
        assert!(changes_one, "{setting}");
    }

    let mut generator = SchemaGenerator::default();
    WarLaw::new().schema(&mut generator);
    let all = generator.definitions()["Settings"]["properties"].as_object().unwrap();
    let untried: Vec<_> = all.keys().filter(|setting| changes.get(setting).is_none()).collect();
    assert_eq!(untried, ["numbers_count", "check_feat_slots"]);
}

#[test]
fn without_the_slot_check_extra_feats_count() {
    let mut scenario = pair(&json!({ "feats": ["dodge", "cleave", "toughness"] }), &json!({}));
    assert!(WarLaw::new().prepare(&scenario).is_err());
    scenario["settings"] = json!({ "check_feat_slots": false });
    assert_ne!(
        outcomes(&scenario, 20),
        outcomes(&pair(&json!({ "feats": ["dodge", "cleave"] }), &json!({})), 20)
    );
}
