//! The syntax of `--vary`.

use serde_json::Value;
use warmath_core::{Model, Problem, Problems};

use crate::knob::Knob;
use crate::rounding::number_value;

/// `PATH=LOW..HIGH`, `PATH=LOW..HIGH:STEP` or `PATH=A,B,C`.
pub(crate) struct Vary {
    pub knob: Knob,
    pub span: Span,
}

pub(crate) enum Span {
    Range { low: f64, high: f64, step: Option<f64>, is_whole: bool },
    List(Vec<Value>),
}

impl Vary {
    pub fn parse(model: &Model, text: &str) -> Result<Self, Problems> {
        let refuse = |why: &str| {
            Problem::new(format!("cannot vary `{text}`: {why}"))
                .help("write it like units.footman.hp=300..600")
        };
        let (name, span) = text.split_once('=').ok_or_else(|| refuse("it gives no range"))?;
        let knob = Knob::find(model, name)?;
        let read = |word: &str| word.trim().parse::<f64>().ok().filter(|it| it.abs() < 1e15);
        let Some((low, rest)) = span.split_once("..") else {
            let words = span.split(',').map(str::trim).filter(|word| !word.is_empty());
            let value = |word: &str| match word.parse::<bool>() {
                Ok(flag) => flag.into(),
                Err(_) => read(word).map_or_else(|| word.into(), number_value),
            };
            let values: Vec<_> = words.map(value).collect();
            if values.len() < 2 {
                return Err(refuse("it gives no range").into());
            }
            return Ok(Self { knob, span: Span::List(values) });
        };
        let read =
            |word| read(word).ok_or_else(|| refuse(&format!("`{word}` is not a usable number")));
        let (high, step) =
            rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
        let (mut low, mut high, step) = (read(low)?, read(high)?, step.map(read).transpose()?);
        // A value that only its file holds whole may have a fraction if the user asks for one.
        let has_fraction = [low, high].iter().chain(&step).any(|number| number.fract() != 0.0);
        let is_whole = match knob.parameter.is_whole() {
            true => !(has_fraction && knob.takes_fractions(model, low)),
            false => {
                !knob.takes_fractions(model, low)
                    && [0.0, 1.0].iter().all(|more| knob.prepare(model, low.floor() + more).is_ok())
            }
        };
        if is_whole {
            (low, high) = (low.ceil(), high.floor());
        }
        if high - low < 1e-9 {
            return Err(refuse("the range must rise").into());
        }
        if step.is_some_and(|step| step <= 0.0 || is_whole && step.fract() != 0.0) {
            let kind = if is_whole { "whole number" } else { "number" };
            return Err(refuse(&format!("the step must be a {kind} above 0")).into());
        }
        Ok(Self { knob, span: Span::Range { low, high, step, is_whole } })
    }
}
