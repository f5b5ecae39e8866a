//! Regression of battles' leads on what the two sides had.
//!
//! The mean lead is `tanh` of a weighted sum. That is logistic regression, so Newton's method finds the one best
//! fit. The errors are the sandwich kind, which hold however unevenly the battles scatter round it.

/// A few coefficients, by index, each with a weight.
pub(crate) type Sum = Vec<(usize, f64)>;

pub(crate) struct Row {
    pub terms: Sum,
    pub lead: f64,
    /// In proportion to the number of like battles that it stands for.
    pub weight: f64,
}

/// What a coefficient is taken to be before any battle, and with what weight.
#[derive(Clone, Copy)]
pub(crate) struct Prior {
    pub value: f64,
    pub weight: f64,
}

pub(crate) struct Fit {
    coefficients: Vec<f64>,
    /// The Cholesky factor of the curvature.
    curvature: Triangle,
    /// The sum of each row's terms times themselves and its residual squared.
    scatter: Triangle,
}

/// The lower half of a symmetric matrix, by rows.
type Triangle = Vec<Vec<f64>>;

impl Fit {
    pub fn of(rows: &[Row], priors: &[Prior]) -> Self {
        const MOST_STEPS: usize = 12;
        let coefficients = priors.iter().map(|it| it.value).collect();
        let mut fit = Self { coefficients, curvature: Vec::new(), scatter: Vec::new() };
        for _ in 0..MOST_STEPS {
            let pull = |(prior, now): (&Prior, &f64)| prior.weight * (prior.value - now);
            let mut slope: Vec<_> = priors.iter().zip(&fit.coefficients).map(pull).collect();
            let diagonal =
                |(at, prior): (usize, &Prior)| [vec![0.0; at], vec![prior.weight]].concat();
            fit.curvature = priors.iter().enumerate().map(diagonal).collect();
            fit.scatter.clone_from(&fit.curvature);
            for row in rows {
                let expected = fit.expected(row);
                let residual = row.weight * (row.lead - expected);
                row.terms.iter().for_each(|&(at, weight)| slope[at] += weight * residual);
                add_square(
                    &mut fit.curvature,
                    &row.terms,
                    row.weight * (1.0 - expected * expected),
                );
                add_square(&mut fit.scatter, &row.terms, residual * residual);
            }
            factorise(&mut fit.curvature);
            let step = solve(&fit.curvature, slope);
            let longest = step.iter().fold(0.0, |longest, it| it.abs().max(longest));
            // Far from the fit, where the curve is flat, a whole step would overshoot.
            let damping = (3.0 / longest).min(1.0);
            fit.coefficients.iter_mut().zip(step).for_each(|(it, step)| *it += damping * step);
            if longest < 0.1 {
                break;
            }
        }
        fit
    }

    pub fn value(&self, sum: &[(usize, f64)]) -> f64 {
        sum.iter().map(|&(at, weight)| self.coefficients[at] * weight).sum()
    }

    pub fn expected(&self, row: &Row) -> f64 {
        libm::tanh(self.value(&row.terms))
    }

    /// One sum over another, and its standard error.
    pub fn ratio(&self, above: &[(usize, f64)], below: &[(usize, f64)]) -> (f64, f64) {
        let (divisor, mut gradient) = (self.value(below), vec![0.0; self.coefficients.len()]);
        let ratio = self.value(above) / divisor;
        above.iter().for_each(|&(at, weight)| gradient[at] += weight / divisor);
        below.iter().for_each(|&(at, weight)| gradient[at] -= weight * ratio / divisor);
        let spread = solve(&self.curvature, gradient);
        let of_row = |(at, row): (usize, &Vec<f64>)| {
            spread[at] * (2.0 * dot(&row[..at], &spread) + row[at] * spread[at])
        };
        (ratio, self.scatter.iter().enumerate().map(of_row).sum::<f64>().sqrt())
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_square(matrix: &mut Triangle, terms: &Sum, factor: f64) {
    for &(row, a) in terms {
        for &(column, b) in terms.iter().filter(|it| it.0 <= row) {
            matrix[row][column] += factor * a * b;
        }
    }
}

fn factorise(matrix: &mut Triangle) {
    for at in 0..matrix.len() {
        let (above, [row, ..]) = matrix.split_at_mut(at) else { return };
        for (column, earlier) in above.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], earlier)) / earlier[column];
        }
        row[at] = (row[at] - dot(&row[..at], row)).sqrt();
    }
}

fn solve(factor: &Triangle, mut vector: Vec<f64>) -> Vec<f64> {
    for (at, row) in factor.iter().enumerate() {
        vector[at] = (vector[at] - dot(&row[..at], &vector)) / row[at];
    }
    for (at, row) in factor.iter().enumerate().rev() {
        vector[at] /= row[at];
        let known = vector[at];
        vector[..at].iter_mut().zip(row).for_each(|(it, weight)| *it -= weight * known);
    }
    vector
}

#[cfg(test)]
mod tests {
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    #[test]
    fn a_ratios_interval_covers_the_truth_as_often_as_it_claims() {
        let truth = [2.0, 3.0, 5.0];
        let covers = |&index: &u64| {
            let mut dice = Stream::new(BattleId { seed: 1, index }, 0, 0);
            let row = |at: u32| {
                let terms: Sum = (0..3).map(|at| (at, 0.4 * (dice.uniform() - 0.5))).collect();
                let mean = libm::tanh(terms.iter().map(|&(at, it)| truth[at] * it).sum());
                let lead = if dice.chance((1.0 + mean) / 2.0) { 1.0 } else { -1.0 };
                Row { terms, lead, weight: 1.0 / f64::from(1 + at % 4) }
            };
            let rows: Vec<_> = (0..600).map(row).collect();
            let fit = Fit::of(&rows, &[Prior { value: 1.0, weight: 0.01 }; 3]);
            let (ratio, error) = fit.ratio(&[(0, 1.0)], &[(1, 0.5), (2, 0.5)]);
            (ratio - 0.5).abs() <= 1.96 * error
        };
        let covered = (0..400).filter(covers).count();
        assert!((370..=392).contains(&covered), "{covered} of 400");
    }
}
