//! A mudlib's own constants (M124).

use serde_json::{Map, Value, json};
use warmath_mud::{Revision, Settings};

/// Under the library's root. The second overrides the first.
pub const FILES: [&str; 2] = ["adm/etc/default.lpml", "adm/etc/config.lpml"];

/// The settings that a configuration file gives, as a scenario writes them.
pub fn read(configuration: &Value) -> Map<String, Value> {
    let (usual, mut settings) = (json!(Settings::default()), Map::new());
    let combat = &configuration["COMBAT"];
    for (key, value) in [configuration, combat].into_iter().filter_map(Value::as_object).flatten() {
        let key = key.to_lowercase();
        let value = match (&*key, &usual[&key], value) {
            (_, _, Value::Null) => continue,
            ("currency", _, Value::Array(coins)) => {
                coins.iter().map(|it| (it[0].as_str().unwrap_or_default(), it[1].clone())).collect()
            }
            (_, Value::Bool(_), flag) => json!(*flag != 0),
            (_, Value::Number(_), _) | ("default_race", ..) => value.clone(),
            _ => continue,
        };
        settings.insert(key, value);
    }
    // Only the later revision's damage reads this constant.
    if !combat["BASE_DAMAGE"].is_null() {
        settings.insert("revision".into(), json!(Revision::Later));
    }
    settings
}
