//! The two traits that a rule system implements to get every command and study.

use std::any::Any;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::live::Live;
use crate::roster::Origin;
use crate::{BattleId, Cast, Fight, Hit, HitQuery, Outcome, Problem, Problems, Unsimulated};

/// A rule system with its stock of definitions.
///
/// A `document` is a scenario file as plain data, with its includes merged in and without the keys that
/// belong to no ruleset: `rules`, `include`, `game`, `map`, `patch`, `data_set` and `expect`.
pub trait Ruleset: Any + Send + Sync {
    /// Resolves names and checks values. What it returns cannot fail to play.
    fn prepare(&self, document: &Value) -> Result<Box<dyn Scenario>, Problems>;

    /// The units that `document` could field: those named, or all. It need not have sides.
    fn units(&self, document: &Value, names: &[String]) -> Result<Vec<Sheet>, Problems>;

    /// Undoes [`Scenario::pack`]. It needs none of the stock definitions.
    fn unpack(&self, packed: &[u8]) -> Result<Box<dyn Scenario>, Problem>;

    /// The shape of a document.
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;

    /// A commented scenario file to start from.
    fn starter(&self) -> String;

    /// The values of a side's `tactics`, the default first.
    fn tactics(&self) -> &'static [&'static str];

    /// Says which definitions are in stock, as in "built-in roster, patch 1.27".
    fn data(&self) -> String;

    /// Things in the definitions that are legal but probably not meant. `document` need not have sides.
    fn advice(&self, _document: &Value) -> Vec<Problem> {
        Vec::new()
    }
}

/// A checked scenario, ready to play on any thread.
pub trait Scenario: Any + Send + Sync {
    fn cast(&self) -> &Cast;

    /// Plays the battles in order, handing each one's index and outcome to `record`.
    fn play(&self, seed: u64, indices: Range<u64>, record: &mut dyn FnMut(u64, &Outcome));

    /// The battle that [`Scenario::play`] plays for this id, told in full.
    fn fight(&self, battle: BattleId) -> Fight;

    /// That battle's [`Fight::strength`] alone. Worth writing where telling a battle costs far more than playing it.
    fn strength(&self, battle: BattleId) -> Vec<(f64, Vec<f64>)> {
        self.fight(battle).strength
    }

    fn hit(&self, query: &HitQuery) -> Result<Hit, Problems>;

    /// That battle, for a host to drive. It may run faster if it need not record events.
    fn start(&self, _battle: BattleId, _records_events: bool) -> Result<Box<dyn Live>, Problems> {
        Err(Problem::new("these rules have no live battles").into())
    }

    /// Bytes from which [`Ruleset::unpack`] rebuilds this scenario on any machine.
    fn pack(&self) -> Vec<u8>;

    /// Names the code that plays it, so that its results are pooled with no others. Without one, the
    /// running program stands for that code, and any new build of it plays stored studies again.
    fn fingerprint(&self) -> Option<crate::Fingerprint> {
        None
    }

    /// Things in the document that are legal but probably not meant.
    fn warnings(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// Solves the battle without sampling, or says why it cannot.
    fn exact(&self) -> Result<Exact, Problem> {
        Err(Problem::new("these rules have no exact solution")
            .help("leave out `--exact` to sample battles"))
    }
}

/// The exact odds of a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exact {
    /// One for each side.
    pub win_rates: Vec<f64>,
    pub draws: Vec<(crate::Draw, f64)>,
    pub mean_duration: f64,
    /// The means of [`Losses::survivors`](crate::Losses::survivors), for each group.
    pub survivors: Vec<f64>,
    /// The means of [`Losses::health`](crate::Losses::health), for each group.
    pub health: Vec<f64>,
    /// The means of [`Losses::damage_dealt`](crate::Losses::damage_dealt), for each group.
    pub damage_dealt: Vec<f64>,
}

/// A unit's definition as `units` shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sheet {
    pub id: String,
    pub name: String,
    pub origin: Origin,
    /// As they are written in a scenario file.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
    /// Figures worked out from the fields.
    pub derived: Map<String, Value>,
    pub unsimulated: Vec<Unsimulated>,
}
