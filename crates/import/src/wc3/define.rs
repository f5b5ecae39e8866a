//! Turns the catalog's objects into the engine's definitions.

mod ability;
mod constants;
mod factions;
mod fields;
mod origin;
mod research;
mod shops;
mod unit;

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use warmath_core::Problem;
use warmath_core::roster::Entry;
use warmath_wc3::definition::{Ability, Item, MapFacts, Patch, Stock, Unit};

pub use self::fields::target;
use self::fields::{Fields, Oddities, Oddity};
pub use self::research::improves;
use super::catalog::{Catalog, Kind};
use super::field::*;

/// The definitions, and a warning for each kind of thing that had to be worked round.
pub fn stock(
    catalog: &Catalog,
    description: String,
    scripted: BTreeSet<String>,
    has_melee_workers: bool,
) -> Result<(Stock, Vec<Problem>), Problem> {
    let oddities = Oddities::default();
    let all = |kind| {
        let fields = catalog.objects(kind).map(|object| Fields { object, oddities: &oddities });
        // An ability without a base is kept, so that its owners list it as unsimulated.
        fields.filter(move |fields| fields.has_base(kind) || kind == Kind::Ability)
    };

    let mut upgrades: Vec<_> = all(Kind::Upgrade)
        .map(|fields| fields.entry(UPGRADE_NAME, research::upgrade(&fields)))
        .collect();
    let upgrade_ids = ids(&upgrades);
    let roster = LazyCell::new(|| Stock::builtin(Patch::default()).abilities);
    let mut abilities: Vec<_> = all(Kind::Ability)
        .map(|fields| {
            let mut entry = fields.entry(ABILITY_NAME, ability::ability(&fields, &upgrade_ids));
            if entry.name == entry.id
                && let Some(name) = ability::other_name(&fields, &entry.definition, &roster)
            {
                entry.name = name;
            }
            entry
        })
        .collect();
    let known = Known {
        abilities: abilities.iter().map(|entry| (entry.id.as_str(), &entry.definition)).collect(),
        upgrades: upgrade_ids,
        missing: RefCell::default(),
    };
    let mut shops = shops::Shops::default();
    let mut tech_tree = origin::TechTree::default();
    let mut sellers = factions::Sellers::new(&scripted, has_melee_workers);
    let mut units: Vec<_> = all(Kind::Unit)
        .inspect(|fields| sellers.add(fields))
        .inspect(|fields| tech_tree.add(fields))
        .inspect(|fields| shops.add(fields))
        .map(|fields| fields.entry(NAME, unit::unit(&fields, &known)))
        .collect();
    let mut items: Vec<_> = all(Kind::Item)
        .inspect(|fields| tech_tree.add_item(fields))
        .map(|fields| fields.entry(ITEM_NAME, item(&fields, &known)))
        .collect();
    let destructables: Vec<Entry<Unit>> = all(Kind::Destructable)
        .map(|fields| {
            origin::promoted_destructable(
                &fields,
                fields.entry(OBSTACLE_NAME, unit::destructable(&fields)),
            )
        })
        .collect();

    let open = tech_tree.open_to_players(&units, &items, &known);
    let missing = known.missing.take();
    abilities.extend(missing.into_iter().map(ability::missing));
    let meant = origin::promote(&mut units, &open);
    origin::promote(&mut abilities, &open);
    origin::promote(&mut upgrades, &open);
    origin::promote(&mut items, &open);
    tech_tree.add_suffixes(&mut units, &meant);
    shops.set_tiers(&mut units);
    let pays_for_each_step = catalog.constant("RelativeUpgradeCost").next() == Some("1");
    let factions = sellers.factions(&units);
    // A script that gives players no worker, builder or shop sells nothing.
    for unit in units.iter_mut().filter(|_| !factions.is_empty() || !has_melee_workers) {
        unit.definition.tier.take_if(|_| !factions.contains_key(&unit.id));
    }
    let stock = Stock {
        facts: MapFacts { scripted, factions, ..shops.facts(pays_for_each_step) }.into(),
        description,
        units: units.into_iter().collect(),
        destructables: destructables.into_iter().collect(),
        abilities: abilities.into_iter().collect(),
        upgrades: upgrades.into_iter().collect(),
        items: items.into_iter().collect(),
        settings: constants::settings(catalog, &oddities),
    };
    Ok((stock, oddities.warnings()?))
}

/// What the lists of units and items may name.
struct Known<'a> {
    abilities: FxHashMap<&'a str, &'a Ability>,
    upgrades: FxHashSet<String>,
    /// Abilities that are named and not defined.
    missing: RefCell<BTreeSet<String>>,
}

impl Known<'_> {
    /// The game passes over an id that its tables lack. A map's is kept, to be listed as unsimulated:
    /// it may stand in a file that was not given.
    fn abilities(&self, fields: &Fields, field: Field) -> Vec<String> {
        let mut ids = fields.list(field);
        ids.retain(|id| self.abilities.contains_key(id.as_str()) || fields.object.has_own(field));
        for id in ids.iter().filter(|id| !self.abilities.contains_key(id.as_str())) {
            fields.note(Oddity::UnknownAbility, id);
            self.missing.borrow_mut().insert(id.clone());
        }
        ids
    }
}

fn ids<T>(entries: &[Entry<T>]) -> FxHashSet<String> {
    entries.iter().map(|entry| entry.id.clone()).collect()
}

fn item(fields: &Fields, known: &Known) -> Item {
    Item {
        gold: fields.amount(ITEM_GOLD),
        abilities: known.abilities(fields, ITEM_ABILITIES),
        charges: fields.amount(CHARGES) as u32,
    }
}
