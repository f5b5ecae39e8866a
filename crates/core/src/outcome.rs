//! Who takes part in a scenario, and how one of its battles ends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// With a scenario, this is all that a battle depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BattleId {
    pub seed: u64,
    pub index: u64,
}

/// Names everything that an [`Outcome`] counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Participants {
    pub sides: Vec<Side>,
    /// Each side's army entries in the scenario's order, then any kinds of unit that join later.
    pub groups: Vec<Group>,
    pub metrics: Vec<Metric>,
    /// Labels of the cases that results are split by, such as spawn levels. Often empty.
    pub strata: Vec<String>,
    pub clock: Clock,
    pub unsimulated: Vec<Unsimulated>,
}

impl Participants {
    /// Whether every side that it names is one of its own, as that of a forged save need not be.
    pub fn is_sound(&self) -> bool {
        let of_metrics = self.metrics.iter().filter_map(|metric| metric.side);
        self.groups.iter().map(|group| group.side).chain(of_metrics).all(|it| it < self.sides.len())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Side {
    pub name: String,
    pub tactics: String,
}

/// Units of one kind on one side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub side: usize,
    pub id: String,
    pub name: String,
    /// 0 for units that only join during a battle, which count as neither survivors nor losses.
    pub count: u32,
    /// The price of one unit; 0 if it has none.
    pub gold: f64,
}

/// A figure that only one ruleset measures, such as experience per kill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Metric {
    pub key: String,
    pub label: String,
    pub side: Option<usize>,
    /// Shown as a percentage.
    pub is_rate: bool,
}

/// The unit of a battle's duration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    #[default]
    Seconds,
    Rounds,
}

/// Something that could change the result and has no part in the battles.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unsimulated {
    /// The name of the unit that has it.
    pub unit: String,
    pub id: String,
    pub name: String,
    /// It is simulated as far as its figures go, but a map's triggers may do more with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_trigger: bool,
}

impl Unsimulated {
    pub fn new(unit: &str, id: &str, name: &str) -> Self {
        Self { unit: unit.into(), id: id.into(), name: name.into(), is_trigger: false }
    }
}

/// How one battle went. Every number is finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Outcome {
    pub ending: Ending,
    pub duration: f64,
    /// One for each of [`Participants::groups`].
    pub groups: Vec<Losses>,
    /// One for each of [`Participants::metrics`]; `None` where this battle does not define it.
    pub metrics: Vec<Option<f64>>,
    /// Index into [`Participants::strata`], if there are any.
    pub stratum: usize,
}

impl Outcome {
    /// The right shape for `cast`, with nothing counted yet.
    pub fn blank(cast: &Participants) -> Self {
        Self {
            ending: Ending::Draw(Draw::TimeLimit),
            duration: 0.0,
            groups: vec![Losses::default(); cast.groups.len()],
            metrics: vec![None; cast.metrics.len()],
            stratum: 0,
        }
    }
}

/// What one group lost and inflicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Losses {
    pub survivors: u32,
    /// The survivors' shares of their full life or strength, summed.
    pub health: f64,
    /// Life or strength taken from enemies, without overkill.
    pub damage_dealt: f64,
    pub kills: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The index of the side that won.
    Victory(usize),
    Draw(Draw),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Draw {
    AllFell,
    CannotHurt,
    CannotReach,
    Exhaustion,
    TimeLimit,
    // A formula of the rules could not be worked out.
    Fault,
    Runaway,
}

impl Draw {
    pub const ALL: [Self; 7] = [
        Self::AllFell,
        Self::CannotHurt,
        Self::CannotReach,
        Self::Exhaustion,
        Self::TimeLimit,
        Self::Fault,
        Self::Runaway,
    ];

    pub fn reason(self) -> &'static str {
        match self {
            Self::AllFell => "the last units of every side fell together",
            Self::CannotHurt => "the units left cannot hurt each other",
            Self::CannotReach => "the units left cannot reach each other",
            Self::Exhaustion => "everyone is too exhausted to fight on",
            Self::TimeLimit => "the time limit was reached",
            Self::Fault => "a formula failed, as by dividing by zero or overflowing",
            Self::Runaway => "effects or summons multiplied past what can be played",
        }
    }
}
