//! Round-based rules, with the world files that a scenario includes.

use warmath_core::Ruleset;
use warmath_import::diku::{Import, read_world};
use warmath_rounds::{Preset, Rounds};

use super::{Notes, placed};
use crate::{Error, PlacedProblem, Stock};

pub fn open(preset: Preset, stock: &Stock, notes: &mut Notes) -> Result<Box<dyn Ruleset>, Error> {
    let Import { world, warnings, .. } =
        read_world(&stock.includes, &*stock.files).map_err(|all| {
            Error(all.into_iter().map(|it| placed(&it.file.display().to_string(), it)).collect())
        })?;
    notes.warnings.extend(warnings.into_iter().map(PlacedProblem::from));
    Ok(Box::new(Rounds::new(preset, world)))
}
