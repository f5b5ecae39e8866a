//! How many battles to play.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Exact, Path, Problem, Problems, Scenario, Unsimulated};

use crate::estimate::Z95;
use crate::sim::exact_digest;
use crate::{Estimate, Job, Runner, Tally, Watch};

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

/// When an estimate is good enough.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub battles: Option<u64>,
    /// As a fraction.
    pub error: f64,
}

impl Goal {
    /// The total to reach next for every side's win rate and the draw rate; no more once they are known.
    pub fn next_for_endings(self, tally: &Tally) -> u64 {
        let totals = tally.endings().map(|hits| self.next_for_rate(hits, tally.battles));
        totals.max().unwrap_or_default()
    }

    pub fn next_for_rate(self, hits: u64, played: u64) -> u64 {
        if let Some(battles) = self.battles {
            return battles;
        }
        let rate = Estimate::rate(hits, played, Z95);
        if rate.error() <= self.error {
            return played;
        }
        // Skips the checkpoints at which even the kindest plausible rate would not be known yet.
        let variance = rate.interval.map(|end| end * (1.0 - end));
        let needed = self.needed(variance[0].min(variance[1]));
        checkpoint(needed.max(played + 1))
    }

    /// The total to reach next for a mean that is known to within `error` and wanted to within `tolerance`.
    pub fn next_for_mean(self, error: f64, tolerance: f64, played: u64) -> u64 {
        match self.battles {
            Some(battles) => battles,
            None if played == 0 => self.fewest(),
            None if error <= tolerance => played,
            None => {
                let needed = played as f64 * (error / tolerance).powi(2);
                checkpoint(needed.min(1e15) as u64 + 1)
            }
        }
    }

    /// The battles that a fight needs if they all end alike.
    pub fn fewest(self) -> u64 {
        self.battles.unwrap_or(checkpoint(self.needed(0.0)))
    }

    /// The battles that the closest of fights needs.
    pub fn most(self) -> u64 {
        self.battles.unwrap_or(checkpoint(self.needed(0.25)))
    }

    /// The battles that a rate of this variance needs. Even one that is never seen takes some.
    fn needed(self, variance: f64) -> u64 {
        const FOR_A_CLEAN_SWEEP: f64 = 4.7;
        (variance * (Z95 / self.error).powi(2)).max(FOR_A_CLEAN_SWEEP / self.error) as u64
    }
}

/// The first count from `battles` on at which a run may stop: 32, 40, 48, 56, 64, 80 and so on.
///
/// They are fixed, so that threads and shards cannot change where a run ends.
pub(crate) fn checkpoint(battles: u64) -> u64 {
    let battles = battles.max(32);
    battles.next_multiple_of(1 << (battles.ilog2() - 2))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use statrs::distribution::{Binomial, Discrete};

    use super::*;

    /// The exact chance that the final interval holds `truth`, over every path that a run can take.
    fn coverage(goal: Goal, truth: f64) -> f64 {
        let mut runs = BTreeMap::from([((0, 0), 1.0)]);
        let mut covered = 0.0;
        while let Some(((played, hits), chance)) = runs.pop_first() {
            let total = goal.next_for_rate(hits, played);
            if total == played {
                let [low, high] = Estimate::rate(hits, played, Z95).interval;
                covered += if (low..=high).contains(&truth) { chance } else { 0.0 };
                continue;
            }
            let more = total - played;
            let binomial = Binomial::new(truth, more).unwrap();
            let (mean, reach) = (more as f64 * truth, 3.0 * (more as f64).sqrt());
            for won in (mean - reach) as u64..=more.min((mean + reach) as u64) {
                let chance = chance * binomial.pmf(won);
                if chance > 1e-9 {
                    *runs.entry((total, hits + won)).or_default() += chance;
                }
            }
        }
        covered
    }

    #[test]
    fn stopping_keeps_95_percent_coverage() {
        for error in [0.1, 0.05, 0.02, 0.005] {
            let lopsided = [0.2, 0.5, 0.9, 1.01, 1.1, 1.3, 1.6, 2.0, 3.0, 5.0].map(|k| k * error);
            for truth in lopsided.into_iter().chain([0.13, 0.31, 0.5]) {
                let coverage = coverage(Goal { battles: None, error }, truth);
                assert!(coverage >= 0.95, "{coverage} at a rate of {truth}, to within {error}");
            }
        }
    }

    #[test]
    fn checkpoints_are_a_quarter_of_a_doubling_apart() {
        assert_eq!([0, 33, 64, 65, 38_416].map(checkpoint), [32, 40, 64, 80, 40_960]);
    }
}
