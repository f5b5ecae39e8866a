//! What warmath's rule systems share: dice, rosters, outcomes, the [`Ruleset`] trait and the [`Model`] that studies read.
//!
//! Nothing here knows any game, and nothing here does I/O.

pub mod army;
mod budget;
mod checker;
pub mod defence;
pub mod dice;
mod distribution;
mod extra;
mod fight;
mod fingerprint;
mod hit;
pub mod ledger;
pub mod live;
mod model;
mod outcome;
mod parameter;
mod problem;
pub mod range;
mod read;
mod real;
pub mod roster;
mod ruleset;
pub mod save;
mod sheet;
pub mod table;

pub use budget::{Budget, Shortfall};
pub use checker::{Checker, Number};
pub use distribution::Distribution;
pub use extra::{Extra, ExtraKind};
pub use fight::{Deeds, Fight, Line};
pub use fingerprint::Fingerprint;
pub use hit::{Figure, Hit, HitQuery};
pub use model::{Change, Model};
pub use outcome::{
    BattleId, Clock, Draw, Ending, Group, Losses, Metric, Outcome, Participants, Side, Unsimulated,
};
pub use parameter::{Parameter, ValueKind};
pub use problem::{Path, Problem, Problems, nearest};
pub use read::read;
pub use real::Real;
pub use ruleset::{Contents, Exact, Ruleset, Scenario};
pub use sheet::{Price, Sheet, Traits};
