//! The research that a side has when it lists none, and what each ability waits for.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Entry;

use super::spell_book;
use crate::definition::{Ability, Improves, Stock, Unit, Upgrade};
use crate::spellbook::Template;

/// The id of each upgrade, with a level.
pub(super) type Research = BTreeMap<String, u32>;

/// How much an army has researched.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "RealTimeResearch")]
pub(super) enum Scope {
    None,
    /// Whatever unlocks or trains its own abilities and forms.
    Abilities,
    /// That, and every level of every upgrade that reaches its units.
    All,
}

impl Scope {
    pub fn of<'a>(
        self,
        stock: &Stock,
        army: impl IntoIterator<Item = &'a Entry<Unit>>,
    ) -> Research {
        let mut research = Research::new();
        for unit in army.into_iter().filter(|_| !matches!(self, Self::None)) {
            let reaching =
                upgrades_of(stock, &unit.definition).filter(|_| matches!(self, Self::All));
            let reaching = reaching.map(|it| (it.id.clone(), it.definition.levels));
            raise(&mut research, for_abilities(stock, unit).into_iter().chain(reaching));
        }
        research
    }
}

fn raise(research: &mut Research, levels: impl Iterator<Item = (String, u32)>) {
    for (upgrade, level) in levels {
        let known = research.entry(upgrade).or_default();
        *known = level.max(*known);
    }
}

pub(super) fn upgrades_of<'a>(
    stock: &'a Stock,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Entry<Upgrade>> {
    unit.upgrades.iter().filter_map(|name| stock.upgrades.find(name).ok())
}

/// The abilities that a unit has or can learn.
pub(super) fn abilities_of<'a>(
    stock: &'a Stock,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Entry<Ability>> {
    let skills = unit.hero.iter().flat_map(|hero| &hero.skills).map(String::as_str);
    let names = spell_book::opened(stock, &unit.abilities).into_iter().chain(skills);
    names.filter_map(|name| stock.abilities.find(name).ok()).filter(|it| it.definition.enabled)
}

/// What `ability` waits for.
pub(super) fn unlocking(stock: &Stock, ability: &Ability) -> Research {
    let known = |(name, &level): (&String, &u32)| {
        let upgrade = stock.upgrades.find(name).ok()?;
        Some((upgrade.id.clone(), level.min(upgrade.definition.levels)))
    };
    ability.requires.iter().filter_map(known).collect()
}

/// Whether it is there for some research to turn its owner into another unit.
fn is_replacement(ability: &Ability) -> bool {
    !ability.requires.is_empty() && Template::of(ability).is_some_and(Template::replaces_owner)
}

/// Whatever unlocks or trains the abilities of a unit, and of the units that those turn it into or summon.
///
/// Research that replaces the unit, as the Berserker Upgrade does, is left out: none of its own figures would fight.
pub(super) fn for_abilities(stock: &Stock, unit: &Entry<Unit>) -> Research {
    let (mut units, mut research, mut next) = (vec![unit], Research::new(), 0);
    while let Some(&Entry { definition: unit, .. }) = units.get(next).as_ref() {
        for ability in abilities_of(stock, unit).filter(|it| !is_replacement(&it.definition)) {
            let trains = |upgrade: &&Entry<Upgrade>| {
                upgrade.definition.effects.iter().any(|effect| {
                    effect.ability == ability.id
                        && matches!(effect.improves, Improves::AbilityLevel | Improves::Aura)
                })
            };
            let training = upgrades_of(stock, unit)
                .filter(trains)
                .map(|it| (it.id.clone(), it.definition.levels));
            raise(&mut research, unlocking(stock, &ability.definition).into_iter().chain(training));
            for brought in ability.definition.unit.all().iter().filter_map(|id| stock.units.get(id))
            {
                if units.iter().all(|known| known.id != brought.id) {
                    units.push(brought);
                }
            }
        }
        next += 1;
    }
    research
}
