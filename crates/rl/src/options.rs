use serde::Deserialize;
use warmath_core::{Checker, Path, Problem, Problems};

/// How a scenario becomes a learning task.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// How many battles are played side by side.
    pub battles: u32,
    /// The sides whose units are agents, or `None` for all. The others follow their tactics.
    pub sides: Option<Vec<usize>>,
    /// Game time between two decisions.
    pub step_seconds: f64,
    /// A battle is truncated after this many steps.
    pub max_steps: u32,
    /// An agent neither sees nor targets units further away than this. By default it sees all.
    pub sight: Option<f32>,
    /// Paid on top of the reward for damage, which adds up to 1 at most.
    pub win_reward: f32,
    /// Whether agents cast spells as actions, and no longer by the built-in rules.
    pub casts: bool,
    /// Whether a battle that ends is replaced at once by the next. Otherwise it idles.
    pub auto_reset: bool,
    /// By default, one for each core. No result depends on it.
    pub threads: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            battles: 1,
            sides: Some(vec![0]),
            step_seconds: 0.5,
            max_steps: 600,
            sight: None,
            win_reward: 1.0,
            casts: false,
            auto_reset: true,
            threads: None,
        }
    }
}

impl Options {
    /// For a scenario of this many `sides`.
    pub(crate) fn check(&self, sides: usize) -> Result<(), Problems> {
        let (mut checker, path) = (Checker::default(), Path::default());
        checker.within(&path, "battles", self.battles, 1..=1 << 20);
        checker.within(&path, "step_seconds", self.step_seconds, 0.01..=60.0);
        checker.within(&path, "max_steps", self.max_steps, 1..=u32::MAX);
        checker.within(&path, "sight", self.sight.unwrap_or(1.0), 1.0..=1e6);
        checker.within(&path, "win_reward", self.win_reward, -1e6..=1e6);
        checker.within(&path, "threads", self.threads.unwrap_or(1), 1..=1024);
        for &side in self.sides.iter().flatten() {
            checker.within(&path, "sides", side, 0..=sides - 1);
        }
        if self.sides.as_ref().is_some_and(Vec::is_empty) {
            checker.report(Problem::new("`sides` names no side to learn").at("sides"));
        }
        checker.verdict()
    }

    pub fn learns(&self, side: usize) -> bool {
        self.sides.as_ref().is_none_or(|sides| sides.contains(&side))
    }
}
