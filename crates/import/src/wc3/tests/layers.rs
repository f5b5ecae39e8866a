//! Which layer wins, where files are found, and what is refused.

use std::path::Path;

use tempfile::TempDir;
use warmath_core::Problem;
use warmath_core::roster::Origin;
use warmath_wc3::definition::{AttackType, Cell, DefenseType, PerLevel, Targets};

use super::samples::{
    self, Files, archive, balance, edit, file, game, info, objects, overlay, set,
};
use crate::files::Memory;
use crate::wc3::format::mpq;
use crate::wc3::format::objects::{Change, Value};
use crate::wc3::{DataSet, Loaded, Request, load};

/// A folder holding `game` and `map`.
struct Setup(TempDir);

impl Setup {
    fn new(game: Files, map: Files) -> Self {
        let folder = tempfile::tempdir().unwrap();
        samples::write(&folder.path().join("game"), &game);
        samples::write(&folder.path().join("map"), &map);
        Self(folder)
    }

    fn load(&self, game: &str, map: &str, data_set: Option<DataSet>) -> Result<Loaded, Problem> {
        let (game, map) =
            (self.0.path().join(game), (!map.is_empty()).then(|| self.0.path().join(map)));
        load(&Request { map: map.as_deref(), data_set, ..Request::new(&game) })
    }

    /// The problem, without this folder's path.
    fn refusal(&self, game: &str, map: &str) -> String {
        let problem = self.load(game, map, None).unwrap_err().to_string();
        problem.replace(&self.0.path().display().to_string(), "").replace('\\', "/")
    }
}

pub fn with_map(map: Files) -> Loaded {
    Setup::new([game(), overlay()].concat(), map).load("game", "map", None).unwrap()
}

fn hp(loaded: &Loaded, unit: &str) -> f64 {
    loaded.stock.units.find(unit).unwrap().definition.hp
}

fn messages(loaded: &Loaded) -> Vec<&str> {
    loaded.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

fn melee_info() -> (String, Vec<u8>) {
    file("war3map.w3i", info(25, 4, 0))
}

fn footman_with(hp: i32) -> Vec<u8> {
    objects(3, false, &[edit("hfoo", "hfoo", vec![set(b"uhpm", Value::Whole(hp))])])
}

#[test]
fn each_layer_covers_the_one_before() {
    let mut map = vec![melee_info()];
    assert_eq!(hp(&with_map(map.clone()), "footman"), 420.0);
    for (layer, expected) in [
        (file("war3map.w3i", info(25, 0, 0)), 400.0),
        (file("units\\unitbalance.slk", balance(390)), 390.0),
        (file("War3map.w3u", footman_with(380)), 380.0),
        (file("war3mapSkin.w3u", footman_with(370)), 370.0),
    ] {
        map.retain(|(name, _)| *name != layer.0);
        map.push(layer);
        assert_eq!(hp(&with_map(map.clone()), "footman"), expected);
        let packed = vec![file("a.w3x", archive(&map, mpq::COMPRESSED))];
        let setup = Setup::new([game(), overlay()].concat(), packed);
        assert_eq!(hp(&setup.load("game", "map/a.w3x", None).unwrap(), "footman"), expected);
    }
}

#[test]
fn a_custom_object_starts_from_its_base_before_the_maps_changes() {
    let changes = vec![
        set(b"udef", Value::Real(7.0)),
        set(b"ua1c", Value::Real(2.100_000_1)),
        set(b"ua1g", Value::Whole(6)),
        set(b"uabi", Value::Text("AHwe,Gone".into())),
    ];
    let units =
        [edit("hfoo", "hfoo", vec![set(b"uhpm", Value::Whole(1))]), edit("hfoo", "h000", changes)];
    let names = [edit("hfoo", "h000", vec![set(b"unam", Value::Text("TRIGSTR_001".into()))])];
    let loaded = with_map(vec![
        melee_info(),
        file("war3map.w3u", objects(3, false, &units)),
        file("war3mapSkin.w3u", objects(3, false, &names)),
        file("war3map.wts", "\u{feff}STRING 1\n{\n|cffff0000Peasant|r\n}"),
    ]);
    let entry = loaded.stock.units.find("peasant").unwrap();
    let (unit, weapon) = (&entry.definition, entry.definition.weapon.as_ref().unwrap());
    assert_eq!((entry.id.as_str(), entry.origin), ("h000", Origin::Map));
    assert_eq!(
        (unit.hp, unit.armor, weapon.cooldown, weapon.missile_speed),
        (420.0, 7.0, 2.1, 900.0)
    );
    assert_eq!(weapon.targets, Targets::GROUND | Targets::AIR);
    assert_eq!(unit.abilities, ["AHwe", "Gone"]);
    assert_eq!(loaded.stock.abilities.get("Gone").unwrap().definition.code, "missing");
    assert_eq!(
        messages(&loaded),
        [
            "these abilities are in no table or object file, so they do nothing: `Gone` in h000",
            "the map's triggers are not run, and it has no script to tell which units they touch"
        ]
    );
    assert_eq!(loaded.stock.description, "map map \"Sample\" on game tables game, melee data set");
}

#[test]
fn an_unset_level_above_4_copies_level_4_of_the_table() {
    let data = |level, value| Change { level, column: 1, ..set(b"Eev1", Value::Real(value)) };
    let summon = Change { level: 1, ..set(b"Hwe1", Value::Text("hfoo".into())) };
    let edits = [
        edit("ACev", "A000", vec![set(b"alev", Value::Whole(8)), data(4, 0.5), data(6, 0.6)]),
        edit("AHwe", "A001", vec![summon]),
        edit("Anew", "A002", vec![]),
    ];
    let loaded = with_map(vec![melee_info(), file("war3map.w3a", objects(2, true, &edits))]);
    let ability = |id| &loaded.stock.abilities.get(id).unwrap().definition;
    let chances = [0.15, 0.2, 0.3, 0.5, 0.4, 0.6, 0.4].map(Cell::Number);
    assert_eq!(ability("A000").data_a, PerLevel::Each(chances.to_vec()));
    assert_eq!(ability("A000").requires, [("Rhme".into(), 2)].into());
    assert_eq!(ability("A001").unit, PerLevel::Same("hfoo".into()));
    assert_eq!([&ability("A000").code, &ability("A002").code], ["AEev", "missing"]);
    assert!(messages(&loaded)[0].ends_with("are based on: ability A002 (Anew)"));
}

#[test]
fn constants_are_laid_key_by_key() {
    let misc = "[Misc]\nstrhitpointbonus=22.0\nMaxHeroLevel=25.0\nDayLength=0\nMinUnitSpeed=-1\nCollision=0\n\
                DamageBonusMagic=3,2 // short\n[InfoPanel]\nChanceToMiss=1";
    let loaded = with_map(vec![melee_info(), file("war3mapMisc.txt", misc)]);
    let settings = &loaded.stock.settings;
    assert_eq!((settings.str_hit_point_bonus, settings.max_hero_level), (22.0, 25));
    assert_eq!((settings.defense_armor, settings.chance_to_miss), (0.06, 0.3));
    assert_eq!(
        (settings.day_length, settings.min_unit_speed, settings.collision),
        (480.0, 0.0, true)
    );
    assert_eq!(settings.multiplier(AttackType::Spells, DefenseType::Small), 3.0);
    assert!(messages(&loaded)[0].ends_with("`day_length = 0.0`"));
}

#[test]
fn a_changed_constant_that_is_not_simulated_is_named() {
    let misc = "[Misc]\nCycloneStasis=1\nMaxUnitLevel=20.0\nPawnItemRate=1\nWebIsMagic=1\nDrainUsesEtheralBonus=1";
    let loaded = with_map(vec![melee_info(), file("war3mapMisc.txt", misc)]);
    let warnings: Vec<_> = loaded.warnings.iter().map(|warning| &*warning.message).collect();
    assert!(
        warnings.contains(
            &"the map changes these constants, which are not simulated: `CycloneStasis = 1`"
        ),
        "{warnings:?}"
    );
    assert!(loaded.stock.settings.web_is_magic && loaded.stock.settings.drain_uses_etheral_bonus);
}

#[test]
fn constants_are_read_as_people_type_them() {
    for misc in [
        "[misc]\nDefenseArmor=0.12",
        "[Misc]\nDefenseArmor=\"0.12\"",
        "[Misc]\nDefenseArmor=0.12; doubled",
        "[Misc]\nDefenseArmor=0.12 # doubled; for now",
    ] {
        let loaded = with_map(vec![melee_info(), file("war3mapMisc.txt", misc)]);
        assert_eq!(loaded.stock.settings.defense_armor, 0.12, "{misc}");
    }
}

#[test]
fn an_installs_later_archives_hide_its_earlier_ones() {
    let pack = |name, files| file(name, archive(&files, mpq::COMPRESSED | mpq::ENCRYPTED));
    let table = |hp| vec![file("Units\\UnitBalance.slk", balance(hp))];
    let mut install = vec![pack("war3.mpq", game())];
    for (name, hp_there) in [("War3x.mpq", 1), ("War3xLocal.mpq", 2), ("War3Patch.mpq", 3)] {
        install.push(pack(name, [table(hp_there), overlay()].concat()));
        let setup = Setup::new(install.clone(), vec![]);
        assert_eq!(hp(&setup.load("game", "", None).unwrap(), "footman"), f64::from(hp_there));
        assert_eq!(hp(&setup.load("game", "", Some(DataSet::Custom)).unwrap(), "footman"), 400.0);
    }
}

#[test]
fn reforgeds_layout_is_found_from_any_of_its_folders() {
    let moved = |(name, contents): (String, Vec<u8>)| {
        let name = name.to_lowercase().replace("custom_v1", "_balance/custom_v1.w3mod");
        let locale = if name.ends_with("strings.txt") { "_locales/enus.w3mod/" } else { "" };
        (format!("war3.w3mod/{locale}{name}"), contents)
    };
    let mut files: Files = [game(), overlay()].concat().into_iter().map(moved).collect();
    files.push(file(
        "war3.w3mod/_locales/dede.w3mod/units/humanunitstrings.txt",
        "[hfoo]\nName=Soldat",
    ));
    let setup = Setup::new(files, vec![]);
    for folder in ["game", "game/war3.w3mod", "game/war3.w3mod/units"] {
        assert_eq!(hp(&setup.load(folder, "", Some(DataSet::Custom)).unwrap(), "footman"), 400.0);
    }
}

#[test]
fn a_reign_of_chaos_map_takes_its_own_overlay_if_there_is_one() {
    let map = vec![file("war3map.w3i", info(18, 0, 0))];
    let loaded = with_map(map.clone());
    assert_eq!(hp(&loaded, "footman"), 400.0);
    assert!(messages(&loaded)[0].contains("no `Custom_V0`"));
    let old = vec![file("Custom_V0\\Units\\UnitBalance.slk", balance(300))];
    let setup = Setup::new([game(), overlay(), old].concat(), map);
    assert_eq!(hp(&setup.load("game", "map", None).unwrap(), "footman"), 300.0);
}

#[test]
fn loose_files_are_read_alone_or_by_the_folder() {
    let [absent, present] = [0, 1].map(i32::to_le_bytes);
    let bundle = [&present[..], &present, &footman_with(7), &absent.repeat(6)].concat();
    let files = vec![file("Heroes.w3u", footman_with(5)), file("all.w3o", bundle)];
    let setup = Setup::new([game(), overlay()].concat(), files);
    for (map, expected) in [("map/Heroes.w3u", 5.0), ("map", 5.0), ("map/all.w3o", 7.0)] {
        let loaded = setup.load("game", map, None).unwrap();
        assert_eq!((hp(&loaded, "footman"), messages(&loaded).len()), (expected, 2));
        assert_eq!(
            messages(&loaded)[0],
            "there is no war3map.w3i, so the custom data set is assumed"
        );
    }
}

#[test]
fn an_unpacked_map_with_its_own_tables_serves_as_the_game() {
    let own = vec![file("war3map.w3i", info(25, 0, 0)), file("war3map.w3u", footman_with(5))];
    let loaded = Setup::new([game(), own].concat(), vec![]).load("game", "", None).unwrap();
    assert_eq!(hp(&loaded, "footman"), 5.0);
    assert_eq!(loaded.stock.description, "map game \"Sample\", its own tables");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let whole = archive(&vec![melee_info(), file("war3map.w3u", &footman_with(1)[..30])], 0);
    let setup = Setup::new(
        game(),
        vec![
            file("custom/war3map.w3i", info(25, 0, 0)),
            file("two/a.w3u", footman_with(1)),
            file("two/b.w3u", footman_with(2)),
            file("empty/readme.txt", ""),
            file("cut.w3x", &whole[..600]),
            file("member.w3x", whole),
            file("new.w3u", objects(4, false, &[])),
            file("notes.w3x", "text"),
        ],
    );
    for (game, map, refusal) in [
        ("map", "", "game: /map has no Units/UnitBalance.slk (name the folder where"),
        (
            "game",
            "map/custom",
            "game: the map uses the custom data set, but /game does not have its tables (extract",
        ),
        ("game", "map/two", "map: /map/two/a.w3u and /map/two/b.w3u both stand for"),
        ("game", "map/empty", "map: /map/empty is not a map"),
        ("game", "map/cut.w3x", "map: cannot read /map/cut.w3x: it is cut off"),
        (
            "game",
            "map/member.w3x",
            "map: cannot read war3map.w3u in /map/member.w3x: in object `hfoo`, byte 24 promises 1 changes",
        ),
        (
            "game",
            "map/notes.w3x",
            "map: cannot read /map/notes.w3x: it is not a map or an MPQ archive",
        ),
        ("game", "map/absent.w3u", "map: `/map/absent.w3u` does not exist"),
    ] {
        let problem = setup.refusal(game, map);
        assert!(problem.starts_with(refusal), "{problem}");
    }
    assert_eq!(
        hp(&setup.load("game", "map/custom", Some(DataSet::Melee)).unwrap(), "footman"),
        420.0
    );
    let newer = setup.load("game", "map/new.w3u", Some(DataSet::Melee)).unwrap_err();
    assert!(newer.message.ends_with("it says it is version 4; warmath reads versions 1 to 3"));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folders_in_use_is_not_read() {
    let setup = Setup::new(game(), vec![file("secret.txt", "")]);
    let [game, secret] = ["game", "map/secret.txt"].map(|name| setup.0.path().join(name));
    std::os::unix::fs::symlink(secret, game.join("Units/ItemFunc.txt")).unwrap();
    let files = &crate::files::Confined::to([&game]).unwrap();
    let problem = load(&Request { files, ..Request::new(&game) }).unwrap_err();
    assert!(problem.message.ends_with("ItemFunc.txt` is outside the folders in use"), "{problem}");
}

#[test]
fn tables_and_a_packed_map_are_read_from_memory() {
    let map = vec![melee_info(), file("war3map.w3u", footman_with(5))];
    let files: Memory =
        game().into_iter().map(|(name, it)| (name.replace('\\', "/"), it)).collect();
    files.insert("maps/a.w3x", archive(&map, mpq::COMPRESSED));
    let map = Some(Path::new("Units/../maps/a.w3x"));
    let loaded = load(&Request { files: &files, map, ..Request::new(Path::new(".")) }).unwrap();
    assert_eq!(hp(&loaded, "footman"), 5.0);
}

#[test]
fn an_ability_that_the_tables_leave_unnamed_gets_a_name_where_one_can_be_had() {
    let table = "alias code hero comments
        AHtb AHtb 1 Hammer
        ANto ANto 1 Witch~-~Tornado
        ACba AHab 0 Aura~-~Brilliance
        Aams Aams 0 _
        Azzz Azzz 0 _";
    let table = samples::slk(table).replace('~', " ");
    let stock = with_map(vec![melee_info(), file("Units\\AbilityData.slk", table)]).stock;
    assert_eq!(
        ["AHtb", "ANto", "ACba", "Aams", "Azzz"].map(|id| &*stock.abilities.get(id).unwrap().name),
        ["Storm Bolt", "Tornado", "Aura - Brilliance", "Anti-magic Shell", "Azzz"]
    );
}
