//! One live battle of any ruleset.

use pyo3::prelude::*;
use serde_json::{Value, json};
use warmath::core::live::{Live, StepLength, no_such_unit};

use crate::request::{Prepared, library, prepare, python_error, read};

#[pyclass(module = "warmath._native")]
pub struct Battle(Box<dyn Live>);

#[pymethods]
impl Battle {
    /// With the warnings about its scenario. `id` is a `BattleId`.
    #[staticmethod]
    fn start(py: Python, subject: &str, id: &str, events: bool) -> PyResult<(Self, Vec<String>)> {
        py.detach(|| {
            let Prepared { scenario, warnings, .. } = prepare(&read(subject)?)?;
            Ok((Self(scenario.start(read(id)?, events).map_err(python_error)?), warnings))
        })
    }

    #[staticmethod]
    fn restore(saved: &[u8], subject: Option<&str>) -> PyResult<Self> {
        let restored = match subject {
            Some(subject) => library().restore_with(saved, &read(subject)?),
            None => library().restore(saved).map_err(Into::into),
        };
        restored.map(Self).map_err(python_error)
    }

    fn order(&mut self, unit: i64, order: &str) -> PyResult<()> {
        let unit = usize::try_from(unit).map_err(|_| python_error(no_such_unit(unit)))?;
        self.0.order(unit, &read(order)?).map_err(python_error)
    }

    fn step(&mut self, py: Python, duration: Option<f64>) -> PyResult<()> {
        let length = StepLength::new(duration).map_err(python_error)?;
        py.detach(|| self.0.step(length)).map_err(python_error)
    }

    fn act(&mut self, action: &str) -> PyResult<()> {
        self.0.act(&read(action)?).map_err(python_error)
    }

    fn query(&self, question: &str) -> PyResult<String> {
        Ok(self.0.query(&read(question)?).map_err(python_error)?.to_string())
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
        Value::from(self.0.units()).to_string()
    }

    fn take_events(&mut self) -> String {
        Value::from(self.0.take_events()).to_string()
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
