//! What is due when. Timers due at one instant fire in the order in which they were set (M6).

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use warmath_core::Real;

use crate::{FighterId, RoomId};

/// A timer is never removed: its owner remembers the one that it waits for, and ignores the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimerKind {
    Round(FighterId),
    Heartbeat(FighterId),
    Ability(FighterId),
    Revival(FighterId),
    Decay(RoomId),
    /// Of damage or healing over time.
    Tick(FighterId),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timers {
    /// A binary heap. `BinaryHeap` is slower at replacing its first, which every round does.
    #[serde(serialize_with = "in_order", deserialize_with = "as_heap")]
    waiting: Vec<Timer>,
    set: u64,
    /// The first timer is firing. Most set a new one, which takes its place at half the cost.
    #[serde(skip)]
    is_first_spent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Timer {
    /// The bits of a time, which order as the time does since it is not negative.
    #[serde(serialize_with = "as_seconds", deserialize_with = "as_bits")]
    due: u64,
    order: u64,
    alarm: TimerKind,
}

fn sorted(mut timers: Vec<Timer>) -> Vec<Timer> {
    timers.sort_by_key(|timer| (timer.due, timer.order));
    timers
}

fn in_order<S: Serializer>(heap: &[Timer], serializer: S) -> Result<S::Ok, S::Error> {
    sorted(heap.into()).serialize(serializer)
}

/// A sorted list is a heap.
fn as_heap<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Timer>, D::Error> {
    Vec::deserialize(deserializer).map(sorted)
}

fn as_seconds<S: Serializer>(bits: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(f64::from_bits(*bits))
}

fn as_bits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    f64::deserialize(deserializer).map(f64::to_bits)
}

impl Timer {
    #[inline(always)]
    fn is_before(&self, other: &Self) -> bool {
        let key = |timer: &Self| u128::from(timer.due) << 64 | u128::from(timer.order);
        key(self) < key(other)
    }
}

impl Timers {
    /// Returns the timer's number. A negative delay counts as none.
    #[inline(always)]
    pub fn set(&mut self, now: f64, delay: f64, alarm: TimerKind) -> u64 {
        self.set_for(now + 0.0.greater(delay), alarm)
    }

    #[inline(always)]
    pub fn set_for(&mut self, due: f64, alarm: TimerKind) -> u64 {
        self.set += 1;
        let timer = Timer { due: due.to_bits(), order: self.set, alarm };
        if std::mem::take(&mut self.is_first_spent) {
            self.replace_first(timer);
        } else {
            self.insert(timer);
        }
        self.set
    }

    #[inline(always)]
    fn insert(&mut self, timer: Timer) {
        let mut hole = self.waiting.len();
        self.waiting.push(timer);
        while hole > 0 && timer.is_before(&self.waiting[(hole - 1) / 2]) {
            self.waiting[hole] = self.waiting[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        self.waiting[hole] = timer;
    }

    #[inline(always)]
    fn replace_first(&mut self, timer: Timer) {
        let (heap, mut hole) = (&mut self.waiting[..], 0);
        while let Some(left) = heap.get(2 * hole + 1) {
            let is_right = heap.get(2 * hole + 2).is_some_and(|right| right.is_before(left));
            let child = 2 * hole + 1 + usize::from(is_right);
            if timer.is_before(&heap[child]) {
                break;
            }
            heap[hole] = heap[child];
            hole = child;
        }
        heap[hole] = timer;
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
        self.set = 0;
    }

    /// The number that the next timer will have.
    pub fn next_number(&self) -> u64 {
        self.set + 1
    }

    #[inline(always)]
    pub fn next_due(&self) -> Option<f64> {
        self.waiting.first().map(|timer| f64::from_bits(timer.due))
    }

    /// The time, number and alarm of the first timer. [`Timers::settle`] must follow.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(f64, u64, TimerKind)> {
        let timer = self.waiting.first()?;
        self.is_first_spent = true;
        Some((f64::from_bits(timer.due), timer.order, timer.alarm))
    }

    /// Removes the timer that has fired, unless a new one has replaced it.
    #[inline(always)]
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_first_spent)
            && let Some(last) = self.waiting.pop()
            && !self.waiting.is_empty()
        {
            self.replace_first(last);
        }
    }
}

#[cfg(test)]
mod tests {
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    #[test]
    fn timers_fire_by_time_and_then_in_the_order_set() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let (mut timers, mut fired) = (Timers::default(), Vec::new());
        let alarm = TimerKind::Decay(RoomId::default());
        (0..40).for_each(|_| _ = timers.set(0.0, dice.roll(9).into(), alarm));
        while let Some((now, order, _)) = timers.take() {
            fired.push((now, order));
            for _ in 1..if now < 50.0 { dice.roll(3) } else { 0 } {
                timers.set(now, (dice.roll(9) - 1).into(), alarm);
            }
            timers.settle();
        }
        assert_eq!(fired.len() as u64, timers.set);
        assert!(fired.len() > 200 && fired.is_sorted());
    }
}
