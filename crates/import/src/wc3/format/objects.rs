//! Object files (`.w3u`, `.w3a` and their kin): a map's changes to the stock tables.

use std::borrow::Cow;

use super::records::{Record, Records, TEXT};

#[derive(Debug, PartialEq)]
pub struct ObjectFile<'a> {
    pub version: i32,
    pub edits: Vec<Edit<'a>>,
    /// How many bytes follow the last object.
    pub unread: usize,
}

/// A stock object that the map changes, or a custom one.
#[derive(Debug, PartialEq)]
pub struct Edit<'a> {
    pub base: String,
    /// The same as `base` unless the object is custom.
    pub id: String,
    pub changes: Vec<Change<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change<'a> {
    pub field: [u8; 4],
    /// From 1, or 0 for a field without levels.
    pub level: u32,
    /// 1 for an ability's DataA, 2 for DataB and so on; 0 for any other field.
    pub column: u32,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Whole(i32),
    Real(f32),
    Text(Cow<'a, str>),
}

impl<'a> ObjectFile<'a> {
    pub fn parse(bytes: &'a [u8], extension: &str) -> Result<Self, String> {
        let Records { version, tables, unread, .. } = Records::parse(bytes, extension)?;
        // Ids are four raw bytes, not always letters.
        let id = |bytes: [u8; 4]| bytes.into_iter().map(char::from).collect();
        let edits = tables.into_iter().flatten().map(|object| Edit {
            base: id(object.base),
            id: id(object.id),
            changes: object
                .sets
                .into_iter()
                .flat_map(|(_, records)| records)
                .map(Change::from)
                .collect(),
        });
        Ok(Self { version, edits: edits.collect(), unread: unread.len() })
    }
}

impl<'a> From<Record<'a>> for Change<'a> {
    fn from(Record { field, kind, level, column, value, .. }: Record<'a>) -> Self {
        let word = value.first_chunk().copied().unwrap_or_default();
        let value = match (kind, value) {
            (0, _) => Value::Whole(i32::from_le_bytes(word)),
            (TEXT, Cow::Borrowed(text)) => Value::Text(String::from_utf8_lossy(text)),
            (TEXT, text) => Value::Text(String::from_utf8_lossy(&text).into_owned().into()),
            _ => Value::Real(f32::from_le_bytes(word)),
        };
        Self { field, level: level.cast_unsigned(), column: column.cast_unsigned(), value }
    }
}
