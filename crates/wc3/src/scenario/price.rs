//! What a player really pays for a unit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::{Entry, Origin};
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
    /// cannot attack, as in maps where the player buys one object and another one fights. Unless given, this holds
    /// where the map sells the namesake.
    pub same_name: Option<bool>,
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

    pub fn bought_for<'a>(&'a self, unit: &'a Entry<Unit>) -> &'a Entry<Unit> {
        let named =
            unit.definition.priced_as.as_ref().and_then(|name| self.stock.units.find(name).ok());
        named.or_else(|| self.namesake(unit)).unwrap_or(unit)
    }

    /// Whether a player can buy it. One that the scenario makes or prices is taken to be for sale.
    pub fn is_sold(&self, unit: &Entry<Unit>) -> bool {
        let (bought, scripted) = (self.bought_for(unit), &self.stock.facts.scripted);
        // Of several fighters of one name, the player gets the one with the life that the shop shows, or else the
        // one that the script mentions.
        let likeness = |it: &Entry<Unit>| {
            (it.definition.hp == bought.definition.hp, scripted.contains(&it.id))
        };
        let is_passed_over = bought.id != unit.id
            && (self.stock.units.all_named(&unit.name))
                .filter(|it| it.id != bought.id && self.bought_for(it).id == bought.id)
                .any(|it| likeness(it) > likeness(unit));
        unit.definition.priced_as.is_some()
            || self.unchanged.get(&bought.id).is_none()
            || bought.definition.tier.is_some() && !is_passed_over
    }

    /// The builders that lead to it, or else its race.
    pub fn factions(&self, unit: &Entry<Unit>) -> Vec<String> {
        let builders = self.stock.facts.factions.get(&self.bought_for(unit).id).cloned();
        let race = &unit.definition.race;
        let is_regrouped =
            self.unchanged.get(&unit.id).is_some_and(|it| it.definition.race != *race);
        let race = || Vec::from_iter(Some(race.clone()).filter(|race| !race.is_empty()));
        builders.filter(|_| !is_regrouped).unwrap_or_else(race)
    }

    /// Missing unless one price is meant: that of the namesakes that are sold, or else of them all.
    fn namesake(&self, unit: &Entry<Unit>) -> Option<&Entry<Unit>> {
        let (sold, same_name) = (&self.stock.facts.sold, self.pricing.same_name);
        let is_sold = |it: &Entry<Unit>| sold.contains(&it.id);
        let is_wanted = same_name.unwrap_or(!sold.is_empty() && unit.origin <= Origin::Map);
        if !is_wanted || is_sold(unit) || !is_fighter(&unit.definition) {
            return None;
        }
        let price = |it: &Entry<Unit>| [it.definition.gold, it.definition.lumber];
        let is_namesake = |it: &&Entry<Unit>| {
            it.name == unit.name && !is_fighter(&it.definition) && price(it) != [0.0; 2]
        };
        let mut namesakes: Vec<_> =
            self.stock.units.all_named(&unit.name).filter(is_namesake).collect();
        if same_name.is_none() || namesakes.iter().any(|it| is_sold(it)) {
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
