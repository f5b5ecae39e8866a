//! All that is asked about one wave.

use warmath_core::Problems;
use warmath_core::army::Troop;

use super::lineup::{Candidate, Planned};
use super::play::WaveStudy;
use super::threshold::{DECISIVE_BATTLES, OWN_LIFE, Threshold, Varied, toughness};
use super::{Defence, HeldWave, LEAST_SUPPORT, Limit, Squad, TowerAgainstWave};
use crate::Estimate;
use crate::sampling::Trial;

/// Towers are tried this many at a time, so that memory stays flat.
const BATCH: usize = 128;
/// This many of the best towers are each tried with as many of the best supports.
const COMBINED: usize = 3;
/// A life is safe if the towers hold this share of the battles.
const SAFE: f64 = 0.9;

/// Towers of one kind, and perhaps one that supports them.
#[derive(Clone, Copy)]
struct TowerSet<'a> {
    main: &'a Candidate,
    count: u32,
    support: Option<&'a Candidate>,
}

impl<'a> TowerSet<'a> {
    fn of(main: &'a Candidate, count: u32) -> Self {
        Self { main, count, support: None }
    }

    fn parts(self) -> impl Iterator<Item = (&'a Candidate, u32)> {
        [(self.main, self.count)].into_iter().chain(self.support.map(|it| (it, 1)))
    }

    fn troops(self) -> Vec<Troop> {
        self.parts().map(|(tower, count)| tower.times(count)).collect()
    }

    fn gold(self) -> f64 {
        self.parts().map(|(tower, count)| tower.price * f64::from(count)).sum()
    }

    /// With as many of its main tower as `gold` buys, if it buys any.
    fn bought_for(self, gold: f64, room: u32) -> Option<Self> {
        let left = gold - Self { count: 0, ..self }.gold();
        let count = ((left / self.main.price + 1e-9) as u32).min(room);
        (count > 0).then_some(Self { count, ..self })
    }

    /// With the fewest that `threshold` found to hold, and the gold that those surely cost.
    fn holding(self, threshold: &Threshold, battles: u64) -> Option<(Self, Estimate)> {
        let set = Self { count: threshold.holding()?, ..self };
        let interval = threshold.interval(battles)?.map(|count| Self { count, ..self }.gold());
        Some((set, Estimate { mean: set.gold(), interval }))
    }
}

impl WaveStudy<'_> {
    pub fn study(
        &mut self,
        planned: &Planned,
        index: usize,
        towers: &[Candidate],
        room: u32,
    ) -> Result<(HeldWave, Vec<TowerAgainstWave>), Problems> {
        let mut cells = Vec::new();
        for batch in towers.chunks(BATCH) {
            let thresholds =
                self.settle(batch.iter().map(|it| Varied::Count(vec![it.times(1)], room)))?;
            cells.extend(
                batch
                    .iter()
                    .zip(&thresholds)
                    .map(|(tower, it)| cell(tower, index, it, self.battles)),
            );
        }
        let mut ranked: Vec<_> = (0..towers.len()).collect();
        ranked.retain(|&it| cells[it].damage_per_gold.mean > 0.0);
        ranked.sort_by(|&a, &b| {
            let cost = |it: &TowerAgainstWave| {
                (it.gold.map_or(f64::INFINITY, |it| it.mean), -it.damage_per_gold.mean)
            };
            cost(&cells[a]).partial_cmp(&cost(&cells[b])).expect("figures are numbers")
        });
        let alone =
            |&it: &usize| Some((TowerSet::of(&towers[it], cells[it].count?), cells[it].gold?));
        let holders: Vec<_> = ranked.iter().filter_map(alone).collect();
        let usual = holders.get(ranked.len().saturating_sub(1) / 10).or(holders.last()).copied();
        let mains: Vec<_> = ranked.iter().take(COMBINED).map(|&it| &towers[it]).collect();

        if let Some(ordinary) = usual.map(|it| it.0.main).or(mains.first().copied()) {
            self.measure_support(ordinary, room, towers, &mut cells)?;
        }
        let supported_sets = |gold: f64| {
            let mut helpful: Vec<_> = towers.iter().zip(&cells).collect();
            helpful.retain(|(tower, it)| it.support.mean >= LEAST_SUPPORT && tower.price < gold);
            helpful.sort_by(|a, b| b.1.support.mean.total_cmp(&a.1.support.mean));
            let pairs = mains
                .iter()
                .flat_map(|&main| helpful.iter().take(COMBINED).map(move |it| (main, it.0)));
            let pairs = pairs.filter(|(main, support)| main.id != support.id);
            pairs
                .map(|(main, it)| TowerSet { support: Some(it), ..TowerSet::of(main, 1) })
                .collect::<Vec<_>>()
        };
        let supported = supported_sets(holders.first().map_or(f64::INFINITY, |it| it.1.mean));
        let thresholds =
            self.settle(supported.iter().map(|it| Varied::Count(it.troops(), room)))?;
        let supported =
            supported.iter().zip(&thresholds).filter_map(|(set, it)| set.holding(it, self.battles));
        let cheapest = holders.first().copied().into_iter().chain(supported);
        let cheapest = cheapest.min_by(|a, b| a.1.mean.total_cmp(&b.1.mean));

        let contenders: Vec<_> = match self.wave.gold {
            Some(gold) => (cheapest.map(|it| it.0).into_iter())
                .chain(ranked.iter().map(|&it| TowerSet::of(&towers[it], 1)))
                .chain(supported_sets(gold))
                .filter_map(|set| set.bought_for(gold, room))
                .collect(),
            None => usual.iter().map(|it| it.0).collect(),
        };
        let held = HeldWave {
            number: self.wave.number,
            name: self.wave.name.clone(),
            creeps: planned.creeps.clone(),
            is_count_assumed: planned.is_count_assumed,
            every: (self.wave.army[0].options.get("every").and_then(|it| it.as_f64()))
                .or(self.wave.every)
                .unwrap_or_default(),
            leaks_allowed: self.wave.leaks_allowed.unwrap_or_default(),
            life: self.lane.life(self.wave),
            gold: self.wave.gold,
            cheapest: cheapest.map(|(set, gold)| self.defence(set, gold)),
            usual: usual.map(|(set, gold)| self.defence(set, gold)),
            limit: self.limit(&contenders)?,
        };
        if let Some(gold) = held.budget() {
            self.count_leaks(gold, room, towers, &mut cells)?;
        }
        Ok((held, cells))
    }

    fn defence(&self, set: TowerSet, gold: Estimate) -> Defence {
        let squad = |(it, count): (&Candidate, _)| Squad {
            id: it.id.clone(),
            name: it.name.clone(),
            count,
        };
        let fight = self.lane.stage(&set.troops(), self.wave);
        Defence { towers: set.parts().map(squad).collect(), gold, fight }
    }

    /// Sets each tower among `ordinary` ones. The creeps are too tough to die, so the others roll the same dice at the
    /// same creeps, and their damage changes only if the tower does something for them.
    fn measure_support(
        &mut self,
        ordinary: &Candidate,
        room: u32,
        towers: &[Candidate],
        cells: &mut [TowerAgainstWave],
    ) -> Result<(), Problems> {
        const OTHERS: u32 = 6;
        const UNDYING: f64 = 1e6;
        let others = TowerSet::of(ordinary, OTHERS.min(room));
        let damage = |trial: &Trial| trial.damage_in(&trial.tally.groups[0].damage);
        let mut unaided = self.prepare(&others.troops(), UNDYING)?;
        self.play([(&mut unaided, 1)])?;
        let first = damage(&unaided);
        self.play([(&mut unaided, self.battles)])?;
        for (towers, cells) in towers.chunks(BATCH).zip(cells.chunks_mut(BATCH)) {
            let mut aided = Vec::new();
            for (tower, cell) in towers.iter().zip(cells) {
                aided.push((
                    self.prepare(&TowerSet { support: Some(tower), ..others }.troops(), UNDYING)?,
                    cell,
                ));
            }
            self.play(aided.iter_mut().map(|(trial, _)| (trial, 1)))?;
            aided.retain(|(trial, _)| damage(trial) != first && damage(&unaided).mean > 0.0);
            let battles = self.battles;
            self.play(aided.iter_mut().map(|(trial, _)| (trial, battles)))?;
            for (trial, cell) in aided {
                let (with, without) = (damage(&trial), damage(&unaided));
                let reach = with.error().hypot(without.error()) / without.mean;
                cell.support = Estimate::around(with.mean / without.mean - 1.0, reach);
            }
        }
        Ok(())
    }

    fn count_leaks(
        &mut self,
        gold: f64,
        room: u32,
        towers: &[Candidate],
        cells: &mut [TowerAgainstWave],
    ) -> Result<(), Problems> {
        for (towers, cells) in towers.chunks(BATCH).zip(cells.chunks_mut(BATCH)) {
            let mut bought = Vec::new();
            for (tower, cell) in towers.iter().zip(cells) {
                if let Some(set) = TowerSet::of(tower, 1).bought_for(gold, room) {
                    cell.bought = set.count;
                    bought.push((self.prepare(&set.troops(), 1.0)?, cell));
                }
            }
            let battles = self.battles;
            self.play(bought.iter_mut().map(|(trial, _)| (trial, battles.min(2))))?;
            let close = bought.iter_mut().map(|(trial, _)| trial).filter(|it| !it.is_rout());
            self.play(close.map(|trial| (trial, battles)))?;
            bought.into_iter().for_each(|(trial, cell)| cell.leaks = Some(trial.leaks()));
        }
        Ok(())
    }

    /// Of the contender that holds the toughest wave. The first is the likeliest to.
    fn limit(&mut self, contenders: &[TowerSet]) -> Result<Option<Limit>, Problems> {
        let Some((&likeliest, others)) = contenders.split_first() else { return Ok(None) };
        let varied = |set: &TowerSet| Varied::Life(set.troops());
        let level = |threshold: &Threshold| threshold.holding().unwrap_or(u32::MAX);
        let mut best = (likeliest, self.settle([varied(&likeliest)])?.swap_remove(0));
        for batch in others.chunks(BATCH) {
            // Only those that hold where the best so far leaks are searched.
            let Some(harder) = best.1.leaking() else { break };
            let mut tried: Vec<_> = batch.iter().map(varied).map(Threshold::new).collect();
            self.probe(&mut tried, &vec![vec![(harder, 1)]; batch.len()])?;
            let rivals = batch.iter().zip(&tried).filter(|(_, it)| it.holding().is_some());
            let rivals: Vec<_> = rivals.map(|(&set, _)| set).collect();
            for rival in rivals.iter().copied().zip(self.settle(rivals.iter().map(varied))?) {
                if level(&rival.1) < level(&best.1) {
                    best = rival;
                }
            }
        }
        let ((set, threshold), life) = (best, self.lane.life(self.wave));
        let at = |level| (life * toughness(level) + 1e-6).floor();
        let bounds =
            threshold.leaking().and(threshold.holding()).zip(threshold.interval(self.battles));
        let (holds, leaks) =
            (threshold.trials[&OWN_LIFE].holds(), threshold.trials[&OWN_LIFE].leaks());
        let safe = match bounds.filter(|_| !holds) {
            Some((_, [_, high])) => self.safe_level(threshold, high)?,
            None => None,
        };
        Ok(Some(Limit {
            defence: self.defence(set, Estimate::exactly(set.gold())),
            holds,
            leaks,
            safe_life: safe.map(at),
            life: bounds.map(|(level, [low, high])| Estimate {
                mean: at(level),
                interval: [at(high), at(low)],
            }),
        }))
    }

    /// The first level from `start` on that is safe. At its limit a defence holds only every other time.
    fn safe_level(
        &mut self,
        mut threshold: Threshold,
        start: u32,
    ) -> Result<Option<u32>, Problems> {
        let [.., highest] = threshold.levels();
        let levels = std::iter::successors(Some(start), |level| Some(level + level / 25 + 1));
        for level in levels.take_while(|&level| level <= highest) {
            self.probe(std::slice::from_mut(&mut threshold), &[vec![(level, DECISIVE_BATTLES)]])?;
            if threshold.trials[&level].hold_rate().mean >= SAFE {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}

fn cell(tower: &Candidate, wave: usize, threshold: &Threshold, battles: u64) -> TowerAgainstWave {
    let held = TowerSet::of(tower, 1).holding(threshold, battles);
    let busiest = threshold.leaking().or(threshold.holding()).expect("a count was tried");
    TowerAgainstWave {
        tower: tower.id.clone(),
        wave,
        count: held.map(|it| it.0.count),
        gold: held.map(|it| it.1),
        damage_per_gold: threshold.trials[&busiest]
            .damage()
            .scaled(1.0 / TowerSet::of(tower, busiest).gold()),
        first_damage_per_gold: threshold.trials[&1].damage().scaled(1.0 / tower.price),
        support: Estimate::default(),
        bought: 0,
        leaks: None,
    }
}
