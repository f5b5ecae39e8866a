//! Single battles between ever new armies.

use warmath_core::army::Force;
use warmath_core::dice::Stream;
use warmath_core::{BattleId, Model, Problems, Unsimulated};

use crate::estimate::Z95;
use crate::sampling::Trial;
use crate::{Estimate, Job, Lab, Threads};

/// So many scenarios are held at once.
const BATCH: usize = 256;
const PROGRESS_STEPS: usize = 1000;

pub(crate) struct Fights<'a> {
    pub lab: &'a Lab<'a>,
    pub seed: u64,
    pub battles: u64,
    pub unsimulated: Vec<Unsimulated>,
    next_index: u64,
    /// The shares of the whole study at which this part of it begins and ends, and how much of the part is done.
    part: [f64; 2],
    done: f64,
}

/// How a battle went for the first side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Score {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub result: f64,
    /// Halfway between that and its lead in health, which tells a narrow result from a rout.
    pub lead: f64,
}

impl Score {
    /// With a draw as half a win.
    pub fn win_rate(scores: &[Self]) -> Estimate {
        let count = |result: f64| scores.iter().filter(|it| it.result == result).count() as u64;
        let rate = |result| Estimate::rate(count(result), scores.len() as u64, Z95);
        Estimate::score(rate(1.0), rate(-1.0))
    }
}

impl<'a> Fights<'a> {
    pub fn new(lab: &'a Lab<'a>, seed: u64) -> Self {
        let (battles, unsimulated, next_index, part, done) = Default::default();
        Self { lab, seed, battles, unsimulated, next_index, part, done }
    }

    /// Starts the next part of the study, which is this `share` of it.
    pub fn begin(&mut self, share: f64) {
        (self.part, self.done) = ([self.part[1], self.part[1] + share], 0.0);
    }

    pub fn is_stopped(&self) -> bool {
        self.lab.watch.is_stopped()
    }

    /// The first of `count` indices that no battle has had.
    pub fn fresh(&mut self, count: usize) -> u64 {
        self.next_index += count as u64;
        self.next_index - count as u64
    }

    /// New dice, for choosing armies.
    pub fn dice(&mut self) -> Stream {
        Stream::new(BattleId { seed: self.seed, index: self.fresh(1) }, u64::MAX, 0)
    }

    /// Plays each pair of sides once, in the battle of its index, after which this part of the study is `done` so
    /// far. A stop leaves the last ones out.
    pub fn play(
        &mut self,
        model: &Model,
        done: f64,
        mut fights: impl ExactSizeIterator<Item = ([Force; 2], u64)>,
    ) -> Result<Vec<Score>, Problems> {
        let (mut scores, pace) = (Vec::new(), (done - self.done).max(0.0) / fights.len() as f64);
        while fights.len() > 0 && !self.is_stopped() {
            let place = |(mut sides, index): ([Force; 2], u64)| {
                (sides[0].name, sides[1].name) = ("Army".into(), "Enemy".into());
                // The ground may favour a side.
                let first = index as usize % 2;
                sides.rotate_left(first);
                (sides, index, first)
            };
            let placed: Vec<_> = fights.by_ref().take(BATCH).map(place).collect();
            let batch = Threads(self.lab.runner.threads()).map(&placed, |(sides, index, first)| {
                Ok((Trial::from(model.fight(sides)?), *index, *first))
            });
            let batch = batch.into_iter().collect::<Result<Vec<_>, Problems>>()?;
            let jobs = batch.iter().map(|(trial, index, _)| Job {
                scenario: &*trial.scenario,
                seed: self.seed,
                battles: *index..index + 1,
            });
            let progress = self.part[0] + (self.part[1] - self.part[0]) * self.done;
            self.lab.watch.begin((progress * PROGRESS_STEPS as f64) as usize, PROGRESS_STEPS);
            let tallies = self.lab.run(&jobs.collect::<Vec<_>>());
            for ((trial, _, first), tally) in batch.iter().zip(tallies) {
                if tally.battles == 0 {
                    break;
                }
                trial.note_unsimulated(&mut self.unsimulated);
                let [ours, theirs] = [*first, 1 - first].map(|side| &tally.sides[side]);
                let result = ours.wins.battles as f64 - theirs.wins.battles as f64;
                scores.push(Score { result, lead: (result + ours.margin.mean()) / 2.0 });
                (self.battles, self.done) = (self.battles + 1, self.done + pace);
            }
        }
        Ok(scores)
    }
}
