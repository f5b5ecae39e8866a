//! The JSON Schema of scenario files, for editors, and those of requests and answers, for programs.

use std::path::PathBuf;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};
use warmath_core::table::merge;

use crate::expect::Expect;
use crate::rulesets::Rules;
use crate::{Answer, Error, Request, Warmath};

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct SharedKeys {
    /// Other files of definitions, relative to this one. This file's values override theirs.
    include: Option<OneOr<PathBuf, Vec<PathBuf>>>,
    /// Each side fields as many of its army as this buys: gold, as in 900, or "900 gold, 200 lumber, 20 food".
    budget: Option<warmath_core::Budget>,
    /// The field for each of your own column titles in the sheets and JSON arrays that are included, or "#" to skip one.
    columns: Option<std::collections::BTreeMap<String, String>>,
    /// What `warmath test` checks.
    expect: Option<Vec<Expect>>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct GameKeys {
    /// A folder of Warcraft III's own tables, relative to this file.
    game: Option<PathBuf>,
    /// A Warcraft III map, relative to this file.
    map: Option<PathBuf>,
    /// The patch of the built-in roster: "1.27" or "2.0".
    patch: Option<OneOr<String, f64>>,
    /// The tables that the map starts from, in place of its own choice: "melee" or "custom".
    data_set: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum OneOr<A, B> {
    One(A),
    Other(B),
}

impl Request {
    pub fn schema() -> Schema {
        SchemaSettings::draft2020_12().into_generator().into_root_schema_for::<Self>()
    }
}

impl Answer {
    pub fn schema() -> Schema {
        SchemaSettings::draft2020_12()
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<Self>()
    }
}

impl Warmath {
    /// The schema of scenarios that play the `rules` named, or any rules.
    pub fn schema(&self, rules: Option<&str>) -> Result<Value, Error> {
        let mut generator = SchemaGenerator::new(SchemaSettings::draft2020_12());
        let mut schema = json!({ "$schema": generator.settings().meta_schema });
        let body = match rules {
            Some(name) => self.schema_of(self.rules_named(name)?, &mut generator)?,
            None => self.schema_of_any(&mut generator)?,
        };
        allow_a_second_step(&mut generator);
        merge(&mut schema, body);
        merge(
            &mut schema,
            json!({ "title": "warmath scenario", "$defs": generator.take_definitions(true) }),
        );
        if let Ok(whole) = (&mut schema).try_into() {
            RecursiveTransform(describe_beside_link).transform(whole);
        }
        Ok(schema)
    }

    fn schema_of(&self, rules: &Rules, generator: &mut SchemaGenerator) -> Result<Value, Error> {
        let mut schema = self.ruleset(&rules.name)?.schema(generator).to_value();
        if let Some(name) = schema["$ref"].as_str().and_then(|link| link.rsplit('/').next()) {
            schema = generator.definitions()[name].clone();
        }
        let mut shared = vec![SharedKeys::json_schema(generator)];
        shared.extend(rules.takes_game.then(|| GameKeys::json_schema(generator)));
        for keys in shared {
            merge(&mut schema["properties"], keys.to_value()["properties"].take());
        }
        schema["properties"]["rules"] = json!({ "description": ABOUT_RULES, "const": rules.name });
        // A file may only define units, or take its sides from an include.
        schema["required"] = json!([]);
        Ok(schema)
    }

    /// `if` and `then` check a file against its own rules, and name the key that is wrong. Taplo never
    /// looks in them for completion or hover, so the same keys are offered again in a choice that any
    /// file satisfies.
    fn schema_of_any(&self, generator: &mut SchemaGenerator) -> Result<Value, Error> {
        let (mut checked, mut offered) = (Vec::new(), Vec::new());
        for rules in &self.rules {
            let (name, mut schema) =
                (format!("{}-scenario", rules.name), self.schema_of(rules, generator)?);
            schema["properties"]["rules"] = json!({});
            generator.definitions_mut().insert(name.clone(), schema);
            let link = json!({ "$ref": format!("#/$defs/{name}") });
            let is_chosen = json!({ "properties": { "rules": { "const": rules.name } }, "required": ["rules"] });
            checked.push(json!({ "if": is_chosen, "then": link }));
            offered.push(link);
        }
        let names: Vec<_> = self.rule_names().collect();
        let names =
            json!({ "properties": { "rules": { "description": ABOUT_RULES, "enum": names } } });
        checked.push(names.clone());
        offered.push(names);
        Ok(json!({ "type": "object", "allOf": checked, "anyOf": offered }))
    }
}

/// Taplo follows a `$ref` without reading what stands beside it, so a key's own description would not show.
/// The `anyOf` always holds. Without it, Taplo 0.10 runs out of memory on the `allOf`.
fn describe_beside_link(schema: &mut Schema) {
    if let Some(about) = schema.get("description").cloned()
        && let Some(link) = schema.remove("$ref")
    {
        schema.insert("allOf".into(), json!([{ "$ref": link }]));
        schema.insert("anyOf".into(), json!([{ "description": about }, { "$ref": link }]));
    }
}

/// In a list's table, Taplo steps into `items` twice. So each table is its own `items`, which checks nothing,
/// since a table is no list.
fn allow_a_second_step(generator: &mut SchemaGenerator) {
    for (name, definition) in generator.definitions_mut() {
        if definition["type"] == "object" {
            definition["items"] = json!({ "$ref": format!("#/$defs/{name}") });
        }
    }
}

const ABOUT_RULES: &str = "The rule system to play.";
