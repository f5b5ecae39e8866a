//! The arena through real sockets, on 127.0.0.1.

mod client;
mod company;
mod durability;
mod guards;
mod play;
mod properties;
mod telnet;
mod tintin;

use client::{Client, PASSWORD, start};
use warmath_arena::Server;

/// Rats that die at a blow and drop a tusk, and an ogre that kills at one.
const WORLD: &str = r#"
rules = "mud"
arena = { player = "hero", safe_room = "shrine" }
settings = { preset = "new-mud", default_hit_chance = 200, base_tnl = 100, tnl_rate = 1, overlevel_xp_punish = 0, revive_after = 86400, use_mass = false }
units.hero = { kind = "player", xp = 95, max_mp = 1e6, abilities = ["motes"], carries = ["dagger", "leather_jerkin"] }
units.rat = { hp = 1, mp = 0, loot = [{ item = "tusk" }], coins.copper.count = 3 }
units.ogre = { level = 40 }
units.dummy = { max_hp = 1e6, mp = 0 }
rooms.yard = { name = "The Yard", exits = { north = "den", south = "shrine" }, spawns = "6 rats, 1 dummy", respawn = 1, items = ["maul"] }
rooms.den = { exits.south = "yard", spawns = "1 ogre" }
rooms.shrine = { name = "The Shrine", no_combat = true, exits.north = "yard" }
"#;

/// A server at 50 times real speed, with the folder of its database.
fn arena(world: &str) -> (Server, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (start(world, &folder.path().join("arena.db"), 50.0), folder)
}
