//! The forms in which authors keep their maps: projects, campaigns and protected archives.

use std::collections::BTreeMap;
use std::io::Cursor;

use proptest::prelude::*;

use super::samples::{Files, archive, balance, edit, file, game, info, objects, overlay, set};
use super::{CLASSIC, corpus, seeded};
use crate::files::Memory;
use crate::wc3::format::lni::{self, Literal};
use crate::wc3::format::mpq::{self, Archive};
use crate::wc3::format::objects::Value;
use crate::wc3::{Loaded, Request, is_map, load};

/// With the tiny game in `game`.
pub fn shelf(files: Files) -> Memory {
    let game =
        [game(), overlay()].concat().into_iter().map(|(name, it)| (format!("game/{name}"), it));
    game.chain(files).map(|(name, contents)| (name.replace('\\', "/"), contents)).collect()
}

fn open(files: &Memory, map: &str) -> Result<Loaded, String> {
    assert!(is_map(files, map.as_ref()), "{map}");
    let request = Request { files, map: Some(map.as_ref()), ..Request::new("game".as_ref()) };
    load(&request).map_err(|problem| problem.to_string())
}

fn hp(loaded: &Loaded, unit: &str) -> f64 {
    loaded.stock.units.find(unit).unwrap().definition.hp
}

pub fn project() -> Files {
    let units = "\u{feff}[h000]\r\n_parent = \"hfoo\"\r\n-- Name\r\nName = \"Guard\"\r\nUbertip = [=[\r\n[hpea]\r\nHP = 1]=]\r\n\
        hp = 500 -- for now\r\ncool1 = 2.5\r\nMissilespeed_1 = 700\r\n\r\n[hpea]\r\n_parent = \"hpea\"\r\ndef = 3.0";
    let abilities = "[A000]\n_parent = \"ACev\"\nlevels = 10\nDataA = {\n1 = 0.5,\n2 = nil,\n10 = 0.9,\n}\nCool = {7, 8}\n";
    vec![
        file("p/.w3x", b"HM3W\0\0\0\0W2L\x01"),
        file("p/table/unit.ini", units),
        file("p/table/ability.ini", abilities),
        file("p/table/misc.ini", "[Misc]\n_parent = \"Misc\"\nDefenseArmor = 0.12\n"),
        file(
            "p/table/w3i.ini",
            "[地图]\n文件版本 = 25\n地图名称 = \"TRIGSTR_1\"\n[选项]\n对战地图 = 0",
        ),
        file("p/map/war3map.wts", "STRING 1\n{\nSiege\n}"),
    ]
}

#[test]
fn a_project_is_read_by_its_folder_or_its_stub() {
    for map in ["p", "p/.w3x"] {
        let stock = open(&shelf(project()), map).unwrap().stock;
        let guard = &stock.units.find("guard").unwrap().definition;
        let weapon = guard.weapon.as_ref().unwrap();
        assert_eq!((guard.hp, weapon.cooldown, weapon.missile_speed), (500.0, 2.5, 700.0));
        let ability = serde_json::json!(stock.abilities.get("A000").unwrap().definition);
        assert_eq!(
            ability["data_a"],
            serde_json::json!([0.5, 0.2, 0.3, 0.4, 0.4, 0.4, 0.4, 0.4, 0.4, 0.9])
        );
        assert_eq!(stock.settings.defense_armor, 0.12);
        assert!(stock.description.starts_with("map p \"Siege\" on game tables game, custom"));
    }
    let stub = open(&shelf(project()[..1].to_vec()), "p/.w3x").unwrap_err();
    assert!(stub.contains("only the stub of a w3x2lni project"), "{stub}");
}

#[test]
fn a_broken_project_names_the_line() {
    for (text, cause) in [
        ("[a]\nHP = \"5\ndef = 1", "line 2: this string never ends"),
        ("[a]\nHP =\ndef = 1", "line 3: the key before this one has no value"),
        ("[a]\n\nCool = {1 2}", "line 3: a list needs `,` or `}` here"),
        ("[a:b]", "line 1: a heading is one name between [ and ]"),
    ] {
        assert_eq!(lni::parse(text.as_bytes()).unwrap_err(), cause);
    }
}

pub fn campaign() -> Files {
    let named =
        |hp| vec![set(b"uhpm", Value::Whole(hp)), set(b"unam", Value::Text("TRIGSTR_1".into()))];
    let map = vec![
        file("war3map.w3i", info(25, 4, 0)),
        file(
            "war3map.w3u",
            objects(
                2,
                false,
                &[edit("hpea", "hpea", named(5)), edit("hfoo", "h000", named(6)[..1].to_vec())],
            ),
        ),
        file("war3map.wts", "STRING 1\n{\nLocal\n}"),
    ];
    vec![
        file("war3campaign.w3f", "\0Chapter\0One.w3x\0"),
        file("war3campaign.w3u", objects(2, false, &[edit("hfoo", "h000", named(777))])),
        file("war3campaign.wts", "STRING 1\n{\nShared\n}"),
        file("One.w3x", archive(&map, mpq::COMPRESSED)),
    ]
}

#[test]
fn a_campaigns_objects_lie_under_each_of_its_maps() {
    let folder = campaign().into_iter().map(|(name, it)| (format!("a.w3n/{name}"), it)).collect();
    for files in [vec![file("a.w3n", archive(&campaign(), mpq::COMPRESSED))], folder].map(shelf) {
        let alone = open(&files, "a.w3n").unwrap();
        assert_eq!([hp(&alone, "shared"), hp(&alone, "footman")], [777.0, 420.0]);
        assert!(alone.warnings[0].message.ends_with("not those of its maps: One.w3x"));
        let chapter = open(&files, "a.w3n/One.w3x").unwrap();
        assert_eq!([hp(&chapter, "shared"), hp(&chapter, "local")], [6.0, 5.0]);
        assert!(open(&files, "a.w3n/Two.w3x").unwrap_err().contains("Two.w3x"));
    }
}

#[test]
fn the_game_data_version_picks_the_tables() {
    for (version, is_melee, data_version, expected) in [
        (33, true, 0, 100.0),
        (33, false, 1, 400.0),
        (39, true, 1, 420.0),
        (39, false, 1, 400.0),
        (39, false, 2, 420.0),
    ] {
        let mut info = info(version, 0, 1 + i32::from(is_melee));
        *info.iter_mut().nth_back(3).unwrap() = data_version;
        let files = shelf(vec![
            file("m/war3map.w3i", info),
            file("game/_balance/melee_v0.w3mod/units/unitbalance.slk", balance(100)),
        ]);
        assert_eq!(hp(&open(&files, "m").unwrap(), "footman"), expected);
    }
}

/// StormLib made the first, and reads the same members from each of the others.
pub const PROTECTED: [&[u8]; 5] = [
    include_bytes!("archives/unprotected.w3x"),
    include_bytes!("archives/decoy-header.w3x"),
    include_bytes!("archives/junk-slots-no-listfile.w3x"),
    include_bytes!("archives/slot-flags-byte.w3x"),
    include_bytes!("archives/stray-single-unit-flag.w3x"),
];

#[test]
fn a_protected_map_has_the_members_of_the_plain_one() {
    let [plain, protected @ ..] = PROTECTED.map(|bytes| {
        let mut archive = Archive::open(Cursor::new(bytes)).unwrap();
        ["war3map.w3u", "war3map.w3i", "war3map.w3a"]
            .map(|name| archive.read(name, 99_999).unwrap())
    });
    assert_eq!(
        plain.each_ref().map(|it| it.as_ref().map(Vec::len)),
        [Some(10_853), Some(195), None]
    );
    assert!(protected.iter().all(|members| *members == plain));
}

#[test]
fn a_patched_archive_lists_its_new_members_with_their_checksums() {
    let members = vec![file("war3map.w3u", "123456789"), file("war3map.w3a", "abc")];
    let patched = mpq::patched(PROTECTED[0].into(), &members).unwrap();
    let mut archive = Archive::open(Cursor::new(patched)).unwrap();
    let [list, attributes] =
        ["(listfile)", "(attributes)"].map(|it| archive.read(it, 999).unwrap().unwrap());
    assert_eq!(list, b"war3map.w3a\r\nwar3map.w3i\r\nwar3map.w3u\r\n");
    // Five blocks each have a CRC, a time and an MD5. These are the two algorithms' own examples.
    assert_eq!(
        (attributes.len(), &attributes[8..12]),
        (8 + 5 * 28, &0xCBF4_3926u32.to_le_bytes()[..])
    );
    assert_eq!(hex::encode(&attributes[132..]), "900150983cd24fb0d6963f7d28e17f72");
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn a_real_project_is_read() {
    let (game, map) = (corpus(CLASSIC), corpus("xl-hero-siege"));
    let stock = load(&Request { map: Some(&map), ..Request::new(&game) }).unwrap().stock;
    let is_own =
        |it: &&warmath_core::roster::Entry<_>| it.origin == warmath_core::roster::Origin::Map;
    assert_eq!(stock.units.iter().filter(is_own).count(), 222);
    let demon = &stock.units.get("Edmm").unwrap().definition;
    assert_eq!((demon.armor, demon.weapon.as_ref().unwrap().damage.plus), (100.0, 1000.0));
    assert_eq!(stock.settings.max_hero_level, 30);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_projects_values_come_back(name in "\\PC{1,4}", text in "[\\x00-\\x7fé]{0,12}", number in -1e9..1e9) {
        let file = format!("[{}]\na = {} -- b = 1\nb = {{nil, {number}}}", lni::quoted(&name), lni::quoted(&text));
        let section = lni::parse(file.as_bytes()).unwrap().remove(0);
        prop_assert_eq!((&section.name, section.value("A")), (&name, Some(&Literal::Text(text))));
        let item = &section.entry("b").unwrap().items[0];
        prop_assert_eq!((item.level, &item.value), (2, &Literal::Number(number)));
        prop_assert_eq!(&file[item.span.clone()], number.to_string());
    }

    #[test]
    fn a_projects_levels_are_set_one_by_one(sets in prop::collection::vec(("[ab]", 1..14u32, 0..99u8), 1..8)) {
        let (mut text, mut truth) = (b"-- kept\n[a] -- kept\nCool = 5 -- kept".to_vec(), BTreeMap::new());
        truth.insert(("a".to_owned(), 1), Literal::Number(5.0));
        for (name, level, value) in sets {
            text = lni::set(&text, [&name, "-- new"], "cool", Some(level), &value.to_string()).unwrap();
            truth.insert((name, level), Literal::Number(value.into()));
        }
        let sections = lni::parse(&text).unwrap();
        let read = sections.iter().flat_map(|section| {
            section.entries[0].items.iter().map(|it| ((section.name.clone(), it.level), it.value.clone()))
        });
        prop_assert_eq!(read.collect::<BTreeMap<_, _>>(), truth);
        prop_assert_eq!(memchr::memmem::find_iter(&text, "-- kept").count(), 3);
    }

    #[test]
    fn any_project_text_is_safe(text in r#"\[a\]\n(a ?= ?([-1a"\\'{},é\n]|\[=?\[|\]=?\]){0,6}\n?){0,4}"#) {
        for section in lni::parse(text.as_bytes()).unwrap_or_default() {
            prop_assert!(section.entries.iter().all(|entry| entry.span.end <= section.end));
        }
    }
}
