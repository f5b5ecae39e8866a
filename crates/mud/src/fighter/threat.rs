//! The tables from enemy to threat (M34, M59 to M61).

use serde::{Deserialize, Serialize};

use super::{FighterId, clone_reusing};

/// A table of up to this many is quicker to read through than to index.
const SHORT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enemy {
    pub id: FighterId,
    /// The life of that fighter which this entry is about.
    pub(crate) body: u64,
    pub threat: f64,
}

/// In the order in which the enemies entered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Threats {
    foes: Vec<Enemy>,
    /// For a long table: where the latest entry about each slot is, among the first `indexed`.
    #[serde(skip)]
    positions: Vec<u32>,
    #[serde(skip)]
    indexed: usize,
    /// For a long table: where the highest threat is, if that is known.
    #[serde(skip)]
    top: Option<usize>,
}

impl Threats {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.foes.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Enemy> {
        self.foes.iter()
    }

    /// The threat of a fighter's latest life.
    pub fn of(&self, id: FighterId) -> Option<f64> {
        self.foes.iter().rfind(|foe| foe.id == id).map(|foe| foe.threat)
    }

    /// Ties go to the earliest entry.
    #[inline(always)]
    pub fn highest(&self) -> Option<&Enemy> {
        self.foes.iter().reduce(|best, foe| if foe.threat > best.threat { foe } else { best })
    }

    /// The same, for a table that may be long and asked again.
    #[inline(always)]
    pub(crate) fn find_highest(&mut self) -> Option<&Enemy> {
        if self.foes.len() <= SHORT {
            return self.highest();
        }
        if self.top.is_none() {
            self.top = (0..self.foes.len()).reduce(|best, other| self.higher(best, other));
        }
        self.foes.get(self.top?)
    }

    fn higher(&self, first: usize, second: usize) -> usize {
        let (early, late) = (first.min(second), first.max(second));
        if self.foes[late].threat > self.foes[early].threat { late } else { early }
    }

    /// Ties go to the earliest entry.
    pub fn lowest(&self) -> Option<&Enemy> {
        self.foes.iter().reduce(|best, foe| if foe.threat < best.threat { foe } else { best })
    }

    #[inline(always)]
    pub(crate) fn holds(&self, body: u64) -> bool {
        self.foes.iter().any(|foe| foe.body == body)
    }

    /// Where the entry for a fighter's present life is.
    #[inline(always)]
    fn position(&mut self, foe: &Enemy) -> Option<usize> {
        if self.foes.len() > SHORT {
            return self.look_up(foe);
        }
        self.foes.iter().position(|entry| entry.body == foe.body)
    }

    #[cold]
    fn look_up(&mut self, foe: &Enemy) -> Option<usize> {
        for (position, entry) in self.foes.iter().enumerate().skip(self.indexed) {
            let slot = entry.id.slot as usize;
            self.positions.resize(self.positions.len().max(slot + 1), 0);
            self.positions[slot] = position as u32;
        }
        self.indexed = self.foes.len();
        let position = *self.positions.get(foe.id.slot as usize)? as usize;
        (self.foes.get(position)?.body == foe.body).then_some(position)
    }

    /// False if it is there already.
    #[inline]
    pub(crate) fn enter(&mut self, foe: Enemy) -> bool {
        let is_new = self.position(&foe).is_none();
        if is_new {
            self.foes.push(foe);
            self.top = None;
        }
        is_new
    }

    /// The entry's new threat, or `None` if there is no entry.
    #[inline(always)]
    pub(crate) fn raise(&mut self, foe: &Enemy, amount: f64) -> Option<f64> {
        let position = self.position(foe)?;
        self.foes[position].threat += amount;
        if let Some(top) = self.top {
            self.top = (amount >= 0.0).then(|| self.higher(top, position));
        }
        Some(self.foes[position].threat)
    }

    /// Adds to the entry, which starts at 0 if it is new, and returns its threat.
    #[inline(always)]
    pub(crate) fn credit(&mut self, foe: Enemy, amount: f64) -> f64 {
        self.raise(&foe, amount).unwrap_or_else(|| {
            self.foes.push(Enemy { threat: amount, ..foe });
            self.top = None;
            amount
        })
    }

    #[inline]
    pub(crate) fn retain(&mut self, stays: impl FnMut(&Enemy) -> bool) {
        self.foes.retain(stays);
        (self.indexed, self.top) = (0, None);
    }

    /// A copy that takes over the memory of `old`.
    #[inline(always)]
    pub(super) fn clone_reusing(&self, old: &mut Self) -> Self {
        let positions = std::mem::take(&mut old.positions);
        Self { foes: clone_reusing(&self.foes, &mut old.foes), positions, indexed: 0, top: None }
    }
}

#[cfg(test)]
mod tests {
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    #[test]
    fn a_long_table_finds_what_reading_it_through_would() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let (mut table, mut lives, mut longest) = (Threats::default(), [0; 60], 0);
        for _ in 0..5000 {
            let slot = dice.roll(60) - 1;
            let life = &mut lives[slot as usize];
            *life += u32::from(dice.chance(0.1));
            let (id, body) = (FighterId { slot, generation: *life }, (*life * 60 + slot).into());
            let is_held = table.holds(body);
            assert_eq!(table.enter(Enemy { id, body, threat: 1.0 }), !is_held);
            for _ in 0..3 {
                let foe = table.foes[dice.roll(table.foes.len() as u32) as usize - 1];
                table.raise(&foe, f64::from(dice.roll(9)) - 2.0);
                assert_eq!(table.find_highest().copied(), table.highest().copied());
            }
            longest = longest.max(table.foes.len());
            if dice.chance(0.02) {
                table.retain(|_| dice.chance(0.6));
            }
        }
        assert!(longest > 3 * SHORT);
    }
}
