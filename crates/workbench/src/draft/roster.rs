//! The definitions that a picker offers, each in brief.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath::Error;
use warmath::core::roster::{Origin, Section};
use warmath::core::table::flatten;
use warmath::core::{Model, Sheet};

use super::Draft;
use super::form::mended;
use crate::Workbench;

#[derive(Deserialize, JsonSchema)]
pub struct RosterQuery {
    #[serde(flatten)]
    draft: Draft,
    /// Unless given, `units`.
    section: Option<String>,
    /// Only the definitions that have this field.
    having: Option<String>,
    suggested_by: Option<Suggestion>,
}

/// Suggests the definitions that these units list under this key, as a hero does its `skills`.
#[derive(Deserialize, JsonSchema)]
struct Suggestion {
    units: Vec<String>,
    key: String,
}

#[derive(Serialize, JsonSchema)]
pub struct RosterEntry {
    id: String,
    name: String,
    /// What to call it in a scenario.
    word: String,
    origin: Origin,
    is_suggested: bool,
    /// A few values that tell it from the others.
    facts: Map<String, Value>,
}

/// Every definition of one section.
pub fn roster(bench: &Workbench, query: RosterQuery) -> Result<Vec<RosterEntry>, Error> {
    let loaded = query.draft.load(bench)?;
    let (model, key) = (mended(&loaded)?, query.section.as_deref().unwrap_or("units"));
    let Some(section) = model.section(key) else { return Ok(Vec::new()) };
    // A unit that cannot be worked out is still offered, with its fields alone.
    let sheets = if key == "units" { model.units(&[]).unwrap_or_default() } else { Vec::new() };
    let sheets: BTreeMap<_, _> = sheets.iter().map(|sheet| (&*sheet.id, sheet)).collect();
    let suggested = query.suggested_by.map(|it| it.among(&model, section)).unwrap_or_default();

    let (mut entries, mut fields) = (Vec::new(), Vec::new());
    for id in section.ids() {
        let Value::Object(mut table) = section.fields(id) else { continue };
        if query.having.as_ref().is_some_and(|key| table.get(key).is_none_or(Value::is_null)) {
            continue;
        }
        let name = table.shift_remove("name").and_then(|it| Some(it.as_str()?.to_owned()));
        let name = name.unwrap_or_default();
        let origin = sheets.get(id).map(|it| it.origin).or(section.source(id));
        entries.push(RosterEntry {
            id: id.into(),
            word: word_for(section, id, &name).into(),
            name,
            origin: origin.unwrap_or(Origin::Stock),
            is_suggested: suggested.contains(id),
            facts: Map::new(),
        });
        fields.push(flatten(&table));
    }
    let figures: Vec<_> = (entries.iter())
        .map(|entry| sheets.get(&*entry.id).map(|sheet| figures(sheet)).unwrap_or_default())
        .collect();
    let (of_fields, of_figures) = (telling(&fields), telling(&figures));
    for ((entry, fields), figures) in entries.iter_mut().zip(of_fields).zip(of_figures) {
        entry.facts = fields.into_iter().take(if sheets.is_empty() { 4 } else { 2 }).collect();
        // `lowest_level` adds nothing to `level`.
        let is_new = |(key, _): &(String, Value)| !entry.facts.keys().any(|it| key.ends_with(it));
        let figures: Vec<_> = figures.into_iter().filter(is_new).take(4).collect();
        entry.facts.extend(figures);
    }
    Ok(entries)
}

/// Its name, or its id if the name could mean another.
pub fn word_for<'a>(section: &dyn Section, id: &'a str, name: &'a str) -> &'a str {
    if !name.is_empty() && section.id(name) == Ok(id) { name } else { id }
}

fn figures(sheet: &Sheet) -> Map<String, Value> {
    let (hero, gold) = (sheet.traits.hero.into(), sheet.traits.price.gold.into());
    let traits = [("hero".to_owned(), hero), ("gold".to_owned(), gold)];
    traits.into_iter().chain(flatten(&sheet.derived)).collect()
}

/// Each row without its blank values, its lists, its long texts, and what all the rows share.
fn telling(rows: &[Map<String, Value>]) -> Vec<Map<String, Value>> {
    const LONGEST: usize = 24;
    let is_brief = |value: &Value| match value {
        Value::String(text) => (1..=LONGEST).contains(&text.len()),
        Value::Number(number) => number.as_f64() != Some(0.0),
        _ => *value == true,
    };
    let is_shared =
        |key: &str, value| rows.len() > 1 && rows.iter().all(|it| it.get(key) == Some(value));
    let tell = |row| {
        let told = Map::iter(row).filter(|&(key, value)| is_brief(value) && !is_shared(key, value));
        told.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    rows.iter().map(tell).collect()
}

impl Suggestion {
    fn among<'a>(&self, model: &Model, section: &'a dyn Section) -> BTreeSet<&'a str> {
        let ids = self.units.iter().filter_map(|word| model.section("units")?.id(word).ok());
        let parameters = ids.flat_map(|id| model.parameters_of("units", id));
        let lists = parameters.filter(|it| it.field.rsplit('.').next() == Some(&self.key));
        let words = lists.flat_map(|it| it.value.as_array().cloned().unwrap_or_default());
        words.filter_map(|word| section.id(word.as_str()?).ok()).collect()
    }
}
