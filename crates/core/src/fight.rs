use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Outcome;
use crate::ledger::Step;

/// One battle, told in full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fight {
    pub outcome: Outcome,
    pub log: Vec<Line>,
    /// `[time, share of each side's starting life or strength]`, from the start to the end.
    pub strength: Vec<(f64, Vec<f64>)>,
    /// What a viewer needs to draw the battle, in the ruleset's own shape.
    pub replay: Value,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Line {
    pub time: f64,
    /// The side that acted.
    pub side: Option<usize>,
    /// A word such as `hit`, `miss`, `death` or `cast`. A last line of kind `cut` says that the telling stops early.
    pub kind: String,
    pub text: String,
    /// The arithmetic behind it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// What one unit did in a battle, for a replay's summary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deeds {
    pub name: String,
    /// Its place among the groups of the cast.
    pub group: usize,
    /// Life or strength taken from enemies, without overkill.
    pub damage_dealt: f64,
    /// Life or strength lost to anyone.
    pub damage_taken: f64,
    /// Life restored to itself or others, apart from regeneration.
    pub healing: f64,
    pub kills: u32,
}
