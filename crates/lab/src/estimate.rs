//! Figures with their intervals.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The standard errors on each side of a 95% interval.
pub(crate) const Z95: f64 = 1.96;

/// Of an even count, the upper of the middle two.
pub(crate) fn median(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub mean: f64,
    pub interval: [f64; 2],
}

impl Estimate {
    pub fn exactly(mean: f64) -> Self {
        Self { mean, interval: [mean; 2] }
    }

    pub(crate) fn around(mean: f64, reach: f64) -> Self {
        Self { mean, interval: [mean - reach, mean + reach] }
    }

    /// Wilson's interval, `z` standard errors wide. Its continuity correction keeps the coverage at
    /// lopsided rates and under the stopping rule.
    pub(crate) fn rate(hits: u64, trials: u64, z: f64) -> Self {
        if trials == 0 {
            return Self { mean: 0.0, interval: [0.0, 1.0] };
        }
        let n = trials as f64;
        let lower_bound = |hits: u64| {
            if hits == 0 {
                return 0.0;
            }
            let x = hits as f64 - 0.5;
            (x + z * z / 2.0 - z * (x * (n - x) / n + z * z / 4.0).sqrt()) / (n + z * z)
        };
        let interval = [lower_bound(hits), 1.0 - lower_bound(trials - hits)];
        Self { mean: hits as f64 / n, interval }
    }

    /// A win rate in which a draw is half a win.
    pub(crate) fn score(wins: Self, losses: Self) -> Self {
        Self::mean_of([wins, losses.complement()].into_iter())
    }

    /// One less this rate.
    pub(crate) fn complement(self) -> Self {
        Self { mean: 1.0 - self.mean, interval: [1.0 - self.interval[1], 1.0 - self.interval[0]] }
    }

    /// Fights share their random streams, so their errors are not assumed to cancel.
    pub(crate) fn mean_of(estimates: impl ExactSizeIterator<Item = Self> + Clone) -> Self {
        let mean = |part: fn(Self) -> f64| {
            estimates.clone().map(part).sum::<f64>() / estimates.len() as f64
        };
        Self {
            mean: mean(|it| it.mean),
            interval: [mean(|it| it.interval[0]), mean(|it| it.interval[1])],
        }
    }

    pub fn scaled(self, factor: f64) -> Self {
        let [a, b] = self.interval.map(|end| end * factor);
        Self { mean: self.mean * factor, interval: [a.min(b), a.max(b)] }
    }

    /// Which side of `value` the whole interval lies on, if either.
    pub fn side_of(&self, value: f64) -> Option<Ordering> {
        match self.interval {
            [low, _] if low > value => Some(Ordering::Greater),
            [_, high] if high < value => Some(Ordering::Less),
            _ => None,
        }
    }

    /// How far the interval reaches from the mean, on its longer side.
    pub fn error(&self) -> f64 {
        (self.mean - self.interval[0]).max(self.interval[1] - self.mean)
    }
}

/// What `z` becomes when the spread is itself estimated from `samples` values.
pub(crate) fn widened(z: f64, samples: u64) -> f64 {
    const LARGE_SAMPLE: u64 = 1000;
    if z == 0.0 || !(2..LARGE_SAMPLE).contains(&samples) {
        return z;
    }
    let student = StudentsT::new(0.0, 1.0, (samples - 1) as f64).expect("freedom is positive");
    student.inverse_cdf(Normal::standard().cdf(z))
}

/// How often something may happen that did not in these `trials`.
pub(crate) fn unseen(trials: u64, z: f64) -> f64 {
    Estimate::rate(0, trials, z).interval[1]
}

/// The `z` at which this many intervals all hold together 95% of the time (Bonferroni).
pub(crate) fn z_for_all(comparisons: usize) -> f64 {
    Normal::standard().inverse_cdf(1.0 - 0.025 / comparisons.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_has_wilsons_corrected_interval() {
        for (hits, trials, expected) in
            [(81, 263, [0.2535, 0.3682]), (0, 20, [0.0, 0.2005]), (1, 29, [0.0018, 0.1963])]
        {
            let interval = Estimate::rate(hits, trials, Z95).interval;
            assert_eq!(interval.map(|end| (end * 1e4).round() / 1e4), expected);
        }
    }

    #[test]
    fn few_samples_widen_the_interval() {
        assert!((widened(Z95, 5) - 2.776).abs() < 1e-3);
    }
}
