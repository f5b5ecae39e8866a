//! Shapes as a module of TypeScript declarations.

use std::collections::BTreeSet;

use crate::REWRITE;
use crate::shape::{Definitions, Field, Shape};

const PRELUDE: &str = "\
export type Json = null | boolean | number | string | Json[] | Fields;
export type Fields = { [key: string]: Json | undefined };
type Without<Key extends string> = { [key in Key]?: never };
";

pub fn module(definitions: &Definitions) -> String {
    let mut text = format!("// Generated from the Rust types by `{REWRITE}`.\n\n{PRELUDE}");
    for (name, (about, shape)) in definitions {
        text += &format!("\n{}export type {name} = {};\n", comment(about, ""), written(shape, ""));
    }
    text
}

fn comment(about: &str, indent: &str) -> String {
    match about {
        "" => String::new(),
        _ => format!("{indent}/** {} */\n", about.replace("*/", "*\\/")),
    }
}

/// An object says that it lacks the other options' keys, so that they can be read before narrowing.
fn exclusive(option: &Shape, options: &[Shape], indent: &str) -> String {
    let keys =
        |shape: &Shape| shape.own_fields().into_iter().map(|field| format!("{:?}", field.key));
    let others = options.iter().flat_map(keys).filter(|key| keys(option).all(|own| own != *key));
    match Vec::from_iter(others.collect::<BTreeSet<_>>()) {
        absent if matches!(option, Shape::Object(_)) && !absent.is_empty() => {
            format!("({} & Without<{}>)", written(option, indent), absent.join(" | "))
        }
        _ => written(option, indent),
    }
}

fn written(shape: &Shape, indent: &str) -> String {
    let bracketed = |shape: &Shape| match shape {
        Shape::Union(_) | Shape::All(_) => format!("({})", written(shape, indent)),
        _ => written(shape, indent),
    };
    let joined = |shapes: &[Shape], gap| shapes.iter().map(bracketed).collect::<Vec<_>>().join(gap);
    match shape {
        Shape::Any => "Json".into(),
        Shape::Null => "null".into(),
        Shape::Flag => "boolean".into(),
        Shape::Whole | Shape::Real => "number".into(),
        Shape::Text => "string".into(),
        Shape::Literal(word) => word.to_string(),
        Shape::Named(name) => name.clone(),
        Shape::List(item) => format!("{}[]", bracketed(item)),
        Shape::Tuple(items) => format!("[{}]", joined(items, ", ")),
        Shape::Map(value) if **value == Shape::Any => "Fields".into(),
        Shape::Map(value) => format!("Record<string, {}>", written(value, indent)),
        Shape::Object(fields) if fields.is_empty() => "Record<string, never>".into(),
        Shape::Object(fields) => {
            let inner = format!("{indent}  ");
            let line = |Field { key, about, shape, is_required }: &Field| {
                let (mark, shape) = (if *is_required { "" } else { "?" }, written(shape, &inner));
                format!("{}{inner}{key}{mark}: {shape};\n", comment(about, &inner))
            };
            format!("{{\n{}{indent}}}", fields.iter().map(line).collect::<String>())
        }
        Shape::Union(options) => {
            options.iter().map(|it| exclusive(it, options, indent)).collect::<Vec<_>>().join(" | ")
        }
        Shape::All(parts) => joined(parts, " & "),
    }
}
