//! Skills and how they train (M19 to M25).

use serde::{Deserialize, Serialize};
use warmath_core::Real;
use warmath_core::dice::Dice;

use super::{BoonTarget, Fighter, clone_reusing};
use crate::book::{Book, SkillId};
use crate::roll::Rolls;

/// The stored value of each skill that a fighter holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SkillLevels {
    levels: Vec<Level>,
    /// Uses whose training is put off: see [`Fighter::defer_training`].
    #[serde(skip)]
    put_off: Vec<SkillId>,
    /// How many uses may be put off.
    #[serde(skip)]
    slack: usize,
}

/// A stored value beside its whole part, which every swing reads.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Option<f64>", into = "Option<f64>")]
struct Level {
    stored: Option<f64>,
    whole: f64,
}

impl From<Option<f64>> for Level {
    #[inline]
    fn from(stored: Option<f64>) -> Self {
        Self { stored, whole: f64::from(stored.unwrap_or(0.0) as u32) }
    }
}

impl From<Level> for Option<f64> {
    fn from(level: Level) -> Self {
        level.stored
    }
}

/// One use of a skill adds less than this (M24).
const MOST_GAINED: f64 = 0.01;

/// What came of using a skill, where the fighter is told.
pub(crate) enum SkillGain {
    Learned,
    Rose(SkillId),
}

impl SkillLevels {
    #[inline(always)]
    pub fn stored(&self, skill: SkillId) -> Option<f64> {
        self.levels.get(skill.0 as usize)?.stored
    }

    /// The percent of the way to the next level (M24).
    pub fn progress(&self, skill: SkillId) -> u32 {
        self.stored(skill).map_or(0, |stored| (stored.fract() * 100.0) as u32)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SkillId, f64)> {
        (0..).zip(&self.levels).filter_map(|(index, level)| Some((SkillId(index), level.stored?)))
    }

    /// Creates the skill and its ancestors where they are missing (M20). False if `level` is below 1.
    pub(crate) fn add(&mut self, book: &Book, skill: SkillId, level: f64) -> bool {
        let is_allowed = level >= 1.0;
        if is_allowed {
            // A node is entered in the book after its ancestors, so this makes room for them too.
            self.levels.resize(self.levels.len().max(skill.0 as usize + 1), Level::default());
            for &node in &book[skill].lineage {
                let (held, new) = (self.stored(node), if node == skill { level } else { 1.0 });
                self.levels[node.0 as usize] = held.or(Some(new)).into();
            }
        }
        is_allowed
    }

    /// False if the skill is not held or `level` is below 1 (M20).
    pub(crate) fn set(&mut self, skill: SkillId, level: f64) -> bool {
        self.held(skill).filter(|_| level >= 1.0).map(|held| *held = Some(level).into()).is_some()
    }

    fn held(&mut self, skill: SkillId) -> Option<&mut Level> {
        self.levels.get_mut(skill.0 as usize).filter(|level| level.stored.is_some())
    }

    /// A copy that takes over the memory of `old`.
    pub(super) fn clone_reusing(&self, old: &mut Self) -> Self {
        let levels = clone_reusing(&self.levels, &mut old.levels);
        Self { levels, put_off: clone_reusing(&[], &mut old.put_off), slack: 0 }
    }
}

impl Fighter {
    /// `S`, which the formulas read (M21).
    #[inline(always)]
    pub fn skill_level(&self, skill: SkillId) -> f64 {
        match self.skills.levels.get(skill.0 as usize) {
            Some(level) if self.boons.held.is_empty() => level.whole,
            Some(&Level { stored: Some(_), whole }) => {
                whole + self.boons.net(BoonTarget::Skill(skill))
            }
            _ => 0.0,
        }
    }

    /// M22.
    pub fn skill_rating(&self, skill: SkillId) -> f64 {
        if self.is_player { self.skills.stored(skill).unwrap_or(0.0) } else { 3.0 * self.level }
    }

    /// M23, M120.
    #[inline(always)]
    pub(crate) fn train(&mut self, book: &Book, skill: SkillId) -> Option<SkillGain> {
        if (self.is_player || book.settings.is_later()) && self.skills.stored(skill).is_none() {
            self.skills.add(book, skill, 1.0);
            return Some(SkillGain::Learned);
        }
        if self.skills.put_off.len() < self.skills.slack {
            self.skills.put_off.push(skill);
            return None;
        }
        if self.skills.levels.is_empty() {
            return None;
        }
        if !self.skills.put_off.is_empty() {
            self.catch_up(book);
        }
        self.practise(book, skill)
    }

    #[inline(always)]
    fn practise(&mut self, book: &Book, skill: SkillId) -> Option<SkillGain> {
        if self.luck.training.percent() < 20.0 { self.improve(book, skill) } else { None }
    }

    /// M24.
    fn improve(&mut self, book: &Book, skill: SkillId) -> Option<SkillGain> {
        // Weights that grow with depth sum to triangular numbers, so a root finds the pick.
        let lineage = &book[skill].lineage;
        let depth = lineage.len() as u32;
        let roll = self.luck.training.roll(depth * (depth + 1) / 2);
        let node = lineage[((8 * roll - 7).isqrt() as usize - 1) / 2];
        let level = self.skills.held(node)?;
        let before = level.whole;
        *level = level.stored.map(|stored| stored + self.luck.training.real(MOST_GAINED)).into();
        (level.whole > before).then_some(SkillGain::Rose(node))
    }

    /// For a battle of which only the outcome is read. Training has its own stream, so it can wait
    /// until a skill might reach a new level, and most fights are over sooner.
    pub(crate) fn defer_training(&mut self) {
        // M44 is the one rule that reads a fraction of a level.
        let is_fraction_read = self.is_player && self.gear.off_hand.is_some();
        let slack = |level: &Level| (level.whole + 1.0 - level.stored.unwrap_or(0.0)) / MOST_GAINED;
        let least = self.skills.levels.iter().map(|level| slack(level) as u32 as usize).min();
        self.skills.slack = least.filter(|_| !is_fraction_read).unwrap_or(0);
    }

    /// Does the training that was put off.
    #[cold]
    fn catch_up(&mut self, book: &Book) {
        for index in 0..self.skills.put_off.len() {
            self.practise(book, self.skills.put_off[index]);
        }
        self.skills.put_off.clear();
        self.skills.slack = 0;
    }

    /// Raises a mob's every skill to `npc_skill_multiplier` times its level (M120).
    #[inline]
    pub(crate) fn derive_skills(&mut self, book: &Book) {
        let least = book.settings.npc_skill_multiplier * self.level;
        if least > 0.0 && !self.is_player {
            self.skills.levels.resize(book.skills.len(), Level::default());
            for held in &mut self.skills.levels {
                *held = Some(least.greater(held.stored.unwrap_or(0.0))).into();
            }
        }
    }

    /// A mob's skills start afresh (M25, M120).
    pub(crate) fn set_level(&mut self, book: &Book, level: f64) {
        self.level = level;
        if !self.is_player {
            self.catch_up(book);
            let is_seeded = book.settings.is_later() && book.settings.npc_skill_multiplier == 0.0;
            for held in &mut self.skills.levels {
                let afresh =
                    |_| if is_seeded { 3.0 * level } else { self.luck.training.real(MOST_GAINED) };
                *held = held.stored.map(afresh).into();
            }
            self.derive_skills(book);
        }
    }
}
