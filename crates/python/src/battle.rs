//! One live battle of any ruleset.

mod mud;
mod real_time;
mod warlaw;

use std::any::Any;

use pyo3::prelude::*;
use serde_json::{Value, json};
use warmath::core::save::SaveError;
use warmath::core::{BattleId, Cast, Outcome, Problem, Problems};

use crate::request::{Prepared, prepare, read, refusal};

/// What Python's `Battle` needs of a ruleset's own live battle.
trait Live: Any + Send + Sync {
    fn order(&mut self, unit: usize, order: &Value) -> Result<(), Problems>;
    /// Plays on for a time on the battle's clock, or else for the ruleset's natural step.
    fn step(&mut self, duration: Option<f64>) -> Result<(), Problems>;
    fn time(&self) -> f64;
    /// `None` until it is over.
    fn outcome(&self) -> Option<Outcome>;
    fn cast(&self) -> &Cast;
    fn units(&self) -> Value;
    fn take_events(&mut self) -> Value;
    fn hash(&self) -> u64;
    fn save(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Live>;
}

#[pyclass(module = "warmath._native")]
pub struct Battle(Box<dyn Live>);

#[pymethods]
impl Battle {
    /// With the warnings about its scenario. `id` is a [`BattleId`].
    #[staticmethod]
    fn start(py: Python, subject: &str, id: &str, events: bool) -> PyResult<(Self, Vec<String>)> {
        py.detach(|| {
            let id: BattleId = read(id)?;
            let Prepared { scenario, warnings, .. } = prepare(subject)?;
            let any: &dyn Any = &*scenario;
            let live: Box<dyn Live> = if let Some(scenario) = any.downcast_ref() {
                Box::new(real_time::start(scenario, id, events))
            } else if let Some(scenario) = any.downcast_ref::<warmath::mud::sim::Skirmish>() {
                Box::new(scenario.live(id))
            } else {
                Box::new(warlaw::Table::start(&*scenario, id).map_err(refusal)?)
            };
            Ok((Self(live), warnings))
        })
    }

    #[staticmethod]
    fn restore(saved: &[u8]) -> PyResult<Self> {
        fn boxed<E: Into<Problem>>(opened: Result<impl Live, E>) -> Result<Battle, Problem> {
            opened.map(|live| Battle(Box::new(live))).map_err(Into::into)
        }
        let attempts = [
            ("real-time battle", boxed(warmath_wc3::Battle::restore(saved))),
            ("live MUD battle", boxed(warmath::mud::sim::LiveBattle::restore(saved))),
            ("War Law battle", boxed(warlaw::Table::restore(saved))),
        ];
        let foreign = |kind| Problem::from(SaveError::WrongKind(kind));
        let mut attempts = attempts.into_iter();
        let own = attempts.find(|(kind, opened)| opened.as_ref().err() != Some(&foreign(kind)));
        own.map_or(Err(foreign("battle")), |(_, opened)| opened).map_err(refusal)
    }

    fn order(&mut self, unit: i64, order: &str) -> PyResult<()> {
        let unit = usize::try_from(unit).map_err(|_| refusal(no_such_unit(unit)))?;
        self.0.order(unit, &read(order)?).map_err(refusal)
    }

    fn step(&mut self, py: Python, duration: Option<f64>) -> PyResult<()> {
        if let Some(duration) = duration.filter(|duration| duration.is_nan() || *duration < 0.0) {
            return Err(refusal(Problem::new(format!("a step cannot last {duration}"))));
        }
        py.detach(|| self.0.step(duration)).map_err(refusal)
    }

    /// Puts a question or an action to War Law's referee.
    fn referee(&mut self, request: &str) -> PyResult<String> {
        let table = (&mut *self.0 as &mut dyn Any).downcast_mut::<warlaw::Table>();
        let table = table.ok_or_else(|| refusal(Problem::new("only War Law has a referee")))?;
        Ok(table.ask(read(request)?).map_err(refusal)?.to_string())
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn outcome(&self) -> Option<String> {
        self.0.outcome().map(|outcome| json!(outcome).to_string())
    }

    fn cast(&self) -> String {
        json!(self.0.cast()).to_string()
    }

    fn units(&self) -> String {
        self.0.units().to_string()
    }

    fn take_events(&mut self) -> String {
        self.0.take_events().to_string()
    }

    fn hash(&self) -> u64 {
        self.0.hash()
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn copy(&self) -> Self {
        Self(self.0.copy())
    }
}

fn no_such_unit(unit: impl std::fmt::Display) -> Problem {
    Problem::new(format!("there is no unit {unit}")).help("use its position in `units`")
}
