//! What is due when. Timers due at one instant fire in the order in which they were set (M6).

mod calendar;

use calendar::Calendar;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use warmath_core::Real;

use crate::{FighterId, RoomId};

/// With more timers than this, the later ones wait in a calendar.
const CROWD: usize = 48;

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
#[serde(from = "Stored", into = "Stored")]
pub struct Timers {
    /// A binary heap of the soonest, which is empty only if the calendar is too. `BinaryHeap` is slower at
    /// replacing its first, which every round does.
    waiting: Vec<Timer>,
    later: Calendar,
    set: u64,
    /// The first timer is firing. Most set a new one, which takes its place at half the cost.
    is_first_spent: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Timers")]
struct Stored {
    waiting: Vec<Timer>,
    set: u64,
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

impl From<Timers> for Stored {
    fn from(Timers { mut waiting, later, set, .. }: Timers) -> Self {
        waiting.extend(later.timers());
        Self { waiting: sorted(waiting), set }
    }
}

/// A sorted list is a heap.
impl From<Stored> for Timers {
    fn from(Stored { waiting, set }: Stored) -> Self {
        Self { waiting: sorted(waiting), set, ..Self::default() }
    }
}

fn as_seconds<S: Serializer>(bits: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(f64::from_bits(*bits))
}

fn as_bits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    f64::deserialize(deserializer).map(f64::to_bits)
}

impl Timer {
    #[inline(always)]
    fn time(&self) -> f64 {
        f64::from_bits(self.due)
    }

    #[inline(always)]
    fn is_before(&self, other: &Self) -> bool {
        let key = |timer: &Self| u128::from(timer.due) << 64 | u128::from(timer.order);
        key(self) < key(other)
    }
}

#[inline(always)]
fn insert(heap: &mut Vec<Timer>, timer: Timer) {
    let mut hole = heap.len();
    heap.push(timer);
    while hole > 0 && timer.is_before(&heap[(hole - 1) / 2]) {
        heap[hole] = heap[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap[hole] = timer;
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
        if self.later.keep(timer) {
            return self.set;
        }
        if std::mem::take(&mut self.is_first_spent) {
            self.replace_first(timer);
        } else {
            insert(&mut self.waiting, timer);
        }
        self.set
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
        self.later.close();
        self.set = 0;
    }

    /// The number that the next timer will have.
    pub fn next_number(&self) -> u64 {
        self.set + 1
    }

    #[inline(always)]
    pub fn next_due(&self) -> Option<f64> {
        self.waiting.first().map(Timer::time)
    }

    /// The time, number and alarm of the first timer. [`Timers::settle`] must follow.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(f64, u64, TimerKind)> {
        let timer = self.waiting.first()?;
        self.is_first_spent = true;
        Some((timer.time(), timer.order, timer.alarm))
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
        if self.waiting.is_empty() || self.waiting.len() > CROWD + 2 * self.later.capacity {
            self.restock();
        }
    }

    /// Brings in the next day's timers, or lays the calendar out afresh if it no longer suits their number.
    #[inline(never)]
    fn restock(&mut self) {
        let Self { waiting, later, .. } = self;
        let is_suited = (later.capacity / 3..later.capacity * 3).contains(&later.count);
        if waiting.is_empty() && is_suited && later.turn(|timer| insert(waiting, timer)) {
            return;
        }
        let all: Vec<_> = waiting.drain(..).chain(later.timers()).collect();
        match all.iter().map(|timer| timer.due).min() {
            Some(first) if all.len() > CROWD => later.open(all.len(), f64::from_bits(first)),
            _ => later.close(),
        }
        all.into_iter()
            .filter(|&timer| !later.keep(timer))
            .for_each(|timer| insert(waiting, timer));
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

    #[test]
    fn a_crowd_that_swells_pauses_and_dwindles_keeps_that_order_and_saves_whole() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let (mut timers, mut fired, mut largest) = (Timers::default(), Vec::new(), 0);
        let alarm = TimerKind::Decay(RoomId::default());
        (0..100).for_each(|_| _ = timers.set(0.0, 2.0, alarm));
        while let Some((now, order, _)) = timers.take() {
            fired.push((now, order));
            let more = if now < 20.0 { 2 } else { u32::from(dice.chance(0.9)) };
            for _ in 0..more {
                let delay =
                    [0.0, 20.0, 5000.0, 9.0 * dice.uniform()][dice.roll(12).min(4) as usize - 1];
                timers.set(now, delay, alarm);
            }
            timers.settle();
            largest = largest.max(timers.later.capacity);
            if dice.chance(0.0005) {
                timers = Stored::from(timers).into();
            }
        }
        assert_eq!(fired.len() as u64, timers.set);
        assert!(fired.is_sorted());
        assert!(largest > 1000, "{largest}");
    }
}
