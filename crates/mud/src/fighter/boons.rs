//! Boons and curses (M16 to M18).

use serde::{Deserialize, Serialize};

use super::{Vital, clone_reusing};
use crate::book::{SkillId, Word};

/// A boon's class and type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BoonTarget {
    Vital(Vital),
    Skill(SkillId),
    /// A position in [`ATTRIBUTES`](super::ATTRIBUTES).
    Attribute(u8),
}

/// A boon or a curse.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResolvedBoon {
    pub name: Word,
    pub is_curse: bool,
    pub aim: BoonTarget,
    pub amount: i32,
    /// Whole seconds; `None` never expires.
    pub duration: Option<u32>,
}

impl ResolvedBoon {
    /// They have one name and one aim, whatever is left of their durations.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.name, self.aim, self.is_curse) == (other.name, other.aim, other.is_curse)
    }
}

/// A charm in force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveBoon {
    pub tag: u64,
    pub charm: ResolvedBoon,
    /// The whole second at which it was applied.
    pub since: i64,
}

impl ActiveBoon {
    pub fn expiry(&self) -> Option<i64> {
        self.charm.duration.map(|duration| self.since + i64::from(duration))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Boons {
    pub held: Vec<ActiveBoon>,
    applied: u64,
}

impl Boons {
    /// A copy that takes over the memory of `old`.
    pub(super) fn clone_reusing(&self, old: &mut Self) -> Self {
        Self { held: clone_reusing(&self.held, &mut old.held), applied: self.applied }
    }

    /// Boons less curses (M17).
    #[inline(always)]
    pub fn net(&self, aim: BoonTarget) -> f64 {
        let mut net = 0.0;
        for ActiveBoon { charm, .. } in self.held.iter().filter(|held| held.charm.aim == aim) {
            net += f64::from(charm.amount) * if charm.is_curse { -1.0 } else { 1.0 };
        }
        net
    }

    /// Returns its tag.
    pub(crate) fn apply(&mut self, charm: ResolvedBoon, second: i64) -> u64 {
        self.applied += 1;
        self.held.push(ActiveBoon { tag: self.applied, charm, since: second });
        self.applied
    }

    /// Removes what expired before `second`, and returns it, boons first.
    pub(crate) fn expire(&mut self, second: i64) -> Vec<ResolvedBoon> {
        let is_over = |held: &mut ActiveBoon| held.expiry().is_some_and(|expiry| expiry < second);
        let mut expired: Vec<_> =
            self.held.extract_if(.., is_over).map(|held| held.charm).collect();
        expired.sort_by_key(|charm| charm.is_curse);
        expired
    }
}
