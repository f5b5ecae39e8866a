//! Changing members of an archive. The new ones and a new directory are added at its end, so that every
//! other member stays where it is, even one whose name is unknown or whose key depends on its place.

use std::io::Cursor;

use md5::{Digest, Md5};

use super::{Archive, Block, COMPRESSED, DELETED, EXISTS, FREE, Purpose, Slot, ZLIB, cipher, hash};

const LIST: &str = "(listfile)";
const ATTRIBUTES: &str = "(attributes)";
const LARGEST_RECORD: usize = 64 << 20;

/// The archive with these members replaced or added.
pub fn patched(bytes: Vec<u8>, members: &[(String, Vec<u8>)]) -> Result<Vec<u8>, String> {
    let mut archive = Archive::open(Cursor::new(bytes))?;
    if archive.slots.len() != archive.declared_slots as usize {
        return Err("its directory is cut off, so no member can be added to it".into());
    }
    // The game reads neither, so a protector may have scrambled them. Then they are left as they are.
    let [list, attributes] =
        [LIST, ATTRIBUTES].map(|name| archive.read(name, LARGEST_RECORD).ok().flatten());
    let (mut members, old_blocks) = (members.to_vec(), archive.blocks.len());
    let mut new_names = String::new();
    for (name, _) in &members {
        new_names.extend(archive.find(name)?.is_none().then(|| format!("{name}\r\n")));
    }
    if let Some(list) = list.filter(|_| !new_names.is_empty()) {
        members.push((LIST.into(), [new_names.as_bytes(), &list].concat()));
    }
    let mut written = Vec::new();
    for (name, contents) in &members {
        written.push((archive.put(name, contents)?, &contents[..]));
    }
    let blocks = [old_blocks, archive.blocks.len()];
    if let Some(attributes) = attributes.and_then(|old| updated(&old, blocks, &written)) {
        archive.put(ATTRIBUTES, &attributes)?;
    }
    archive.finish()
}

/// `(attributes)` has a version, flags, and for each flag a column with an entry for each block: its CRC,
/// its time and its MD5. `None` if it has another shape.
fn updated(old: &[u8], [before, now]: [usize; 2], written: &[(usize, &[u8])]) -> Option<Vec<u8>> {
    let (header @ [100, 0, 0, 0, flags @ ..8, 0, 0, 0], mut rest) = old.split_first_chunk()? else {
        return None;
    };
    let mut new = header.to_vec();
    for (flag, width) in [(1, 4), (2, 8), (4, 16)].into_iter().filter(|(flag, _)| flags & flag != 0)
    {
        let mut column = rest.split_off(..before * width)?.to_vec();
        column.resize(now * width, 0);
        for &(block, contents) in written {
            let entry = &mut column[block * width..][..width];
            match flag {
                1 => entry.copy_from_slice(&crc32fast::hash(contents).to_le_bytes()),
                4 => entry.copy_from_slice(&Md5::digest(contents)),
                _ => {}
            }
        }
        new.extend(column);
    }
    rest.is_empty().then_some(new)
}

fn to_bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

impl Archive<Cursor<Vec<u8>>> {
    /// Returns the number of the member's block.
    fn put(&mut self, name: &str, contents: &[u8]) -> Result<usize, String> {
        let sectors = contents.chunks(self.sector_size).map(|sector| {
            let packed = miniz_oxide::deflate::compress_to_vec_zlib(sector, 6);
            if packed.len() + 1 < sector.len() {
                [&[ZLIB], &packed[..]].concat()
            } else {
                sector.into()
            }
        });
        let sectors: Vec<_> = sectors.collect();
        let mut bounds = vec![4 * (sectors.len() as u32 + 1)];
        sectors.iter().for_each(|it| bounds.push(bounds[bounds.len() - 1] + it.len() as u32));
        let stored = [to_bytes(bounds), sectors.concat()].concat();
        let block = Block {
            offset: self.append(&stored)?,
            stored_size: stored.len() as u32,
            real_size: contents.len() as u32,
            flags: EXISTS | COMPRESSED,
        };
        let slot = match self.find(name)? {
            Some(slot) => slot,
            None => self.new_slot(name),
        };
        // Two names may share a block, and then the other keeps it.
        let index = self.slots[slot].index() as usize;
        let sharers = self.slots.iter().filter(|it| it.is_used() && it.index() as usize == index);
        if sharers.count() == 1 && index < self.blocks.len() {
            self.blocks[index] = block;
            return Ok(index);
        }
        self.slots[slot].block = self.blocks.len() as u32;
        self.blocks.push(block);
        Ok(self.blocks.len() - 1)
    }

    fn new_slot(&mut self, name: &str) -> usize {
        // Names cannot be hashed again without knowing them. But a search passes over deleted slots, so
        // it still finds every name in a full table that is lengthened with those.
        if self.slots.iter().all(Slot::is_used) {
            let deleted = || Slot { name: [FREE; 2], locale: !0, platform: !0, block: DELETED };
            self.declared_slots *= 2;
            self.slots.resize_with(self.declared_slots as usize, deleted);
        }
        let home = self.home(name);
        let slot = (home..self.slots.len()).chain(0..home).find(|&it| !self.slots[it].is_used());
        let slot = slot.expect("the table is not full");
        let name = [hash(name, Purpose::NameA), hash(name, Purpose::NameB)];
        self.slots[slot] = Slot { name, locale: 0, platform: 0, block: FREE };
        slot
    }

    /// Returns where the bytes start.
    fn append(&mut self, bytes: &[u8]) -> Result<u32, String> {
        let offset = self.length as u32 - self.start;
        self.length += bytes.len() as u64;
        self.file.get_mut().extend(bytes);
        u32::try_from(self.length).map(|_| offset).map_err(|_| "it would pass 4 GB".into())
    }

    fn finish(mut self) -> Result<Vec<u8>, String> {
        let slots = self.slots.iter().flat_map(|it| {
            [it.name[0], it.name[1], u32::from(it.platform) << 16 | u32::from(it.locale), it.block]
        });
        let blocks =
            self.blocks.iter().flat_map(|it| [it.offset, it.stored_size, it.real_size, it.flags]);
        let mut directory = Vec::new();
        for (name, mut table) in
            [("(hash table)", to_bytes(slots)), ("(block table)", to_bytes(blocks))]
        {
            cipher(&mut table, hash(name, Purpose::Key), |input, _| input);
            directory.push(self.append(&table)?);
        }
        directory.extend([self.declared_slots, self.blocks.len() as u32]);
        let (mut bytes, size) = (self.file.into_inner(), self.length as u32 - self.start);
        let header = &mut bytes[self.start as usize..];
        header[8..12].copy_from_slice(&size.to_le_bytes());
        header[16..32].copy_from_slice(&to_bytes(directory));
        Ok(bytes)
    }
}
