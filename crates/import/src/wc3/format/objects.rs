//! Object files (`.w3u`, `.w3a` and their kin): a map's changes to the stock tables.

use std::borrow::Cow;

use super::bytes::Bytes;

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

/// Whether the files with this extension give each change a level.
fn is_levelled(extension: &str) -> bool {
    ["w3a", "w3d", "w3q"].contains(&extension)
}

impl<'a> ObjectFile<'a> {
    pub fn parse(bytes: &'a [u8], extension: &str) -> Result<Self, String> {
        Self::read(&mut Bytes::new(bytes), is_levelled(extension))
    }

    fn read(bytes: &mut Bytes<'a>, is_levelled: bool) -> Result<Self, String> {
        let version = bytes.int()?;
        if !(1..=3).contains(&version) {
            return Err(format!("it says it is version {version}; warmath reads versions 1 to 3"));
        }
        let mut edits = Vec::new();
        for is_custom in [false, true] {
            if is_custom && bytes.rest().is_empty() {
                break;
            }
            for _ in 0..bytes.count("objects", 12)? {
                let (base, new) = (id(bytes.array()?), id(bytes.array()?));
                let id = if is_custom { new } else { base.clone() };
                let changes = changes(bytes, version, is_levelled)
                    .map_err(|cause| format!("in object `{}`, {cause}", id.escape_debug()))?;
                edits.push(Edit { base, id, changes });
            }
        }
        Ok(Self { version, edits, unread: bytes.rest().len() })
    }
}

/// The object files inside a `.w3o`, which the editor's "Export All Object Data" writes.
pub fn unbundle(all: &[u8]) -> Result<Vec<(&'static str, &[u8])>, String> {
    let mut bytes = Bytes::new(all);
    let _version = bytes.int()?;
    let mut files = Vec::new();
    for extension in ["w3u", "w3t", "w3b", "w3d", "w3a", "w3h", "w3q"] {
        let (position, is_present) = (bytes.position(), bytes.int()?);
        match is_present {
            0 => {}
            1 => {
                ObjectFile::read(&mut bytes, is_levelled(extension))?;
                files.push((extension, &all[position + 4..bytes.position()]));
            }
            _ => return Err(format!("byte {position} does not start an object file")),
        }
    }
    Ok(files)
}

/// Ids are four raw bytes, not always letters.
fn id(bytes: [u8; 4]) -> String {
    bytes.into_iter().map(char::from).collect()
}

fn changes<'a>(
    bytes: &mut Bytes<'a>,
    version: i32,
    is_levelled: bool,
) -> Result<Vec<Change<'a>>, String> {
    let mut changes = Vec::new();
    let sets = if version >= 3 { bytes.count("sets of changes", 8)? } else { 1 };
    for _ in 0..sets {
        if version >= 3 {
            let _flag = bytes.int()?;
        }
        for _ in 0..bytes.count("changes", 13)? {
            changes.push(change(bytes, is_levelled)?);
        }
    }
    Ok(changes)
}

fn change<'a>(bytes: &mut Bytes<'a>, is_levelled: bool) -> Result<Change<'a>, String> {
    let (position, field, kind) = (bytes.position(), bytes.array()?, bytes.int()?);
    let (level, column) = if is_levelled { (bytes.int()?, bytes.int()?) } else { (0, 0) };
    let value = match kind {
        0 => Value::Whole(bytes.int()?),
        1 | 2 => Value::Real(f32::from_le_bytes(bytes.array()?)),
        3 => Value::Text(String::from_utf8_lossy(bytes.text()?)),
        _ => return Err(format!("the value at byte {position} has the unknown type {kind}")),
    };
    let _filler = bytes.array::<4>()?;
    Ok(Change { field, level: level.cast_unsigned(), column: column.cast_unsigned(), value })
}
