//! Explanations come from the arithmetic that is played: it writes each step to a ledger.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One line of an explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub label: String,
    pub value: f64,
}

/// Where the steps go: `Vec<Step>` keeps them, and `()` compiles them away.
pub trait Ledger {
    fn note(&mut self, label: impl FnOnce() -> String, value: f64);
}

impl Ledger for () {
    #[inline(always)]
    fn note(&mut self, _: impl FnOnce() -> String, _: f64) {}
}

impl Ledger for Vec<Step> {
    fn note(&mut self, label: impl FnOnce() -> String, value: f64) {
        self.push(Step { label: label(), value });
    }
}
