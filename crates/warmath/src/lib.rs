//! A deterministic combat engine and balance lab: who wins, how surely, why, and what to change.
//!
//! A [`Subject`] says what fights: a scenario file, typed armies, or both. A [`Request`] adds a question,
//! and [`Warmath::answer`] answers it. Requests and answers are plain data that serde reads and writes.
//!
//! A rule system of your own implements [`core::Ruleset`], and [`Warmath::with_ruleset`] gives it every
//! study.

mod answer;
mod apply;
mod definitions;
mod document;
pub mod edit;
mod error;
mod expect;
mod live;
mod load;
mod notable;
mod request;
mod rulesets;
mod schema;
mod sheet;
mod source;
mod subject;

pub use warmath_core as core;
pub use warmath_import::files;
pub use warmath_import::wc3::{find_install, is_map};
pub use warmath_lab as lab;
pub use warmath_mud as mud;
pub use warmath_rounds as rounds;
pub use warmath_warlaw as warlaw;
pub use warmath_wc3 as wc3;

pub use answer::{Answer, Checked, FightReport, Finding};
pub use apply::{Applied, Apply, Stored};
pub use definitions::{Defined, Definitions};
pub use error::{Error, Place, PlacedProblem, Severity, printable};
pub use expect::{Expected, Tested};
pub use files::{Files, exit_between_writes, extension, write_atomically};
pub use load::Loaded;
pub use notable::Notable;
pub use request::{Ask, HitOptions, Request};
pub use rulesets::{Stock, Warmath};
pub use sheet::guarded;
pub use subject::Subject;
pub use warmath_lab::Sampling;
pub use warmath_lab::balance::Balance;
pub use warmath_lab::matrix::Matrix;
pub use warmath_lab::prices::Prices;
pub use warmath_lab::sim::Sim;
pub use warmath_lab::solve::Solve;
pub use warmath_lab::sweep::Sweep;
pub use warmath_lab::weights::Weights;
pub use warmath_lab::zone::Zone;

/// The manual's Rust runs with the other examples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/programmers.md")]
struct Manual;
