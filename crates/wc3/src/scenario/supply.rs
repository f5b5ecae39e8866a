//! Takes more out of the stock for a battle that is under way, when its host names something new.
//!
//! Rows are only ever added, so every id in the battle keeps its meaning.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;
use warmath_core::{Checker, Group, Path, Problem, Problems, Unsimulated, read};

use super::catalog::Catalog;
use super::file::{Entry, Places};
use super::opened::Opened;
use super::prepare::Preparation;
use crate::command::Command;
use crate::id::KindId;
use crate::setup::{Setup, Squad};
use crate::spellbook::Names;

const MOST_AT_ONCE: u32 = 1000;

/// The definitions that a scenario was prepared from. Saves and packs leave them out.
#[derive(Clone)]
pub(crate) struct Supply(pub(super) Arc<Opened>);

impl fmt::Debug for Supply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.stock.description)
    }
}

impl Supply {
    /// Brings in the ability, item or upgrade that `command` names, and has it name that by id.
    pub fn for_command(&self, setup: &Setup, command: &mut Command) -> Result<Setup, Problems> {
        let mut work = self.resume(setup);
        let (catalog, mut gaps) = (&mut work.catalog, Vec::new());
        match command {
            Command::Invoke { ability: name, .. } => {
                let ability = catalog.ability(name)?;
                name.clone_from(&catalog.book.abilities[ability].id);
            }
            Command::GiveItem(name) => {
                let item = catalog.item(name)?;
                let item = &catalog.items[item];
                gaps = catalog.unsimulated(&item.name, &item.abilities);
                name.clone_from(&item.id);
            }
            Command::Research { upgrade: name, .. } => {
                let upgrade = catalog.upgrade(name)?;
                let upgrade = &catalog.upgrades[upgrade];
                let gap = || Unsimulated::new(&upgrade.name, &upgrade.id, &upgrade.name);
                gaps.extend(upgrade.is_unsimulated.then(gap));
                name.clone_from(&upgrade.id);
            }
            _ => {}
        }
        Ok(widened(setup, work, gaps))
    }

    /// Reads an entry of an army, as a scenario writes it, for `side`. Its kind gets a group, as a summon's has.
    pub fn for_entry(
        &self,
        setup: &Setup,
        side: usize,
        entry: &Value,
    ) -> Result<(Setup, Squad), Problems> {
        let path = Path::default();
        let (entry, mut work): (Entry, _) = (read(entry, &path)?, self.resume(setup));
        work.checker.within(&path, "side", side, 0..=setup.sides.len() - 1);
        work.checker.within(&path, "count", entry.count(), 1..=MOST_AT_ONCE);
        work.checker.verdict()?;
        let places = match &entry.at {
            Some(Places::One(place)) => vec![*place; entry.count() as usize],
            Some(Places::Each(places)) => places.clone(),
            None => {
                return Err(Problem::new("a new unit needs a place, as in `at`: [0, 300]").into());
            }
        };
        let kind = work.catalog.kind(&entry.unit).map_err(|it| it.or_at(&path.join("unit")))?;
        let squad = Squad { side: side as u8, places, ..work.read_entry(&entry, kind, &path) };
        work.checker.verdict()?;

        work.squads.push(squad.clone());
        let gaps = work.unsimulated(&[]);
        let mut wider = widened(setup, work, gaps);
        add_group(&mut wider, side, kind);
        Ok((wider, squad))
    }

    fn resume<'a>(&'a self, setup: &Setup) -> Preparation<'a> {
        Preparation {
            file: &self.0,
            catalog: Catalog::resume(&self.0, setup),
            checker: Checker::default(),
            warnings: Vec::new(),
            sides: setup.sides.clone(),
            squads: Vec::new(),
        }
    }
}

/// `setup` with all that `work` has taken out, of which `gaps` is not simulated.
fn widened(setup: &Setup, work: Preparation, mut gaps: Vec<Unsimulated>) -> Setup {
    let Catalog { book, kinds, upgrades, items, .. } = work.catalog;
    let mut wider = Setup { book, kinds, upgrades, items, ..setup.clone() };
    gaps.retain(|gap| !setup.cast.unsimulated.contains(gap));
    wider.cast.unsimulated.extend(gaps);
    wider.with_caches()
}

fn add_group(setup: &mut Setup, side: usize, kind: KindId) {
    let (summons, groups) = (&mut setup.sides[side].summons, &mut setup.cast.groups);
    if summons.iter().all(|&(known, _)| known != kind) {
        summons.push((kind, groups.len() as u16));
        let (id, name) = (setup.kinds[kind].id.clone(), setup.kinds[kind].name.clone());
        groups.push(Group { side, id, name, count: 0, gold: 0.0 });
    }
}
