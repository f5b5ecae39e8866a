//! The fields that rules declare for units or items, and their place in a row of numbers.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use warmath_core::{Checker, Path, Problem, Problems, range, read};
use warmath_formula::{Bank, LARGEST, Meaning, Table, Term, Words};

/// Dice and a bonus, written `2d6+3`, `d8`, `12-13` or as a plain number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roll {
    pub count: f64,
    pub sides: f64,
    pub plus: f64,
}

impl FromStr for Roll {
    type Err = Problem;

    fn from_str(written: &str) -> Result<Self, Problem> {
        let text = written.replace(' ', "").replace(range::DASHES, "-").replace("+-", "-");
        let number = |text: &str| text.parse().ok().filter(|it: &f64| it.abs() <= LARGEST);
        let whole = |text: &str| text.parse::<u32>().ok().map(f64::from);
        let dice = || {
            let (count, rest) = text.split_once(['d', 'D'])?;
            let (sides, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let count = if count.is_empty() { 1.0 } else { whole(count)? };
            Some((count, whole(sides)?, if plus.is_empty() { 0.0 } else { number(plus)? }))
        };
        let span = range::ends(&text).filter(|(low, high)| low <= high);
        let span = span.map(|(low, high)| (1.0, f64::from(high - low) + 1.0, f64::from(low) - 1.0));
        let parts = span.or_else(dice).or_else(|| Some((0.0, 0.0, number(&text)?)));
        parts.map(|(count, sides, plus)| Self { count, sides, plus }).ok_or_else(|| {
            Problem::new(format!("`{written}` is not a roll"))
                .help("write it like \"2d6+3\", \"4-9\" or 7")
        })
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self { count, sides, plus: 0.0 } => write!(formatter, "{count}d{sides}"),
            Self { count, sides, plus } => write!(formatter, "{count}d{sides}{plus:+}"),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Stats {
    pub list: Vec<Stat>,
    /// The row of a definition that says nothing.
    pub defaults: Vec<f64>,
}

#[derive(Debug)]
pub(crate) struct Stat {
    pub name: String,
    pub kind: Kind,
    /// Where its numbers start in a row.
    pub slot: usize,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Number {
        range: [f64; 2],
        is_whole: bool,
    },
    Switch,
    /// Its count, sides and bonus.
    Roll,
    /// One of these, each with its number among all [`Words`].
    Word(Vec<(String, f64)>),
    /// A switch for each of these.
    Flags(Vec<(String, f64)>),
    /// Text for filters, which formulas cannot name. This is its default.
    Label(String),
}

/// The long form of a stat's declaration.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Declaration {
    default: Value,
    min: Option<f64>,
    max: Option<f64>,
    words: Vec<String>,
    flags: Vec<String>,
}

/// A number as a file would have it.
pub(crate) fn written(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

impl Stats {
    const WIDEST: usize = 500;

    /// `reserved` are the keys that a definition has already.
    pub fn declare(
        table: &Map<String, Value>,
        path: &Path,
        reserved: &[&str],
        words: &mut Words,
    ) -> Result<Self, Problems> {
        let (mut stats, mut checker) = (Self::default(), Checker::default());
        for (name, declared) in table.iter().filter(|(_, it)| !it.is_null()) {
            let path = path.join(name);
            if reserved.contains(&&**name) {
                let problem = Problem::new(format!("`{name}` already means something else"));
                checker.report(problem.help("give this one another name").at(path));
            } else if stats.defaults.len() > Self::WIDEST || stats.list.len() > Self::WIDEST {
                checker.report(too_wide().at(path));
                break;
            } else {
                checker.keep(stats.add(name, declared, &path, words).map_err(|it| it.or_at(&path)));
            }
        }
        checker.verdict().map(|()| stats)
    }

    fn add(
        &mut self,
        name: &str,
        declared: &Value,
        path: &Path,
        words: &mut Words,
    ) -> Result<(), Problems> {
        let declared = match declared {
            Value::Object(_) => read(declared, path)?,
            default => Declaration { default: default.clone(), ..Declaration::default() },
        };
        if declared.words.len() + declared.flags.len() > Self::WIDEST {
            return Err(too_wide().into());
        }
        let is_ranged = declared.min.is_some() || declared.max.is_some();
        let kinds = [is_ranged, !declared.words.is_empty(), !declared.flags.is_empty()];
        if kinds.into_iter().filter(|it| *it).count() > 1
            || is_ranged && !(declared.default.is_number() || declared.default.is_null())
        {
            let help = "give it `words`, or `flags`, or a number as `default` with `min` and `max`";
            return Err(Problem::new(format!("`{name}` is declared as two kinds of value"))
                .help(help)
                .into());
        }
        let mut numbered =
            |list: &[String]| list.iter().map(|it| (it.clone(), words.add(it))).collect();
        let (kind, row) = match &declared.default {
            _ if !declared.flags.is_empty() => {
                (Kind::Flags(numbered(&declared.flags)), vec![0.0; declared.flags.len()])
            }
            _ if !declared.words.is_empty() => {
                let list: Vec<_> = numbered(&declared.words);
                let first = list[0].1;
                (Kind::Word(list), vec![first])
            }
            Value::Bool(_) => (Kind::Switch, vec![0.0]),
            Value::String(text) if text.parse::<Roll>().is_ok() => (Kind::Roll, vec![0.0; 3]),
            Value::String(text) => (Kind::Label(text.clone()), Vec::new()),
            Value::Number(number) => {
                let range = [declared.min.unwrap_or(-LARGEST), declared.max.unwrap_or(LARGEST)];
                (Kind::Number { range, is_whole: !number.is_f64() }, vec![0.0])
            }
            _ => {
                let help = "give it one, as in 10, false or \"1d6\", or write `{ words = […] }` or `{ flags = […] }`";
                return Err(Problem::new(format!("`{name}` has no default")).help(help).into());
            }
        };
        let stat = Stat { name: name.into(), kind, slot: self.defaults.len() };
        self.defaults.extend(row);
        stat.store(&declared.default, path, &mut self.defaults)?;
        self.list.push(stat);
        Ok(())
    }

    /// Lays `fields`, which stand at `path`, over `row`. `others` are the keys that are not stats.
    pub fn store(
        &self,
        fields: &Map<String, Value>,
        others: &[&str],
        path: &Path,
        row: &mut [f64],
    ) -> Result<(), Problems> {
        let mut checker = Checker::default();
        for (key, value) in fields.iter().filter(|(key, _)| !others.contains(&key.as_str())) {
            match self.list.iter().find(|stat| stat.name == *key) {
                Some(stat) => drop(checker.keep(stat.store(value, &path.join(key), row))),
                None => {
                    let known =
                        self.list.iter().map(|stat| &*stat.name).chain(others.iter().copied());
                    checker.report(Problem::unknown_key(key, known).at(path.join(key)));
                }
            }
        }
        checker.verdict()
    }

    /// Adds an item's row to that of the items before it. Words and rolls do not add up, so the first's stand.
    pub fn add_up(&self, item: &[f64], is_first: bool, sum: &mut [f64]) {
        if is_first {
            return sum[..item.len()].copy_from_slice(item);
        }
        for stat in &self.list {
            let width = match &stat.kind {
                Kind::Number { .. } | Kind::Switch => 1,
                Kind::Flags(flags) => flags.len(),
                Kind::Roll | Kind::Word(_) | Kind::Label(_) => 0,
            };
            (stat.slot..stat.slot + width).for_each(|slot| sum[slot] += item[slot]);
        }
    }
}

fn too_wide() -> Problem {
    Problem::new(format!("there are more than {} stats, words or flags", Stats::WIDEST))
}

impl Stat {
    /// Null leaves the row as it is.
    fn store(&self, value: &Value, path: &Path, row: &mut [f64]) -> Result<(), Problems> {
        let find = |list: &[(String, f64)], word: &str| {
            let unknown =
                || Problem::unknown("word", word, list.iter().map(|it| &*it.0)).at(path.clone());
            list.iter().position(|it| Words::is_same(&it.0, word)).ok_or_else(unknown)
        };
        let row = &mut row[self.slot..];
        match (&self.kind, value) {
            (_, Value::Null) | (Kind::Label(_), Value::String(_) | Value::Number(_)) => {}
            (Kind::Label(_), _) => drop(read::<String>(value, path)?),
            (Kind::Number { .. }, Value::String(text))
                if text.parse::<Roll>().is_ok_and(|it| it.count > 0.0) =>
            {
                let help = format!("declare it as a roll, as in `{} = \"1d6\"`", self.name);
                return Err(Problem::new(format!("`{}` is a plain number", self.name))
                    .help(help)
                    .at(path.clone())
                    .into());
            }
            (Kind::Number { range: [least, most], .. }, _) => {
                row[0] = read(value, path)?;
                if !(*least..=*most).contains(&row[0]) || row[0].abs() > LARGEST {
                    let problem = Problem::new(format!("`{}` cannot be {}", self.name, row[0]));
                    return Err(problem
                        .help(format!("use a value from {least} to {most}"))
                        .at(path.clone())
                        .into());
                }
            }
            (Kind::Switch, _) if value.as_f64().is_some_and(|it| it == 0.0 || it == 1.0) => {
                row[0] = read(value, path)?
            }
            (Kind::Switch, _) => row[0] = read::<bool>(value, path)?.into(),
            (Kind::Roll, _) => {
                let text = value.as_str().map_or_else(|| value.to_string(), String::from);
                let Roll { count, sides, plus } =
                    text.parse().map_err(|it: Problem| it.at(path.clone()))?;
                row[..3].copy_from_slice(&[count, sides, plus]);
            }
            (Kind::Word(list), _) => row[0] = list[find(list, &read::<String>(value, path)?)?].1,
            (Kind::Flags(list), _) => {
                let set: Vec<&str> = match value {
                    Value::String(text) => {
                        text.split([',', ';']).filter(|it| !it.trim().is_empty()).collect()
                    }
                    _ => read(value, path)?,
                };
                row[..list.len()].fill(0.0);
                for flag in set {
                    row[find(list, flag)?] = 1.0;
                }
            }
        }
        Ok(())
    }

    /// Undoes [`Stats::store`], in one spelling. `given` is what the definition says.
    pub fn value(&self, row: &[f64], given: Option<&Value>) -> Value {
        match (&self.kind, &row[self.slot..]) {
            (Kind::Label(default), _) => {
                given.filter(|it| !it.is_null()).cloned().unwrap_or(default.as_str().into())
            }
            (Kind::Number { .. }, row) => written(row[0]),
            (Kind::Switch, row) => (row[0] != 0.0).into(),
            (Kind::Roll, [0.0, 0.0, plus, ..]) => written(*plus),
            (Kind::Roll, row) => {
                Roll { count: row[0], sides: row[1], plus: row[2] }.to_string().into()
            }
            (Kind::Word(list), row) => {
                list.iter().find(|it| it.1 == row[0]).map(|it| &*it.0).into()
            }
            (Kind::Flags(list), row) => {
                list.iter().zip(row).filter(|it| *it.1 != 0.0).map(|(it, _)| &*it.0).collect()
            }
        }
    }

    /// The names that it gives formulas, for a row that starts at `start` of `bank`.
    pub fn meanings(&self, bank: Bank, start: usize) -> Vec<(String, Meaning)> {
        let read = |part: usize| Term::Read(bank, start + self.slot + part);
        let part = |(part, name): (usize, &str)| {
            (format!("{}.{name}", self.name), Meaning::Number(read(part)))
        };
        let (whole, parts) = match &self.kind {
            Kind::Label(_) if self.name.contains([' ', '-']) => return Vec::new(),
            Kind::Label(_) => (Meaning::Text, Vec::new()),
            Kind::Number { .. } | Kind::Switch => (Meaning::Number(read(0)), Vec::new()),
            Kind::Word(_) => (Meaning::Word(read(0)), Vec::new()),
            Kind::Roll => (
                Meaning::Number(Term::roll(bank, start + self.slot)),
                vec!["count", "sides", "plus"],
            ),
            Kind::Flags(list) => {
                let table =
                    Table::of_words(list.iter().zip(0..).map(|(it, part)| (it.1, read(part))));
                (Meaning::Table(Arc::new(table)), list.iter().map(|it| &*it.0).collect())
            }
        };
        [(self.name.clone(), whole)]
            .into_iter()
            .chain(parts.into_iter().enumerate().map(part))
            .collect()
    }
}
