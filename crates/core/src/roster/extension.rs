//! Builds a scenario's own definitions, each after the one that it inherits from.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Definition, Entry, Origin, Roster, merge, plain};
use crate::{Checker, Path, Problem, Problems, read};

/// A roster part-way through taking in a scenario's tables.
pub(super) struct Extension<'a, T> {
    pub roster: Roster<T>,
    stock: &'a Roster<T>,
    tables: &'a Map<String, Value>,
    path: &'a Path,
    origin: Origin,
    /// The key of the table that has each plain name, and of the one that replaces each stock entry.
    by_name: BTreeMap<String, &'a str>,
    by_stock: BTreeMap<usize, &'a str>,
    seen: BTreeMap<&'a str, Result<usize, Problems>>,
}

impl<'a, T: Definition + Clone> Extension<'a, T> {
    const DEEPEST_BASE: usize = 64;

    pub fn new(
        stock: &'a Roster<T>,
        tables: &'a Map<String, Value>,
        path: &'a Path,
        origin: Origin,
    ) -> Self {
        let (mut by_name, mut by_stock) = (BTreeMap::new(), BTreeMap::new());
        if tables.values().any(|table| table.get("base").is_some()) {
            for (key, table) in tables {
                for name in [Some(key.as_str()), table["name"].as_str()].into_iter().flatten() {
                    by_name.entry(plain(name)).or_insert(key.as_str());
                }
                if let [index] = stock.matches(key)[..] {
                    by_stock.entry(index).or_insert(key.as_str());
                }
            }
        }
        Self {
            roster: stock.clone(),
            stock,
            tables,
            path,
            origin,
            by_name,
            by_stock,
            seen: BTreeMap::new(),
        }
    }

    /// `heirs` are the tables waiting for this one as their base.
    pub fn define(&mut self, key: &'a str, heirs: &mut Vec<&'a str>) -> Result<usize, Problems> {
        if let Some(result) = self.seen.get(key) {
            return result.clone();
        }
        heirs.push(key);
        let result = self.build(key, heirs);
        heirs.pop();
        self.seen.insert(key, result.clone());
        result
    }

    fn build(&mut self, key: &'a str, heirs: &mut Vec<&'a str>) -> Result<usize, Problems> {
        let path = self.path.join(key);
        let mut changes: Map<String, Value> = read(&self.tables[key], &path)?;
        let mut text = |field| {
            changes.shift_remove(field).map(|value| read::<String>(&value, &path.join(field)))
        };
        let (base, name) = (text("base").transpose()?, text("name").transpose()?);
        let replaced = match self.stock.matches(key).as_slice() {
            [] => None,
            [index] => Some(*index),
            several => return Err(self.stock.ambiguous(key, several).at(path).into()),
        };
        let start = match base {
            Some(base) => Some(self.base(&base, &path.join("base"), heirs)?),
            None => replaced,
        };
        let mut fields = match start {
            Some(index) => json!(self.roster.0[index].entry.definition),
            None => json!(T::default()),
        };
        merge(&mut fields, Value::Object(changes));
        let definition: T = read(&fields, &path)?;
        let mut checker = Checker::default();
        definition.check(&path, &mut checker);
        checker.verdict()?;

        let (id, old_name) = replaced.map_or((key, key), |index| {
            let entry = &self.stock.0[index].entry;
            (&entry.id, &entry.name)
        });
        let entry = Entry {
            id: id.into(),
            name: name.unwrap_or(old_name.into()),
            origin: self.origin,
            definition,
        };
        let listed = Arc::new(entry.into());
        match replaced {
            Some(index) => self.roster.0[index] = listed,
            None => self.roster.0.push(listed),
        }
        Ok(replaced.unwrap_or(self.roster.0.len() - 1))
    }

    /// The position of the finished definition that `base` names.
    fn base(
        &mut self,
        base: &str,
        path: &Path,
        heirs: &mut Vec<&'a str>,
    ) -> Result<usize, Problems> {
        let in_stock = self.stock.matches(base);
        let by_stock = in_stock
            .first()
            .filter(|_| in_stock.len() == 1)
            .and_then(|index| self.by_stock.get(index));
        let own = self.by_name.get(&plain(base)).or(by_stock).copied();
        let is_own_stock_entry = own == heirs.last().copied() && !in_stock.is_empty();
        let problem = match (own, in_stock.as_slice()) {
            (Some(own), _) if !is_own_stock_entry && heirs.contains(&own) => {
                Problem::new(format!("`base` goes in a circle: {} -> {own}", heirs.join(" -> ")))
                    .help("remove `base` from one of them")
            }
            _ if heirs.len() > Self::DEEPEST_BASE => {
                Problem::new(format!("`base` is chained more than {} deep", Self::DEEPEST_BASE))
            }
            (Some(own), _) if !is_own_stock_entry => return self.define(own, heirs),
            (_, [index]) => return Ok(*index),
            (_, []) => self.roster.unknown(base),
            (_, several) => self.stock.ambiguous(base, several),
        };
        Err(problem.at(path.clone()).into())
    }
}
