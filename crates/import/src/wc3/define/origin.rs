//! What a melee player can get, since that is what a repeated name most likely means.

use rustc_hash::{FxHashMap, FxHashSet};
use warmath_core::roster::{Entry, Origin};
use warmath_wc3::definition::{Cell, Item, Unit};

use super::Known;
use super::fields::Fields;
use crate::wc3::catalog::displayed;
use crate::wc3::field::*;

/// The four workers, then the tavern, the goblin laboratory and the goblin merchant.
pub const ROOTS: [&str; 7] = ["hpea", "opeo", "uaco", "ewsp", "ntav", "ngad", "ngme"];
/// The game has dozens of each, under names such as "Summer Tree Wall".
const COMMON_DESTRUCTABLES: [(&str, &str); 5] = [
    ("LTlt", "Tree"),
    ("LTg1", "Gate"),
    ("LTbr", "Barrel"),
    ("LTcr", "Crates"),
    ("LTba", "Barricade"),
];

#[derive(Default)]
pub struct TechTree {
    /// What each unit builds, trains, becomes, researches or sells.
    offers: FxHashMap<String, Vec<String>>,
    /// Items that creeps drop.
    loot: Vec<String>,
    /// What the editor adds to a unit's name, as in "(Level 2)".
    suffixes: FxHashMap<String, String>,
}

impl TechTree {
    pub fn add(&mut self, fields: &Fields) {
        let lists =
            [BUILDS, TRAINS, UPGRADES_TO, RESEARCHES, SELLS_UNITS, SELLS_ITEMS, MAKES_ITEMS];
        let offers = lists.into_iter().flat_map(|field| fields.list(field));
        self.offers.insert(fields.object.id.into(), offers.collect());
        let suffix = displayed(fields.object.get(SUFFIX).as_text());
        if !suffix.is_empty() && !fields.object.has_own(NAME) {
            self.suffixes.insert(fields.object.id.into(), suffix);
        }
    }

    /// Tells a unit's other forms and levels from the one that the bare name means, which is among the `meant`.
    pub fn add_suffixes(&self, units: &mut [Entry<Unit>], meant: &[usize]) {
        let taken: FxHashMap<_, _> = meant.iter().map(|&it| (units[it].name.clone(), it)).collect();
        for (position, unit) in units.iter_mut().enumerate() {
            let is_taken = taken.get(&unit.name).is_some_and(|&by| by != position);
            if let Some(suffix) = self.suffixes.get(&unit.id).filter(|_| is_taken) {
                unit.name = format!("{} {suffix}", unit.name);
            }
        }
    }

    pub fn add_item(&mut self, fields: &Fields) {
        if fields.amount(IS_LOOT) > 0.0 {
            self.loot.push(fields.object.id.into());
        }
    }

    /// Ids of every kind, the most direct first: what is trained or bought, then what creeps drop,
    /// then the abilities of those and whatever they summon.
    pub fn open_to_players(
        &self,
        units: &[Entry<Unit>],
        items: &[Entry<Item>],
        known: &Known,
    ) -> Vec<String> {
        let mut grants: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for Entry { id, definition: unit, .. } in units {
            let skills = unit.hero.iter().flat_map(|hero| &hero.skills);
            grants
                .entry(id)
                .or_default()
                .extend(unit.abilities.iter().chain(skills).map(String::as_str));
        }
        for Entry { id, definition: item, .. } in items {
            grants.entry(id).or_default().extend(item.abilities.iter().map(String::as_str));
        }
        let summons = |id: &str| {
            known.abilities.get(id).into_iter().flat_map(|ability| {
                let data = [&ability.data_a, &ability.data_b, &ability.data_c, &ability.data_d];
                let texts =
                    data.into_iter().flat_map(|cells| cells.all()).filter_map(|cell| match cell {
                        Cell::Text(text) => Some(text),
                        Cell::Number(_) => None,
                    });
                ability.unit.all().iter().chain(texts).map(String::as_str)
            })
        };

        let mut open = ROOTS.to_vec();
        spread(&mut open, |id| self.offers.get(id).into_iter().flatten().map(String::as_str));
        open.extend(self.loot.iter().map(String::as_str));
        spread(&mut open, |id| grants.get(id).into_iter().flatten().copied().chain(summons(id)));
        // An ability that is its own base code is the original of its name.
        open.sort_by_key(|id| known.abilities.get(id).is_some_and(|ability| ability.code != *id));
        open.into_iter().map(String::from).collect()
    }
}

/// Adds everything that the `ids` lead to, nearest first.
pub fn spread<'a, I: Iterator<Item = &'a str>>(
    ids: &mut Vec<&'a str>,
    next: impl Fn(&'a str) -> I,
) {
    let mut seen: FxHashSet<_> = ids.iter().copied().collect();
    let mut position = 0;
    while let Some(&id) = ids.get(position) {
        ids.extend(next(id).filter(|id| seen.insert(id)));
        position += 1;
    }
}

/// Of the `open` entries that share a name, the first becomes what the name means. Returns their positions.
pub fn promote<T>(entries: &mut [Entry<T>], open: &[String]) -> Vec<usize> {
    let positions: FxHashMap<_, _> =
        entries.iter().enumerate().map(|(position, entry)| (entry.id.as_str(), position)).collect();
    let mut names = FxHashSet::default();
    let chosen: Vec<usize> = (open.iter())
        .filter_map(|id| positions.get(id.as_str()).copied())
        .filter(|&position| names.insert(&entries[position].name))
        .collect();
    for &position in &chosen {
        entries[position].origin = entries[position].origin.min(Origin::Stock);
    }
    chosen
}

pub fn promoted_destructable(fields: &Fields, entry: Entry<Unit>) -> Entry<Unit> {
    match COMMON_DESTRUCTABLES.iter().find(|(id, _)| *id == entry.id) {
        Some(&(_, name)) if !fields.object.has_own(OBSTACLE_NAME) => {
            Entry { name: name.into(), origin: entry.origin.min(Origin::Stock), ..entry }
        }
        _ => entry,
    }
}
