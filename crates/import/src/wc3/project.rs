//! A w3x2lni project's tables, as what a saved map would hold.

use rustc_hash::FxHashMap;

use super::catalog::Kind;
use super::field::Field;
use super::format::info::Info;
use super::format::lni::{self, Literal, Section};
use super::format::objects::{Change, Edit, Value};

pub const INFO: &str = "table/w3i.ini";
pub const CONSTANTS: &str = "table/misc.ini";

pub fn table_of(kind: Kind) -> String {
    format!("table/{kind}.ini")
}

/// Keys that are in no [`Field`], such as art and tooltips, have no bearing on a fight.
pub fn edits(text: &[u8], kind: Kind) -> Result<Vec<Edit<'static>>, String> {
    let ids: FxHashMap<_, _> =
        Field::all(kind).map(|field| (field.project_key().to_lowercase(), field.id)).collect();
    let edit = |section: Section| {
        let base = match section.value("_parent") {
            Some(Literal::Text(base)) => base.clone(),
            _ => section.name.clone(),
        };
        let mut changes = Vec::new();
        for entry in section.entries {
            let Some(&field) = ids.get(&entry.key.to_lowercase()) else { continue };
            changes.extend(entry.items.into_iter().map(|item| {
                let value = match item.value {
                    Literal::Number(whole) if f64::from(whole as i32) == whole => {
                        Value::Whole(whole as i32)
                    }
                    Literal::Number(real) => Value::Real(real as f32),
                    Literal::Text(text) => Value::Text(text.into()),
                };
                Change { field, level: item.level, column: 0, value }
            }));
        }
        Edit { base, id: section.name, changes }
    };
    Ok(lni::parse(text)?.into_iter().map(edit).collect())
}

/// As the text of `war3mapMisc.txt`.
pub fn constants(text: &[u8]) -> Result<String, String> {
    let sections = lni::parse(text)?;
    let misc = sections.iter().filter(|section| section.name.eq_ignore_ascii_case("Misc"));
    // There the first of two values wins, and here the last.
    let lines = misc.flat_map(|section| &section.entries).rev().map(|entry| {
        let items = entry.items.iter().map(|item| match &item.value {
            Literal::Number(number) => number.to_string(),
            Literal::Text(text) => text.replace(['\r', '\n'], ""),
        });
        format!("{}={}\n", entry.key, items.collect::<Vec<_>>().join(","))
    });
    Ok(format!("[Misc]\n{}", lines.collect::<String>()))
}

/// The tool writes this file's keys in English or in Chinese.
pub fn info(text: &[u8]) -> Result<Info, String> {
    let sections = lni::parse(text)?;
    let value = |keys: [&str; 2]| {
        sections.iter().find_map(|section| keys.iter().find_map(|key| section.value(key)))
    };
    let number = |keys: [&str; 2]| match value(keys) {
        Some(&Literal::Number(number)) => Ok(number as i32),
        _ => Err(format!("it has no `{}`", keys[0])),
    };
    let name = match value(["map_name", "地图名称"]) {
        Some(Literal::Text(name)) => name.clone(),
        _ => String::new(),
    };
    let version = number(["file_version", "文件版本"])?;
    let data_set = number(["game_data_setting", "使用的游戏数据设置"]).unwrap_or_default();
    Info::new(version, name, number(["melee_map", "对战地图"])? != 0, data_set, None)
}
