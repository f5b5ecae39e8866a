//! Each reader gives back what was written, and meets anything else without a panic.

use std::io::Cursor;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

use super::samples::{self, file};
use super::seeded;
use crate::wc3::catalog::displayed;
use crate::wc3::format::info::Info;
use crate::wc3::format::mpq::{self, Archive};
use crate::wc3::format::objects::{Change, Edit, ObjectFile, Value};
use crate::wc3::format::profile::{self, Profile};
use crate::wc3::format::records::{Bundle, Records};
use crate::wc3::format::slk::Table;
use crate::wc3::format::strings::Strings;

#[test]
fn a_table_is_read_as_excel_saves_it() {
    let table = Table::parse(
        "ID;PWXL;N;E\nP;F\u{fffd};M220\nB;Y9;X9;D0 0 8 8\nO;L;D;V0;K47;G100 0.001\n\
         C;Y1;X1;K\"id\"\nC;X2;K\"HP\"\nC;X4;K\"Note\"\n\
         F;P0;Y3;X1\nC;K\"hfoo\"\nC;X2;K1\nC;K.9\nC;X4;K\"a;b\"\n\
         C;Y2;X2;K5\nC;Y4;X1;K\"hpea\"\nC;X2;K\nE\nC;Y5;X1;K\"late\"",
    )
    .unwrap();
    assert_eq!(table.ids().collect::<Vec<_>>(), ["hfoo", "hpea"]);
    let cells = |id| ["hp", "note", "absent"].map(|column| table.row(id).unwrap().get(column));
    assert_eq!(cells("hfoo"), [Some(".9"), Some("a;b"), None]);
    assert_eq!(cells("hpea"), [Some(""), None, None]);
}

#[test]
fn spaces_round_a_record_are_no_part_of_it() {
    let table = Table::parse("ID \nC;Y1;X1;K\"id\" \nF;Y2\t\n C;K\"hfoo\"  \nE\t").unwrap();
    assert_eq!(table.row("hfoo").unwrap().get("id"), Some("hfoo"));
}

#[test]
fn endless_profile_text_is_refused() {
    for line in ["=\n", "[a]\n"] {
        let (half, mut profile) = (format!("[a]\n{}", line.repeat(500_000)), Profile::default());
        profile.add(&half).unwrap();
        let refusal = profile.add(&half).unwrap_err();
        assert_eq!(refusal, "it passes the limit of 1000000 headings and keys");
    }
}

#[test]
fn a_bad_table_says_what_is_wrong() {
    for (text, cause) in [
        ("id,HP\nhfoo,420", "it is not an SLK table, which starts with `ID`"),
        ("ID\r\nC;X1;Y1;K1\r\nC;X-2;K1\r\nE", "line 3 has a bad row or column"),
        ("ID\nC;X1;Y1;K1\n", "it is cut off before its last record, `E`"),
        ("ID\nC;X1;Y2;K1\nE", "its first row does not name the columns"),
    ] {
        assert_eq!(Table::parse(text).unwrap_err(), cause);
    }
}

#[test]
fn profile_text_is_read_with_its_quirks() {
    let mut text = Profile::default();
    text.add(
        "[hfoo]\r\nname = \"A, b // c\",D // note\r\n// Art=x\r\nstray\r\nTip=\"open\r\nSpeed=1//x\r\n\
         [HFOO]\nName=Other\n[Hpal]\nName=Paladin",
    ).unwrap();
    text.add("[hfoo]\nName=Later\nArt:hd=y\nArt=z").unwrap();
    let get = |section, key| text.section(section).unwrap().get(key).unwrap();
    assert_eq!(profile::items(get("hfoo", "NAME")).collect::<Vec<_>>(), ["A, b // c", "D"]);
    assert_eq!([get("hfoo", "speed"), get("hfoo", "art")], ["1", "z"]);
    assert_eq!([get("HFOO", "name"), get("hpal", "name")], ["Other", "Paladin"]);
}

#[test]
fn a_string_ends_only_at_a_brace_that_starts_a_line() {
    let strings =
        Strings::parse("STRING 12\r\n// a } b\r\n{\r\nOne }\r\nSTRING 3\r\n}\r\n").unwrap();
    assert_eq!(strings.resolve("TRIGSTR_012"), "One }\r\nSTRING 3");
    assert_eq!(strings.resolve("TRIGSTR_003"), "TRIGSTR_003");
    assert_eq!(Strings::parse("STRING 7\n{\nOne").unwrap_err(), "it is cut off in STRING 7");
}

#[test]
fn names_lose_colours_and_control_characters() {
    assert_eq!(displayed("|cffFF0000Red|r|nKnight \x1b[2J a|b"), "Red Knight [2J a|b");
}

#[test]
fn the_data_set_follows_the_melee_flag_unless_it_is_set() {
    for version in [25, 27, 31, 39] {
        for (flags, data_set, is_melee) in
            [(4, 0, true), (0, -1, false), (4, 1, false), (0, 2, true)]
        {
            let info = Info::parse(&samples::info(version, flags, data_set)).unwrap();
            assert_eq!(info, Info { version, name: "Sample".into(), is_melee, data_version: 1 });
        }
    }
    assert!(Info::parse(&samples::info(18, 4, 1)).unwrap().is_melee);
}

#[test]
fn an_imploded_member_is_read() {
    // The example in the description of PKWARE's format.
    let (packed, plain) = ([0x00, 0x04, 0x82, 0x24, 0x25, 0x8f, 0x80, 0x7f], b"AIAIAIAIAIAIA");
    let mut bytes = samples::archive(&vec![file("a", packed)], mpq::IMPLODED | mpq::SINGLE_UNIT);
    let (key, blocks_at) = (mpq::hash("(block table)", mpq::Purpose::Key), bytes.len() - 16);
    let block = &mut bytes[blocks_at..];
    mpq::cipher(block, key, |_, output| output);
    block[8] = plain.len() as u8;
    mpq::cipher(block, key, |input, _| input);
    assert_eq!(Archive::open(Cursor::new(bytes)).unwrap().read("a", 99), Ok(Some(plain.to_vec())));
}

#[test]
fn a_protected_header_is_read_as_the_game_reads_it() {
    let mut bytes = samples::archive(&vec![file("a", "text")], mpq::COMPRESSED);
    bytes[516..526].copy_from_slice(b"protected!");
    bytes[539] |= 0x40;
    bytes[540..544].copy_from_slice(&86_529u32.to_le_bytes());
    let decoy = [mpq::MAGIC.as_slice(), &[0x7f; 508]].concat();
    let mut archive = Archive::open(Cursor::new([decoy, bytes].concat())).unwrap();
    assert_eq!(archive.read("A", 99), Ok(Some(b"text".to_vec())));
    assert_eq!(archive.read("b", 99), Ok(None));
    assert_eq!(archive.read("a", 3).unwrap_err(), "it is 4 bytes long, and the limit is 3");
}

fn edits(is_levelled: bool) -> impl Strategy<Value = Vec<Edit<'static>>> {
    let value = prop_oneof![
        any::<i32>().prop_map(Value::Whole),
        (-1e9f32..1e9).prop_map(Value::Real),
        "[ -~é]{0,9}".prop_map(|text| Value::Text(text.into())),
    ];
    let most = if is_levelled { 9 } else { 0u32 };
    let change = (any::<[u8; 4]>(), 0..=most, 0..=most, value)
        .prop_map(|(field, level, column, value)| Change { field, level, column, value });
    let edit = ("[a-z]{4}", "[!-@]{4}", vec(change, 0..4)).prop_map(|(base, id, changes)| Edit {
        base,
        id,
        changes,
    });
    vec(edit, 1..4)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn tables_come_back(rows in btree_map("[a-z]{4}", vec("[-a-zé0-9.,;]{1,5}", 3), 1..6), cut in 0.0..1.0) {
        let lines: Vec<_> = rows.iter().map(|(id, cells)| format!("{id} {}", cells.join(" "))).collect();
        let text = samples::slk(&format!("id A B C\n{}", lines.join("\n")));
        let table = Table::parse(&text).unwrap();
        for (id, cells) in &rows {
            let row = table.row(id).unwrap();
            prop_assert_eq!(&["a", "b", "c"].map(|column| row.get(column).unwrap())[..], cells);
        }
        let end = text.floor_char_boundary((cut * (text.len() - 3) as f64) as usize);
        prop_assert!(Table::parse(&text[..end]).is_err());
    }

    #[test]
    fn any_records_are_safe(records in "ID(\n[CFEé];([XYK\"é][0-9é\"]{0,11};?){0,4}){0,9}\nE") {
        if let Ok(table) = Table::parse(&records) {
            table.ids().for_each(|id| assert!(table.row(id).is_some()));
        }
    }

    #[test]
    fn profile_values_come_back(noise in "[\\[\\]=/\",aé \r\n]{0,40}", items in vec("[a-zé][a-z,/ ]{0,6}", 1..4)) {
        let text = format!("{noise}\n[id]\nKey=\"{}\" // {noise}", items.join("\",\""));
        let mut sections = Profile::default();
        sections.add(&text).unwrap();
        let value = sections.section("id").unwrap().get("key").unwrap();
        prop_assert_eq!(profile::items(value).collect::<Vec<_>>(), items);
    }

    #[test]
    fn strings_come_back(blocks in btree_map(0..9999u32, "[a-zé][a-z{} ]{0,9}(\n[a-z{]{1,9})?", 0..5), noise in "[|cnrf\x1bé]{0,20}") {
        let text: String = blocks.iter().map(|(number, text)| format!("STRING {number}\n{{\n{text}\n}}\n")).collect();
        let references: Vec<_> = blocks.keys().map(|number| format!("TRIGSTR_{number:03}")).collect();
        let strings = Strings::parse(&text).unwrap();
        prop_assert!(references.iter().map(|reference| strings.resolve(reference)).eq(blocks.values()));
        prop_assert!(!displayed(&noise).contains(char::is_control));
    }

    #[test]
    fn objects_come_back(
        (is_levelled, edits) in any::<bool>().prop_flat_map(|is_levelled| (Just(is_levelled), edits(is_levelled))),
        version in 1..=3,
        cut in any::<prop::sample::Index>(),
        noise in any::<u8>(),
    ) {
        let extension = if is_levelled { "w3a" } else { "w3u" };
        let mut bytes = samples::objects(version, is_levelled, &edits);
        prop_assert_eq!(ObjectFile::parse(&bytes, extension), Ok(ObjectFile { version, edits, unread: 0 }));
        // A file may end after its first table, which here is empty.
        let cut = cut.index(bytes.len());
        prop_assert_eq!(ObjectFile::parse(&bytes[..cut], extension).is_ok(), cut == 8);
        bytes[cut] = noise;
        if let Ok(records) = Records::parse(&bytes, extension) {
            prop_assert_eq!(&records.to_bytes(), &bytes);
        }
        drop((ObjectFile::parse(&bytes, extension), Bundle::parse(&bytes), Info::parse(&bytes)));
    }

    #[test]
    fn cut_map_info_is_refused(version in 25..40, cut in any::<prop::sample::Index>()) {
        let bytes = samples::info(version, 0, 1);
        prop_assert!(Info::parse(&bytes[..cut.index(bytes.len())]).is_err());
    }

    #[test]
    fn a_patched_archive_has_the_new_members_and_the_others(
        old in btree_map("[a-f]{1,2}", vec(0..3u8, 0..900), 1..=samples::SLOTS),
        new in btree_map("[a-g]{1,2}", vec(any::<u8>(), 1..900), 1..20),
    ) {
        let flags = mpq::COMPRESSED | mpq::ENCRYPTED | mpq::ADJUSTED_KEY;
        let files = Vec::from_iter(old);
        let bytes = samples::archive(&files, flags);
        let patched = mpq::patched(bytes.clone(), &Vec::from_iter(new.clone())).unwrap();
        prop_assert_eq!(&patched[544..bytes.len()], &bytes[544..]);
        let mut archive = Archive::open(Cursor::new(patched)).unwrap();
        for (name, contents) in std::collections::BTreeMap::from_iter(files.into_iter().chain(new)) {
            prop_assert_eq!(archive.read(&name, 9999), Ok(Some(contents)));
        }
        prop_assert_eq!(archive.read("absent", 9999), Ok(None));
    }

    #[test]
    fn a_profile_key_that_is_set_reads_back(text in "((\\[(Misc|misc|a)\\]|Key ?= ?1( //x)?|Other=2|//Key=3|)(\r\n|\n)){0,6}") {
        let new = String::from_utf8(profile::set(text.as_bytes(), "Misc", "key", "7")).unwrap();
        let mut sections = Profile::default();
        let lower = new.to_lowercase();
        sections.add(&lower).unwrap();
        prop_assert_eq!(sections.section("Misc").unwrap().get("Key"), Some("7"));
        prop_assert_eq!(new.matches("//").count(), text.matches("//").count());
    }

    #[test]
    fn members_come_back(
        members in btree_map("([a-z]{1,4}\\\\)?[a-z]{1,8}", prop_oneof![vec(0..3u8, 0..1500), vec(any::<u8>(), 0..600)], 1..5),
        choices in any::<u32>(),
    ) {
        let flags = choices & (mpq::COMPRESSED | mpq::ENCRYPTED | mpq::ADJUSTED_KEY | mpq::SINGLE_UNIT);
        let files = members.into_iter().collect();
        let mut archive = Archive::open(Cursor::new(samples::archive(&files, flags))).unwrap();
        for (name, contents) in files {
            prop_assert_eq!(archive.read(&name.to_uppercase().replace('\\', "/"), 9999), Ok(Some(contents)));
        }
        prop_assert_eq!(archive.read("absent.txt", 9999), Ok(None));
    }
}
