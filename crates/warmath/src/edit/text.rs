//! A TOML text that is changed by splicing. A library that writes the whole document again would regroup
//! dotted keys, change line endings, and drop the comments that it files under a removed key.

use std::ops::Range;

use serde_json::{Value, json};
use toml_writer::{ToTomlKey, ToTomlValue};

use super::layout::{Entry, Kind, Layout};

/// Tables this near the top get a `[header]`, and deeper keys are dotted.
const HEADED: usize = 2;
const SPACE: [char; 2] = [' ', '\t'];

/// Every method gives `None` where TOML has no such place.
pub struct Text {
    text: String,
    data: Value,
    layout: Layout,
}

impl Text {
    pub fn new(text: &str) -> Option<Self> {
        Some(Self { data: toml::from_str(text).ok()?, layout: Layout::of(text), text: text.into() })
    }

    pub fn into_string(self) -> String {
        self.text
    }

    pub fn get(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(&self.data, |value, key| match value {
            Value::Array(list) => list.get(key.parse::<usize>().ok()?),
            _ => value.get(key),
        })
    }

    /// Changes only the parts that differ.
    pub fn set(&mut self, path: &[String], new: &Value) -> Option<()> {
        match (self.get(path).cloned(), new) {
            (Some(old), _) if old == *new => Some(()),
            (Some(Value::Object(old)), Value::Object(new)) => {
                new.iter().try_for_each(|(key, value)| self.set(&below(path, key), value))?;
                let mut gone = old.keys().filter(|key| !new.contains_key(*key));
                gone.try_for_each(|key| self.remove(&below(path, key)))
            }
            (Some(Value::Array(old)), Value::Array(list))
                if self.layout.at(path).is_some() || is_of_tables(new) =>
            {
                self.set_list(path, &old, list)
            }
            (Some(_), _) => match self.layout.at(path).filter(|it| it.kind != Kind::Header) {
                Some(entry) => {
                    let new = if entry.kind == Kind::Line { spread(new) } else { inline(new) };
                    self.splice(entry.value_start..entry.span.end, &new)
                }
                None if self.get(&path[..path.len() - 1])?.is_array() => None,
                None => self.remove(path).and_then(|()| self.set(path, new)),
            },
            (None, _) => self.add(path, new),
        }
    }

    /// Items that stay keep their lines, and so their comments.
    fn set_list(&mut self, path: &[String], mut old: &[Value], new: &[Value]) -> Option<()> {
        for (index, wanted) in new.iter().enumerate() {
            let place = below(path, index);
            let is_spare = |item: &Value| !new[index..].contains(item);
            while old.first().is_some_and(is_spare) && old.contains(wanted) {
                self.remove(&place)?;
                old = &old[1..];
            }
            match old.split_first() {
                Some((first, rest)) if first == wanted || is_spare(first) => {
                    self.set(&place, wanted)?;
                    old = rest;
                }
                _ => self.insert_in_list(path, index, wanted)?,
            }
        }
        old.iter().try_for_each(|_| self.remove(&below(path, new.len())))
    }

    /// Removes a value, and the tables that this leaves with neither keys nor comments.
    pub fn reset(&mut self, path: &[String]) -> Option<()> {
        let parent = &path[..path.len() - 1];
        if self.get(path).is_none() {
            return self.get(parent).is_none_or(|it| !it.is_array()).then_some(());
        }
        self.remove(path)?;
        for table in (1..path.len()).rev().map(|length| &path[..length]) {
            let is_listed = self.get(&table[..table.len() - 1]).is_some_and(Value::is_array);
            if self.get(table) == Some(&json!({})) && !is_listed && !self.is_commented(table) {
                self.remove(table)?;
            }
        }
        Some(())
    }

    /// Whether a comment stands on the entry's lines, or right above or below them.
    fn is_commented(&self, path: &[String]) -> bool {
        self.layout.at(path).is_some_and(|entry| {
            let above = self.line_start(self.line_start(entry.span.start).saturating_sub(1));
            let below = self.line_end(self.next_line(entry.span.end));
            self.layout.comments_in(above..below).next().is_some()
        })
    }

    fn remove(&mut self, path: &[String]) -> Option<()> {
        // From the last, since what follows a removed list item takes its path.
        for index in (0..self.layout.under(path).len()).rev() {
            let entry = self.layout.under(path)[index];
            let mut span = entry.span.start..entry.comma_end.unwrap_or(entry.span.end);
            if entry.kind == Kind::Item {
                let before = self.text[..span.start].trim_end_matches(SPACE);
                let after = self.text[span.end..].trim_start_matches(SPACE);
                if entry.comma_end.is_none() && before.ends_with(',') {
                    span.start = before.len() - 1;
                } else if after.starts_with(['\r', '\n', '#']) && !self.starts_line(span.start) {
                    span.start = before.len();
                } else {
                    span.end = self.text.len() - after.len();
                }
            }
            self.splice(span, "")?;
        }
        Some(())
    }

    /// Sets a value that the text does not have.
    fn add(&mut self, path: &[String], new: &Value) -> Option<()> {
        let known = (0..path.len()).rfind(|&length| self.get(&path[..length]).is_some())?;
        let (parent, rest) = path.split_at(known);
        match self.get(parent)? {
            Value::Object(_) => self.add_key(path, known, new),
            Value::Array(list) if rest == [list.len().to_string()] => {
                self.insert_in_list(parent, list.len(), new)
            }
            Value::Array(_) => None,
            _ => self.set(parent, &rest.iter().rfold(new.clone(), |it, key| json!({ key: it }))),
        }
    }

    /// The first `known` keys of `path` lead to a table that exists.
    fn add_key(&mut self, path: &[String], known: usize, new: &Value) -> Option<()> {
        let holder = (1..=known).rev().find_map(|length| self.layout.at(&path[..length])).cloned();
        let depth = holder.as_ref().map_or(0, |it| it.path.len());
        let key = dotted(&path[depth..]);
        let siblings = self.children(&path[..depth]);
        let closest = siblings.iter().max_by_key(|it| shared(&it.path, path)).copied().cloned();
        if let Some(brackets) = holder.as_ref().filter(|it| it.kind != Kind::Header) {
            return self.insert_item(brackets, closest, &format!("{key} = {}", inline(new)));
        }
        let is_dotted = closest.as_ref().is_some_and(|it| shared(&it.path, path) > depth);
        // A table that is only implied by the headers below it cannot be reached by a dotted key.
        let headed = (path.len() - 1).min(HEADED).max(known);
        match new {
            Value::Object(table) if !table.is_empty() && path.len() <= HEADED && !is_dotted => {
                table.iter().try_for_each(|(key, value)| self.add(&below(path, key), value))
            }
            Value::Array(list) if path.len() == 1 && is_of_tables(new) => (list.iter().enumerate())
                .try_for_each(|(index, table)| self.insert_in_list(path, index, table)),
            _ if headed > depth && !is_dotted => {
                let (header, key) = (self.header_keys(&path[..headed]), dotted(&path[headed..]));
                self.insert_section(&path[..known], &format!("[{header}]\n{key} = {}", spread(new)))
            }
            _ => {
                let line = format!("{key} = {}", spread(new));
                match (closest.or(holder), self.layout.entries.first()) {
                    (Some(above), _) => {
                        let indent = self.indent(above.span.start);
                        self.insert(self.line_end(above.span.end), &format!("\n{indent}{line}"))
                    }
                    (None, Some(first)) => self.insert(self.top_of(first), &format!("{line}\n\n")),
                    (None, None) => self.insert_section(&[], &line),
                }
            }
        }
    }

    fn insert_in_list(&mut self, path: &[String], index: usize, new: &Value) -> Option<()> {
        if let Some(list) = self.layout.at(path).cloned() {
            let before = index.checked_sub(1).and_then(|it| self.layout.at(&below(path, it)));
            return self.insert_item(&list, before.cloned(), &inline(new));
        }
        let header = format!("[[{}]]", self.header_keys(path));
        match (index.checked_sub(1), self.layout.at(&below(path, 0))) {
            _ if !new.is_object() => None,
            (Some(before), _) => self.insert_section(&below(path, before), &header),
            (None, Some(first)) => self.insert(self.top_of(first), &format!("{header}\n\n")),
            (None, None) => self.insert_section(&[], &header),
        }?;
        self.set(&below(path, index), new)
    }

    /// Puts an item between `brackets`: after the one `before`, or else first.
    fn insert_item(&mut self, brackets: &Entry, before: Option<Entry>, item: &str) -> Option<()> {
        let first = self.children(&brackets.path).first().map(|it| it.span.start);
        let after = (before.as_ref())
            .map_or(brackets.value_start + 1, |it| it.comma_end.unwrap_or(it.span.end));
        let line_end = self.line_end(after);
        let rest = self.text[after..line_end].trim_start();
        if rest.is_empty() || rest.starts_with('#') {
            let model = before.as_ref().map(|it| it.span.start).or(first);
            let indent = match model.filter(|&start| self.starts_line(start)) {
                Some(start) => self.indent(start).into(),
                None => format!("{}    ", self.indent(brackets.span.start)),
            };
            let (rest, line) = (&self.text[after..line_end], format!("\n{indent}{item}"));
            let is_last = self.children(&brackets.path).iter().all(|it| it.span.start < after);
            let new = match before.is_some_and(|it| it.comma_end.is_none()) {
                true => format!(",{rest}{line}{}", if is_last { "" } else { "\n" }),
                false => format!("{rest}{line},"),
            };
            return self.replace(after..line_end, &new);
        }
        match (before, first) {
            (Some(before), _) => self.insert(before.span.end, &format!(", {item}")),
            (None, Some(first)) => self.insert(first, &format!("{item}, ")),
            (None, None) => {
                let gap = if rest.starts_with('}') { " " } else { "" };
                self.replace(after..brackets.span.end - 1, &format!("{gap}{item}{gap}"))
            }
        }
    }

    /// Puts a section after the last one under `path`, or with none at the end.
    fn insert_section(&mut self, path: &[String], section: &str) -> Option<()> {
        let entries = &self.layout.entries;
        let last = entries.iter().rposition(|it| !path.is_empty() && it.path.starts_with(path));
        let next =
            last.and_then(|last| entries[last + 1..].iter().find(|it| it.kind == Kind::Header));
        let limit = next.map_or(self.text.len(), |next| self.top_of(next));
        match self.text[..limit].trim_end().len() {
            0 => self.insert(limit, &format!("{section}\n")),
            end => self.insert(self.line_end(end), &format!("\n\n{section}")),
        }
    }

    /// The lines under the header at `path`, or the items between the brackets there.
    fn children(&self, path: &[String]) -> Vec<&Entry> {
        let is_child = |it: &&Entry| {
            it.kind != Kind::Header && it.depth == path.len() && it.path.starts_with(path)
        };
        self.layout.entries.iter().filter(is_child).collect()
    }

    /// A header leaves out positions in lists.
    fn header_keys(&self, path: &[String]) -> String {
        let is_key = |&index: &usize| !self.get(&path[..index]).is_some_and(Value::is_array);
        dotted(&(0..path.len()).filter(is_key).map(|index| path[index].clone()).collect::<Vec<_>>())
    }

    /// The start of an entry's line, or of the comments right above it. A directive such as
    /// `#:schema` belongs to the file.
    fn top_of(&self, entry: &Entry) -> usize {
        let mut top = self.line_start(entry.span.start);
        for comment in self.layout.comments.iter().rev() {
            if self.next_line(comment.end) == top
                && self.starts_line(comment.start)
                && !self.text[comment.clone()].starts_with("#:")
            {
                top = self.line_start(comment.start);
            }
        }
        top
    }

    /// Replaces `span`, leaving the comments in it on their lines. A line that this empties goes.
    fn splice(&mut self, mut span: Range<usize>, new: &str) -> Option<()> {
        let line_start = self.line_start(span.start);
        let mut kept = format!("{}{new}", &self.text[line_start..span.start]);
        for comment in self.layout.comments_in(span.clone()) {
            let is_on_first_line = self.line_start(comment.start) == line_start;
            let is_alone = kept.rsplit('\n').next()?.trim_start_matches(SPACE).is_empty();
            kept.truncate(kept.trim_end_matches(SPACE).len());
            kept += match (is_alone, is_on_first_line) {
                (true, _) => "",
                (false, true) => " ",
                (false, false) => "\n",
            };
            kept += if is_alone || !is_on_first_line { self.indent(comment.start) } else { "" };
            kept += &format!("{}\n{}", &self.text[comment.clone()], self.indent(span.end));
        }
        let rest = self.text[span.end..self.line_end(span.end)].trim_start_matches(SPACE);
        span.start = line_start;
        if kept.rsplit('\n').next()?.trim_start_matches(SPACE).is_empty() {
            span.end = self.line_end(span.end) - rest.len();
            if rest.is_empty() {
                kept.truncate(kept.trim_end_matches(SPACE).len());
                span.end = self.next_line(span.end);
            }
        }
        // Nor does it leave two blank lines together, or one at the end.
        let is_blank =
            |at: usize| self.text[self.line_start(at)..self.line_end(at)].trim().is_empty();
        if kept.is_empty() && rest.is_empty() && is_blank(span.end) {
            match line_start.checked_sub(1) {
                Some(above) if is_blank(above) => span.start = self.line_start(above),
                Some(_) => {}
                None => span.end = self.next_line(span.end),
            }
        }
        self.replace(span, &kept)
    }

    fn insert(&mut self, at: usize, new: &str) -> Option<()> {
        self.replace(at..at, new)
    }

    fn replace(&mut self, span: Range<usize>, new: &str) -> Option<()> {
        let new = new.replace('\n', if self.text.contains("\r\n") { "\r\n" } else { "\n" });
        *self = Self::new(&[&self.text[..span.start], &new, &self.text[span.end..]].concat())?;
        Some(())
    }

    /// After any byte-order mark.
    fn line_start(&self, at: usize) -> usize {
        let top = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text.as_bytes()[..at]
            .iter()
            .rposition(|&it| it == b'\n')
            .map_or(top, |newline| newline + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        let rest = &self.text.as_bytes()[at..];
        at + rest.iter().position(|it| b"\r\n".contains(it)).unwrap_or(rest.len())
    }

    fn next_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }

    fn indent(&self, at: usize) -> &str {
        let line = &self.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start_matches(SPACE).len()]
    }

    fn starts_line(&self, at: usize) -> bool {
        self.line_start(at) + self.indent(at).len() == at
    }
}

fn below(path: &[String], key: impl ToString) -> Vec<String> {
    [path, &[key.to_string()]].concat()
}

/// How many keys two paths start with in common.
fn shared(one: &[String], other: &[String]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

fn is_of_tables(value: &Value) -> bool {
    value.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(Value::is_object))
}

fn dotted(keys: &[String]) -> String {
    keys.iter().map(|key| key.to_toml_key()).collect::<Vec<_>>().join(".")
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_toml_value(),
        Value::Array(list) => {
            format!("[{}]", list.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) if !table.is_empty() => {
            let pairs =
                table.iter().map(|(key, it)| format!("{} = {}", key.to_toml_key(), inline(it)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        // Numbers, flags and `{}` are written as in JSON.
        _ => value.to_string(),
    }
}

/// With a line for each of a list of tables.
fn spread(value: &Value) -> String {
    match value.as_array().filter(|_| is_of_tables(value)) {
        Some(list) => {
            format!(
                "[\n{}]",
                list.iter().map(|it| format!("    {},\n", inline(it))).collect::<String>()
            )
        }
        None => inline(value),
    }
}
