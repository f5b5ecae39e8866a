//! Units, abilities, upgrades, items and constants, as scenario files and the game's tables state them.

mod ability;
mod builtin;
mod flags;
mod formulas;
mod research;
mod roll;
mod settings;
mod targets;
mod unit;
mod weapon;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use ability::{Ability, Cell, Item, PerLevel};
pub use builtin::Patch;
pub(crate) use flags::word_flags;
pub use formulas::OwnFormula;
pub use research::{Improvement, Improves, Upgrade};
pub use roll::Roll;
pub use settings::{Constants, Profile, Settings};
pub(crate) use targets::with_states;
pub use targets::{Filter, Targets};
pub use unit::{Hero, Unit};
use warmath_core::roster::Roster;
pub use weapon::Weapon;
pub use words::{
    AttackType, Attribute, DamageType, DefenseType, OWN_TYPES, RegenWhen, WeaponClass,
};

/// No figure in a definition is further from 0 than this, so that no sum or product of them overflows.
pub const LARGEST: f64 = 1e12;

/// Everything that a scenario can draw on: the built-in roster, or a game's tables with a map's changes.
#[derive(Clone, Debug, Default)]
pub struct Stock {
    /// Where it came from, as in "built-in roster, patch 1.27".
    pub description: String,
    pub units: Roster<Unit>,
    /// Trees, gates and crates: units that need only `hp`, `counts_as` and a `footprint`.
    pub destructables: Roster<Unit>,
    pub abilities: Roster<Ability>,
    pub upgrades: Roster<Upgrade>,
    pub items: Roster<Item>,
    /// The data's constants. Its switches are replaced by the profile's.
    pub settings: Settings,
    pub facts: Arc<MapFacts>,
}

/// What the tables and a map say of their objects beyond the figures that fight. Each is named by id.
#[derive(Clone, Debug, Default)]
pub struct MapFacts {
    /// The units that another builds, trains, sells or is upgraded to.
    pub sold: BTreeSet<String>,
    /// Those of them that a player can reach and pay for, each with the builders that lead to it. A unit from a shop
    /// that anybody may use has none. Empty where nothing is on sale, or the data do not tell.
    pub factions: BTreeMap<String, Vec<String>>,
    /// The unit that each is upgraded from, where a player pays for both. It never leads in a circle.
    pub upgraded_from: BTreeMap<String, String>,
    /// The units that the map made and gave no price of their own.
    pub inheriting_price: BTreeSet<String>,
    /// Whatever the map's script mentions.
    pub scripted: BTreeSet<String>,
    /// What the editor shows after a unit's name, as in "(Wave 3)".
    pub suffixes: BTreeMap<String, String>,
}
