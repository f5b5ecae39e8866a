//! Warcraft III's tables and maps, as the real-time engine's definitions.
//!
//! `source` finds files, `layers` picks the ones that win, `format` parses them,
//! `catalog` joins them into objects, and `define` turns those into a [`Stock`]. `write` goes the
//! way back, by the same table in `field`.

mod casc;
mod catalog;
mod define;
mod field;
mod format;
mod install;
mod layers;
mod project;
mod source;
#[cfg(test)]
mod tests;
mod write;

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use warmath_core::Problem;
use warmath_wc3::definition::Stock;

use self::catalog::Catalog;
pub use self::install::find_install;
use self::layers::Layers;
pub use self::layers::needs_game;
pub use self::source::{Extent, container, extent, is_map};
pub use self::write::{Revision, Written, export, write};
use crate::files::{Disk, Files};

/// What to read.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// An install, a folder of extracted tables, or one archive.
    pub game: &'a Path,
    /// A packed map, a folder, a w3x2lni project, a campaign, a map in one, or loose object files.
    pub map: Option<&'a Path>,
    /// In place of the map's own choice.
    pub data_set: Option<DataSet>,
    pub files: &'a dyn Files,
}

impl<'a> Request<'a> {
    /// The game's melee tables, from wherever they lie.
    pub fn new(game: &'a Path) -> Self {
        Self { game, map: None, data_set: None, files: &Disk }
    }
}

/// The game keeps two sets of figures: melee maps get each balance patch, and custom maps do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataSet {
    Melee,
    Custom,
}

impl FromStr for DataSet {
    type Err = Problem;

    fn from_str(word: &str) -> Result<Self, Problem> {
        match word {
            "melee" => Ok(Self::Melee),
            "custom" => Ok(Self::Custom),
            _ => Err(Problem::unknown("data set", word, ["melee", "custom"])),
        }
    }
}

impl Display for DataSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Melee { "melee" } else { "custom" })
    }
}

/// The definitions, and what a user should know about them.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub stock: Stock,
    pub warnings: Vec<Problem>,
}

/// Reads the game's tables and lays the map over them.
///
/// The path of a problem or warning is `game` or `map`, whichever it is about.
pub fn load(request: &Request) -> Result<Loaded, Problem> {
    let layers = Layers::read(request)?;
    let catalog = Catalog::parse(&layers)?;
    let (stock, oddities) = define::stock(
        &catalog,
        describe(request, &layers),
        layers.mentions.clone().unwrap_or_default(),
        layers.starts_as_melee || layers.mentions.is_none(),
    )?;
    let triggers = (layers.has_map && layers.mentions.is_none()).then(|| {
        Problem::new(
            "the map's triggers are not run, and it has no script to tell which units they touch",
        )
    });
    let warnings = (layers.warnings.iter().chain(&catalog.warnings).cloned())
        .chain(oddities)
        .chain(triggers)
        .collect();
    Ok(Loaded { stock, warnings })
}

/// Reads every byte of a `game` that [`load`] could want, whatever the map. A host that cannot keep a whole
/// install notes what was read, and keeps that.
pub fn survey(game: &Path, files: &dyn Files) -> Result<(), Problem> {
    Layers::survey(&Request { files, ..Request::new(game) })
}

/// Names files without their folders, so that equal inputs give equal results on any machine.
fn describe(request: &Request, layers: &Layers) -> String {
    let name = |path: &Path| {
        let whole = path.file_name().is_none().then(|| request.files.entry(path).ok()).flatten();
        let path = whole.as_ref().map_or(path, |entry| &entry.real);
        catalog::displayed(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
    };
    let title =
        layers.map_name.as_deref().map(catalog::displayed).filter(|title| !title.is_empty());
    let title = title.map(|title| format!(" \"{title}\"")).unwrap_or_default();
    let game = match &layers.game_version {
        Some(version) => catalog::displayed(&format!("of Warcraft III {version}")),
        None => name(request.game),
    };
    let Some(data_set) = layers.data_set else {
        return format!("map {game}{title}, its own tables");
    };
    let map = layers
        .map_path
        .as_ref()
        .map(|map| format!("map {}{title} on ", name(map)))
        .unwrap_or_default();
    let overlay =
        layers.overlay.as_ref().map(|overlay| format!(" ({overlay})")).unwrap_or_default();
    format!("{map}game tables {game}, {data_set} data set{overlay}")
}
