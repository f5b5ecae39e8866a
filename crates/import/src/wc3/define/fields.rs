//! An object's fields as typed values. What does not fit is noted and worked round, as the game does.

use std::cell::{self, RefCell};
use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use warmath_core::Problem;
use warmath_core::roster::{Entry, Origin};
use warmath_wc3::definition::{LARGEST, Targets};

use crate::wc3::catalog::{Cell, Kind, Object, displayed};
use crate::wc3::field::Field;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    NoBase,
    MissingRow,
    UnknownAbility,
    UnknownWord,
    NotANumber,
    TooLarge,
    Negative,
    BadConstant,
    IgnoredConstant,
}

impl Oddity {
    fn heading(self) -> &'static str {
        match self {
            Self::NoBase => "the game tables lack what these objects are based on",
            Self::MissingRow => "a unit table has no row for these, so its fields are empty",
            Self::UnknownAbility => {
                "these abilities are in no table or object file, so they do nothing"
            }
            Self::UnknownWord => "these words are unknown, and are left out",
            Self::NotANumber => "these are not numbers, and count as 0",
            Self::TooLarge => "these figures are cut down to warmath's limits",
            Self::Negative => "these figures cannot be negative here, and count as 0",
            Self::BadConstant => "these constants are out of range, so the built-in ones stand",
            Self::IgnoredConstant => "the map changes these constants, which are not simulated",
        }
    }
}

#[derive(Default)]
pub struct Oddities {
    /// How many of each kind, and the first few.
    found: RefCell<BTreeMap<Oddity, (usize, Vec<String>)>>,
    /// Roughly the bytes that the definitions take. Objects copy their bases and levels copy each
    /// other, so a small file can describe a great deal.
    size: cell::Cell<usize>,
}

impl Oddities {
    const EXAMPLES: usize = 4;
    const LARGEST_SIZE: usize = 200 << 20;

    pub fn note(&self, oddity: Oddity, example: impl Display) {
        let mut found = self.found.borrow_mut();
        let (count, examples) = found.entry(oddity).or_default();
        *count += 1;
        if examples.len() < Self::EXAMPLES || oddity == Oddity::IgnoredConstant {
            examples.push(displayed(&example.to_string()).chars().take(60).collect());
        }
    }

    /// Whether there is still room after `bytes` more.
    fn spend(&self, bytes: usize) -> bool {
        self.size.set(self.size.get().saturating_add(bytes));
        self.size.get() <= Self::LARGEST_SIZE
    }

    pub fn warnings(self) -> Result<Vec<Problem>, Problem> {
        if !self.spend(0) {
            let limit = Self::LARGEST_SIZE >> 20;
            return Err(Problem::new(format!("the definitions pass the limit of {limit} MB")));
        }
        let warning = |(oddity, (count, examples)): (Oddity, (usize, Vec<String>))| {
            let others = count - examples.len();
            let more = if others > 0 { format!(" and {others} more") } else { String::new() };
            let problem =
                Problem::new(format!("{}: {}{more}", oddity.heading(), examples.join(", ")));
            match oddity {
                Oddity::NoBase => problem.help("use the tables of the patch that the map is for"),
                _ => problem,
            }
        };
        Ok(self.found.into_inner().into_iter().map(warning).collect())
    }
}

pub struct Fields<'a> {
    pub object: Object<'a>,
    pub oddities: &'a Oddities,
}

impl<'a> Fields<'a> {
    pub fn note(&self, oddity: Oddity, what: &str) {
        self.oddities.note(oddity, format_args!("`{what}` in {}", self.object.id));
    }

    pub fn has_base(&self, kind: Kind) -> bool {
        let Object { id, base, .. } = self.object;
        match self.object.row_count() {
            // Editors keep changes to objects that the game has dropped.
            0 if id == base => {}
            0 => self.oddities.note(Oddity::NoBase, format_args!("{kind} {id} ({base})")),
            rows if rows < kind.tables().len() => self.oddities.note(Oddity::MissingRow, id),
            _ => {}
        }
        self.object.row_count() > 0
    }

    /// An object without a name goes by its id.
    pub fn entry<T>(&self, name_field: Field, definition: T) -> Entry<T> {
        let id = self.object.id;
        self.oddities.spend(size_of::<T>());
        Entry {
            id: id.into(),
            name: self.object.name(name_field).unwrap_or_else(|| displayed(id)),
            origin: if self.object.is_from_map { Origin::Map } else { Origin::Other },
            definition,
        }
    }

    pub fn number_in(&self, cell: Cell, field: Field) -> f64 {
        let number = cell.as_number().unwrap_or_else(|| {
            self.note(Oddity::NotANumber, &format!("{field} = {}", cell.as_text()));
            0.0
        });
        self.at_most(number, LARGEST, field).max(-LARGEST)
    }

    pub fn at_most(&self, number: f64, limit: f64, field: Field) -> f64 {
        if number > limit {
            self.note(Oddity::TooLarge, &field.to_string());
        }
        number.min(limit)
    }

    pub fn number(&self, field: Field) -> f64 {
        self.number_in(self.object.get(field), field)
    }

    /// A number that cannot be negative.
    pub fn amount(&self, field: Field) -> f64 {
        self.amount_in(self.object.get(field), field)
    }

    pub fn amount_in(&self, cell: Cell, field: Field) -> f64 {
        let number = self.number_in(cell, field);
        if number < 0.0 && self.object.is_from_map {
            self.note(Oddity::Negative, &format!("{field} = {number}"));
        }
        // -0 too.
        if number > 0.0 { number } else { 0.0 }
    }

    pub fn amount_up_to(&self, limit: f64, field: Field) -> f64 {
        self.at_most(self.amount(field), limit, field)
    }

    /// A word of one of the game's enumerations. `None` if empty or unknown.
    pub fn word<T: for<'de> Deserialize<'de>>(&self, field: Field) -> Option<T> {
        let word = self.object.get(field).items().next()?;
        let known = enumerated(word);
        if known.is_none() {
            self.note(Oddity::UnknownWord, word);
        }
        known
    }

    pub fn text(&self, cell: Cell) -> String {
        let has_room = self.oddities.spend(cell.as_text().len());
        if has_room { cell.as_text().into() } else { String::new() }
    }

    pub fn list(&self, field: Field) -> Vec<String> {
        let has_room = |item: &&str| self.oddities.spend(item.len() + 2 * size_of::<String>());
        self.object.list(field).take_while(has_room).map(String::from).collect()
    }

    /// A levelled field, from level 1 until it stops changing or reaches `levels`.
    pub fn levels(&self, field: Field, levels: u32) -> Vec<Cell<'a>> {
        let levels = if self.oddities.spend(0) { levels } else { 0 };
        let cells = self.object.levels(field, levels);
        self.oddities.spend(cells.len() * size_of::<String>());
        cells
    }

    /// Target words between commas, or the sum of their bits (W37).
    pub fn targets(&self, cell: Cell) -> Targets {
        if let Some(sum) = cell.as_number() {
            return Targets::from_bits_truncate(sum as u64) & Targets::CATEGORIES;
        }
        let known = |word| {
            target(word).unwrap_or_else(|| {
                self.note(Oddity::UnknownWord, word);
                Targets::empty()
            })
        };
        cell.items().map(known).collect()
    }
}

/// `None` for an unknown word.
pub fn target(word: &str) -> Option<Targets> {
    match word {
        "terrain" => Some(Targets::empty()),
        "nonself" => Some(Targets::NOTSELF),
        _ => Targets::from_word(word),
    }
}

pub fn enumerated<T: for<'de> Deserialize<'de>>(word: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(&word.to_ascii_lowercase())).ok()
}
