//! How each tower compares with the others, over all the waves.

use super::lineup::Candidate;
use super::{HeldWave, LEAST_SUPPORT, OUTLYING_EFFICIENCY, Tower, TowerAgainstWave, TowerFlag};
use crate::Estimate;

impl TowerAgainstWave {
    fn hurts(&self) -> bool {
        self.damage_per_gold.mean > 0.0
    }

    /// Whether the wave is of the tower's own stage of the game: too much for one, and not for all that fit.
    fn is_fair(&self) -> bool {
        self.count > Some(1)
    }
}

/// `cells` has every tower for the first wave, then for the next.
pub(super) fn ranked(
    towers: &[Candidate],
    waves: &[HeldWave],
    cells: &[TowerAgainstWave],
    is_complete: bool,
) -> Vec<Tower> {
    let middle = |cells: &[TowerAgainstWave]| {
        let of = |is_peer: fn(&TowerAgainstWave) -> bool| {
            cells
                .iter()
                .filter(|it| is_peer(it))
                .map(|it| it.damage_per_gold.mean)
                .collect::<Vec<_>>()
        };
        geometric_median(
            Some(of(TowerAgainstWave::is_fair))
                .filter(|it| it.len() > 1)
                .unwrap_or_else(|| of(TowerAgainstWave::hurts)),
        )
    };
    let middles: Vec<_> = cells.chunks(towers.len()).map(middle).collect();
    let rank = |(index, candidate): (usize, &Candidate)| {
        let cells: Vec<_> = cells.iter().skip(index).step_by(towers.len()).collect();
        let numbers = |is_so: fn(&TowerAgainstWave) -> bool| {
            cells.iter().filter(|it| is_so(it)).map(|it| waves[it.wave].number).collect()
        };
        let ratio =
            |it: &TowerAgainstWave| Some(it.damage_per_gold.scaled(1.0 / middles[it.wave]?));
        let ratios = |is_so: fn(&TowerAgainstWave) -> bool| {
            let cells = cells.iter().filter(|it| it.hurts() && is_so(it));
            cells.filter_map(|it| ratio(it)).collect::<Vec<_>>()
        };
        let stretched = middle_of(&ratios(TowerAgainstWave::is_fair))
            .or(middle_of(&ratios(|it| it.count.is_none())));
        let held = cells.iter().filter(|it| it.count.is_some());
        let best = held.filter_map(|it| Some((ratio(it)?, waves[it.wave].number)));
        let (at_least, best_wave) = best.max_by(|a, b| a.0.mean.total_cmp(&b.0.mean)).unzip();
        let mut tower = Tower {
            id: candidate.id.clone(),
            name: candidate.name.clone(),
            price: candidate.price,
            efficiency: stretched.or(at_least),
            is_unstretched: stretched.is_none() && at_least.is_some(),
            best_wave,
            support: Estimate::mean_of(cells.iter().map(|it| it.support)),
            flag: None,
            holds: numbers(|it| it.count.is_some()),
            cannot_hurt: numbers(|it| !it.hurts()),
        };
        let firsts = cells.iter().filter(|it| it.hurts() && it.count != Some(1));
        let firsts =
            firsts.filter_map(|it| Some(it.first_damage_per_gold.mean / middles[it.wave]?));
        let excuses = [
            (tower.support.mean >= LEAST_SUPPORT, TowerFlag::Support),
            (at_least.is_some_and(|it| it.mean >= 1.0), TowerFlag::Specialist),
            (geometric_median(firsts.collect()) >= Some(1.0), TowerFlag::Unstacking),
            (candidate.has_gaps, TowerFlag::Unjudged),
        ];
        let excuse = excuses.into_iter().find(|it| it.0).map(|it| it.1);
        tower.flag = flag(&tower, excuse).filter(|_| is_complete);
        tower
    };
    let mut ranked: Vec<_> =
        towers.iter().enumerate().filter(|_| !waves.is_empty()).map(rank).collect();
    let figure = |tower: &Tower| tower.efficiency.map_or(0.0, |it| it.mean);
    ranked.sort_by(|a, b| figure(b).total_cmp(&figure(a)));
    ranked
}

/// `excuse` stands in for the flag of a tower that does poorly.
fn flag(tower: &Tower, excuse: Option<TowerFlag>) -> Option<TowerFlag> {
    let poor = match tower.efficiency.map(|it| it.interval) {
        Some([low, _]) if low > OUTLYING_EFFICIENCY => return Some(TowerFlag::Strong),
        Some([_, high]) if high < 1.0 / OUTLYING_EFFICIENCY && !tower.is_unstretched => {
            TowerFlag::Weak
        }
        Some(_) => return None,
        None => TowerFlag::Idle,
    };
    excuse.or(Some(poor))
}

fn geometric_median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    // These are compared by their ratios.
    Some((upper * values[(values.len() - 1) / 2]).sqrt())
}

fn middle_of(estimates: &[Estimate]) -> Option<Estimate> {
    let middle =
        |part: fn(&Estimate) -> f64| geometric_median(estimates.iter().map(part).collect());
    let interval = [middle(|it| it.interval[0])?, middle(|it| it.interval[1])?];
    Some(Estimate { mean: middle(|it| it.mean)?, interval })
}
