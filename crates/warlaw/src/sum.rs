//! The adding up of modifiers, for attacks, morale and maneuvers alike.

use warmath_core::ledger::Ledger;

use crate::feat::Feat;
use crate::troops::Troops;

/// A total that tells a ledger each term that is not 0.
pub struct Sum<'a, L> {
    pub total: i32,
    ledger: &'a mut L,
}

impl<'a, L: Ledger> Sum<'a, L> {
    #[inline]
    pub fn new(ledger: &'a mut L) -> Self {
        Self { total: 0, ledger }
    }

    #[inline]
    pub fn add(&mut self, label: impl FnOnce() -> String, term: impl Into<i32>) {
        let term = term.into();
        self.total += term;
        if term != 0 {
            self.ledger.note(label, term.into());
        }
    }

    #[inline]
    pub fn add_if(&mut self, applies: bool, label: &str, term: impl Into<i32>) {
        if applies {
            self.add(|| label.into(), term);
        }
    }

    #[inline]
    pub fn add_feats(&mut self, troops: &Troops, suffix: &str, effect: impl Fn(&Feat) -> i8) {
        for (name, feat) in &troops.feats {
            self.add(|| format!("{name}{suffix}"), effect(feat));
        }
    }

    #[inline]
    pub fn end(self, label: &str) -> i32 {
        self.ledger.note(|| label.into(), self.total.into());
        self.total
    }
}
