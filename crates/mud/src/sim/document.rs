//! The shape of a scenario file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath_core::army::Army;
use warmath_core::roster::section_schema;
use warmath_core::{Checker, Path};

use crate::Settings;
use crate::definition::{Ability, Item, Unit};

/// A scenario under the MUD rules.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudScenario")]
pub struct Document {
    /// The constants and switches of the rules.
    #[schemars(with = "Settings", skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// Players and mobs, by name.
    #[schemars(schema_with = "section_schema::<Unit>")]
    pub units: Map<String, Value>,
    /// Weapons, armour, food and loot, by name.
    #[schemars(schema_with = "section_schema::<Item>")]
    pub items: Map<String, Value>,
    /// Abilities, by name.
    #[schemars(schema_with = "section_schema::<Ability>")]
    pub abilities: Map<String, Value>,
    /// Two or more.
    pub sides: Vec<Side>,
    /// Of a world file. `warmath arena --check` checks it.
    pub arena: Option<Map<String, Value>>,
    /// Of a world file. A simulation reads only what they spawn.
    pub rooms: Option<Map<String, Value>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MudSide")]
pub struct Side {
    /// The name shown in results.
    pub name: Option<String>,
    /// As in "1 squire, 2 level 3 wolves", or a list.
    pub army: Army<Entry>,
    /// Whom a fighter attacks when nobody is fighting it.
    #[serde(default)]
    pub tactics: Tactics,
    /// It engages first. If no side does, one is drawn for each battle.
    #[serde(default)]
    pub aggressor: bool,
    /// Its fighters come in turn, with rests between, and not all at once.
    pub series: Option<Series>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MudArmyEntry")]
pub struct Entry {
    /// A unit's id or name.
    pub unit: String,
    /// How many.
    #[serde(default = "one")]
    pub count: u32,
    /// In place of the unit's own level.
    pub level: Option<f64>,
}

fn one() -> u32 {
    1
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MudTactics")]
pub enum Tactics {
    /// Each takes the next enemy in turn.
    #[default]
    Spread,
    /// All take the first enemy that stands.
    FocusFire,
}

impl Tactics {
    pub const NAMES: &[&str] = &["spread", "focus-fire"];
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Series {
    /// Seconds from one fight's end to the next one's start.
    pub rest: f64,
    /// The rest ends early once everyone has this percentage of their health and stamina.
    pub until: Option<f64>,
    /// How many come together.
    pub pack: u32,
}

impl Default for Series {
    fn default() -> Self {
        Self { rest: 60.0, until: None, pack: 1 }
    }
}

impl Series {
    pub fn check(&self, path: &Path, checker: &mut Checker) {
        checker.within(path, "rest", self.rest, 0.0..=86_400.0);
        checker.within(path, "until", self.until.unwrap_or_default(), 0.0..=100.0);
        checker.within(path, "pack", self.pack.into(), 1..=super::MOST_FIGHTERS);
    }
}
