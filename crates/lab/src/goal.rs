//! When to stop playing.

use crate::estimate::Z95;
use crate::{Estimate, Tally};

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
fn checkpoint(battles: u64) -> u64 {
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
