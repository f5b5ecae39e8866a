use warmath::Applied;

use crate::wording::{counted, listed};
use crate::{Cell, Page, Table};

pub(super) fn page(Applied { source, written, fields, .. }: &Applied) -> Page {
    let (changes, files) = (counted(fields.len(), "change"), listed(written, 5));
    let verdict = match (fields.is_empty(), written.is_empty()) {
        (true, true) => format!("No value differs from {source}, and nothing was written."),
        (true, false) => format!("No value differs from {source}. Wrote {files} with no change."),
        (false, true) => format!(
            "{source} can take {changes}. Nothing was written: add --out NEW, or --in-place."
        ),
        (false, false) => format!("Wrote {changes} to {files}."),
    };
    let mut page = Page::new("Changes applied", verdict);
    let rows = fields.iter().map(|it| {
        let code = it.code.as_ref().map(Cell::text).into();
        [
            Cell::text(&it.object),
            Cell::text(&it.field),
            code,
            Cell::value(&it.before),
            Cell::value(&it.after),
        ]
    });
    page.table(Table::new("Changes", ["Object", "Field", "Code", "Before", "After"], rows));
    if written.iter().any(|file| warmath::extension(file.as_ref()) == "w3o") {
        page.note("In the Object Editor, choose File > Import All Object Data. That replaces the map's objects with these.");
    }
    page
}
