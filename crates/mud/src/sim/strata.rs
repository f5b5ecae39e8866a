//! Splits results by spawn level, since one level can decide a fight.

use serde::{Deserialize, Serialize};

use super::Skirmish;
use super::tally::GroupTally;

/// A wider range of levels is cut into this many bands.
const MOST_BANDS: u32 = 12;
/// Groups that would make more cases than this are not split by.
const MOST_CASES: usize = 36;

/// The groups whose level varies. Of several fighters, the highest counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Strata(Vec<Split>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Split {
    group: usize,
    lowest: u32,
    band_width: u32,
    bands: u32,
}

impl Strata {
    /// With the label of each case.
    pub fn of(plan: &Skirmish) -> (Self, Vec<String>) {
        let (mut splits, mut labels) = (Vec::new(), vec![String::new()]);
        for (group, squad) in plan.squads.iter().enumerate() {
            let kind = &plan.book[squad.kind];
            let band_width = kind.levels.div_ceil(MOST_BANDS);
            let (lowest, bands) = (kind.model.level as u32, kind.levels.div_ceil(band_width));
            let varies = bands > 1 && squad.level.is_none() && squad.count > 0;
            let is_series = plan.is_series(squad.side) && squad.count > 1;
            if !varies || is_series || labels.len() * bands as usize > MOST_CASES {
                continue;
            }
            let label = |before: &String, band: u32| {
                let low = lowest + band * band_width;
                let high = (low + band_width).min(lowest + kind.levels) - 1;
                let levels = if low == high { low.to_string() } else { format!("{low}-{high}") };
                let gap = if before.is_empty() { "" } else { ", " };
                let which = if squad.count > 1 { "highest " } else { "" };
                format!("{before}{gap}{which}{} level {levels}", kind.name)
            };
            let cases = labels.iter().flat_map(|before| (0..bands).map(|band| label(before, band)));
            labels = cases.collect();
            splits.push(Split { group, lowest, band_width, bands });
        }
        labels.retain(|label| !label.is_empty());
        (Self(splits), labels)
    }

    pub fn index(&self, groups: &[GroupTally]) -> usize {
        self.0.iter().fold(0, |index, split| {
            let above = (groups[split.group].highest_level as u32).saturating_sub(split.lowest);
            index * split.bands as usize + (above / split.band_width) as usize
        })
    }
}
