//! A real-time battle behind the trait that every host shares.

use std::any::Any;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use warmath_core::live::{Live, Restore, StepLength, no_such_unit};
use warmath_core::{Outcome, Participants, Path, Problems, Scenario, read};

use super::Battle;
use crate::id::UnitId;
use crate::stored::BATTLE;

/// Opens a saved [`Battle`] for a host.
pub const RESTORE: Restore =
    |saved| BATTLE.is_kind_of(saved).then(|| Ok(Box::new(Battle::restore(saved)?) as _));

/// What is no one unit's order.
#[derive(Deserialize)]
struct Action {
    #[serde(rename = "do")]
    verb: Verb,
    side: usize,
    /// The keys of an army's entry.
    #[serde(flatten)]
    entry: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verb {
    /// War Law's referee calls it `add`.
    #[serde(alias = "add")]
    Spawn,
}

/// An order is a [`Command`](crate::Command), and the natural step is a second.
impl Live for Battle {
    fn cast(&self) -> &Participants {
        self.cast()
    }

    fn time(&self) -> f64 {
        self.time()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(|_| self.outcome())
    }

    fn units(&self) -> Vec<Value> {
        self.units().map(|unit| json!(unit)).collect()
    }

    fn order(&mut self, unit: usize, order: &Value) -> Result<(), Problems> {
        let id = u16::try_from(unit).ok().map(UnitId).filter(|&id| self.unit(id).is_some());
        Ok(self.command(id.ok_or_else(|| no_such_unit(unit))?, &read(order, &Path::default())?)?)
    }

    fn step(&mut self, length: StepLength) -> Result<(), Problems> {
        self.advance(length.time().unwrap_or(1.0));
        Ok(())
    }

    fn take_events(&mut self) -> Vec<Value> {
        self.take_events().iter().map(|event| json!(event)).collect()
    }

    fn act(&mut self, action: &Value) -> Result<(), Problems> {
        let Action { verb: Verb::Spawn, side, entry } = read(action, &Path::default())?;
        self.spawn(side, &entry.into()).map(drop)
    }

    fn supply_from(&mut self, scenario: &dyn Scenario) {
        (scenario as &dyn Any).downcast_ref().inspect(|scenario| self.supply_from(scenario));
    }

    fn hash(&self) -> u64 {
        self.hash()
    }

    fn save(&self) -> Vec<u8> {
        self.save()
    }

    fn copy(&self) -> Box<dyn Live> {
        Box::new(self.clone())
    }
}
