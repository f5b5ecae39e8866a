//! Random armies that a player might field, in pairs that are about even.

use warmath_core::Traits;
use warmath_core::dice::{Dice, Stream};

use super::market::{Army, Faction, Market};

/// An army is worth from this many of each of its kinds of unit.
pub(crate) const COUNTS: [f64; 2] = [4.0, 60.0];
/// Some fights have these limits instead, to join units whose strengths are far apart.
const WIDE_COUNTS: [f64; 2] = [1.0, 150.0];
/// Armies are up to this much stronger or weaker than their budget, which shows what strength is worth in battle.
const UNEVENNESS: f64 = 0.12;
/// A roster may have no sensible pair for some unit, and then the last that was drawn is played.
pub(super) const TRIES: usize = 40;

pub(crate) struct Drawing<'a> {
    pub market: &'a Market<'a>,
    /// What each unit is thought to add to an army, in gold.
    pub strengths: &'a [f64],
    pub dice: Stream,
    pub counts: [f64; 2],
}

/// One of `items`, with chances in proportion to their weights. They must not be empty.
pub(super) fn weighted<T: Copy>(dice: &mut Stream, items: &[T], weight: impl Fn(T) -> f64) -> T {
    *at_share(dice.uniform(), items, |&it| weight(it))
}

/// The item that lies this `share` of the way through the sum of their weights.
pub(super) fn at_share<T>(share: f64, items: &[T], weight: impl Fn(&T) -> f64) -> &T {
    let mut left = share * items.iter().map(&weight).sum::<f64>();
    let is_hit = |it: &&T| {
        left -= weight(it);
        left < 0.0
    };
    items.iter().find(is_hit).unwrap_or(&items[items.len() - 1])
}

pub(crate) fn strength(army: &Army, strengths: &[f64]) -> f64 {
    army.iter().map(|&(unit, count)| strengths[unit] * f64::from(count)).sum()
}

impl Drawing<'_> {
    /// Two armies, each built round a unit that has been `fielded` less often than the rest. That must not follow
    /// from any result, since what a unit is worth depends on whom it meets.
    pub fn pair(&mut self, fielded: &mut [f64]) -> [Army; 2] {
        let mean = fielded.iter().sum::<f64>() / fielded.len() as f64;
        let need = |unit: usize| (mean / fielded[unit]).powi(8).clamp(0.2, 5.0);
        let all: Vec<_> = (0..self.strengths.len()).collect();
        let first = weighted(&mut self.dice, &all, need);
        let pair = self.pair_with(first, need);
        pair.iter().flatten().for_each(|&(unit, _)| fielded[unit] += 1.0);
        pair
    }

    /// An army that is built round `first`, and one that is built round a unit chosen by `need`.
    pub fn pair_with(&mut self, first: usize, need: impl Fn(usize) -> f64) -> [Army; 2] {
        let all = 0..self.strengths.len();
        let (mut budget, mut enemies) = (0.0, Vec::new());
        let is_wide = self.dice.chance(0.05);
        for counts in [COUNTS, WIDE_COUNTS].into_iter().skip(is_wide.into()) {
            self.counts = counts;
            budget = self.budget_for(first, self.market.budget);
            enemies = all.clone().filter(|&it| self.fits(it, budget)).collect();
            if enemies.len() > all.len().min(8) / 2 {
                break;
            }
        }
        let mut pair = [Army::new(), Army::new()];
        for _ in 0..TRIES {
            // A fight between two armies of one unit says nothing about it.
            let second =
                weighted(&mut self.dice, &enemies, |it| if it == first { 1e-9 } else { need(it) });
            // Both players have reached one tier, which is often above that of the units in question.
            let any = weighted(&mut self.dice, &enemies, |_| 1.0);
            let tier = [first, second, any].map(|it| self.market.units[it].tier).into_iter().max();
            pair = [first, second].map(|unit| {
                let shares = self.shares(unit, tier.flatten(), budget);
                let budget = budget * self.unevenness();
                self.army(&shares, budget)
            });
            if self.is_sensible(&pair) {
                break;
            }
        }
        pair
    }

    /// `budget`, or the nearest that is neither a handful of this unit nor a horde.
    pub fn budget_for(&self, unit: usize, budget: f64) -> f64 {
        budget.clamp(self.strengths[unit] * self.counts[0], self.strengths[unit] * self.counts[1])
    }

    fn fits(&self, unit: usize, budget: f64) -> bool {
        self.budget_for(unit, budget) == budget
    }

    pub fn unevenness(&mut self) -> f64 {
        1.0 + UNEVENNESS * (2.0 * self.dice.uniform() - 1.0)
    }

    /// `unit` and some others of its faction, up to `tier`, each with its share of the army.
    pub fn shares(&mut self, unit: usize, tier: Option<u32>, budget: f64) -> Vec<(usize, f64)> {
        let factions: Vec<&Faction> =
            self.market.factions.iter().filter(|it| it.units.contains(&unit)).collect();
        let mut others = weighted(&mut self.dice, &factions, |_| 1.0).units.clone();
        others.retain(|&it| {
            it != unit && self.market.units[it].tier <= tier && self.fits(it, budget)
        });
        self.dice.shuffle(&mut others);
        // In a small roster, armies that had every kind would be too much alike.
        others.truncate((1 + self.dice.roll(3) as usize).min(others.len().div_ceil(2)));
        others.push(unit);
        let weights: Vec<_> = others.iter().map(|_| 0.2 + self.dice.uniform()).collect();
        let total: f64 = weights.iter().sum();
        others.into_iter().zip(weights).map(|(unit, weight)| (unit, weight / total)).collect()
    }

    /// The strongest units are rounded first, and the weaker ones make up the difference.
    pub fn army(&self, shares: &[(usize, f64)], budget: f64) -> Army {
        let mut shares = shares.to_vec();
        shares.sort_by(|a, b| self.strengths[b.0].total_cmp(&self.strengths[a.0]));
        let (mut army, mut owed) = (Army::new(), 0.0);
        for (unit, share) in shares {
            owed += share * budget;
            let count = (owed / self.strengths[unit]).round().max(1.0);
            owed -= count * self.strengths[unit];
            army.push((unit, count as u32));
        }
        army.sort_unstable();
        army
    }

    /// A player who has seen the enemy brings enough to hit what is there, and little that has nothing to hit.
    pub fn is_sensible(&self, [a, b]: &[Army; 2]) -> bool {
        let share = |army: &Army, holds: &dyn Fn(&Traits) -> bool| {
            let mut part = army.clone();
            part.retain(|&(unit, _)| holds(&self.market.units[unit].sheet.traits));
            strength(&part, self.strengths) / strength(army, self.strengths)
        };
        [(a, b), (b, a)].into_iter().all(|(ours, theirs)| {
            [true, false].into_iter().all(|in_air| {
                let hits = |it: &Traits, in_air| if in_air { it.hits_air } else { it.hits_ground };
                let targets = share(theirs, &|it| it.flies == in_air);
                let able = share(ours, &|it| hits(it, in_air));
                let only = share(ours, &|it| hits(it, in_air) && !hits(it, !in_air));
                able >= 0.7 * targets && targets >= 0.7 * only
            })
        })
    }
}
