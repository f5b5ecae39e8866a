//! Spends battles on the units whose worths are least sure, without changing whom any unit is judged against.
//!
//! Pairs are drawn as if every unit needed as many, and those with no unit that needs more are not fought. Each fight
//! then counts for the pairs like it that were passed over.

use warmath_core::dice::Dice;

use super::draw::Drawing;
use super::market::Army;

/// For each unit, the number of pairs drawn, of which all that field it have been fought.
#[derive(PartialEq)]
pub(super) struct Quotas(pub Vec<usize>);

impl Quotas {
    fn of(&self, pair: &[Army; 2]) -> usize {
        pair.iter().flatten().map(|&(unit, _)| self.0[unit]).max().unwrap_or_default()
    }

    /// What a fight counts for, where one between the surest units counts for 1.
    pub fn weights<'a>(&self, pairs: impl Iterator<Item = &'a [Army; 2]>) -> Vec<f64> {
        let least = self.0.iter().copied().min().unwrap_or_default();
        pairs.map(|pair| least as f64 / self.of(pair) as f64).collect()
    }

    /// A step toward those that are `needed`, of at least `least_step` where there is any need, and no further than `most`.
    pub fn toward(&self, needed: &[usize], least_step: usize, most: usize) -> Self {
        let raise = |(&quota, &needed): (&usize, &usize)| match needed.saturating_sub(quota) {
            0 => quota,
            lack => most.min(quota + (lack / 2).clamp(quota / 8, quota / 2).max(least_step)),
        };
        Self(self.0.iter().zip(needed).map(raise).collect())
    }

    /// The pairs to fight, so as to meet the `next` quotas.
    pub fn pairs_up_to(
        &self,
        next: &Self,
        drawing: &mut Drawing,
        fielded: &mut [f64],
    ) -> Vec<[Army; 2]> {
        let rises = self.0.iter().zip(&next.0).map(|(now, next)| next - now);
        let drawn = rises.max().unwrap_or_default();
        let draw = |_| {
            let pair = drawing.pair(fielded);
            let share = (next.of(&pair) - self.of(&pair)) as f64 / drawn as f64;
            (share >= 1.0 || drawing.dice.chance(share)).then_some(pair)
        };
        (0..drawn).filter_map(draw).collect()
    }
}
