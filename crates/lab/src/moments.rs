//! The mean of one figure, from sums that merge exactly.

use serde::{Deserialize, Serialize};

use crate::Estimate;
use crate::estimate::{unseen, widened};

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
    use statrs::distribution::{Binomial, Discrete};

    use super::*;
    use crate::estimate::Z95;

    #[test]
    fn a_small_spread_survives_a_huge_mean() {
        let mut moments = Moments::default();
        (0..10_000).for_each(|index| moments.add(1e12 + f64::from(index % 2) * 2.0));
        assert!((moments.mean() - (1e12 + 1.0)).abs() < 1e-3);
        assert!((moments.standard_error() - 0.01).abs() < 1e-5);
    }

    #[test]
    fn a_mean_covers_an_outcome_that_is_seldom_or_never_seen() {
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
}
