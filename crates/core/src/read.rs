//! Turns a document into typed values, naming the place of everything that does not fit.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::iter::Peekable;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::Value;

use crate::{Checker, Path, Problem, Problems};

/// Reads `value`, which stands at `path` in its document.
///
/// Unknown keys are errors. Words of an enumeration match in any letter case and with `-`, `_` or spaces.
/// A whole number may be written `3.0`.
pub fn read<'a, T: Deserialize<'a>>(value: &'a Value, path: &Path) -> Result<T, Problems> {
    let checker = RefCell::default();
    let result = T::deserialize(&Node { value, trail: Trail::Start(path), checker: &checker });
    let mut checker = checker.into_inner();
    let typed = checker.keep(result.map_err(|problem| problem.placed(&Trail::Start(path)).problem));
    checker.verdict()?;
    Ok(typed.expect("a failure was reported"))
}

#[derive(Debug)]
struct ReadProblem {
    problem: Problem,
    is_placed: bool,
}

impl ReadProblem {
    /// The innermost value that sees an error is its place.
    fn placed(self, trail: &Trail) -> Self {
        if self.is_placed {
            self
        } else {
            Self { problem: self.problem.at(trail.path()), is_placed: true }
        }
    }
}

impl From<Problem> for ReadProblem {
    fn from(problem: Problem) -> Self {
        Self { problem, is_placed: false }
    }
}

impl Display for ReadProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.problem.fmt(formatter)
    }
}

impl std::error::Error for ReadProblem {}

impl de::Error for ReadProblem {
    /// What follows a semicolon is the advice.
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        match message.rsplit_once("; ") {
            Some((fault, advice)) => Problem::new(fault).help(advice).into(),
            None => Problem::new(message).into(),
        }
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        let found = match found {
            de::Unexpected::Map => "a table".into(),
            de::Unexpected::Unit => "nothing".into(),
            de::Unexpected::Seq => "a list".into(),
            de::Unexpected::Str(text) => format!("the text \"{text}\""),
            de::Unexpected::Signed(number) => number.to_string(),
            de::Unexpected::Unsigned(number) => number.to_string(),
            de::Unexpected::Float(number) => number.to_string(),
            other => other.to_string(),
        };
        let expected = match expected.to_string().as_str() {
            "f32" | "f64" => "a number".into(),
            "u8" => "a whole number from 0 to 255".into(),
            "u16" => "a whole number from 0 to 65535".into(),
            "u32" | "u64" | "usize" => "a whole number from 0 to 4 billion".into(),
            "i8" | "i16" | "i32" | "i64" => "a whole number of a usual size".into(),
            "a string" => "text in quotes".into(),
            "a boolean" => "`true` or `false`".into(),
            "a sequence" => "a list".into(),
            table if table == "a map" || table.starts_with("struct ") => "a table".into(),
            other => other.to_owned(),
        };
        Problem::new(format!("expected {expected}, found {found}")).into()
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        // A variant whose name starts with `#` is for a ruleset's own use.
        Problem::unknown("word", word, known.iter().copied().filter(|it| !it.starts_with('#')))
            .into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Problem::unknown_key(key, known.iter().copied()).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Problem::new(format!("`{key}` is missing")).into()
    }
}

/// The way to a value. It becomes a [`Path`] only for a problem, since variants are read by the thousand.
#[derive(Clone, Copy)]
enum Trail<'t> {
    Start(&'t Path),
    Key(&'t Self, &'t str),
    Index(&'t Self, usize),
}

impl Trail<'_> {
    fn path(&self) -> Path {
        match *self {
            Self::Start(path) => path.clone(),
            Self::Key(parent, key) => parent.path().join(key),
            Self::Index(parent, index) => parent.path().join(index),
        }
    }
}

struct Node<'a, 't> {
    value: &'a Value,
    trail: Trail<'t>,
    checker: &'t RefCell<Checker>,
}

impl<'a> Node<'a, '_> {
    fn entries<'t>(&'t self) -> impl Iterator<Item = (&'a str, Node<'a, 't>)> {
        self.value.as_object().into_iter().flatten().map(|(key, value)| {
            (
                key.as_str(),
                Node { value, trail: Trail::Key(&self.trail, key), checker: self.checker },
            )
        })
    }

    fn place<T>(&self, result: Result<T, ReadProblem>) -> Result<T, ReadProblem> {
        result.map_err(|problem| problem.placed(&self.trail))
    }
}

/// The items of a list or the entries of a table. A value that is refused after it was read is placed here.
struct Children<I: Iterator>(Peekable<I>);

impl<'a, 't, I: Iterator<Item = (&'a str, Node<'a, 't>)>> SeqAccess<'a> for Children<I> {
    type Error = ReadProblem;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadProblem> {
        self.0.next().map(|(_, node)| node.place(seed.deserialize(&node))).transpose()
    }
}

impl<'a, 't, I: Iterator<Item = (&'a str, Node<'a, 't>)>> MapAccess<'a> for Children<I> {
    type Error = ReadProblem;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadProblem> {
        self.0
            .peek()
            .map(|(key, node)| node.place(seed.deserialize(BorrowedStrDeserializer::new(key))))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, ReadProblem> {
        self.next_element_seed(seed).map(|value| value.expect("a key comes before each value"))
    }
}

impl<'a> Deserializer<'a> for &Node<'a, '_> {
    type Error = ReadProblem;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadProblem> {
        self.place(match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Number(number) => {
                match (number.as_u64(), number.as_i64(), number.as_f64().unwrap_or_default()) {
                    (Some(whole), ..) => visitor.visit_u64(whole),
                    (_, Some(whole), _) => visitor.visit_i64(whole),
                    (.., real) if real.fract() == 0.0 && real.abs() < 1e15 => {
                        visitor.visit_i64(real as i64)
                    }
                    (.., real) => visitor.visit_f64(real),
                }
            }
            Value::Array(items) => {
                let nodes = items.iter().enumerate().map(|(index, value)| {
                    (
                        "",
                        Node {
                            value,
                            trail: Trail::Index(&self.trail, index),
                            checker: self.checker,
                        },
                    )
                });
                let mut unread = Children(nodes.peekable());
                visitor.visit_seq(&mut unread).and_then(|read| match unread.0.len() {
                    0 => Ok(read),
                    extra => Err(de::Error::custom(format!(
                        "expected {} values, found {}",
                        items.len() - extra,
                        items.len()
                    ))),
                })
            }
            Value::Object(_) => visitor.visit_map(Children(self.entries().peekable())),
        })
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadProblem> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ReadProblem> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadProblem> {
        if !self.value.is_object() {
            return self.place(Err(de::Error::invalid_type(unexpected(self.value), &"a table")));
        }
        let is_known = |(key, _): &(&str, Node)| fields.contains(key);
        let mut has_strangers = false;
        for (key, node) in self.entries().filter(|entry| !is_known(entry)) {
            let problem = Problem::unknown_key(key, fields.iter().copied());
            self.checker.borrow_mut().report(problem.at(node.trail.path()));
            has_strangers = true;
        }
        let known = self.entries().filter(|entry| !has_strangers || is_known(entry));
        self.place(visitor.visit_map(Children(known.peekable())))
    }

    /// A variant's fields come this way, and serde would take them from a list by their order.
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ReadProblem> {
        if self.value.is_array() {
            return self.place(Err(de::Error::invalid_type(de::Unexpected::Seq, &"a table")));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadProblem> {
        let plain = |word: &str| word.trim().to_lowercase().replace(['-', ' '], "_");
        self.place(match self.value {
            Value::String(word) => {
                let is_exact = words.contains(&word.as_str());
                let alike = words.iter().find(|known| !is_exact && plain(known) == plain(word));
                visitor.visit_enum(alike.copied().unwrap_or(word).into_deserializer())
            }
            Value::Object(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Children(self.entries().peekable())))
            }
            other => Err(de::Error::invalid_type(
                unexpected(other),
                &format!("one of {}", words.join(", ")).as_str(),
            )),
        })
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct identifier ignored_any
    }
}

fn unexpected(value: &Value) -> de::Unexpected<'_> {
    match value {
        Value::Null => de::Unexpected::Other("nothing"),
        Value::Bool(flag) => de::Unexpected::Bool(*flag),
        Value::Number(number) => de::Unexpected::Float(number.as_f64().unwrap_or_default()),
        Value::String(text) => de::Unexpected::Str(text),
        Value::Array(_) => de::Unexpected::Seq,
        Value::Object(_) => de::Unexpected::Map,
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default)]
    struct Side {
        count: u32,
        tactics: Vec<Tactic>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Tactic {
        FocusFire,
    }

    #[test]
    fn words_and_whole_numbers_are_read_as_people_type_them() {
        let side = read(&json!({ "count": 3.0, "tactics": ["Focus Fire"] }), &Path::default());
        assert_eq!(side, Ok(Side { count: 3, tactics: vec![Tactic::FocusFire] }));
    }

    #[test]
    fn every_problem_names_its_place() {
        let problems =
            read::<Side>(&json!({ "cuont": 3, "tactics": ["focus"] }), &"sides.1".into())
                .unwrap_err();
        assert_eq!(
            problems.to_string(),
            "sides.1.cuont: unknown key `cuont` (did you mean `count`?)\n\
             sides.1.tactics.0: unknown word `focus` (did you mean `focus-fire`?)"
        );
    }

    #[test]
    fn a_value_refused_after_it_was_read_keeps_its_place() {
        type Table = std::collections::BTreeMap<String, Vec<Either>>;
        #[derive(Debug, Deserialize)]
        #[serde(untagged)]
        enum Either {
            Nothing,
        }
        let problems =
            read::<Table>(&json!({ "skills": [null, 3] }), &Path::default()).unwrap_err();
        assert_eq!(problems.0[0].path, "skills.1".into());
    }

    #[test]
    fn a_wrong_type_is_described_without_rust_names() {
        let problems = read::<Side>(&json!({ "count": 2.5 }), &Path::default()).unwrap_err();
        assert_eq!(
            problems.to_string(),
            "count: expected a whole number from 0 to 4 billion, found 2.5"
        );
    }
}
