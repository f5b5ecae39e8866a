//! Answering a request on one thread while Python watches from another.

use std::num::NonZeroUsize;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use warmath::core::Problem;
use warmath::lab::{Runner, Threads, Watch};
use warmath::{Answer, Request, Subject, printable};
use warmath_report::Page;

use crate::cluster::Cluster;
use crate::outcomes::Recording;
use crate::request::{library, python_error, read, rendered};

/// The answer as JSON, its warnings as the command line prints them, and any battles kept.
type Reply<'py> = (String, Vec<String>, Option<Bound<'py, PyDict>>);

#[pyclass(frozen, module = "warmath._native")]
pub struct Task {
    request: Request,
    watch: Watch,
}

#[pymethods]
impl Task {
    #[new]
    fn new(request: &str) -> PyResult<Self> {
        Ok(Self { request: read(request)?, watch: Watch::default() })
    }

    fn answer<'py>(
        &self,
        py: Python<'py>,
        threads: Option<i64>,
        cluster: Option<Py<PyAny>>,
        keeps_outcomes: bool,
    ) -> PyResult<Reply<'py>> {
        let threads = threads.map_or(Ok(Threads::default()), |count| {
            let positive = usize::try_from(count).ok().and_then(NonZeroUsize::new).map(Threads);
            positive
                .ok_or_else(|| python_error(Problem::new(format!("`threads` cannot be {count}"))))
        })?;
        if keeps_outcomes && (cluster.is_some() || self.request.sampling.exact) {
            let problem = Problem::new("`outcomes` needs battles that are played on this machine");
            return Err(python_error(problem.help("leave out `client` and `exact`")));
        }
        let (cluster, recording) = (cluster.map(Cluster::new), Recording::new(threads));
        let answer = py.detach(|| {
            let local: &dyn Runner = if keeps_outcomes { &recording } else { &threads };
            let runner = cluster.as_ref().map_or(local, |cluster| cluster);
            library().answer_on(&self.request, runner, &self.watch)
        });
        cluster.map_or(Ok(()), |cluster| cluster.verdict())?;
        let outcomes = keeps_outcomes.then(|| recording.into_arrays(py)).transpose()?;
        let answer = answer.map_err(python_error)?;
        let json = py.detach(|| serde_json::to_string(&answer).expect("an answer is plain data"));
        Ok((json, rendered(&answer.warnings), outcomes))
    }

    fn stop(&self) {
        self.watch.stop();
    }

    /// The share that is done, the battles played, and a line on what has been found so far.
    fn progress(&self) -> (f64, u64, String) {
        (self.watch.progress(), self.watch.played(), printable(&self.watch.so_far()))
    }
}

#[pyfunction]
pub fn is_file_name(word: &str) -> bool {
    Subject::is_file_name(word)
}

fn page(answer: &str) -> PyResult<Page> {
    let answer: Answer =
        serde_json::from_str(answer).map_err(|it| python_error(Problem::new(it)))?;
    Ok(Page::of(&answer))
}

#[pyfunction]
pub fn to_text(answer: &str) -> PyResult<String> {
    Ok(page(answer)?.to_text())
}

#[pyfunction]
pub fn to_html(answer: &str, is_whole_page: bool) -> PyResult<String> {
    let page = page(answer)?;
    Ok(if is_whole_page { page.to_html("") } else { page.to_html_body("") })
}
