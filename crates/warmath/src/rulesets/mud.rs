//! The MUD rules, with the mob, loot and food files that a scenario includes.

use std::ops::Range;
use std::path::Path;

use warmath_core::{Problem, Ruleset};
use warmath_import::lpml::{self, Flaw, Import};
use warmath_mud::Mud;

use super::Notes;
use crate::document::Spot;
use crate::source::Source;
use crate::{Error, Fault, Stock};

pub fn open(stock: &Stock, notes: &mut Notes) -> Result<Box<dyn Ruleset>, Error> {
    let files = stock.includes.iter().map(|file| stock.files.admit(file));
    let files = files.collect::<Result<Vec<_>, Problem>>()?;
    // What may not be read is as good as missing, so that no answer tells what lies outside.
    let mut read = |path: &Path| {
        let real = stock.files.admit(path).ok().filter(|real| real.is_file());
        real.map(|_| stock.files.text(path)).transpose()
    };
    let here = std::env::current_dir().unwrap_or_default();
    let name = |file: &Path| file.strip_prefix(&here).unwrap_or(file).display().to_string();
    let Import { library, mobs } = lpml::read_library(&files, &mut read).map_err(|flaws| {
        Error(flaws.into_iter().map(|flaw| fault(&name(&flaw.file), flaw)).collect())
    })?;
    for (id, mob) in mobs {
        let source = Source::new(name(&mob.file), &mob.text);
        let spot = |key: Range<usize>| Spot { source: source.clone(), value: key.clone(), key };
        let unit = warmath_core::Path::from("units").join(id);
        mob.keys().for_each(|(key, span)| notes.spots.insert(unit.join(key), spot(span)));
        notes.spots.insert(unit, spot(0..0));
    }
    Ok(Box::new(Mud::with(library)?))
}

fn fault(name: &str, Flaw { problem, text, span, .. }: Flaw) -> Fault {
    if text.is_empty() {
        return Problem { message: format!("{name}: {}", problem.message), ..problem }.into();
    }
    Source::new(name, text).fault(problem, span)
}
