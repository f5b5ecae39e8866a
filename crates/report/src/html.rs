//! Pages as one HTML file that needs no network and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use warmath::printable;

use crate::{Block, Page, Table};

impl Page {
    /// `command` is shown as the way to get the same result again, unless it is empty.
    pub fn to_html(&self, command: &str) -> String {
        self.to_html_with(command, &[])
    }

    /// The same, with the name and text of each file that `command` reads and the reader may not have.
    pub fn to_html_with(&self, command: &str, files: &[(String, String)]) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (printable(&self.title)) " · warmath" }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body { main { (self.body(command, files)) } }
            }
        };
        page.into_string()
    }

    /// What stands inside the report's `<main>`, for a page that has styles of its own.
    pub fn to_html_body(&self, command: &str) -> String {
        self.body(command, &[]).into_string()
    }

    fn body(&self, command: &str, files: &[(String, String)]) -> Markup {
        let (leading, others) = self.blocks.split_at(self.leading.min(self.blocks.len()));
        html! {
            h1 { (printable(&self.title)) }
            p.verdict { (printable(&self.verdict)) }
            (blocks_to_html(leading))
            div.charts {
                @for chart in self.charts() {
                    figure.wide[chart.is_wide()] {
                        h2 { (printable(&chart.title)) }
                        @if let Some(narrow) = chart.to_narrow_svg() {
                            div.for-wide { (PreEscaped(chart.to_svg())) }
                            div.for-narrow { (PreEscaped(narrow)) }
                        } @else {
                            (PreEscaped(chart.to_svg()))
                        }
                    }
                }
            }
            (blocks_to_html(others))
            section {
                h2 { "Not simulated" }
                @if self.unsimulated.is_empty() { "Nothing that these units have is left out." }
                ul { @for line in &self.unsimulated { li { (printable(line)) } } }
            }
            @if !command.is_empty() {
                section {
                    h2 { "To get this result again" }
                    @for (name, text) in files {
                        p { "Save this as " code { (printable(name)) } ":" }
                        pre.file { @for line in text.lines() { (printable(&line.replace('\t', " "))) "\n" } }
                    }
                    @if !files.is_empty() { p { "Then run:" } }
                    pre.command { (printable(command)) }
                }
            }
            footer {
                (printable(&self.basis)) " · ± is a 95% interval · warmath " (env!("CARGO_PKG_VERSION"))
            }
        }
    }
}

fn blocks_to_html(blocks: &[Block]) -> Markup {
    html! {
        @for (at, block) in blocks.iter().enumerate() {
            (block.to_html(matches!(blocks[..at].last(), Some(Block::Preview(_)))))
        }
    }
}

impl Block {
    /// Long details start folded, unless they are the whole of a main table that a terminal abridges.
    fn to_html(&self, is_main: bool) -> Markup {
        html! {
            @match self {
                Self::Table(table) => section { h2 { (table.title) } (table.to_html()) },
                Self::Details(table) => {
                    details open[is_main || table.rows.len() <= 20] { summary { (table.title) } (table.to_html()) }
                },
                Self::Note(note) | Self::Usage(note) => p { (printable(note)) },
                Self::Listing(lines) => section { pre { @for line in lines { (printable(line)) "\n" } } },
                Self::Chart(_) | Self::Preview(_) => {},
            }
        }
    }
}

impl Table {
    fn to_html(&self) -> Markup {
        const MOST_ROWS: usize = 5000;
        let titled =
            (0..self.header.len()).filter(|&column| column == 0 || !self.header[column].is_empty());
        let columns: Vec<_> = titled.map(|column| (column, self.is_numeric(column))).collect();
        html! {
            table {
                thead { tr { @for &(column, is_numeric) in &columns {
                    // A terminal has no titles, so some tables repeat theirs as the first heading.
                    th.number[is_numeric] {
                        @if column > 0 || self.header[0] != self.title { (printable(&self.header[column])) }
                    }
                } } }
                tbody { @for row in self.rows.iter().take(MOST_ROWS) {
                    tr { @for &(column, is_numeric) in &columns {
                        td.number[is_numeric] { (printable(&row[column].to_string())) }
                    } }
                } }
            }
            @if self.rows.len() > MOST_ROWS {
                p { "These are the first " (MOST_ROWS) " of " (self.rows.len()) " rows. A CSV export has them all." }
            }
        }
    }
}
