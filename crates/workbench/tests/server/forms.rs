use serde_json::{Value, json};
use warmath::Warmath;

use crate::client::Client;

fn draft(text: &str) -> Value {
    json!({ "file": "fight.toml", "text": text })
}

#[test]
fn every_rulesets_starter_has_values_pickers_and_figures() {
    let (client, warmath) = (Client::new(), Warmath::new());
    for name in warmath.rule_names() {
        let rules = client.result("rules", json!({ "name": name }));
        let draft = draft(rules["starter"].as_str().unwrap());
        let unit = client.result("edit", json!({ "draft": draft }))["cast"]["groups"][0].take();
        let definition = json!({ "section": "units", "word": unit["id"] });
        let query =
            json!({ "draft": draft, "definition": definition, "entry": [0, 0], "mentions": [] });
        let form = client.result("form", query);
        assert_ne!(form["parameters"], json!([]), "{name}");
        assert_eq!(form["definition"]["identity"]["name"], unit["name"], "{name}");
        assert_ne!(form["definition"]["parameters"], json!([]), "{name}");
        assert_ne!(form["definition"]["figures"], json!({}), "{name}");
        let roster = client.result("roster", draft);
        assert!(roster.as_array().unwrap().iter().any(|it| it["id"] == unit["id"]), "{name}");
    }
}

#[test]
fn values_beside_refused_ones_are_still_told() {
    let text = "rules = 'wc3'\nsettings.time_limit = 77\nfield.cell = 1\nsides = [{ army = [{ unit = 7 }] }]\n\
                [units.footman]\nhp = -5\narmor = 9\nweapon.range = 'far'\nwings = 2\n";
    let definition = json!({ "section": "units", "word": "footmen" });
    let query = json!({ "draft": draft(text), "definition": definition, "mentions": [] });
    let form = Client::new().result("form", query);
    let value = |list: &Value, path: &str| {
        list.as_array().unwrap().iter().find(|it| it["path"] == path).unwrap()["value"].as_f64()
    };
    assert_eq!(value(&form["parameters"], "settings.time_limit"), Some(77.0));
    assert_eq!(value(&form["definition"]["parameters"], "units.hfoo.armor"), Some(9.0));
    assert_eq!(form["definition"]["identity"]["key"], "footman");
    assert_eq!(form["definition"]["figures"], json!({}));
}

#[test]
fn the_deeds_of_a_replays_units_add_up_to_its_outcome() {
    let (client, warmath) = (Client::new(), Warmath::new());
    for name in ["wc3", "mud", "warlaw"] {
        let subject = draft(&warmath.ruleset(name).unwrap().starter());
        let ask = json!({ "subject": subject, "ask": { "fight": { "battle": 3 } } });
        let told = client.result("ask", ask)["answer"].take();
        let deeds = told["replay"]["deeds"].as_array().unwrap();
        for (group, losses) in told["outcome"]["groups"].as_array().unwrap().iter().enumerate() {
            for key in ["damage_dealt", "kills"] {
                let own = deeds.iter().filter(|it| it["group"] == group);
                let sum: f64 = own.map(|it| it[key].as_f64().unwrap()).sum();
                assert!((sum - losses[key].as_f64().unwrap()).abs() < 1e-6, "{name} {group} {key}");
            }
        }
    }
}
