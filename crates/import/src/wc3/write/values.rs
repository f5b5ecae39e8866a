//! A definition as the values of the game's fields: the way back from `define`.

use serde_json::{Value, json};
use warmath_core::roster::{Definition, Roster};
use warmath_core::table::{get, is_same};
use warmath_core::{Path, Problem};
use warmath_wc3::definition::{Roll, Stock, Targets};

use super::Revision;
use crate::wc3::catalog::{Kind, Object};
use crate::wc3::define::{improves, target};
use crate::wc3::field::*;

/// The value of one field at one level.
pub struct Cell {
    pub field: Field,
    /// 0 if the field has no levels.
    pub level: u32,
    /// A number or a text.
    pub value: Value,
}

/// Keys of a definition that take several fields, or a part of one.
const COMPOSITE: [(Kind, &str); 7] = [
    (Kind::Unit, "weapon.damage"),
    (Kind::Unit, "weapon2.damage"),
    (Kind::Unit, "weapon.enabled"),
    (Kind::Unit, "weapon2.enabled"),
    (Kind::Unit, "flies"),
    (Kind::Unit, "counts_as"),
    (Kind::Ability, "requires"),
];

/// Whether the change to the value at `key` can be stored.
pub fn can_hold(kind: Kind, key: &str, revision: &Revision) -> bool {
    let path = Path::parse(key).0;
    let composite = COMPOSITE.iter().filter(|(its, _)| *its == kind).map(|&(_, key)| key.into());
    let mut keys =
        Field::all(kind).map(|field| field.key()).chain(composite).map(|it| Path::parse(&it).0);
    let is_in_both = [&revision.before, &revision.after].iter().all(|it| !get(it, &path).is_null());
    // A weapon can be switched on and off, but only its id makes a unit a hero.
    (is_in_both || ["weapon", "weapon2", "acquire", "requires"].contains(&&*path[0]))
        && keys.any(|known| {
            !known.is_empty() && (path.starts_with(&known) || known.starts_with(&path))
        })
}

/// The cells that differ in the later version, each with its earlier value.
pub fn changes(
    kind: Kind,
    Revision { before, after, .. }: &Revision,
    object: &Object,
    stock: &Stock,
) -> Result<Vec<(Value, Cell)>, Problem> {
    let effects: Vec<_> = (0..4).filter(|&slot| improves(object, slot).is_some()).collect();
    let mut changes = Vec::new();
    for field in Field::all(kind) {
        // An upgrade lists only the effects that bear on a fight.
        let key = match kind {
            Kind::Upgrade if field.layout == Layout::Numbered => {
                let Some(index) = effects.iter().position(|&slot| slot == field.slot) else {
                    continue;
                };
                field.of_first_slot().of(index).key()
            }
            _ => field.key(),
        };
        // Where neither version has a list of its own, it means nothing.
        let is_unset = |definition| get(definition, &Path::parse(&key).0).is_null();
        if field.of_first_slot() == SPLASH_TARGETS && is_unset(before) && is_unset(after) {
            continue;
        }
        let levels = match field.layout {
            Layout::Levelled => 1..=after["levels"].as_u64().unwrap_or(1) as u32,
            _ => 0..=0,
        };
        for level in levels {
            let view = |definition| View {
                definition,
                object,
                stock,
                field,
                key: Path::parse(&key),
                level,
            };
            let (old, value) = (view(before).value()?, view(after).value()?);
            if !value.is_null() && !is_same(&old, &value) {
                changes.push((old, Cell { field, level, value }));
            }
            // Only an upgrade's first name is read.
            if field == UPGRADE_NAME {
                break;
            }
        }
    }
    Ok(changes)
}

struct View<'a> {
    definition: &'a Value,
    object: &'a Object<'a>,
    stock: &'a Stock,
    field: Field,
    key: Path,
    level: u32,
}

impl View<'_> {
    /// Null if the definition does not say.
    fn value(&self) -> Result<Value, Problem> {
        let (definition, Stock { abilities, upgrades, units, .. }) = (self.definition, self.stock);
        let weapon = &definition[if self.field.slot == 0 { "weapon" } else { "weapon2" }];
        let roll = || weapon["damage"].as_str().and_then(|roll| roll.parse::<Roll>().ok());
        let is_on = |key: &str| definition[key]["enabled"] == true;
        let requires = || definition["requires"].as_object().into_iter().flatten();
        let own = match get(definition, &self.key.0) {
            _ if self.key.0.is_empty() => &Value::Null,
            // A list of levels repeats its last.
            Value::Array(levels) if self.level > 0 => {
                levels.iter().take(self.level as usize).next_back().unwrap_or(&Value::Null)
            }
            own => own,
        };
        Ok(match self.field.of_first_slot() {
            DICE => json!(roll().map(|roll| roll.dice)),
            SIDES => json!(roll().map(|roll| roll.sides)),
            BASE_DAMAGE => match roll().map(|roll| roll.plus) {
                Some(plus) if plus.fract() == 0.0 => json!(plus as i64),
                other => json!(other),
            },
            WEAPONS_ON => json!(u8::from(is_on("weapon")) + 2 * u8::from(is_on("weapon2"))),
            MOVEMENT => match self.object.get(MOVEMENT).as_text() {
                old if old.eq_ignore_ascii_case("fly") == definition["flies"] => old.into(),
                _ => if definition["flies"] == true { "fly" } else { "foot" }.into(),
            },
            TARGETED_AS | CLASSES => self.classes()?,
            SPLASH_TARGETS if own.is_null() && !weapon.is_null() => {
                self.targets(&weapon["targets"])?
            }
            REQUIRES | REQUIRED_LEVELS => {
                let levels = self.object.list(REQUIRED_LEVELS).chain(std::iter::repeat("1"));
                let buildings = self
                    .object
                    .list(REQUIRES)
                    .zip(levels)
                    .filter(|(id, _)| upgrades.get(id).is_none());
                let research =
                    requires().map(|(name, level)| (id(upgrades, name), level.to_string()));
                let all = buildings.map(|(id, level)| (id, level.into())).chain(research);
                let column =
                    all.map(|(id, level)| if self.field == REQUIRES { id.into() } else { level });
                column.collect::<Vec<String>>().join(",").into()
            }
            _ if own.is_null() => Value::Null,
            TARGETS | SPLASH_TARGETS | SPELL_TARGETS | OBSTACLE_TARGETED_AS => self.targets(own)?,
            ABILITIES | SKILLS | ITEM_ABILITIES => self.ids(abilities, own)?,
            UPGRADES => self.ids(upgrades, own)?,
            UNIT => id(units, own.as_str().unwrap_or_default()).into(),
            PRIMARY => own.as_str().unwrap_or_default().to_uppercase().into(),
            _ => own.as_bool().map_or(own.clone(), |flag| u8::from(flag).into()),
        })
    }

    /// The items that the map has now.
    fn items(&self, field: Field) -> Vec<&str> {
        match self.level {
            0 => self.object.list(field).collect(),
            level => self.object.levels(field, level).pop().unwrap_or_default().items().collect(),
        }
    }

    /// Those that warmath passes over, since nothing defines them, are kept.
    fn ids<T: Definition + Clone>(
        &self,
        roster: &Roster<T>,
        names: &Value,
    ) -> Result<Value, Problem> {
        let names = names.as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut ids =
            names.map(|name| Ok(&*roster.find(name)?.id)).collect::<Result<Vec<_>, Problem>>()?;
        ids.extend(self.items(self.field).into_iter().filter(|id| roster.get(id).is_none()));
        Ok(ids.join(",").into())
    }

    fn targets(&self, list: &Value) -> Result<Value, Problem> {
        let wanted = targets(list)?;
        let mut words = self.kept(self.field, wanted);
        // The words after `nonsapper` are warmath's own.
        let known = Targets::from_bits_retain(Targets::UNDEAD.bits() - 1);
        words.extend(new_words(wanted - flags(&words), known)?);
        Ok(words.join(",").into())
    }

    /// What a unit counts as is said by two fields together.
    fn classes(&self) -> Result<Value, Problem> {
        use Targets as T;
        let known = T::MECHANICAL
            | T::ANCIENT
            | T::SAPPER
            | T::UNDEAD
            | T::SUMMONED
            | T::WORKER
            | T::TAUREN;
        let wanted = targets(&self.definition["counts_as"])?;
        // The class `neutral` is no allegiance, and is passed over in reading.
        let [mut kinds, mut classes] =
            [self.kept(TARGETED_AS, wanted), self.kept(CLASSES, wanted | T::NEUTRAL)];
        let missing = wanted - flags(&kinds) - flags(&classes);
        kinds.extend(new_words(missing & T::CATEGORIES, T::CATEGORIES)?);
        classes.extend(new_words(missing - T::CATEGORIES, known)?);
        Ok(if self.field == CLASSES { classes } else { kinds }.join(",").into())
    }

    /// The map's own words that are still wanted. They may say more than warmath reads, as `player` does.
    fn kept(&self, field: Field, wanted: Targets) -> Vec<String> {
        let is_wanted = |word: &&str| wanted.contains(target(word).unwrap_or_default());
        self.items(field).into_iter().filter(is_wanted).map(String::from).collect()
    }
}

fn id<'a, T: Definition + Clone>(roster: &'a Roster<T>, name: &'a str) -> &'a str {
    roster.find(name).map_or(name, |entry| &entry.id)
}

fn targets(list: &Value) -> Result<Targets, Problem> {
    serde_json::from_value(list.clone()).map_err(Problem::new)
}

fn flags(words: &[String]) -> Targets {
    words.iter().filter_map(|word| target(word)).collect()
}

fn new_words(targets: Targets, known: Targets) -> Result<Vec<String>, Problem> {
    if let Some(word) = (targets - known).words().first() {
        return Err(Problem::new(format!("the game has no word `{word}` for this list")));
    }
    let spelt = |word: String| match &*word {
        "enemy" => "enemies".into(),
        "worker" => "peon".into(),
        _ => word,
    };
    Ok(targets.words().into_iter().map(spelt).collect())
}
