//! Builds a scenario's own definitions, each after the one that it inherits from.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Definition, Entry, Listed, Origin, Roster, plain};
use crate::table::merge;
use crate::{Checker, Path, Problem, Problems, read};

/// What a scenario wrote for an entry, from which the entry is built again when that or its base changes.
#[derive(Clone, Debug)]
pub(super) struct Written<T> {
    pub key: String,
    /// The table without its `base` and `name`.
    pub fields: Value,
    pub base: Option<usize>,
    /// It says `base = false`, so it starts from the defaults whatever its name.
    pub is_fresh: bool,
    /// The entry that it takes the place of.
    pub original: Option<Arc<Listed<T>>>,
}

/// A roster part-way through taking in a scenario's tables.
pub(super) struct Extension<'a, T> {
    roster: Roster<T>,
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

    pub fn finish(mut self) -> Result<Roster<T>, Problems> {
        let (mut checker, tables) = (Checker::default(), self.tables);
        let defined =
            tables.keys().filter_map(|key| checker.keep(self.define(key, &mut Vec::new())));
        let defined: Vec<_> = defined.collect();
        checker.verdict()?;
        for &position in &defined {
            if self.stock.heirs_of(position).next().is_some() {
                self.pass_on(position)?;
            }
        }
        if self.origin == Origin::Scenario {
            let is_new =
                |&it: &usize| it >= self.stock.len() || self.stock.at(it).written.is_none();
            defined
                .into_iter()
                .filter(is_new)
                .for_each(|it| Arc::make_mut(&mut self.roster.own).push(it));
        }
        Ok(self.roster)
    }

    /// Builds the heirs of a changed entry again, and theirs.
    fn pass_on(&mut self, base: usize) -> Result<(), Problems> {
        for heir in self.roster.heirs_of(base).collect::<Vec<_>>() {
            let Listed { entry: Entry { id, name, .. }, written } = &**self.roster.at(heir);
            let written = written.clone().expect("only a written entry has a base");
            self.enter(heir, id.clone(), name.clone(), written)?;
            self.pass_on(heir)?;
        }
        Ok(())
    }

    /// `heirs` are the tables waiting for this one as their base.
    fn define(&mut self, key: &'a str, heirs: &mut Vec<&'a str>) -> Result<usize, Problems> {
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
        let is_fresh = changes.get("base") == Some(&Value::Bool(false));
        changes.retain(|field, _| !is_fresh || field != "base");
        let mut text = |field| {
            changes.shift_remove(field).map(|value| read::<String>(&value, &path.join(field)))
        };
        let (base, name) = (text("base").transpose()?, text("name").transpose()?);
        let mut namesakes = self.stock.matches(key);
        // A stock entry keeps its id, for whatever refers to it, and loses only its name.
        namesakes.retain(|&it| {
            !is_fresh || self.stock.at(it).written.is_some() || self.stock.at(it).entry.id == key
        });
        let replaced = match namesakes.as_slice() {
            [] => None,
            [index] => Some(*index),
            several => return Err(self.stock.ambiguous(key, several).at(path).into()),
        };
        let old = replaced.map(|position| self.stock.at(position));
        let mut written = old.and_then(|old| old.written.clone()).unwrap_or_else(|| Written {
            key: key.into(),
            fields: Value::Null,
            base: None,
            is_fresh,
            original: old.cloned(),
        });
        merge(&mut written.fields, Value::Object(changes));
        let earlier_base = written.base;
        if is_fresh {
            (written.base, written.is_fresh, written.original) = (None, true, None);
        } else if let Some(base) = base {
            let base = self.base(&base, &path.join("base"), heirs)?;
            written.base = Some(base).filter(|_| Some(base) != replaced);
        }
        let position = replaced.unwrap_or(self.roster.len());
        if written.base != earlier_base && self.origin == Origin::Scenario {
            let base_of = |&it: &usize| self.roster.at(it).written.as_ref()?.base;
            if std::iter::successors(written.base, base_of).any(|base| base == position) {
                return Err(circle(&[key], key).at(path.join("base")).into());
            }
            let links = Arc::make_mut(&mut self.roster.heirs);
            earlier_base.into_iter().for_each(|base| _ = links.remove(&(base, position)));
            links.extend(written.base.map(|base| (base, position)));
        }
        let (id, old_name) = old.map_or((key, key), |old| (&old.entry.id, &old.entry.name));
        self.enter(position, id.into(), name.unwrap_or(old_name.into()), written)?;
        Ok(position)
    }

    fn enter(
        &mut self,
        position: usize,
        id: String,
        name: String,
        written: Written<T>,
    ) -> Result<(), Problems> {
        let start = written.base.map(|base| self.roster.at(base)).or(written.original.as_ref());
        let mut fields = start.map_or_else(|| json!(T::default()), |it| json!(it.entry.definition));
        merge(&mut fields, written.fields.clone());
        let path = self.path.join(&written.key);
        let definition: T = read(&fields, &path)?;
        let mut checker = Checker::default();
        definition.check(&path, &mut checker);
        checker.verdict()?;
        // Stock definitions stand alone once they are built, whatever they were written from.
        let written = Some(written).filter(|_| self.origin == Origin::Scenario);
        let entry = Entry { id, name, origin: self.origin, definition };
        self.roster.put(position, Listed { entry, written });
        Ok(())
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
            (Some(own), _) if !is_own_stock_entry && heirs.contains(&own) => circle(heirs, own),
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

fn circle(heirs: &[&str], base: &str) -> Problem {
    Problem::new(format!("`base` goes in a circle: {} -> {base}", heirs.join(" -> ")))
        .help("remove `base` from one of them")
}

impl<T> Roster<T> {
    fn heirs_of(&self, base: usize) -> impl Iterator<Item = usize> {
        self.heirs.range((base, 0)..(base + 1, 0)).map(|&(_, heir)| heir)
    }
}
