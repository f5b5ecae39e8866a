//! Mob files (M111, M112).

use serde_json::{Map, Value, json};
use warmath_core::{Path, Problem, Problems, nearest};
use warmath_mud::Remark;

use super::{field, typed, words};

const TEMPLATES: [&str; 4] = ["monster", "mammal", "rodent", "insect"];

const KEYS: [&str; 14] = [
    "type",
    "name",
    "short",
    "long",
    "id",
    "level",
    "gender",
    "race",
    "damage",
    "weapon name",
    "weapon type",
    "loot",
    "loot chance",
    "coins",
];

/// The keys that hold text, each with the field that it sets.
const TEXTS: [(&str, &str); 5] = [
    ("short", "short"),
    ("long", "long"),
    ("race", "race"),
    ("weapon name", "natural_name"),
    ("weapon type", "natural_type"),
];

/// The keys that count only if `mob_file_stats` is on, each with the field that it sets.
const STATS: [(&str, &str); 8] = [
    ("hp", "max_hp"),
    ("sp", "max_sp"),
    ("mp", "max_mp"),
    ("max hp", "max_hp"),
    ("max sp", "max_sp"),
    ("max mp", "max_mp"),
    ("attack speed", "attack_speed"),
    ("skills", "skills"),
];

/// A mob as a scenario writes it.
#[derive(Default)]
pub struct Mob {
    id: String,
    name: String,
    pub fields: Map<String, Value>,
    pub stats: Map<String, Value>,
    pub remarks: Vec<Remark>,
}

/// Whether a file outside the usual folders has a key that only mobs have.
pub fn is_one(keys: &Map<String, Value>) -> bool {
    let own = ["type", "level", "race", "gender", "weapon name", "weapon type", "loot", "coins"];
    keys.keys().any(|key| own.contains(&&*key.replace('_', " ").to_lowercase()))
}

/// What a problem with a key may call it: the key itself, and the field of a unit that it sets.
pub fn names_of(key: &str) -> impl Iterator<Item = String> {
    let plain = key.replace('_', " ");
    let field = STATS.iter().chain(&TEXTS).find(|(known, _)| *known == plain);
    [key.into(), plain].into_iter().chain(field.map(|&(_, field)| field.into()))
}

/// The keys that set a field of a unit.
pub fn keys_of(field: &str) -> impl Iterator<Item = &'static str> {
    let keys = TEXTS.into_iter().chain(STATS).chain([("id", "ids")]);
    let alike = ["name", "gender", "level", "damage", "loot", "coins"].map(|key| (key, key));
    keys.chain(alike).filter(move |(_, its)| *its == field).map(|(key, _)| key)
}

pub fn read(id: &str, keys: &Map<String, Value>) -> Result<Mob, Problems> {
    let required = |key: &str, example: &str| {
        let problem = Problem::new(format!("a mob needs a `{key}`"));
        let help = format!("add `{key}: \"{example}\",` with the key in lower case");
        typed::<String>(keys, key)?.ok_or(Problems::from(problem.help(help)))
    };
    let (template, name) = (required("type", "monster")?, required("name", &id.replace('_', " "))?);
    if !TEMPLATES.contains(&&*template) {
        return Err(Problem::unknown("type", &template, TEMPLATES).at("type").into());
    }
    let mut mob = Mob { id: id.into(), name, ..Mob::default() };
    mob.set("name", mob.name.clone());
    mob.set("ids", words(keys, "id")?);
    for (key, target) in TEXTS {
        typed::<String>(keys, key)?.into_iter().for_each(|text| mob.set(target, text));
    }
    for key in ["gender", "damage"] {
        field(keys, key).into_iter().for_each(|(_, value)| mob.set(key, value.clone()));
    }
    if template != "monster" {
        if let Some(race) = typed::<String>(keys, "race")?.filter(|race| *race != template) {
            let text = format!("the `{template}` type overwrites the race `{race}`");
            mob.remark("race", text, "`type: \"monster\"` keeps it");
        }
        mob.set("race", template);
    }
    mob.read_level(keys);
    mob.read_loot(keys)?;
    mob.read_coins(keys);
    mob.read_the_rest(keys);
    Ok(mob)
}

impl Mob {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    fn remark(&mut self, key: &str, text: impl AsRef<str>, help: impl AsRef<str>) {
        let problem = Problem::new(format!("{}: {}", self.name, text.as_ref()));
        let problem = problem.at(Path::from("units").join(&self.id).join(key)).help(help.as_ref());
        self.remarks.push(Remark { problem, is_stat: false });
    }

    fn read_level(&mut self, keys: &Map<String, Value>) {
        match field(keys, "level").map(|(_, level)| level) {
            Some(level) if level.is_i64() => self.set("level", level.clone()),
            Some(Value::Array(pair)) if pair.len() == 2 && pair.iter().all(Value::is_i64) => {
                self.set("level", pair.clone());
            }
            Some(other) => {
                let help = "write a whole number without a point, or two of them as [low, high]";
                self.remark("level", format!("level {other} is read as 1"), help);
            }
            None => {}
        }
    }

    fn read_loot(&mut self, keys: &Map<String, Value>) -> Result<(), Problems> {
        let written = typed::<f64>(keys, "loot chance")?;
        if written == Some(0.0) {
            self.remark(
                "loot chance",
                "a `loot chance` of 0 is read as 50",
                "leave out the `loot`",
            );
        }
        let usual = json!(written.filter(|&chance| chance != 0.0).unwrap_or(50.0));
        let entries: Vec<(Value, &Value)> = match field(keys, "loot").map(|(_, loot)| loot) {
            None => Vec::new(),
            Some(Value::Object(table)) => {
                table.iter().map(|(item, chance)| (json!(item), chance)).collect()
            }
            Some(Value::Array(list)) => {
                let entry = |entry: &'_ Value| match entry.as_array().map(Vec::as_slice) {
                    Some([item, _]) => item.clone(),
                    _ => entry.clone(),
                };
                let chances = list.iter().map(|it| it.get(1).filter(|_| it.get(2).is_none()));
                list.iter().map(entry).zip(chances.map(|it| it.unwrap_or(&usual))).collect()
            }
            Some(_) => {
                let help = "write a list such as [\"/obj/loot/fang.loot\"]";
                return Err(Problem::new("`loot` is a list or a map").at("loot").help(help).into());
            }
        };
        let mut drops = Vec::new();
        for (item, chance) in entries {
            if !chance.is_number() {
                let problem =
                    Problem::new(format!("the chance of {item} is {chance}, not a number"));
                let help =
                    "a list of two is read as [item, chance]; for a pick, write [[a, b], 50]";
                return Err(problem.at("loot").help(help).into());
            }
            drops.push(json!({ "item": choice(item), "chance": chance }));
        }
        self.set("loot", drops);
        Ok(())
    }

    fn read_coins(&mut self, keys: &Map<String, Value>) {
        let Some((_, written)) = field(keys, "coins") else { return };
        let help = "write them as `coins: { copper: [count, chance] }`";
        let Some(table) = written.as_object() else {
            return self.remark("coins", "`coins` in this shape are ignored", help);
        };
        let mut coins = Map::new();
        for (currency, entry) in table {
            match entry.as_array().map(Vec::as_slice) {
                Some([count, chance]) if count.is_u64() && chance.is_number() => {
                    coins.insert(currency.clone(), json!({ "count": count, "chance": chance }));
                }
                _ => self.remark("coins", format!("`{currency}: {entry}` is ignored"), help),
            }
        }
        self.set("coins", coins);
    }

    fn read_the_rest(&mut self, keys: &Map<String, Value>) {
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            let plain = key.replace('_', " ");
            if let Some((_, target)) = STATS.iter().find(|(stat, _)| *stat == plain) {
                self.stats.insert((*target).into(), value.clone());
                let help = "`settings.mob_file_stats = true` changes that";
                self.remark(key, format!("a mob file's `{key}` is ignored"), help);
                self.remarks.last_mut().into_iter().for_each(|remark| remark.is_stat = true);
            } else if !KEYS.contains(&&*plain) {
                let help = match nearest(&plain, KEYS).first() {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => {
                        format!("a scenario's `[units.{}]` can give what mob files cannot", self.id)
                    }
                };
                self.remark(key, format!("the key `{key}` is ignored"), help);
            }
        }
    }
}

/// An item as a scenario writes it (M86). A list of arguments stands for the reference before it.
fn choice(item: Value) -> Value {
    // A name without a folder would be taken for an item of the scenario's, and be an error if unknown.
    let rooted = |name: &str| if name.contains('/') { name.into() } else { format!("/{name}") };
    match item {
        Value::String(name) => rooted(&name).into(),
        Value::Object(weights) => {
            weights.into_iter().map(|(name, it)| (rooted(&name), it)).collect()
        }
        Value::Array(list) => {
            let owner =
                |index: usize| if list[index].is_array() { index.saturating_sub(1) } else { index };
            let reference =
                |value: &Value| value.as_str().map_or(value.clone(), |it| rooted(it).into());
            (0..list.len()).map(|index| reference(&list[owner(index)])).collect()
        }
        other => other,
    }
}
