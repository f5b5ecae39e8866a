//! An answer laid out for reading, in no particular format.

use std::fmt::{self, Display};

use serde::Serialize;
use serde_json::Value;
use warmath::lab::Estimate;

use crate::Chart;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Page {
    pub title: String,
    /// The answer in a sentence.
    pub verdict: String,
    pub blocks: Vec<Block>,
    /// What could change the result and was not simulated, one line for each unit.
    pub unsimulated: Vec<String>,
    /// The rules, data, seed and battles that the answer rests on.
    pub basis: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Table(Table),
    /// A table too long for a terminal.
    Details(Table),
    /// Part of the details that follow, for a terminal.
    Preview(Table),
    Chart(Chart),
    Note(String),
    /// A note that only a user of the command line can act on.
    Usage(String),
    /// Lines in a fixed-width font.
    Listing(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    Empty,
    Text(String),
    Number(f64, Style),
    Estimate(Estimate, Style),
}

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// With all its digits.
    Given,
    /// To three or four digits.
    Rounded,
    Percent,
    /// A rise or fall, with its sign.
    Change,
    /// A rise or fall of a rate, in percentage points.
    Points,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, verdict: impl Into<String>) -> Self {
        Self { title: title.into(), verdict: verdict.into(), ..Self::default() }
    }

    /// Leaves out a table with no rows.
    pub(crate) fn table(&mut self, table: Table) {
        self.blocks.extend(table.tidied().map(Block::Table));
    }

    pub(crate) fn details(&mut self, table: Table) {
        self.blocks.extend(table.tidied().map(Block::Details));
    }

    /// A terminal gets only the first `most` rows of a longer table.
    pub(crate) fn long_table(&mut self, table: Table, most: usize) {
        self.abridged_table(table.head(most), table);
    }

    /// A terminal gets only `part` of the table.
    pub(crate) fn abridged_table(&mut self, part: Table, table: Table) {
        if part.rows.len() == table.rows.len() {
            return self.table(table);
        }
        self.blocks.extend(part.tidied().map(Block::Preview));
        self.details(table);
    }

    pub(crate) fn chart(&mut self, chart: Chart) {
        self.blocks.push(Block::Chart(chart));
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.blocks.push(Block::Note(note.into()));
    }

    pub(crate) fn usage(&mut self, note: impl Into<String>) {
        self.blocks.push(Block::Usage(note.into()));
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Chart(chart) => Some(chart),
            _ => None,
        })
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) | Block::Details(table) => Some(table),
            _ => None,
        })
    }
}

impl Table {
    pub(crate) fn new(
        title: &str,
        header: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item: IntoIterator<Item = Cell>>,
    ) -> Self {
        Self {
            title: title.into(),
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().map(|row| row.into_iter().collect()).collect(),
        }
    }

    /// The first `most` rows.
    pub(crate) fn head(&self, most: usize) -> Self {
        let rows = self.rows.iter().take(most).cloned().collect();
        Self { title: self.title.clone(), header: self.header.clone(), rows }
    }

    /// Without its empty columns, and nothing at all if it has no rows.
    fn tidied(mut self) -> Option<Self> {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column] == Cell::Empty) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        Some(self).filter(|table| !table.rows.is_empty())
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        !self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)))
    }
}

impl Cell {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Some(text.into()).filter(|text| !text.is_empty()).map_or(Self::Empty, Self::Text)
    }

    pub(crate) fn given(number: impl Into<f64>) -> Self {
        Self::Number(number.into(), Style::Given)
    }

    pub(crate) fn count(count: u64) -> Self {
        Self::given(count as f64)
    }

    pub(crate) fn rate(rate: Estimate) -> Self {
        Self::Estimate(rate, Style::Percent)
    }

    pub(crate) fn mean(mean: Estimate) -> Self {
        Self::Estimate(mean, Style::Rounded)
    }

    /// A value of a definition, for people to read.
    pub fn value(value: &Value) -> Self {
        let list = |items: Vec<String>| Self::text(items.join(", "));
        match value {
            Value::Null => Self::Empty,
            Value::Number(number) => Self::given(number.as_f64().unwrap_or_default()),
            Value::String(text) => Self::text(text),
            Value::Bool(flag) => Self::text(flag.to_string()),
            Value::Array(items) => {
                list(items.iter().map(|it| Self::value(it).to_string()).collect())
            }
            Value::Object(table) => {
                let fields =
                    table.iter().map(|(key, value)| format!("{key} {}", Self::value(value)));
                Self::text(format!("({})", list(fields.collect())))
            }
        }
    }
}

impl From<Option<Cell>> for Cell {
    fn from(cell: Option<Cell>) -> Self {
        cell.unwrap_or(Self::Empty)
    }
}

impl Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Number(number, style) => style.write(*number),
            Self::Estimate(estimate, style) => style.write_estimate(estimate),
        })
    }
}

impl Style {
    pub(crate) fn of(is_rate: bool) -> Self {
        if is_rate { Self::Percent } else { Self::Rounded }
    }

    pub fn write(self, number: f64) -> String {
        // Adding zero turns -0 into 0.
        let number = number + 0.0;
        match self {
            // Single-precision figures would otherwise read 1.350000023841858.
            Self::Given if f64::from(number as f32) == number && number.fract() != 0.0 => {
                (number as f32).to_string()
            }
            Self::Given => number.to_string(),
            Self::Rounded if number.fract() == 0.0 => number.to_string(),
            Self::Rounded => format!("{number:.*}", decimals(number, 4).min(3)),
            Self::Change => signed(Self::Rounded.write(number)),
            Self::Points => signed(Self::Percent.write(number).replace('%', "")),
            Self::Percent if 0.0 < number && number < 5e-7 => "< 0.0001%".into(),
            Self::Percent => format!("{:.*}%", percent_decimals(number), number * 100.0),
        }
    }

    /// As in `61.2% ± 0.5`, with as many digits as the error justifies. A lopsided interval is given by its ends.
    pub fn write_estimate(self, estimate: &Estimate) -> String {
        let (mean, error, [low, high]) = (estimate.mean + 0.0, estimate.error(), estimate.interval);
        let is_lopsided = (mean - low).min(high - mean) < error * 2.0 / 3.0;
        let write = |scale: f64, sign: &str, digits: usize| {
            let [mean, error, low, high] = [mean, error, low, high].map(|it| it * scale + 0.0);
            match is_lopsided {
                true => format!("{mean:.digits$}{sign} ({low:.digits$} to {high:.digits$})"),
                false => format!("{mean:.digits$}{sign} ± {error:.digits$}"),
            }
        };
        match self {
            _ if error == 0.0 => self.write(mean),
            Self::Change => signed(Self::Rounded.write_estimate(estimate)),
            Self::Points => signed(write(100.0, "", decimals(error * 100.0, 1).clamp(1, 4))),
            Self::Percent => {
                let digits = decimals(error * 100.0, 1).clamp(1, 4);
                match estimate.interval {
                    [0.0, high] if mean == 0.0 => format!("0% (≤ {:.digits$})", high * 100.0),
                    [low, 1.0] if mean == 1.0 => format!("100% (≥ {:.digits$})", low * 100.0),
                    _ => write(100.0, "%", digits.max(percent_decimals(mean))),
                }
            }
            _ => write(1.0, "", decimals(error, 1).min(6)),
        }
    }
}

fn signed(number: String) -> String {
    if number.starts_with('-') || number == "0" { number } else { format!("+{number}") }
}

/// The decimals that give `number` this many `significant` digits.
fn decimals(number: f64, significant: i32) -> usize {
    (f64::from(significant - 1) - number.abs().log10().floor()).clamp(0.0, 12.0) as usize
}

/// Enough that a rare thing does not read as never, nor a likely one as always.
fn percent_decimals(rate: f64) -> usize {
    match rate.abs().min((1.0 - rate).abs()) {
        0.0 => 0,
        gap => decimals(gap * 100.0, 1).clamp(1, 4),
    }
}

/// As in `a, b, c and 2 more`.
pub(crate) fn listed(items: impl IntoIterator<Item: AsRef<str>>, most: usize) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let shown: Vec<_> = items.iter().take(most).map(AsRef::as_ref).collect();
    let rest = (items.len() > most).then(|| format!(" and {} more", items.len() - most));
    shown.join(", ") + &rest.unwrap_or_default()
}

/// As in `40,960 battles` or `1 battle`.
pub(crate) fn counted(count: impl TryInto<u64>, thing: &str) -> String {
    let digits = count.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!(
        "{} {thing}{}",
        groups.collect::<Vec<_>>().join(","),
        if digits == "1" { "" } else { "s" }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!(Style::Given.write(1.35f32.into()), "1.35");
        assert_eq!(
            [0.943396, 11.7924, 4321.9].map(|it| Style::Rounded.write(it)),
            ["0.943", "11.79", "4322"]
        );
        assert_eq!(
            [0.0, 1e-9, 0.99997, 0.612].map(|it| Style::Percent.write(it)),
            ["0%", "< 0.0001%", "99.997%", "61.2%"]
        );
        let estimate = Estimate { mean: 58.1234, interval: [58.1, 58.15] };
        assert_eq!(Style::Rounded.write_estimate(&estimate), "58.12 ± 0.03");
        let rare = |mean, interval| Style::Percent.write_estimate(&Estimate { mean, interval });
        assert_eq!(rare(0.003, [0.0001, 0.138]), "0.3% (0.0 to 13.8)");
        assert_eq!(rare(0.0003, [0.00002, 0.004]), "0.03% (0.00 to 0.40)");
        assert_eq!(
            [1, 40_960].map(|count| counted(count, "battle")),
            ["1 battle", "40,960 battles"]
        );
    }
}
