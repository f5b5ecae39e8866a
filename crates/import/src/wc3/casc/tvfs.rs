//! TVFS, a storage's list of names as a tree of their shared beginnings.

use super::StoredKey;
use crate::wc3::format::bytes::Bytes;

/// Of folders inside each other, and of a path in bytes.
const DEEPEST: usize = 200;
const LONGEST_PATH: usize = 1000;

/// Gives `found` the path and the key of each file, and of each further list.
pub fn walk(list: &[u8], found: &mut dyn FnMut(&[u8], StoredKey)) -> Result<(), String> {
    let mut header = Bytes::new(list);
    if !matches!(header.take(12)?, [b'T', b'V', b'F', b'S', 1, _, 9, ..]) {
        return Err("it is in a form that warmath does not know".into());
    }
    let mut table = || Bytes::new(list).after(header.big_endian(4)?)?.take(header.big_endian(4)?);
    let (paths, spans, keys) = (table()?, table()?, table()?);
    Walker { spans, keys, path: Vec::new(), found }.folder(Bytes::new(paths), 0)
}

struct Walker<'a> {
    spans: &'a [u8],
    keys: &'a [u8],
    path: Vec<u8>,
    found: &'a mut dyn FnMut(&[u8], StoredKey),
}

impl Walker<'_> {
    fn folder(&mut self, mut entries: Bytes, depth: usize) -> Result<(), String> {
        const SLASH: u8 = 0;
        const VALUE: u8 = 0xff;
        const IS_FOLDER: usize = 1 << 31;
        let shared = self.path.len();
        while let Some(&next) = entries.rest().first() {
            if depth > DEEPEST || self.path.len() > LONGEST_PATH {
                return Err("a path in it is too long".into());
            }
            entries.take(1)?;
            match next {
                SLASH => self.path.push(b'/'),
                VALUE => {
                    match entries.big_endian(4)? {
                        // A folder's size counts these four bytes.
                        size @ IS_FOLDER.. => {
                            let inner = entries.take((size - IS_FOLDER).saturating_sub(4))?;
                            self.folder(Bytes::new(inner), depth + 1)?;
                        }
                        offset => self.file(offset)?,
                    }
                    self.path.truncate(shared);
                }
                length => {
                    self.path.extend(entries.take(length.into())?);
                    if !matches!(entries.rest().first(), Some(&SLASH | &VALUE)) {
                        self.path.push(b'/');
                    }
                }
            }
        }
        Ok(())
    }

    fn file(&mut self, offset: usize) -> Result<(), String> {
        let mut entry = Bytes::new(self.spans).after(offset)?;
        // Only files of gigabytes are cut into several spans.
        if entry.big_endian(1)? == 1 {
            let _start_and_size = entry.take(8)?;
            let width = (self.keys.len().max(1).ilog2() / 8 + 1) as usize;
            let key = Bytes::new(self.keys).after(entry.big_endian(width)?)?.array()?;
            (self.found)(&self.path, key);
        }
        Ok(())
    }
}
