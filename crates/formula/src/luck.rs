//! Where a formula's dice come from: a seeded stream, their middle values, or every way that they can fall.

use std::collections::BTreeMap;

use warmath_core::dice::{Dice, Stream};

pub trait Luck {
    /// Of at least one die, of at least one side.
    fn sum(&mut self, count: u32, sides: u32) -> f64;

    fn happens(&mut self, chance: f64) -> bool;
}

impl Luck for Stream {
    #[inline]
    fn sum(&mut self, count: u32, sides: u32) -> f64 {
        (0..count).map(|_| i64::from(self.roll(sides))).sum::<i64>() as f64
    }

    #[inline]
    fn happens(&mut self, chance: f64) -> bool {
        self.chance(chance)
    }
}

/// Dice show their mean, rounded down, and only what is at least as likely as not happens.
pub struct Typical;

impl Luck for Typical {
    fn sum(&mut self, count: u32, sides: u32) -> f64 {
        (u64::from(count) * (u64::from(sides) + 1) / 2) as f64
    }

    fn happens(&mut self, chance: f64) -> bool {
        chance >= 0.5
    }
}

/// Calls `play` for each way that its dice can fall, and hands `record` the result and its probability. Dice that
/// are added up count once for each sum.
///
/// Each way is taken from `budget`. Returns whether that was enough for them all.
pub fn every_way<T>(
    budget: &mut usize,
    mut play: impl FnMut(&mut EveryWay) -> T,
    mut record: impl FnMut(T, f64),
) -> bool {
    let mut luck = EveryWay::default();
    while *budget > 0 {
        (*budget, luck.depth, luck.probability) = (*budget - 1, 0, 1.0);
        let result = play(&mut luck);
        if luck.has_too_many_sums {
            break;
        }
        record(result, luck.probability);
        while luck.forks.pop_if(|fork| fork.taken + 1 == fork.ways).is_some() {}
        let Some(deepest) = luck.forks.last_mut() else { return true };
        deepest.taken += 1;
    }
    false
}

/// The luck that [`every_way`] hands out.
#[derive(Default)]
pub struct EveryWay {
    forks: Vec<Fork>,
    depth: usize,
    probability: f64,
    /// The chance of each sum, from the least, by count and sides.
    sums: BTreeMap<(u32, u32), Vec<f64>>,
    has_too_many_sums: bool,
}

struct Fork {
    taken: usize,
    ways: usize,
}

impl EveryWay {
    const MOST_FORKS: usize = 1000;

    fn fork(&mut self, ways: usize) -> usize {
        if self.depth == self.forks.len() {
            self.forks.push(Fork { taken: 0, ways });
            self.has_too_many_sums |= self.depth == Self::MOST_FORKS;
        }
        self.depth += 1;
        self.forks[self.depth - 1].taken
    }
}

impl Luck for EveryWay {
    fn sum(&mut self, count: u32, sides: u32) -> f64 {
        const MOST_PIPS: u64 = 10_000;
        if self.has_too_many_sums || u64::from(count) * u64::from(sides) > MOST_PIPS {
            self.has_too_many_sums = true;
            return 0.0;
        }
        let taken = self.fork((count * (sides - 1) + 1) as usize);
        let chances =
            self.sums.entry((count, sides)).or_insert_with(|| sums(count, sides as usize));
        self.probability *= chances[taken];
        f64::from(count) + taken as f64
    }

    fn happens(&mut self, chance: f64) -> bool {
        if chance <= 0.0 || chance >= 1.0 {
            return chance >= 1.0;
        }
        let happens = self.fork(2) == 0;
        self.probability *= if happens { chance } else { 1.0 - chance };
        happens
    }
}

fn sums(count: u32, sides: usize) -> Vec<f64> {
    (0..count).fold(vec![1.0], |before, _| {
        let reaching =
            |sum: usize| &before[(sum + 1).saturating_sub(sides)..before.len().min(sum + 1)];
        (0..before.len() + sides - 1)
            .map(|sum| reaching(sum).iter().sum::<f64>() / sides as f64)
            .collect()
    })
}
