//! In a behaviour, text such as `"1 - $data_a / 100"` stands for a figure of the ability's row.

use serde_json::Value;
use warmath_core::{Path, Problem};
use warmath_formula::{Formula, Meaning, Run, Term, Typical};

use crate::definition::LARGEST;

/// The value of `text`: one figure as it is, or a formula's number or truth.
///
/// Division by 0 gives 0, since empty cells read as 0.
pub(super) fn evaluate(
    text: &str,
    figure: &dyn Fn(&str) -> Result<Value, Problem>,
) -> Result<Value, Problem> {
    let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
    if let Some(name) = text.strip_prefix('$').filter(is_name) {
        return figure(name);
    }
    let scope = |name: &str| match name.strip_prefix('$') {
        Some(name) => figure(name).map(|it| Meaning::Number(Term::Number(as_number(it)))),
        None => Err(Problem::new(format!("unknown name `{name}`"))
            .help("start a figure with `$`, as in \"1 - $data_a / 100\"")),
    };
    let formula = Formula::compile(text, Path::default(), &scope)?;
    if formula.is_random() {
        let problem =
            Problem::new("an ability's figures are worked out once, and cannot roll dice");
        return Err(problem.help("use the `chance` of the part that should vary"));
    }
    let luck = &mut Typical;
    let mut run = Run::new([&[]; 3], luck);
    let value = run.value(&formula);
    match run.fault {
        Some(fault) if !fault.message.ends_with(Run::<Typical>::DIVIDES_BY_ZERO) => Err(*fault),
        _ if formula.is_condition() => Ok((value != 0.0).into()),
        _ => Ok((value.clamp(-LARGEST, LARGEST) + 0.0).into()),
    }
}

/// A switch that is on counts as 1.
fn as_number(figure: Value) -> f64 {
    figure.as_f64().unwrap_or(f64::from(figure == true))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn value(text: &str) -> Result<Value, Problem> {
        evaluate(text, &|name| Ok(if name == "unit" { json!("hwat") } else { json!(20) }))
    }

    #[test]
    fn products_come_before_sums() {
        assert_eq!(value("1 - $data_a / 100 * 2"), Ok(json!(0.6)));
        assert_eq!(value("-$data_a"), Ok(json!(-20.0)));
        assert_eq!(value("$data_a > 0"), Ok(json!(true)));
        assert_eq!(value("max(1, 2*($data_a - 5))"), Ok(json!(30.0)));
        assert_eq!(value("1 + 5 / ($data_a - 20)"), Ok(json!(1.0)));
        assert_eq!(value("$unit"), Ok(json!("hwat")));
    }

    #[test]
    fn a_malformed_formula_is_refused() {
        for text in ["$data_a +", "$data_a + d6", "$data_a ^ 20", "$data_a * inf"] {
            assert!(value(text).is_err(), "{text}");
        }
    }
}
