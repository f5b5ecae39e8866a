//! What a file defines, if anything (M110). A mudlib keeps much else in LPML too.

use std::path::Path;

use serde_json::{Map, Value};

use super::{field, mob};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Mob,
    Loot,
    Food,
    Weapon,
    Armour,
    Clothing,
}

/// The kind that the file's place in the library decides.
pub fn by_folder(file: &Path, root: &Path) -> Option<Kind> {
    let kinds = [("weapon", Kind::Weapon), ("armour", Kind::Armour), ("clothing", Kind::Clothing)];
    match file.parent().and_then(Path::file_name).and_then(|name| name.to_str()) {
        Some("mobs") => Some(Kind::Mob),
        Some("loot") => Some(Kind::Loot),
        Some("food") => Some(Kind::Food),
        _ => kinds
            .into_iter()
            .find(|(it, _)| file.starts_with(root.join("obj").join(it)))
            .map(|it| it.1),
    }
}

/// The kind that its keys decide, or why it is no definition.
pub fn by_keys(keys: &Map<String, Value>) -> Result<Kind, &'static str> {
    let has = |wanted: &[&str]| wanted.iter().any(|key| field(keys, key).is_some());
    let named_type = field(keys, "type").and_then(|(_, it)| it.as_str()).unwrap_or_default();
    if has(&["exits"]) {
        Err("a room")
    } else if mob::is_surely_one(keys) {
        Ok(Kind::Mob)
    } else if has(&["dc", "hands"]) || ["bludgeoning", "piercing", "slashing"].contains(&named_type)
    {
        Ok(Kind::Weapon)
    } else if has(&["ac", "defence", "defense"]) {
        Ok(Kind::Armour)
    } else if has(&["slot"]) {
        Ok(Kind::Clothing)
    } else if has(&["uses"]) {
        Ok(Kind::Food)
    } else if has(&["type"]) && has(&["name"]) && !has(&["mass", "value"]) {
        Ok(Kind::Mob)
    } else if has(&["name", "short", "id", "mass", "value"]) {
        Ok(Kind::Loot)
    } else {
        Err("no mob or item")
    }
}
