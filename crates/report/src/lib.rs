//! Answers as terminal tables, charts, HTML and spreadsheets.
//!
//! [`Page::of`] lays an answer out once, as plain data. Every format renders that page.

mod chart;
mod command;
mod html;
mod junit;
mod page;
mod pages;
mod spreadsheet;
mod svg;
mod text;
mod wording;

pub use chart::{Bar, Chart, Plot, Series};
pub use command::command_line;
pub use junit::junit;
pub use page::{Block, Cell, Page, Table};
pub use pages::unsimulated_lines;
pub use spreadsheet::xlsx;
pub use wording::Style;
