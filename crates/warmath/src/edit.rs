//! Changes to a scenario's text that leave the rest of it as it was, byte for byte.
//!
//! No comment is deleted, and none moves to another value's line: that of a removed line stays in its place.
//!
//! ```
//! use warmath::edit::{Edit, apply};
//!
//! let text = "[units.footman] # the garrison\nhp = 420 # too low?\narmor = 3 # a guess\n";
//! let edits = [Edit::set("units.footman.hp", 500), Edit::remove("units.footman.armor")];
//! assert_eq!(apply(text, edits)?, "[units.footman] # the garrison\nhp = 500 # too low?\n# a guess\n");
//! # Ok::<(), warmath::Error>(())
//! ```

mod layout;
mod text;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use warmath_core::army::{self, Term};
use warmath_core::{Path, Problem};

use self::text::Text;
use crate::Error;
use crate::document::assignment;

/// Sets the value at `path`, or with no value removes it. The index past a list's end adds to the list.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub path: Vec<String>,
    #[serde(default)]
    pub value: Value,
    /// In place of `value`: TOML, or else text, as `--set` takes it.
    pub typed: Option<String>,
}

impl Edit {
    pub fn set(path: impl Into<Path>, value: impl Into<Value>) -> Self {
        Self { path: path.into().0, value: value.into(), typed: None }
    }

    pub fn remove(path: impl Into<Path>) -> Self {
        Self::set(path, Value::Null)
    }
}

/// Makes the edits in order. An army written as a string can be edited as the list that it stands for.
pub fn apply(text: &str, edits: impl IntoIterator<Item = Edit>) -> Result<String, Error> {
    const DEEPEST: usize = 16;
    let mut text = Text::new(text).ok_or_else(|| {
        Problem::new("text that is not TOML cannot be changed").help("mend the text first")
    })?;
    for Edit { path, value, typed } in edits {
        let value = match typed {
            Some(typed) => assignment("value", &format!("value={typed}"))?.1,
            None => without_nulls(value),
        };
        let done = (1..=DEEPEST).contains(&path.len()).then(|| change(&mut text, &path, &value));
        let refused = || Problem::new(format!("`{}` cannot be changed here", path.join(".")));
        done.flatten().ok_or_else(refused)?;
    }
    Ok(text.into_string())
}

/// A document as the text of a scenario file.
pub fn written(rules: &str, document: &Value) -> Result<String, Error> {
    let sections = (document.as_object().into_iter().flatten())
        .filter(|(_, value)| value.as_object().is_none_or(|it| !it.is_empty()))
        .map(|(key, value)| Edit::set(Path(vec![key.clone()]), value.clone()));
    apply("", [Edit::set("rules", rules)].into_iter().chain(sections))
}

/// `None` if there is no such place.
fn change(text: &mut Text, path: &[String], value: &Value) -> Option<()> {
    if let [sides, _, army, _, ..] = path
        && (&**sides, &**army) == ("sides", "army")
        && let Some(Value::String(army)) = text.get(&path[..3])
    {
        // It stays a string for as long as a string can say it.
        let mut list = Text::new("")?;
        list.set(&path[..3], &entries(army).unwrap_or(json!([])))?;
        change(&mut list, path, value)?;
        let list = list.get(&path[..3])?;
        let words = list.as_array()?.iter().map(term).collect::<Vec<_>>().join(", ");
        let army = if entries(&words).as_ref() == Some(list) { &words.into() } else { list };
        return text.set(&path[..3], army);
    }
    if value.is_null() { text.reset(path) } else { text.set(path, value) }
}

fn entries(army: &str) -> Option<Value> {
    Some(army::parse(army).ok()?.iter().map(Term::to_value).collect())
}

fn term(entry: &Value) -> String {
    let level = entry.get("level").map(|level| format!("level {level} ")).unwrap_or_default();
    let count = entry["count"].as_u64().unwrap_or(1);
    format!("{count} {level}{}", entry["unit"].as_str().unwrap_or_default())
}

/// TOML has no way to write them.
fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(list) => {
            list.into_iter().filter(|it| !it.is_null()).map(without_nulls).collect()
        }
        Value::Object(table) => (table.into_iter().filter(|(_, it)| !it.is_null()))
            .map(|(key, it)| (key, without_nulls(it)))
            .collect(),
        plain => plain,
    }
}
