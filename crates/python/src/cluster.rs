//! A Dask cluster as a [`Runner`]. This cuts jobs into shards; Dask places them and retries them.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use warmath::core::Problem;
use warmath::lab::{Job, Runner, Tally, Watch};

use crate::request::{library, python_error};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Long enough to hide Dask's cost for a task, and short enough to lose little with a worker.
const SHARD_SECONDS: f64 = 0.5;
/// The size of a shard until one has been timed.
const FIRST_SHARD: u64 = 32;
/// The shards in flight for each of the cluster's threads, so that none waits for work.
const DEPTH: usize = 4;

/// Wraps Python's `warmath._cluster.Cluster`.
#[derive(Clone)]
pub struct Cluster {
    dask: Arc<Py<PyAny>>,
    state: Arc<Mutex<State>>,
}

struct State {
    /// The battles that fill a shard, going by the last one.
    pace: u64,
    failure: Option<PyErr>,
}

/// Battles of the job with this index.
type Piece = (usize, Range<u64>);

struct Shard {
    pieces: Vec<Piece>,
    future: Py<PyAny>,
}

impl Cluster {
    pub fn new(dask: Py<PyAny>) -> Self {
        let state = State { pace: FIRST_SHARD, failure: None };
        Self { dask: Arc::new(dask), state: Arc::new(Mutex::new(state)) }
    }

    /// The error that stopped a run, if one did.
    pub fn verdict(&self) -> PyResult<()> {
        self.state().failure.take().map_or(Ok(()), Err)
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while holding the state")
    }

    /// Takes shards back in the order sent, so that a stopped job holds its first battles.
    fn play(&self, py: Python, jobs: &[Job], watch: &Watch, tallies: &mut [Tally]) -> PyResult<()> {
        let dask = self.dask.bind(py);
        // Jobs often share a scenario, and pickle sends one object once.
        let mut packs = HashMap::new();
        let mut pack = |job: &Job| {
            let pack = packs.entry(std::ptr::from_ref(job.scenario).addr());
            pack.or_insert_with(|| PyBytes::new(py, &job.scenario.pack())).clone()
        };
        let mut unsent: VecDeque<Piece> =
            jobs.iter().map(|it| it.battles.clone()).enumerate().collect();
        let battles = count(unsent.make_contiguous());
        // Dask cancels a task when its future is dropped.
        let mut sent = VecDeque::new();
        let mut pauses = false;
        while !watch.is_stopped() {
            let threads = dask.call_method0("threads")?.extract::<usize>()?.max(1);
            while sent.len() < DEPTH * threads && !unsent.is_empty() && !pauses {
                let share = battles.div_ceil(2 * threads as u64);
                let pieces = cut(&mut unsent, self.state().pace.min(share).max(1));
                let work = pieces.iter().map(|(job, battles)| {
                    (pack(&jobs[*job]), jobs[*job].seed, battles.start, battles.end)
                });
                let version = version_for(pieces.iter().map(|(job, _)| &jobs[*job]));
                let future = dask.call_method1("submit", (version, work.collect::<Vec<_>>()))?;
                sent.push_back(Shard { pieces, future: future.unbind() });
            }
            let Some(Shard { pieces, future }) = sent.front() else { break };
            let reply: Option<(f64, Vec<PyBackedBytes>)> =
                dask.call_method1("collect", (future,))?.extract()?;
            let Some((seconds, saved)) = reply else { continue };
            for ((job, _), saved) in pieces.iter().zip(saved) {
                tallies[*job]
                    .merge(&Tally::open(&saved).map_err(|it| python_error(Problem::from(it)))?);
            }
            let played = count(pieces);
            watch.count(played);
            self.state().pace = (played as f64 * (SHARD_SECONDS / seconds).min(1000.0)) as u64;
            sent.pop_front();
            pauses = watch.should_pause();
        }
        Ok(())
    }
}

impl Runner for Cluster {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        let mut tallies: Vec<_> = jobs.iter().map(|job| Tally::new(job.scenario.cast())).collect();
        if let Err(error) = Python::attach(|py| self.play(py, jobs, watch, &mut tallies)) {
            self.state().failure = Some(error);
            watch.stop();
        }
        tallies
    }
}

/// What a worker must have in common with its client to play these jobs.
fn version_for<'a>(jobs: impl Iterator<Item = &'a Job<'a>>) -> String {
    let engines: BTreeSet<_> = jobs.map(|job| format!(" ({})", job.engine())).collect();
    format!("{VERSION}{}", String::from_iter(engines))
}

fn count(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|(_, battles)| battles.end - battles.start).sum()
}

/// Takes up to `wanted` battles off the front.
fn cut(unsent: &mut VecDeque<Piece>, mut wanted: u64) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while wanted > 0
        && let Some((job, battles)) = unsent.pop_front()
    {
        let end = battles.end.min(battles.start + wanted);
        pieces.push((job, battles.start..end));
        wanted -= end - battles.start;
        if end < battles.end {
            unsent.push_front((job, end..battles.end));
        }
    }
    pieces
}

/// A worker's task. Returns the seconds that the battles took, and a saved tally for each piece.
#[pyfunction]
pub fn play_shard(
    py: Python,
    version: &str,
    pieces: Vec<(PyBackedBytes, u64, u64, u64)>,
) -> PyResult<(f64, Vec<Vec<u8>>)> {
    let mismatch = |message: String| {
        python_error(Problem::new(message).help("install the same wheel on every machine"))
    };
    py.detach(|| {
        let mut opened = HashMap::new();
        for packed in pieces.iter().map(|piece| &*piece.0).collect::<BTreeSet<_>>() {
            let unreadable =
                |problem| mismatch(format!("a worker has warmath {VERSION}: {problem}"));
            opened.insert(packed, library().unpack(packed).map_err(unreadable)?);
        }
        let jobs = pieces.iter().map(|(packed, seed, start, end)| Job {
            scenario: &*opened[&**packed],
            seed: *seed,
            battles: *start..*end,
        });
        let jobs: Vec<_> = jobs.collect();
        let own = version_for(jobs.iter());
        if own != version {
            return Err(mismatch(format!("a worker has warmath {own}, and you have {version}")));
        }
        let began = Instant::now();
        let tallies = jobs.iter().map(|job| job.play().save()).collect();
        Ok((began.elapsed().as_secs_f64(), tallies))
    })
}
