//! The best reply that a faction has to a mix of armies.

use warmath_core::Problems;
use warmath_core::dice::{Dice, Stream};

use super::draw::{at_share, weighted};
use super::fights::{Fights, Score};
use super::market::{Army, Market};

/// In each heat, so many candidates are left, and each plays so many more battles.
const HEATS: [(usize, usize); 3] = [(32, 4), (10, 10), (3, 24)];
const MOST_KINDS: usize = 5;

/// Armies, each with how often it is played.
pub(super) type Mix = Vec<(Army, f64)>;

/// One faction's search.
#[derive(Clone)]
pub(super) struct FactionSearch {
    pub faction: usize,
    /// Those that it may buy.
    pub units: Vec<usize>,
    /// The best that it has found, the very best first.
    pub finalists: Vec<Army>,
    /// The mean lead of that one.
    pub lead: f64,
}

pub(super) struct ReplySearch<'a, 'b> {
    pub market: &'a Market<'a>,
    /// Each unit's strength for its price, which tells where to look first.
    pub values: Vec<f64>,
    pub fights: &'a mut Fights<'b>,
    /// Scales the battles of every part of the search.
    pub effort: f64,
    /// The share of the search that is done after the battles to come.
    pub done: f64,
}

impl ReplySearch<'_, '_> {
    pub fn scaled(&self, battles: usize) -> usize {
        (battles as f64 * self.effort).ceil() as usize
    }

    /// Each army's scores in the same new battles against the mix. Empty after a stop.
    pub fn against(
        &mut self,
        armies: &[&Army],
        mix: &Mix,
        battles: usize,
    ) -> Result<Vec<Vec<Score>>, Problems> {
        let (first, offset) = (self.fights.fresh(battles), self.fights.dice().uniform());
        // Evenly spaced draws meet each enemy about as often as it is played.
        let enemy =
            |battle: usize| &at_share((battle as f64 + offset) / battles as f64, mix, |it| it.1).0;
        let pair = |at: usize| [armies[at / battles], enemy(at % battles)];
        // An army is even with itself, which battles would only blur.
        let mut scores = vec![Score { result: 0.0, lead: 0.0 }; armies.len() * battles];
        let uneven: Vec<_> = (0..scores.len()).filter(|&at| pair(at)[0] != pair(at)[1]).collect();
        let sides = uneven.iter().map(|&at| {
            (pair(at).map(|army| self.market.force(army)), first + (at % battles) as u64)
        });
        let played = self.fights.play(&self.market.model, self.done, sides)?;
        uneven.into_iter().zip(played).for_each(|(at, score)| scores[at] = score);
        let is_whole = !self.fights.is_stopped();
        Ok(scores.chunks(battles).filter(|_| is_whole).map(<[_]>::to_vec).collect())
    }

    /// Lets each faction try variations on its finalists, and new armies, for `budgets` times the budget.
    pub fn improve(
        &mut self,
        searches: &mut [FactionSearch],
        mix: &Mix,
        budgets: f64,
    ) -> Result<(), Problems> {
        let mut fields: Vec<Vec<(Army, f64)>> = (searches.iter())
            .map(|it| self.candidates(it, budgets).into_iter().map(|army| (army, 0.0)).collect())
            .collect();
        let mut played = 0;
        for (left, battles) in HEATS {
            fields.iter_mut().for_each(|field| field.truncate(left));
            let armies: Vec<_> = fields.iter().flatten().map(|(army, _)| army).collect();
            let scores = self.against(&armies, mix, self.scaled(battles))?;
            for ((_, total), scores) in fields.iter_mut().flatten().zip(scores) {
                *total += scores.iter().map(|it| it.lead).sum::<f64>();
            }
            fields.iter_mut().for_each(|field| field.sort_by(|a, b| b.1.total_cmp(&a.1)));
            played += self.scaled(battles);
        }
        for (search, field) in searches.iter_mut().zip(fields) {
            search.lead = field.first().map_or(-1.0, |(_, total)| total / played as f64);
            search.finalists = field.into_iter().map(|(army, _)| army).collect();
        }
        Ok(())
    }

    /// None, if the budget buys nothing that the faction may buy.
    pub fn candidates(&mut self, search: &FactionSearch, budgets: f64) -> Vec<Army> {
        let (mut dice, mut armies) = (self.fights.dice(), Vec::new());
        let kept = search.finalists.iter().map(|army| self.shares(army, search));
        let kept: Vec<_> = kept.filter(|shares| !shares.is_empty()).collect();
        for attempt in (0..10 * HEATS[0].0).filter(|_| !search.units.is_empty()) {
            let mut shares = kept.get(attempt).cloned().unwrap_or_default();
            if shares.is_empty() {
                // A third start afresh, so that the search is not caught on the first hill that it finds.
                let is_variation = !kept.is_empty() && dice.chance(0.67);
                let changes = dice.roll(if is_variation { 2 } else { 4 });
                if is_variation {
                    shares.clone_from(&kept[dice.roll(kept.len() as u32) as usize - 1]);
                }
                (0..changes).for_each(|_| self.vary(&mut shares, search, is_variation, &mut dice));
            }
            let army = self.market.buy(&shares, budgets);
            armies.extend(army.filter(|army| !armies.contains(army)));
            if armies.len() == HEATS[0].0 {
                break;
            }
        }
        armies
    }

    fn shares(&self, army: &Army, search: &FactionSearch) -> Vec<(usize, f64)> {
        let allowed = army.iter().filter(|(unit, _)| search.units.contains(unit));
        allowed.map(|&entry| (entry.0, self.market.price(&vec![entry]))).collect()
    }

    /// Adds a kind, or, if it `may_take_away`, perhaps replaces one, drops one or changes its share.
    fn vary(
        &self,
        shares: &mut Vec<(usize, f64)>,
        search: &FactionSearch,
        may_take_away: bool,
        dice: &mut Stream,
    ) {
        let new = weighted(dice, &search.units, |unit| self.values[unit].powi(3));
        let is_new = shares.iter().all(|it| it.0 != new);
        let at = dice.roll(shares.len().max(1) as u32) as usize - 1;
        match if may_take_away { dice.roll(5) } else { 1 } {
            1 if is_new && shares.len() < MOST_KINDS => {
                let total = shares.iter().map(|it| it.1).sum::<f64>().max(1.0);
                shares.push((new, total * (0.1 + 0.7 * dice.uniform())));
            }
            2 if is_new => shares[at].0 = new,
            3 if shares.len() > 1 => drop(shares.remove(at)),
            _ => shares[at].1 *= if dice.chance(0.5) { 0.55 } else { 1.8 },
        }
    }
}
