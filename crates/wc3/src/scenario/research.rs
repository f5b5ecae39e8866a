//! The research that a unit's abilities wait for.

use std::collections::BTreeMap;

use warmath_core::roster::Entry;

use crate::definition::{Ability, Improves, Stock, Unit};

/// The id of each upgrade, with a level.
pub(super) type Research = BTreeMap<String, u32>;

/// The abilities that a unit has or can learn.
pub(super) fn abilities_of<'a>(
    stock: &'a Stock,
    unit: &'a Unit,
) -> impl Iterator<Item = &'a Entry<Ability>> {
    let names = unit.abilities.iter().chain(unit.hero.iter().flat_map(|hero| &hero.skills));
    names.filter_map(|name| stock.abilities.find(name).ok()).filter(|it| it.definition.enabled)
}

/// What `ability` waits for.
pub(super) fn unlocking(stock: &Stock, ability: &Ability) -> Research {
    let known =
        |(name, &level): (&String, _)| Some((stock.upgrades.find(name).ok()?.id.clone(), level));
    ability.requires.iter().filter_map(known).collect()
}

/// Whatever unlocks or trains the abilities of a unit, and of the units that those turn it into or summon.
pub(super) fn for_abilities(stock: &Stock, unit: &Entry<Unit>) -> Research {
    let (mut units, mut research, mut next) = (vec![unit], Research::new(), 0);
    while let Some(&Entry { definition: unit, .. }) = units.get(next).as_ref() {
        for ability in abilities_of(stock, unit) {
            let trains = |upgrade: &&Entry<crate::definition::Upgrade>| {
                upgrade.definition.effects.iter().any(|effect| {
                    effect.ability == ability.id
                        && matches!(effect.improves, Improves::AbilityLevel | Improves::Aura)
                })
            };
            let upgrades = unit.upgrades.iter().filter_map(|name| stock.upgrades.find(name).ok());
            let training = upgrades.filter(trains).map(|it| (it.id.clone(), it.definition.levels));
            for (upgrade, level) in
                unlocking(stock, &ability.definition).into_iter().chain(training)
            {
                let most = stock.upgrades.get(&upgrade).map_or(level, |it| it.definition.levels);
                let known = research.entry(upgrade).or_default();
                *known = level.min(most).max(*known);
            }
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
