//! Means and rates with their intervals, from sums that merge exactly.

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

/// Sums of one figure in fixed point, so that the order of adding cannot change a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Moments {
    pub count: u64,
    #[serde(with = "crate::tally::as_text")]
    sum: i128,
    /// Wraps: the squares about the mean come out right as long as they themselves fit.
    #[serde(with = "crate::tally::as_text")]
    squares: i128,
    min: i64,
    max: i64,
}

impl Default for Moments {
    fn default() -> Self {
        Self { count: 0, sum: 0, squares: 0, min: i64::MAX, max: i64::MIN }
    }
}

impl Moments {
    /// Millionths, so that figures written in decimals come back as they were written.
    const SCALE: f64 = 1e6;

    #[inline]
    pub fn add(&mut self, value: f64) {
        let fixed = (value * Self::SCALE + 0.5f64.copysign(value)) as i64;
        self.count += 1;
        self.sum += i128::from(fixed);
        self.squares = self.squares.wrapping_add(i128::from(fixed) * i128::from(fixed));
        self.min = self.min.min(fixed);
        self.max = self.max.max(fixed);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares = self.squares.wrapping_add(other.squares);
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    /// Whether values could add up to this.
    pub fn is_sound(&self) -> bool {
        let [least, most] =
            [self.min, self.max].map(|end| i128::from(end) * i128::from(self.count));
        if self.count == 0 { *self == Self::default() } else { (least..=most).contains(&self.sum) }
    }

    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64 / Self::SCALE
    }

    /// The least and greatest values seen.
    pub fn range(&self) -> [f64; 2] {
        [self.min, self.max].map(|end| if self.count == 0 { 0.0 } else { end as f64 / Self::SCALE })
    }

    /// How many values were 1, if all the others were 0.
    pub fn hits(&self) -> Option<u64> {
        let one = Self::SCALE as i128;
        let is_binary = self.min >= 0 && self.max <= one as i64 && self.squares == self.sum * one;
        is_binary.then(|| (self.sum / one) as u64)
    }

    fn standard_error(&self) -> f64 {
        if self.count < 2 {
            return 0.0;
        }
        let (count, n) = (i128::from(self.count), self.count as f64);
        let (centre, rest) = (self.sum / count, self.sum % count);
        let about_centre = self.squares.wrapping_sub(centre.wrapping_mul(self.sum + rest)) as u128;
        let about_mean = (about_centre as f64 - (rest * rest) as f64 / n).max(0.0);
        (about_mean / (n - 1.0) / n).sqrt() / Self::SCALE
    }

    /// The value, if there were any and they were all the same.
    pub fn only_value(&self) -> Option<f64> {
        (self.min == self.max).then(|| self.range()[0])
    }

    /// Student's interval, but never narrower than a rare outcome allows: one that lies at the least or greatest
    /// value seen, or, if all were the same, at one of the figure's `limits`.
    pub fn estimate(&self, z: f64, limits: [f64; 2]) -> Estimate {
        let (mean, [low, high]) = match self.only_value() {
            Some(value) => (value, [limits[0].min(value), limits[1].max(value)]),
            None => (self.mean(), self.range()),
        };
        let (usual, rare) = (widened(z, self.count) * self.standard_error(), unseen(self.count, z));
        let reach = |end: f64| usual.max(rare * (end - mean).abs());
        Estimate { mean, interval: [(mean - reach(low)).max(low), (mean + reach(high)).min(high)] }
    }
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
    fn a_small_spread_survives_a_huge_mean() {
        let mut moments = Moments::default();
        (0..10_000).for_each(|index| moments.add(1e12 + f64::from(index % 2) * 2.0));
        assert!((moments.mean() - (1e12 + 1.0)).abs() < 1e-3);
        assert!((moments.standard_error() - 0.01).abs() < 1e-5);
    }

    #[test]
    fn a_mean_covers_an_outcome_that_is_seldom_or_never_seen() {
        use statrs::distribution::{Binomial, Discrete};
        for (battles, chance) in
            [(1, 0.5), (6, 0.3), (20, 0.1), (50, 0.02), (256, 0.005), (256, 0.02)]
        {
            let covers = |&wipes: &u64| {
                let mut survivors = Moments::default();
                (0..battles).for_each(|at| survivors.add(if at < wipes { 0.0 } else { 5.0 }));
                survivors.estimate(Z95, [0.0, 5.0]).side_of(5.0 * (1.0 - chance)).is_none()
            };
            let binomial = Binomial::new(chance, battles).unwrap();
            let coverage: f64 = (0..=battles).filter(covers).map(|it| binomial.pmf(it)).sum();
            assert!(coverage >= 0.95, "{coverage} in {battles} battles, at a chance of {chance}");
        }
    }

    #[test]
    fn few_samples_widen_the_interval() {
        assert!((widened(Z95, 5) - 2.776).abs() < 1e-3);
    }
}
