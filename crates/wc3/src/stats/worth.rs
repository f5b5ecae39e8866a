//! How a unit ranks as a target (W46): one bit for each question, the weightiest highest.

use super::Stats;
use crate::definition::{DefenseType, Targets};
use crate::spellbook::Status;

// The gaps are for the questions that only creeps ask (W47).
pub const MINDS_ITS_OWN: u32 = 1 << 20;
pub const ARMED: u32 = 1 << 19;
pub const UNFORTIFIED: u32 = 1 << 11;
pub const MOBILE: u32 = 1 << 10;
pub const THREATENS: u32 = 1 << 8;
pub const IN_RANGE: u32 = 1 << 7;
pub const CURRENT: u32 = 1 << 4;
pub const ATTACKS_ME: u32 = 1 << 3;
pub const ATTACKS_US: u32 = 1 << 2;
pub const BOTH_HEROES: u32 = 1 << 1;
pub const WORTHIEST: u32 = MINDS_ITS_OWN | ARMED | UNFORTIFIED | MOBILE | THREATENS;

/// The answers to the questions that depend only on the two units' figures.
#[inline]
pub fn worth(scanner: &Stats, candidate: &Stats) -> u32 {
    // If immunity counted here, it would turn a unit away from the very casters that it is safe from.
    let as_target = (scanner.description | Targets::ENEMY) - Targets::SPELL_IMMUNE;
    let threatens = candidate.weapon_for(as_target).is_some();
    candidate.worth & (scanner.worth | !BOTH_HEROES) | score_of([(THREATENS, threatens)])
}

/// The answers that depend on a candidate's figures alone.
pub(super) fn own_worth(stats: &Stats) -> u32 {
    score_of([
        (ARMED, stats.is_armed() && !stats.status.intersects(Status::DISARMED | Status::ETHEREAL)),
        (UNFORTIFIED, stats.protection.defense != DefenseType::Fort),
        (MOBILE, stats.speed > 0.0 || stats.is(Targets::WARD)),
        (BOTH_HEROES, stats.is(Targets::HERO)),
    ])
}

#[inline]
pub fn score_of<const N: usize>(answers: [(u32, bool); N]) -> u32 {
    answers.into_iter().fold(0, |score, (question, yes)| score | (question * u32::from(yes)))
}
