//! MPQ archives: maps, and a classic install's data.
//!
//! Only the directory and the members asked for are read, since an install's archives hold hundreds
//! of megabytes. "Protected" maps lie in the fields that the game ignores, so those are ignored too.
//!
//! The `war3-mpq` crate (0.10) is no substitute: it loads an archive whole, and it panics on an imploded
//! member that is damaged.

mod patch;

use std::io::{Read, Seek, SeekFrom};

use rustc_hash::FxHashSet;

pub use self::patch::patched;

pub const MAGIC: &[u8; 4] = b"MPQ\x1a";
/// The most entries read from either table of the directory.
const MOST_ENTRIES: u32 = 1 << 20;
/// The game does not look for a header past this byte.
const LAST_HEADER: u32 = 1 << 27;
/// Protected maps put junk in the top bits of counts and indices.
const INDEX_BITS: u32 = 0x0FFF_FFFF;

const DAMAGED: &str = "the archive's directory is damaged, or scrambled by a map protector";

pub const FREE: u32 = 0xFFFF_FFFF;
const DELETED: u32 = 0xFFFF_FFFE;

pub const IMPLODED: u32 = 0x100;
pub const COMPRESSED: u32 = 0x200;
pub const ENCRYPTED: u32 = 0x1_0000;
pub const ADJUSTED_KEY: u32 = 0x2_0000;
pub const SINGLE_UNIT: u32 = 0x100_0000;
const CHECKSUMS: u32 = 0x400_0000;
pub const EXISTS: u32 = 0x8000_0000;

const ZLIB: u8 = 0x02;
const PKWARE: u8 = 0x08;

pub struct Archive<R> {
    file: R,
    length: u64,
    /// Where the header is. Offsets count from there, and wrap round.
    start: u32,
    sector_size: usize,
    /// The number of slots that the header gives, which decides where a search starts.
    declared_slots: u32,
    slots: Vec<Slot>,
    blocks: Vec<Block>,
}

struct Slot {
    name: [u32; 2],
    locale: u16,
    platform: u16,
    block: u32,
}

impl Slot {
    /// Damage garbles the locale and the platform too, which a protector has no reason to. Writers
    /// leave the platform's upper byte blank in either way.
    fn is_plain(&self) -> bool {
        self.locale == 0 && [0, 0xFF00].contains(&self.platform)
    }

    /// Junk in the top bits is a protector's mark if the rest is sound, and damage if not.
    fn index(&self) -> u32 {
        if self.is_plain() || self.platform == 0 { self.block & INDEX_BITS } else { self.block }
    }

    fn is_used(&self) -> bool {
        ![FREE, DELETED].contains(&self.block)
    }
}

#[derive(Clone, Copy)]
struct Block {
    offset: u32,
    stored_size: u32,
    real_size: u32,
    flags: u32,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(mut file: R) -> Result<Self, String> {
        let length = file.seek(SeekFrom::End(0)).map_err(|error| error.to_string())?;
        let mut archive = Self {
            file,
            length,
            start: 0,
            sector_size: 0,
            declared_slots: 0,
            slots: Vec::new(),
            blocks: Vec::new(),
        };
        let [_, _, _, version_and_shift, slots_at, blocks_at, slots, blocks] = archive.header()?;
        archive.sector_size = 512usize << ((version_and_shift >> 16) & 31).min(22);
        archive.declared_slots = slots & INDEX_BITS;
        archive.slots = (archive.table("(hash table)", slots_at, slots)?.into_iter())
            .map(|[a, b, locale, block]| Slot {
                name: [a, b],
                locale: locale as u16,
                platform: (locale >> 16) as u16,
                block,
            })
            .collect();
        archive.blocks = (archive.table("(block table)", blocks_at, blocks)?.into_iter())
            .map(|[offset, stored_size, real_size, flags]| Block {
                offset,
                stored_size,
                real_size,
                flags,
            })
            .collect();
        if archive.slots.is_empty() {
            return Err("its directory is empty or cut off".into());
        }
        let is_cut = archive.slots.len() < archive.declared_slots as usize;
        let is_junk =
            |slot: &Slot| slot.is_used() && !slot.is_plain() && archive.block_of(slot).is_none();
        // Protected maps have junk slots, and edited ones have lost members; damage leaves both.
        if (is_cut || archive.slots.iter().any(is_junk)) && archive.has_lost_members() {
            return Err(DAMAGED.into());
        }
        Ok(archive)
    }

    /// The first header that is long enough and whose tables lie inside the file: earlier ones are decoys.
    fn header(&mut self) -> Result<[u32; 8], String> {
        let mut cause = "it is not a map or an MPQ archive";
        let end = self.length.saturating_sub(31).min(LAST_HEADER.into()) as u32;
        for start in (0..end).step_by(512) {
            self.start = start;
            let bytes = self.bytes(0, 32)?;
            let header: [u32; 8] = std::array::from_fn(|index| word(&bytes, index));
            if bytes.starts_with(MAGIC) && header[1] >= 32 {
                if self.room(header[4]) > 0 && self.room(header[5]) > 0 {
                    return Ok(header);
                }
                cause = "it is cut off: its directory lies past its end";
            }
        }
        Err(cause.into())
    }

    /// As much of a table as the file holds.
    fn table(&mut self, name: &str, offset: u32, count: u32) -> Result<Vec<[u32; 4]>, String> {
        let count = u64::from((count & INDEX_BITS).min(MOST_ENTRIES)).min(self.room(offset) / 16);
        let mut bytes = self.bytes(offset, count as usize * 16)?;
        decrypt(&mut bytes, hash(name, Purpose::Key));
        let entries = bytes.chunks_exact(16);
        Ok(entries.map(|entry| std::array::from_fn(|index| word(entry, index))).collect())
    }

    fn block_of(&self, slot: &Slot) -> Option<Block> {
        let block = self.blocks.get(slot.index() as usize);
        block.copied().filter(|block| block.flags & EXISTS != 0)
    }

    /// Whether some member has no slot that leads to it.
    fn has_lost_members(&self) -> bool {
        let named: FxHashSet<_> = self.slots.iter().map(Slot::index).collect();
        (0..).zip(&self.blocks).any(|(index, block)| {
            block.flags & EXISTS != 0
                && self.room(block.offset) >= block.stored_size.into()
                && !named.contains(&index)
        })
    }

    /// How many bytes the file has from `offset` on.
    fn room(&self, offset: u32) -> u64 {
        self.length.saturating_sub(self.start.wrapping_add(offset).into())
    }

    fn bytes(&mut self, offset: u32, length: usize) -> Result<Vec<u8>, String> {
        if self.room(offset) < length as u64 {
            return Err("it lies past the end of the archive".into());
        }
        let mut bytes = vec![0; length];
        (self.file.seek(SeekFrom::Start(self.start.wrapping_add(offset).into())))
            .and_then(|_| self.file.read_exact(&mut bytes))
            .map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    /// The slot at which the search for a name starts.
    fn home(&self, name: &str) -> usize {
        (hash(name, Purpose::Slot) & self.declared_slots.wrapping_sub(1)) as usize
            % self.slots.len()
    }

    /// The member's slot. `None` only if it is surely absent: a damaged directory is an error.
    fn find(&self, name: &str) -> Result<Option<usize>, String> {
        let wanted = [hash(name, Purpose::NameA), hash(name, Purpose::NameB)];
        let home = self.home(name);
        // With any other count, where a search starts and stops is anyone's guess.
        let is_regular = self.declared_slots.is_power_of_two()
            && self.declared_slots as usize == self.slots.len();
        let order =
            (home..self.slots.len()).chain(0..home).map(|index| (index, &self.slots[index]));
        let searched = order.take_while(|(_, slot)| slot.block != FREE || !is_regular);
        // The cipher spreads damage to higher bits only, so a garbled name keeps its low ones.
        let is_like = |slot: &Slot| {
            (0..2).all(|half| (slot.name[half] ^ wanted[half]).trailing_zeros() >= 12)
        };
        let alike: Vec<_> = searched.filter(|(_, slot)| slot.is_used() && is_like(slot)).collect();
        // Of several copies, the game takes the last one that is for no particular language.
        let found = (alike.iter())
            .filter(|(_, slot)| slot.name == wanted && self.block_of(slot).is_some())
            .max_by_key(|(_, slot)| slot.locale == 0);
        match found {
            None if !alike.is_empty() => Err(DAMAGED.into()),
            _ => Ok(found.map(|&(index, _)| index)),
        }
    }

    /// The member called `name`, which may be at most `limit` bytes long.
    pub fn read(&mut self, name: &str, limit: usize) -> Result<Option<Vec<u8>>, String> {
        let Some(block) = self.find(name)?.and_then(|slot| self.block_of(&self.slots[slot])) else {
            return Ok(None);
        };
        let size = block.real_size as usize;
        if size > limit {
            return Err(format!("it is {size} bytes long, and the limit is {limit}"));
        }
        let mut member = vec![0; size];
        if size == 0 && block.stored_size > 8 {
            return Err(DAMAGED.into());
        }
        let mut key = hash(name.rsplit(['\\', '/']).next().unwrap_or(name), Purpose::Key);
        if block.flags & ADJUSTED_KEY != 0 {
            key = key.wrapping_add(block.offset) ^ block.real_size;
        }
        let key = (block.flags & ENCRYPTED != 0).then_some(key);
        let mut is_whole = block.flags & SINGLE_UNIT != 0;
        if is_whole && block.flags & (COMPRESSED | IMPLODED) != 0 && block.stored_size >= 4 {
            // The game ignores this flag, so protectors put it on members that start with a table of sectors.
            let first = word(&self.decrypted(block.offset, 4, key, u32::MAX)?, 0);
            is_whole = first as usize != 4 * (size.div_ceil(self.sector_size) + 1);
        }
        let sector_size = if is_whole { size.max(1) } else { self.sector_size };
        let sectors = size.div_ceil(sector_size);
        let bounds: Vec<u32> = if block.flags & (COMPRESSED | IMPLODED) == 0 {
            if block.stored_size != block.real_size {
                return Err(DAMAGED.into());
            }
            (0..=sectors).map(|sector| (sector * sector_size).min(size) as u32).collect()
        } else if is_whole || size == 0 {
            vec![0, block.stored_size]
        } else {
            let table = self.decrypted(block.offset, (sectors + 1) * 4, key, u32::MAX)?;
            // With a wrong size, the table would neither end at the first sector nor list the last.
            let has_checksums = usize::from(block.flags & CHECKSUMS != 0);
            if word(&table, 0) as usize != table.len() + 4 * has_checksums
                && word(&table, sectors) != block.stored_size
            {
                return Err(DAMAGED.into());
            }
            (0..=sectors).map(|sector| word(&table, sector)).collect()
        };
        for (index, (sector, bounds)) in
            (0..).zip(member.chunks_mut(sector_size).zip(bounds.windows(2)))
        {
            let damaged = |cause| format!("sector {} of {sectors} {cause}", index + 1);
            let length = bounds[1].wrapping_sub(bounds[0]) as usize;
            if length > sector.len() {
                return Err(damaged("has an impossible size"));
            }
            let stored =
                self.decrypted(block.offset.wrapping_add(bounds[0]), length, key, index)?;
            unpack(&stored, sector, block.flags).map_err(damaged)?;
        }
        Ok(Some(member))
    }

    fn decrypted(
        &mut self,
        offset: u32,
        length: usize,
        key: Option<u32>,
        sector: u32,
    ) -> Result<Vec<u8>, String> {
        let mut bytes = self.bytes(offset, length)?;
        if let Some(key) = key {
            decrypt(&mut bytes, key.wrapping_add(sector));
        }
        Ok(bytes)
    }
}

/// Fills `sector` exactly.
fn unpack(stored: &[u8], sector: &mut [u8], flags: u32) -> Result<(), &'static str> {
    let explode = |packed: &[u8], sector: &mut [u8]| {
        let mut reader = explode::ExplodeReader::new(packed);
        reader.read_exact(sector).is_ok() && matches!(reader.read(&mut [0]), Ok(0))
    };
    let is_sound = match stored {
        _ if stored.len() == sector.len() => {
            sector.copy_from_slice(stored);
            true
        }
        _ if flags & IMPLODED != 0 => explode(stored, sector),
        [PKWARE, packed @ ..] => explode(packed, sector),
        [ZLIB, packed @ ..] => {
            let packed = std::iter::once(packed);
            miniz_oxide::inflate::decompress_slice_iter_to_slice(sector, packed, true, false)
                .is_ok_and(|length| length == sector.len())
        }
        _ => return Err("is packed by a method other than zlib and PKWARE"),
    };
    if is_sound { Ok(()) } else { Err("is damaged") }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

/// Five pages of numbers: one for each [`Purpose`] of a hash, and one for the cipher.
static PAGES: [[u32; 256]; 5] = {
    let mut pages = [[0; 256]; 5];
    let (mut seed, mut draw) = (0x0010_0001, 0);
    while draw < 2 * 5 * 256 {
        seed = (seed * 125 + 3) % 0x002A_AAAB;
        let number = &mut pages[draw / 2 % 5][draw / 10];
        *number = *number << 16 | seed & 0xFFFF;
        draw += 1;
    }
    pages
};

#[derive(Clone, Copy)]
pub enum Purpose {
    Slot,
    NameA,
    NameB,
    Key,
}

pub fn hash(name: &str, purpose: Purpose) -> u32 {
    let (mut hash, mut carry) = (0x7FED_7FED_u32, 0xEEEE_EEEE_u32);
    for byte in name.bytes() {
        let byte = if byte == b'/' { b'\\' } else { byte.to_ascii_uppercase() };
        hash = PAGES[purpose as usize][usize::from(byte)] ^ hash.wrapping_add(carry);
        carry = carry.wrapping_mul(33).wrapping_add(hash).wrapping_add(u32::from(byte) + 3);
    }
    hash
}

fn decrypt(bytes: &mut [u8], key: u32) {
    cipher(bytes, key, |_, output| output);
}

/// Runs the cipher either way: `plain` picks the plain word from the input and the output.
/// Bytes after the last whole word are not enciphered.
pub fn cipher(bytes: &mut [u8], mut key: u32, plain: impl Fn(u32, u32) -> u32) {
    let mut carry = 0xEEEE_EEEE_u32;
    for word in bytes.as_chunks_mut().0 {
        carry = carry.wrapping_add(PAGES[4][key as usize % 256]);
        let input = u32::from_le_bytes(*word);
        let output = input ^ key.wrapping_add(carry);
        *word = output.to_le_bytes();
        key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
        carry = carry.wrapping_mul(33).wrapping_add(plain(input, output)).wrapping_add(3);
    }
}
