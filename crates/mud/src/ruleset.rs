//! The MUD rules as one of warmath's rule systems.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use warmath_core::roster::{self, Entry, Origin, Roster};
use warmath_core::{Checker, Path, Problem, Problems, Ruleset, Scenario, Sheet, read};

use crate::book::Book;
use crate::definition::{Ability, Item, Unit};
use crate::roll::Fixed;
use crate::sim::document::{Document, Tactics};
use crate::sim::{PACKED, Skirmish, advice};
use crate::{Catalog, Library, Remark, Settings, formulas};

/// The MUD rules, with the built-in roster and any of a builder's own files.
#[derive(Clone, Debug)]
pub struct Mud {
    units: Roster<Unit>,
    /// The same, as they are if `mob_file_stats` is on.
    units_with_stats: Roster<Unit>,
    items: Roster<Item>,
    abilities: Roster<Ability>,
    remarks: Arc<BTreeMap<String, Vec<Remark>>>,
}

static BUILT_IN: LazyLock<Mud> = LazyLock::new(|| {
    let text = include_str!("../data/roster.toml");
    let tables: Document = toml::from_str(text).expect("the built-in roster is TOML");
    fn stock<T: roster::Definition + Clone>(tables: &Map<String, Value>) -> Roster<T> {
        let roster = Roster::default().extended(tables, &Path::default(), Origin::Stock);
        roster.expect("the built-in roster is valid")
    }
    let units = stock(&tables.units);
    Mud {
        units_with_stats: units.clone(),
        units,
        items: stock(&tables.items),
        abilities: stock(&tables.abilities),
        remarks: Arc::default(),
    }
});

impl Default for Mud {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Mud {
    /// With the built-in roster alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// With a builder's definitions too. Each takes the place of a built-in one of its id.
    pub fn with(library: Library) -> Result<Self, Problems> {
        let mut with_stats = Value::Object(library.units.clone());
        let has_stats = !library.stats.is_empty();
        roster::merge(&mut with_stats, Value::Object(library.stats));
        let units = laid_over(&BUILT_IN.units, &Value::Object(library.units), "units")?;
        Ok(Self {
            units_with_stats: match has_stats {
                true => laid_over(&BUILT_IN.units, &with_stats, "units")?,
                false => units.clone(),
            },
            units,
            items: laid_over(&BUILT_IN.items, &Value::Object(library.items), "items")?,
            abilities: BUILT_IN.abilities.clone(),
            remarks: library.remarks.into(),
        })
    }

    /// The settings and definitions of a document, which need not have sides.
    pub fn catalog(&self, document: &Value) -> Result<Catalog, Problems> {
        self.catalog_of(&read(document, &Path::default())?)
    }

    /// As [`Ruleset::prepare`], for a caller that wants to step through battles.
    pub fn skirmish(&self, document: &Value) -> Result<Skirmish, Problems> {
        let document = read(document, &Path::default())?;
        Skirmish::new(&self.catalog_of(&document)?, &document)
    }

    fn catalog_of(&self, document: &Document) -> Result<Catalog, Problems> {
        let (mut checker, origin) = (Checker::default(), Origin::Scenario);
        let settings = checker.keep(Settings::read(document.settings.as_ref())).unwrap_or_default();
        let stock = if settings.mob_file_stats { &self.units_with_stats } else { &self.units };
        let units = checker.keep(stock.extended(&document.units, &"units".into(), origin));
        let items = checker.keep(self.items.extended(&document.items, &"items".into(), origin));
        let abilities = self.abilities.extended(&document.abilities, &"abilities".into(), origin);
        let abilities = checker.keep(abilities);
        checker.verdict().map(|()| Catalog {
            settings,
            units: units.unwrap_or_default(),
            items: items.unwrap_or_default(),
            abilities: abilities.unwrap_or_default(),
            remarks: Arc::clone(&self.remarks),
        })
    }
}

/// A file stands alone: unlike a scenario's table, it inherits nothing from a built-in namesake.
fn laid_over<T: roster::Definition + Clone>(
    stock: &Roster<T>,
    tables: &Value,
    section: &str,
) -> Result<Roster<T>, Problems> {
    let (mut checker, mut own) = (Checker::default(), Vec::new());
    for (id, table) in tables.as_object().into_iter().flatten() {
        let alone = Map::from_iter([(id.clone(), table.clone())]);
        let roster = Roster::default().extended(&alone, &section.into(), Origin::Map);
        own.extend(checker.keep(roster).iter().flat_map(Roster::iter).cloned());
    }
    let kept = stock.iter().filter(|entry| tables.get(&entry.id).is_none()).cloned();
    checker.verdict().map(|()| kept.chain(own).collect())
}

impl Catalog {
    /// What a builder wrote for this unit that has no effect under these settings.
    pub fn advice(&self, unit: &Entry<Unit>) -> Vec<Problem> {
        advice::on_unit(self, unit)
    }

    fn sheet(&self, entry: &Entry<Unit>) -> Result<Sheet, Problems> {
        let book: Book = self.book_of([entry].into_iter(), false)?;
        let (kind, settings) = (&book.kinds[0], &self.settings);
        let (fighter, level) = (&kind.model, kind.model.effective_level());
        let xp = formulas::kill_experience(settings, level, level, &mut Fixed(0.5));
        let defenses = fighter.gear.defenses.iter();
        let derived = [
            ("lowest_level", json!(fighter.level)),
            ("highest_level", json!(fighter.level + f64::from(kind.levels - 1))),
            ("damage_type", json!(book[fighter.gear.main.damage_type])),
            ("attack_skill", json!(fighter.skill_level(fighter.gear.main.skill))),
            ("ac", json!(fighter.gear.ac)),
            ("defense", defenses.map(|&(damage_type, sum)| (&book[damage_type], sum)).collect()),
            ("round_interval", json!(fighter.attack_speed + 0.75)),
            ("xp_worth", json!(if fighter.is_player { 0 } else { xp })),
        ];
        let mut fields: Map<String, Value> = read(&json!(entry.definition), &Path::default())?;
        fields.values_mut().for_each(drop_nulls);
        fields.retain(|_, value| !value.is_null());
        Ok(Sheet {
            id: entry.id.clone(),
            name: entry.name.clone(),
            origin: entry.origin,
            fields,
            derived: derived.into_iter().map(|(key, value)| (key.into(), value)).collect(),
            unsimulated: advice::missing_loot(self, entry),
        })
    }
}

/// TOML has no way to write them.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(table) => {
            table.retain(|_, inner| !inner.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        Value::Array(list) => list.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

impl Ruleset for Mud {
    fn prepare(&self, document: &Value) -> Result<Box<dyn Scenario>, Problems> {
        Ok(Box::new(self.skirmish(document)?))
    }

    fn units(&self, document: &Value, names: &[String]) -> Result<Vec<Sheet>, Problems> {
        let (catalog, mut checker) = (self.catalog(document)?, Checker::default());
        let units = catalog.units.select(names)?;
        let sheets =
            units.into_iter().filter_map(|unit| checker.keep(catalog.sheet(unit))).collect();
        checker.verdict().map(|()| sheets)
    }

    fn advice(&self, document: &Value) -> Vec<Problem> {
        let Ok(catalog) = self.catalog(document) else { return Vec::new() };
        catalog.units.iter().flat_map(|unit| catalog.advice(unit)).collect()
    }

    fn unpack(&self, packed: &[u8]) -> Result<Box<dyn Scenario>, Problem> {
        Ok(Box::new(PACKED.open_if(packed, Skirmish::is_sound)?))
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        Document::json_schema(generator)
    }

    fn starter(&self) -> String {
        include_str!("../data/starter.toml").into()
    }

    fn tactics(&self) -> &'static [&'static str] {
        Tactics::NAMES
    }

    fn data(&self) -> String {
        match self.units.iter().filter(|unit| unit.origin == Origin::Map).count() {
            0 => "built-in MUD roster".into(),
            1 => "built-in MUD roster and 1 mob file".into(),
            files => format!("built-in MUD roster and {files} mob files"),
        }
    }
}
