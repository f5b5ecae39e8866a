//! A value of the scenario that a study turns.

use serde_json::Value;
use warmath_core::{Model, Parameter, Path, Problem, Problems, Scenario};

use crate::context;

#[derive(Clone, Debug)]
pub(crate) struct Knob {
    /// As the user wrote it.
    pub name: String,
    /// With the value in force.
    pub parameter: Parameter,
    /// Where that value stands: in the parameter's own place, or in the army entries that stand in for it.
    pub paths: Vec<Path>,
    /// It is a count that a budget alone would decide, so the budget is spent before it is set.
    pub overrides_budget: bool,
}

impl Knob {
    pub fn find(model: &Model, name: &str) -> Result<Self, Problems> {
        let mut parameter = model.parameter(name)?;
        let overrides_budget = model.budget().is_some() && is_whole_army(model, &parameter)?;
        if overrides_budget {
            parameter = model.settled()?.parameter(name)?;
        }
        let stand_ins = model.stand_ins(&parameter);
        let mut knob = Self { name: name.trim().into(), overrides_budget, ..Self::from(parameter) };
        if let Some(first) = stand_ins.first() {
            knob.paths = stand_ins.iter().map(|it| Path::parse(&it.path)).collect();
            knob.parameter = Parameter { label: knob.parameter.label, ..first.clone() };
        }
        Ok(knob)
    }

    pub fn prepare(&self, model: &Model, number: f64) -> Result<Box<dyn Scenario>, Problems> {
        prepare_at(model, &[(self, &number_value(number))])
    }

    /// Whether the rules play it with a fraction, just above `near`.
    fn takes_fractions(&self, model: &Model, near: f64) -> bool {
        self.prepare(model, near.floor() + 0.5).is_ok()
    }
}

impl From<Parameter> for Knob {
    fn from(parameter: Parameter) -> Self {
        let paths = vec![Path::parse(&parameter.path)];
        Self { name: parameter.field.clone(), paths, parameter, overrides_budget: false }
    }
}

/// Whether `parameter` is the count of the only entry in an army.
fn is_whole_army(model: &Model, parameter: &Parameter) -> Result<bool, Problems> {
    let scenario = model.scenario()?;
    let (groups, mut sides) = (&scenario.cast().groups, 0..scenario.cast().sides.len());
    Ok(sides.any(|side| {
        parameter.path == format!("sides.{side}.army.0.count")
            && groups.iter().filter(|group| group.side == side && group.count > 0).count() == 1
    }))
}

/// The scenario with each knob at its value. Problems say which values those were.
pub(crate) fn prepare_at(
    model: &Model,
    turns: &[(&Knob, &Value)],
) -> Result<Box<dyn Scenario>, Problems> {
    let changes = |after_budget: bool| {
        let turns = turns.iter().filter(move |(knob, _)| knob.overrides_budget == after_budget);
        turns.flat_map(|&(knob, to)| {
            let to = to.as_f64().map_or_else(|| to.clone(), |number| knob.parameter.at(number));
            knob.paths.iter().map(move |path| (path.clone(), to.clone()))
        })
    };
    let prepare = || match model.with(changes(false))? {
        variant if changes(true).next().is_none() => variant.scenario(),
        variant => variant.settled()?.with(changes(true))?.scenario(),
    };
    prepare().map_err(|problems| {
        let values: Vec<_> =
            turns.iter().map(|(knob, to)| format!("{} = {to}", knob.name)).collect();
        context::prefixed(&format!("with {}", values.join(" and ")), problems)
    })
}

/// A whole number stays one in JSON.
pub(crate) fn number_value(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// `value` without the dust that adding decimals leaves.
pub(crate) fn tidy(value: f64) -> f64 {
    format!("{value:.11e}").parse().expect("a printed number reads back")
}

/// The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is at most `size`.
pub(crate) fn round_step(size: f64) -> f64 {
    let scientific = format!("{:e}", tidy(size));
    let (digits, exponent) = scientific.split_once('e').expect("the size is finite");
    let first = ["5", "2", "1"].into_iter().find(|first| digits >= first).unwrap_or("1");
    format!("{first}e{exponent}").parse().expect("a printed number reads back")
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_round() {
        assert_eq!(
            [0.0675, 1.0, 21.0, 49.9, 500.0].map(round_step),
            [0.05, 1.0, 20.0, 20.0, 500.0]
        );
        assert_eq!(tidy(0.1 + 0.2), 0.3);
    }
}
