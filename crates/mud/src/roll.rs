//! The rules' three kinds of random draw, and the streams that they come from.

use serde::{Deserialize, Serialize};
use warmath_core::BattleId;
use warmath_core::dice::{Dice, Stream};

pub trait Rolls: Dice {
    /// `R(limit)`: a whole number below `limit` (M2).
    #[inline(always)]
    fn whole(&mut self, limit: f64) -> f64 {
        match limit as u32 {
            0 => 0.0,
            u32::MAX => truncated(self.uniform() * truncated(limit)),
            sides => f64::from(self.roll(sides) - 1),
        }
    }

    /// `U(limit)`: a number below `limit`, in millionths (M3).
    #[inline(always)]
    fn real(&mut self, limit: f64) -> f64 {
        self.whole(limit * 1e6) / 1e6
    }

    /// `U(100)`, to compare with a chance. Steps of a millionth would move the odds by under 10⁻⁸.
    #[inline(always)]
    fn percent(&mut self) -> f64 {
        self.uniform() * 100.0
    }

    /// A weighted pick (M4); `None` if the weights are all 0.
    #[inline(always)]
    fn pick<T>(&mut self, mut choices: impl Iterator<Item = (T, u32)> + Clone) -> Option<T> {
        let total: i64 = choices.clone().map(|(_, weight)| i64::from(weight)).sum();
        let mut left = self.whole(total as f64) as i64;
        choices.find_map(|(choice, weight)| {
            left -= i64::from(weight);
            (left < 0).then_some(choice)
        })
    }
}

impl<D: Dice> Rolls for D {}

/// As `f64::trunc` within the range of `i64`, which is a library call on plain x86-64.
#[inline(always)]
pub fn truncated(value: f64) -> f64 {
    value as i64 as f64
}

/// One fighter's luck. A stream for each purpose keeps the variants of a scenario paired.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RandomStreams {
    pub aim: Stream,
    pub force: Stream,
    pub pace: Stream,
    pub training: Stream,
    /// The off-hand, procs and abilities.
    pub flourish: Stream,
    /// Spawn level and gender, then loot and experience.
    pub fate: Stream,
}

impl RandomStreams {
    pub fn new(battle: BattleId, owner: u64) -> Self {
        let [aim, force, pace, training, flourish, fate] =
            std::array::from_fn(|purpose| Stream::new(battle, owner, purpose as u32));
        Self { aim, force, pace, training, flourish, fate }
    }
}

impl Default for RandomStreams {
    fn default() -> Self {
        Self::new(BattleId { seed: 0, index: 0 }, 0)
    }
}

/// Dice that always fall at one fraction of their range, to enumerate a formula's results.
pub struct Fixed(pub f64);

impl Dice for Fixed {
    fn roll(&mut self, sides: u32) -> u32 {
        (self.uniform() * f64::from(sides)) as u32 + 1
    }

    fn uniform(&mut self) -> f64 {
        self.0.clamp(0.0, 1.0 - f64::EPSILON)
    }
}
