//! Real tables and maps, against what another parser read from them.

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use warmath_core::roster::{Definition, Origin, Roster};
use warmath_core::{Checker, Path};
use warmath_wc3::definition::{Ability, Attribute, Improves, PerLevel, Stock, Targets, Unit};

use super::{CLASSIC, REFORGED, corpus, expected, load_tables};
use crate::wc3::catalog::displayed;
use crate::wc3::format::{info::Info, objects::ObjectFile, slk::Table, strings::Strings};
use crate::wc3::source::Source;
use crate::wc3::{DataSet, Request, load};

const DOTA: &str = "dota-6.84-ai";

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn is_empty(cell: &Value) -> bool {
    cell.as_str().is_some_and(|text| ["", "-", "_"].contains(&text.trim()))
}

#[track_caller]
fn assert_same(place: &str, ours: &Value, theirs: &Value) {
    let words = |text: &str| -> Vec<String> { text.split(',').map(str::to_owned).collect() };
    let is_same = match (ours, theirs) {
        (Value::Number(ours), _) if is_empty(theirs) => ours.as_f64() == Some(0.0),
        (_, _) if is_empty(theirs) => [json!(""), json!([])].contains(ours),
        (Value::Number(ours), Value::Number(theirs)) => {
            (ours.as_f64().unwrap() - theirs.as_f64().unwrap()).abs() < 1e-6
        }
        (Value::Array(_), Value::String(list)) => *ours == json!(words(list)),
        (Value::Array(ours), Value::Array(theirs)) => {
            assert_eq!(ours.len(), theirs.len(), "{place}");
            return ours.iter().zip(theirs).for_each(|(a, b)| assert_same(place, a, b));
        }
        _ => ours == theirs,
    };
    assert!(is_same, "{place}: ours is {ours}, theirs {theirs}");
}

fn target_words(list: &Value) -> Value {
    json!(list.as_str().unwrap().split(',').filter_map(Targets::from_word).collect::<Targets>())
}

/// `field` is a column's name or an object file's id.
fn check_unit(stock: &Stock, place: &str, unit: &Unit, field: &str, theirs: &Value) {
    let weapons_on = unit.weapons().map(|weapon| u32::from(weapon.is_some_and(|it| it.enabled)));
    let is_rooted = (unit.abilities.iter())
        .any(|id| stock.abilities.get(id).unwrap().definition.code == "Aroo");
    let mut fields = json!(unit);
    for (name, weapon) in ["weapon", "weapon2"].into_iter().zip(unit.weapons()) {
        if let Some(roll) = weapon.map(|weapon| weapon.damage) {
            fields[name]["damage"] = json!([roll.dice, roll.sides, roll.plus as i64]);
        }
    }
    let at = |pointer| fields.pointer(pointer).cloned();
    let mut theirs = theirs.clone();
    let ours = match field {
        "weapsOn" | "uaen" | "spd" | "umvs" if is_rooted => None,
        "HP" | "uhpm" => at("/hp"),
        "def" | "udef" => at("/armor"),
        "defType" | "udty" => at("/defense"),
        "spd" | "umvs" => at("/speed"),
        "weapsOn" | "uaen" => Some(json!(weapons_on[0] + 2 * weapons_on[1])),
        "atkType1" | "ua1t" => at("/weapon/attack"),
        "weapTp1" | "ua1w" => at("/weapon/class"),
        "dice1" | "ua1d" => at("/weapon/damage/0"),
        "sides1" | "ua1s" => at("/weapon/damage/1"),
        "dmgplus1" | "ua1b" => at("/weapon/damage/2"),
        "dmgplus2" | "ua2b" => at("/weapon2/damage/2"),
        "cool1" | "ua1c" => at("/weapon/cooldown"),
        "rangeN1" | "ua1r" => at("/weapon/range"),
        "dmgpt1" | "udp1" => at("/weapon/damage_point"),
        "missilespeed" => at("/weapon/missile_speed"),
        "STR" | "ustr" => at("/hero/str"),
        "AGI" | "uagi" => at("/hero/agi"),
        "INT" | "uint" => at("/hero/int"),
        "Primary" | "upra" => {
            let initial = theirs.as_str().unwrap().chars().next().unwrap();
            theirs = json!("SAI".find(initial).map(|position| Attribute::ALL[position]));
            at("/hero/primary")
        }
        "targs1" | "ua1g" => {
            theirs = target_words(&theirs);
            at("/weapon/targets")
        }
        "abilList" | "uabi" => at("/abilities"),
        _ => panic!("{place}: no check for {field}"),
    };
    match ours {
        Some(ours) => assert_same(&format!("{place} {field}"), &ours, &theirs),
        // Only a weapon that is off, or a hero's field on another unit, may be missing.
        None => assert!(
            is_rooted || weapons_on[0] == 0 || field.contains('2') || unit.hero.is_none(),
            "{place} has no {field}"
        ),
    }
}

fn figure(ability: &Ability, field: &str, level: usize) -> Value {
    let levels: PerLevel<Value> = match json!(ability)[field].take() {
        Value::Array(values) => PerLevel::Each(values),
        value => PerLevel::Same(value),
    };
    levels.all()[level.min(levels.all().len()) - 1].clone()
}

fn check_ability_row(place: &str, ability: &Ability, row: &Value) {
    for (column, theirs) in entries(row) {
        let ours = match column.as_bytes() {
            b"code" => json!(ability.code),
            b"levels" => json!(ability.levels),
            b"Cool1" => figure(ability, "cooldown", 1),
            [.., level] if u32::from(level - b'0') > ability.levels => continue,
            [.., letter, level] => {
                let field = format!("data_{}", char::from(letter.to_ascii_lowercase()));
                figure(ability, &field, usize::from(level - b'0'))
            }
            _ => panic!("{place}: no check for {column}"),
        };
        assert_same(&format!("{place} {column}"), &ours, theirs);
    }
}

pub fn check_valid(place: &str, stock: &Stock) {
    fn check<T: Definition + Clone>(roster: &Roster<T>, checker: &mut Checker) {
        for entry in roster.iter() {
            entry.definition.check(&Path(vec![entry.id.clone()]), checker);
        }
    }
    let mut checker = Checker::default();
    check(&stock.units, &mut checker);
    check(&stock.destructables, &mut checker);
    check(&stock.abilities, &mut checker);
    check(&stock.upgrades, &mut checker);
    check(&stock.items, &mut checker);
    stock.settings.check(&Path::default(), &mut checker);
    assert_eq!(checker.verdict(), Ok(()), "{place}");
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn table_sets_agree() {
    let expected = expected();
    for path in [CLASSIC, REFORGED, DOTA] {
        let set = &expected[path];
        for (file, rows) in entries(&set["rows_with_id"]) {
            let contents = text(&std::fs::read(corpus(path).join(file)).unwrap());
            let count = Table::parse(&contents).unwrap().ids().count();
            assert_eq!(json!(count), *rows, "{path} {file}");
        }
        let stock = load_tables(path).stock;
        check_valid(path, &stock);
        for (id, row) in entries(&set["units"]) {
            let entry = stock.units.get(id).unwrap();
            assert_eq!(entry.name, row["name"].as_str().map_or(id.clone(), displayed));
            for (column, theirs) in entries(row).filter(|(column, _)| *column != "name") {
                check_unit(&stock, &format!("{path} {id}"), &entry.definition, column, theirs);
            }
        }
        for (id, row) in entries(&set["abilities"]) {
            let ability = &stock.abilities.get(id).unwrap().definition;
            check_ability_row(&format!("{path} {id}"), ability, row);
        }
        for (id, row) in entries(&set["upgrades"]) {
            let upgrade = &stock.upgrades.get(id).unwrap().definition;
            let effect = &upgrade.effects[0];
            assert_eq!(json!(upgrade.levels), row["maxlevel"]);
            assert_eq!(effect.improves, serde_json::from_value(row["effect1"].clone()).unwrap());
            assert_same(id, &json!(effect.base), row.get("base1").unwrap_or(&json!(0)));
            assert_same(id, &json!(effect.step), row.get("mod1").unwrap_or(&json!(0)));
        }
    }
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn the_custom_overlay_agrees() {
    let (game, set) = (corpus(CLASSIC), &expected()[CLASSIC]);
    let melee = load_tables(CLASSIC);
    let custom = load(&Request { data_set: Some(DataSet::Custom), ..Request::new(&game) }).unwrap();
    assert_eq!((melee.warnings, custom.warnings), (vec![], vec![]));
    let (melee, custom) = (melee.stock, custom.stock);
    for (id, columns) in entries(&set["Custom_V1_samples"]) {
        for (column, values) in entries(columns) {
            for (stock, key) in [(&melee, "base"), (&custom, "Custom_V1")] {
                let unit = &stock.units.get(id).unwrap().definition;
                check_unit(stock, &format!("{key} {id}"), unit, column, &values[key]);
            }
        }
    }
    assert!(melee.settings.defend_deflection && !custom.settings.defend_deflection);
    assert_eq!(custom.description, "game tables tft-1.27.1-enUS, custom data set (Custom_V1)");
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn a_repeated_name_means_what_a_player_can_train() {
    for tables in [CLASSIC, REFORGED] {
        let stock = load_tables(tables).stock;
        for (name, id) in [
            ("paladin", "Hpal"),
            ("siege engine", "hmtt"),
            ("druids of the claw", "edoc"),
            ("water elemental", "hwat"),
            ("water elemental (level 3)", "hwt3"),
            ("pit lord", "Nplh"),
        ] {
            assert_eq!(stock.units.find(name).unwrap().id, id, "{tables}");
        }
        // The corpus lacks the texts of Reforged's abilities.
        assert_eq!(stock.abilities.get("AOcr").unwrap().name, "Critical Strike", "{tables}");
    }
}

/// Each map's path and account, DotA's own map files among them.
pub fn maps() -> Map<String, Value> {
    let map = |(path, mut account): (String, Value)| match account["kind"] == "table set" {
        true => Some((path, account.get_mut("map_files")?.take())),
        false => Some((path, account)),
    };
    expected().into_iter().filter_map(map).collect()
}

/// The tables that a map's account starts from.
pub fn tables_for<'a>(path: &str, map: &'a Value) -> &'a str {
    let usual = if [DOTA, "jmpq3/implodedTest.w3x"].contains(&path) { DOTA } else { REFORGED };
    map["inherited_from"].as_str().unwrap_or(usual)
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn map_files_agree() {
    for (path, map) in maps() {
        let mut source = Source::map(&corpus(&path), &crate::files::Disk).unwrap();
        let mut read = |name: &str| source.read(name).unwrap().map(|file| file.contents);
        for (name, member) in entries(&map["members"]) {
            let digest = Sha256::digest(read(name).unwrap());
            let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
            assert_eq!(digest, member["sha256"], "{path} {name}");
        }
        for name in ["war3map.w3u", "war3map.w3q", "war3mapMisc.txt", "Units\\AbilityData.slk"] {
            if let Some(members) = map["members"].as_object() {
                assert_eq!(read(name).is_some(), members.contains_key(name), "{path} {name}");
            }
        }
        for (name, theirs) in entries(&map["object_files"]) {
            let bytes = read(name).unwrap();
            let file = ObjectFile::parse(&bytes, &name[name.len() - 3..]).unwrap();
            let custom = file.edits.iter().filter(|edit| edit.id != edit.base).count();
            let ours = json!({
                "version": file.version,
                "original": file.edits.len() - custom,
                "custom": custom,
                "modifications": file.edits.iter().map(|edit| edit.changes.len()).sum::<usize>(),
            });
            assert_eq!(ours, *theirs, "{path} {name}");
        }
        let strings = text(&read("war3map.wts").unwrap_or_default());
        let strings = Strings::parse(&strings).unwrap();
        assert_eq!(strings.0.len() as u64, map["wts_strings"].as_u64().unwrap_or(0), "{path}");
        if let Some(theirs) = map.get("w3i") {
            let info = Info::parse(&read("war3map.w3i").unwrap()).unwrap();
            assert_eq!(info.version, theirs["version"], "{path}");
            assert_eq!(strings.resolve(&info.name), theirs["name"], "{path}");
            assert_eq!(info.is_melee, theirs["melee_flag"], "{path}");
        }
    }
}

#[test]
#[ignore = "needs WARMATH_CORPUS"]
fn maps_agree() {
    for (path, map) in maps() {
        let game = corpus(tables_for(&path, &map));
        let file = corpus(&path);
        let request =
            Request { map: Some(&file), data_set: Some(DataSet::Melee), ..Request::new(&game) };
        let stock = load(&request).unwrap().stock;
        check_valid(&path, &stock);
        check_units(&path, &stock, &map["units"]);
        check_abilities(&path, &stock, &map["abilities"]);
        check_upgrades_and_items(&path, &stock, &map);
        check_constants(&path, &stock, &map["misc"]);
        if let Some(table) = map.get("embedded_AbilityData") {
            check_ability_row(
                &path,
                &stock.abilities.get("AOcr").unwrap().definition,
                &table["AOcr"],
            );
            assert!(
                stock.abilities.iter().count() as u64 >= table["rows_with_id"].as_u64().unwrap()
            );
        }

        // DotA has no table of destructables for its changes to start from.
        let game = corpus(CLASSIC);
        let stock = if tables_for(&path, &json!({})) == DOTA {
            load(&Request { game: &game, ..request }).unwrap().stock
        } else {
            stock
        };
        for (id, theirs) in entries(&map["destructables"]) {
            let ours = &stock.destructables.get(id).unwrap().definition;
            for (field, value) in entries(&theirs["set"]) {
                match field.as_str() {
                    "bhps" => assert_same(id, &json!(ours.hp), value),
                    _ => assert_eq!(json!(ours.counts_as), target_words(value), "{path} {id}"),
                }
            }
        }
    }
}

fn check_name(place: &str, ours: &str, theirs: &Value) {
    if let Some(name) = theirs["name"].as_str() {
        assert_eq!(ours, displayed(name), "{place}");
    }
}

fn check_units(path: &str, stock: &Stock, units: &Value) {
    for (id, theirs) in entries(units) {
        let (place, entry) = (format!("{path} {id}"), stock.units.get(id).unwrap());
        assert_eq!(entry.origin, Origin::Map, "{place}");
        check_name(&place, &entry.name, theirs);
        for (field, value) in entries(&theirs["set"]).chain(entries(&theirs["inherited"])) {
            check_unit(stock, &place, &entry.definition, field, value);
        }
    }
}

fn check_abilities(path: &str, stock: &Stock, abilities: &Value) {
    for (id, theirs) in entries(abilities) {
        let (place, entry) = (format!("{path} {id}"), stock.abilities.get(id).unwrap());
        let base = stock.abilities.get(theirs["base"].as_str().unwrap()).unwrap();
        assert_eq!(entry.definition.code, base.definition.code, "{place}");
        check_name(&place, &entry.name, theirs);
        for change in theirs["set"].as_array().unwrap() {
            let [level, column] = ["level", "column"].map(|key| change[key].as_u64().unwrap());
            let ours = match column {
                0 => json!(entry.definition.levels),
                _ if level > entry.definition.levels.into() => continue,
                _ => {
                    let field = format!("data_{}", char::from(b'a' + column as u8 - 1));
                    figure(&entry.definition, &field, level as usize)
                }
            };
            assert_same(&format!("{place} {change}"), &ours, &change["value"]);
        }
    }
}

fn check_upgrades_and_items(path: &str, stock: &Stock, map: &Value) {
    for (id, theirs) in entries(&map["upgrades"]) {
        let (place, ours) = (format!("{path} {id}"), &stock.upgrades.get(id).unwrap().definition);
        for (field, value) in entries(&theirs["set"]) {
            let effect = ours.effects.get(usize::from(field.ends_with('2')));
            match &field[..3] {
                "glv" => assert_same(&place, &json!(ours.levels), value),
                // A second effect's figures, on a base that has no second effect in these tables.
                _ if effect.is_none() => assert_eq!((id.as_str(), ours.effects.len()), ("Rusm", 1)),
                "gba" => assert_same(&place, &json!(effect.unwrap().base), value),
                "gmo" => assert_same(&place, &json!(effect.unwrap().step), value),
                _ => assert_eq!(
                    effect.unwrap().improves,
                    serde_json::from_value::<Improves>(value.clone()).unwrap()
                ),
            }
        }
    }
    for (id, theirs) in entries(&map["items"]) {
        let (place, entry) = (format!("{path} {id}"), stock.items.get(id).unwrap());
        check_name(&place, &entry.name, theirs);
        for (field, value) in entries(&theirs["set"]) {
            match field.as_str() {
                "igol" => assert_same(&place, &json!(entry.definition.gold), value),
                _ => assert_same(&place, &json!(entry.definition.abilities), value),
            }
        }
    }
}

fn check_constants(path: &str, stock: &Stock, constants: &Value) {
    let settings = json!(stock.settings);
    for (key, theirs) in entries(constants) {
        let key = key.to_lowercase();
        let ours = match key.strip_prefix("damagebonus") {
            Some(attack) => &settings["damage_bonus"][attack],
            None => entries(&settings).find(|(name, _)| name.replace('_', "") == key).unwrap().1,
        };
        let ours = match ours {
            Value::Object(row) => row.values().cloned().collect(),
            one => json!([one]),
        };
        assert_same(&format!("{path} {key}"), &ours, theirs);
    }
}
