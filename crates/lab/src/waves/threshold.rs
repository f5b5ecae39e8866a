//! Finding the least that holds a wave.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use warmath_core::army::Troop;
use warmath_core::defence::{Assault, Lane, Wave};
use warmath_core::{Problem, Problems, Unsimulated};

use crate::context::named_for;
use crate::estimate::{Moments, Z95};
use crate::means::Means;
use crate::sampling::Trial;
use crate::{Estimate, Job, Lab};

/// The level at which a wave has its own life. On any other, its life is this over the level times as much.
pub(super) const OWN_LIFE: u32 = 100_000;

/// What differs between the levels of a search. Each level is better for the towers than the last.
#[derive(Clone)]
pub(super) enum Varied {
    /// Each level is a count of the first of these towers, up to the most that there is room for.
    Count(Vec<Troop>, u32),
    /// On each level the wave has less life against these towers.
    Life(Vec<Troop>),
}

/// The least level that holds, as far as the fights so far show it.
pub(super) struct Threshold {
    varied: Varied,
    pub trials: BTreeMap<u32, Trial>,
}

/// Plays one wave's fights.
pub(super) struct WaveStudy<'a> {
    pub lab: &'a Lab<'a>,
    pub lane: &'a dyn Lane,
    pub wave: &'a Wave,
    /// How many battles a reported figure rests on.
    pub battles: u64,
    pub played: u64,
    pub unsimulated: Vec<Unsimulated>,
}

impl Trial {
    fn hold_rate(&self) -> Estimate {
        Estimate::rate(self.tally.sides[0].wins.battles, self.tally.battles, Z95)
    }

    pub(super) fn holds(&self) -> bool {
        self.hold_rate().mean > 0.5
    }

    /// Whether more battles would not change [`holds`](Self::holds).
    fn is_clear(&self) -> bool {
        let rate = self.hold_rate();
        rate.side_of(0.5).is_some() || rate.mean.fract() == 0.0
    }

    /// Whether it is so far from holding that two battles tell.
    pub(super) fn is_rout(&self) -> bool {
        self.share_taken() < 0.5 && self.tally.sides[0].wins.battles == 0
    }

    /// The share of the wave's life that the towers took.
    fn share_taken(&self) -> f64 {
        1.0 - self.tally.sides[1].health.mean()
    }

    /// Creeps that are held in the lane for good count too.
    pub(super) fn leaks(&self) -> Estimate {
        let metrics = self.scenario.cast().metrics.iter().zip(&self.tally.metrics);
        let leaked = metrics.filter(|(it, _)| it.key == "leaks").map(|(_, sums)| sums);
        let most = leaked.chain([&self.tally.sides[1].survivors]);
        let most = most.max_by(|a, b| a.mean().total_cmp(&b.mean())).expect("there is one");
        // Creeps come one by one, so a battle that has not been seen would differ by about one of them.
        let limits = [most.mean() - 1.0, most.mean() + 1.0].map(|it| it.clamp(0.0, self.creeps()));
        self.means().within(most, limits)
    }

    pub(super) fn damage(&self) -> Estimate {
        self.damage_in(&self.tally.sides[0].damage)
    }

    /// Where it never varied, one creep's share of it might still be missing from another battle.
    pub(super) fn damage_in(&self, sums: &Moments) -> Estimate {
        self.means().within(sums, [sums.mean() * (1.0 - 1.0 / self.creeps()), sums.mean()])
    }

    fn creeps(&self) -> f64 {
        self.means().total(|side| side == 1, |_| 1.0)
    }

    fn means(&self) -> Means<'_> {
        Means { cast: self.scenario.cast(), tally: &self.tally, z: Z95 }
    }
}

impl Threshold {
    pub fn new(varied: Varied) -> Self {
        Self { varied, trials: BTreeMap::new() }
    }

    /// The lowest level, the one to try first, and the highest.
    fn levels(&self) -> [u32; 3] {
        match self.varied {
            Varied::Count(_, room) => [1, 1, room],
            Varied::Life(_) => [OWN_LIFE / 1000, OWN_LIFE, OWN_LIFE * 1000],
        }
    }

    /// Levels that are closer to `level` than this are not told from it.
    fn grain(&self, level: u32) -> u32 {
        (level / if matches!(self.varied, Varied::Count(..)) { 20 } else { 200 }).max(1)
    }

    /// The lowest level that was seen to hold.
    pub fn holding(&self) -> Option<u32> {
        self.trials.iter().find(|(_, trial)| trial.holds()).map(|(&level, _)| level)
    }

    /// The highest level below that.
    pub fn leaking(&self) -> Option<u32> {
        self.trials.range(..self.holding().unwrap_or(u32::MAX)).next_back().map(|(&level, _)| level)
    }

    /// The levels between which the least that holds surely lies, if any was seen to.
    pub fn interval(&self) -> Option<[u32; 2]> {
        let (holding, [lowest, _, highest]) = (self.holding()?, self.levels());
        let is_clear = |holds| move |(_, it): &(_, &Trial)| it.is_clear() && it.holds() == holds;
        let below = self.trials.range(..holding).rfind(is_clear(false));
        let above = self.trials.range(holding..).find(is_clear(true));
        Some([
            below.map_or(lowest, |(level, _)| level + 1),
            above.map_or(highest, |(&level, _)| level),
        ])
    }

    /// The levels to play next, each with the battles that it should have. One battle steers; only the levels
    /// around the answer get more.
    fn next(&self, battles: u64) -> Vec<(u32, u64)> {
        let [lowest, first, highest] = self.levels();
        // Damage grows about in step with the levels.
        let enough =
            |level: u32| (f64::from(level) / self.trials[&level].share_taken()).ceil() as u32;
        let guess = match (self.leaking(), self.holding()) {
            // Whether the wave is held as it is decides which way its life is searched, so that must be sure.
            (None, None) if matches!(self.varied, Varied::Life(_)) => {
                return vec![(first, battles)];
            }
            (None, None) => return vec![(first, battles.min(2))],
            (None, Some(high)) => (high > lowest).then(|| lowest.max(high / 2)),
            (Some(low), None) => (low < highest && self.trials[&low].damage().mean > 0.0)
                .then(|| enough(low).max(low + low / 8 + 1).min(highest)),
            (Some(low), Some(high)) => (high - low > self.grain(high)).then(|| {
                let margin = ((high - low) / 4).max(1);
                enough(low).clamp(low + margin, high - margin)
            }),
        };
        if let Some(level) = guess {
            return vec![(level, 1)];
        }
        let mut wanted = Vec::new();
        for (start, way) in [(self.leaking(), Ordering::Less), (self.holding(), Ordering::Greater)]
        {
            let (mut level, mut stride) = (start, 1);
            while let Some(here) = level {
                let trial = self.trials.get(&here);
                let total =
                    if trial.is_some_and(Trial::is_rout) { battles.min(2) } else { battles };
                let Some(trial) = trial.filter(|it| it.tally.battles >= total) else {
                    wanted.push((here, total));
                    break;
                };
                let step = stride * self.grain(here);
                let further = match way {
                    Ordering::Less => here.saturating_sub(step).max(lowest),
                    _ => here.saturating_add(step).min(highest),
                };
                let is_settled = trial.is_clear() && trial.holds() == way.is_gt();
                (level, stride) =
                    (Some(further).filter(|&it| it != here && !is_settled), stride * 2);
            }
        }
        wanted
    }
}

impl WaveStudy<'_> {
    pub fn prepare(&mut self, towers: &[Troop], toughness: f64) -> Result<Trial, Problems> {
        let scenario = self.lane.scenario(Assault { towers, wave: self.wave, toughness });
        let named = |problems| named_for(&format!("wave {}", self.wave.number), problems);
        let trial = Trial::from(scenario.map_err(named)?);
        trial.note_unsimulated(&mut self.unsimulated);
        Ok(trial)
    }

    /// Plays each trial up to its total of battles. It fails if the study is stopped.
    pub fn play<'t>(
        &mut self,
        trials: impl IntoIterator<Item = (&'t mut Trial, u64)>,
    ) -> Result<(), Problem> {
        let mut open: Vec<_> = trials.into_iter().filter(|(it, n)| it.tally.battles < *n).collect();
        let seed = self.lab.sampling.seed;
        let job = |(trial, total): &'_ (&mut Trial, u64)| trial.tally.battles..*total;
        let jobs = open.iter().map(|it| Job { scenario: &*it.0.scenario, seed, battles: job(it) });
        let tallies = self.lab.runner.run(&jobs.collect::<Vec<_>>(), self.lab.watch);
        for ((trial, _), more) in open.iter_mut().zip(&tallies) {
            trial.tally.merge(more);
            self.played += more.battles;
        }
        if self.lab.watch.is_stopped() { Err(Lab::stopped_early()) } else { Ok(()) }
    }

    /// Plays these levels of each.
    pub fn probe(
        &mut self,
        thresholds: &mut [Threshold],
        wanted: &[Vec<(u32, u64)>],
    ) -> Result<(), Problems> {
        let mut open = Vec::new();
        for (Threshold { varied, trials }, wanted) in thresholds.iter_mut().zip(wanted) {
            for &(level, _) in wanted {
                let Entry::Vacant(place) = trials.entry(level) else { continue };
                place.insert(match varied {
                    Varied::Count(towers, _) => {
                        towers[0].count = level;
                        self.prepare(towers, 1.0)?
                    }
                    Varied::Life(towers) => self.prepare(towers, toughness(level))?,
                });
            }
            open.extend(trials.iter_mut().filter_map(|(level, trial)| {
                Some((trial, wanted.iter().find(|(it, _)| it == level)?.1))
            }));
        }
        Ok(self.play(open)?)
    }

    /// Finds their thresholds side by side, so that each round is one batch for the runner.
    pub fn settle(
        &mut self,
        varied: impl IntoIterator<Item = Varied>,
    ) -> Result<Vec<Threshold>, Problems> {
        let mut thresholds: Vec<_> = varied.into_iter().map(Threshold::new).collect();
        loop {
            let wanted: Vec<_> = thresholds.iter().map(|it| it.next(self.battles)).collect();
            if wanted.iter().all(Vec::is_empty) {
                return Ok(thresholds);
            }
            self.probe(&mut thresholds, &wanted)?;
        }
    }
}

/// What a wave's life is multiplied by on this level of [`Varied::Life`].
pub(super) fn toughness(level: u32) -> f64 {
    f64::from(OWN_LIFE) / f64::from(level)
}
