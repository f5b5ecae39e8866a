//! What the names in a formula mean.

use std::collections::BTreeMap;
use std::sync::Arc;

use warmath_core::Problem;

use crate::lex::{Token, token};
use crate::{Table, Term};

#[derive(Clone, Debug)]
pub enum Meaning {
    Number(Term),
    /// Its value is one of some [`Words`].
    Word(Term),
    Table(Arc<Table>),
    /// Free text, which has a name but no value in a formula.
    Text,
}

/// Says what a name means. A word comes in single quotes.
pub type Scope<'a> = &'a dyn Fn(&str) -> Result<Meaning, Problem>;

/// The words that formulas can compare and look up, each known by a number that no sum is likely to reach.
#[derive(Clone, Debug, Default)]
pub struct Words(Vec<String>);

impl Words {
    const FIRST: f64 = 9e14;

    /// Words match in any letter case, and with `-`, `_` or spaces.
    pub fn is_same(a: &str, b: &str) -> bool {
        let plain = |letter: char| if "- ".contains(letter) { '_' } else { letter };
        let letters = |word| str::trim(word).chars().map(plain).flat_map(char::to_lowercase);
        letters(a).eq(letters(b))
    }

    pub fn add(&mut self, word: &str) -> f64 {
        self.number(word).unwrap_or_else(|_| {
            self.0.push(word.into());
            Self::FIRST + (self.0.len() - 1) as f64
        })
    }

    pub fn number(&self, word: &str) -> Result<f64, Problem> {
        let place = self.0.iter().position(|known| Self::is_same(known, word));
        let unknown = || Problem::unknown("word", word, self.0.iter().map(String::as_str));
        place.map(|place| Self::FIRST + place as f64).ok_or_else(unknown)
    }

    pub fn word(&self, number: f64) -> Option<&str> {
        self.0
            .get((number - Self::FIRST) as usize)
            .filter(|_| number >= Self::FIRST)
            .map(|it| &**it)
    }
}

/// A [`Scope`] that lists its names, and so can suggest one for a slip.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub words: Arc<Words>,
    meanings: BTreeMap<String, Meaning>,
}

impl Names {
    pub fn new(words: Words) -> Self {
        Self { words: words.into(), meanings: BTreeMap::new() }
    }

    /// Refuses a name that is taken, or that a formula would read as something else.
    pub fn define(&mut self, name: &str, meaning: Meaning) -> Result<(), Problem> {
        let is_name = token(name, 0).is_ok_and(|(token, _)| token == Token::Name(name));
        if !is_name || ["and", "or", "not", "true", "false"].contains(&name) {
            let problem = Problem::new(format!("a formula could not name `{name}`"));
            return Err(problem.help("use letters, digits and `_`, as in `hit_bonus`"));
        }
        match self.meanings.insert(name.into(), meaning) {
            Some(_) => Err(Problem::new(format!("`{name}` already means something else"))
                .help("give this one another name")),
            None => Ok(()),
        }
    }

    /// Frees `old`, if it means anything.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(meaning) = self.meanings.remove(old) {
            self.meanings.insert(new.into(), meaning);
        }
    }

    pub fn meaning(&self, name: &str) -> Result<Meaning, Problem> {
        if let Some(word) = name.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
            return self.words.number(word).map(|number| Meaning::Word(Term::Number(number)));
        }
        self.meanings.get(name).cloned().ok_or_else(|| {
            let problem = Problem::unknown("name", name, self.meanings.keys().map(String::as_str));
            match self.words.number(name) {
                Ok(_) => problem.help(format!("write a word in quotes, as '{name}'")),
                Err(_) => problem,
            }
        })
    }
}
