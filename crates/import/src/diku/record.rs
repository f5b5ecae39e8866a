//! A mob or an object, with the place in its file of each value that can be written back.

use std::ops::Range;

use serde_json::{Map, Value};
use warmath_core::Problem;
use warmath_core::roster::{Entry, Origin};
use warmath_rounds::{Fields, Roll};

use super::scanner::Token;

/// What the rules call some bits of a word of flags.
pub(super) type FlagNames = &'static [(&'static str, u32)];

/// Both games number the places where things are worn alike.
pub(super) const SLOTS: [&str; 19] = [
    "light", "finger", "finger", "neck", "neck", "body", "head", "legs", "feet", "hands", "arms",
    "shield", "about", "waist", "wrist", "wrist", "wield", "hold", "float",
];

/// The slot that each wear flag allows, the likeliest first.
const WEAR_FLAGS: FlagNames = &[
    ("wield", 13),
    ("finger", 1),
    ("neck", 2),
    ("body", 3),
    ("head", 4),
    ("legs", 5),
    ("feet", 6),
    ("hands", 7),
    ("arms", 8),
    ("shield", 9),
    ("about", 10),
    ("waist", 11),
    ("wrist", 12),
    ("hold", 14),
];

enum Place {
    Number,
    Roll,
    /// A count and sides, with no bonus.
    Dice,
    Name,
    Flags {
        bits: u64,
        names: FlagNames,
        write: fn(u64) -> String,
    },
    /// Where a line with this start would go.
    NewLine(String),
}

pub(super) struct Record {
    pub vnum: i64,
    pub heading: Range<usize>,
    name: String,
    pub fields: Map<String, Value>,
    places: Vec<(&'static str, Range<usize>, Place)>,
    /// Of a mob in the simple form: its `S`, and the end of its last line.
    pub simple_form: Option<(Range<usize>, usize)>,
}

/// The names of the bits that are set.
pub(super) fn named(bits: u64, names: FlagNames) -> impl Iterator<Item = &'static str> {
    names.iter().filter(move |(_, bit)| bits >> bit & 1 == 1).map(|(name, _)| *name)
}

impl Record {
    /// `colour` starts a code of two letters, which the name loses.
    pub fn new(heading: Token, name: Token, colour: char) -> Result<Self, Problem> {
        let (mut letters, mut plain) = (name.text.chars(), String::new());
        while let Some(letter) = letters.next() {
            plain.extend(if letter == colour {
                letters.next().filter(|it| *it == colour)
            } else {
                Some(letter)
            });
        }
        let (vnum, plain) =
            (heading.vnum()?, plain.split_whitespace().collect::<Vec<_>>().join(" "));
        Ok(Self {
            vnum,
            heading: heading.span(),
            name: if plain.is_empty() { vnum.to_string() } else { plain },
            fields: Map::new(),
            places: vec![("name", name.span(), Place::Name)],
            simple_form: None,
        })
    }

    pub fn put(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.into(), value.into());
    }

    /// Adds to a list, unless it is there.
    pub fn add(&mut self, field: &str, words: impl IntoIterator<Item: Into<Value>>) {
        for word in words.into_iter().map(Into::into) {
            if let Value::Array(list) = self.fields.entry(field).or_insert(Value::Array(Vec::new()))
                && !list.contains(&word)
            {
                list.push(word);
            }
        }
    }

    pub fn number(&mut self, field: &'static str, token: Token) -> Result<(), Problem> {
        self.put(field, token.number()?);
        self.places.push((field, token.span(), Place::Number));
        Ok(())
    }

    pub fn level(&mut self, token: Token) -> Result<(), Problem> {
        match token.number()? {
            0..=30_000 => self.number("level", token),
            _ => Err(token.expected("a level from 0 to 30000")),
        }
    }

    pub fn roll(&mut self, field: &'static str, token: Token) -> Result<(), Problem> {
        self.put(field, token.roll()?.to_string());
        self.places.push((field, token.span(), Place::Roll));
        Ok(())
    }

    pub fn weapon(&mut self, count: Token, sides: Token) -> Result<(), Problem> {
        self.put("type", "weapon");
        self.put("damage", format!("{}d{}", count.number()?.max(0), sides.number()?.max(0)));
        self.places.push(("damage", count.start..sides.span().end, Place::Dice));
        Ok(())
    }

    pub fn flags(
        &mut self,
        field: &'static str,
        token: Token,
        bits: u64,
        names: FlagNames,
        write: fn(u64) -> String,
    ) {
        self.add(field, named(bits, names));
        self.places.push((field, token.span(), Place::Flags { bits, names, write }));
    }

    pub fn slot(&mut self, wear: u64, is_light: bool) {
        self.fields.extend(
            is_light
                .then_some("light")
                .or(named(wear, WEAR_FLAGS).next())
                .map(|it| ("slot".into(), it.into())),
        );
    }

    /// An object's change to its wearer. Several of one kind add up.
    pub fn modifier(
        &mut self,
        locations: FlagNames,
        location: Token,
        amount: Token,
    ) -> Result<(), Problem> {
        let (location, more) = (location.number()?, amount.number()?);
        let Some(&(field, _)) = locations.iter().find(|it| i64::from(it.1) == location) else {
            return Ok(());
        };
        match self.fields.get(field).and_then(Value::as_i64) {
            None => self.number(field, amount)?,
            Some(earlier) => self.put(field, earlier + more),
        }
        Ok(())
    }

    /// Lets a field that the file leaves out be written at `at`, on a line that begins with `start`.
    pub fn allow(&mut self, field: &'static str, at: usize, start: String) {
        self.places.push((field, at..at, Place::NewLine(start)));
    }

    pub fn into_entry<const IS_ITEM: bool>(self) -> Entry<Fields<IS_ITEM>> {
        Entry {
            id: self.vnum.to_string(),
            name: self.name,
            origin: Origin::Map,
            definition: Fields(self.fields),
        }
    }

    pub fn edited(&self, text: &str, field: &str, value: &Value) -> Option<String> {
        let (_, span, place) = self.places.iter().find(|(its, ..)| *its == field)?;
        let whole = || value.as_i64().filter(|it| i32::try_from(*it).is_ok());
        let roll =
            || value.as_str().map_or_else(|| value.to_string(), String::from).parse::<Roll>().ok();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let new = match place {
            Place::Number => {
                // Where several modifiers add up, the first takes the whole of the change.
                let others =
                    self.fields[field].as_i64()? - text[span.clone()].parse::<i64>().ok()?;
                (whole()? - if self.fields.contains_key("class") { 0 } else { others }).to_string()
            }
            Place::Roll => roll()
                .filter(|it| it.plus.fract() == 0.0)
                .map(|it| format!("{}d{}+{}", it.count, it.sides, it.plus))?,
            Place::Dice => {
                roll().filter(|it| it.plus == 0.0).map(|it| format!("{} {}", it.count, it.sides))?
            }
            Place::Name => value.as_str().filter(|it| !it.contains(['~', '\n', '\r']))?.into(),
            Place::Flags { bits, names, write } => {
                let (wanted, had) =
                    (value.as_array()?, self.fields.get(field).and_then(Value::as_array));
                let is_in = |list: Option<&Vec<Value>>, name: &str| {
                    list.is_some_and(|it| it.contains(&name.into()))
                };
                let changed =
                    names.iter().filter(|(name, _)| is_in(Some(wanted), name) != is_in(had, name));
                write(changed.fold(*bits, |bits, (name, bit)| {
                    bits & !(1 << bit) | u64::from(is_in(Some(wanted), name)) << bit
                }))
            }
            Place::NewLine(start) => format!("\n{start}{}", whole()?).replace('\n', line_end),
        };
        let mut text = text.to_owned();
        if let (Place::NewLine(_), Some((form, end))) = (place, &self.simple_form) {
            text.insert_str(*end, &format!("{line_end}E"));
            text.replace_range(form.clone(), "E");
        }
        text.replace_range(span.clone(), &new);
        Some(text)
    }
}
