//! How long Warcraft III's data takes to load, beside the time it takes merely to read its lines.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use warmath_bench::{best_of, is_wanted, print_row, rate};
use warmath_import::files::Memory;
use warmath_import::wc3::{DataSet, Request, load};
use warmath_wc3::definition::{Patch, Stock};

const CLASSIC: &str = "w3x2lni/tft-1.27.1-enUS";
const REFORGED: &str = "war3-objectdata/reforged-2.0.3-enUS";
const TARGET_MILLISECONDS: f64 = 300.0;
const TARGET_MEGABYTES: u64 = 200;
/// Makes this program load the game and the map that follow, and print the most memory that it used.
const ONCE: &str = "--load-once";

const ROWS: [(&str, &str, Option<&str>); 10] = [
    ("load 1.27 tables", CLASSIC, None),
    ("load 2.0 tables", REFORGED, None),
    ("load 1.27 and a packed map", CLASSIC, Some("war3net/DotF_v1.4.w3x")),
    ("load 1.27 and a PKWARE map", CLASSIC, Some("wc3lib/WarChasers.w3m")),
    ("load 2.0 and 464 custom units", REFORGED, Some("wc3libs/war3mapReforged.w3u")),
    ("load 1.27 and DotA", CLASSIC, Some("dota-6.84-ai")),
    ("load 2.0 and Warcraft Maul", REFORGED, Some("warcraft-maul/map.w3x")),
    ("load 2.0 and Curved Strike", REFORGED, Some("curved-strike/map.w3m")),
    ("load 1.27 and Legion TD", CLASSIC, Some("legion-td-oze/MapData")),
    ("load 1.27 and XL Hero Siege", CLASSIC, Some("xl-hero-siege")),
];

fn main() {
    if let [flag, game, map @ ..] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && flag == ONCE
    {
        let (map, data_set) = (map.first().map(Path::new), Some(DataSet::Melee));
        black_box(load(&Request { map, data_set, ..Request::new(game.as_ref()) }).unwrap());
        return print!("{}", std::fs::read_to_string("/proc/self/status").unwrap_or_default());
    }
    refuse_damage();
    for patch in Patch::ALL.into_iter().filter(|patch| is_wanted(&format!("load roster {patch}"))) {
        // It is read only once a process, so there is no best of several.
        let start = Instant::now();
        black_box(Stock::builtin(patch));
        let figure = format!("{:.1} ms", start.elapsed().as_secs_f64() * 1e3);
        print_row(&format!("load roster {patch}"), &figure, None);
    }
    let Some(corpus) = std::env::var_os("WARMATH_CORPUS").map(PathBuf::from) else {
        return print_row("load tables and maps", "skipped: needs WARMATH_CORPUS", None);
    };
    for (name, game, map) in ROWS.into_iter().filter(|(name, ..)| is_wanted(name)) {
        let [game, map] = [Some(game), map].map(|path| Some(corpus.join("wc3").join(path?)));
        let game = game.expect("every row names a game");
        let request =
            Request { map: map.as_deref(), data_set: Some(DataSet::Melee), ..Request::new(&game) };
        let spell = Duration::from_millis(50);
        let [loads, reads] = best_of(
            8,
            [
                &mut || rate(spell, || u64::from(black_box(load(&request)).map(|_| true).unwrap())),
                &mut || {
                    rate(spell, || {
                        black_box(count_lines(&game) + map.as_deref().map_or(0, count_lines));
                        1
                    })
                },
            ],
        );
        let milliseconds = 1e3 / loads;
        let figure = format!("{milliseconds:.1} ms, {:.1}x reading its lines", reads / loads);
        print_row(name, &figure, Some(("300 ms", milliseconds <= TARGET_MILLISECONDS)));
        if let Some(megabytes) = peak_megabytes(&game, map.as_deref()) {
            let target = Some(("200 MB", megabytes <= TARGET_MEGABYTES));
            print_row(&format!("{name}: memory"), &format!("{megabytes} MB"), target);
        }
    }
}

/// Of a process that does nothing else. Only Linux tells.
fn peak_megabytes(game: &Path, map: Option<&Path>) -> Option<u64> {
    let once = Command::new(std::env::current_exe().ok()?).arg(ONCE).arg(game).args(map).output();
    let status = String::from_utf8(once.ok()?.stdout).ok()?;
    let kilobytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes.div_ceil(1024))
}

/// Files as large as may be read, whose damage shows only at their end.
fn refuse_damage() {
    const SIZE: usize = 31 << 20;
    let table = "ID\nC;X1;Y1;K\"id\"\nE";
    let files = Memory::from_iter(
        ["UnitBalance", "UnitWeapons", "UnitData", "UnitAbilities", "AbilityData"]
            .map(|name| (format!("game/Units/{name}.slk"), table)),
    );
    files.insert(
        "project/table/unit.ini",
        "[h000]\nUbertip = \"a line of text\"\n".repeat(SIZE / 34) + "[",
    );
    files.insert("archive.w3x", [b"MPQ\x1a".as_slice(), &[0x7f; 508]].concat().repeat(SIZE / 512));
    files.insert(
        "install/.build.info",
        format!("Build Key|Active\n{}", "damaged|1\n".repeat(SIZE / 10)),
    );
    for (name, game, map) in [
        ("refuse a damaged project", "game", "project"),
        ("refuse a damaged archive", "game", "archive.w3x"),
        ("refuse a damaged install", "install", "project"),
    ] {
        if is_wanted(name) {
            let (map, data_set, start) = (Some(map.as_ref()), Some(DataSet::Melee), Instant::now());
            load(&Request { game: game.as_ref(), map, data_set, files: &files }).unwrap_err();
            let seconds = start.elapsed().as_secs_f64();
            print_row(name, &format!("{:.0} ms", seconds * 1e3), Some(("2 s", seconds <= 2.0)));
        }
    }
}

fn count_lines(path: &Path) -> usize {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| count_lines(&entry.unwrap().path())).sum(),
        Err(_) => String::from_utf8_lossy(&std::fs::read(path).unwrap()).lines().count(),
    }
}
