//! Which units are towers, and which are the waves.

use std::collections::BTreeSet;

use warmath_core::army::Troop;
use warmath_core::defence::Wave;
use warmath_core::roster::{Entry, Origin};
use warmath_core::{Checker, Path, Problem, Problems, Sheet, table};

use crate::definition::Unit;
use crate::scenario::file;
use crate::scenario::opened::Opened;
use crate::scenario::sheet::sheets;

impl Opened {
    /// The document's own units that cannot move, with those that it fields. Failing that, the game's armed ones.
    pub(super) fn towers(&self) -> Vec<(String, bool)> {
        let (units, sold) = (&self.stock.units, &self.stock.facts.sold);
        let armies = self.sides.iter().flat_map(|side| &side.army.0);
        let fielded: BTreeSet<_> =
            armies.filter_map(|it| Some(&units.find(&it.unit).ok()?.id)).collect();
        let standing = || units.iter().filter(|it| it.definition.speed == 0.0);
        let is_own = |it: &&Entry<Unit>| it.origin <= Origin::Map || fielded.contains(&it.id);
        let mut towers: Vec<_> = standing().filter(is_own).collect();
        if !towers.iter().any(|it| it.definition.is_armed()) {
            towers.extend(
                standing().filter(|it| it.origin == Origin::Stock && it.definition.is_armed()),
            );
        }
        // Where triggers put up every tower, the data do not tell which can be built.
        let are_sold = towers.iter().any(|it| sold.contains(&it.id));
        let is_built = |id: &String| {
            !are_sold
                || sold.contains(id)
                || fielded.contains(id)
                || self.unchanged.get(id).is_none()
        };
        towers.into_iter().map(|it| (it.id.clone(), is_built(&it.id))).collect()
    }

    /// The `[[waves]]`, or else the sides that march, or else the units that look like creeps.
    pub(super) fn waves_in_order(&self) -> Result<Vec<Wave>, Problems> {
        if !self.waves.is_empty() {
            return self.listed_waves();
        }
        let mut checker = Checker::default();
        let marching = self.sides.iter().enumerate().filter(|(_, side)| !side.route.is_empty());
        let marching = marching.zip(1..).map(|((index, side), number)| Wave {
            leaks_allowed: Some(side.leaks_allowed),
            every: Some(0.0),
            ..self.wave_of(&side.army.0, number, &Path::from("sides").join(index), &mut checker)
        });
        let marching: Vec<_> = marching.collect();
        checker.verdict()?;
        Ok(if marching.is_empty() { self.creeps() } else { marching })
    }

    pub(super) fn listed_waves(&self) -> Result<Vec<Wave>, Problems> {
        let (mut checker, mut waves) = (Checker::default(), Vec::new());
        for (index, listed) in self.waves.iter().enumerate() {
            let path = Path::from("waves").join(index);
            listed.check(&self.stock.settings, &path, &mut checker);
            let wave = self.wave_of(&listed.army.0, index as u32 + 1, &path, &mut checker);
            let file::Wave { every, leaks_allowed, gold, .. } = *listed;
            let name = listed.name.clone().unwrap_or(wave.name);
            waves.push(Wave { name, every, leaks_allowed, gold, ..wave });
        }
        checker.verdict().map(|()| waves)
    }

    fn wave_of(
        &self,
        army: &[file::Entry],
        number: u32,
        path: &Path,
        checker: &mut Checker,
    ) -> Wave {
        let (mut troops, mut names) = (Vec::new(), Vec::new());
        for (index, entry) in army.iter().enumerate().filter(|(_, it)| it.count() > 0) {
            let place = path.join("army").join(index).join("unit");
            let found = self.stock.units.find(&entry.unit).map_err(|it| it.at(place));
            let Some(unit) = checker.keep(found) else { continue };
            let mut options = table::written(entry);
            // An entry's times are 0 unless given.
            options.retain(|key, value| !["unit", "count"].contains(&&**key) && *value != 0.0);
            troops.push(Troop { unit: unit.id.clone(), count: entry.count(), options });
            names.push(unit.name.as_str());
        }
        if army.iter().all(|it| it.count() == 0) {
            checker.report(Problem::new("the wave has no units").at(path.join("army")));
        }
        Wave { number, name: names.join(" and "), army: troops, ..Wave::default() }
    }

    /// Of the document's own units that walk, can be hurt and are neither sold nor summoned: those that are
    /// numbered as waves, or else the unarmed ones, the weakest first.
    fn creeps(&self) -> Vec<Wave> {
        let facts = &self.stock.facts;
        let own = self.stock.units.iter().filter(|it| it.origin <= Origin::Map);
        let mut units = sheets(self, own.filter(|it| !facts.sold.contains(&it.id)).collect());
        units.retain(|it| it.traits.mobile && !it.traits.invulnerable && !it.traits.summoned);
        let number = |unit: &Sheet| {
            wave_number(&unit.name).or_else(|| wave_number(facts.suffixes.get(&unit.id)?))
        };
        let unarmed = units.iter().filter(|it| !it.traits.armed).count();
        let are_numbered = 2 * units.iter().filter_map(number).count() > unarmed;
        units.retain(|it| if are_numbered { number(it).is_some() } else { !it.traits.armed });
        units.sort_by_key(|it| {
            let life = it.derived["effective_life"].as_f64().unwrap_or_default();
            (number(it).filter(|_| are_numbered), life as u64)
        });
        units.dedup_by(|a, b| {
            (&a.name, &a.derived) == (&b.name, &b.derived) && number(a) == number(b)
        });
        let wave = |(unit, place): (&Sheet, u32)| Wave {
            number: number(unit).filter(|_| are_numbered).unwrap_or(place),
            name: unit.name.clone(),
            army: vec![Troop { unit: unit.id.clone(), ..Troop::default() }],
            ..Wave::default()
        };
        units.iter().zip(1..).map(wave).collect()
    }
}

/// The number in a label such as `Wave 17`, `(lvl 3)` or `Level05`.
fn wave_number(label: &str) -> Option<u32> {
    const WORDS: [&str; 5] = ["wave", "round", "level", "lvl", "lv"];
    let label = label.to_lowercase();
    let found = WORDS.into_iter().flat_map(|word| label.match_indices(word));
    let whole = found.filter(|&(start, _)| !label[..start].ends_with(char::is_alphabetic));
    whole.into_iter().find_map(|(start, word)| {
        let rest = label[start + word.len()..].trim_start_matches([' ', '.', ':', '#', '-', '_']);
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_tell_a_waves_number() {
        let labels =
            ["Wave 17", "(lvl 3)", "Level05 - Bats", "wave_2", "Ground 4", "Waverider", "T3"];
        assert_eq!(
            labels.map(wave_number),
            [Some(17), Some(3), Some(5), Some(2), None, None, None]
        );
    }
}
