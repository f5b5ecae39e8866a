//! War Law tabletop mass combat. Comments such as `L14` name rules of `docs/rules/warlaw.md`.
//!
//! [`WarLaw`] is the [`Ruleset`](warmath_core::Ruleset) that plays battles in bulk, explains attacks and
//! solves duels. [`referee::Referee`] runs one battle at the table.

#[macro_use]
mod words;

mod attack;
mod battle;
pub mod charts;
mod document;
mod duel;
mod feat;
mod hit;
mod live;
mod map;
mod morale;
mod odds;
mod opened;
pub mod referee;
mod replay;
mod ruleset;
mod settings;
mod setup;
mod stored;
mod sum;
mod tactics;
mod troops;
mod unit;

pub use attack::{Mode, Posture};
pub use battle::{Die, Event, Move, Orders, Phase, Ranged, Status};
pub use live::RESTORE;
pub use map::{BarrierView, Direction, GroundView, MapView, Place, WaterView};
pub use odds::Odds;
pub use replay::{Frame, Marker, ObjectiveView, Replay, UnitLabel};
pub use ruleset::WarLaw;
pub use tactics::Tactics;
pub use words::*;
