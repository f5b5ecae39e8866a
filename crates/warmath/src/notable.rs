//! Finds the battles most worth watching among the first of a run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use warmath_core::{Ending, Outcome, Scenario};
use warmath_lab::Watch;

/// The battles most worth watching, by the numbers that `fight` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Notable {
    /// It ends as most do, by the median lead.
    pub typical: Option<u64>,
    /// It has the smallest lead: in health left, or for a wave in leaks against the allowance.
    pub closest: Option<u64>,
    /// The widest win by a side that is not the favourite.
    pub upset: Option<u64>,
    /// How many were compared.
    pub among: usize,
}

struct Played {
    battle: u64,
    winner: Option<usize>,
    /// Unless the rules have their own, in the share of health left: the winner's over the next best, or in a draw the best side's.
    lead: f64,
}

impl Played {
    fn new(battle: u64, scenario: &dyn Scenario, outcome: &Outcome) -> Self {
        let cast = scenario.cast();
        let mut sums = vec![(0.0, 0.0); cast.sides.len()];
        for (group, losses) in cast.groups.iter().zip(&outcome.groups) {
            sums[group.side].0 += losses.health;
            sums[group.side].1 += f64::from(group.count);
        }
        let mut shares: Vec<_> =
            sums.iter().map(|&(left, full)| left / f64::max(full, 1.0)).collect();
        let winner = if let Ending::Victory(side) = outcome.ending { Some(side) } else { None };
        let best = (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let leader = shares.swap_remove(winner.or(best).unwrap_or_default());
        let in_health = leader - shares.into_iter().fold(0.0, f64::max);
        Self { battle, winner, lead: scenario.lead(outcome).unwrap_or(in_health) }
    }
}

impl Notable {
    /// Compares the first battles of `seed`, up to 1,000 and fewer for large armies. `also` names later
    /// ones to consider, at most one for each side, such as the first that a rare winner won.
    pub fn find(scenario: &dyn Scenario, seed: u64, also: &[u64], watch: &Watch) -> Self {
        const UNITS_PLAYED: u64 = 8000;
        let cast = scenario.cast();
        let units: u64 = cast.groups.iter().map(|group| u64::from(group.count)).sum();
        let first = (UNITS_PLAYED / units.max(1)).clamp(3, 1000);
        let later = also.iter().copied().filter(|battle| (first..u64::MAX).contains(battle));
        let battles = (0..first).chain(later.take(cast.sides.len()));
        let mut played = Vec::new();
        for battle in battles.take_while(|_| !watch.is_stopped()) {
            scenario.play(seed, battle..battle + 1, &mut |battle, outcome| {
                played.push(Played::new(battle, scenario, outcome));
            });
            watch.count(1);
        }
        Self::among(played)
    }

    fn among(mut played: Vec<Played>) -> Self {
        played.sort_by(|a, b| a.lead.total_cmp(&b.lead));
        let mut by_winner = BTreeMap::<_, Vec<_>>::new();
        played.iter().for_each(|it| by_winner.entry(it.winner).or_default().push(it.battle));
        let usual = by_winner.values().max_by_key(|battles| battles.len());
        let winners = by_winner.iter().filter(|(winner, _)| winner.is_some());
        let favourite = winners.max_by_key(|(_, battles)| battles.len()).map(|(&side, _)| side);
        let upset = played.iter().rfind(|it| it.winner.is_some() && Some(it.winner) != favourite);
        let closest = played.iter().min_by(|a, b| a.lead.abs().total_cmp(&b.lead.abs()));
        Self {
            typical: usual.map(|battles| battles[battles.len() / 2]),
            closest: closest.map(|it| it.battle),
            upset: upset.map(|it| it.battle),
            among: played.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn among(endings: &[(Option<usize>, f64)]) -> [Option<u64>; 3] {
        let played =
            (0..).zip(endings).map(|(battle, &(winner, lead))| Played { battle, winner, lead });
        let Notable { typical, closest, upset, .. } = Notable::among(played.collect());
        [typical, closest, upset]
    }

    #[test]
    fn picks_the_median_the_narrowest_and_the_underdogs_best() {
        let (a, b) = (Some(0), Some(1));
        let endings = [(a, 0.9), (b, 0.1), (a, 0.4), (b, 0.3), (a, 0.05)];
        assert_eq!(among(&endings), [Some(2), Some(4), Some(3)]);
    }

    #[test]
    fn the_only_winner_is_no_upset_among_draws() {
        assert_eq!(among(&[(None, 0.2), (Some(1), 0.5), (None, 0.0)]), [Some(0), Some(2), None]);
    }
}
