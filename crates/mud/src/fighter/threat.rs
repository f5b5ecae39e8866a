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

    /// Ties go to the earliest entry.
    pub fn lowest(&self) -> Option<&Enemy> {
        self.foes.iter().reduce(|best, foe| if foe.threat < best.threat { foe } else { best })
    }

    #[inline(always)]
    pub(crate) fn holds(&self, body: u64) -> bool {
        self.foes.iter().any(|foe| foe.body == body)
    }

    /// The entry for a fighter's present life.
    #[inline(always)]
    fn entry(&mut self, foe: &Enemy) -> Option<&mut Enemy> {
        if self.foes.len() > SHORT {
            return self.look_up(foe);
        }
        self.foes.iter_mut().find(|entry| entry.body == foe.body)
    }

    #[cold]
    fn look_up(&mut self, foe: &Enemy) -> Option<&mut Enemy> {
        for (position, entry) in self.foes.iter().enumerate().skip(self.indexed) {
            let slot = entry.id.slot as usize;
            self.positions.resize(self.positions.len().max(slot + 1), 0);
            self.positions[slot] = position as u32;
        }
        self.indexed = self.foes.len();
        let position = *self.positions.get(foe.id.slot as usize)?;
        self.foes.get_mut(position as usize).filter(|entry| entry.body == foe.body)
    }

    /// False if it is there already.
    #[inline]
    pub(crate) fn enter(&mut self, foe: Enemy) -> bool {
        let is_new = self.entry(&foe).is_none();
        if is_new {
            self.foes.push(foe);
        }
        is_new
    }

    /// The entry's new threat, or `None` if there is no entry.
    #[inline(always)]
    pub(crate) fn raise(&mut self, foe: &Enemy, amount: f64) -> Option<f64> {
        let entry = self.entry(foe)?;
        entry.threat += amount;
        Some(entry.threat)
    }

    /// Adds to the entry, which starts at 0 if it is new, and returns its threat.
    #[inline(always)]
    pub(crate) fn credit(&mut self, foe: Enemy, amount: f64) -> f64 {
        self.raise(&foe, amount).unwrap_or_else(|| {
            self.foes.push(Enemy { threat: amount, ..foe });
            amount
        })
    }

    #[inline]
    pub(crate) fn retain(&mut self, stays: impl FnMut(&Enemy) -> bool) {
        self.foes.retain(stays);
        self.indexed = 0;
    }

    /// A copy that takes over the memory of `old`.
    #[inline(always)]
    pub(super) fn clone_reusing(&self, old: &mut Self) -> Self {
        let positions = std::mem::take(&mut old.positions);
        Self { foes: clone_reusing(&self.foes, &mut old.foes), positions, indexed: 0 }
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
            longest = longest.max(table.foes.len());
            if dice.chance(0.02) {
                table.retain(|_| dice.chance(0.6));
            }
        }
        assert!(longest > 3 * SHORT);
    }
}
