//! Who watches a battle is a type parameter, so that a silent one pays nothing for being watchable.

use std::collections::BTreeMap;

use warmath_core::dice::EveryRoll;
use warmath_core::ledger::{Ledger, Step};

use crate::event::Event;

pub(crate) trait Observer: Ledger {
    fn trace(&mut self) -> Option<&mut Trace>;
}

impl Observer for () {
    #[inline(always)]
    fn trace(&mut self) -> Option<&mut Trace> {
        None
    }
}

/// Keeps every event, and the arithmetic behind each hit.
#[derive(Default)]
pub(crate) struct Trace {
    pub events: Vec<Event>,
    /// The arithmetic of the hit under way.
    pub steps: Vec<Step>,
    /// The arithmetic so far of each missile in flight.
    pub airborne: BTreeMap<u32, Vec<Step>>,
    /// When one attack is being explained, every chance is put to these dice in place of the units' own.
    pub every_roll: Option<EveryRoll>,
}

impl Ledger for Trace {
    fn note(&mut self, label: impl FnOnce() -> String, value: f64) {
        self.steps.note(label, value);
    }
}

impl Observer for Trace {
    fn trace(&mut self) -> Option<&mut Trace> {
        Some(self)
    }
}
