//! Units as `units` shows them.

use std::collections::BTreeSet;

use serde_json::json;
use warmath_core::roster::Entry;
use warmath_core::{Price, Sheet, Traits, Unsimulated, table};

use super::research::{abilities_of, for_abilities};
use crate::definition::{Stock, Targets, Unit};
use crate::id::Table;
use crate::setup::{Kind, Setup};
use crate::spellbook::{Support, support};
use crate::state::Record;
use crate::stats::Sources;
use crate::time::{SECOND, seconds};

/// The base codes of the abilities that put a unit beyond attack: Invulnerable and Locust.
const BEYOND_ATTACK: [&str; 2] = ["Avul", "Aloc"];

pub(super) fn sheets(stock: &Stock, units: Vec<&Entry<Unit>>) -> Vec<Sheet> {
    let bare = Setup::bare(&stock.settings);
    let brought: BTreeSet<_> =
        stock.abilities.iter().flat_map(|it| it.definition.unit.all()).collect();
    units.into_iter().map(|entry| sheet(stock, &bare, entry, brought.contains(&entry.id))).collect()
}

/// The derived figures are a level 1 unit's, without abilities or upgrades. `bare` is a setup with only the settings.
fn sheet(stock: &Stock, bare: &Setup, entry: &Entry<Unit>, is_brought: bool) -> Sheet {
    let unit = &entry.definition;
    let (kind, record) =
        (Kind { unit: unit.clone(), ..Kind::default() }, Record { level: 1, ..Record::default() });
    let stats = Sources {
        setup: bare,
        kind: &kind,
        record: &record,
        research: &Table::default(),
        is_night: false,
    }
    .stats();
    let rounded = |figure: f64| (figure * 1000.0).round() / 1000.0;
    let weapon = stats.weapons.iter().find(|weapon| weapon.is_on());
    let derived = json!({
        "life": stats.max_life,
        "armor": rounded(stats.protection.armor),
        "effective_life": rounded(stats.max_life / stats.protection.armor_factor),
        "damage": weapon.map(|weapon| weapon.shown()),
        "interval": weapon.map(|weapon| seconds(weapon.interval)),
        "damage_per_second": rounded(weapon.map_or(0.0, |weapon| weapon.damage_per_second())),
        "mana": stats.max_mana,
        "regen": rounded(stats.regen * f64::from(SECOND)),
        "armed": stats.is_armed(),
        "mobile": stats.speed > 0.0,
        "hero": stats.is(Targets::HERO),
    });
    let traits = Traits {
        price: Price { gold: unit.gold, lumber: unit.lumber, food: unit.food },
        tier: None,
        research: for_abilities(stock, entry).into_keys().collect(),
        mobile: stats.speed > 0.0,
        armed: stats.is_armed(),
        hero: stats.is(Targets::HERO),
        summoned: stats.is(Targets::SUMMONED) || is_brought && unit.gold + unit.lumber == 0.0,
        invulnerable: abilities_of(stock, unit)
            .any(|it| BEYOND_ATTACK.contains(&&*it.definition.code)),
    };
    let unsimulated = abilities_of(stock, unit)
        .filter(|ability| support(&ability.definition) == Support::Unsimulated)
        .map(|ability| Unsimulated {
            unit: entry.name.clone(),
            id: ability.id.clone(),
            name: ability.name.clone(),
        })
        .collect();
    Sheet { derived: table::written(&derived), traits, unsimulated, ..Sheet::of(entry) }
}
