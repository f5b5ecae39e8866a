//! Tables as CSV and XLSX. Numbers keep all their digits, and text never becomes a formula.

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::Value;
use warmath::core::Problem;
use warmath::guarded;

use crate::{Block, Cell, Page, Style, Table};

impl Page {
    /// The fullest table: the details if there are any, else the first.
    pub fn to_csv(&self) -> Vec<u8> {
        let details = self.blocks.iter().rev().find_map(|block| match block {
            Block::Details(table) => Some(table),
            _ => None,
        });
        details.or(self.tables().next()).unwrap_or(&Table::default()).to_csv()
    }

    /// A worksheet for each table, and one that says where they came from.
    pub fn to_xlsx(&self, command: &str) -> Result<Vec<u8>, Problem> {
        let facts = [("Verdict", &*self.verdict), ("Basis", &self.basis), ("Command", command)];
        let gaps = self.unsimulated.iter().map(|gap| ("Not simulated", gap.as_str()));
        let rows = facts
            .into_iter()
            .chain(gaps)
            .map(|(label, text)| [Cell::text(label), Cell::text(text)]);
        xlsx(self.tables().chain([&Table::new("About", ["About", &self.title], rows)]))
    }
}

impl Table {
    /// From the header and rows of [`Loaded::unit_sheet`](warmath::Loaded::unit_sheet).
    pub fn of_units((header, rows): (Vec<String>, Vec<Vec<Value>>)) -> Self {
        Self::new("Units", header, rows.iter().map(|row| row.iter().map(Cell::value)))
    }

    /// Starts with a byte-order mark, without which Excel misreads UTF-8.
    pub fn to_csv(&self) -> Vec<u8> {
        let table = self.with_intervals_apart();
        let rows = table.rows.iter().map(|row| {
            let text = |cell: &Cell| match cell {
                Cell::Number(number, _) => number.to_string(),
                _ => guarded(&cell.to_string()),
            };
            row.iter().map(text).collect()
        });
        let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
        for record in [table.header.iter().map(|title| guarded(title)).collect::<Vec<_>>()]
            .into_iter()
            .chain(rows)
        {
            writer.write_record(record).expect("rows are as long as the header");
        }
        writer.into_inner().expect("memory takes any write")
    }

    /// Each column of estimates becomes three of numbers. Untitled columns are only ornament.
    fn with_intervals_apart(&self) -> Self {
        let mut apart = Self { rows: vec![Vec::new(); self.rows.len()], ..self.head(0) };
        apart.header.clear();
        for (column, title) in self.header.iter().enumerate().filter(|(_, title)| !title.is_empty())
        {
            let is_estimated =
                self.rows.iter().any(|row| matches!(row[column], Cell::Estimate(..)));
            let suffixes: &[_] = if is_estimated { &["", " low", " high"] } else { &[""] };
            apart.header.extend(suffixes.iter().map(|suffix| format!("{title}{suffix}")));
            for (row, cells) in self.rows.iter().zip(&mut apart.rows) {
                match &row[column] {
                    Cell::Estimate(it, style) => {
                        cells.extend(
                            [it.mean, it.interval[0], it.interval[1]]
                                .map(|it| Cell::Number(it, *style)),
                        );
                    }
                    cell => cells.push(cell.clone()),
                }
                cells.resize(apart.header.len(), Cell::Empty);
            }
        }
        apart
    }
}

/// A workbook with a worksheet for each table.
pub fn xlsx<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Result<Vec<u8>, Problem> {
    let write = || -> Result<_, XlsxError> {
        let (mut workbook, bold) = (Workbook::new(), Format::new().set_bold());
        let [plain, rounded, percent] =
            ["General", "0.00", "0.0%"].map(|it| Format::new().set_num_format(it));
        for table in tables.into_iter().map(Table::with_intervals_apart) {
            let sheet = workbook.add_worksheet().set_name(&table.title)?.set_freeze_panes(1, 1)?;
            sheet.write_row_with_format(0, 0, &table.header, &bold)?;
            for (row, cells) in (1..).zip(&table.rows) {
                for (column, cell) in (0..).zip(cells) {
                    match cell {
                        Cell::Number(number, style) => {
                            let format = match style {
                                Style::Given => &plain,
                                Style::Rounded | Style::Change => &rounded,
                                Style::Percent | Style::Points => &percent,
                            };
                            sheet.write_number_with_format(row, column, *number, format)?
                        }
                        _ => sheet.write_string(row, column, cell.to_string())?,
                    };
                }
            }
            sheet.set_autofit_max_width(400).autofit();
        }
        workbook.save_to_buffer()
    };
    write().map_err(|error| Problem::new(format!("cannot make the workbook: {error}")))
}
