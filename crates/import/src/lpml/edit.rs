//! Changes to LPML or JSON that leave the rest of the text as it was, comments included.

use std::path::Path;

use serde_json::{Value, json};
use warmath_core::Problem;

use super::parser::{Span, spans};
use super::{is_key, mob};
use crate::files::Files;

/// How keys are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Lpml,
    Json,
}

/// The text of `file` with `value` at `path`, and the tables that lead there.
pub fn set(
    text: &str,
    file: &Path,
    root: &Path,
    files: &dyn Files,
    dialect: Dialect,
    path: &[String],
    value: &Value,
) -> Result<String, Problem> {
    let spans = spans(text, file, root, files).map_err(|it| it.problem)?;
    // In LPML, a key's spaces may be written as underscores.
    let leads_to = |span: &Span, depth: usize| {
        span.path.len() == depth
            && span.path.iter().zip(path).all(|(written, key)| {
                written == key || dialect == Dialect::Lpml && is_key(written, key)
            })
    };
    let found =
        (0..=path.len()).rev().find_map(|depth| spans.iter().rfind(|it| leads_to(it, depth)));
    let found = found.expect("the whole value has a span");
    let nested =
        |keys: &[String]| keys.iter().rev().fold(value.clone(), |inner, key| json!({ key: inner }));
    let (rest, range) = (&path[found.path.len()..], found.range.clone());
    let mut new = text.to_owned();
    if !rest.is_empty() && text.as_bytes().get(range.start + 1) == Some(&b'#') {
        let problem =
            Problem::new(format!("`{}` includes this value from another file", file.display()));
        return Err(problem.help("change that file"));
    }
    let Some((key, rest)) = rest.split_first().filter(|_| text[range.clone()].starts_with('{'))
    else {
        new.replace_range(range, &written(&nested(rest), dialect));
        return Ok(new);
    };
    let member = member(key, &nested(rest), dialect);
    let last = spans
        .iter()
        .rfind(|it| it.path.len() == found.path.len() + 1 && range.contains(&it.range.start));
    let (close, after_last) = (range.end - 1, last.map_or(range.start + 1, |it| it.range.end));
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    match last {
        // Where the closing brace has a line to itself, so does the new member, and no comment moves.
        Some(last) if text[line_start(close)..close].trim().is_empty() => {
            let line = &text[line_start(last.range.start)..];
            let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let comma = if last.has_comma { "," } else { "" };
            new.insert_str(line_start(close), &format!("{indent}{member}{comma}{newline}"));
            new.insert_str(after_last, if last.has_comma { "" } else { "," });
        }
        Some(_) => new.insert_str(after_last, &format!(", {member}")),
        None if text[after_last..close].trim().is_empty() => new.insert_str(after_last, &member),
        None => new.insert_str(after_last, &format!("{member},")),
    }
    Ok(new)
}

fn member(key: &str, value: &Value, dialect: Dialect) -> String {
    let is_bare =
        dialect == Dialect::Lpml && key.chars().all(|it| it.is_ascii_alphabetic() || it == ' ');
    let key = if is_bare { key.into() } else { json!(key).to_string() };
    format!("{key}: {}", written(value, dialect))
}

fn written(value: &Value, dialect: Dialect) -> String {
    match value {
        Value::Array(items) => {
            format!(
                "[{}]",
                items.iter().map(|it| written(it, dialect)).collect::<Vec<_>>().join(", ")
            )
        }
        Value::Object(table) => {
            let members = table.iter().map(|(key, value)| member(key, value, dialect));
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        // Otherwise it would be an include.
        Value::String(text) if dialect == Dialect::Lpml && text.starts_with('#') => {
            value.to_string().replacen('#', "\\#", 1)
        }
        _ => value.to_string(),
    }
}

/// Where a mob file that has these `keys` keeps the value at `path` in a unit, and what it writes there.
/// `None` if it has no such place.
pub fn mob_key(keys: &Value, path: &[String], unit: &Value) -> Option<(Vec<String>, Value)> {
    let (field, value) = (path.first()?, &unit[path.first()?]);
    let whole =
        |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
    let is_written =
        |key: &&str| keys.as_object().is_some_and(|it| it.keys().any(|it| is_key(it, key)));
    let key = mob::keys_of(field).filter(is_written).last().or(mob::keys_of(field).next())?;
    let inner = |name: &String| vec![key.into(), name.clone()];
    Some(match (key, path.get(1)) {
        ("coins", Some(coin)) => {
            (inner(coin), json!([value[coin]["count"], value[coin]["chance"]]))
        }
        ("skills", Some(skill)) => (inner(skill), value[skill].clone()),
        ("loot", _) => {
            let drops = value.as_array()?.iter().map(|drop| json!([drop["item"], drop["chance"]]));
            (vec![key.into()], drops.collect())
        }
        ("level", _) => {
            let range = value.as_str().and_then(warmath_core::range::ends);
            (vec![key.into()], range.map(|it| json!(it)).or(value.as_f64().map(whole))?)
        }
        _ => (vec![key.into()], value.clone()),
    })
}

/// The same for the file of a weapon or of armour, and the value at `path` in an item.
pub fn item_key(keys: &Value, path: &[String], item: &Value) -> Option<(Vec<String>, Value)> {
    let (table, field) = (path.first()?, path.get(1)?);
    let key = match (&**table, &**field) {
        ("weapon", "type" | "hands" | "dc") | ("armor", "slot" | "ac") => field.as_str(),
        ("armor", "defense") if keys["defense"].is_null() => "defence",
        ("armor", "defense") => field,
        _ => return None,
    };
    Some((vec![key.into()], item[table][field].clone()))
}
