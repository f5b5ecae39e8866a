//! In a behaviour, text such as `"1 - $data_a / 100"` stands for a figure of the ability's row.

use serde_json::Value;
use warmath_core::Problem;

use crate::definition::LARGEST;

/// The value of `text`: one figure as it is, sums of products, or a comparison of two sums by `>`.
///
/// Terms and operators stand between spaces. Division by 0 gives 0, since empty cells read as 0.
pub(super) fn evaluate(
    text: &str,
    figure: &dyn Fn(&str) -> Result<Value, Problem>,
) -> Result<Value, Problem> {
    if let Some(name) = text.strip_prefix('$').filter(|name| !name.contains(' ')) {
        return figure(name);
    }
    Ok(match text.split_once(" > ") {
        Some((left, right)) => (sum(left, figure)? > sum(right, figure)?).into(),
        None => sum(text, figure)?.into(),
    })
}

fn sum(text: &str, figure: &dyn Fn(&str) -> Result<Value, Problem>) -> Result<f64, Problem> {
    let malformed = || {
        Problem::new(format!("`{text}` is not a formula"))
            .help("put spaces round + - * /, as in \"1 - $data_a / 100\"")
    };
    let number = |word: Option<&str>| {
        let word = word.ok_or_else(malformed)?;
        match word.split_once('$') {
            Some(("", name)) => figure(name).map(as_number),
            Some(("-", name)) => figure(name).map(|figure| -as_number(figure)),
            _ => word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(malformed),
        }
    };
    let mut words = text.split_whitespace();
    let (mut total, mut product) = (0.0, number(words.next())?);
    while let Some(operator) = words.next() {
        let operand = number(words.next())?;
        (total, product) = match operator {
            "+" => (total + product, operand),
            "-" => (total + product, -operand),
            "*" => (total, product * operand),
            "/" => (total, if operand == 0.0 { 0.0 } else { product / operand }),
            _ => return Err(malformed()),
        };
        product = product.clamp(-LARGEST, LARGEST);
    }
    Ok(total + product)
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
        assert_eq!(value("$unit"), Ok(json!("hwat")));
    }

    #[test]
    fn a_malformed_formula_is_refused() {
        for text in ["$data_a +", "2*$data_a", "$data_a ^ 2", "$data_a * inf"] {
            assert!(value(text).is_err(), "{text}");
        }
    }
}
