//! Where a crowd's timers wait until their day comes, so that the heap stays as small as a duel's.

use super::Timer;

/// The end of a day's list.
const NONE: u32 = u32::MAX;
/// Seconds that a lap of the ring lasts at least, which is more than most rounds wait.
const LAP: usize = 4;

/// A calendar queue. Time is cut into short days, and days a lap of the ring apart share a list.
///
/// A second has as many days as there are timers. Few days then hold more than one, which keeps branches
/// predictable, and a bit for each list skips the empty ones.
#[derive(Clone, Debug, Default)]
pub struct Calendar {
    /// The number of timers that it was laid out for; 0 while it is closed.
    pub capacity: usize,
    pub count: usize,
    days_per_second: f64,
    /// Its timers are all due after this day.
    today: u64,
    /// The first entry of each list.
    ring: Vec<u32>,
    /// A bit for each list that has entries.
    filled: Vec<u64>,
    /// Each with the next of its list.
    entries: Vec<(Timer, u32)>,
    free: Vec<u32>,
}

impl Calendar {
    /// Empty, with the day of `now` begun.
    pub fn open(&mut self, capacity: usize, now: f64) {
        self.close();
        (self.capacity, self.days_per_second) = (capacity, capacity as f64);
        self.today = self.day_of(now);
        self.filled.resize((LAP * capacity).div_ceil(64).next_power_of_two(), 0);
        self.ring.resize(64 * self.filled.len(), NONE);
    }

    pub fn close(&mut self) {
        (self.capacity, self.count) = (0, 0);
        self.ring.clear();
        self.filled.clear();
        self.entries.clear();
        self.free.clear();
    }

    #[inline(always)]
    fn day_of(&self, time: f64) -> u64 {
        (time * self.days_per_second) as i64 as u64
    }

    #[inline(always)]
    fn list_of(&self, day: u64) -> usize {
        (day & (self.ring.len() as u64 - 1)) as usize
    }

    /// False if it is closed, or the timer is due today.
    #[inline(always)]
    pub fn keep(&mut self, timer: Timer) -> bool {
        self.capacity > 0 && self.keep_if_later(timer)
    }

    fn keep_if_later(&mut self, timer: Timer) -> bool {
        let day = self.day_of(timer.time());
        if day <= self.today {
            return false;
        }
        let (list, index) =
            (self.list_of(day), self.free.pop().unwrap_or(self.entries.len() as u32));
        let entry = (timer, std::mem::replace(&mut self.ring[list], index));
        match self.entries.get_mut(index as usize) {
            Some(free) => *free = entry,
            None => self.entries.push(entry),
        }
        self.filled[list / 64] |= 1 << (list % 64);
        self.count += 1;
        true
    }

    /// Moves on to the next day that has timers, and hands them over. False if many laps have none.
    #[inline]
    pub fn turn(&mut self, mut take: impl FnMut(Timer)) -> bool {
        let (before, last_day) = (self.count, self.today + 8 * self.ring.len() as u64);
        while self.today < last_day {
            let next = self.list_of(self.today + 1);
            let ahead = self.filled[next / 64] >> (next % 64);
            if ahead == 0 {
                self.today += 64 - next as u64 % 64;
                continue;
            }
            self.today += 1 + u64::from(ahead.trailing_zeros());
            let list = self.list_of(self.today);
            let mut index = std::mem::replace(&mut self.ring[list], NONE);
            while let Some(&(timer, next)) = self.entries.get(index as usize) {
                if self.day_of(timer.time()) == self.today {
                    self.free.push(index);
                    self.count -= 1;
                    take(timer);
                } else {
                    self.entries[index as usize].1 = std::mem::replace(&mut self.ring[list], index);
                }
                index = next;
            }
            self.filled[list / 64] &= !(u64::from(self.ring[list] == NONE) << (list % 64));
            if self.count < before {
                return true;
            }
        }
        false
    }

    pub fn timers(&self) -> impl Iterator<Item = Timer> {
        let entry = |index: u32| self.entries.get(index as usize);
        let list = move |&first: &u32| std::iter::successors(entry(first), move |it| entry(it.1));
        self.ring.iter().flat_map(list).map(|&(timer, _)| timer)
    }
}
