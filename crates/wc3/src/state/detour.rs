//! What a walker remembers of its way round a crowd.

use serde::{Deserialize, Serialize};

use crate::time::Time;

/// Detours follow this many fixed headings.
pub const HEADINGS: i32 = 16;
/// Enough to go once round a ring of fighters.
const MOST_FRUITLESS_LEGS: u8 = 11;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    /// Nothing is in its way.
    Clear,
    /// Straight at its goal, until something is.
    Closer,
    Sideways,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// 1 to turn left round the crowd, -1 to turn right, 0 while going straight.
    pub side: i8,
    /// Headings between its goal and its course.
    pub winding: i8,
    /// The heading of its goal when it last looked.
    pub goal: u8,
    /// How far that heading has swung in all: a whole turn means that the goal is walled in.
    pub orbit: i8,
    pub legs: u8,
    /// Sideways legs since its target last changed or moved.
    pub fruitless_legs: u8,
    /// Rises with each wait and halves with each leg.
    pub waits: u8,
    pub is_waiting: bool,
    pub rests_until: Time,
}

impl Detour {
    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.side != 0
    }

    /// More than a step round one body.
    #[inline]
    pub fn is_long(&self) -> bool {
        self.is_under_way() && self.legs.saturating_add(self.waits) > 1
    }

    pub fn is_resting(&self, now: Time) -> bool {
        self.is_waiting && now < self.rests_until
    }

    pub fn is_hopeless(&self) -> bool {
        self.fruitless_legs > MOST_FRUITLESS_LEGS
            || i32::from(self.orbit).abs() >= HEADINGS
            || i32::from(self.winding) >= HEADINGS
    }

    /// Its goal has changed, or the crowd round it.
    #[inline]
    pub fn take_heart(&mut self) {
        if self.is_hopeless() {
            *self = Self {
                is_waiting: self.is_waiting,
                rests_until: self.rests_until,
                ..Self::default()
            };
        }
        self.fruitless_legs = 0;
    }

    /// Notes that a leg starts.
    #[inline]
    pub fn advance(&mut self, progress: Progress, has_target: bool) {
        let moving = Self {
            waits: if self.is_under_way() { self.waits.min(8) / 2 } else { 0 },
            is_waiting: false,
            ..*self
        };
        *self = match progress {
            Progress::Clear => Self { fruitless_legs: self.fruitless_legs, ..Self::default() },
            Progress::Closer if self.is_hopeless() => moving,
            Progress::Closer => Self { winding: 0, ..moving },
            Progress::Sideways => Self {
                legs: self.legs.saturating_add(1),
                fruitless_legs: self.fruitless_legs + u8::from(has_target),
                ..moving
            },
        };
    }
}
