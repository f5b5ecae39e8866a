//! The `Lab`, through which a study plays, and the options that it is given.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Exact, Path, Problem, Problems, Scenario, Unsimulated};

use crate::goal::Goal;
use crate::sim::exact_digest;
use crate::{Job, Runner, Tally, Watch};

/// The options that every study shares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Sampling"))]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    /// The same seed gives the same battles.
    #[cfg_attr(feature = "clap", arg(long, default_value_t = Self::default().seed))]
    pub seed: u64,
    /// Play this many battles of each fight.
    #[cfg_attr(feature = "clap", arg(short = 'n', long, value_name = "N"))]
    pub battles: Option<u64>,
    /// Play until the 95% interval is within this many percentage points
    /// [default: from 0.5 for sim to 5 for matrix].
    #[cfg_attr(feature = "clap", arg(long, value_name = "POINTS", conflicts_with = "battles"))]
    pub error: Option<f64>,
    /// Work out the odds without sampling, where the rules allow it.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with_all = ["battles", "error", "shard"]))]
    pub exact: bool,
    /// Play only this share of the work, as in 2/8.
    #[cfg_attr(feature = "clap", arg(long, value_name = "K/N"))]
    pub shard: Option<Shard>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { seed: 1, battles: None, error: None, exact: false, shard: None }
    }
}

/// Part `number` of a study cut into `of` parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, of): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        text.split_once('/').and_then(parse).ok_or("write it like 2/8")
    }
}

/// Where and how much a study plays.
pub struct Lab<'a> {
    pub(crate) runner: &'a dyn Runner,
    pub(crate) watch: &'a Watch,
    pub(crate) sampling: &'a Sampling,
}

/// A scenario and its battles so far.
pub(crate) struct Trial {
    pub scenario: Box<dyn Scenario>,
    pub tally: Tally,
    /// Stands in for the tally when the user asks for exact odds.
    pub exact: Option<Exact>,
}

impl Trial {
    pub fn has_result(&self) -> bool {
        self.exact.is_some() || self.tally.battles > 0
    }

    pub fn digest(&self) -> String {
        self.exact.as_ref().map_or_else(|| self.tally.digest(), exact_digest)
    }

    /// Adds what this scenario leaves out to a sorted list.
    pub fn note_unsimulated(&self, list: &mut Vec<Unsimulated>) {
        for gap in &self.scenario.cast().unsimulated {
            if let Err(place) = list.binary_search(gap) {
                list.insert(place, gap.clone());
            }
        }
    }
}

impl From<Box<dyn Scenario>> for Trial {
    fn from(scenario: Box<dyn Scenario>) -> Self {
        Self { tally: Tally::new(scenario.cast()), scenario, exact: None }
    }
}

impl<'a> Lab<'a> {
    pub fn new(
        runner: &'a dyn Runner,
        watch: &'a Watch,
        sampling: &'a Sampling,
    ) -> Result<Self, Problems> {
        let (mut checker, path) = (Checker::default(), Path::default());
        if let Some(battles) = sampling.battles {
            checker.within(&path, "battles", battles, 1..=1_000_000_000_000);
        }
        if let Some(error) = sampling.error {
            checker.within(&path, "error", error, 0.001..=50.0);
        }
        if let Some(Shard { number, of }) = sampling.shard {
            checker.within(&path, "shard", number, 1..=of);
        }
        checker.verdict().map(|()| Self { runner, watch, sampling })
    }

    pub fn watch(&self) -> &Watch {
        self.watch
    }

    /// What the user asked for, or else an error of `default_points`.
    pub(crate) fn goal(&self, default_points: f64) -> Goal {
        let error = self.sampling.error.unwrap_or(default_points) / 100.0;
        Goal { battles: self.sampling.battles, error }
    }

    /// Plays each trial until `wanted`, the total of battles to reach next, is no more than it has.
    pub(crate) fn sample<'t>(
        &self,
        trials: impl IntoIterator<Item = &'t mut Trial>,
        wanted: impl Fn(&Trial) -> u64,
    ) -> Result<(), Problem> {
        let mut open: Vec<_> = trials.into_iter().collect();
        if self.sampling.exact {
            for trial in open.drain(..).filter(|it| it.exact.is_none() && !self.watch.is_stopped())
            {
                trial.exact = Some(trial.scenario.exact()?);
            }
        }
        while !self.watch.is_stopped() {
            let mut totals = Vec::new();
            open.retain(|trial| {
                let total = Some(wanted(trial)).filter(|&total| total > trial.tally.battles);
                totals.extend(total);
                total.is_some()
            });
            if open.is_empty() {
                break;
            }
            let jobs = open.iter().zip(totals).map(|(trial, total)| Job {
                scenario: &*trial.scenario,
                seed: self.sampling.seed,
                battles: trial.tally.battles..total,
            });
            let tallies = self.run(&jobs.collect::<Vec<_>>());
            open.iter_mut().zip(&tallies).for_each(|(trial, more)| trial.tally.merge(more));
        }
        Ok(())
    }

    /// Samples this shard's part of `count` scenarios, a batch at a time so that memory stays flat.
    /// `read` gets each one that has a result, in order.
    pub(crate) fn survey(
        &self,
        count: usize,
        prepare: impl Fn(usize) -> Result<Box<dyn Scenario>, Problems>,
        wanted: impl Fn(&Trial) -> u64,
        mut read: impl FnMut(usize, &Trial),
    ) -> Result<(), Problems> {
        let Shard { number, of } = self.sampling.shard.unwrap_or(Shard { number: 1, of: 1 });
        let ours: Vec<_> = (number as usize - 1..count).step_by(of as usize).collect();
        let batches = ours.chunks((ours.len() / 20).clamp(16, 256));
        let stages = batches.len();
        for (stage, batch) in batches.enumerate().take_while(|_| !self.watch.is_stopped()) {
            self.watch.begin(stage, stages);
            let trials = batch.iter().map(|&index| prepare(index).map(Trial::from));
            let mut trials = trials.collect::<Result<Vec<_>, _>>()?;
            self.sample(&mut trials, &wanted)?;
            let played = batch.iter().zip(&trials).filter(|(_, trial)| trial.has_result());
            played.for_each(|(&index, trial)| read(index, trial));
        }
        Ok(())
    }

    pub(crate) fn run(&self, jobs: &[Job]) -> Vec<Tally> {
        self.watch.forecast(jobs.iter().map(|job| job.battles.end - job.battles.start).sum());
        self.runner.run(jobs, self.watch)
    }

    pub(crate) fn stopped_early() -> Problem {
        Problem::new("stopped before there was anything to report")
    }
}
