//! The MUD rules, with the mob and item files that a scenario includes.

use std::ops::Range;
use std::path::Path;

use warmath_core::{Problem, Ruleset};
use warmath_import::lpml::{self, Import};
use warmath_mud::Mud;

use super::{Notes, placed};
use crate::document::Spot;
use crate::source::Source;
use crate::{Error, Stock};

pub fn open(stock: &Stock, notes: &mut Notes) -> Result<Box<dyn Ruleset>, Error> {
    let named = stock.includes.iter().map(|file| Ok(stock.files.entry(file)?.real));
    let named = named.collect::<Result<Vec<_>, Problem>>()?;
    let here = std::env::current_dir().unwrap_or_default();
    let name = |file: &Path| file.strip_prefix(&here).unwrap_or(file).display().to_string();
    let Import { library, mobs, items, skipped, warnings } =
        lpml::read_library(&named, &*stock.files).map_err(|problems| {
            Error(
                problems.into_iter().map(|problem| placed(&name(&problem.file), problem)).collect(),
            )
        })?;
    if !skipped.is_empty() {
        let files = skipped.iter().map(|(file, what)| format!("{} ({what})", name(file)));
        let files = files.collect::<Vec<_>>().join(", ");
        if mobs.is_empty() && items.is_empty() && library.settings.is_empty() {
            let help = "a mob has a `type` and a `name`, and an item a `name` or a `mass`";
            return Err(Problem::new(format!("no mob or item is defined in {files}"))
                .help(help)
                .into());
        }
        notes
            .warnings
            .push(Problem::new(format!("skipped, since they define nothing: {files}")).into());
    }
    notes.warnings.extend(warnings.into_iter().map(|it| placed(&name(&it.file), it)));
    for (id, mob) in mobs {
        let source = Source::new(name(&mob.file), &mob.text);
        let spot = |key: Range<usize>| Spot { source: source.clone(), value: key.clone(), key };
        let unit = warmath_core::Path::from("units").join(id);
        mob.keys().for_each(|(key, span)| notes.spots.insert(unit.join(key), spot(span)));
        notes.spots.insert(unit, spot(0..0));
    }
    Ok(Box::new(Mud::with(library)?))
}
