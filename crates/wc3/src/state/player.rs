//! What the `micro` and `search` players remember between their turns.

use serde::{Deserialize, Serialize};

use crate::time::Time;

/// How a unit is handled. `micro` keeps to the usual style, and `search` chooses among them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Style {
    #[default]
    Usual,
    /// Never gives ground.
    Firm,
    /// Pulls back sooner.
    Wary,
    /// Walks further for a better target.
    Diving,
    /// Steps toward its target between shots.
    Pressing,
    /// Steps back between shots, and lets the enemy come.
    Yielding,
    /// Walks away from the enemy.
    Withdrawing,
}

impl Style {
    pub const ALL: [Self; 7] = [
        Self::Usual,
        Self::Firm,
        Self::Wary,
        Self::Diving,
        Self::Pressing,
        Self::Yielding,
        Self::Withdrawing,
    ];
}

/// The last time that a side got clearly further with its enemies.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Headway {
    pub gained_at: Time,
    /// The share of their life that they had lost by then.
    pub life_taken: f64,
}
