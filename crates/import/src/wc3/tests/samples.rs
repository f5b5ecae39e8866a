//! Writers for the game's formats, and a tiny game made with them.

use std::fmt::Write;
use std::path::Path;

use crate::wc3::format::mpq::{self, Purpose, hash};
use crate::wc3::format::objects::{Change, Edit, Value};

/// Names and contents.
pub type Files = Vec<(String, Vec<u8>)>;

pub fn file(name: &str, contents: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.into(), contents.into())
}

pub fn write(folder: &Path, files: &Files) {
    for (name, contents) in files {
        let path = folder.join(name.replace('\\', "/"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
}

/// Rows are lines, and cells stand between spaces.
pub fn slk(rows: &str) -> String {
    let mut text = String::from("ID;PWXL;N;E\r\n");
    for (row, line) in (1..).zip(rows.lines()) {
        for (column, cell) in (1..).zip(line.split_whitespace()) {
            let row = if column == 1 { format!(";Y{row}") } else { String::new() };
            let quote = if cell.parse::<f64>().is_ok() { "" } else { "\"" };
            write!(text, "C;X{column}{row};K{quote}{cell}{quote}\r\n").unwrap();
        }
    }
    text + "E\r\n"
}

pub fn balance(footman_hp: u32) -> String {
    slk(&format!("id HP def defType spd\nhfoo {footman_hp} 2 large 270\nhpea 220 0 medium 190"))
}

pub fn game() -> Files {
    let weapons = "id weapsOn weapTp1 atkType1 dice1 sides1 dmgplus1 cool1 targs1
        hfoo 1 missile normal 1 2 11 1.35 ground,structure
        hpea 0 _ normal - - - - _";
    let abilities = "alias code levels checkDep DataA1 DataA2 DataA3 DataA4 UnitID1
        ACev AEev 1 1 0.15 0.2 0.3 0.4 -
        AHwe AHwe 1 1 1 - - - hpea";
    vec![
        file("Units\\UnitBalance.slk", balance(420)),
        file("Units\\UnitWeapons.slk", slk(weapons)),
        file("Units\\UnitData.slk", slk("id targType\nhfoo ground\nhpea ground")),
        file("Units\\UnitAbilities.slk", slk("id abilList\nhfoo ACev\nhpea _")),
        file("Units\\AbilityData.slk", slk(abilities)),
        file("Units\\ItemData.slk", slk("id abilList\nevtl ACev")),
        file("Units\\UpgradeData.slk", slk("id maxlevel effect1 base1 mod1\nRhme 3 ratd 1 1")),
        file("Units\\DestructableData.slk", slk("id HP targType\nLTlt 50 tree")),
        file("Units\\HumanUnitFunc.txt", "[hfoo]\nMissilespeed=900\n[hpea]\nBuilds=hfoo"),
        file("Units\\HumanUnitStrings.txt", "[hfoo]\nName=Footman\n[hpea]\nName=Peasant"),
        file("Units\\HumanAbilityFunc.txt", "[ACev]\nRequires=hkee,Rhme\nRequiresamount=1,2"),
        file(
            "Units\\MiscGame.txt",
            "[Misc]\nDefenseArmor=0.06\nStrHitPointBonus=25\nCycloneStasis=0\nMaxUnitLevel=20\nPawnItemRate=0.5",
        ),
        file("Units\\MiscData.txt", "[Misc]\nDefenseArmor=0.5\nChanceToMiss=0.3"),
    ]
}

pub fn overlay() -> Files {
    vec![file("Custom_V1\\Units\\UnitBalance.slk", balance(400))]
}

pub fn info(version: i32, flags: i32, data_set: i32) -> Vec<u8> {
    let mut bytes = [version, 1, 6059].map(i32::to_le_bytes).concat();
    bytes.extend(vec![0; if version >= 27 { 16 } else { 0 }]);
    bytes.extend(b"Sample\0\0\0\0");
    bytes.extend([0; 56]);
    bytes.extend(flags.to_le_bytes());
    bytes.extend(b"L\0\0\0\0\0\0\0\0");
    bytes.extend(vec![0; if version >= 39 { 4 } else { 0 }]);
    bytes.extend(data_set.to_le_bytes());
    if version >= 31 {
        bytes.extend(vec![0; if version >= 39 { 66 } else { 42 }]);
        bytes.extend(1i32.to_le_bytes());
    }
    bytes
}

pub fn set<'a>(field: &[u8; 4], value: Value<'a>) -> Change<'a> {
    Change { field: *field, level: 0, column: 0, value }
}

pub fn edit<'a>(base: &str, id: &str, changes: Vec<Change<'a>>) -> Edit<'a> {
    Edit { base: base.into(), id: id.into(), changes }
}

/// An object file. Changed stock objects are written before custom ones.
pub fn objects(version: i32, is_levelled: bool, edits: &[Edit]) -> Vec<u8> {
    let number = |number: usize| (number as u32).to_le_bytes();
    let mut bytes = version.to_le_bytes().to_vec();
    for is_custom in [false, true] {
        let table: Vec<_> =
            edits.iter().filter(|edit| (edit.id != edit.base) == is_custom).collect();
        bytes.extend(number(table.len()));
        for edit in table {
            bytes.extend(edit.base.bytes());
            bytes.extend(if is_custom { edit.id.as_bytes() } else { &[0; 4] });
            if version == 3 {
                bytes.extend([number(1), number(0)].concat());
            }
            bytes.extend(number(edit.changes.len()));
            for change in &edit.changes {
                let (kind, value) = match &change.value {
                    Value::Whole(whole) => (0, whole.to_le_bytes().to_vec()),
                    Value::Real(real) => (2, real.to_le_bytes().to_vec()),
                    Value::Text(text) => (3, [text.as_bytes(), &[0]].concat()),
                };
                bytes.extend([change.field, number(kind)].concat());
                if is_levelled {
                    bytes.extend([change.level, change.column].map(u32::to_le_bytes).concat());
                }
                bytes.extend(value);
                bytes.extend(b"junk");
            }
        }
    }
    bytes
}

pub const ARCHIVE_START: usize = 512;
pub const SLOTS: usize = 32;

/// A map's header, then an archive with sectors of 512 bytes whose members all have these `flags`.
pub fn archive(files: &Files, flags: u32) -> Vec<u8> {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let encrypted = |mut bytes: Vec<u8>, key| {
        mpq::cipher(&mut bytes, key, |input, _| input);
        bytes
    };
    let mut body = vec![0; 32];
    let (mut slots, mut blocks) = ([[mpq::FREE; 4]; SLOTS], Vec::new());
    for (index, (name, contents)) in (0..).zip(files) {
        let (offset, size) = (body.len() as u32, contents.len() as u32);
        let mut key = hash(name.rsplit('\\').next().unwrap(), Purpose::Key);
        if flags & mpq::ADJUSTED_KEY != 0 {
            key = key.wrapping_add(offset) ^ size;
        }
        let sealed = |bytes, sector: u32| match flags & mpq::ENCRYPTED {
            0 => bytes,
            _ => encrypted(bytes, key.wrapping_add(sector)),
        };
        let (is_whole, is_packed) = (flags & mpq::SINGLE_UNIT != 0, flags & mpq::COMPRESSED != 0);
        let sectors: Vec<_> = (0..)
            .zip(contents.chunks(if is_whole { usize::MAX } else { 512 }))
            .map(|(number, sector)| {
                let packed =
                    [vec![2], miniz_oxide::deflate::compress_to_vec_zlib(sector, 6)].concat();
                sealed(
                    if is_packed && packed.len() < sector.len() { packed } else { sector.to_vec() },
                    number,
                )
            })
            .collect();
        if is_packed && !is_whole {
            let mut bounds = vec![4 * (sectors.len() as u32 + 1)];
            sectors
                .iter()
                .for_each(|sector| bounds.push(bounds[bounds.len() - 1] + sector.len() as u32));
            body.extend(sealed(words(&bounds), u32::MAX));
        }
        body.extend(sectors.concat());
        blocks.extend([offset, body.len() as u32 - offset, size, flags | mpq::EXISTS]);
        let home = hash(name, Purpose::Slot) as usize;
        let mut probes = (0..SLOTS).map(|step| (home % SLOTS + step) % SLOTS);
        let slot = probes.find(|&slot| slots[slot][3] == mpq::FREE).unwrap();
        slots[slot] = [hash(name, Purpose::NameA), hash(name, Purpose::NameB), 0, index];
    }
    let slots_at = body.len() as u32;
    body.extend(encrypted(words(slots.as_flattened()), hash("(hash table)", Purpose::Key)));
    let blocks_at = body.len() as u32;
    body.extend(encrypted(words(&blocks), hash("(block table)", Purpose::Key)));
    let magic = u32::from_le_bytes(*mpq::MAGIC);
    let header =
        [magic, 32, body.len() as u32, 0, slots_at, blocks_at, SLOTS as u32, files.len() as u32];
    body[..32].copy_from_slice(&words(&header));
    let mut bytes = b"HM3W".to_vec();
    bytes.resize(ARCHIVE_START, 0);
    [bytes, body].concat()
}
