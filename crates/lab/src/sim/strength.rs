//! The armies' strength over time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{BattleId, Clock};

use crate::estimate::Z95;
use crate::means::Means;
use crate::moments::Moments;
use crate::sampling::Trial;
use crate::{Estimate, Lab};

/// The mean share of each side's life or strength as time passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Strength {
    pub battles: u64,
    pub times: Vec<f64>,
    /// For each side, a figure for each time.
    pub sides: Vec<Vec<Estimate>>,
}

impl Strength {
    pub(super) fn trace(trial: &Trial, lab: &Lab, most_battles: u64) -> Self {
        const STEPS: u32 = 60;
        /// A battle told in full is slow, so large armies get fewer.
        const UNITS_TRACED: u64 = 1000;
        let (scenario, cast) = (&trial.scenario, trial.scenario.cast());
        let units: u64 = cast.groups.iter().map(|group| u64::from(group.count)).sum();
        let battles = (UNITS_TRACED / units.max(1)).clamp(1, 40).min(most_battles);
        let traces: Vec<_> = (0..battles)
            .map(|index| scenario.strength(BattleId { seed: lab.sampling.seed, index }))
            .collect();
        let end = traces.iter().filter_map(|trace| trace.last()).fold(0.0, |end, at| at.0.max(end));
        let steps = if cast.clock == Clock::Rounds { (end as u32).clamp(1, STEPS) } else { STEPS };
        let times: Vec<_> =
            (0..=steps).map(|step| f64::from(step) * end / f64::from(steps)).collect();
        let changes = traces.iter().filter_map(|trace| trace.iter().find(|it| it.1 != trace[0].1));
        let first_blow = changes.fold(f64::INFINITY, |first, it| it.0.min(first));
        let means = Means { cast, tally: &trial.tally, z: Z95 };
        let at = |side: usize, time: f64| {
            let mut shares = Moments::default();
            for trace in &traces {
                let seen = &trace[..trace.partition_point(|(when, _)| *when <= time)];
                shares.add(seen.last().map_or(1.0, |(_, sides)| sides[side]));
            }
            means.within(&shares, if time < first_blow { shares.range() } else { [0.0, 1.0] })
        };
        let sides = (0..cast.sides.len())
            .map(|side| times.iter().map(|&time| at(side, time)).collect())
            .collect();
        Self { battles, times, sides }
    }
}
