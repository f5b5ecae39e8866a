//! A game's own arithmetic for armor and damage, in place of Warcraft III's (W28 to W30).

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use warmath_core::{Path, Problem, Real};
use warmath_formula::{Bank, Formula, Meaning, Run, Term, Typical};

/// A formula that can name the first `INPUTS` of `NAMES`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct OwnFormula<const INPUTS: usize> {
    text: String,
    /// `check` reports a mistake, since only it knows the path.
    compiled: Arc<Result<Formula, Problem>>,
}

const NAMES: [&str; 4] = ["armor", "armor_factor", "bonus", "damage"];

impl<const INPUTS: usize> From<String> for OwnFormula<INPUTS> {
    fn from(text: String) -> Self {
        let names = &NAMES[..INPUTS];
        let scope = |name: &str| match names.iter().position(|it| *it == name) {
            Some(input) => Ok(Meaning::Number(Term::Read(Bank::Own, input))),
            None => Err(Problem::unknown("name", name, names.iter().copied())),
        };
        let compiled = Formula::compile(&text, "settings".into(), &scope).and_then(|formula| {
            match formula.is_random() {
                true => Err(Problem::new("this formula cannot roll dice")
                    .help("give the weapon's `damage` the dice")),
                false => Ok(formula),
            }
        });
        Self { text, compiled: compiled.into() }
    }
}

impl<const INPUTS: usize> From<OwnFormula<INPUTS>> for String {
    fn from(formula: OwnFormula<INPUTS>) -> Self {
        formula.text
    }
}

impl<const INPUTS: usize> PartialEq for OwnFormula<INPUTS> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<const INPUTS: usize> OwnFormula<INPUTS> {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn check(&self, path: Path) -> Result<(), Problem> {
        self.compiled.as_ref().as_ref().map(drop).map_err(|problem| problem.clone().at(path))
    }

    /// Never below 0.
    pub(crate) fn value(&self, inputs: [f64; INPUTS]) -> Result<f64, Problem> {
        let (formula, luck) =
            (self.compiled.as_ref().as_ref().map_err(Problem::clone)?, &mut Typical);
        let mut run = Run::new([&inputs, &[], &[]], luck);
        let value = run.value(formula).greater(0.0);
        run.fault.map_or(Ok(value), |fault| {
            let given = NAMES.iter().zip(inputs).map(|(name, value)| format!("{name} {value}"));
            Err(Problem {
                message: format!("{} with {}", fault.message, given.collect::<Vec<_>>().join(", ")),
                ..*fault
            })
        })
    }
}
