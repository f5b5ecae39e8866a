//! Keeping each battle's outcome while `sim` tallies them.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use warmath::core::{
    BattleId, Ending, Fight, Hit, HitQuery, Losses, Outcome, Participants, Problem, Problems,
    Scenario,
};
use warmath::lab::{Job, Runner, Tally, Threads, Watch};

use crate::request::{library, python_error};

/// A runner for battles of one scenario.
pub struct Recording {
    threads: Threads,
    stretches: Arc<Mutex<Vec<Stretch>>>,
    cast: OnceLock<Participants>,
    failure: OnceLock<Problem>,
}

/// Battles that follow one another.
#[derive(Default)]
struct Stretch {
    first: u64,
    winners: Vec<i16>,
    durations: Vec<f64>,
    strata: Vec<u32>,
    groups: Vec<Losses>,
    metrics: Vec<f64>,
}

impl Recording {
    pub fn new(threads: Threads) -> Self {
        let (stretches, cast, failure) = Default::default();
        Self { threads, stretches, cast, failure }
    }

    fn play(&self, job: &Job, watch: &Watch) -> Result<Tally, Problem> {
        const MOST_BYTES: u64 = 2 << 30;
        let cast = self.cast.get_or_init(|| job.scenario.cast().clone());
        let bytes = 14 + size_of::<Losses>() * cast.groups.len() + 8 * cast.metrics.len();
        let most = MOST_BYTES / bytes as u64;
        if job.battles.end > most {
            let problem = Problem::new(format!("`outcomes` can keep {most} of these battles"));
            return Err(problem.help("play fewer, or leave out `outcomes`"));
        }
        let scenario = &Recorded(library().unpack(&job.scenario.pack())?, self.stretches.clone());
        Ok(self.threads.run(&[Job { scenario, ..job.clone() }], watch).swap_remove(0))
    }

    /// The arguments of Python's `Outcomes`.
    pub fn into_arrays(mut self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        self.failure.take().map_or(Ok(()), |problem| Err(python_error(problem)))?;
        let cast = self.cast.take().unwrap_or_default();
        let mut stretches = self.stretches.lock().expect("no battle panicked");
        stretches.sort_by_key(|stretch| stretch.first);
        let all = || stretches.iter();
        let groups = || all().flat_map(|stretch| &stretch.groups);
        let battles = all().map(|stretch| stretch.winners.len()).sum();
        let (by_group, by_metric) = ([battles, cast.groups.len()], [battles, cast.metrics.len()]);

        let arrays = PyDict::new(py);
        put(&arrays, "winner", &[battles], all().flat_map(|it| &it.winners).copied())?;
        put(&arrays, "duration", &[battles], all().flat_map(|it| &it.durations).copied())?;
        put(&arrays, "stratum", &[battles], all().flat_map(|it| &it.strata).copied())?;
        put(&arrays, "survivors", &by_group, groups().map(|it| it.survivors as i32))?;
        put(&arrays, "health", &by_group, groups().map(|it| it.health))?;
        put(&arrays, "damage_dealt", &by_group, groups().map(|it| it.damage_dealt))?;
        put(&arrays, "kills", &by_group, groups().map(|it| it.kills as i32))?;
        put(&arrays, "metrics", &by_metric, all().flat_map(|it| &it.metrics).copied())?;
        arrays.set_item("cast", serde_json::json!(cast).to_string())?;
        Ok(arrays)
    }
}

fn put<T: Element>(
    arrays: &Bound<PyDict>,
    key: &str,
    shape: &[usize],
    values: impl Iterator<Item = T>,
) -> PyResult<()> {
    arrays.set_item(key, PyArray1::from_iter(arrays.py(), values).reshape(shape)?)
}

impl Runner for Recording {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        let play = |job: &Job| {
            self.play(job, watch).unwrap_or_else(|problem| {
                self.failure.get_or_init(|| problem);
                watch.stop();
                Tally::new(job.scenario.cast())
            })
        };
        jobs.iter().map(play).collect()
    }
}

/// A scenario that keeps what it plays.
struct Recorded(Box<dyn Scenario>, Arc<Mutex<Vec<Stretch>>>);

impl Scenario for Recorded {
    fn play(&self, seed: u64, indices: Range<u64>, record: &mut dyn FnMut(u64, &Outcome)) {
        let mut stretch = Stretch { first: indices.start, ..Stretch::default() };
        self.0.play(seed, indices, &mut |index, outcome| {
            record(index, outcome);
            stretch.winners.push(match outcome.ending {
                Ending::Victory(side) => side as i16,
                Ending::Draw(_) => -1,
            });
            stretch.durations.push(outcome.duration);
            stretch.strata.push(outcome.stratum as u32);
            stretch.groups.extend(&outcome.groups);
            stretch.metrics.extend(outcome.metrics.iter().map(|it| it.unwrap_or(f64::NAN)));
        });
        self.1.lock().expect("no battle panicked").push(stretch);
    }

    fn cast(&self) -> &Participants {
        self.0.cast()
    }

    fn fight(&self, battle: BattleId) -> Fight {
        self.0.fight(battle)
    }

    fn hit(&self, query: &HitQuery) -> Result<Hit, Problems> {
        self.0.hit(query)
    }

    fn pack(&self) -> Vec<u8> {
        self.0.pack()
    }
}
