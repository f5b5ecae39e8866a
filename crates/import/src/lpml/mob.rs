//! Mob files (M111, M112, M123).

use serde_json::{Map, Value, json};
use warmath_core::{Path, Problem, Problems, nearest};
use warmath_mud::{MobKeys, Remark};

use super::{field, is_key, typed, words};

const TEMPLATES: [&str; 4] = ["monster", "mammal", "rodent", "insect"];

const KEYS: [&str; 17] = [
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
    "adj",
    "proc chance",
    "simple procs",
];

/// The keys that hold text, each with the field that it sets.
const TEXTS: [(&str, &str); 5] = [
    ("short", "short"),
    ("long", "long"),
    ("race", "race"),
    ("weapon name", "natural_name"),
    ("weapon type", "natural_type"),
];

/// The keys of a mob's procs, each with the field that it sets.
const PROCS: [(&str, &str); 2] = [("proc chance", "proc_chance"), ("simple procs", "procs")];

/// The keys of one of those, each with the field that it sets.
const PROC_KEYS: [(&str, &str); 6] = [
    ("tag", "name"),
    ("damage type", "type"),
    ("attack type", "attack_type"),
    ("severity", "severity"),
    ("cooldown", "cooldown"),
    ("weight", "weight"),
];

/// The keys that count only under some settings, each with the field that it sets.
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

/// Whether a file outside the usual folders has a type or a key that only mobs have.
pub fn is_surely_one(keys: &Map<String, Value>) -> bool {
    let own =
        ["level", "race", "gender", "weapon name", "weapon type", "loot", "coins", "simple procs"];
    keys.iter().any(|(key, value)| match &*key.replace('_', " ").to_lowercase() {
        "type" => TEMPLATES.iter().any(|template| value == template),
        key => own.contains(&key),
    })
}

/// What a problem with a key may call it: the key itself, and the field of a unit that it sets.
pub fn names_of(key: &str) -> impl Iterator<Item = String> {
    let plain = key.replace('_', " ");
    let others = [("defence", "defense"), ("plus attack speed", "attack_speed")];
    let field = STATS
        .into_iter()
        .chain(TEXTS)
        .chain(PROCS)
        .chain(others)
        .find(|(known, _)| *known == plain);
    [key.into(), plain].into_iter().chain(field.map(|(_, field)| field.into()))
}

/// The keys that set a field of a unit.
pub fn keys_of(field: &str) -> impl Iterator<Item = &'static str> {
    let keys = TEXTS.into_iter().chain(STATS).chain([("id", "ids"), PROCS[0]]);
    let alike = ["name", "gender", "level", "damage", "loot", "coins"].map(|key| (key, key));
    keys.chain(alike).filter(move |(_, its)| *its == field).map(|(key, _)| key)
}

/// `has_code` says whether the mudlib has a type of mob of its own by some name.
pub fn read(
    id: &str,
    keys: &Map<String, Value>,
    has_code: impl Fn(&str) -> bool,
) -> Result<Mob, Problems> {
    let required = |key: &str, example: &str| {
        let problem = Problem::new(format!("a mob needs a `{key}`"));
        let help = format!("add `{key}: \"{example}\",` with the key in lower case");
        typed::<String>(keys, key)?.ok_or(Problems::from(problem.help(help)))
    };
    let (template, name) = (required("type", "monster")?, required("name", &id.replace('_', " "))?);
    let is_known = TEMPLATES.contains(&&*template);
    if !is_known && !has_code(&template) {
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
    if !is_known {
        let text = format!("the code of the type `{template}` is not run");
        mob.remark(
            "type",
            text,
            format!("a scenario's `[units.{id}]` can give what that code does"),
        );
    } else if template != "monster" {
        if let Some(race) = typed::<String>(keys, "race")?.filter(|race| *race != template) {
            let text = format!("the `{template}` type overwrites the race `{race}`");
            mob.remark("race", text, "`type: \"monster\"` keeps it");
        }
        mob.set("race", template);
    }
    mob.read_level(keys);
    mob.read_loot(keys)?;
    mob.read_coins(keys);
    mob.read_procs(keys)?;
    mob.read_the_rest(keys);
    if let Some(quicker) = typed::<f64>(keys, "plus attack speed")? {
        let speed = typed(keys, "attack speed")?.unwrap_or(2.0f64).clamp(0.5, 10.0);
        mob.set_stat(
            "plus attack speed",
            "attack_speed",
            json!((speed - quicker).clamp(0.5, 10.0)),
        );
    }
    Ok(mob)
}

impl Mob {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    fn remark(&mut self, key: &str, text: impl AsRef<str>, help: impl AsRef<str>) {
        let problem = Problem::new(format!("{}: {}", self.name, text.as_ref()));
        let problem = problem.at(Path::from("units").join(&self.id).join(key)).help(help.as_ref());
        self.remarks.push(Remark { problem, counts_from: None });
    }

    fn set_stat(&mut self, key: &str, target: &str, value: Value) {
        self.stats.insert(target.into(), value);
        let help = "`settings.mob_file_stats = true` changes that";
        self.remark(key, format!("a mob file's `{key}` is ignored"), help);
        let counts_from = Some(MobKeys::needed_for(target));
        self.remarks.last_mut().into_iter().for_each(|remark| remark.counts_from = counts_from);
    }

    /// A proc's `messages` are wording, which warmath has of its own.
    fn read_procs(&mut self, keys: &Map<String, Value>) -> Result<(), Problems> {
        field(keys, "proc chance")
            .into_iter()
            .for_each(|(_, it)| self.set("proc_chance", it.clone()));
        let mut procs = Vec::<Value>::new();
        for written in typed::<Vec<Map<String, Value>>>(keys, "simple procs")?.unwrap_or_default() {
            if let Some((key, _)) =
                PROC_KEYS[..2].iter().find(|(key, _)| field(&written, key).is_none())
            {
                let problem = Problem::new(format!("a proc needs a `{}`", key.replace(' ', "_")));
                return Err(problem.at("procs").into());
            }
            let is_read =
                |key: &&String| *key == "messages" || PROC_KEYS.iter().any(|it| is_key(key, it.0));
            for key in written.keys().filter(|key| !is_read(key)) {
                let help = "a proc has a tag, messages, damage_type, attack_type, severity, cooldown and weight";
                self.remark("procs", format!("a proc's key `{key}` is ignored"), help);
            }
            let given = PROC_KEYS
                .iter()
                .filter_map(|(key, to)| Some((*to, field(&written, key)?.1.clone())));
            let proc: Value = given.collect();
            procs.retain(|earlier| earlier["name"] != proc["name"]);
            procs.push(proc);
        }
        self.set("procs", procs);
        Ok(())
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
                self.set_stat(key, target, value.clone());
            } else if !KEYS.contains(&&*plain) && plain != "plus attack speed" {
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
