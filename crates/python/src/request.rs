//! Reading what Python asks for, and refusing it in the command line's words.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use warmath::core::{Path, Problem, Scenario};
use warmath::{PlacedProblem, Severity, Subject, Warmath};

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

pub fn prepare(subject: &Subject) -> PyResult<Prepared> {
    let loaded = library().load(subject).map_err(python_error)?;
    let scenario = loaded.prepare().map_err(python_error)?;
    let warnings = rendered(&loaded.doubts(&*scenario));
    Ok(Prepared { rules: loaded.rules, scenario, warnings })
}
