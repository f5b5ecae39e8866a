//! What a player pays for besides soldiers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Price;
use crate::army::Force;

/// An item, one level of an upgrade, or a hero at one level.
#[derive(Clone, Debug, PartialEq)]
pub struct Extra {
    pub kind: ExtraKind,
    pub id: String,
    pub name: String,
    pub level: Option<u32>,
    /// Missing for what is earned and not bought.
    pub price: Option<Price>,
    /// The ids of the units that it helps. Empty if any army will do.
    pub users: Vec<String>,
    /// What a side is given to be without it and with it: the hero who carries it, say. Each pair is tried in turn.
    pub trials: Vec<[Force; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExtraKind {
    Item,
    Upgrade,
    Hero,
}
