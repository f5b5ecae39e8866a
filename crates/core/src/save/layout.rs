//! Reads format 1, which is postcard and names nothing, into named values.
//!
//! A layout is a JSON table of shapes, by the name of a kind of save or of a type in one.
//!
//! | Shape | Reads |
//! |---|---|
//! | `"bool"`, `"u8"`, `"i8"`, `"unsigned"`, `"signed"`, `"f32"`, `"f64"`, `"text"` | that value |
//! | `"u128"`, `"i128"` | that number, as text |
//! | `"json"` | text that holds JSON |
//! | any other name | the shape of that name |
//! | a list or table of shapes | a tuple or a struct |
//! | `{"$option": shape}`, `{"$list": shape}`, `{"$map": [key, value]}` | those |
//! | `{"$enum": {variant: shape or null}}` | a variant, as serde writes it in JSON |
//! | `{"$flags": {word: bit}}` | the words whose bits are set |
//! | `{"$save": shape}` | a save within the save |

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::AFTER_KIND;

/// `None` unless the body is just what the layout says.
pub(super) fn read(layout: &str, kind: &str, body: &[u8]) -> Option<Value> {
    let shapes: Value = serde_json::from_str(layout).expect("a layout is JSON");
    Reader { shapes: &shapes, rest: body }.read_all(&shapes[kind])
}

struct Reader<'a> {
    shapes: &'a Value,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    fn read_all(mut self, shape: &Value) -> Option<Value> {
        self.read(shape).filter(|_| self.rest.is_empty())
    }

    fn read(&mut self, shape: &Value) -> Option<Value> {
        match shape {
            Value::String(name) => self.read_named(name),
            Value::Array(parts) => parts.iter().map(|part| self.read(part)).collect(),
            Value::Object(fields) => match fields.iter().next()? {
                (form, inner) if form.starts_with('$') => self.read_form(form, inner),
                _ => fields.iter().map(|(name, it)| Some((name, self.read(it)?))).collect(),
            },
            _ => None,
        }
    }

    fn read_named(&mut self, name: &str) -> Option<Value> {
        Some(match name {
            "bool" => self.take::<bool>()?.into(),
            "u8" => self.take::<u8>()?.into(),
            "i8" => self.take::<i8>()?.into(),
            "unsigned" => self.take::<u64>()?.into(),
            "signed" => self.take::<i64>()?.into(),
            "u128" => self.take::<u128>()?.to_string().into(),
            "i128" => self.take::<i128>()?.to_string().into(),
            "f32" => self.take::<f32>()?.into(),
            "f64" => self.take::<f64>()?.into(),
            "text" => self.take::<&str>()?.into(),
            "json" => serde_json::from_str(self.take()?).ok()?,
            _ => self.read(self.shapes.get(name)?)?,
        })
    }

    fn read_form(&mut self, form: &str, inner: &Value) -> Option<Value> {
        match form {
            "$option" if self.take()? => self.read(inner),
            "$option" => Some(Value::Null),
            "$list" => (0..self.take::<u32>()?).map(|_| self.read(inner)).collect(),
            "$map" => {
                let mut map = Map::new();
                for _ in 0..self.take::<u32>()? {
                    let key = match self.read(&inner[0])? {
                        Value::String(text) => text,
                        number => number.to_string(),
                    };
                    map.insert(key, self.read(&inner[1])?);
                }
                Some(map.into())
            }
            "$enum" => match inner.as_object()?.iter().nth(self.take()?)? {
                (variant, Value::Null) => Some(json!(variant)),
                (variant, shape) => Some(json!({ variant: self.read(shape)? })),
            },
            "$flags" => {
                let bits = self.take::<u64>()?;
                let is_set = |bit: &Value| bit.as_u64().is_some_and(|bit| bits >> bit & 1 == 1);
                let set = inner.as_object()?.iter().filter(|(_, bit)| is_set(bit));
                Some(set.map(|(word, _)| word.as_str()).collect())
            }
            "$save" => {
                let saved = self.take::<&[u8]>()?;
                let header = saved.iter().position(|&byte| byte == b'\n')? + 1 + AFTER_KIND;
                Reader { rest: saved.get(header..)?, ..*self }.read_all(inner)
            }
            _ => None,
        }
    }

    fn take<T: Deserialize<'a>>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.rest).ok()?;
        self.rest = rest;
        Some(value)
    }
}
