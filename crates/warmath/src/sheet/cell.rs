//! Values as they stand in a cell.

use serde_json::Value;
use warmath_core::Problem;

/// The decimal marks that a sheet is seen to use.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
    /// Spreadsheets separate with semicolons where the comma is the decimal mark.
    semicolons: bool,
}

impl Marks {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, semicolons: bool) -> Self {
        let mut marks = Self { semicolons, ..Self::default() };
        for number in cells.filter_map(Digits::of).filter(|number| !number.is_ambiguous()) {
            marks.point |= number.decimal_mark() == Some('.');
            marks.comma |= number.decimal_mark() == Some(',');
        }
        marks
    }

    /// As the sheet writes its numbers, and never so that its mark could be taken for the other kind.
    pub fn write(self, number: f64) -> String {
        let text = number.to_string();
        let text =
            if Digits::of(&text).is_some_and(|it| it.is_ambiguous()) { text + "0" } else { text };
        if !self.point && (self.comma || self.semicolons) { text.replace('.', ",") } else { text }
    }
}

/// A number as it was typed, without its spaces and percent sign.
struct Digits {
    text: String,
    is_percent: bool,
}

impl Digits {
    fn of(cell: &str) -> Option<Self> {
        let text = cell.replace([' ', '\u{a0}', '\u{202f}', '\''], "").replace('\u{2212}', "-");
        let digits =
            Self { text: text.trim_end_matches('%').into(), is_percent: text.ends_with('%') };
        digits.read(digits.decimal_mark()).map(|_| digits)
    }

    /// The last mark, unless it repeats as it does in 1,000,000.
    fn decimal_mark(&self) -> Option<char> {
        let last = self.text.chars().rfind(|letter| ['.', ','].contains(letter))?;
        (self.text.matches(last).count() == 1).then_some(last)
    }

    /// Whether its one mark could be either kind, as in 1,350.
    fn is_ambiguous(&self) -> bool {
        self.decimal_mark().is_some() && self.read(None).is_some()
    }

    /// Any mark but the `decimal` one must part thousands.
    fn read(&self, decimal: Option<char>) -> Option<f64> {
        let split = decimal.and_then(|mark| self.text.split_once(mark));
        let (whole, fraction) =
            split.map_or((&*self.text, String::new()), |(a, b)| (a, format!(".{b}")));
        let groups: Vec<_> = whole.split(['.', ',']).collect();
        let first = groups[0].trim_start_matches(['-', '+']);
        let is_thousands =
            |group: &&str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups[1..].iter().all(is_thousands)
            && !(whole.contains('.') && whole.contains(','));
        let number: f64 = (groups.concat() + &fraction).parse().ok()?;
        let number = if self.is_percent { number / 100.0 } else { number };
        (number.is_finite() && (groups.len() == 1 || is_grouped)).then_some(number)
    }

    fn value(&self, marks: Marks) -> Option<f64> {
        let mark = self.decimal_mark();
        if !self.is_ambiguous() {
            return self.read(mark);
        }
        let decimal = match marks {
            Marks { point: true, comma: false, .. } => '.',
            Marks { point: false, comma: true, .. } => ',',
            Marks { comma: false, semicolons: false, .. } if mark == Some('.') => '.',
            _ => return None,
        };
        self.read(Some(decimal))
    }
}

/// For CSV: behind an apostrophe, if a spreadsheet would take it for a formula.
pub fn guarded(text: &str) -> String {
    let is_formula = text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}

pub(super) fn text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => cell.as_f64().map_or_else(|| cell.to_string(), |number| number.to_string()),
    }
}

/// Lists, tables, `null` and text that would pass for something else are written as JSON.
pub(super) fn read(cell: &Value, marks: Marks) -> Result<Value, Problem> {
    let Value::String(text) = cell else { return Ok(cell.clone()) };
    if let Some(digits) = Digits::of(text) {
        return digits.value(marks).map(Value::from).ok_or_else(|| {
            Problem::new(format!("the mark in `{text}` could be a decimal mark or part thousands"))
                .help("write thousands with no mark, and decimals with other than three places")
        });
    }
    if text.starts_with(['[', '{', '"', '“']) {
        let straightened = || serde_json::from_str(&text.replace(['“', '”'], "\""));
        return serde_json::from_str(text).or_else(|_| straightened()).map_err(|_| {
            Problem::new(format!("cannot read `{text}`"))
                .help("write a list like [\"ground\", \"air\"]")
        });
    }
    Ok(serde_json::from_str(&text.to_lowercase()).unwrap_or_else(|_| cell.clone()))
}

pub(super) fn write(value: &Value) -> Value {
    let is_bare = |text: &str| {
        !text.is_empty()
            && text.trim() == text
            && read(value, Marks::default()).as_ref() == Ok(value)
    };
    match value {
        Value::Number(_) => value.clone(),
        Value::String(text) if is_bare(text) => value.clone(),
        _ => value.to_string().into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read_all(cells: &[&str], semicolons: bool) -> Vec<Option<f64>> {
        let marks = Marks::of(cells.iter().copied(), semicolons);
        cells.iter().map(|&cell| read(&cell.into(), marks).ok()?.as_f64()).collect()
    }

    #[test]
    fn a_sheets_other_numbers_settle_what_a_mark_means() {
        assert_eq!(
            read_all(&["1,350", "0,25", "1.200"], true),
            [Some(1.35), Some(0.25), Some(1200.0)]
        );
        assert_eq!(
            read_all(&["1,350", "0.25", "1.200"], false),
            [Some(1350.0), Some(0.25), Some(1.2)]
        );
        assert_eq!(read_all(&["1,350", "1.200"], true), [None, None]);
        assert_eq!(
            read_all(&["1 200", "25%", "−2", "1,2,3"], false),
            [Some(1200.0), Some(0.25), Some(-2.0), None]
        );
    }

    #[test]
    fn every_value_reads_back() {
        for value in
            json!(["12", "true", "", " a", "[x", "1d2+11", "nan", null, false, 1.35, ["a"]])
                .as_array()
                .unwrap()
        {
            assert_eq!(read(&write(value), Marks::default()).as_ref(), Ok(value));
        }
    }
}
