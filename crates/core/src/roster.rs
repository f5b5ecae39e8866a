//! Definitions, found by id or name, and extended by a scenario's own tables.

mod extension;

use std::sync::Arc;

use extension::Extension;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Checker, Path, Problem, Problems};

/// A kind of thing that a roster lists. Its id and name are the roster's business.
pub trait Definition: Serialize + DeserializeOwned + Default {
    /// The word for it in messages, such as "unit".
    const KIND: &'static str;

    /// Reports values that are out of range or contradict each other.
    fn check(&self, path: &Path, checker: &mut Checker);
}

/// Where a definition comes from. Where names repeat, the earliest of these wins.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Scenario,
    /// Made or changed by the map, or read from the user's own files.
    Map,
    /// Built in, or in the game's tables and open to a player.
    Stock,
    /// In the game's tables, but only met as a creep or in a campaign.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry<T> {
    pub id: String,
    pub name: String,
    pub origin: Origin,
    pub definition: T,
}

/// Cheap to clone: entries are shared.
#[derive(Clone, Debug, Default)]
pub struct Roster<T>(Vec<Arc<Listed<T>>>);

#[derive(Debug)]
struct Listed<T> {
    entry: Entry<T>,
    plain_id: String,
    plain_name: String,
}

impl<T> From<Entry<T>> for Listed<T> {
    fn from(entry: Entry<T>) -> Self {
        Self { plain_id: plain(&entry.id), plain_name: plain(&entry.name), entry }
    }
}

impl<T> FromIterator<Entry<T>> for Roster<T> {
    fn from_iter<I: IntoIterator<Item = Entry<T>>>(entries: I) -> Self {
        Self(entries.into_iter().map(|entry| Arc::new(entry.into())).collect())
    }
}

impl<T: Definition + Clone> Roster<T> {
    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.0.iter().map(|listed| &listed.entry)
    }

    /// The entry with exactly this id.
    pub fn get(&self, id: &str) -> Option<&Entry<T>> {
        self.iter().find(|entry| entry.id == id)
    }

    /// Finds an entry by id or name, in any letter case, singular or plural, or else by the last words of its name.
    pub fn find(&self, name: &str) -> Result<&Entry<T>, Problem> {
        let found = Some(self.matches(name))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| self.last_words_match(name));
        match found.as_slice() {
            [index] => Ok(&self.0[*index].entry),
            [] => Err(self.unknown(name)),
            several => Err(self.ambiguous(name, several)),
        }
    }

    /// The entries named, or all if none is.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Entry<T>>, Problems> {
        if names.is_empty() {
            return Ok(self.iter().collect());
        }
        let mut checker = Checker::default();
        let found = names.iter().filter_map(|name| checker.keep(self.find(name))).collect();
        checker.verdict().map(|()| found)
    }

    /// Adds the definitions in `tables`, which stand at `path`, as in `[units.NAME]`.
    ///
    /// A table starts from its `base`, else from the entry of its own name, else from the defaults.
    pub fn extended(
        &self,
        tables: &Map<String, Value>,
        path: &Path,
        origin: Origin,
    ) -> Result<Self, Problems> {
        let mut extension = Extension::new(self, tables, path, origin);
        let mut checker = Checker::default();
        for key in tables.keys() {
            checker.keep(extension.define(key, &mut Vec::new()));
        }
        checker.verdict().map(|()| extension.roster)
    }

    fn matches(&self, name: &str) -> Vec<usize> {
        if let Some(index) = self.iter().position(|entry| entry.id == name) {
            return vec![index];
        }
        self.best_named(name, |listed, spelling| {
            listed.plain_id == spelling || listed.plain_name == spelling
        })
    }

    /// As "headhunter" does for "Troll Headhunter".
    fn last_words_match(&self, name: &str) -> Vec<usize> {
        self.best_named(name, |listed, spelling| {
            let full = &listed.entry.name;
            listed.plain_name.ends_with(spelling)
                && full.match_indices(' ').any(|(space, _)| plain(&full[space..]) == spelling)
        })
    }

    fn best_named(&self, name: &str, is_named: impl Fn(&Listed<T>, &str) -> bool) -> Vec<usize> {
        let named = |spelling: &String| -> Vec<usize> {
            (0..self.0.len()).filter(|&index| is_named(&self.0[index], spelling)).collect()
        };
        let mut found =
            singulars(name).iter().map(named).find(|found| !found.is_empty()).unwrap_or_default();
        let first = found.iter().map(|&index| self.0[index].entry.origin).min();
        found.retain(|&index| Some(self.0[index].entry.origin) == first);
        found
    }

    fn unknown(&self, name: &str) -> Problem {
        let problem = Problem::unknown(T::KIND, name, self.iter().map(|entry| entry.name.as_str()));
        match problem.help {
            None if T::KIND == "unit" => problem.help("`warmath units` lists them all"),
            _ => problem,
        }
    }

    fn ambiguous(&self, name: &str, indices: &[usize]) -> Problem {
        let ids: Vec<_> =
            indices.iter().take(12).map(|&index| format!("`{}`", self.0[index].entry.id)).collect();
        Problem::new(format!("`{name}` could be any of {} {}s", indices.len(), T::KIND))
            .help(format!("use an id: {}", ids.join(", ")))
    }
}

/// Lays `changes` over `value`, table by table. `false` removes a table, as in `weapon2 = false`.
pub fn merge(value: &mut Value, changes: Value) {
    match (value, changes) {
        (Value::Object(table), Value::Object(changes)) => {
            for (key, change) in changes {
                match table.get_mut(&key) {
                    Some(old @ (Value::Object(_) | Value::Null)) if change == false => {
                        *old = Value::Null
                    }
                    Some(old) => merge(old, change),
                    None => drop(table.insert(key, change)),
                }
            }
        }
        (value, changes) => *value = changes,
    }
}

/// The schema of a section such as `units`, for `#[schemars(schema_with = "…")]`.
pub fn section_schema<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let mut table = T::json_schema(generator).to_value();
    table["properties"]["base"] =
        json!({ "type": "string", "description": "The definition to inherit from." });
    table["properties"]["name"] =
        json!({ "type": "string", "description": "The name shown in results." });
    json_schema!({ "type": "object", "additionalProperties": table })
}

/// Lower case, without spaces, hyphens, underscores or apostrophes.
fn plain(name: &str) -> String {
    name.chars()
        .filter(|&letter| !letter.is_whitespace() && !"-_'’".contains(letter))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The plain name, then what it could be the plural of, as in "druids of the claw".
fn singulars(name: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 6] =
        [("s", ""), ("es", ""), ("men", "man"), ("ies", "y"), ("ves", "f"), ("ice", "ouse")];
    let name = name.to_lowercase().replace(['_', '-'], " ");
    let (head, tail) = name.split_at(name.find(" of ").or(name.find(" (")).unwrap_or(name.len()));
    let guesses = ENDINGS.iter().filter_map(|(plural, singular)| {
        Some(format!("{}{singular}{tail}", head.trim_end().strip_suffix(plural)?))
    });
    std::iter::once(plain(&name)).chain(guesses.map(|guess| plain(&guess))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Unit {
        hp: u32,
        armor: u32,
    }

    impl Definition for Unit {
        const KIND: &'static str = "unit";

        fn check(&self, path: &Path, checker: &mut Checker) {
            checker.within(path, "armor", self.armor, 0..=10);
        }
    }

    fn stock() -> Roster<Unit> {
        [
            ("hfoo", "Footman", Origin::Stock),
            ("edoc", "Druid of the Claw", Origin::Stock),
            ("Hpal", "Paladin", Origin::Stock),
            ("Hart", "Paladin", Origin::Other),
            ("nwlf", "Wolf", Origin::Other),
            ("nwlg", "Wolf", Origin::Other),
        ]
        .into_iter()
        .map(|(id, name, origin)| Entry {
            id: id.into(),
            name: name.into(),
            origin,
            definition: Unit { hp: 420, armor: 2 },
        })
        .collect()
    }

    fn extend(tables: Value) -> Result<Roster<Unit>, Problems> {
        stock().extended(tables.as_object().unwrap(), &"units".into(), Origin::Scenario)
    }

    #[test]
    fn names_match_in_any_case_and_number() {
        for (name, id) in [
            ("FOOTMEN", "hfoo"),
            ("HFOO", "hfoo"),
            ("druids of the claw", "edoc"),
            ("paladins", "Hpal"),
            ("claw", "edoc"),
        ] {
            assert_eq!(stock().find(name).unwrap().id, id);
        }
    }

    #[test]
    fn an_ambiguous_name_lists_the_ids() {
        assert_eq!(stock().find("wolves").unwrap_err().help.unwrap(), "use an id: `nwlf`, `nwlg`");
    }

    #[test]
    fn an_heir_sees_changes_to_its_base_in_any_order() {
        let roster =
            extend(json!({ "captain": { "base": "hfoo", "armor": 5 }, "footman": { "hp": 500 } }))
                .unwrap();
        assert_eq!(roster.find("captain").unwrap().definition, Unit { hp: 500, armor: 5 });
        assert_eq!(roster.get("hfoo").unwrap().definition, Unit { hp: 500, armor: 2 });
    }

    #[test]
    fn a_circle_of_bases_is_reported_once() {
        let problems = extend(json!({ "a": { "base": "b" }, "b": { "base": "a" } })).unwrap_err();
        assert_eq!(
            problems.to_string(),
            "units.b.base: `base` goes in a circle: a -> b -> a (remove `base` from one of them)"
        );
    }

    #[test]
    fn values_are_checked_at_their_place() {
        assert_eq!(
            extend(json!({ "footman": { "armor": 11 } })).unwrap_err().0[0].path,
            "units.footman.armor".into()
        );
    }
}
