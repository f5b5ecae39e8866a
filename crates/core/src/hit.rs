use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Distribution;
use crate::ledger::Step;

/// Which attack to explain.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HitQuery {
    /// Index into [`Participants::groups`](crate::Participants::groups).
    pub attacker: usize,
    /// Index into [`Participants::groups`](crate::Participants::groups).
    pub defender: usize,
    /// The ruleset's own options, such as the arc or a real roll. Problems with them start at `situation`.
    pub situation: Map<String, Value>,
}

/// One attack, explained.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    pub attacker: String,
    pub defender: String,
    pub hit_chance: f64,
    /// Life or strength lost to an attack that lands.
    pub damage: Distribution,
    pub steps: Vec<Step>,
    pub damage_per_second: Option<f64>,
    /// Attacks until the defender falls, where that is finite.
    pub hits_to_kill: Option<Distribution>,
    /// Results that only this ruleset has, such as the chance of a rout.
    pub figures: Vec<Figure>,
    pub notes: Vec<String>,
}

/// A named number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    pub key: String,
    pub label: String,
    pub value: f64,
    /// Shown as a percentage.
    pub is_rate: bool,
}
