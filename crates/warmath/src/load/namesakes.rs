//! Tables of units that have the name of a stock unit.

use std::collections::{BTreeMap, BTreeSet};

use warmath_core::roster::Origin;
use warmath_core::table::flatten;
use warmath_core::{Path, Problem, Problems};

use crate::{Error, Loaded};

/// The fewest fields with which a table can be a whole unit.
const WHOLE: usize = 5;

/// The tables without a `base` in one file, each with its key and its fields.
#[derive(Default)]
struct Tables {
    new: Vec<BTreeSet<String>>,
    namesakes: Vec<(String, BTreeSet<String>)>,
}

impl Loaded {
    /// In a file of whole new units, a table that says as much as they do is one more of them, whatever its name.
    pub(super) fn part_from_namesakes(&mut self) -> Result<(), Error> {
        let tables = self.document["units"].as_object().into_iter().flatten();
        let Some(units) = self.opened().as_ref().ok().and_then(|model| model.section("units"))
        else {
            return Ok(());
        };
        let mut files = BTreeMap::<_, Tables>::new();
        for (key, table) in tables.filter_map(|(key, it)| Some((key, it.as_object()?))) {
            let fields: BTreeSet<_> =
                flatten(table).into_iter().map(|it| it.0).filter(|it| it != "name").collect();
            let Some(id) =
                units.id(key).ok().filter(|_| fields.len() >= WHOLE && !fields.contains("base"))
            else {
                continue;
            };
            let file =
                self.spots.nearest(&Path::from("units").join(key)).map(|spot| &spot.source.name);
            let is_name = || {
                !table.contains_key("name")
                    && units.title(id).is_some_and(|it| it.eq_ignore_ascii_case(key))
            };
            if units.source(id) == Some(Origin::Scenario) {
                files.entry(file).or_default().new.push(fields);
            } else if !id.eq_ignore_ascii_case(key) || is_name() {
                files.entry(file).or_default().namesakes.push((key.clone(), fields));
            }
        }
        let (mut own, mut doubts) = (Vec::new(), Vec::new());
        for Tables { new, mut namesakes } in files.into_values() {
            namesakes.retain(|(_, fields)| {
                new.iter().any(|new| 4 * new.intersection(fields).count() >= 3 * new.len())
            });
            let keys = namesakes.iter().map(|(key, _)| key.clone());
            if namesakes.len() <= new.len() {
                own.extend(keys)
            } else {
                doubts.extend(keys.take(1))
            }
        }
        let doubt = |key: String| {
            Problem::new(format!("`{key}` could be a unit of your own, as some in this file are, or the stock unit, as most are"))
                .help("give each a `base`: `false` for your own, or its own name for the stock unit. `rules = \"realtime\"` has no stock units")
                .at(Path::from("units").join(key))
        };
        if !doubts.is_empty() {
            return Err(self.locate(Problems(doubts.into_iter().map(doubt).collect())));
        }
        own.into_iter().try_for_each(|key| {
            self.edit(|document| {
                document.value["units"][key]["base"] = false.into();
                Ok(())
            })
        })
    }

    /// The stock units that its tables change, for a result to name.
    pub(super) fn overridden(&self) -> Option<String> {
        const NAMED: usize = 20;
        let keys = self.document["units"].as_object()?.keys();
        let units = self.opened().as_ref().ok()?.section("units")?;
        let ids = keys
            .filter_map(|key| units.id(key).ok())
            .filter(|id| units.source(id) >= Some(Origin::Stock));
        let mut names: Vec<_> =
            ids.collect::<BTreeSet<_>>().into_iter().filter_map(|id| units.title(id)).collect();
        let more = names.split_off(names.len().min(NAMED)).len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        (!names.is_empty()).then(|| format!(" (changes the stock {})", names.join(", ")))
    }
}
