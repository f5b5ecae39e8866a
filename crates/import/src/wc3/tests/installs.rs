//! An installed game's storage, made here in both of its forms.

use std::path::Path;
use std::process::Command;

use md5::{Digest, Md5};
use proptest::prelude::*;
use proptest::sample::Index;

use super::samples::{self, Files, file, game, overlay};
use super::seeded;
use crate::files::Memory;
use crate::wc3::{DataSet, Loaded, Request, find_install, load};

type Key = [u8; 16];

fn md5(bytes: &[u8]) -> Key {
    Md5::digest(bytes).into()
}

fn big(number: usize) -> [u8; 4] {
    (number as u32).to_be_bytes()
}

#[derive(Default)]
struct Writer {
    data: Vec<u8>,
    index: Vec<Vec<u8>>,
    encoding: Vec<Vec<u8>>,
}

impl Writer {
    /// Gives the content key and the stored key.
    fn store(&mut self, contents: &[u8], is_installed: bool) -> [Key; 2] {
        let (plain, rest) = contents.split_at(contents.len() / 3);
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(rest, 6);
        let chunks =
            [([b"N", plain].concat(), plain.len()), ([b"Z", &packed[..]].concat(), rest.len())];
        let mut blte = [*b"BLTE", big(60), [15, 0, 0, 2]].concat();
        for (chunk, size) in &chunks {
            blte.extend([&big(chunk.len())[..], &big(*size), &md5(chunk)].concat());
        }
        let keys = [md5(contents), md5(&blte)];
        blte.extend(chunks.into_iter().flat_map(|(chunk, _)| chunk));
        self.encoding.push([&[1, 0][..], &big(contents.len()), keys.as_flattened()].concat());
        if is_installed {
            let size = (30 + blte.len() as u32).to_le_bytes();
            self.index.push([&keys[1][..9], &[0], &big(self.data.len()), &size].concat());
            self.data.extend(keys[1].iter().rev().chain(&size).chain(&[0; 10]).chain(&blte));
        }
        keys
    }

    /// A TVFS list, with each path cut in two to make a folder.
    fn tree(&mut self, files: &[(String, [Key; 2])]) -> [Key; 2] {
        let (mut paths, mut spans, mut keys) = (Vec::new(), Vec::new(), vec![0; 256]);
        for (path, [_, stored]) in files {
            let (start, end) = path.as_bytes().split_at(2);
            let leaf = [&[end.len() as u8], end, &[0xff], &big(spans.len())].concat();
            paths.extend([&[2], start, &[0xff], &big(1 << 31 | (leaf.len() + 4)), &leaf].concat());
            let size = self.encoding.iter().find(|it| it.ends_with(stored)).unwrap()[2..6].to_vec();
            spans.extend([&[1, 0, 0, 0, 0][..], &size, &big(keys.len())[2..]].concat());
            keys.extend([&stored[..9], &[0; 4]].concat());
        }
        let (mut list, mut offset) = (b"TVFS\x01\x26\x09\x09\0\0\0\0".to_vec(), 0x26);
        for table in [&paths, &spans, &keys] {
            list.extend([big(offset), big(table.len())].concat());
            offset += table.len();
        }
        self.store(&[list, vec![0, 2], paths, spans, keys].concat(), true)
    }
}

/// The tiny game in a folder called `game`. Its German files are listed and not installed.
fn install(has_tree: bool) -> Files {
    let (mut writer, mut listed) = (Writer::default(), Vec::new());
    let german = file("_Locales/deDE.w3mod:Units/HumanUnitStrings.txt", "[hfoo]\nName=Soldat");
    for (name, contents) in [game(), overlay(), vec![german]].concat() {
        let name = name.replace("Custom_V1\\", "_Balance/Custom_V1.w3mod:").replace('\\', "/");
        let is_named = name == "Units/HumanUnitStrings.txt";
        let locale = if is_named { "_Locales/frFR.w3mod:" } else { "" };
        listed.push((format!("{locale}{name}"), writer.store(&contents, !name.contains("deDE"))));
    }
    let line = |name: &str, keys: &[Key]| {
        format!("{name} = {}\n", keys.iter().map(hex::encode).collect::<Vec<_>>().join(" "))
    };
    let rows = listed
        .iter()
        .map(|(name, keys)| format!("War3.w3mod:{name}|{}||\r\n", hex::encode(keys[0])));
    let root = writer.store(rows.collect::<String>().as_bytes(), true);
    let mut config = format!("# Build Configuration\n\n{}", line("root", &root[..1]));
    if has_tree {
        let inner = writer.tree(&listed);
        config += &line("vfs-root", &writer.tree(&[("war3.w3mod".into(), inner)]));
        config += &line("vfs-1", &inner);
    }
    writer.encoding.sort();
    let mut page = writer.encoding.concat();
    page.resize(4096, 0);
    let header =
        [&b"EN\x01\x10\x10\0\x04\0\x04"[..], &big(1), &big(0), &[0], &big(2), b"n\0"].concat();
    let encoding = [&header, &page[6..22], &md5(&page), &page].concat();
    config += &line("encoding", &writer.store(&encoding, true));

    writer.index.sort();
    let entries = writer.index.concat();
    let start = [16, 0, 7, 0x1e09_0504, 1 << 30, 0, 0, 0, entries.len() as u32, 0];
    let build = hex::encode(md5(config.as_bytes()));
    let titles = "Branch!STRING:0|Active!DEC:1|Build Key!HEX:16|CDN Key!HEX:16|Version!STRING:0|Product!STRING:0";
    vec![
        file("game/.build.info", format!("{titles}\nus|1|{build}|{build}|2.0.3.1|w3\n")),
        file(&format!("game/Data/config/{}/{}/{build}", &build[..2], &build[2..4]), config),
        file(
            "game/Data/data/0000000002.idx",
            [start.map(u32::to_le_bytes).concat(), entries].concat(),
        ),
        file("game/Data/data/data.000", writer.data),
        file("game/Data/data/0000000001.idx", "superseded"),
        file("game/_retail_/x86_64/Warcraft III.exe", ""),
    ]
}

fn open(install: &Files, game: &str, data_set: DataSet) -> Result<Loaded, String> {
    let files: Memory = install.iter().cloned().collect();
    let request =
        Request { files: &files, data_set: Some(data_set), ..Request::new(game.as_ref()) };
    load(&request).map_err(|problem| problem.message)
}

#[test]
fn an_install_is_read_from_any_place_in_it() {
    for install in [install(false), install(true)] {
        for game in ["game", "game/_retail_", "game/_retail_/x86_64/Warcraft III.exe"] {
            for (data_set, hp) in [(DataSet::Melee, 420.0), (DataSet::Custom, 400.0)] {
                let Loaded { stock, warnings } = open(&install, game, data_set).unwrap();
                let footman = stock.units.get("hfoo").unwrap();
                assert_eq!((&*footman.name, footman.definition.hp), ("Footman", hp));
                assert!(stock.description.starts_with("game tables of Warcraft III 2.0.3.1"));
                assert_eq!(warnings, []);
            }
        }
    }
}

#[test]
fn a_changed_figure_fails_its_md5() {
    let mut install = install(true);
    let data = &mut install[3].1;
    let place = memchr::memmem::find(data, b"\"HP\"").unwrap();
    data[place + 1] = b'M';
    assert_eq!(
        open(&install, "game", DataSet::Melee).unwrap_err(),
        "cannot read Units\\UnitBalance.slk in /game: it does not match its MD5"
    );
}

#[test]
fn an_install_is_found_around_the_map_or_in_the_usual_places() {
    let found = |marker: &str, map: &str| {
        let files = Memory::from_iter([(marker, ""), (map, "")]);
        find_install(&files, Some(map.as_ref()))
    };
    assert_eq!(found("/d/wc3/War3.mpq", "/d/wc3/Maps/a.w3x"), Some("/d/wc3".into()));
    assert_eq!(found("/d/wc3/War3.mpq", "/d/a.w3x"), None);
    let usual = Path::new("/Applications/Warcraft III");
    assert_eq!(found("/Applications/Warcraft III/.build.info", "/a.w3x").as_deref(), Some(usual));
}

#[test]
#[ignore = "needs wc3files, which .ci/run installs"]
fn another_reader_opens_the_same_storage() {
    let folder = tempfile::tempdir().unwrap();
    samples::write(folder.path(), &install(false));
    let script = "import sys; from wc3files.casc import CascStorage
sys.stdout.buffer.write(CascStorage().open('game').read('War3.w3mod:Units/UnitBalance.slk'))";
    let read =
        super::output(Command::new(super::python()).args(["-c", script]).current_dir(&folder));
    assert_eq!(read, samples::balance(420).as_bytes());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_install_is_refused_or_read_true(
        has_tree in any::<bool>(), which in 0..4usize, place in any::<Index>(), byte in any::<Option<u8>>(),
    ) {
        let mut install = install(has_tree);
        let truth = open(&install, "game", DataSet::Custom).unwrap().stock.units;
        let bytes = &mut install[which].1;
        match byte {
            Some(byte) => *place.get_mut(bytes) = byte,
            None => bytes.truncate(place.index(bytes.len())),
        }
        if let Ok(loaded) = open(&install, "game", DataSet::Custom) {
            prop_assert!(loaded.stock.units.iter().map(|it| &it.definition).eq(truth.iter().map(|it| &it.definition)));
        }
    }

    #[test]
    fn any_list_of_files_is_safe(paths in prop::collection::vec(prop_oneof![0..3u8, Just(0xff), Just(0x80)], 0..60)) {
        let table = [big(36), big(paths.len())].concat();
        let list = [&b"TVFS\x01\x26\x09\x09\0\0\0\0"[..], &table.repeat(3), &paths].concat();
        let mut found = 0;
        _ = crate::wc3::casc::tvfs::walk(&list, &mut |_, _| found += 1);
        prop_assert!(found <= paths.len() / 5);
    }
}
