//! Choosing units, and setting one kind against another.

use serde_json::{Value, json};
use warmath_core::army::Force;
use warmath_core::roster::Origin;
use warmath_core::table::flatten;
use warmath_core::{Model, Problem, Problems, Scenario, Sheet};

use crate::knob::round_step;

/// A round sum that buys about eight of the middle unit. Missing if nothing has a price.
pub(crate) fn usual_budget(prices: impl Iterator<Item = f64>) -> Option<f64> {
    let mut prices: Vec<_> = prices.filter(|&price| price > 0.0).collect();
    prices.sort_by(f64::total_cmp);
    let eight = 8.0 * prices.get(prices.len() / 2)?;
    let step = round_step(eight / 3.0);
    Some((eight / step).round() * step)
}

/// The counts of two units that cost most nearly the same, for about `budget`.
///
/// Rounding each count alone could leave one side a fifth richer, which would decide most fights.
/// Missing if the prices are too far apart to fight at all.
pub(crate) fn equal_counts(prices: [f64; 2], budget: f64) -> Option<[u32; 2]> {
    const WIDEST_RATIO: f64 = 200.0;
    const LARGEST_ARMY: f64 = 500.0;
    let (cheap, dear) = (prices[0].min(prices[1]), prices[0].max(prices[1]));
    if dear > cheap * WIDEST_RATIO {
        return None;
    }
    let wanted = (budget.min(cheap * LARGEST_ARMY) / dear).max(1.0);
    let options = ((wanted * 0.75).round() as u32..=(wanted * 1.25).round() as u32)
        .map(|count| prices.map(|price| (f64::from(count) * dear / price).round()));
    let flaw = |counts: &[f64; 2]| {
        let [a, b] = [counts[0] * prices[0], counts[1] * prices[1]];
        ((a - b).abs() + 0.15 * ((a + b) / 2.0 - wanted * dear).abs()) / a.max(b)
    };
    options
        .min_by(|a, b| flaw(a).total_cmp(&flaw(b)))
        .map(|counts| counts.map(|count| count as u32))
}

/// A fight between this many of each force. The first takes the second side's ground if `is_swapped`.
pub(crate) fn prepare(
    model: &Model,
    forces: [&Force; 2],
    counts: [u32; 2],
    is_swapped: bool,
) -> Result<Box<dyn Scenario>, Problems> {
    let mut sides = [0, 1].map(|side| Force {
        name: ["Unit", "Opponent"][side].into(),
        ..forces[side].times(counts[side])
    });
    sides.rotate_left(is_swapped.into());
    model.fight(&sides).map_err(|mut problems| {
        for problem in
            problems.0.iter_mut().filter(|it| it.path.0.first().is_some_and(|key| key == "sides"))
        {
            problem.path.0.clear();
            problem.message =
                format!("{} against {}: {}", forces[0].name, forces[1].name, problem.message);
        }
        problems
    })
}

/// The units that `terms` choose. Each term is a name, or a filter such as `race=orc,undead` or `level=1..3`.
///
/// Heroes, buildings, the unarmed and creeps are left out unless a term asks for them.
pub(crate) fn select(model: &Model, terms: &[String]) -> Result<Vec<Sheet>, Problems> {
    let (filters, names): (Vec<_>, Vec<_>) =
        terms.iter().cloned().partition(|term| term.contains('='));
    let filters = filters.iter().filter_map(|term| term.split_once('='));
    let filters: Vec<_> = filters.map(|(field, wanted)| (field.trim(), wanted)).collect();
    let mut units = model.units(&names)?;
    let facts: Vec<_> = (units.iter())
        .map(|unit| {
            let mut facts = flatten(&unit.derived);
            facts.extend(flatten(&unit.fields));
            facts.insert("origin".into(), json!(unit.origin));
            facts.insert("changed".into(), json!(unit.origin <= Origin::Map));
            facts
        })
        .collect();
    for (field, _) in &filters {
        if !facts.iter().any(|facts| facts.contains_key(*field)) {
            let known = facts.iter().flat_map(|facts| facts.keys()).map(String::as_str);
            let known: std::collections::BTreeSet<_> = known.collect();
            return Err(Problem::unknown("field", field, known).into());
        }
    }
    let is_asked = |fields: &[&str]| {
        !names.is_empty() || filters.iter().any(|(field, _)| fields.contains(field))
    };
    let is_usual = |Sheet { traits, origin, .. }: &Sheet| {
        (traits.mobile || is_asked(&["mobile"]))
            && (traits.armed || is_asked(&["armed"]))
            && (!traits.hero || is_asked(&["hero"]))
            && (*origin <= Origin::Stock || is_asked(&["origin", "race"]))
    };
    let mut chosen = facts.iter().map(|facts| {
        filters.iter().all(|(field, wanted)| {
            facts.get(*field).is_some_and(|value| wanted.split(',').any(|it| matches(value, it)))
        })
    });
    let mut seen = std::collections::BTreeSet::new();
    units.retain(|unit| {
        chosen.next() == Some(true) && is_usual(unit) && seen.insert(unit.id.clone())
    });
    Ok(units)
}

fn matches(value: &Value, wanted: &str) -> bool {
    let plain = |word: &str| word.to_lowercase().replace([' ', '-', '_'], "");
    match value {
        Value::Array(items) => items.iter().any(|item| matches(item, wanted)),
        Value::String(text) => plain(text) == plain(wanted),
        Value::Number(number) => {
            let (low, high) = wanted.split_once("..").unwrap_or((wanted, wanted));
            let end = |word: &str, open: f64| {
                if word.trim().is_empty() { Ok(open) } else { word.trim().parse() }
            };
            let number = number.as_f64().unwrap_or_default();
            end(low, f64::MIN).is_ok_and(|low| low <= number)
                && end(high, f64::MAX).is_ok_and(|high| number <= high)
        }
        Value::Bool(flag) => plain(wanted).parse() == Ok(*flag),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armies_cost_nearly_the_same() {
        assert_eq!(equal_counts([425.0, 280.0], 1500.0), Some([4, 6]));
        assert_eq!(equal_counts([135.0, 200.0], 1500.0), Some([12, 8]));
        assert_eq!(equal_counts([100.0, 4000.0], 1500.0), Some([40, 1]));
        assert_eq!(equal_counts([1.0, 4000.0], 1500.0), None);
    }
}
