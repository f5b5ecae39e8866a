//! The means of a tally, with their intervals.
//!
//! A figure that was the same in every battle may still differ in one that has not come up yet. Its interval then
//! rests on how far it could differ.

use warmath_core::{Clock, Group, Metric, Participants};

use crate::moments::Moments;
use crate::{Estimate, Tally};

/// A figure with no known limits is taken to be fixed by the rules once this many battles agree on it.
const FIXED_FIGURE: u64 = 1000;
/// So is an amount of the ruleset's own, such as the experience for a kill, once this many agree on more than none.
const FIXED_AMOUNT: u64 = 32;
/// A fight in real time is taken to have no chance in it once this many battles agree on everything, since dice
/// would show in their durations. A count of rounds is too coarse for that.
const FIXED_FIGHT: u64 = 8;

pub(crate) struct Means<'a> {
    pub cast: &'a Participants,
    pub tally: &'a Tally,
    /// The width of the intervals, in standard errors.
    pub z: f64,
}

impl Means<'_> {
    /// The sum of `part` over the groups of the sides that are chosen.
    pub fn total(&self, is_chosen: impl Fn(usize) -> bool, part: fn(&Group) -> f64) -> f64 {
        let groups = self.cast.groups.iter().filter(|it| is_chosen(it.side));
        groups.map(|it| f64::from(it.count) * part(it)).sum()
    }

    /// Of a figure that cannot leave these `limits`.
    pub fn within(&self, sums: &Moments, limits: [f64; 2]) -> Estimate {
        let least = if self.cast.clock == Clock::Rounds { FIXED_FIGURE } else { FIXED_FIGHT };
        match sums.only_value() {
            Some(value) if self.tally.battles >= least && self.tally.is_uniform() => {
                Estimate::exactly(value)
            }
            _ => sums.estimate(self.z, limits),
        }
    }

    /// Of a figure whose limits can only be guessed from its value.
    fn near(&self, sums: &Moments, guess: fn(f64) -> [f64; 2]) -> Estimate {
        match sums.only_value() {
            Some(value) if sums.count >= FIXED_FIGURE => Estimate::exactly(value),
            _ => self.within(sums, guess(sums.mean())),
        }
    }

    /// Damage that never varies is all the life that there was to take, or none.
    pub fn damage(&self, sums: &Moments) -> Estimate {
        self.near(sums, |value| [0.0, value.max(1.0)])
    }

    pub fn duration(&self, sums: &Moments) -> Estimate {
        self.near(sums, |value| [0.0, value + 1.0])
    }

    /// One that says whether something happened gets a rate's interval.
    pub fn metric(&self, metric: &Metric, sums: &Moments) -> Estimate {
        match (metric.is_rate, sums.hits()) {
            (true, Some(hits)) => Estimate::rate(hits, sums.count, self.z),
            (true, None) => self.near(sums, |_| [0.0, 1.0]),
            (false, _) if sums.count >= FIXED_AMOUNT && sums.mean() != 0.0 => {
                self.within(sums, sums.range())
            }
            (false, _) => self.near(sums, |value| [(value - 1.0).max(0.0), value + 1.0]),
        }
    }

    /// A group's survivors, damage and kills.
    pub fn group(&self, index: usize) -> [Estimate; 3] {
        let (group, sums) = (&self.cast.groups[index], &self.tally.groups[index]);
        let enemies = self.total(|side| side != group.side, |_| 1.0);
        [
            self.within(&sums.survivors, [0.0, group.count.into()]),
            self.damage(&sums.damage),
            self.within(&sums.kills, [0.0, enemies]),
        ]
    }
}
