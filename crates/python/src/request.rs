//! Reading what Python asks for, and refusing it in the command line's words.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use warmath::core::{Path, Problem, Scenario};
use warmath::{PlacedProblem, Severity, Warmath};

pyo3::create_exception!(warmath, Error, PyValueError, "Bad input. It names the place and cause.");

pub fn python_error(error: impl Into<warmath::Error>) -> PyErr {
    Error::new_err(error.into().to_string())
}

/// A slip in a key gets a suggestion, as in a scenario file.
pub fn read<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let value = serde_json::from_str(json).map_err(|error| python_error(Problem::new(error)))?;
    warmath::core::read(&value, &Path::default()).map_err(python_error)
}

/// The one library, which remembers the maps and tables that it has read.
pub fn library() -> Arc<Warmath> {
    static KEPT: Mutex<Option<(Option<PathBuf>, Arc<Warmath>)>> = Mutex::new(None);
    let game = Warmath::usual_game();
    let mut kept = KEPT.lock().expect("nothing panics while holding the library");
    kept.take_if(|(old, _)| *old != game);
    let open = || Arc::new(Warmath::new().with_default_game(game.clone()));
    kept.get_or_insert_with(|| (game.clone(), open())).1.clone()
}

pub fn rendered(warnings: &[PlacedProblem]) -> Vec<String> {
    warnings.iter().map(|warning| warning.render(Severity::Warning, false)).collect()
}

/// A subject that is ready to play live.
pub struct Prepared {
    pub rules: String,
    pub scenario: Box<dyn Scenario>,
    pub warnings: Vec<String>,
}

pub fn prepare(subject: &str) -> PyResult<Prepared> {
    let loaded = library().load(&read(subject)?).map_err(python_error)?;
    let scenario = loaded.prepare().map_err(python_error)?;
    let found = loaded.locate(warmath::core::Problems(scenario.warnings()));
    let warnings = rendered(&[loaded.warnings, found.0].concat());
    Ok(Prepared { rules: loaded.rules, scenario, warnings })
}

/// A scenario of any ruleset, from [`Scenario::pack`].
pub fn unpack(packed: &[u8]) -> Result<Box<dyn Scenario>, Problem> {
    let library = library();
    let rulesets = library.rule_names().filter_map(|name| library.ruleset(name).ok());
    let scenario = rulesets.into_iter().find_map(|ruleset| ruleset.unpack(packed).ok());
    scenario.ok_or_else(|| Problem::new("no ruleset of this warmath can open the scenario"))
}
