//! Setting one kind against another.

use warmath_core::army::Force;
use warmath_core::{Model, Problems, Scenario};

use crate::context::named_for;

/// The usual budget of a matchup buys this many of the middle unit.
pub(crate) const USUAL_ARMY: f64 = 8.0;

/// The counts of two units that cost most nearly the same, for about `budget`.
///
/// Rounding each count alone could leave one side a fifth richer, which would decide most fights.
/// Missing if the prices are too far apart to fight at all.
pub(crate) fn equal_counts(prices: [f64; 2], budget: f64) -> Option<[u32; 2]> {
    const WIDEST_RATIO: f64 = 200.0;
    const LARGEST_ARMY: f64 = 500.0;
    let (cheap, dear) = (prices[0].min(prices[1]), prices[0].max(prices[1]));
    if dear > cheap * WIDEST_RATIO {
        return None;
    }
    let wanted = (budget.min(cheap * LARGEST_ARMY) / dear).max(1.0);
    let options = ((wanted * 0.75).round() as u32..=(wanted * 1.25).round() as u32)
        .map(|count| prices.map(|price| (f64::from(count) * dear / price).round()));
    let flaw = |counts: &[f64; 2]| {
        let [a, b] = [counts[0] * prices[0], counts[1] * prices[1]];
        ((a - b).abs() + 0.15 * ((a + b) / 2.0 - wanted * dear).abs()) / a.max(b)
    };
    options
        .min_by(|a, b| flaw(a).total_cmp(&flaw(b)))
        .map(|counts| counts.map(|count| count as u32))
}

/// A fight between this many of each force. The first takes the second side's ground if `is_swapped`.
pub(crate) fn prepare(
    model: &Model,
    forces: [&Force; 2],
    counts: [u32; 2],
    is_swapped: bool,
) -> Result<Box<dyn Scenario>, Problems> {
    let mut sides = [0, 1].map(|side| Force {
        name: ["Unit", "Opponent"][side].into(),
        ..forces[side].times(counts[side])
    });
    sides.rotate_left(is_swapped.into());
    let [unit, opponent] = forces.map(|it| &it.name);
    model.fight(&sides).map_err(|it| named_for(&format!("{unit} against {opponent}"), it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armies_cost_nearly_the_same() {
        assert_eq!(equal_counts([425.0, 280.0], 1500.0), Some([4, 6]));
        assert_eq!(equal_counts([135.0, 200.0], 1500.0), Some([12, 8]));
        assert_eq!(equal_counts([100.0, 4000.0], 1500.0), Some([40, 1]));
        assert_eq!(equal_counts([1.0, 4000.0], 1500.0), None);
    }
}
