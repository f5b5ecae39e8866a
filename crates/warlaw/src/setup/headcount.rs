//! From a number of soldiers to units of the size that the charts are made for (L48).

use warmath_core::{Path, Problems};

use crate::document::ArmyEntry;
use crate::opened::Opened;
use crate::troops::Troops;
use crate::unit::Unit;

/// How the soldiers of one army entry are drawn up: as evenly as they go.
#[derive(Clone, Copy)]
pub struct Division {
    pub units: u32,
    /// The soldiers in each of the smaller units.
    pub least: u32,
    /// How many units, the first, have one more.
    pub larger: u32,
}

impl Division {
    /// The number of units that brings each nearest to `usual` soldiers.
    pub fn new(soldiers: u32, usual: u32) -> Self {
        let units = (soldiers / usual + u32::from(2 * (soldiers % usual) > usual)).max(1);
        Self { units, least: soldiers / units, larger: soldiers % units }
    }
}

impl Opened {
    /// The entry with a headcount, however that was written, given as `soldiers`.
    pub fn counted(&self, entry: &ArmyEntry, is_headcount: bool) -> ArmyEntry {
        let before_soldiers = entry.unit.trim().rsplit_once(' ').filter(|(_, last)| {
            ["soldier", "soldiers"].contains(&&*last.to_lowercase())
                && self.units.find(&entry.unit).is_err()
        });
        let unit = before_soldiers.map_or(&*entry.unit, |(unit, _)| unit).into();
        match entry.soldiers.or((is_headcount || before_soldiers.is_some()).then_some(1)) {
            Some(soldiers) => ArmyEntry { unit, ..entry.by_headcount(soldiers) },
            None => entry.clone(),
        }
    }

    /// The same troops, so many soldiers strong.
    pub fn resized(&self, troops: &Troops, soldiers: u32, path: &Path) -> Result<Troops, Problems> {
        let share = |strength: u32| (strength * soldiers).div_ceil(troops.soldiers);
        let strength = troops.unit.strength.map(share);
        let casualty_state = troops.unit.casualty_state.filter(|_| strength.is_none());
        let unit = Unit { size: Some(soldiers), strength, casualty_state, ..troops.unit.clone() };
        Troops::new(&unit, &self.feats, &self.rules, path)
    }
}

impl ArmyEntry {
    /// The same entry, with so many soldiers for each of its `count`.
    pub fn by_headcount(&self, each: u32) -> Self {
        let soldiers = self.count.saturating_mul(each);
        Self { count: (soldiers > 0).into(), soldiers: Some(soldiers), ..self.clone() }
    }
}
