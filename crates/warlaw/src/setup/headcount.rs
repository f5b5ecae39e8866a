//! From a number of soldiers to units of the size that the charts are made for (L48).

use warmath_core::{Group, Path, Problem, Problems};

use crate::document::ArmyEntry;
use crate::opened::Opened;
use crate::troops::Troops;
use crate::unit::{LARGEST_SIZE, Unit};

/// A count this high may well be meant as a number of soldiers.
const LIKE_A_HEADCOUNT: u32 = 100;

/// The last units of a headcount that does not divide evenly, which have one soldier fewer.
pub struct Smaller {
    /// How many units come before them.
    pub first: u32,
    pub troops: Troops,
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

    /// A warning about a count of units that looks like a headcount.
    pub fn doubt_count(&self, ArmyEntry { count, unit, .. }: &ArmyEntry) -> Option<Problem> {
        let id = &(*count >= LIKE_A_HEADCOUNT).then(|| self.units.find(unit))?.ok()?.id;
        Some(Problem::new(format!("`{count} {unit}` is {count} whole units")).help(format!(
            "for that many soldiers, write `{count} {id} soldiers`, or give the side `headcount = true`"
        )))
    }

    /// Takes a `size` that the charts cannot mean as the entry's headcount, and says so.
    pub fn count_oversized(&self, entry: &mut ArmyEntry, troops: &Troops) -> Option<Problem> {
        let (defined, usual) = (troops.soldiers, self.usual_size(troops));
        if defined <= self.largest_size(troops) || entry.soldiers.is_some() {
            return None;
        } else if self.field.duel {
            let problem =
                Problem::new(format!("{defined} soldiers in one unit hit no harder than {usual}"));
            return Some(problem.help("leave out `duel`, and they fight as several units (L48)"));
        }
        *entry = entry.by_headcount(defined);
        let units = self.units_for(defined, troops);
        let problem = Problem::new(format!(
            "the charts are for units of about {usual}, so these {defined} fight as {units} units (L48)"
        ));
        Some(problem.help("give the number in the army, with `soldiers` or `headcount = true`"))
    }

    /// Makes `group` of so many soldiers, as evenly as they go, and `troops` those of its first unit.
    pub fn draw_up(
        &self,
        soldiers: u32,
        group: &mut Group,
        troops: &mut Troops,
        path: &Path,
    ) -> Result<Option<Smaller>, Problems> {
        let units = self.units_for(soldiers, troops);
        group.count = units;
        group.gold *= f64::from(soldiers) / f64::from(troops.soldiers) / f64::from(units);
        let smaller = match soldiers % units {
            0 => None,
            first => Some(Smaller { first, troops: self.resized(troops, soldiers / units, path)? }),
        };
        *troops = self.resized(troops, soldiers.div_ceil(units), path)?;
        Ok(smaller)
    }

    fn usual_size(&self, troops: &Troops) -> u32 {
        troops.unit.usual_size(self.rules.settings.unit_size)
    }

    fn largest_size(&self, troops: &Troops) -> u32 {
        if self.rules.settings.numbers_count { 2 * self.usual_size(troops) } else { LARGEST_SIZE }
    }

    /// The number of units that brings each nearest to the size defined, and makes none too large.
    fn units_for(&self, soldiers: u32, troops: &Troops) -> u32 {
        let largest = self.largest_size(troops);
        let size =
            if troops.soldiers > largest { self.usual_size(troops) } else { troops.soldiers };
        let nearest = soldiers / size + u32::from(2 * (soldiers % size) > size);
        nearest.max(soldiers.div_ceil(largest))
    }

    /// The same troops, so many soldiers strong.
    fn resized(&self, troops: &Troops, soldiers: u32, path: &Path) -> Result<Troops, Problems> {
        let share = |strength: u32| (strength * soldiers).div_ceil(troops.soldiers);
        let strength = troops.unit.strength.map(share);
        let casualty_state = troops.unit.casualty_state.filter(|_| strength.is_none());
        let unit = Unit { size: Some(soldiers), strength, casualty_state, ..troops.unit.clone() };
        Troops::new(&unit, &self.feats, &self.rules, path)
    }
}

impl ArmyEntry {
    /// The same entry, with so many soldiers for each of its `count`.
    fn by_headcount(&self, each: u32) -> Self {
        let soldiers = self.count.saturating_mul(each);
        Self { count: (soldiers > 0).into(), soldiers: Some(soldiers), ..self.clone() }
    }
}
