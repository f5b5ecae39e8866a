//! Each unit has one timer. A tournament tree finds the earliest without a branch.
//!
//! Units that swing at the same rate keep their order from round to round, so they wait in a ring.

use serde::{Deserialize, Serialize};

use crate::id::{Id, UnitId};
use crate::time::Time;

/// When a unit acts: by time, then by its rank, which is drawn for each battle so that no side goes first (W51).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "StoredTurn", into = "StoredTurn")]
pub(crate) struct Turn(u64);

#[derive(Serialize, Deserialize)]
struct StoredTurn {
    time: Time,
    rank: u16,
    unit: u16,
}

impl From<Turn> for StoredTurn {
    fn from(turn: Turn) -> Self {
        Self { time: turn.time(), rank: (turn.0 >> 16) as u16, unit: turn.unit().0 }
    }
}

impl From<StoredTurn> for Turn {
    fn from(StoredTurn { time, rank, unit }: StoredTurn) -> Self {
        Self::new(time, rank, UnitId(unit))
    }
}

impl Turn {
    const LAST: Self = Self(u64::MAX);

    #[inline]
    pub fn new(time: Time, rank: u16, unit: UnitId) -> Self {
        Self(u64::from(time) << 32 | u64::from(rank) << 16 | u64::from(unit.0))
    }

    /// Before every unit's turn at `time`.
    pub fn opening(time: Time) -> Self {
        Self(u64::from(time) << 32)
    }

    /// After every unit's turn at `time`.
    pub fn closing(time: Time) -> Self {
        Self(Self::opening(time).0 | u64::from(u32::MAX))
    }

    #[inline]
    pub fn later_by(self, ticks: Time) -> Self {
        Self(self.0 + Self::opening(ticks).0)
    }

    #[inline]
    pub fn time(self) -> Time {
        (self.0 >> 32) as Time
    }

    #[inline]
    pub fn unit(self) -> UnitId {
        UnitId(self.0 as u16)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    /// Node 1 is the root, and the second half are the leaves.
    tree: Vec<Turn>,
    /// Each unit's place in the round. Its turn there is `LAST` while its turn is in the tree.
    round: Vec<Link>,
    /// The earliest turn in the round, or `LAST`.
    front: Turn,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    turn: Turn,
    previous: UnitId,
    next: UnitId,
}

impl Timers {
    pub fn refill(&mut self, turns: impl ExactSizeIterator<Item = Turn>) {
        let (tree, leaves) = (&mut self.tree, turns.len().next_power_of_two());
        tree.clear();
        tree.resize(leaves, Turn::LAST);
        tree.extend(turns);
        tree.resize(2 * leaves, Turn::LAST);
        for node in (1..leaves).rev() {
            tree[node] = tree[2 * node].min(tree[2 * node + 1]);
        }
        self.round.clear();
        self.round.resize(leaves, Link { turn: Turn::LAST, previous: UnitId(0), next: UnitId(0) });
        self.front = Turn::LAST;
    }

    pub fn has_room_for(&self, unit: UnitId) -> bool {
        unit.index() < self.round.len()
    }

    #[inline(always)]
    pub fn first(&self) -> Turn {
        self.tree[1].min(self.front)
    }

    #[inline(always)]
    pub fn set(&mut self, turn: Turn) {
        if self.round[turn.unit().index()].turn != Turn::LAST {
            self.leave_round(turn.unit());
        }
        self.set_leaf(turn.unit(), turn);
    }

    /// `set`, for the unit whose turn it is, if it will do the same thing again.
    ///
    /// Returns the first turn, if that is a repeat too.
    #[inline(always)]
    pub fn repeat(&mut self, turn: Turn) -> Option<Turn> {
        let round = self.round.as_mut_slice();
        let Link { turn: old, previous, next } = round[turn.unit().index()];
        if old != Turn::LAST && round[previous.index()].turn < turn {
            round[turn.unit().index()].turn = turn;
            self.front = round[next.index()].turn;
        } else {
            self.join_round(turn);
        }
        Some(self.front).filter(|&front| front < self.tree[1])
    }

    #[inline(never)]
    fn join_round(&mut self, turn: Turn) {
        let (unit, first) = (turn.unit(), self.front.unit());
        if self.front == Turn::LAST {
            (self.round[unit.index()], self.front) =
                (Link { turn, previous: unit, next: unit }, turn);
        } else {
            let last = self.round[first.index()].previous;
            if self.round[last.index()].turn > turn {
                return self.set(turn);
            }
            self.round[unit.index()] = Link { turn, previous: last, next: first };
            self.round[last.index()].next = unit;
            self.round[first.index()].previous = unit;
        }
        self.set_leaf(unit, Turn::LAST);
    }

    #[inline(never)]
    fn leave_round(&mut self, unit: UnitId) {
        let Link { turn, previous, next } = self.round[unit.index()];
        self.round[unit.index()].turn = Turn::LAST;
        self.round[previous.index()].next = next;
        self.round[next.index()].previous = previous;
        if turn == self.front {
            self.front = self.round[next.index()].turn;
        }
    }

    #[inline(never)]
    fn set_leaf(&mut self, unit: UnitId, turn: Turn) {
        let tree = self.tree.as_mut_slice();
        let (mut node, Turn(mut winner)) = (tree.len() / 2 + unit.index(), turn);
        while node > 1 {
            tree[node] = Turn(winner);
            winner = winner.min(tree[node ^ 1].0);
            node /= 2;
        }
        tree[1] = Turn(winner);
    }
}

#[cfg(test)]
mod tests {
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    #[test]
    fn the_first_turn_is_always_the_earliest() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        for units in [1, 2, 4, 5, 17, 70] {
            let mut turns: Vec<_> =
                (0..units).map(|unit| Turn::new(dice.roll(100), 0, UnitId(unit))).collect();
            let mut timers = Timers::default();
            timers.refill(turns.iter().copied());
            for _ in 0..2000 {
                let first = timers.first();
                assert_eq!(Some(&first), turns.iter().min());
                let unit = if dice.chance(0.8) {
                    first.unit()
                } else {
                    UnitId(dice.roll(units.into()) as u16 - 1)
                };
                turns[unit.index()] = Turn::new(
                    first.time() + if dice.chance(0.8) { 100 } else { dice.roll(150) },
                    0,
                    unit,
                );
                if unit == first.unit() {
                    timers.repeat(turns[unit.index()]);
                } else {
                    timers.set(turns[unit.index()]);
                }
            }
        }
    }
}
