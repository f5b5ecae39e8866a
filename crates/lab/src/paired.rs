//! Differences between two variants that play the same random streams.
//!
//! Both play the same battles in the same blocks. The luck that they share cancels within each block,
//! so the spread of the blocks' differences gives the error, from plain tallies alone.

use warmath_core::{Problem, Scenario};

use crate::estimate::{Z95, widened};
use crate::goal::Goal;
use crate::measure::Measure;
use crate::sampling::Trial;
use crate::{Estimate, Job, Lab, Tally};

const BLOCKS: u64 = 64;

pub(crate) struct Pair {
    pub trials: [Trial; 2],
    seeds: [u64; 2],
    blocks: Vec<[Tally; 2]>,
}

impl Pair {
    pub fn new(scenarios: [Box<dyn Scenario>; 2], lab: &Lab) -> Self {
        let trials = scenarios.map(Trial::from);
        let blocks = vec![trials.each_ref().map(|trial| trial.tally.clone()); BLOCKS as usize];
        Self { trials, seeds: [lab.sampling.seed; 2], blocks }
    }

    /// Gives the second variant luck of its own.
    pub fn unpair(&mut self) {
        self.seeds[1] = !self.seeds[0];
    }

    pub fn battles(&self) -> u64 {
        self.trials.iter().map(|trial| trial.tally.battles).sum()
    }

    /// Whether the two have played the very same battles so far.
    pub fn is_same(&self) -> bool {
        self.trials[0].digest() == self.trials[1].digest()
    }

    /// Plays until the difference in `measure` meets the goal. False if it was stopped with nothing.
    pub fn play(&mut self, lab: &Lab, measure: &Measure, goal: Goal) -> Result<bool, Problem> {
        if lab.sampling.exact {
            lab.sample(&mut self.trials, |_| 0)?;
            return Ok(self.trials.iter().all(Trial::has_result));
        }
        loop {
            let played = self.trials[0].tally.battles;
            let error = self.difference(measure, Z95).map_or(0.0, |it| it.error());
            // A difference has the variance of two figures.
            let total = goal.next_for_mean(error, goal.error, played).min(2 * goal.most());
            if total <= played || !self.extend(lab, (total - played).div_ceil(BLOCKS)) {
                break;
            }
        }
        Ok(self.trials.iter().all(Trial::has_result))
    }

    /// Adds this many battles to each block, or none at all if the lab is stopped meanwhile.
    pub fn extend(&mut self, lab: &Lab, per_block: u64) -> bool {
        let played = self.trials[0].tally.battles;
        let job = |block: u64, variant: usize| Job {
            scenario: &*self.trials[variant].scenario,
            seed: self.seeds[variant],
            battles: played + block * per_block..played + (block + 1) * per_block,
        };
        let jobs: Vec<_> = (0..BLOCKS).flat_map(|block| [job(block, 0), job(block, 1)]).collect();
        let tallies = lab.run(&jobs);
        if tallies.iter().any(|tally| tally.battles < per_block) {
            return false;
        }
        for (index, tally) in tallies.iter().enumerate() {
            self.blocks[index / 2][index % 2].merge(tally);
            self.trials[index % 2].tally.merge(tally);
        }
        true
    }

    /// The second variant's figure less the first's, with an interval `z` standard errors wide.
    pub fn difference(&self, measure: &Measure, z: f64) -> Option<Estimate> {
        let [before, after] = self.trials.each_ref().map(|trial| measure.estimate(trial, z));
        let (before, after) = (before?, after?);
        let change = after.mean - before.mean;
        if self.trials[0].exact.is_some() || self.is_same() {
            return Some(Estimate::exactly(change));
        }
        let in_block = |block: &[Tally; 2], variant: usize| {
            measure
                .in_tally(self.trials[variant].scenario.cast(), &block[variant], 0.0)
                .map(|it| it.mean)
        };
        let changes: Vec<_> =
            self.blocks.iter().filter_map(|it| Some(in_block(it, 1)? - in_block(it, 0)?)).collect();
        let (count, tally) = (changes.len() as f64, &self.trials[0].tally);
        if changes.len() < 2 {
            return None;
        }
        let mean = changes.iter().sum::<f64>() / count;
        let variance =
            changes.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0) / count;
        // Either figure may differ in battles too rare to have come up yet.
        if measure.hits(tally).is_none() && changes.iter().all(|it| *it == changes[0]) {
            return Some(Estimate::around(change, before.error().max(after.error())));
        }
        let unseen = measure.hits(tally).map_or(0.0, |_| 2.0 / (tally.battles as f64).powi(2));
        Some(Estimate::around(
            change,
            widened(z, changes.len() as u64) * (variance + unseen).sqrt(),
        ))
    }
}
