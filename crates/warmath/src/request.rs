//! Questions, as plain data.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use warmath_core::{HitQuery, Model, Participants, Path, Problem, Problems};
use warmath_lab::Sampling;
use warmath_lab::balance::Balance;
use warmath_lab::matrix::Matrix;
use warmath_lab::prices::Prices;
use warmath_lab::sim::Sim;
use warmath_lab::solve::Solve;
use warmath_lab::sweep::Sweep;
use warmath_lab::waves::Waves;
use warmath_lab::weights::Weights;
use warmath_lab::zone::Zone;

use crate::document::assignment;
use crate::{Apply, Error, Subject};

/// In JSON: `{ "subject": { "armies": ["12 footmen", "8 grunts"] }, "ask": { "sim": {} } }`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    #[serde(default)]
    pub subject: Subject,
    #[serde(default)]
    pub sampling: Sampling,
    pub ask: Ask,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Ask {
    /// The odds, from many battles.
    Sim(Sim),
    /// One of those battles, told in full.
    Fight {
        #[serde(default)]
        battle: u64,
    },
    /// One attack, explained.
    Hit(HitOptions),
    /// The definitions of the units chosen by name or by filter, as in `race=orc`, or of all.
    Units {
        #[serde(default)]
        names: Vec<String>,
    },
    /// The definitions in another section, such as `abilities`: those named, or all.
    Definitions {
        section: String,
        #[serde(default)]
        names: Vec<String>,
    },
    /// Only whether the subject is valid.
    Check {},
    /// The odds under every pairing of tactics.
    Tactics {},
    /// Every unit against every unit: who counters whom.
    Matrix(Matrix),
    /// What each unit is worth in mixed armies, and the best armies for a budget.
    Prices(Prices),
    /// The smallest changes that level the units.
    Balance(Balance),
    /// A figure over a range of values.
    Sweep(Sweep),
    /// The value that reaches a target.
    Solve(Solve),
    /// What each stat is worth.
    Weights(Weights),
    /// Towers against waves.
    Waves(Waves),
    /// What changes from the subject to a later version of it.
    Diff {
        after: Box<Subject>,
        /// Where there are no sides, the opponents that test each unit: names or filters.
        #[serde(default)]
        against: Vec<String>,
        /// Gives each version luck of its own, which takes more battles.
        #[serde(default)]
        unpaired: bool,
    },
    /// Whether `[[expect]]` tables hold: those of these files and folders, or else the subject's own.
    Test {
        #[serde(default)]
        files: Vec<PathBuf>,
    },
    /// A player of each level against each mob.
    Zone(Zone),
    /// Writes the subject's `set` and `include` into its file, or into a copy.
    Apply(Apply),
}

impl Request {
    /// With the default sampling.
    pub fn new(subject: Subject, ask: Ask) -> Self {
        Self { subject, sampling: Sampling::default(), ask }
    }

    /// Reads a request with the same care as a scenario: a slip in a key gets a suggestion.
    pub fn from_json(request: &Value) -> Result<Self, Error> {
        Ok(warmath_core::read(request, &Path::default())?)
    }
}

/// Which attack to explain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HitOptions {
    /// By default, the first unit of the first side.
    pub attacker: Option<String>,
    /// By default, the first unit of another side.
    pub defender: Option<String>,
    /// The ruleset's own options, such as `arc` or `roll`.
    pub situation: Map<String, Value>,
}

impl HitOptions {
    /// Adds an option of the situation, written as in `arc=flank`.
    pub fn with(&mut self, option: &str) -> Result<(), Error> {
        let (path, value, _) = assignment("--with", option)?;
        self.situation.insert(path.to_string(), value);
        Ok(())
    }

    pub(crate) fn query(&self, model: &Model, cast: &Participants) -> Result<HitQuery, Problems> {
        let named = |name: &Option<String>| -> Result<Vec<usize>, Problems> {
            let all = 0..cast.groups.len();
            let Some(name) = name else { return Ok(all.collect()) };
            let unit = model.unit(name)?;
            let found: Vec<_> = all.filter(|&group| cast.groups[group].id == unit.id).collect();
            if found.is_empty() {
                let problem = Problem::new(format!("no side fields `{}`", unit.name));
                return Err(problem.help("add it to an army").into());
            }
            Ok(found)
        };
        let (attackers, defenders) = (named(&self.attacker)?, named(&self.defender)?);
        let mut pairs = attackers.iter().flat_map(|&a| defenders.iter().map(move |&d| (a, d)));
        let (attacker, defender) = pairs
            .find(|&(attacker, defender)| cast.groups[attacker].side != cast.groups[defender].side)
            .ok_or_else(|| Problem::new("the attacker and the defender are on the same side"))?;
        Ok(HitQuery { attacker, defender, situation: self.situation.clone() })
    }
}
