//! Units as `units` shows them.

use serde_json::{Map, Value, json};
use warmath_core::roster::Entry;
use warmath_core::{Sheet, Unsimulated};

use crate::definition::{Stock, Targets, Unit};
use crate::id::Table;
use crate::setup::{Kind, Setup};
use crate::spellbook::{Support, support};
use crate::state::Record;
use crate::stats::Sources;
use crate::time::{SECOND, seconds};

/// The derived figures are a level 1 unit's, without abilities or upgrades. `bare` is a setup with only the settings.
pub(super) fn sheet(stock: &Stock, bare: &Setup, entry: &Entry<Unit>) -> Sheet {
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
    let names = unit.abilities.iter().chain(unit.hero.iter().flat_map(|hero| &hero.skills));
    let abilities = names.filter_map(|name| stock.abilities.find(name).ok());
    let unsimulated = abilities
        .filter(|ability| {
            ability.definition.enabled && support(&ability.definition) == Support::Unsimulated
        })
        .map(|ability| Unsimulated {
            unit: entry.name.clone(),
            id: ability.id.clone(),
            name: ability.name.clone(),
        })
        .collect();
    Sheet {
        id: entry.id.clone(),
        name: entry.name.clone(),
        origin: entry.origin,
        fields: table(json!(unit)),
        derived: table(derived),
        unsimulated,
    }
}

/// Absent fields are left out, as they are in a file.
fn table(value: Value) -> Map<String, Value> {
    let Value::Object(fields) = value else { return Map::new() };
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    present
        .map(|(key, value)| (key, if value.is_object() { table(value).into() } else { value }))
        .collect()
}
