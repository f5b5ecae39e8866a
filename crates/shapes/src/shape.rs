//! What a JSON Schema says of a type, in the terms that programming languages share.

use std::collections::BTreeMap;

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// Each named type's description and shape.
pub type Definitions = BTreeMap<String, (String, Shape)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Any,
    Null,
    Flag,
    Whole,
    Real,
    Text,
    Literal(Value),
    Named(String),
    List(Box<Shape>),
    Tuple(Vec<Shape>),
    /// Any keys, with values of this shape.
    Map(Box<Shape>),
    Object(Vec<Field>),
    Union(Vec<Shape>),
    /// An object with the keys of every part.
    All(Vec<Shape>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub key: String,
    pub about: String,
    pub shape: Shape,
    pub is_required: bool,
}

impl Field {
    pub fn new(key: &str, shape: Shape) -> Self {
        Self { key: key.into(), about: String::new(), shape, is_required: true }
    }
}

/// The types that `describe` shows to a generator, and all that they hold.
pub fn definitions(
    describe: impl Fn(&mut SchemaGenerator),
    settings: fn() -> SchemaSettings,
) -> Definitions {
    let mut generator = settings().into_generator();
    describe(&mut generator);
    let schemas = generator.take_definitions(true);
    let defined = schemas.iter().map(|(name, schema)| {
        // Namesakes are numbered in the order met, so a name could pass from one type to another.
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        assert!(
            stem == name || !schemas.contains_key(stem),
            "two types are called `{stem}`: give one a `#[schemars(rename = \"…\")]`"
        );
        (name.clone(), (about(schema), Shape::of(schema)))
    });
    defined.collect()
}

/// A doc comment on one line, with Rust's links as plain names.
fn about(schema: &Value) -> String {
    let text = schema["description"].as_str().unwrap_or_default();
    let mut pieces = text.split("`](");
    let first = pieces.next().unwrap_or_default().to_owned();
    let rest = pieces.filter_map(|piece| Some(format!("`{}", piece.split_once(')')?.1)));
    let text = (first + &rest.collect::<String>()).replace("[`", "`").replace("`]", "`");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Shape {
    pub fn of(schema: &Value) -> Self {
        let link = schema["$ref"].as_str().and_then(|link| link.rsplit('/').next());
        let mut parts = Vec::from_iter(link.map(|name| Self::Named(name.into())));
        let own = match (schema.get("const"), &schema["enum"], &schema["type"]) {
            (Some(word), ..) => vec![Self::Literal(word.clone())],
            (_, Value::Array(words), _) => words.iter().cloned().map(Self::Literal).collect(),
            (.., Value::String(_)) => vec![Self::typed(&schema["type"], schema)],
            (.., kinds) => items(kinds).iter().map(|kind| Self::typed(kind, schema)).collect(),
        };
        let [one_of, any_of] =
            ["oneOf", "anyOf"].map(|key| items(&schema[key]).iter().map(Self::of).collect());
        parts.extend([own, one_of, any_of].into_iter().filter_map(Self::union));
        parts.extend(items(&schema["allOf"]).iter().map(Self::of));
        match parts.len() {
            0 => Self::Any,
            1 => parts.remove(0),
            _ => Self::All(parts),
        }
    }

    fn typed(kind: &Value, schema: &Value) -> Self {
        match kind.as_str().unwrap_or_default() {
            "null" => Self::Null,
            "boolean" => Self::Flag,
            "integer" => Self::Whole,
            "number" => Self::Real,
            "string" => Self::Text,
            "array" => match (&schema["prefixItems"], schema["maxItems"].as_u64()) {
                (Value::Array(each), _) => Self::Tuple(each.iter().map(Self::of).collect()),
                (_, Some(length)) if schema["minItems"] == length => {
                    Self::Tuple(vec![Self::of(&schema["items"]); length as usize])
                }
                _ => Self::List(Self::of(&schema["items"]).into()),
            },
            _ => Self::object(schema),
        }
    }

    fn object(schema: &Value) -> Self {
        let field = |(key, inner): (&String, &Value)| Field {
            about: about(inner),
            is_required: items(&schema["required"]).iter().any(|it| it == key),
            ..Field::new(key, Self::of(inner))
        };
        let fields: Vec<_> =
            schema["properties"].as_object().into_iter().flatten().map(field).collect();
        let others = schema.get("additionalProperties").filter(|it| **it != false);
        match others.map(|it| Self::Map(Self::of(it).into())) {
            None => Self::Object(fields),
            Some(others) if fields.is_empty() => others,
            Some(others) => Self::All(vec![others, Self::Object(fields)]),
        }
    }

    /// With the options of inner unions as its own, and null last. `None` if there are no options.
    pub fn union(options: Vec<Self>) -> Option<Self> {
        let mut distinct = Vec::new();
        for option in options.iter().flat_map(Self::options) {
            if !distinct.contains(option) {
                distinct.push(option.clone());
            }
        }
        distinct.sort_by_key(|option| *option == Self::Null);
        if distinct.len() > 1 { Some(Self::Union(distinct)) } else { distinct.pop() }
    }

    pub fn options(&self) -> &[Self] {
        if let Self::Union(options) = self { options } else { std::slice::from_ref(self) }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Its fields, apart from those that it takes from named types.
    pub fn own_fields(&self) -> Vec<Field> {
        match self {
            Self::Object(fields) => fields.clone(),
            Self::All(parts) => parts.iter().flat_map(Self::own_fields).collect(),
            _ => Vec::new(),
        }
    }
}
