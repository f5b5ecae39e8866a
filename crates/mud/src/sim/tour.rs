//! An arena's world as a scenario.

use serde_json::{Value, json};
use warmath_core::army::Army;
use warmath_core::{Path, read};

use super::document::Entry;

/// Gives a document that has rooms what a world takes for granted. Groups share experience, and unless it has
/// sides, a new character meets its mobs one at a time, in the order of the rooms.
pub fn complete_world(document: &mut Value) {
    let Some(rooms) = document["rooms"].as_object() else { return };
    let spawns =
        rooms.values().filter(|room| room["no_combat"] != true).map(|room| &room["spawns"]);
    let armies = spawns.filter_map(|army| read::<Army<Entry>>(army, &Path::default()).ok());
    let mobs: Vec<_> = armies.flat_map(|army| army.0).map(entry).collect();
    let player = document["arena"]["player"].as_str().unwrap_or("novice");
    if document["sides"].is_null() && !mobs.is_empty() {
        document["sides"] = json!([
            { "name": "Player", "army": [{ "unit": player, "count": 1 }], "aggressor": true },
            { "name": "Mobs", "army": mobs, "series": { "rest": 600, "until": 100 } },
        ]);
    }
    let settings = &mut document["settings"];
    if (settings.is_null() || settings.is_object()) && settings["share_experience"].is_null() {
        settings["share_experience"] = true.into();
    }
}

fn entry(Entry { unit, count, level }: Entry) -> Value {
    let mut entry = json!({ "unit": unit, "count": count });
    level.into_iter().for_each(|level| entry["level"] = level.into());
    entry
}
