//! An object file record by record, with nothing left out, so that it is written back byte for byte.

use std::borrow::Cow;

use super::bytes::Bytes;

/// The kinds of object file, in the order of their slots in a `.w3o`.
pub const EXTENSIONS: [&str; 7] = ["w3u", "w3t", "w3b", "w3d", "w3a", "w3h", "w3q"];

#[derive(Debug)]
pub struct Records<'a> {
    pub version: i32,
    /// Changed stock objects, then custom ones. A file may end after the first.
    pub tables: Vec<Vec<ObjectRecord<'a>>>,
    /// What follows the last object.
    pub unread: &'a [u8],
    is_levelled: bool,
}

#[derive(Clone, Debug)]
pub struct ObjectRecord<'a> {
    pub base: [u8; 4],
    pub id: [u8; 4],
    /// Where a custom object has its id.
    new: [u8; 4],
    /// Each with a flag. There is just one before version 3.
    pub sets: Vec<(i32, Vec<Record<'a>>)>,
}

/// One changed field.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    pub field: [u8; 4],
    /// 0 is a whole number, 1 and 2 are reals, and 3 is text.
    pub kind: i32,
    pub level: i32,
    pub column: i32,
    /// Without the NUL that ends a text.
    pub value: Cow<'a, [u8]>,
    pub filler: [u8; 4],
}

pub const TEXT: i32 = 3;

impl<'a> Records<'a> {
    pub fn empty(version: i32, extension: &str) -> Self {
        let is_levelled = ["w3a", "w3d", "w3q"].contains(&extension);
        Self { version, tables: vec![Vec::new(); 2], unread: &[], is_levelled }
    }

    pub fn parse(bytes: &'a [u8], extension: &str) -> Result<Self, String> {
        Self::read(&mut Bytes::new(bytes), extension)
    }

    pub fn read(bytes: &mut Bytes<'a>, extension: &str) -> Result<Self, String> {
        let version = bytes.int()?;
        if !(1..=3).contains(&version) {
            return Err(format!("it says it is version {version}; warmath reads versions 1 to 3"));
        }
        let mut file = Self::empty(version, extension);
        for table in 0..2 {
            if table == 1 && bytes.rest().is_empty() {
                file.tables.pop();
                break;
            }
            for _ in 0..bytes.count("objects", 12)? {
                let (base, new) = (bytes.array()?, bytes.array()?);
                let id = if table == 1 { new } else { base };
                let sets = (file.read_sets(bytes))
                    .map_err(|cause| format!("in object `{}`, {cause}", id.escape_ascii()))?;
                file.tables[table].push(ObjectRecord { base, id, new, sets });
            }
        }
        Ok(Self { unread: bytes.rest(), ..file })
    }

    fn read_sets(&self, bytes: &mut Bytes<'a>) -> Result<Vec<(i32, Vec<Record<'a>>)>, String> {
        let count = if self.version >= 3 { bytes.count("sets of changes", 8)? } else { 1 };
        let set = |_| {
            let flag = if self.version >= 3 { bytes.int()? } else { 0 };
            let records = (0..bytes.count("changes", 13)?).map(|_| self.read_record(bytes));
            Ok((flag, records.collect::<Result<_, String>>()?))
        };
        (0..count).map(set).collect()
    }

    fn read_record(&self, bytes: &mut Bytes<'a>) -> Result<Record<'a>, String> {
        let (position, field, kind) = (bytes.position(), bytes.array()?, bytes.int()?);
        let (level, column) = if self.is_levelled { (bytes.int()?, bytes.int()?) } else { (0, 0) };
        let value = match kind {
            0..TEXT => bytes.take(4)?,
            TEXT => bytes.text()?,
            _ => return Err(format!("the value at byte {position} has the unknown type {kind}")),
        };
        Ok(Record { field, kind, level, column, value: value.into(), filler: bytes.array()? })
    }

    pub fn objects(&mut self) -> impl DoubleEndedIterator<Item = &mut ObjectRecord<'a>> {
        self.tables.iter_mut().flatten()
    }

    /// The records of an object, to which a new one may be added. The object is added if need be.
    pub fn changes_of(&mut self, base: [u8; 4], id: [u8; 4]) -> &mut Vec<Record<'a>> {
        if !self.objects().any(|object| object.id == id) {
            self.tables.resize(2, Vec::new());
            let new = if id == base { [0; 4] } else { id };
            let object = ObjectRecord { base, id, new, sets: Vec::new() };
            self.tables[usize::from(id != base)].push(object);
        }
        let object = self.objects().rfind(|object| object.id == id).expect("it was just added");
        let last = object.sets.len().saturating_sub(1);
        object.sets.resize(last + 1, Default::default());
        &mut object.sets[last].1
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let count = |count: usize| (count as u32).to_le_bytes();
        let mut bytes = self.version.to_le_bytes().to_vec();
        for table in &self.tables {
            bytes.extend(count(table.len()));
            for object in table {
                bytes.extend([object.base, object.new].as_flattened());
                bytes
                    .extend((self.version >= 3).then(|| count(object.sets.len())).iter().flatten());
                for (flag, records) in &object.sets {
                    bytes.extend((self.version >= 3).then(|| flag.to_le_bytes()).iter().flatten());
                    bytes.extend(count(records.len()));
                    records.iter().for_each(|record| self.write_record(record, &mut bytes));
                }
            }
        }
        bytes.extend(self.unread);
        bytes
    }

    fn write_record(&self, record: &Record, bytes: &mut Vec<u8>) {
        bytes.extend([record.field, record.kind.to_le_bytes()].as_flattened());
        if self.is_levelled {
            bytes.extend([record.level, record.column].map(i32::to_le_bytes).as_flattened());
        }
        bytes.extend(&*record.value);
        bytes.extend((record.kind == TEXT).then_some(0));
        bytes.extend(record.filler);
    }
}

impl<'a> ObjectRecord<'a> {
    pub fn records(&mut self) -> impl DoubleEndedIterator<Item = &mut Record<'a>> {
        self.sets.iter_mut().flat_map(|(_, records)| records)
    }
}

/// A `.w3o`, which the editor's "Export All Object Data" writes.
#[derive(Clone)]
pub struct Bundle {
    version: i32,
    /// One for each of the [`EXTENSIONS`].
    pub files: [Option<Vec<u8>>; 7],
    unread: Vec<u8>,
}

impl Bundle {
    pub fn of(files: [Option<Vec<u8>>; 7]) -> Self {
        Self { version: 1, files, unread: Vec::new() }
    }

    pub fn parse(all: &[u8]) -> Result<Self, String> {
        let mut bytes = Bytes::new(all);
        let (version, mut files) = (bytes.int()?, <[_; 7]>::default());
        for (extension, file) in EXTENSIONS.into_iter().zip(&mut files) {
            let (position, is_present) = (bytes.position(), bytes.int()?);
            match is_present {
                0 => {}
                1 => {
                    Records::read(&mut bytes, extension)?;
                    *file = Some(all[position + 4..bytes.position()].to_vec());
                }
                _ => return Err(format!("byte {position} does not start an object file")),
            }
        }
        Ok(Self { version, files, unread: bytes.rest().into() })
    }

    /// The slot of a file called `war3map.w3u` or the like.
    pub fn slot(&mut self, name: &str) -> Option<&mut Option<Vec<u8>>> {
        let extension = name.strip_prefix("war3map.")?;
        Some(&mut self.files[EXTENSIONS.iter().position(|it| *it == extension)?])
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.version.to_le_bytes().to_vec();
        for file in &self.files {
            bytes.extend(i32::from(file.is_some()).to_le_bytes());
            bytes.extend(file.iter().flatten());
        }
        bytes.extend(&self.unread);
        bytes
    }
}
