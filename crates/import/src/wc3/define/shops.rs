//! How a player comes by each unit: who sells it, what it is upgraded from, and what it waits for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use warmath_core::roster::Entry;
use warmath_wc3::definition::{MapFacts, Unit};

use super::fields::Fields;
use crate::wc3::field::*;

type Links = BTreeMap<String, Vec<String>>;

#[derive(Default)]
pub struct Shops {
    /// Those who build, train or sell each unit outright.
    sellers: Links,
    upgrades_to: Links,
    requires: Links,
    inheriting_price: BTreeSet<String>,
    suffixes: BTreeMap<String, String>,
}

impl Shops {
    pub fn add(&mut self, fields: &Fields) {
        let object = &fields.object;
        for ware in [BUILDS, TRAINS, SELLS_UNITS].into_iter().flat_map(|field| fields.list(field)) {
            self.sellers.entry(ware).or_default().push(object.id.into());
        }
        for (links, field) in
            [(&mut self.upgrades_to, UPGRADES_TO), (&mut self.requires, UNIT_REQUIRES)]
        {
            links.extend(
                Some(fields.list(field))
                    .filter(|ids| !ids.is_empty())
                    .map(|ids| (object.id.into(), ids)),
            );
        }
        if object.id != object.base && !object.changes(GOLD) && !object.changes(LUMBER) {
            self.inheriting_price.insert(object.id.into());
        }
        if object.has_own(SUFFIX) {
            self.suffixes.insert(object.id.into(), fields.text(object.get(SUFFIX)));
        }
    }

    /// The step before each unit that can only be had by upgrading, on the shortest way to it.
    fn upgraded_from(&self) -> BTreeMap<&str, &str> {
        let upgraded: BTreeSet<_> = self.upgrades_to.values().flatten().collect();
        let is_start = |id: &&String| self.sellers.contains_key(*id) || !upgraded.contains(id);
        let mut waiting: VecDeque<_> = self.upgrades_to.keys().filter(is_start).collect();
        let mut earlier = BTreeMap::new();
        while let Some(id) = waiting.pop_front() {
            for next in self.upgrades_to.get(id).into_iter().flatten() {
                if !is_start(&next) && !earlier.contains_key(next.as_str()) {
                    earlier.insert(next.as_str(), id.as_str());
                    waiting.push_back(next);
                }
            }
        }
        earlier
    }

    /// A unit's tier is one more than the most upgrades behind anything that it, or its seller, waits for: a Knight
    /// waits for a Castle, which is a Town Hall upgraded twice. A unit that nobody sells has none.
    pub fn set_tiers(&self, units: &mut [Entry<Unit>]) {
        /// Requirements that are chained deeper than this are not followed.
        const DEEPEST: usize = 8;
        let earlier = self.upgraded_from();
        let upgrades = |id: &str| {
            std::iter::successors(earlier.get(id), |it| earlier.get(**it)).take(DEEPEST).count()
                as u32
        };
        let sold = self.sellers.keys().map(String::as_str).chain(earlier.keys().copied());
        let mut waits: BTreeMap<&str, u32> = sold.map(|id| (id, 0)).collect();
        for _ in 0..DEEPEST {
            let known = |id: &str| waits.get(id).copied().unwrap_or_default();
            let wait = |id: &str| {
                let required = self
                    .requires
                    .get(id)
                    .into_iter()
                    .flatten()
                    .map(|it| upgrades(it).max(known(it)));
                let sellers = self.sellers.get(id).into_iter().flatten().map(String::as_str);
                required.chain(sellers.chain(earlier.get(id).copied()).map(known).min()).max()
            };
            let longer = waits.keys().map(|&id| (id, wait(id).unwrap_or_default())).collect();
            if std::mem::replace(&mut waits, longer) == waits {
                break;
            }
        }
        units
            .iter_mut()
            .for_each(|unit| unit.definition.tier = waits.get(&*unit.id).map(|wait| wait + 1));
    }

    /// Unless a player `pays_for_each_step`, an upgraded unit's price already includes what came before.
    pub fn facts(&self, pays_for_each_step: bool) -> MapFacts {
        let steps = self.upgraded_from().into_iter().filter(|_| pays_for_each_step);
        MapFacts {
            suffixes: self.suffixes.clone(),
            sold: self.sellers.keys().chain(self.upgrades_to.values().flatten()).cloned().collect(),
            upgraded_from: steps.map(|(id, earlier)| (id.into(), earlier.into())).collect(),
            inheriting_price: self.inheriting_price.clone(),
            ..MapFacts::default()
        }
    }
}
