//! Loot, food, weapon, armour and clothing files (M113, M114).

use serde_json::{Map, Value, json};
use warmath_core::{Path, Problem, Problems, nearest, read as read_as};
use warmath_mud::Settings;
use warmath_mud::definition::Slot;

use super::sorting::Kind;
use super::{field, typed, words};

/// The keys of any item.
const KEYS: [&str; 10] = [
    "id",
    "additional ids",
    "adj",
    "name",
    "short",
    "long",
    "mass",
    "value",
    "material",
    "properties",
];
const WEAPON_KEYS: [&str; 3] = ["type", "hands", "dc"];
const ARMOUR_KEYS: [&str; 4] = ["slot", "ac", "defence", "defense"];

/// The fields of the item, as a scenario writes them, and what the file holds that has no effect.
pub fn read(
    stem: &str,
    keys: &Map<String, Value>,
    kind: Kind,
) -> Result<(Map<String, Value>, Vec<Problem>), Problems> {
    let is_food = kind == Kind::Food;
    let name: Option<String> = typed(keys, "name")?.or(typed(keys, "short")?);
    let ids = [words(keys, "id")?, words(keys, "additional ids")?, words(keys, "adj")?].concat();
    let autovalue = keys.get("properties").and_then(|properties| properties.get("autovalue"));
    let fields = [
        ("name", json!(name.unwrap_or(stem.replace('_', " ")))),
        ("ids", json!(ids)),
        ("long", json!(typed::<String>(keys, "long")?)),
        ("mass", json!(typed::<u32>(keys, "mass")?.unwrap_or(0))),
        ("value", json!(copper(keys)?)),
        (
            "autovalue",
            json!(!is_food && autovalue.is_some_and(|flag| !flag.is_null() && *flag != 0)),
        ),
        ("uses", json!(if is_food { typed::<u32>(keys, "uses")?.unwrap_or(1) } else { 0 })),
    ];
    let mut fields: Map<_, _> =
        fields.into_iter().map(|(key, value)| (key.into(), value)).collect();
    let mut warnings = ignored(stem, keys, kind);
    let given = |wanted: &[&str]| -> Map<String, Value> {
        // Oxidus takes 0 for "not given".
        let given = wanted
            .iter()
            .filter_map(|key| field(keys, key))
            .filter(|(_, it)| it.as_f64() != Some(0.0));
        given.map(|(key, value)| (key.replace("defence", "defense"), value.clone())).collect()
    };
    let armor = match kind {
        Kind::Armour => Some(given(&ARMOUR_KEYS)),
        Kind::Clothing => {
            Some(given(&["slot"]).into_iter().chain([("defense".into(), json!({}))]).collect())
        }
        _ => None,
    };
    fields.extend((kind == Kind::Weapon).then(|| ("weapon".into(), given(&WEAPON_KEYS).into())));
    let is_worn = |slot| read_as::<Slot>(slot, &Path::default()).is_ok_and(|it| !it.is_wielded());
    match field(keys, "slot").filter(|(_, slot)| armor.is_some() && !is_worn(slot)) {
        Some((key, slot)) => {
            let problem =
                Problem::new(format!("{stem}: nobody has the slot {slot}, so it cannot be worn"));
            warnings.push(
                problem
                    .at(key)
                    .help("the slots are head, neck, torso, back, arms, hands, legs and feet"),
            );
        }
        None => fields.extend(armor.map(|armor| ("armor".into(), armor.into()))),
    }
    Ok((fields, warnings))
}

/// Any key of equipment that is not read, and of other items the keys that would make them equipment.
fn ignored(stem: &str, keys: &Map<String, Value>, kind: Kind) -> Vec<Problem> {
    let own: &[&str] = match kind {
        Kind::Weapon => &WEAPON_KEYS,
        Kind::Armour => &ARMOUR_KEYS,
        Kind::Clothing => &["slot"],
        _ => &[],
    };
    let known = || KEYS.iter().chain(own).copied();
    let warning = |key: &String| {
        let plain = key.replace('_', " ");
        let is_for_combat = WEAPON_KEYS[1..].iter().chain(&ARMOUR_KEYS).any(|it| *it == plain);
        let help = match nearest(&plain, known()).first() {
            _ if known().any(|it| it == plain) || own.is_empty() && !is_for_combat => return None,
            _ if is_for_combat => "it counts in a file under `obj/weapon` or `obj/armour`".into(),
            Some(near) => format!("did you mean `{near}`?"),
            None => "a scenario's `[items]` can give what item files cannot".into(),
        };
        Some(
            Problem::new(format!("{stem}: the key `{key}` is ignored"))
                .at(Path::default().join(key))
                .help(help),
        )
    };
    keys.keys().filter_map(warning).collect()
}

/// Moves problems from the item's `weapon` or `armor` table to the file's own keys.
pub fn at_keys(mut problems: Problems) -> Problems {
    for Path(path) in problems.0.iter_mut().map(|it| &mut it.path).filter(|it| it.0.len() > 1) {
        path.remove(0);
    }
    problems
}

/// A value is a price in copper, or `[count, currency]`.
fn copper(keys: &Map<String, Value>) -> Result<u32, Problems> {
    if !matches!(field(keys, "value"), Some((_, Value::Array(_)))) {
        return Ok(typed(keys, "value")?.unwrap_or(0));
    }
    let (count, coin): (u32, String) = typed(keys, "value")?.unwrap_or_default();
    let currency = Settings::default().currency;
    let unknown =
        || Problem::unknown("currency", &coin, currency.keys().map(|it| &**it)).at("value");
    Ok(count.saturating_mul(*currency.get(&coin).ok_or_else(unknown)?))
}
