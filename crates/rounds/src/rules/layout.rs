//! Where each of a fighter's numbers lies in its row, and what formulas call it.
//!
//! A row holds what the engine counts, the unit's stats, its equipment, its values and its conditions.

use std::ops::Range;

use warmath_core::{Checker, Path, Problem};
use warmath_formula::{Bank, Meaning, Names, Term};

use crate::stats::Stats;

pub(crate) const HP: usize = 0;
pub(crate) const OPENED: usize = 1;
pub(crate) const SIDE: usize = 2;
pub(crate) const STATS: usize = 3;
const COUNTED: [&str; STATS] = ["hp", "opened", "side"];

/// The shared bank.
pub(crate) const MOMENT: [&str; 4] = ["round", "swing", "allies", "enemies"];
pub(crate) const SWING: usize = 1;

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// `gear`, then each slot that a formula names: where the sum of its items starts. Their count follows that.
    pub sums: Vec<(String, usize)>,
    pub values: Range<usize>,
    pub width: usize,
}

/// A name, its meaning, and where it was declared.
pub(super) type Declared = (String, Meaning, Path);

pub(super) fn define(
    names: &mut Names,
    prefix: &str,
    declared: impl IntoIterator<Item = Declared>,
    checker: &mut Checker,
) {
    for (name, meaning, path) in declared {
        let defined = names.define(&format!("{prefix}{name}"), meaning);
        checker.keep(defined.map_err(|it| Problem { is_unknown_key: true, ..it.at(path) }));
    }
}

pub(super) fn number(name: &str, bank: Bank, slot: usize, path: Path) -> Declared {
    (name.into(), Meaning::Number(Term::Read(bank, slot)), path)
}

/// What the engine counts of a fighter.
pub(super) fn counted(bank: Bank) -> impl Iterator<Item = Declared> {
    COUNTED
        .into_iter()
        .enumerate()
        .map(move |(slot, name)| number(name, bank, slot, Path::default()))
}

/// Those declared under the key `section`, for a row that starts at `start`.
pub(super) fn stats(
    stats: &Stats,
    section: &str,
    bank: Bank,
    start: usize,
) -> impl Iterator<Item = Declared> {
    stats.list.iter().flat_map(move |stat| {
        let path = Path::from(section).join(&stat.name);
        stat.meanings(bank, start)
            .into_iter()
            .map(move |(name, meaning)| (name, meaning, path.clone()))
    })
}

impl Layout {
    /// As in `gear.armor`, `hand.damage`, and `hand` for the number of items there.
    pub(super) fn equipment(
        &self,
        item_stats: &Stats,
        bank: Bank,
    ) -> impl Iterator<Item = Declared> {
        self.sums.iter().flat_map(move |(slot, start)| {
            let count = number(
                slot,
                bank,
                start + item_stats.defaults.len(),
                Path::from("equipment.slots").join(slot),
            );
            let sums = stats(item_stats, "item_stats", bank, *start);
            sums.map(move |(name, meaning, path)| (format!("{slot}.{name}"), meaning, path))
                .chain([count])
        })
    }
}
