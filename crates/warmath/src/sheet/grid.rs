//! The cells of a CSV file or a workbook.

use std::io::{self, Cursor, Read};
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use serde_json::Value;
use warmath_core::Problem;

use crate::Files;
use crate::files::extension;

/// The titles of the columns that can say which unit a row is, the best first.
pub(super) const KEY_COLUMNS: [&str; 3] = ["id", "unit", "name"];

const MOST_ROWS: usize = 20_000;
const MOST_COLUMNS: usize = 500;
/// In bytes. The reader holds a whole row, with several bytes for each blank cell.
const LONGEST_LINE: usize = 1_000_000;
/// In bytes: of a workbook once it is unpacked, and of the text in its cells, which may be one
/// string many times over.
const MOST_UNPACKED: u64 = 128 << 20;

pub(super) struct Grid {
    /// Numbered as the user sees them. A blank cell is null.
    pub rows: Vec<Vec<Value>>,
    pub header: usize,
    pub has_semicolons: bool,
}

/// The field that a header cell names.
pub(super) fn title(cell: &Value) -> String {
    cell.as_str()
        .unwrap_or_default()
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join("_")
}

impl Grid {
    pub fn read(files: &dyn Files, file: &Path) -> Result<Self, Problem> {
        let grid = match &*extension(file) {
            "xlsx" => Self::from_workbook(files.read(file)?),
            _ => Self::from_text(&files.text(file)?),
        };
        let name = file.display();
        grid.map_err(|why| Problem::new(format!("cannot read `{name}`: {why}")))?.ok_or_else(|| {
            Problem::new(format!("`{name}` has no header row"))
                .help("title one column `id` or `name`, and the others with fields such as `hp`")
        })
    }

    /// Missing if no row is a header.
    fn new(rows: Vec<Vec<Value>>, has_semicolons: bool) -> Option<Self> {
        let is_header = |row: &Vec<Value>| {
            row.iter().filter(|cell| !cell.is_null()).count() >= 2
                && row.iter().any(|cell| KEY_COLUMNS.contains(&&*title(cell)))
        };
        Some(Self { header: rows.iter().position(is_header)?, rows, has_semicolons })
    }

    /// The separator is the one under which a header appears.
    fn from_text(text: &str) -> Result<Option<Self>, String> {
        if text.split(['\r', '\n']).any(|line| line.len() > LONGEST_LINE) {
            return Err(format!("a line of a sheet has at most {LONGEST_LINE} bytes"));
        }
        for separator in *b",;\t|" {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).flexible(true);
            let (mut rows, mut line, mut counted) = (Vec::new(), 0, 0);
            for record in reader.from_reader(text.as_bytes()).into_records() {
                let record = record.map_err(|error| error.to_string())?;
                // The reader skips empty lines, but messages must count them.
                let start = record.position().map_or(counted, |it| it.byte() as usize);
                let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
                line += text[counted..start].matches('\n').count();
                counted = start;
                let row = line.max(rows.len());
                for (column, cell) in record.iter().enumerate() {
                    // An apostrophe keeps a spreadsheet from taking text for a formula.
                    let is_guarded =
                        cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']);
                    let cell = cell.strip_prefix('\'').filter(|_| is_guarded).unwrap_or(cell);
                    put(&mut rows, row, column, from_text(cell))?;
                }
            }
            if let Some(grid) = Self::new(rows, separator == b';') {
                return Ok(Some(grid));
            }
        }
        Ok(None)
    }

    /// The first worksheet that has a header.
    fn from_workbook(bytes: Vec<u8>) -> Result<Option<Self>, String> {
        let explain = |error: XlsxError| format!("it is not a readable XLSX workbook ({error})");
        let too_large = || format!("a workbook holds at most {} MB", MOST_UNPACKED >> 20);
        if unpacked_size(&bytes).map_err(explain)? > MOST_UNPACKED {
            return Err(too_large());
        }
        let mut text_read = 0;
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(explain)?;
        for name in workbook.sheet_names() {
            let mut cells = match workbook.worksheet_cells_reader(&name) {
                Err(XlsxError::NotAWorksheet(_)) => continue,
                cells => cells.map_err(explain)?,
            };
            let mut rows = Vec::new();
            while let Some(cell) = cells.next_cell().map_err(explain)? {
                let (row, column) = cell.get_position();
                let refuse = |what| {
                    Err(format!("row {}, column {} of `{name}` holds {what}", row + 1, column + 1))
                };
                let value = match cell.get_value() {
                    DataRef::Empty => Value::Null,
                    DataRef::Int(whole) => (*whole).into(),
                    DataRef::Float(number) => (*number).into(),
                    DataRef::Bool(flag) => (*flag).into(),
                    DataRef::String(text) => from_text(text),
                    DataRef::SharedString(text) => from_text(text),
                    DataRef::Error(error) => error.to_string().into(),
                    _ if rows.iter().flatten().all(|it| !KEY_COLUMNS.contains(&&*title(it))) => {
                        Value::Null
                    }
                    _ => {
                        return refuse(
                            "a date, which may be a number that the spreadsheet converted",
                        );
                    }
                };
                text_read += value.as_str().map_or(0, str::len) as u64;
                if text_read > MOST_UNPACKED {
                    return Err(too_large());
                }
                put(&mut rows, row as usize, column as usize, value)?;
            }
            if let Some(grid) = Self::new(rows, false) {
                return Ok(Some(grid));
            }
        }
        Ok(None)
    }
}

/// Counted until it passes the limit, since the sizes that an archive states may be false.
fn unpacked_size(workbook: &[u8]) -> Result<u64, XlsxError> {
    let (mut archive, mut size) = (zip::ZipArchive::new(Cursor::new(workbook))?, 0);
    for index in 0..archive.len() {
        let room = MOST_UNPACKED + 1 - size;
        size += io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}

fn from_text(text: &str) -> Value {
    Some(text.trim()).filter(|text| !text.is_empty()).into()
}

fn put(rows: &mut Vec<Vec<Value>>, row: usize, column: usize, value: Value) -> Result<(), String> {
    if value.is_null() {
        return Ok(());
    }
    if row >= MOST_ROWS || column >= MOST_COLUMNS {
        return Err(format!("a sheet has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns"));
    }
    rows.resize(rows.len().max(row + 1), Vec::new());
    let cells = &mut rows[row];
    cells.resize(cells.len().max(column + 1), Value::Null);
    cells[column] = value;
    Ok(())
}
