//! Units and items, whose fields are whatever the rules declare.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use warmath_core::roster::{Definition, Entry, Origin, Roster, Section};
use warmath_core::{Checker, Parameter, Path, Problem, Problems, ValueKind};
use warmath_formula::LARGEST;

use crate::stats::{Kind, Stats};

/// The keys of an army's entry that are not stats. Those from [`OF_A_UNIT`] on are a unit's.
pub(crate) const ENTRY_KEYS: [&str; 7] =
    ["unit", "count", "base", "name", "items", "kits", "unsimulated_parts"];
const OF_A_UNIT: usize = 2;
pub(crate) const ITEM_KEYS: [&str; 4] = ["base", "name", "slot", "unsimulated_parts"];

/// A definition as it was written. A stat that it leaves out has the rules' default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields<const IS_ITEM: bool>(pub Map<String, Value>);

pub type Unit = Fields<false>;
pub type Item = Fields<true>;

impl<const IS_ITEM: bool> Definition for Fields<IS_ITEM> {
    const KIND: &'static str = if IS_ITEM { "item" } else { "unit" };

    /// Only a `Catalog` knows the stats.
    fn check(&self, _: &Path, _: &mut Checker) {}
}

/// A roster, with the stats that its definitions have.
#[derive(Clone, Default)]
pub(crate) struct Catalog<const IS_ITEM: bool> {
    pub roster: Roster<Fields<IS_ITEM>>,
    pub stats: Arc<Stats>,
}

impl<const IS_ITEM: bool> Catalog<IS_ITEM> {
    const SECTION: &'static str = if IS_ITEM { "items" } else { "units" };
    const OTHER_KEYS: &'static [&'static str] =
        if IS_ITEM { &ITEM_KEYS } else { ENTRY_KEYS.split_at(OF_A_UNIT).1 };

    pub fn extend(&mut self, tables: &Map<String, Value>) -> Result<(), Problems> {
        let mut checker = Checker::default();
        for (key, table) in tables {
            let (path, mut row) =
                (Path::from(Self::SECTION).join(key), self.stats.defaults.clone());
            table.as_object().and_then(|table| {
                checker.keep(self.stats.store(table, Self::OTHER_KEYS, &path, &mut row))
            });
        }
        checker.verdict()?;
        self.roster.extend(tables, Self::SECTION)
    }

    pub fn path(&self, entry: &Entry<Fields<IS_ITEM>>) -> Path {
        Path::from(Self::SECTION).join(self.roster.key(&entry.id))
    }

    /// Its stats as numbers.
    pub fn row(&self, entry: &Entry<Fields<IS_ITEM>>) -> Result<Vec<f64>, Problems> {
        let mut row = self.stats.defaults.clone();
        self.stats
            .store(&entry.definition.0, Self::OTHER_KEYS, &self.path(entry), &mut row)
            .map(|()| row)
    }

    /// Every stat, in the rules' order, and then whatever else it has.
    pub fn in_full(&self, entry: &Entry<Fields<IS_ITEM>>) -> Map<String, Value> {
        let given = &entry.definition.0;
        let Ok(row) = self.row(entry) else { return given.clone() };
        let stats = self
            .stats
            .list
            .iter()
            .map(|stat| (stat.name.clone(), stat.value(&row, given.get(&stat.name))));
        let others = given
            .iter()
            .filter(|(key, it)| Self::OTHER_KEYS.contains(&key.as_str()) && !it.is_null());
        stats.chain(others.map(|(key, it)| (key.clone(), it.clone()))).collect()
    }
}

impl Stats {
    /// Gives a parameter the kind and range of the stat called `name`, if there is one.
    pub(crate) fn fit(&self, name: &str, parameter: &mut Parameter) {
        match self.list.iter().find(|stat| stat.name == name).map(|stat| &stat.kind) {
            Some(&Kind::Number { range, is_whole }) => {
                parameter.range = Some(range).filter(|range| *range != [-LARGEST, LARGEST]);
                let is_whole = is_whole && parameter.number().is_some_and(|it| it.fract() == 0.0);
                parameter.kind = if is_whole { ValueKind::Whole } else { ValueKind::Real };
            }
            Some(Kind::Label(_)) => parameter.kind = ValueKind::Word,
            _ => {}
        }
    }
}

impl<const IS_ITEM: bool> Section for Catalog<IS_ITEM> {
    fn ids(&self) -> Vec<&str> {
        self.roster.ids()
    }

    fn id(&self, name: &str) -> Result<&str, Problem> {
        self.roster.id(name)
    }

    fn key<'a>(&'a self, id: &'a str) -> &'a str {
        self.roster.key(id)
    }

    fn title(&self, id: &str) -> Option<String> {
        Section::title(&self.roster, id)
    }

    fn fields(&self, id: &str) -> Value {
        self.roster.get(id).map_or(Value::Null, |entry| {
            let mut fields = self.in_full(entry);
            fields.insert("name".into(), json!(entry.name));
            fields.into()
        })
    }

    fn source(&self, id: &str) -> Option<Origin> {
        self.roster.source(id)
    }

    fn parameters(&self, section: &str, id: &str) -> Vec<Parameter> {
        let (given, title) =
            (self.roster.parameters(section, id), self.title(id).unwrap_or_default());
        let Value::Object(fields) = self.fields(id) else { return Vec::new() };
        let listed = fields.iter().flat_map(|(key, value)| Parameter::list(key, value, |_| ()));
        let place = |mut parameter: Parameter| {
            let said = given.iter().find(|it| it.field == parameter.field);
            parameter.origin = said.map_or(Origin::Stock, |it| it.origin);
            parameter.path =
                format!("{}.{}", Path(vec![section.into(), id.into()]).dotted(), parameter.field);
            parameter.label = format!("{title} {}", parameter.label);
            self.stats.fit(&parameter.field.clone(), &mut parameter);
            parameter
        };
        listed.map(place).collect()
    }

    fn tables(&self) -> Map<String, Value> {
        self.roster.tables()
    }
}
