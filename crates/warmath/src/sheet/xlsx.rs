//! Changing cells inside a workbook's XML. Styles, charts and every other part are copied as they are.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Cursor, Write};
use std::ops::Range;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::Event;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::edit::Puts;

type Outcome<T> = Result<T, Box<dyn Error>>;

const WORKBOOK: &str = "xl/workbook.xml";

/// The workbook with new values in the worksheets named.
pub(super) fn patched(workbook: &[u8], tabs: Vec<(&str, &Puts)>) -> Result<Vec<u8>, String> {
    let patch = |name: &str, xml: &str| {
        let puts = tabs.iter().find(|(tab, puts)| *tab == name && !puts.is_empty());
        puts.map(|(tab, puts)| with_cells(xml, tab, puts)).transpose()
    };
    let patched = with_worksheets(workbook, patch).map_err(|error| error.to_string())?;
    Ok(patched.unwrap_or_else(|| workbook.into()))
}

/// The workbook without the saved results of the formulas that may read other cells, if it has any. A spreadsheet
/// works out a missing result on opening, and no program can mistake it for one that is up to date.
pub(super) fn uncalculated(workbook: &[u8]) -> Result<Option<Vec<u8>>, String> {
    let clear = |_: &str, xml: &str| {
        let (mut new, mut copied) = (String::new(), 0);
        for cell in elements(xml, "c")? {
            let inner = &xml[cell.inner.clone()];
            let Some(formula) = elements(inner, "f")?.pop() else { continue };
            // The text of a shared formula stands only in its first cell.
            let text = &inner[formula.inner];
            if text.is_empty() || text.contains(|it: char| it.is_alphabetic()) {
                new += &xml[copied..cell.inner.start];
                new += &inner[formula.span];
                copied = cell.inner.end;
            }
        }
        Ok((copied > 0).then(|| new + &xml[copied..]))
    };
    with_worksheets(workbook, clear).map_err(|error| error.to_string())
}

/// `change` gets each worksheet's name and XML, and may give other XML. Missing if it never does.
fn with_worksheets(
    workbook: &[u8],
    change: impl Fn(&str, &str) -> Outcome<Option<String>>,
) -> Outcome<Option<Vec<u8>>> {
    let mut old = ZipArchive::new(Cursor::new(workbook))?;
    let mut read = |name: &str| -> Outcome<_> { Ok(io::read_to_string(old.by_name(name)?)?) };
    let mut book = read(WORKBOOK)?;
    let links = elements(&read("xl/_rels/workbook.xml.rels")?, "Relationship")?;
    let (mut changed, mut has_formulas) = (BTreeMap::new(), false);
    for sheet in elements(&book, "sheet")? {
        let link = links.iter().find(|link| link.get("Id") == sheet.get("id"));
        let target = link.and_then(|link| link.get("Target")).ok_or("a worksheet is missing")?;
        let name = target.strip_prefix('/').map_or(format!("xl/{target}"), String::from);
        let xml = read(&name)?;
        has_formulas |= !elements(&xml, "f")?.is_empty();
        changed.extend(change(sheet.get("name").unwrap_or_default(), &xml)?.map(|xml| (name, xml)));
    }
    if changed.is_empty() {
        return Ok(None);
    }
    if let [settings] = &elements(&book, "calcPr")?[..]
        && has_formulas
        && settings.get("fullCalcOnLoad").is_none()
    {
        // Not "1", by which the reader knows a workbook that was never calculated.
        book.insert_str(settings.span.start + 1 + settings.name.len(), r#" fullCalcOnLoad="true""#);
        changed.insert(WORKBOOK.into(), book);
    }
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let member = old.by_index_raw(index)?;
        let name = member.name()?.to_string();
        match changed.get(&name) {
            Some(xml) => {
                new.start_file(name, SimpleFileOptions::default())?;
                new.write_all(xml.as_bytes())?;
            }
            None => new.raw_copy_file(member)?,
        }
    }
    Ok(Some(new.finish()?.into_inner()))
}

fn with_cells(xml: &str, tab: &str, puts: &Puts) -> Outcome<String> {
    let data = elements(xml, "sheetData")?.pop().ok_or("a worksheet has no cells")?;
    let prefix = data.name.trim_end_matches("sheetData");
    let row_number = |reference: &str| reference.parse::<usize>().ok()?.checked_sub(1);
    let rows = with_children(
        &xml[data.inner.clone()],
        "row",
        row_number,
        puts,
        |row, cells, old| {
            let column_number = |reference: &str| {
                let letters = reference.bytes().take_while(u8::is_ascii_uppercase).take(3);
                letters
                    .fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1)
                    .checked_sub(1)
            };
            let inner = old.map_or("", |(old, xml)| &xml[old.inner.clone()]);
            let cells = with_children(inner, "c", column_number, cells, |column, value, old| {
                let reference = format!("{}{}", letters(column), row + 1);
                if let Some((old, xml)) = old
                    && !elements(&xml[old.inner.clone()], "f")?.is_empty()
                {
                    return Err(format!(
                        "{reference} of `{tab}` holds a formula, which would be lost"
                    )
                    .into());
                }
                let style = old
                    .and_then(|(old, _)| old.get("s"))
                    .map(|it| format!(r#" s="{}""#, escape(it)));
                let contents = match value {
                    Value::String(text) => {
                        let text = escape(text);
                        format!(
                            r#" t="inlineStr"><{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>"#
                        )
                    }
                    number => format!("><{prefix}v>{number}</{prefix}v>"),
                };
                Ok(format!(
                    r#"<{prefix}c r="{reference}"{}{contents}</{prefix}c>"#,
                    style.unwrap_or_default()
                ))
            })?;
            let new = || format!(r#"<{prefix}row r="{}">{cells}</{prefix}row>"#, row + 1);
            Ok(old.map_or_else(new, |(old, xml)| old.holding(xml, &cells)))
        },
    )?;
    let mut new =
        [&xml[..data.span.start], &data.holding(xml, &rows), &xml[data.span.end..]].concat();
    // The stated size is optional, and some readers would stop at it.
    if let [size] = &elements(&xml[..data.span.start], "dimension")?[..] {
        new.replace_range(size.span.clone(), "");
    }
    Ok(new)
}

/// `xml` with some of its numbered `name` elements written anew, each in its place in the order.
fn with_children<T>(
    xml: &str,
    name: &str,
    number: impl Fn(&str) -> Option<usize>,
    changes: &BTreeMap<usize, T>,
    write: impl Fn(usize, &T, Option<(&Element, &str)>) -> Outcome<String>,
) -> Outcome<String> {
    let (mut new, mut copied, mut next) = (String::new(), 0, 0);
    for child in elements(xml, name)? {
        let own = child.get("r").and_then(&number).unwrap_or(next).max(next);
        for (&index, change) in changes.range(next..=own) {
            new += &xml[copied..child.span.start];
            new += &write(index, change, (index == own).then_some((&child, xml)))?;
            copied = if index == own { child.span.end } else { child.span.start };
        }
        new += &xml[copied..child.span.end];
        (copied, next) = (child.span.end, own.saturating_add(1));
    }
    for (&index, change) in changes.range(next..) {
        new += &write(index, change, None)?;
    }
    Ok(new + &xml[copied..])
}

/// A column's name, counted from 0: A to Z, then AA.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

struct Element {
    /// With any prefix.
    name: String,
    /// By their names without prefixes.
    attributes: Vec<(String, String)>,
    span: Range<usize>,
    inner: Range<usize>,
}

impl Element {
    fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    /// Its text in `xml`, with other contents.
    fn holding(&self, xml: &str, inner: &str) -> String {
        let start = xml[self.span.start..self.inner.start].trim_end_matches(['/', '>']);
        format!("{start}>{inner}</{}>", self.name)
    }
}

fn elements(xml: &str, name: &str) -> Outcome<Vec<Element>> {
    // The reader does not count a byte-order mark among its positions.
    let body = xml.trim_start_matches('\u{feff}');
    let (mut reader, mut found) = (quick_xml::Reader::from_str(body), Vec::new());
    let place = |position: u64| position as usize + xml.len() - body.len();
    loop {
        let start = place(reader.buffer_position());
        let (tag, is_empty) = match reader.read_event()? {
            Event::Start(tag) => (tag, false),
            Event::Empty(tag) => (tag, true),
            Event::Eof => return Ok(found),
            _ => continue,
        };
        if tag.local_name().as_ref() != name {
            continue;
        }
        let here = reader.buffer_position();
        let inner = if is_empty { here..here } else { reader.read_to_end(tag.name())? };
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            attributes.push((
                attribute.key.local_name().as_ref().into(),
                unescape(&attribute.value)?.into(),
            ));
        }
        let (span, inner) =
            (start..place(reader.buffer_position()), place(inner.start)..place(inner.end));
        found.push(Element { name: tag.name().as_ref().into(), attributes, span, inner });
    }
}
