//! What a player, a script or a host can tell a battle.

use serde::{Deserialize, Serialize};

use crate::definition::Attribute;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::spellbook::Status;

/// Something for one unit to do, or to be done to it. Abilities, items and upgrades go by id or name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Stands, and fights whatever comes in sight.
    Stop,
    /// Stands, and fights only what is in range.
    Hold,
    /// Goes back to its side's tactics, as it does by itself when an order is done.
    Resume,
    Move(Point),
    AttackMove(Point),
    Patrol(Point),
    Attack(UnitId),
    AttackGround(Point),
    /// A right click on a unit: attacks an enemy or debris, and follows anyone else (W44).
    Smart(UnitId),
    /// Walks into range and casts, paying mana and cooldown.
    Cast {
        ability: String,
        at: Aimed,
    },
    /// Does at once, for free, what casting an ability does. The unit need not have it.
    Invoke {
        ability: String,
        level: u32,
        at: Aimed,
    },
    /// Puts the unit in a state for some seconds.
    Afflict {
        status: Status,
        seconds: f64,
    },
    /// Takes life, ignoring armor and immunities (W36).
    Damage(f64),
    /// Sets the level of an upgrade for the unit's whole side.
    Research {
        upgrade: String,
        level: u32,
    },
    GiveItem(String),
    DropItem(String),
    GainExperience(f64),
    /// Raises a hero's attribute for good, as a tome does.
    Tome {
        attribute: Attribute,
        amount: f64,
    },
    /// Puts the unit down at once, as near to the point as there is room.
    Place(Point),
    /// Takes the unit off the field. It does not die, so it leaves no corpse and gives no experience.
    Remove,
    /// Whether it casts unbidden, as every unit does at first.
    Autocast(bool),
}

/// Where a spell is aimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aimed {
    #[default]
    Caster,
    Unit(UnitId),
    Point(Point),
}
