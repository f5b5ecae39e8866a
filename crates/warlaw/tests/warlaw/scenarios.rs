//! Reading scenarios: what is refused and where, and what a prepared one offers.

use schemars::SchemaGenerator;
use serde_json::{Value, json};
use warmath_core::table::merge;
use warmath_core::{BattleId, Ruleset};
use warmath_warlaw::referee::Referee;
use warmath_warlaw::{Direction, Place, Replay, Status, Terrain, WarLaw};

use crate::{document, example, outcomes, pair, prepare};

#[test]
fn an_illegal_value_is_refused_at_its_place_with_the_reason() {
    for (text, path, reason) in [
        (
            "units.a = { weapon = 'two_handed', shield = 'small' }",
            "units.a.shield",
            "no hand for a shield",
        ),
        (
            "units.a = { class = 'barbarian', feats = ['weapon_specialization'] }",
            "units.a.feats.0",
            "fighters only",
        ),
        ("units.a.feats = ['dodge', 'cleave', 'toughness']", "units.a.feats", "may have 2, not 3"),
        ("units.a.feats = ['dodge', 'Dodge']", "units.a.feats.1", "twice"),
        ("units.a.feats = ['cleeve']", "units.a.feats.0", "did you mean `Cleave`"),
        ("units.a.str = 16", "units.a.str", "write `str = 3`"),
        ("units.a.dex = 9", "units.a.dex", "write `dex = -1`"),
        ("units.a.leader.wis = 14", "units.a.leader.wis", "ability score"),
        ("units.a.level = 21", "units.a.level", "from 1 to 20"),
        ("units.a.missile = 'longbows'", "units.a.missile", "`long_bow`"),
        (
            "units.a = { formation = 'tortoise', shield = 'small' }",
            "units.a.formation",
            "large or tower",
        ),
        ("units.Knights.formation = 'shield_wall'", "units.Knights.formation", "needs infantry"),
        (
            "units.a = { feats = ['power_attack'], power_attack = 2 }",
            "units.a.power_attack",
            "up to 1",
        ),
        ("units.a.strength = 21", "units.a.strength", "from 1 to 20"),
        (
            "units.a = { strength = 20, casualty_state = 'half' }",
            "units.a.casualty_state",
            "is full",
        ),
        ("settings.initiative_die = 1", "settings.initiative_die", "from 2"),
        ("settings.strength_bands = ['1/4', 0.5, 0.75]", "settings.strength_bands", "must fall"),
        ("settings.strength_bands = ['3/0', 0.5, 0.25]", "settings.strength_bands", "not a share"),
        ("charts.luck.21 = 3", "charts.luck", "no row `21`"),
        ("charts.terrain.brush.mp.battle = 0.3", "charts.terrain.brush.mp.battle", "half points"),
        ("charts.rage.atack = 3", "charts.rage.atack", "`attack`"),
        ("field.map = \". .\\n. x\"", "field.map", "`x` at [1, 1]"),
        ("field.map = \"..bb\\n....\"", "field.map", "spaces between"),
        ("field.map = \". .\\n.\"", "field.map", "row 1 has 1"),
        ("field.water = [{ kind = 'river' }]", "field.water.0", "not clear where"),
        ("field.water = [{ kind = 'river', below_row = 99 }]", "field.water.0", "off the map"),
        ("field = { rows = 4, gap = 3 }", "field.gap", "does not fit"),
        ("field.columns = 201", "field.columns", "to 200"),
        ("sides = [{ army = 'a' }]", "sides", "two sides"),
        ("sides = [{ army = '501 a' }, { army = 'b' }]", "sides.0.army", "500 units"),
        ("sides = [{ army = 'a' }, { army = '0 b' }]", "sides.1.army", "no units"),
        (
            "sides = [{ army = 'a' }, { army = 'level 1 guard' }]",
            "sides.1.army.0.feats",
            "Guard: too many",
        ),
        (
            "sides = [{ army = '2 a' }, { army = 'b' }]\nfield.duel = true",
            "sides.0.army",
            "one unit a side",
        ),
        (
            "sides = [{ army = '9 a' }, { army = 'b' }]\nfield = { rows = 2, columns = 2 }",
            "field",
            "fewer hexes",
        ),
        (
            "sides = [{ army = [{ unit = 'a', at = [1, 1] }] }, { army = [{ unit = 'b', at = [1, 1] }] }]",
            "sides.1.army.0.at",
            "both stand",
        ),
    ] {
        let mut scenario = pair(&json!({}), &json!({}));
        merge(&mut scenario, document(text));
        let problem = WarLaw::new().prepare(&scenario).err().expect(text).0.remove(0);
        assert!(problem.path.to_string().starts_with(path), "{problem}");
        assert!(problem.to_string().contains(reason), "{problem}");
    }
}

#[test]
fn the_starter_the_examples_and_the_whole_roster_play_without_warnings() {
    let roster = WarLaw::new().stock().extended(&json!({})).and_then(|it| it.units(&[])).unwrap();
    let army = roster.iter().map(|sheet| sheet.name.as_str()).collect::<Vec<_>>().join(", ");
    let everyone = json!({ "sides": [{ "army": army }, { "army": army }] });
    for scenario in
        [document(&WarLaw::new().starter()), example("open-field"), example("ford"), everyone]
    {
        assert_eq!(prepare(&scenario).warnings(), []);
        assert!(
            outcomes(&scenario, 5)
                .iter()
                .all(|outcome| outcome.groups.iter().any(|group| group.damage_dealt > 0.0))
        );
    }
}

#[test]
fn a_field_that_a_battle_ignores_gets_a_warning() {
    let warnings =
        prepare(&pair(&json!({ "terrain": "urban" }), &json!({ "stance": true }))).warnings();
    let paths: Vec<_> = warnings.iter().map(|warning| warning.path.to_string()).collect();
    assert_eq!(paths, ["units.a.terrain", "units.b"]);
}

#[test]
fn a_map_reads_the_same_however_it_is_spaced() {
    let view = |map: &str| {
        let mut scenario = pair(&json!({}), &json!({}));
        scenario["field"] = json!({ "map": map });
        Referee::new(&scenario, 1).unwrap().view().map
    };
    let clean = view(". b1 .=\nu2= . h");
    assert_eq!(
        (clean.hexes[3].terrain, clean.hexes[3].height, clean.hexes[3].road),
        (Terrain::Urban, 2, true)
    );
    assert_eq!(view("\r\n 0\tB1   =\r\n\r\n   U=2 . H  \r\n"), clean);
    assert_eq!(view(&clean.text()), clean);
}

#[test]
fn foot_stands_in_the_centre_with_horse_on_the_wings_and_shooters_behind() {
    let army = "2 lancers, 1 archer, 2 spearmen";
    let view =
        Referee::new(&json!({ "sides": [{ "army": army }, { "army": army }] }), 1).unwrap().view();
    let places: Vec<_> = view.units.iter().map(|unit| unit.marker.at).collect();
    assert_eq!(places[..5], [Place(4, 4), Place(7, 4), Place(5, 3), Place(5, 4), Place(6, 4)]);
    assert_eq!(places[5..], [Place(7, 13), Place(4, 13), Place(6, 14), Place(6, 13), Place(5, 13)]);
    assert_eq!(
        (view.units[0].marker.facing, view.units[5].marker.facing),
        (Direction::SouthEast, Direction::NorthWest)
    );
}

#[test]
fn a_packed_scenario_plays_the_same_battles() {
    let mut scenario = example("ford");
    scenario["units"]["Knights"] = json!({ "shield": null, "name": "Paladin" });
    scenario["units"]["battle_mage"] = json!({ "spell": false });
    let unpacked = WarLaw::new().unpack(&prepare(&scenario).pack()).unwrap();
    let mut played = Vec::new();
    unpacked.play(1, 0..10, &mut |_, outcome| played.push(outcome.clone()));
    assert_eq!((unpacked.cast(), played), (prepare(&scenario).cast(), outcomes(&scenario, 10)));
}

#[test]
fn a_replay_follows_its_log_from_the_start_to_the_outcome() {
    let fight = prepare(&example("ford")).fight(BattleId { seed: 1, index: 3 });
    assert_eq!(fight.outcome, outcomes(&example("ford"), 4)[3]);
    let replay: Replay = serde_json::from_value(fight.replay).unwrap();
    assert_eq!(
        (replay.events.len(), replay.frames.last().unwrap().lines),
        (fight.log.len(), fight.log.len())
    );
    for frames in replay.frames.windows(2) {
        let mut units = frames[0].units.clone();
        for event in &replay.events[frames[0].lines..frames[1].lines] {
            if let (Some(unit), Some(&to)) = (event.unit, event.path.last()) {
                units[unit].at = to;
            } else if let (Some(target), Some(casualties)) = (event.target, event.casualties) {
                units[target].strength -= casualties;
            }
        }
        for (told, drawn) in units.iter().zip(&frames[1].units) {
            assert_eq!((told.at, told.strength), (drawn.at, drawn.strength));
            assert_eq!(drawn.status == Status::Eliminated, drawn.strength == 0);
        }
    }
}

#[test]
fn the_schema_describes_a_unit_and_requires_no_chart() {
    let mut generator = SchemaGenerator::default();
    let schema = WarLaw::new().schema(&mut generator).to_value();
    let definitions = Value::Object(generator.take_definitions(true));
    for chart in ["Charts", "Cover"] {
        assert!(
            definitions[chart]["properties"].is_object()
                && definitions[chart]["required"].is_null()
        );
    }
    let unit =
        schema["properties"]["units"]["additionalProperties"]["properties"].as_object().unwrap();
    assert!(unit.values().all(|field| field["description"].is_string()));
}
