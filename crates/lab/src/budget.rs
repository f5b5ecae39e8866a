//! What studies count as money, and how much an army gets.

use warmath_core::{Checker, Path};

use crate::estimate::median;
use crate::rounding::round_step;

/// The gold that one lumber counts as, given the user's `rate`.
pub(crate) fn lumber_rate(rate: Option<f64>, checker: &mut Checker) -> f64 {
    let rate = rate.unwrap_or(1.0);
    checker.within(&Path::default(), "lumber", rate, 0.0..=1e6);
    rate
}

/// A round sum that buys about `count` of the middle unit. Missing if nothing has a price.
pub(crate) fn usual_budget(prices: impl Iterator<Item = f64>, count: f64) -> Option<f64> {
    let middle = median(prices.filter(|&price| price > 0.0))?;
    let step = round_step(8.0 * middle / 3.0);
    Some((count * middle / step).round() * step)
}
