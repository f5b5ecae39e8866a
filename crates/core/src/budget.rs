//! What each side has to spend, and the army that it buys.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::{Path, Price, Problem, Problems, Real, read};

/// The most that a side may spend of each currency that is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Budget {
    pub gold: Option<f64>,
    pub lumber: Option<f64>,
    pub food: Option<f64>,
}

const CURRENCIES: [&str; 3] = ["gold", "lumber", "food"];

impl Budget {
    /// Reads an amount of gold, text such as "900 gold, 200 lumber, 20 food", or a table with those keys.
    pub fn read(value: &Value) -> Result<Self, Problems> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Table {
            gold: Option<f64>,
            lumber: Option<f64>,
            food: Option<f64>,
        }
        let table = match value {
            Value::String(text) => table_of(text).map_err(|problem| problem.at("budget"))?,
            Value::Object(_) => value.clone(),
            gold => json!({ "gold": gold }),
        };
        let Table { gold, lumber, food } = read(&table, &"budget".into())?;
        let budget = Self { gold, lumber, food };
        // No lumber at all is a budget too, so long as there is something else to spend.
        let amounts = || budget.amounts().into_iter().flatten();
        if amounts().any(|amount| amount < 0.0) || !amounts().any(|amount| amount > 0.0) {
            return Err(Problem::new("the budget must be more than 0").at("budget").into());
        }
        Ok(budget)
    }

    fn amounts(&self) -> [Option<f64>; 3] {
        [self.gold, self.lumber, self.food]
    }

    /// How many times over it can pay `cost` after `spent`. Infinite for what costs nothing that it counts.
    fn affords(&self, spent: [f64; 3], cost: [f64; 3]) -> f64 {
        let times = (0..3).filter(|&it| cost[it] > 0.0);
        let times = times.filter_map(|it| Some((self.amounts()[it]? - spent[it]) / cost[it]));
        // Sums of decimal prices are a hair off.
        times.fold(f64::INFINITY, f64::lesser) + 1e-9
    }

    /// The counts that spend it on an army of these prices, near the proportions of the counts `written`:
    /// at least one of each, and no money left for one more of any.
    pub fn buy(&self, army: &[(Price, u32)]) -> Result<Vec<u32>, Shortfall> {
        /// More than any ruleset fields, so that a vast budget is soon refused by the rules.
        const MOST: u32 = 100_000;
        let prices: Vec<_> = army.iter().map(|(it, _)| [it.gold, it.lumber, it.food]).collect();
        let written: Vec<_> = army.iter().map(|&(_, count)| count).collect();
        let cost = |counts: &[u32]| {
            [0, 1, 2].map(|it| prices.iter().zip(counts).map(|(p, &n)| p[it] * f64::from(n)).sum())
        };
        let fits = |counts: &Vec<u32>| self.affords([0.0; 3], cost(counts)) >= 1.0;
        let scale = self.affords([0.0; 3], cost(&written));
        if scale.is_infinite() {
            return Err(Shortfall::NoPrice);
        }
        let fewest: Vec<_> = written.iter().map(|&count| count.min(1)).collect();
        let scaled = written
            .iter()
            .zip(&fewest)
            .map(|(&it, &least)| least.max((f64::from(it) * scale) as u32));
        let mut counts =
            [scaled.collect(), fewest].into_iter().find(fits).ok_or(Shortfall::TooSmall)?;
        loop {
            let spent = cost(&counts);
            let is_affordable = |&it: &usize| {
                let times = self.affords(spent, prices[it]);
                written[it] > 0 && counts[it] < MOST && times.is_finite() && times >= 1.0
            };
            // The entry that is furthest behind its share goes first.
            let share = |it: usize| (f64::from(counts[it]) + 0.5) / f64::from(written[it]);
            let affordable = (0..army.len()).filter(is_affordable);
            match affordable.min_by(|&a, &b| share(a).total_cmp(&share(b))) {
                Some(entry) => counts[entry] += 1,
                None => return Ok(counts),
            }
        }
    }
}

/// Why a budget buys no army.
#[derive(Debug, PartialEq)]
pub enum Shortfall {
    NoPrice,
    TooSmall,
}

fn table_of(text: &str) -> Result<Value, Problem> {
    let mut table = json!({});
    for part in text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
        let (amount, word) = part.split_once(' ').unwrap_or((part, "gold"));
        let word = word.trim().to_lowercase();
        let Some(amount) = amount.parse::<f64>().ok().filter(|_| table.get(&word).is_none()) else {
            let help =
                "write it like 900 or \"900 gold, 200 lumber, 20 food\", and 1000 without a comma";
            return Err(Problem::new(format!("`{text}` is not a budget")).help(help));
        };
        if !CURRENCIES.contains(&&*word) {
            return Err(Problem::unknown("currency", &word, CURRENCIES));
        }
        table[word] = json!(if amount.is_finite() { amount } else { 0.0 });
    }
    Ok(table)
}

impl Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let named = self.amounts().into_iter().zip(CURRENCIES);
        let parts = named.filter_map(|(amount, word)| Some(format!("{} {word}", amount?)));
        formatter.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}

impl FromStr for Budget {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        Self::read(&text.into()).map_err(unplaced)
    }
}

/// For a budget that stands outside a document.
fn unplaced(mut problems: Problems) -> Problem {
    problems.0.swap_remove(0).at(Path::default())
}

impl<'de> Deserialize<'de> for Budget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Value::deserialize(deserializer)?)
            .map_err(|problems| D::Error::custom(unplaced(problems)))
    }
}

impl JsonSchema for Budget {
    fn schema_name() -> Cow<'static, str> {
        "Budget".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let amounts: Value =
            CURRENCIES.into_iter().map(|it| (it, json!({ "type": "number" }))).collect();
        let table =
            json!({ "type": "object", "properties": amounts, "additionalProperties": false });
        json_schema!({ "anyOf": [{ "type": "number" }, { "type": "string" }, table] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOOTMAN: Price = Price { gold: 135.0, lumber: 0.0, food: 2.0 };
    const RIFLEMAN: Price = Price { gold: 205.0, lumber: 30.0, food: 3.0 };

    fn buy(budget: Value, army: &[(Price, u32)]) -> Result<Vec<u32>, Shortfall> {
        Budget::read(&budget).unwrap().buy(army)
    }

    #[test]
    fn a_budget_is_spent_until_nothing_more_is_affordable() {
        let army = [(FOOTMAN, 2), (RIFLEMAN, 1)];
        assert_eq!(buy(json!(900), &army), Ok(vec![3, 2]));
        assert_eq!(buy(json!(950), &army), Ok(vec![4, 2]));
        assert_eq!(buy(json!(340), &army), Ok(vec![1, 1]));
        assert_eq!(buy(json!(339), &army), Err(Shortfall::TooSmall));
        assert_eq!(buy(json!(900), &[(Price::default(), 2)]), Err(Shortfall::NoPrice));
    }

    #[test]
    fn lumber_and_food_limit_an_army_too() {
        let army = [(FOOTMAN, 2), (RIFLEMAN, 1)];
        assert_eq!(buy(json!("900 gold, 30 Lumber"), &army), Ok(vec![5, 1]));
        assert_eq!(buy(json!({ "food": 21 }), &army), Ok(vec![6, 3]));
    }

    #[test]
    fn what_is_no_budget_is_refused() {
        for text in ["1,500", "0", "nan", "-5 food, 900", "900 wood", "lots", ""] {
            assert!(Budget::read(&json!(text)).is_err(), "{text}");
        }
    }
}
