//! What warmath's rule systems share: dice, rosters, outcomes and the [`Ruleset`] trait.
//!
//! Nothing here knows any game, and nothing here does I/O.

pub mod army;
pub mod dice;
mod distribution;
mod fight;
mod fingerprint;
mod hit;
pub mod ledger;
pub mod live;
mod outcome;
mod problem;
pub mod range;
mod read;
mod real;
pub mod roster;
mod ruleset;
pub mod save;

pub use distribution::Distribution;
pub use fight::{Fight, Line};
pub use fingerprint::Fingerprint;
pub use hit::{Figure, Hit, HitQuery};
pub use outcome::{
    BattleId, Cast, Clock, Draw, Ending, Group, Losses, Metric, Outcome, Side, Unsimulated,
};
pub use problem::{Checker, Path, Problem, Problems, nearest};
pub use read::read;
pub use real::Real;
pub use ruleset::{Exact, Ruleset, Scenario, Sheet};
