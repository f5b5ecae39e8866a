//! A scenario as plain data that remembers where each value was written.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use warmath_core::army::{self, Term};
use warmath_core::{Path, Problem};

use crate::source::Source;
use crate::{Error, PlacedProblem};

#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub source: Arc<Source>,
    pub key: Range<usize>,
    pub value: Range<usize>,
}

impl Spot {
    /// The whole of an option's `text`.
    pub fn option(name: &str, text: &str) -> Self {
        let source = Source::new(name, text);
        Self { source, key: 0..text.len(), value: 0..text.len() }
    }

    pub fn underline(&self, problem: Problem) -> PlacedProblem {
        let span = if problem.is_unknown_key { &self.key } else { &self.value };
        let part = problem.part.clone().and_then(|part| self.part_of_text(part));
        self.source.underline(problem, part.unwrap_or(span.clone()))
    }

    /// Where some bytes of the value's text were written, unless escapes have moved them.
    fn part_of_text(&self, part: Range<usize>) -> Option<Range<usize>> {
        let written = self.source.text.get(self.value.clone()).filter(|it| !it.contains('\\'))?;
        let long = written.strip_prefix("\"\"\"").or(written.strip_prefix("'''"));
        let long = long.map(|it| it.strip_prefix("\r\n").or(it.strip_prefix('\n')).unwrap_or(it));
        let text = long.or(written.strip_prefix(['"', '\''])).unwrap_or(written.trim_start());
        let start = self.value.end - text.len();
        (part.end <= text.len()).then(|| start + part.start..start + part.end)
    }
}

/// Where the values of a document were written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spots(BTreeMap<Path, Spot>);

impl Spots {
    pub fn insert(&mut self, path: Path, spot: Spot) {
        self.0.insert(path, spot);
    }

    /// With those of `others` too, where it has none of its own.
    pub fn over(self, mut others: Self) -> Self {
        others.0.extend(self.0);
        others
    }

    /// The spot of `path`, or of its nearest parent that was written.
    pub fn nearest(&self, path: &Path) -> Option<&Spot> {
        let (mut rest, mut walked, mut nearest) = (&path.0[..], Path::default(), None);
        while !rest.is_empty() {
            // A key that holds dots arrives here as several.
            let step = |length: usize| walked.join(rest[..length].join("."));
            let length = (1..=rest.len()).rfind(|&it| self.0.contains_key(&step(it))).unwrap_or(1);
            (walked, rest) = (step(length), &rest[length..]);
            nearest = self.0.get(&walked).or(nearest);
        }
        nearest
    }

    /// Places each problem. A slip in a sheet's header is one problem, however many rows share it.
    pub fn locate(&self, error: impl Into<Error>) -> Error {
        let mut seen = HashSet::new();
        let placed = error.into().0.into_iter().map(|placed| self.place(placed));
        let is_new = |it: &PlacedProblem| {
            it.place.is_none() || seen.insert((it.message.clone(), it.place.clone()))
        };
        Error(placed.filter(is_new).collect())
    }

    pub fn place(&self, placed: PlacedProblem) -> PlacedProblem {
        let path = Path::from(&*placed.path);
        match self.nearest(&path) {
            Some(spot) if placed.place.is_none() => {
                let PlacedProblem { message, help, is_unknown_key, part, .. } = placed;
                spot.underline(Problem { path, message, help, is_unknown_key, part })
            }
            _ => placed,
        }
    }

    fn forget_below(&mut self, path: &Path) {
        let below = self.0.range(path..).map(|(key, _)| key);
        let below: Vec<_> = below.take_while(|key| key.0.starts_with(&path.0)).cloned().collect();
        below.iter().for_each(|key| drop(self.0.remove(key)));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// Always a table.
    pub value: Value,
    pub spots: Spots,
}

impl Default for Document {
    fn default() -> Self {
        Self { value: Map::new().into(), spots: Spots::default() }
    }
}

impl Document {
    pub fn from_value(value: Value) -> Result<Self, Error> {
        if !value.is_object() {
            return Err(Problem::new("a scenario is a table of keys and values").into());
        }
        Ok(Self { value, spots: Spots::default() })
    }

    pub fn from_json(name: &str, text: &str) -> Result<Self, Error> {
        Self::from_value(serde_json::from_str(text).map_err(|error| {
            let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            Source::new(name, text).underline(Problem::new(error), at..at + 1)
        })?)
    }

    pub fn from_toml(name: &str, text: &str) -> Result<Self, Error> {
        let table = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            Source::new(name, text).underline(Problem::new(error.message()), span)
        })?;
        let source = Source::new(name, text);
        let mut reader = Reader { source, spots: Spots::default(), problems: Vec::new() };
        let value = reader.table(table.get_ref(), &Path::default());
        let Reader { spots, problems, .. } = reader;
        if problems.is_empty() { Ok(Self { value, spots }) } else { Err(Error(problems)) }
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.value.as_object_mut()?.shift_remove(key).filter(|value| !value.is_null())
    }

    /// Lays `other` over this one: tables merge, and anything else is replaced.
    pub fn overlay(&mut self, other: Self) {
        for key in ["sides", "expect"].into_iter().filter(|key| other.value.get(key).is_some()) {
            self.spots.forget_below(&key.into());
        }
        self.spots.0.extend(other.spots.0);
        warmath_core::table::merge(&mut self.value, other.value);
    }

    pub fn set(&mut self, path: Path, value: Value, spot: Spot) -> Result<(), Error> {
        if !value.is_object() {
            self.spots.forget_below(&path);
        }
        warmath_core::table::set(&mut self.value, &path, value)
            .map_err(|problem| spot.underline(problem))?;
        for depth in 1..path.0.len() {
            let whole_key = Spot { value: spot.key.clone(), ..spot.clone() };
            self.spots.0.entry(Path(path.0[..depth].to_vec())).or_insert(whole_key);
        }
        self.spots.insert(path, spot);
        self.expand_armies()
    }

    /// Turns army strings into lists, so that their entries can be set and pointed at.
    pub fn expand_armies(&mut self) -> Result<(), Error> {
        let sides = self.value.get_mut("sides").and_then(Value::as_array_mut);
        for (index, side) in sides.into_iter().flatten().enumerate() {
            let Some(Value::String(text)) = side.get("army") else { continue };
            let path = Path::from("sides").join(index).join("army");
            let terms =
                army::parse(text).map_err(|problem| self.spots.locate(problem.at(path.clone())))?;
            if let Some(spot) = self.spots.0.get(&path).cloned()
                && let Some(offset) = spot.source.text[spot.value.clone()].find(text)
            {
                let start = spot.value.start + offset;
                for (entry, term) in terms.iter().enumerate() {
                    let span = start + term.span.start..start + term.span.end;
                    let spot = Spot { key: span.clone(), value: span, ..spot.clone() };
                    self.spots.insert(path.join(entry), spot);
                }
            }
            side["army"] = terms.iter().map(Term::to_value).collect();
        }
        Ok(())
    }
}

/// An option written `KEY=VALUE`. The value is read as TOML, or else is text.
pub(crate) fn assignment(option: &str, text: &str) -> Result<(Path, Value, Spot), Error> {
    let mut spot = Spot::option(option, text);
    let Some((key, value)) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()) else {
        let help = "write it as KEY=VALUE, with no spaces around the `=`";
        return Err(spot
            .underline(Problem::new(format!("`{text}` gives no value")).help(help))
            .into());
    };
    (spot.key, spot.value) = (0..key.len(), key.len() + 1..text.len());
    let (path, value) = (Path::parse(key.trim()), value.trim());
    const DEEPEST: usize = 32;
    if !(1..=DEEPEST).contains(&path.0.len()) {
        return Err(spot
            .underline(Problem::new(format!("a path has 1 to {DEEPEST} parts")))
            .into());
    }
    let Ok(parsed) = DeValue::parse(value) else {
        // TOML wants a digit on both sides of a point, and people do not.
        let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
        return Ok((path, number.map_or_else(|| value.into(), Value::from), spot));
    };
    let mut reader =
        Reader { source: spot.source.clone(), spots: Spots::default(), problems: Vec::new() };
    let value = reader.value(&parsed, &path);
    match reader.problems.pop() {
        Some(placed) => Err(spot.underline(Problem::new(placed.message).at(path)).into()),
        None => Ok((path, value, spot)),
    }
}

struct Reader {
    source: Arc<Source>,
    spots: Spots,
    problems: Vec<PlacedProblem>,
}

impl Reader {
    fn table(&mut self, table: &DeTable, path: &Path) -> Value {
        let entries = table.iter().map(|(key, value)| {
            (key.get_ref().to_string(), self.entry(key.span(), value, path.join(key.get_ref())))
        });
        Value::Object(entries.collect())
    }

    fn entry(&mut self, key: Range<usize>, value: &Spanned<DeValue>, path: Path) -> Value {
        let read = self.value(value, &path);
        self.spots.insert(path, Spot { source: self.source.clone(), key, value: value.span() });
        read
    }

    fn value(&mut self, value: &Spanned<DeValue>, path: &Path) -> Value {
        let read = match value.get_ref() {
            DeValue::String(text) => Ok(text.as_ref().into()),
            DeValue::Boolean(flag) => Ok((*flag).into()),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map(Value::from)
                .map_err(|_| "this number is too large"),
            DeValue::Float(real) => (real.as_str().parse::<f64>().ok())
                .filter(|real| real.is_finite())
                .map(Value::from)
                .ok_or("this is not a finite number"),
            DeValue::Datetime(date) => Ok(date.to_string().into()),
            DeValue::Table(table) => Ok(self.table(table, path)),
            DeValue::Array(items) => Ok((items.iter().enumerate())
                .map(|(index, item)| self.entry(item.span(), item, path.join(index)))
                .collect()),
        };
        read.unwrap_or_else(|message| {
            let problem = Problem::new(message).at(path.clone()).help("use an ordinary number");
            self.problems.push(self.source.underline(problem, value.span()));
            Value::Null
        })
    }
}
