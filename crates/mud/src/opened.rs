//! A scenario file in the rules' own types, from which any number of variants and fights are prepared.

use std::sync::Arc;

use serde_json::{Value, json};
use warmath_core::army::Force;
use warmath_core::roster::{Entry, Origin, Roster, Section};
use warmath_core::{
    Checker, Contents, Parameter, Path, Problem, Problems, Scenario, Sheet, Traits, ValueKind, read,
};

use crate::book::Book;
use crate::definition::{NameOr, Unit};
use crate::roll::Fixed;
use crate::sim::document::{Document, Side};
use crate::sim::{Skirmish, advice};
use crate::{Catalog, MobKeys, Settings, formulas};

/// The fields of a unit that a mob file sets.
const IN_MOB_FILES: [&str; 13] = [
    "name",
    "ids",
    "short",
    "long",
    "race",
    "gender",
    "level",
    "damage",
    "natural_name",
    "natural_type",
    "loot",
    "coins",
    "proc_chance",
];
/// Those that it sets only under some settings.
const STATS_IN_MOB_FILES: [&str; 5] = ["max_hp", "max_sp", "max_mp", "attack_speed", "skills"];

#[derive(Clone, Debug)]
pub(crate) struct Opened {
    pub catalog: Catalog,
    /// The units as they would be if more or fewer of their files' keys counted, if that is any different.
    other_units: Vec<(MobKeys, Roster<Unit>)>,
    sides: Arc<Vec<Side>>,
}

impl Opened {
    pub fn new(catalog: Catalog, other_units: Vec<(MobKeys, Roster<Unit>)>) -> Self {
        Self { catalog, other_units, sides: Arc::default() }
    }

    pub fn with(&self, document: &Value) -> Result<Self, Problems> {
        let file: Document = read(document, &Path::default())?;
        let (mut opened, mut checker) = (self.clone(), Checker::default());
        let Self { catalog, other_units, sides } = &mut opened;
        let settings = file.settings.map(|table| Settings::read(&table, &catalog.mudlib_settings));
        if let Some(settings) = settings.and_then(|settings| checker.keep(settings)) {
            if let Some((keys, other)) =
                other_units.iter_mut().find(|it| it.0 == settings.mob_keys())
            {
                *keys = catalog.settings.mob_keys();
                std::mem::swap(&mut catalog.units, other);
            }
            catalog.settings = settings;
        }
        checker.keep(catalog.units.extend(&file.units, "units"));
        checker.keep(catalog.items.extend(&file.items, "items"));
        checker.keep(catalog.abilities.extend(&file.abilities, "abilities"));
        // What is wrong only under another setting is no reason to refuse the file under this one.
        other_units.retain_mut(|(_, other)| other.extend(&file.units, "units").is_ok());
        catalog.is_world |= file.rooms.or(file.arena).is_some();
        if document.get("sides").is_some() {
            *sides = file.sides.into();
        }
        checker.verdict().map(|()| opened)
    }

    pub fn skirmish(&self) -> Result<Skirmish, Problems> {
        Skirmish::new(&self.catalog, &self.sides)
    }
}

impl Contents for Opened {
    fn extended(&self, document: &Value) -> Result<Box<dyn Contents>, Problems> {
        Ok(Box::new(self.with(document)?))
    }

    fn sections(&self) -> Vec<(&'static str, &dyn Section)> {
        let Catalog { units, items, abilities, .. } = &self.catalog;
        vec![("units", units), ("items", items), ("abilities", abilities)]
    }

    fn parameters(&self) -> Vec<Parameter> {
        let settings = &self.catalog.settings;
        let mut parameters = Parameter::list("settings", settings, |it| settings.check(it));
        parameters.extend(Parameter::list("sides", &self.sides, |_| ()));
        parameters.iter_mut().for_each(count_levels_whole);
        parameters
    }

    fn fit_to_source(&self, source: Origin, parameter: &mut Parameter) {
        count_levels_whole(parameter);
        if source == Origin::Map && parameter.path.starts_with("units.") {
            let key = &*Path::parse(&parameter.field).0.swap_remove(0);
            parameter.is_writable = IN_MOB_FILES.contains(&key)
                || STATS_IN_MOB_FILES.contains(&key)
                    && self.catalog.settings.mob_keys() >= MobKeys::needed_for(key);
        }
    }

    fn units(&self, names: &[String]) -> Result<Vec<Sheet>, Problems> {
        let (units, mut checker) = (self.catalog.units.select(names)?, Checker::default());
        let sheets =
            units.into_iter().filter_map(|it| checker.keep(self.catalog.sheet(it))).collect();
        checker.verdict().map(|()| sheets)
    }

    fn scenario(&self) -> Result<Box<dyn Scenario>, Problems> {
        Ok(Box::new(self.skirmish()?))
    }

    fn users(&self, section: &str, id: &str) -> Vec<Force> {
        let Catalog { units, items, abilities, .. } = &self.catalog;
        let is_user = |unit: &Unit| match section {
            "abilities" => unit.abilities.iter().any(|name| abilities.id(name) == Ok(id)),
            _ => {
                let weapons = unit.weapon.iter().chain(&unit.off_hand).filter_map(NameOr::name);
                let mut worn = weapons.chain(unit.armor.iter().filter_map(NameOr::name));
                worn.any(|name| items.id(name) == Ok(id))
            }
        };
        let users = units.iter().filter(|unit| is_user(&unit.definition));
        users.map(|unit| Force::of(&unit.id, units.title(unit))).collect()
    }

    fn advice(&self) -> Vec<Problem> {
        let unchecked = Problem::new("a world's rooms are not checked here").at("rooms");
        let unchecked =
            self.catalog.is_world.then(|| unchecked.help("`warmath arena FILE --check` does that"));
        self.catalog
            .units
            .iter()
            .flat_map(|unit| self.catalog.advice(unit))
            .chain(unchecked)
            .collect()
    }

    fn revision(&self) -> Option<String> {
        Some(format!("Oxidus revision {}", self.catalog.settings.revision.commit()))
    }
}

/// The rules work with any level, but a mob file reads one with a fraction as 1, and players gain whole ones.
fn count_levels_whole(parameter: &mut Parameter) {
    let is_level = Path::parse(&parameter.path).0.last().is_some_and(|key| key == "level");
    if is_level && parameter.number().is_none_or(|level| level.fract() == 0.0) {
        parameter.kind = ValueKind::Whole;
    }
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
            ("ac", json!(fighter.armor_class(settings))),
            (
                "defense",
                defenses.map(|&(kind, _)| (&book[kind], fighter.defense(settings, kind))).collect(),
            ),
            ("round_interval", json!(fighter.attack_speed + 0.75)),
            ("xp_worth", json!(if fighter.is_player { 0 } else { xp })),
        ];
        Ok(Sheet {
            derived: derived.into_iter().map(|(key, value)| (key.into(), value)).collect(),
            traits: Traits {
                player: fighter.is_player,
                invulnerable: fighter.is_peaceful || fighter.is_no_combat,
                ..Traits::default()
            },
            unsimulated: advice::missing_loot(self, entry),
            ..Sheet::of(entry)
        })
    }
}
