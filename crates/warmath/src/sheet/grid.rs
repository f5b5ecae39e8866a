//! The cells of a CSV file or a worksheet.

use std::collections::BTreeMap;

use serde_json::Value;
use warmath_core::Problem;

/// The titles of the columns that can say which unit a row is, the best first.
pub(super) const KEY_COLUMNS: [&str; 3] = ["id", "unit", "name"];

const MOST_ROWS: usize = 20_000;
const MOST_COLUMNS: usize = 500;
/// In bytes. The reader holds a whole row, with several bytes for each blank cell.
const LONGEST_LINE: usize = 1_000_000;

/// The field for each [title] that is the user's own.
pub(crate) type Columns = BTreeMap<String, String>;

/// A row and a column, counted from 0.
pub(super) type Place = (usize, usize);

#[derive(Default)]
pub(super) struct Cells {
    /// Numbered as the user sees them. A blank cell is null.
    pub rows: Vec<Vec<Value>>,
    /// These are errors only if a unit needs them.
    pub unreadable: BTreeMap<Place, Problem>,
}

/// Cells with a header among them.
pub(super) struct Grid {
    pub cells: Cells,
    pub header: usize,
    /// Of a CSV file, with where each row starts in its text.
    pub separator: u8,
    pub starts: BTreeMap<usize, usize>,
    /// The worksheet's name, in a workbook.
    pub tab: Option<String>,
}

/// The field that a header cell names.
pub(super) fn title(cell: &Value) -> String {
    let words = cell.as_str().unwrap_or_default().split_whitespace();
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether a column or a worksheet of this title is for people only.
pub(super) fn is_comment(title: &str) -> bool {
    title.starts_with('#') || ["note", "notes", "comment", "comments"].contains(&title)
}

pub(super) fn from_text(text: &str) -> Value {
    Some(text.trim()).filter(|text| !text.is_empty()).into()
}

impl Cells {
    pub fn put(&mut self, (row, column): Place, value: Value) -> Result<(), String> {
        if value.is_null() {
            return Ok(());
        }
        if row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Err(format!("a sheet has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns"));
        }
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), Value::Null);
        cells[column] = value;
        Ok(())
    }
}

impl Grid {
    /// Missing if no row is a header.
    pub fn new(mut cells: Cells, columns: &Columns) -> Option<Self> {
        let field = |cell: &Value| {
            let own = columns.iter().find(|(own, _)| title(&own.as_str().into()) == title(cell));
            own.map_or_else(|| cell.clone(), |(_, field)| field.as_str().into())
        };
        let is_header = |row: &Vec<Value>| {
            row.iter().filter(|cell| !cell.is_null()).count() >= 2
                && row.iter().any(|cell| KEY_COLUMNS.contains(&&*title(&field(cell))))
        };
        let header = cells.rows.iter().position(is_header)?;
        cells.rows[header].iter_mut().for_each(|cell| *cell = field(cell));
        Some(Self { cells, header, separator: b',', starts: BTreeMap::new(), tab: None })
    }

    /// A row for each object of an array, and a column for each key that any has.
    pub fn from_json(text: &str, columns: &Columns) -> Result<Option<Self>, String> {
        let objects: Vec<serde_json::Map<String, Value>> =
            serde_json::from_str(text).map_err(|it| it.to_string())?;
        let (mut cells, mut titles) = (Cells::default(), BTreeMap::new());
        for (object, row) in objects.iter().zip(1..) {
            for (key, value) in warmath_core::table::flatten(object) {
                let next = titles.len();
                let column = *titles.entry(key.clone()).or_insert(next);
                cells.put((0, column), key.into())?;
                if value.as_str().is_none_or(|text| !text.trim().is_empty()) {
                    cells.put((row, column), value)?;
                }
            }
        }
        Ok(Self::new(cells, columns).filter(|grid| grid.header == 0))
    }

    /// The separator is the one under which a header appears.
    pub fn from_csv(text: &str, columns: &Columns) -> Result<Option<Self>, String> {
        if text.split(['\r', '\n']).any(|line| line.len() > LONGEST_LINE) {
            return Err(format!("a line of a sheet has at most {LONGEST_LINE} bytes"));
        }
        for separator in *b",;\t|" {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).flexible(true);
            let (mut cells, mut line, mut counted) = (Cells::default(), 0, 0);
            let mut starts = BTreeMap::new();
            for record in reader.from_reader(text.as_bytes()).into_records() {
                let record = record.map_err(|error| error.to_string())?;
                // The reader skips empty lines, but messages must count them.
                let start = record.position().map_or(counted, |it| it.byte() as usize);
                let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
                line += text[counted..start].matches('\n').count();
                counted = start;
                let row = line.max(cells.rows.len());
                starts.insert(row, start);
                for (column, cell) in record.iter().enumerate() {
                    // An apostrophe keeps a spreadsheet from taking text for a formula.
                    let is_guarded =
                        cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']);
                    let cell = cell.strip_prefix('\'').filter(|_| is_guarded).unwrap_or(cell);
                    cells.put((row, column), from_text(cell))?;
                }
            }
            if let Some(grid) = Self::new(cells, columns) {
                return Ok(Some(Self { separator, starts, ..grid }));
            }
        }
        Ok(None)
    }
}
