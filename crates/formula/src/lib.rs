//! A small language of arithmetic, conditions, dice and tables (`docs/rules/formulas.md`).
//!
//! A [`Formula`] is compiled once, against a [`Scope`] that says what each name means, and a [`Run`] works it
//! out. There are no loops, so every run ends. Nothing here knows any game.

mod lex;
mod luck;
mod names;
mod parse;
mod run;
mod steps;
mod table;
mod term;

pub use luck::{EveryWay, Luck, Typical, every_way};
pub use names::{Meaning, Names, Scope, Words};
pub use run::Run;
pub use steps::{Steps, UNKNOWN};
pub use table::Table;
pub use term::{Bank, Term};
use warmath_core::{Fingerprint, Path, Problem};

/// A result beyond this has overflowed. Whole numbers are exact up to it.
pub const LARGEST: f64 = 1e15;
pub const MOST_DICE: f64 = 10_000.0;
const MOST_SIDES: f64 = 1e9;
/// Of operations within each other, through any steps. It keeps a run's stack small.
const DEEPEST: usize = 100;

#[derive(Clone, Debug)]
pub struct Formula {
    term: Term,
    path: Path,
    text: Box<str>,
}

impl Default for Formula {
    fn default() -> Self {
        Self { term: Term::Number(0.0), path: Path::default(), text: "0".into() }
    }
}

impl Formula {
    /// `text` stands at `path` in its document.
    pub fn compile(text: &str, path: Path, scope: Scope) -> Result<Self, Problem> {
        match parse::parse(text, scope) {
            Ok(term) => Ok(Self { term, path, text: text.into() }),
            Err(problem) => Err(problem.at(path)),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The names in its text, functions among them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut end = 0;
        let tokens = std::iter::from_fn(move || {
            let (token, place) = lex::token(&self.text, end).ok()?;
            end = place.end;
            Some(token).filter(|token| *token != lex::Token::End)
        });
        tokens
            .filter_map(|token| if let lex::Token::Name(name) = token { Some(name) } else { None })
    }

    /// Whether it asks a question, so that its 1 and 0 mean true and false.
    pub fn is_condition(&self) -> bool {
        self.term.is_condition()
    }

    /// Whether it draws on luck, other than through steps.
    pub fn is_random(&self) -> bool {
        fn rolls(term: &Term) -> bool {
            term.is_roll() || term.parts().iter().any(rolls)
        }
        rolls(&self.term)
    }

    /// Its value, if that is the same in every run.
    #[inline]
    pub fn constant(&self) -> Option<f64> {
        if let Term::Number(number) = self.term { Some(number) } else { None }
    }
}

/// Names this crate's code, on which the battles of its users depend.
pub fn fingerprint() -> Fingerprint {
    warmath_core::fingerprint!()
}
