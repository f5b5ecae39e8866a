//! Shapes as a Python module, with a subclass of `Record` for each kind of object.

use crate::REWRITE;
use crate::shape::{Definitions, Field, Shape};

const IMPORTS: &str = "\
# fmt: off
# ruff: noqa: E501

from __future__ import annotations

from typing import Any, Literal

from .._record import Fields, Record, Result
";

pub fn module(definitions: &Definitions) -> String {
    let (mut classes, mut aliases) = (Vec::new(), String::new());
    for (name, (about, shape)) in definitions {
        match fields(shape) {
            Some(fields) => {
                classes.push((ancestors(shape, definitions), class(name, about, shape, &fields)));
            }
            None => aliases += &format!("\n{name} = {}\n{}", written(shape), docstring(about, "")),
        }
    }
    // A class must follow its bases.
    classes.sort_by_key(|&(ancestors, _)| ancestors);
    let classes: String = classes.into_iter().map(|(_, text)| text).collect();
    format!(
        "\"\"\"Generated from the Rust types by `{REWRITE}`.\"\"\"\n\n{IMPORTS}{classes}\n{aliases}"
    )
}

fn ancestors(shape: &Shape, definitions: &Definitions) -> usize {
    let through = |part: &Shape| match part {
        Shape::Named(base) => 1 + ancestors(&definitions[base].1, definitions),
        _ => 0,
    };
    shape.parts().iter().map(through).sum()
}

/// `None` unless it is an object. A choice of objects reads as one, in which any key may be missing.
fn fields(shape: &Shape) -> Option<Vec<Field>> {
    match shape {
        Shape::Object(fields) => Some(fields.clone()),
        Shape::All(parts) => Some(parts.iter().filter_map(fields).flatten().collect()),
        Shape::Union(options) => {
            let mut merged: Vec<Field> = Vec::new();
            for field in options.iter().map(fields).collect::<Option<Vec<_>>>()?.concat() {
                match merged.iter_mut().find(|it| it.key == field.key) {
                    Some(same) => same.shape = Shape::union(vec![same.shape.clone(), field.shape])?,
                    None => merged.push(Field { is_required: false, ..field }),
                }
            }
            Some(merged)
        }
        _ => None,
    }
}

fn class(name: &str, about: &str, shape: &Shape, fields: &[Field]) -> String {
    let inherited = shape.parts().iter().filter(|it| matches!(it, Shape::Named(_) | Shape::Map(_)));
    let bases = match inherited.map(written).collect::<Vec<_>>() {
        _ if name == "Answer" => "Result".into(),
        bases if bases.is_empty() => "Record".into(),
        bases => bases.join(", "),
    };
    let line = |Field { key, about, shape, is_required }: &Field| {
        let or_null = Shape::union(vec![shape.clone(), Shape::Null]).filter(|_| !is_required);
        let hint = written(or_null.as_ref().unwrap_or(shape));
        format!("    {key}: {hint}\n{}", docstring(about, "    "))
    };
    let body = [docstring(about, "    "), fields.iter().map(line).collect()];
    let body: Vec<_> = body.into_iter().filter(|part| !part.is_empty()).collect();
    format!("\n\nclass {name}({bases}):\n{}", body.join("\n"))
}

fn docstring(about: &str, indent: &str) -> String {
    match about {
        "" => String::new(),
        _ => format!("{indent}\"\"\"{}\"\"\"\n", about.replace('\\', "\\\\").replace('"', "\\\"")),
    }
}

fn written(shape: &Shape) -> String {
    let joined = |shapes: &[Shape], gap| shapes.iter().map(written).collect::<Vec<_>>().join(gap);
    match shape {
        Shape::Any => "Any".into(),
        Shape::Null => "None".into(),
        Shape::Flag => "bool".into(),
        Shape::Whole => "int".into(),
        Shape::Real => "float".into(),
        Shape::Text => "str".into(),
        Shape::Literal(word) => format!("Literal[{word}]"),
        Shape::Named(name) => name.clone(),
        Shape::List(item) => format!("list[{}]", written(item)),
        Shape::Tuple(items) => format!("tuple[{}]", joined(items, ", ")),
        Shape::Map(value) if **value != Shape::Any => format!("dict[str, {}]", written(value)),
        Shape::Map(_) | Shape::Object(_) | Shape::All(_) => "Fields".into(),
        Shape::Union(options) => {
            let (mut words, mut others) = (Vec::new(), Vec::new());
            for option in options {
                match option {
                    Shape::Literal(word) => words.push(word.to_string()),
                    other => others.push(written(other)),
                }
            }
            others.dedup();
            let words = (!words.is_empty()).then(|| format!("Literal[{}]", words.join(", ")));
            words.into_iter().chain(others).collect::<Vec<_>>().join(" | ")
        }
    }
}
