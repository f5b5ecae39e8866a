//! Whether a figure lies in the range that a scenario expects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Model, Problem, Problems, Unsimulated};

use crate::estimate::Z95;
use crate::measure::Measure;
use crate::sampling::Trial;
use crate::{Estimate, Lab, MeasureName, Measured};

/// Each run looks at its figure up to about ten times, and should err about once in a hundred at worst.
const Z: f64 = 3.3;
/// Exact odds that should add up to 1 miss it by a few of their last bits.
const ROUNDING: f64 = 1e-12;

/// A checked expectation, ready to play.
pub struct Expectation {
    trial: Trial,
    measure: Measure,
    min: Option<f64>,
    max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Judgement {
    pub verdict: Verdict,
    pub measured: Measured,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Missing if no battle defined the figure, which fails.
    pub estimate: Option<Estimate>,
    pub battles: u64,
    pub unsimulated: Vec<Unsimulated>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    /// The figure is too near an end of the range for the battles allowed.
    TooClose,
}

impl Expectation {
    /// Problems with the figure's name or the range are at `metric`, `side`, `min` or `max`.
    pub fn new(
        model: &Model,
        name: &MeasureName,
        min: Option<f64>,
        max: Option<f64>,
    ) -> Result<Self, Problems> {
        let trial = Trial::from(model.scenario()?);
        let measure = name.find(trial.scenario.cast())?;
        for (key, end) in [("min", min), ("max", max)] {
            end.map_or(Ok(()), |end| measure.check_value(key, end))?;
        }
        match (min, max) {
            (None, None) => {
                Err(Problem::new("an expectation needs `min`, `max` or both").at("min").into())
            }
            (Some(min), Some(max)) if min > max => {
                Err(Problem::new("`max` is below `min`").at("max").into())
            }
            _ => Ok(Self { trial, measure, min, max }),
        }
    }

    /// Plays until the verdict is clear. Missing if the lab was stopped first.
    pub fn judge(mut self, lab: &Lab) -> Result<Option<Judgement>, Problems> {
        const FIRST_LOOK: u64 = 256;
        let goal = lab.goal(0.5);
        let most = goal.most();
        let verdict = |trial: &Trial| {
            let estimate = self.measure.estimate(trial, Z)?;
            // No interval ever excludes a rare exception, so "always" and "never" stand if every
            // battle allowed agrees.
            let is_unanimous = self.measure.named.is_rate
                && trial.tally.battles >= most
                && [(1.0, self.min), (0.0, self.max)].iter().any(|&(certain, end)| {
                    end == Some(certain)
                        && estimate.mean == certain
                        && estimate.interval.contains(&certain)
                });
            let min = self.min.map_or(f64::MIN, |min| min - ROUNDING);
            let max = self.max.map_or(f64::MAX, |max| max + ROUNDING);
            // So does a mean that no battle has moved from an end of its range, once an exception must be rare.
            let is_constant = self.measure.agreeing(trial).is_some()
                && trial.tally.battles >= goal.fewest()
                && (min..=max).contains(&estimate.mean);
            Some(match estimate.interval {
                _ if is_constant => Verdict::Passed,
                [low, high] if min <= low && high <= max || is_unanimous => Verdict::Passed,
                [low, high] if high < min || max < low => Verdict::Failed,
                _ => Verdict::TooClose,
            })
        };
        lab.sample([&mut self.trial], |trial| match verdict(trial) {
            Some(Verdict::Passed | Verdict::Failed) => 0,
            _ => (2 * trial.tally.battles).max(FIRST_LOOK).min(most),
        })?;
        Ok((!lab.watch.is_stopped()).then(|| Judgement {
            verdict: verdict(&self.trial).unwrap_or(Verdict::Failed),
            measured: self.measure.named.clone(),
            min: self.min,
            max: self.max,
            estimate: self.measure.estimate(&self.trial, Z95),
            battles: self.trial.tally.battles,
            unsimulated: self.trial.scenario.cast().unsimulated.clone(),
        }))
    }
}
