//! Pages for a terminal.

use comfy_table::{CellAlignment, LineStyle, TableStyle};
use warmath::printable;

use crate::{Block, Page, Table};

impl Page {
    /// Plain text, free of control codes whatever the names in it hold.
    pub fn to_text(&self) -> String {
        let lines = |lines: &[String], indent: &str| {
            lines
                .iter()
                .map(|line| indent.to_owned() + &printable(line))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let blocks = self.blocks.iter().filter_map(|block| match block {
            Block::Table(table) => Some(table.to_text()),
            Block::Preview(table) => {
                Some(table.to_text() + "\n… and more, which --html, --csv and --json hold")
            }
            Block::Note(note) | Block::Usage(note) => Some(printable(note)),
            Block::Listing(listing) => Some(lines(listing, "")),
            Block::Details(_) | Block::Chart(_) => None,
        });
        const MOST_GAPS: usize = 12;
        let mut gaps: Vec<_> = self.unsimulated.iter().take(MOST_GAPS).cloned().collect();
        let more = self.unsimulated.len() - gaps.len();
        gaps.extend(
            (more > 0).then(|| format!("… and {more} more units, which --html and --json list")),
        );
        let unsimulated =
            (!gaps.is_empty()).then(|| format!("Not simulated:\n{}", lines(&gaps, "  ")));
        let parts = [printable(&self.verdict)].into_iter().chain(blocks).chain(unsimulated);
        let parts = parts.chain([printable(&self.basis)]).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}

impl Table {
    fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        table.set_header(self.header.iter().map(|title| printable(title)));
        for row in &self.rows {
            table.add_row(row.iter().map(|cell| printable(&cell.to_string())));
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }
}
