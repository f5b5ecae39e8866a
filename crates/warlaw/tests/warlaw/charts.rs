//! Every cell in play, against a transcription of the printed charts with its errata applied.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use warmath_core::Ruleset;
use warmath_warlaw::charts::{Charts, Cost};
use warmath_warlaw::{Armor, Class, Crossing, Pace, Terrain, WarLaw};

use crate::{hit, pair, step};

fn printed() -> Value {
    let mut charts: Value = serde_json::from_str(include_str!("data/printed-charts.json")).unwrap();
    let errata = charts["errata"].take();
    for erratum in errata.as_array().unwrap().iter().filter(|erratum| erratum["apply"] == true) {
        for patch in erratum["patch"].as_array().unwrap() {
            *charts.pointer_mut(patch["pointer"].as_str().unwrap()).unwrap() =
                patch["value"].clone();
        }
    }
    charts
}

fn word<T: DeserializeOwned>(key: &str) -> T {
    serde_json::from_value(key.into()).unwrap()
}

fn entries(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().unwrap().iter().map(|(key, value)| (key.as_str(), value))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Each field must equal the printed cell of the same name.
macro_rules! assert_cells {
    ($ours:expr, $printed:expr, $($field:ident),*) => {
        $(assert_eq!(json!($ours.$field), $printed[stringify!($field)], "{}", $printed);)*
    };
}

#[test]
fn the_casualty_tables_and_luck_are_as_printed() {
    let (charts, printed) = (Charts::published(), printed());
    let holds = |row: &Value, number: i64| {
        (row["min"].as_i64().unwrap_or(i64::MIN)..=row["max"].as_i64().unwrap_or(i64::MAX))
            .contains(&number)
    };
    assert_eq!(json!(Armor::ALL), printed["armor_columns"]);
    for (name, table) in entries(&printed["attack_tables"]) {
        for net in -60..=60 {
            let row = list(&table["rows"]).iter().find(|row| holds(row, net.into())).unwrap();
            let ours =
                Armor::ALL.iter().map(|&armor| charts.attack_tables[word(name)].cell(net, armor));
            assert_eq!(json!(ours.collect::<Vec<_>>()), row["casualties"], "{name} {net}");
        }
    }
    for face in 1..=20 {
        let row = list(&printed["luck"]).iter().find(|row| holds(row, face.into())).unwrap();
        assert_eq!(charts.luck.at(face), row["attack"]);
    }
}

#[test]
fn the_formations_are_as_printed() {
    let (charts, printed) = (Charts::published(), printed());
    for (attacker, row) in entries(&printed["formation_attack"]) {
        for (defender, cell) in entries(row) {
            let ours = match defender {
                "phalanx_polearm" => charts.against_polearm_phalanx[word(attacker)],
                _ => charts.formation_attack[word(attacker)][word(defender)],
            };
            assert_eq!(ours, *cell, "{attacker} against {defender}");
        }
        let ours = &charts.formation_states[word(attacker)];
        assert_cells!(
            ours,
            printed["formation_states"][attacker],
            missile_attack,
            ac,
            maneuver,
            command
        );
    }
    assert_cells!(charts.routed, printed["formation_states"]["routed"], ac, command);
}

#[test]
fn ranges_and_terrain_are_as_printed() {
    let (charts, printed) = (Charts::published(), printed());
    for (weapon, cells) in entries(&printed["missile_range"]) {
        let ours: Vec<_> = (1..=7).map(|hexes| charts.missile_range[weapon].at(hexes)).collect();
        assert_eq!(json!(ours), *cells, "{weapon}");
        assert_eq!(charts.missile_range[weapon].at(8), None);
    }
    for (name, row) in entries(&printed["terrain"]) {
        let cover = match name {
            "road" => None,
            _ if row["additive"] == true => Some(&charts.crossings[word::<Crossing>(name)]),
            _ => Some(&charts.terrain[word::<Terrain>(name)]),
        };
        if let Some(cover) = cover {
            assert_cells!(cover, row, melee_ac, missile_ac, morale);
        }
        for (pace, cell) in entries(&row["mp"]) {
            let cost: Cost = cover.map_or(&charts.road.mp, |cover| &cover.mp)[word::<Pace>(pace)];
            assert_eq!(
                cost.half_points().map(|half| f64::from(half) / 2.0),
                cell.as_f64(),
                "{name} {pace}"
            );
        }
    }
}

#[test]
fn the_modifiers_are_as_printed() {
    let (charts, printed) = (Charts::published(), printed());
    let (ours, theirs) = (&charts.attack_situations, &printed["attack_situations"]);
    assert_cells!(
        ours,
        theirs,
        defensive_stance,
        flank,
        rear,
        infantry_charge,
        cavalry_charge,
        cavalry_in_melee
    );
    assert_cells!(charts.defense_situations, printed["defense_situations"], defensive_stance);
    let (ours, theirs) = (&charts.morale_terms, &printed["morale_terms"]);
    assert_cells!(
        ours,
        theirs,
        per_enemy_withdrawing,
        per_casualty_this_phase,
        per_attacking_enemy
    );
    assert_cells!(charts.rage, printed["rage"], attack, defense, casualties_taken, morale);
    for (name, row) in entries(&printed["shields"]) {
        assert_cells!(charts.shields[word(name)], row, melee, missile);
    }
    for (name, row) in entries(&printed["morale_states"]) {
        let ours = &charts.morale_states[word(name)];
        assert_cells!(ours, row, morale);
        assert_eq!(i64::from(ours.attack), row["attack"].as_i64().unwrap_or(0));
    }
    for (name, row) in
        entries(&printed["casualty_states"]).filter(|&(name, _)| name != "eliminated")
    {
        assert_cells!(charts.casualty_states[word(name)], row, attack, morale);
    }
    for (rank, row) in entries(&printed["damage_reduction"]) {
        assert_eq!(charts.damage_reduction.at(rank.parse().unwrap()), row["amount"]);
    }
    let dodge = &charts.uncanny_dodge;
    let effect = |rank: u8| &printed["uncanny_dodge"][rank.to_string()];
    assert_eq!(effect(dodge.keep_dex)["effect"], "keep_dex_when_routed");
    assert_eq!(
        (&effect(dodge.flank)["arc"], &effect(dodge.rear)["arc"]),
        (&json!("flank"), &json!("rear"))
    );
}

#[test]
fn advancement_is_as_printed() {
    let printed = printed();
    for class in Class::ALL {
        let mut gained: Vec<&Value> = Vec::new();
        for row in list(&printed["classes"][class.to_string()]) {
            gained.extend(list(&row["gains"]));
            let rank =
                |feature: &str| gained.iter().filter(|gain| gain["feature"] == feature).count();
            let document = json!({ "units": { "a": { "class": class, "level": row["level"] } } });
            let derived = WarLaw::new()
                .stock()
                .extended(&document)
                .and_then(|it| it.units(&["a".into()]))
                .unwrap()
                .remove(0)
                .derived;
            assert_eq!(
                (&derived["base_attack"], &derived["magic_save"]),
                (&row["base_attack"], &row["magic_save"])
            );
            assert_eq!(
                derived["feat_slots"],
                1 + row["level"].as_u64().unwrap() as usize / 3 + rank("bonus_feat")
            );
            assert_eq!(derived["rages"], rank("rage"));
            assert_eq!(derived["uncanny_dodge"], rank("uncanny_dodge"));
            assert_eq!(derived["damage_reduction"], rank("damage_reduction"));
        }
    }
}

#[test]
fn every_printed_feat_can_be_taken() {
    let printed = printed();
    let feats: Vec<_> = entries(&printed["feats"]).map(|(name, _)| name).collect();
    assert_eq!(feats.len(), 14);
    let document = pair(&json!({ "level": 20, "dex": 3, "feats": feats }), &json!({}));
    assert_eq!(step(&hit(&document, json!({})).steps, "attack total"), 24.0);
}

#[test]
fn a_scenario_overrides_one_cell_and_keeps_the_rest() {
    let mut document = pair(&json!({ "missile": "Staff Sling" }), &json!({}));
    document["charts"] = json!({
        "attack_tables": { "slashing": { "0": { "none": 9 } } },
        "luck": { "20": 1 },
        "missile_range": { "staff_sling": { "2": 5 } },
    });
    let casualties = |face: u32| hit(&document, json!({ "roll": face })).damage.mean;
    assert_eq!([9, 10, 12, 20].map(casualties), [9.0, 9.0, 4.0, 4.0]);
    assert_eq!(step(&hit(&document, json!({ "range": 2 })).steps, "range 2"), 5.0);
}

#[test]
fn a_scenario_defines_a_feat() {
    let mut document = pair(&json!({ "feats": ["Weapon Mastery"] }), &json!({}));
    document["feats"] = json!({ "mastery": { "name": "Weapon Mastery", "base": "weapon_focus", "melee_casualties": 2 } });
    let hit = hit(&document, json!({ "roll": 10 }));
    assert_eq!((step(&hit.steps, "Weapon Mastery"), hit.damage.mean), (1.0, 6.0));
}
