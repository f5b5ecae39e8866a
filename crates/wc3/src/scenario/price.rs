//! What a player really pays for a unit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Entry;
use warmath_core::{Checker, Path, Price, Problem};

use super::opened::Opened;
use crate::definition::{Stock, Unit};

/// The most units that are upgraded one to the next.
const LONGEST_CHAIN: usize = 1000;

/// How a map sells its units.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Pricing {
    /// A fighter that nothing sells costs what its namesake does: a unit of the same name that cannot move or
    /// cannot attack, as in maps where the player buys one object and another one fights.
    pub same_name: bool,
}

fn is_fighter(unit: &Unit) -> bool {
    unit.speed > 0.0 && unit.is_armed()
}

impl Opened {
    /// The price of the object that is bought, with those of the objects that it is upgraded from.
    pub fn price(&self, unit: &Entry<Unit>) -> Price {
        let bought = self.bought_for(unit);
        let chain = self.upgrade_chain(bought).map(|it| &it.definition);
        let (gold, lumber) = chain.fold((0.0, 0.0), |sum, it| (sum.0 + it.gold, sum.1 + it.lumber));
        Price { gold, lumber, food: bought.definition.food }
    }

    /// The unit, and then each that it is upgraded from. A circle, which is refused, is cut short.
    fn upgrade_chain<'a>(&'a self, unit: &'a Entry<Unit>) -> impl Iterator<Item = &'a Entry<Unit>> {
        let Stock { units, facts, .. } = &self.stock;
        let earlier = |it: &&Entry<Unit>| match &it.definition.upgraded_from {
            Some(name) => units.find(name).ok(),
            None => units.get(facts.upgraded_from.get(&it.id)?),
        };
        std::iter::successors(Some(unit), earlier).take(LONGEST_CHAIN + 1)
    }

    /// Whether its price is only what its base happened to cost.
    pub fn inherits_price(&self, unit: &Entry<Unit>) -> bool {
        let id = &self.bought_for(unit).id;
        self.stock.facts.inheriting_price.contains(id)
            && self.unchanged.get(id).zip(self.stock.units.get(id)).is_some_and(|(old, new)| {
                [old.definition.gold, old.definition.lumber]
                    == [new.definition.gold, new.definition.lumber]
            })
    }

    fn bought_for<'a>(&'a self, unit: &'a Entry<Unit>) -> &'a Entry<Unit> {
        let named =
            unit.definition.priced_as.as_ref().and_then(|name| self.stock.units.find(name).ok());
        named
            .or_else(|| self.pricing.same_name.then(|| self.namesake(unit)).flatten())
            .unwrap_or(unit)
    }

    /// Missing unless one price is meant: that of the namesakes that are sold, or else of them all.
    fn namesake(&self, unit: &Entry<Unit>) -> Option<&Entry<Unit>> {
        let is_sold = |it: &Entry<Unit>| self.stock.facts.sold.contains(&it.id);
        if is_sold(unit) || !is_fighter(&unit.definition) {
            return None;
        }
        let price = |it: &Entry<Unit>| [it.definition.gold, it.definition.lumber];
        let is_namesake = |it: &&Entry<Unit>| {
            it.name == unit.name && !is_fighter(&it.definition) && price(it) != [0.0; 2]
        };
        let mut namesakes: Vec<_> = self.stock.units.iter().filter(is_namesake).collect();
        if namesakes.iter().any(|it| is_sold(it)) {
            namesakes.retain(|it| is_sold(it));
        }
        namesakes
            .first()
            .copied()
            .filter(|first| namesakes.iter().all(|it| price(it) == price(first)))
    }

    /// Reports each of these tables of units whose `priced_as` or `upgraded_from` leads to no price.
    pub fn check_prices<'a>(&self, keys: impl Iterator<Item = &'a String>, checker: &mut Checker) {
        let units = &self.stock.units;
        for unit in keys.filter_map(|key| units.find(key).ok()) {
            let (path, Unit { priced_as, upgraded_from, .. }) =
                (Path::from("units").join(units.key(&unit.id)), &unit.definition);
            for (key, name) in [("priced_as", priced_as), ("upgraded_from", upgraded_from)] {
                checker.keep(name.iter().try_for_each(|name| {
                    units.find(name).map(drop).map_err(|problem| problem.at(path.join(key)))
                }));
            }
            if upgraded_from.is_some() && self.upgrade_chain(unit).count() > LONGEST_CHAIN {
                let problem =
                    Problem::new(format!("the upgrades before {} go in a circle", unit.name));
                checker.report(problem.at(path.join("upgraded_from")));
            }
        }
    }
}
