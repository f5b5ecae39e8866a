//! One battle that a host drives, under any rules.

use serde_json::Value;

use crate::{Outcome, Participants, Problem, Problems, Scenario};

/// A battle that takes orders and advances on request. Left alone, it is the battle that `sim` counts.
///
/// Only numbers, bytes and JSON cross it, so a host in any language needs no code for any one ruleset.
/// Bad input is refused with the reason, and changes nothing.
pub trait Live: Send + Sync {
    fn cast(&self) -> &Participants;

    /// On the [`Participants::clock`].
    fn time(&self) -> f64;

    /// `None` until the battle is over.
    fn outcome(&self) -> Option<Outcome>;

    /// Every unit so far, dead or alive, as it is now.
    fn units(&self) -> Vec<Value>;

    /// Orders the unit at this position of [`Live::units`].
    fn order(&mut self, unit: usize, order: &Value) -> Result<(), Problems>;

    /// Plays on for a time on the [`Participants::clock`], or until the battle ends.
    fn step(&mut self, length: StepLength) -> Result<(), Problems>;

    /// What has happened since the last call, oldest first. Each has a `time` and a `kind`.
    fn take_events(&mut self) -> Vec<Value>;

    /// Does something that is no one unit's order, such as bringing on a unit, or a referee's undo.
    fn act(&mut self, _action: &Value) -> Result<(), Problems> {
        Err(no_referee())
    }

    /// Answers one of the ruleset's own questions, such as where a unit may move.
    fn query(&self, _question: &Value) -> Result<Value, Problems> {
        Err(no_referee())
    }

    /// Lets a restored battle take what its save left out from the stock of `scenario`.
    fn supply_from(&mut self, _scenario: &dyn Scenario) {}

    /// Of the whole state; the same on every machine.
    fn hash(&self) -> u64;

    /// The battle with its scenario, so that it opens without the game's files.
    fn save(&self) -> Vec<u8>;

    /// The same state, with no events waiting.
    fn copy(&self) -> Box<dyn Live>;
}

/// Undoes one ruleset's [`Live::save`], and gives `None` for bytes of any other kind.
pub type Restore = fn(&[u8]) -> Option<Result<Box<dyn Live>, Problem>>;

/// How long to play on. It is never negative, and by default is the ruleset's natural step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StepLength(Option<f64>);

impl StepLength {
    pub const TO_THE_END: Self = Self(Some(f64::INFINITY));

    pub fn new(time: Option<f64>) -> Result<Self, Problem> {
        match time {
            Some(time) if time.is_nan() || time < 0.0 => {
                Err(Problem::new(format!("a step cannot last {time}")))
            }
            _ => Ok(Self(time)),
        }
    }

    /// `None` for the natural step.
    pub fn time(self) -> Option<f64> {
        self.0
    }
}

pub fn no_such_unit(unit: impl std::fmt::Display) -> Problem {
    Problem::new(format!("there is no unit {unit}")).help("use its position in `units`")
}

fn no_referee() -> Problems {
    Problem::new("these rules have no referee").into()
}
