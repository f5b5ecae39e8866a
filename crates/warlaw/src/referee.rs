//! A battle at the table: people give the orders and may roll the dice, and the rules keep the books.
//!
//! ```
//! use serde_json::json;
//! use warmath_warlaw::referee::{Action, Referee};
//! use warmath_warlaw::{Move, Phase};
//!
//! let scenario = json!({ "sides": [{ "army": "2 legionaries" }, { "army": "3 marauders" }] });
//! let mut referee = Referee::new(&scenario, 1)?;
//! referee.act(Action::Dice { side: None, typed: true })?;
//! referee.act(Action::Next)?;
//! assert_eq!(referee.view().die.unwrap().purpose, "initiative for Side A");
//! referee.act(Action::Die { face: Some(17) })?;
//! referee.act(Action::Die { face: Some(4) })?;
//!
//! let stop = referee.moves(0)?.stops[0].to;
//! let order = Move::March { to: Some(stop), via: None, facing: None };
//! referee.act(Action::Move { unit: Some(0), order })?;
//!
//! let resumed = Referee::open(&referee.save())?.view();
//! assert_eq!((resumed.phase, resumed.turn, resumed.units[0].marker.at), (Phase::Movement, Some(1), stop));
//! # Ok::<(), warmath_core::Problems>(())
//! ```

mod action;
mod advice;
mod overrule;
mod play;
mod view;

use std::sync::Arc;

pub use action::{Action, Changes, Until};
pub use advice::{AttackOdds, Destination, LegalMoves, LegalOrders, Preview};
use play::{Decision, DecisionLog, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use view::{RecordSheet, SideView, UnitView, View};
use warmath_core::save::{Format, SaveError, hash};
use warmath_core::{BattleId, Cast, Outcome, Problem, Problems};

use crate::Phase;
use crate::battle::{Battle, BattleLog};
pub use crate::live::{Options, Question};
use crate::setup::Setup;

pub(crate) const SAVED: Format = Format { kind: "War Law battle", version: 1 };

/// An action, with what the tactics decided in the course of it. With those kept, a saved battle does not
/// depend on how a later commander would play.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    action: Action,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    decisions: Vec<Decision>,
}

/// A battle is its scenario, its seed and what has been done.
#[derive(Serialize, Deserialize)]
struct Saved {
    scenario: Value,
    seed: u64,
    #[serde(default)]
    index: u64,
    done: Vec<Entry>,
    undone: Vec<Entry>,
}

/// One battle being refereed. Both sides start in the user's hands, with dice from the seed.
#[derive(Clone, Debug)]
pub struct Referee {
    start: Arc<Setup>,
    table: Table,
    log: BattleLog,
    done: Vec<Entry>,
    /// The next to redo is last.
    undone: Vec<Entry>,
}

impl Referee {
    /// Sets out a scenario, which is a document as [`Ruleset`](warmath_core::Ruleset) takes it. The
    /// seed's dice are those of its battle 0.
    pub fn new(scenario: &Value, seed: u64) -> Result<Self, Problems> {
        Ok(Self::set_out(Arc::new(Setup::new(scenario)?), BattleId { seed, index: 0 }))
    }

    /// Sets out any battle of a scenario, from what [`Scenario::pack`](warmath_core::Scenario::pack) gave.
    pub fn start(packed: &[u8], battle: BattleId) -> Result<Self, Problem> {
        Ok(Self::set_out(crate::ruleset::unpack(packed)?, battle))
    }

    pub(crate) fn set_out(start: Arc<Setup>, id: BattleId) -> Self {
        let table = Table::new(Battle::new(start.clone(), id));
        Self { start, table, log: BattleLog::default(), done: Vec::new(), undone: Vec::new() }
    }

    /// Names what [`Referee::outcome`] counts. It changes as units are added.
    pub fn cast(&self) -> &Cast {
        &self.table.battle.setup.cast
    }

    /// How the battle went, once it is over.
    pub fn outcome(&self) -> Option<Outcome> {
        let battle = &self.table.battle;
        matches!(battle.phase, Phase::Over(_)).then(|| {
            let mut outcome = Outcome::blank(self.cast());
            battle.tally(&mut outcome);
            outcome
        })
    }

    /// A digest of the position and how it came about, the same on every machine.
    pub fn hash(&self) -> u64 {
        let view = View { can_undo: false, can_redo: false, ..self.view() };
        hash(&(self.table.battle.id, json!(view).to_string()))
    }

    /// Does an action, and plays on until the user is needed. One that is refused changes nothing.
    pub fn act(&mut self, action: Action) -> Result<(), Problems> {
        match action {
            Action::Undo => {
                let last =
                    self.done.pop().ok_or_else(|| Problem::new("there is nothing to undo"))?;
                self.undone.push(last);
                self.replay()
            }
            Action::Redo => {
                let next =
                    self.undone.pop().ok_or_else(|| Problem::new("there is nothing to redo"))?;
                let result = self.table.act(
                    &next.action,
                    &mut DecisionLog::replaying(&next.decisions),
                    &mut self.log,
                );
                self.done.push(next);
                result
            }
            action => {
                let mut decision_log = DecisionLog::default();
                self.table.act(&action, &mut decision_log, &mut self.log)?;
                self.done.push(Entry { action, decisions: decision_log.into_decisions() });
                self.undone.clear();
                Ok(())
            }
        }
    }

    /// Plays everything that has been done, from the start.
    fn replay(&mut self) -> Result<(), Problems> {
        self.table = Table::new(Battle::new(self.start.clone(), self.table.battle.id));
        self.log = BattleLog::default();
        self.done.iter().try_for_each(|entry| {
            self.table.act(
                &entry.action,
                &mut DecisionLog::replaying(&entry.decisions),
                &mut self.log,
            )
        })
    }

    /// The whole battle, with what can be undone and redone.
    pub fn save(&self) -> Vec<u8> {
        let (scenario, BattleId { seed, index }) = (self.start.standalone(), self.table.battle.id);
        let saved =
            Saved { scenario, seed, index, done: self.done.clone(), undone: self.undone.clone() };
        SAVED.save(&json!(saved).to_string())
    }

    /// Resumes what [`Referee::save`] wrote.
    pub fn open(bytes: &[u8]) -> Result<Self, Problem> {
        let damaged = || Problem::from(SaveError::Damaged(SAVED.kind));
        let saved: Saved =
            serde_json::from_str(&SAVED.open::<String>(bytes)?).map_err(|_| damaged())?;
        let start = Setup::new(&saved.scenario).map_err(|_| damaged())?;
        let mut referee =
            Self::set_out(Arc::new(start), BattleId { seed: saved.seed, index: saved.index });
        (referee.done, referee.undone) = (saved.done, saved.undone);
        referee.replay().map_err(|_| damaged())?;
        Ok(referee)
    }
}

impl Battle {
    fn check_unit(&self, unit: usize) -> Result<(), Problem> {
        match self.units.len() {
            count if unit < count => Ok(()),
            count => Err(Problem::new(format!("there is no unit {unit}"))
                .help(format!("units are numbered from 0 to {}", count - 1))),
        }
    }
}

/// Which of the two sides are meant: the one given, or both.
fn sides(side: Option<usize>) -> Result<[bool; 2], Problem> {
    match side {
        Some(side @ 2..) => {
            Err(Problem::new(format!("there is no side {side}")).help("use 0 or 1"))
        }
        _ => Ok([0, 1].map(|one| side.is_none_or(|side| side == one))),
    }
}
