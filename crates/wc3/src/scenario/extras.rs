//! The items, upgrades and heroes that `prices` can put a worth on.

use serde_json::{Map, json};
use warmath_core::army::Force;
use warmath_core::roster::{Entry, Origin};
use warmath_core::{Contents, Extra, ExtraKind, Price};

use super::opened::Opened;
use super::research::{abilities_of, for_abilities, unlocking, upgrades_of};
use super::users::levels;
use crate::definition::Unit;

/// A hero's first spell, the second level of one, the ultimate, and everything.
const HERO_LEVELS: [u32; 4] = [1, 3, 6, 10];
/// An item is tried on so many heroes, of this level.
const CARRIERS: (usize, u32) = (8, 3);

pub(super) fn all(opened: &Opened) -> Vec<Extra> {
    let is_hero = |it: &&Entry<Unit>| {
        it.definition.hero.is_some()
            && it.definition.speed > 0.0
            && (it.origin <= Origin::Map || opened.is_sold(it))
    };
    let heroes: Vec<_> = opened.stock.units.iter().filter(is_hero).collect();
    [items(opened, &heroes), upgrades(opened), hero_levels(opened, &heroes)].concat()
}

fn at_level(opened: &Opened, hero: &Entry<Unit>, level: u32) -> Force {
    let mut force = opened.force(&hero.id, &hero.name);
    let level = level.min(opened.stock.settings.max_hero_level);
    force.army[0].options.insert("level".into(), json!(level));
    force
}

fn items(opened: &Opened, heroes: &[&Entry<Unit>]) -> Vec<Extra> {
    let carriers = heroes.iter().step_by(heroes.len().div_ceil(CARRIERS.0).max(1));
    let carriers: Vec<_> = carriers.map(|hero| at_level(opened, hero, CARRIERS.1)).collect();
    let items = opened.stock.items.iter().filter(|it| {
        it.origin <= Origin::Stock && !it.definition.abilities.is_empty() && !carriers.is_empty()
    });
    let extras = items.map(|item| {
        let trial = |without: &Force| {
            let mut with = without.clone();
            with.army[0].options.insert("items".into(), json!([item.id]));
            [without.clone(), with]
        };
        Extra {
            kind: ExtraKind::Item,
            id: item.id.clone(),
            name: opened.stock.items.title(item),
            level: None,
            price: Some(Price { gold: item.definition.gold, ..Price::default() }),
            users: Vec::new(),
            trials: carriers.iter().map(trial).collect(),
        }
    });
    extras.collect()
}

fn upgrades(opened: &Opened) -> Vec<Extra> {
    let stock = &opened.stock;
    let reaching = |unit: &Entry<Unit>| {
        let listed = upgrades_of(stock, &unit.definition).map(|it| it.id.clone());
        let awaited =
            abilities_of(stock, &unit.definition).map(|it| unlocking(stock, &it.definition));
        let needed = awaited.chain([for_abilities(stock, unit)]).flat_map(|it| it.into_keys());
        (unit.id.clone(), listed.chain(needed).collect())
    };
    let reaching: Vec<(_, Vec<_>)> = stock.units.iter().map(reaching).collect();
    let mut extras = Vec::new();
    for upgrade in stock.upgrades.iter().filter(|it| it.origin <= Origin::Stock) {
        let users = reaching.iter().filter(|(_, upgrades)| upgrades.contains(&upgrade.id));
        let users: Vec<_> = users.map(|(id, _)| id.clone()).collect();
        let researched = |level: u32| Force {
            options: Map::from_iter([("upgrades".into(), json!({ &upgrade.id: level }))]),
            ..Force::default()
        };
        let last = upgrade.definition.levels;
        extras.extend(levels(last).filter(|_| !users.is_empty()).map(|level| Extra {
            kind: ExtraKind::Upgrade,
            id: upgrade.id.clone(),
            name: stock.upgrades.title(upgrade),
            level: Some(level).filter(|_| last > 1),
            price: Some(upgrade.definition.price(level)),
            users: users.clone(),
            trials: vec![[researched(level - 1), researched(level)]],
        }));
    }
    extras
}

fn hero_levels(opened: &Opened, heroes: &[&Entry<Unit>]) -> Vec<Extra> {
    let levels = HERO_LEVELS.into_iter().filter(|&it| it <= opened.stock.settings.max_hero_level);
    let all = heroes.iter().flat_map(|hero| levels.clone().map(move |level| (hero, level)));
    let extras = all.map(|(hero, level)| Extra {
        kind: ExtraKind::Hero,
        id: hero.id.clone(),
        name: opened.stock.units.title(hero),
        level: Some(level),
        price: (level == 1).then(|| opened.price(hero)),
        users: Vec::new(),
        trials: vec![[Force::default(), at_level(opened, hero, level)]],
    });
    extras.collect()
}
