//! What one player can field together: whatever one builder leads to.

use std::collections::{BTreeMap, BTreeSet};

use warmath_core::roster::{Entry, titles};
use warmath_wc3::definition::Unit;

use super::fields::Fields;
use super::origin::{ROOTS, spread};
use crate::wc3::field::*;

const RACES: [&str; 4] = ["human", "orc", "undead", "nightelf"];
/// So many units of one race are more than the accident of what they were made from.
const WHOLE_RACE: usize = 8;

pub struct Sellers<'a> {
    scripted: &'a BTreeSet<String>,
    has_melee_workers: bool,
    /// What each unit builds, trains, sells or is upgraded to.
    wares: BTreeMap<String, Vec<String>>,
    /// The builders and shops that a player may start with or come upon.
    builders: BTreeSet<String>,
    shops: BTreeSet<String>,
    /// Stock buildings that the script mentions. Where there are builders, that is only to tell what they built.
    mentioned: BTreeSet<String>,
}

impl<'a> Sellers<'a> {
    pub fn new(scripted: &'a BTreeSet<String>, has_melee_workers: bool) -> Self {
        let (wares, builders, shops, mentioned) = Default::default();
        Self { scripted, has_melee_workers, wares, builders, shops, mentioned }
    }

    pub fn add(&mut self, fields: &Fields) {
        let (object, lists) = (&fields.object, [BUILDS, TRAINS, SELLS_UNITS, UPGRADES_TO]);
        let wares: Vec<_> = lists.into_iter().flat_map(|list| fields.list(list)).collect();
        // A dummy that is made from a Peasant keeps its list of buildings, and builds none.
        let is_written = |list: &Field| object.changes(*list) && !fields.list(*list).is_empty();
        let is_placed = self.scripted.contains(object.id)
            || self.has_melee_workers && ROOTS.contains(&object.id);
        let has = |list: Field| !fields.list(list).is_empty();
        let sellers =
            match (lists[..3].iter().any(is_written), is_placed && object.id == object.base) {
                (false, false) => None,
                _ if has(BUILDS) => Some(&mut self.builders),
                (false, true) if !has(SELLS_UNITS) => Some(&mut self.mentioned),
                _ => Some(&mut self.shops),
            };
        if let Some(sellers) = sellers {
            sellers.insert(object.id.into());
        }
        self.wares.insert(object.id.into(), wares);
    }

    /// All that these sellers lead to.
    fn reach<'s>(&'s self, sellers: impl IntoIterator<Item = &'s String>) -> BTreeSet<&'s str> {
        let wares = |id: &str| self.wares.get(id).into_iter().flatten().map(String::as_str);
        let mut ids = sellers.into_iter().flat_map(|id| wares(id)).collect();
        spread(&mut ids, wares);
        ids.into_iter().collect()
    }

    /// As [`MapFacts::factions`](warmath_wc3::definition::MapFacts::factions). A melee worker's faction goes by
    /// its race, and any other by its builder's name.
    pub fn factions(&self, units: &[Entry<Unit>]) -> BTreeMap<String, Vec<String>> {
        let mut builders: Vec<(&Entry<Unit>, BTreeSet<&str>)> = Vec::new();
        for unit in units.iter().filter(|it| self.builders.contains(&it.id)) {
            let reach = self.reach([&unit.id]);
            if builders.iter().all(|(_, known)| *known != reach) {
                builders.push((unit, reach));
            }
        }
        let mentioned = self.mentioned.iter().filter(|_| builders.is_empty());
        let all = self.reach(self.builders.iter().chain(&self.shops).chain(mentioned));
        let mut factions: BTreeMap<_, Vec<_>> =
            all.into_iter().map(|id| (id.into(), Vec::new())).collect();
        let mut enlist =
            |id: &str, name: &String| factions.entry(id.into()).or_default().push(name.clone());
        let names = titles(builders.iter().map(|(unit, _)| (&*unit.id, &*unit.name)));
        let offers = |id: &str| builders.iter().filter(|(_, reach)| reach.contains(id)).count();
        let is_common = |id: &str| offers(id) >= builders.len().min(4);
        let has_most_of = |reach: &BTreeSet<&str>, other: &BTreeSet<&str>| {
            let own = || other.iter().filter(|id| !is_common(id));
            2 * own().filter(|id| reach.contains(*id)).count() > own().count()
        };
        let built = self.reach(&self.builders).len();
        // A builder that offers most of two other factions, or several races and most of the map, has its list cut down by triggers.
        for (builder, reach) in &builders {
            let offered = || units.iter().filter(|it| reach.contains(&*it.id));
            let is_whole = |race: &&&str| {
                offered().filter(|it| it.definition.race == **race).count() >= WHOLE_RACE
            };
            if 2 * reach.len() > built && RACES.iter().filter(is_whole).count() > 1 {
                offered().for_each(|unit| enlist(&unit.id, &unit.definition.race));
            } else if builders.iter().filter(|(_, other)| has_most_of(reach, other)).count() < 3 {
                let is_race = self.has_melee_workers && ROOTS.contains(&&*builder.id);
                let name = if is_race { &builder.definition.race } else { &names[&builder.id] };
                reach.iter().for_each(|id| enlist(id, name));
            }
        }
        factions
    }
}
