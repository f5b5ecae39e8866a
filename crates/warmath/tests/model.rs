//! The model of each built-in ruleset, against the documents that say the same.

use serde_json::{Value, json};
use warmath::core::roster::Origin;
use warmath::core::table::set;
use warmath::core::{Model, Parameter, Path, Scenario, ValueKind};
use warmath::{Loaded, Subject, Warmath};

fn example(name: &str) -> Loaded {
    let file = format!("{}/../../examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Warmath::new().load(&Subject::file(file)).unwrap()
}

fn outcome(scenario: Box<dyn Scenario>) -> Value {
    let mut outcome = Value::Null;
    scenario.play(1, 0..1, &mut |_, played| outcome = json!(played));
    outcome
}

#[test]
fn a_variant_is_the_document_with_that_value_changed() {
    for name in ["wc3/mirror", "wc3/waves", "mud/party", "warlaw/ford"] {
        let loaded = example(name);
        let model = loaded.model().unwrap();
        let groups = model.scenario().unwrap().cast().groups.clone();
        let of_units = groups.iter().flat_map(|group| model.parameters_of("units", &group.id));
        let numbers = of_units.chain(model.general_parameters()).filter(|it| it.number().is_some());
        // The charts alone have thousands, and a list in a stock definition can only be replaced whole.
        let is_plain = |it: &Parameter| {
            !it.path.starts_with("charts") && !it.field.contains(".0.")
                || it.path.starts_with("sides")
        };
        for parameter in numbers.filter(is_plain).step_by(3) {
            let (mut path, value) =
                (Path::parse(&parameter.path), parameter.at(parameter.number().unwrap() + 1.0));
            let variant = model.with([(path.clone(), value.clone())]);
            if let Some(section) = model.section(&path.0[0]) {
                path.0[1] = section.key(&path.0[1]).into();
            }
            let mut document = loaded.document().clone();
            set(&mut document, &path, value).unwrap();
            let afresh = loaded.ruleset.prepare(&document).ok().map(outcome);
            assert_eq!(
                variant.and_then(|it| it.scenario()).ok().map(outcome),
                afresh,
                "{name}: {path}"
            );
        }
    }
}

#[test]
fn a_models_document_opens_as_the_same_model() {
    for name in ["wc3/mirror", "mud/party", "warlaw/ford"] {
        let loaded = example(name);
        let unit = loaded.prepare().unwrap().cast().groups[0].id.clone();
        let changed = loaded
            .model()
            .unwrap()
            .with([(Path::from("units").join(unit).join("level"), json!(6))])
            .unwrap();
        let reopened = Model::open(loaded.ruleset.clone(), &changed.document(), None).unwrap();
        assert_eq!(changed.changes_to(&reopened), []);
        assert_eq!(loaded.model().unwrap().changes_to(&reopened).len(), 1);
    }
}

#[test]
fn a_parameter_has_its_kind_range_value_and_origin() {
    let loaded = example("wc3/heroes");
    let model = loaded.model().unwrap().with([("units.footman.armor".into(), json!(5))]).unwrap();
    let found = |path| {
        let Parameter { label, kind, range, value, origin, .. } = model.parameter(path).unwrap();
        (label, kind, range.map(|[least, _]| least), value, origin)
    };
    use {Origin::*, ValueKind::*};
    assert_eq!(
        found("units.footmen.hp"),
        ("Footman hp".into(), Whole, Some(1.0), json!(420.0), Stock)
    );
    assert_eq!(
        found("units.hfoo.armor"),
        ("Footman armor".into(), Real, Some(-1e12), json!(5.0), Scenario)
    );
    assert_eq!(
        found("sides.0.army.0.level"),
        ("Paladin level".into(), Whole, Some(1.0), json!(4), Scenario)
    );
    assert_eq!(found("units.grunt.weapon.damage").1, Roll);
    assert_eq!(found("abilities.storm bolt.data_a.1").3, json!(225.0));
    let all = model.parameters();
    for section in ["units.", "abilities.", "upgrades.", "items.", "settings.", "field.", "sides."]
    {
        assert!(all.iter().any(|it| it.path.starts_with(section)), "{section}");
    }
}

#[test]
fn one_level_of_an_ability_can_change_alone() {
    let loaded = example("wc3/heroes");
    let variant =
        loaded.model().unwrap().with([("abilities.AHtb.data_a.1".into(), json!(7))]).unwrap();
    assert_eq!(
        variant.parameter("abilities.AHtb.data_a").unwrap().value,
        json!([100.0, 7.0, 350.0])
    );
}

#[test]
fn a_unit_has_its_price_research_and_roles() {
    let loaded = example("wc3/heroes");
    let traits = |name| loaded.model().unwrap().unit(name).unwrap().traits;
    assert_eq!(
        json!(traits("rifleman").price),
        json!({ "gold": 205.0, "lumber": 30.0, "food": 3.0 })
    );
    assert_eq!(traits("crypt fiend").research, ["Rubu", "Ruwb"]);
    assert!(traits("paladin").hero && traits("hwat").summoned && !traits("guard tower").mobile);
}

#[test]
fn a_variant_owes_nothing_to_those_prepared_before_it() {
    let loaded = example("wc3/heroes");
    let model = loaded.model().unwrap();
    let changes = [
        ("units.hfoo.hp", json!(900)),
        ("units.hfoo.abilities", json!(["Bloodlust"])),
        ("units.Hpal.hero.skills", json!(["Holy Light"])),
        ("units.ogru.armor", json!(9)),
    ];
    let play = |model: &Model, (path, value): &(&str, Value)| {
        model.with([(Path::parse(path), value.clone())]).unwrap().scenario().ok().map(outcome)
    };
    for change in &changes {
        let untouched = Model::open(loaded.ruleset.clone(), &model.document(), None).unwrap();
        assert_eq!(play(model, change), play(&untouched, change), "{change:?}");
    }
}
