//! Turning (W52), worked out only when a unit next needs to know where it looks.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::angle::Angle;
use crate::time::Time;

/// Units turn once in this many ticks.
const STEP: Time = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Facing {
    goal: Angle,
    /// What is still to turn at `since`: positive to the left.
    left: i32,
    since: Time,
}

impl Facing {
    pub fn new(goal: Angle) -> Self {
        Self { goal, left: 0, since: 0 }
    }

    /// Without a `rate`, a unit turns at once.
    #[inline(always)]
    pub fn at(&self, now: Time, rate: Option<NonZeroU32>) -> Angle {
        let Some(rate) = rate else { return self.goal };
        let turned = i64::from(now.saturating_sub(self.since) / STEP) * i64::from(rate.get());
        let left = i64::from(self.left) - i64::from(self.left).min(turned).max(-turned);
        Angle(self.goal.0.wrapping_sub(left as i32))
    }

    /// Turns toward `goal` from the time `now`, which may be yet to come, and returns the ticks until it is less
    /// than `tolerance` off.
    ///
    /// Asking again for the same goal changes nothing.
    #[inline(always)]
    pub fn turn(
        &mut self,
        goal: Angle,
        now: Time,
        rate: Option<NonZeroU32>,
        tolerance: u32,
    ) -> Time {
        let Some(step) = rate else {
            *self = Self::new(goal);
            return 0;
        };
        let is_new = goal != self.goal;
        let left = select_unpredictable(is_new, self.at(now, rate).to(goal), self.left);
        *self = Self { goal, left, since: select_unpredictable(is_new, now, self.since) };
        let (excess, is_within) = left.unsigned_abs().overflowing_sub(tolerance);
        let steps = select_unpredictable(is_within, 0, excess / step + 1);
        (self.since + STEP * steps).saturating_sub(now)
    }
}
