//! How much the fights of each unit turn on strength.
//!
//! Those of a unit with strong counters turn on it far less than the rest. With one steepness for all, its worth would
//! stay near the guess that its armies were bought by.

use super::fit::{Fit, Prior, Row, Sum};

/// Some fights turn on strength however little their units seem to.
const LIMITS: [f64; 2] = [0.3, 4.0];
/// Strengths and steepnesses are fitted in turn this many times.
const PASSES: usize = 3;
const PRIOR: Prior = Prior { value: 1.0, weight: 0.1 };

/// A fit of the strengths in which each row is as steep as its units are, by their shares, and each row's mean lead.
pub(super) fn fit(rows: &[Row], priors: &[Prior]) -> (Fit, Vec<f64>) {
    let shares = |row: &Row, factor: f64| -> Sum {
        row.terms.iter().map(|&(unit, share)| (unit, share.abs() / 2.0 * factor)).collect()
    };
    let (mut fit, mut expected) = (Fit::of(rows, priors), Vec::new());
    for _ in 0..PASSES {
        let by_unit = |row: &Row| Row { terms: shares(row, fit.value(&row.terms)), ..*row };
        let steepness =
            Fit::of(&Vec::from_iter(rows.iter().map(by_unit)), &vec![PRIOR; priors.len()]);
        let steepened = |row: &Row| {
            let factor = steepness.value(&shares(row, 1.0)).clamp(LIMITS[0], LIMITS[1]);
            let terms = row.terms.iter().map(|&(unit, share)| (unit, share * factor)).collect();
            // So that each fight counts for as much as before.
            Row { terms, weight: row.weight / factor, ..*row }
        };
        let rows: Vec<_> = rows.iter().map(steepened).collect();
        fit = Fit::of(&rows, priors);
        expected = rows.iter().map(|row| fit.expected(row)).collect();
    }
    (fit, expected)
}
