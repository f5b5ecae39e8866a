//! An answer as the page shows it: the reports' own sentences, tables and charts.

use schemars::JsonSchema;
use serde::Serialize;
use warmath::lab::Estimate;
use warmath::{Answer, Finding};
use warmath_report::{Block, Cell, Page, Style, Table};

use crate::offers::Offer;
use crate::recipe::Recipe;

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// What `--json` prints.
    answer: Answer,
    title: String,
    verdict: String,
    basis: String,
    unsimulated: Vec<String>,
    blocks: Vec<Section>,
    /// For odds, each side's win rate as the report writes it.
    rates: Vec<String>,
    /// What `--html` writes.
    html: Option<String>,
    /// The changes to the scenario that it suggests.
    offers: Vec<Offer>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Section {
    Table(TableBlock),
    Chart(ChartBlock),
    Note { text: String },
}

#[derive(Serialize, JsonSchema)]
struct TableBlock {
    title: String,
    header: Vec<String>,
    /// For each column.
    numeric: Vec<bool>,
    rows: Vec<Vec<String>>,
    rows_left_out: usize,
    is_folded: bool,
}

#[derive(Serialize, JsonSchema)]
struct ChartBlock {
    title: String,
    is_wide: bool,
    svg: String,
}

/// How much of a report to draw.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Verdict,
    Tables,
    Charts,
}

impl Report {
    pub fn new(answer: Answer, detail: Detail) -> Self {
        Self::of(Page::of(&answer), answer, detail)
    }

    /// In full, with a copy to download that says what was asked.
    pub fn exported(answer: Answer, recipe: &Recipe, offers: Vec<Offer>) -> Self {
        let page = Page::of(&answer);
        let names = recipe.files.last().map(|(name, _)| name).into_iter().chain([&page.title]);
        let title = names.cloned().collect::<Vec<_>>().join(": ");
        let html = Page { title, ..page.clone() }.to_html_with(&recipe.command, &recipe.files);
        Self { html: Some(html), offers, ..Self::of(page, answer, Detail::Charts) }
    }

    fn of(page: Page, answer: Answer, detail: Detail) -> Self {
        let block = |block: &Block| match block {
            Block::Table(it) => Some(table(it, false)),
            Block::Details(it) => Some(table(it, true)),
            Block::Note(text) => Some(Section::Note { text: text.clone() }),
            Block::Chart(chart) if detail >= Detail::Charts => Some(Section::Chart(ChartBlock {
                title: chart.title.clone(),
                is_wide: chart.is_wide(),
                svg: chart.to_svg(),
            })),
            _ => None,
        };
        let blocks = page.blocks.iter().filter(|_| detail >= Detail::Tables).filter_map(block);
        let sides = if let Finding::Sim(odds) = &answer.finding { &odds.sides[..] } else { &[] };
        let rates =
            sides.iter().map(|side| Estimate { mean: side.win_rate, interval: side.interval });
        Self {
            blocks: blocks.collect(),
            rates: rates.map(|rate| Style::Percent.write_estimate(&rate)).collect(),
            html: None,
            offers: Vec::new(),
            answer,
            title: page.title,
            verdict: page.verdict,
            basis: page.basis,
            unsimulated: page.unsimulated,
        }
    }
}

fn table(table: &Table, is_folded: bool) -> Section {
    const MOST_ROWS: usize = 2000;
    let rows = table.rows.iter().take(MOST_ROWS);
    Section::Table(TableBlock {
        title: table.title.clone(),
        header: table.header.clone(),
        numeric: (0..table.header.len()).map(|column| table.is_numeric(column)).collect(),
        rows: rows.map(|row| row.iter().map(Cell::to_string).collect()).collect(),
        rows_left_out: table.rows.len().saturating_sub(MOST_ROWS),
        is_folded,
    })
}
