//! The worksheets of an XLSX workbook.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetVisible, Xlsx, XlsxError};
use serde_json::Value;
use warmath_core::Problem;

use super::grid::{Cells, Grid, KEY_COLUMNS, from_text, is_comment, title};

/// In bytes: of a workbook once it is unpacked, and of the text in its cells, which may be one
/// string many times over.
const MOST_UNPACKED: u64 = 128 << 20;

/// The visible worksheets that have a header, and why each other table was left out.
pub(super) fn read(
    bytes: &[u8],
    columns: &super::Columns,
) -> Result<(Vec<Grid>, Vec<String>), String> {
    let mut room = Room(MOST_UNPACKED);
    let awaits_calculation = survey(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(explain)?;
    let (mut grids, mut left_out) = (Vec::new(), Vec::new());
    for tab in workbook.sheets_metadata().to_vec() {
        let name = tab.name;
        if is_comment(&name.trim().to_lowercase()) {
            continue;
        }
        if tab.visible != SheetVisible::Visible {
            left_out.push(format!("the worksheet `{name}` is hidden"));
            continue;
        }
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(explain)?,
        };
        let mut cells = Cells::default();
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(explain)? {
            let place = (cell.pos.0 as usize, cell.pos.1 as usize);
            let is_formula = cell.formula.is_some();
            let value = value(cell.value, is_formula, awaits_calculation).unwrap_or_else(|bad| {
                cells.unreadable.insert(place, bad.1);
                String::from(bad.0).into()
            });
            room.spend(&value)?;
            cells.put(place, value)?;
        }
        drop(reader);
        let is_table =
            cells.rows.iter().any(|row| row.iter().filter(|it| !it.is_null()).count() > 1);
        match Grid::new(cells, columns) {
            Some(mut grid) => {
                for region in workbook.merge_cells_by_sheet_name(&name).map_err(explain)? {
                    fill(&mut grid, region, &mut room)?;
                }
                grids.push(Grid { tab: Some(name), ..grid });
            }
            None if is_table => {
                left_out.push(format!("the worksheet `{name}` has no `id` or `name` column"));
            }
            None => {}
        }
    }
    Ok((grids, left_out))
}

/// The error has what a message shows in the cell's place.
fn value(
    data: DataRef,
    is_formula: bool,
    awaits_calculation: bool,
) -> Result<Value, (Box<str>, Problem)> {
    let refuse = |shown: &str, what: &str, help| {
        Err((shown.into(), Problem::new(format!("this cell holds {what}")).help(help)))
    };
    let is_placeholder =
        awaits_calculation && [DataRef::Float(0.0), DataRef::String(String::new())].contains(&data);
    match data {
        _ if is_formula && (data == DataRef::Empty || is_placeholder) => refuse(
            "(formula)",
            "a formula with no saved result",
            "recalculate the workbook in a spreadsheet program, and save it",
        ),
        DataRef::Empty => Ok(Value::Null),
        DataRef::Int(whole) => Ok(whole.into()),
        DataRef::Float(number) => Ok(number.into()),
        DataRef::Bool(flag) => Ok(flag.into()),
        DataRef::String(text) => Ok(from_text(&text)),
        DataRef::SharedString(text) => Ok(from_text(text)),
        DataRef::Error(error) => refuse(&error.to_string(), "an error", "mend its formula"),
        _ => refuse(
            "(date)",
            "a date, which may be a number or a range that the spreadsheet converted",
            "type it again after an apostrophe, as in '12-13",
        ),
    }
}

/// A merged cell holds its value in every place that it covers, unless it is a heading.
fn fill(grid: &mut Grid, region: Dimensions, room: &mut Room) -> Result<(), String> {
    let [first, last] =
        [region.start, region.end].map(|(row, column)| (row as usize, column as usize));
    let titles = &grid.cells.rows[grid.header];
    let columns = first.1..titles.len().min(last.1 + 1);
    let is_key = |column: usize| KEY_COLUMNS.contains(&&*title(&titles[column]));
    let is_heading = first.0 <= grid.header || columns.len() > 1 && columns.clone().any(is_key);
    let value = grid.cells.rows.get(first.0).and_then(|row| row.get(first.1));
    let Some(value) = value.filter(|_| !is_heading).cloned() else { return Ok(()) };
    for row in first.0..grid.cells.rows.len().min(last.0 + 1) {
        for column in columns.clone() {
            room.spend(&value)?;
            grid.cells.put((row, column), value.clone())?;
        }
    }
    Ok(())
}

/// The bytes that cells may still take.
struct Room(u64);

impl Room {
    fn spend(&mut self, cell: &Value) -> Result<(), String> {
        let size = size_of::<f64>() + cell.as_str().map_or(0, str::len);
        self.0 = self.0.checked_sub(size as u64).ok_or_else(too_large)?;
        Ok(())
    }
}

/// Unpacks the workbook up to the limit, since the sizes that an archive states may be false.
///
/// True if it asks to be calculated on opening, as programs do that write 0 or nothing for every result.
fn survey(workbook: &[u8]) -> Result<bool, String> {
    let survey = || -> Result<_, XlsxError> {
        let (mut archive, mut size) = (zip::ZipArchive::new(Cursor::new(workbook))?, 0);
        for index in 0..archive.len() {
            let room = MOST_UNPACKED + 1 - size;
            size += io::copy(&mut archive.by_index(index)?.take(room), &mut io::sink())?;
        }
        if size > MOST_UNPACKED {
            return Ok(None);
        }
        let settings = archive.by_name("xl/workbook.xml").map(io::read_to_string);
        Ok(Some(matches!(settings, Ok(Ok(xml)) if xml.contains(r#"fullCalcOnLoad="1""#))))
    };
    survey().map_err(explain)?.ok_or_else(too_large)
}

fn too_large() -> String {
    format!("a workbook holds at most {} MB", MOST_UNPACKED >> 20)
}

fn explain(error: XlsxError) -> String {
    format!("it is not a readable XLSX workbook ({error})")
}
