//! The one list of rule systems, and the stock definitions that each is opened with.

mod mud;
mod rounds;
mod wc3;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use warmath_core::live::Restore;
use warmath_core::{Problem, Ruleset};
use warmath_import::diku::{ROM_FILES, TBA_FILES};
use warmath_import::lpml::FileProblem;
use warmath_import::wc3::container;
use warmath_rounds::Preset;

use crate::document::Spots;
use crate::files::{Disk, Memory, Watched};
use crate::source::Source;
use crate::{Error, Files, PlacedProblem};

/// The first is the default.
fn built_in() -> Vec<Rules> {
    let in_rounds = |name, preset, extensions| Rules {
        extensions,
        ..Rules::new(name, move |stock, notes| rounds::open(preset, stock, notes))
    };
    vec![
        Rules { takes_game: true, restore: warmath_wc3::RESTORE, ..Rules::new("wc3", wc3::open) },
        Rules { takes_game: true, ..Rules::new("openrealm", wc3::open) },
        Rules {
            extensions: &["lpml"],
            restore: warmath_mud::sim::RESTORE,
            complete: warmath_mud::sim::complete_world,
            ..Rules::new("mud", mud::open)
        },
        Rules {
            restore: warmath_warlaw::RESTORE,
            ..Rules::fixed("warlaw", warmath_warlaw::WarLaw::new())
        },
        Rules::new("realtime", |_, _| {
            Ok(Box::new(warmath_wc3::OwnGame::default()) as Box<dyn Ruleset>)
        }),
        in_rounds("rounds", Preset::Blank, &[]),
        in_rounds("diku", Preset::Diku, TBA_FILES),
        in_rounds("rom", Preset::Rom, ROM_FILES),
    ]
}

/// Where a ruleset's stock definitions come from.
#[derive(Clone, Debug)]
pub struct Stock {
    pub rules: String,
    pub patch: Option<String>,
    /// In lower case.
    pub data_set: Option<String>,
    pub game: Option<PathBuf>,
    pub map: Option<PathBuf>,
    /// The included files of the ruleset's own kind, in order.
    pub includes: Vec<PathBuf>,
    pub files: Arc<dyn Files>,
}

/// The built-in definitions, which need no files.
impl Default for Stock {
    fn default() -> Self {
        let (rules, patch, data_set, game, map, includes) = Default::default();
        Self { rules, patch, data_set, game, map, includes, files: Arc::new(Memory::default()) }
    }
}

impl Stock {
    fn is_same(&self, other: &Self) -> bool {
        (&self.rules, &self.patch, &self.data_set) == (&other.rules, &other.patch, &other.data_set)
            && (&self.game, &self.map, &self.includes) == (&other.game, &other.map, &other.includes)
    }
}

/// What opening a ruleset learns of the files that it reads itself.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub warnings: Vec<PlacedProblem>,
    /// Where their definitions stand, under the paths that a scenario would give them.
    pub spots: Spots,
}

/// Underlines a problem in the file called `name`, which a ruleset has read itself.
fn placed(name: &str, FileProblem { problem, text, span, .. }: FileProblem) -> PlacedProblem {
    if text.is_empty() {
        return Problem { message: format!("{name}: {}", problem.message), ..problem }.into();
    }
    Source::new(name, text).underline(problem, span)
}

type Open = dyn Fn(&Stock, &mut Notes) -> Result<Arc<dyn Ruleset>, Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Rules {
    pub name: String,
    /// Whether `game`, `map`, `patch` and `data_set` apply.
    pub takes_game: bool,
    /// Of the files that it reads itself.
    pub extensions: &'static [&'static str],
    pub restore: Restore,
    /// Adds what a document of these rules may leave unsaid.
    pub complete: fn(&mut serde_json::Value),
    open: Arc<Open>,
}

impl Rules {
    fn new<Opened: Into<Arc<dyn Ruleset>>>(
        name: &str,
        open: impl Fn(&Stock, &mut Notes) -> Result<Opened, Error> + Send + Sync + 'static,
    ) -> Self {
        let open = Arc::new(move |stock: &_, notes: &mut _| open(stock, notes).map(Into::into));
        Self {
            name: name.into(),
            takes_game: false,
            extensions: &[],
            restore: |_| None,
            complete: |_| (),
            open,
        }
    }

    /// Rules whose stock never varies.
    fn fixed(name: &str, ruleset: impl Ruleset + 'static) -> Self {
        let ruleset: Arc<dyn Ruleset> = Arc::new(ruleset);
        Self::new(name, move |_, _| Ok(ruleset.clone()))
    }
}

#[derive(Clone)]
pub(crate) struct Opened {
    stock: Stock,
    read: Arc<Watched>,
    pub ruleset: Arc<dyn Ruleset>,
    pub notes: Notes,
}

/// Loads scenarios and answers requests. Keep one: it remembers the game tables and maps it has read.
pub struct Warmath {
    pub(crate) rules: Vec<Rules>,
    pub(crate) files: Arc<dyn Files>,
    pub(crate) default_game: Option<PathBuf>,
    recent: Mutex<Vec<Opened>>,
}

impl Default for Warmath {
    fn default() -> Self {
        Self::new()
    }
}

impl Warmath {
    /// With the built-in rule systems, free to read any file.
    pub fn new() -> Self {
        let files = Arc::new(Disk);
        Self { rules: built_in(), files, default_game: None, recent: Mutex::default() }
    }

    /// Adds a rule system, which scenarios choose with `rules = "NAME"`, and makes it the default.
    pub fn with_ruleset(mut self, name: &str, ruleset: impl Ruleset + 'static) -> Self {
        self.rules.insert(0, Rules::fixed(name, ruleset));
        self
    }

    /// Reads only through `files`, such as [`Confined`](crate::files::Confined) or [`Memory`].
    pub fn with_files(self, files: Arc<dyn Files>) -> Self {
        Self { files, recent: Mutex::default(), ..self }
    }

    /// A copy that reads other files.
    pub fn reading(&self, files: Arc<dyn Files>) -> Self {
        let (rules, default_game) = (self.rules.clone(), self.default_game.clone());
        Self { rules, files, default_game, recent: Mutex::default() }
    }

    /// The game folder for Warcraft III scenarios that name neither a `game` nor a `patch`.
    pub fn with_default_game(self, folder: Option<PathBuf>) -> Self {
        Self { default_game: folder, ..self }
    }

    /// The folder that `WARMATH_GAME` names, which the front ends take as their default game.
    pub fn usual_game() -> Option<PathBuf> {
        std::env::var_os("WARMATH_GAME").filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }

    pub fn default_game(&self) -> Option<&std::path::Path> {
        self.default_game.as_deref()
    }

    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    /// The values that `rules` can take, the default first.
    pub fn rule_names(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rules| rules.name.as_str())
    }

    /// A rule system with its built-in stock: enough for its starter, schema, tactics and `unpack`.
    pub fn ruleset(&self, name: &str) -> Result<Arc<dyn Ruleset>, Error> {
        let rules = self.rules_named(name)?;
        Ok(self.open(rules, Stock { rules: rules.name.clone(), ..Stock::default() })?.ruleset)
    }

    pub(crate) fn rules_named(&self, name: &str) -> Result<&Rules, Problem> {
        let found = self.rules.iter().find(|rules| rules.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Problem::unknown("rules", name, self.rule_names()).at("rules"))
    }

    pub(crate) fn open(&self, rules: &Rules, stock: Stock) -> Result<Opened, Error> {
        const REMEMBERED: usize = 8;
        let recent = || self.recent.lock().expect("nothing panics while holding the list");
        let is_current = |old: &&Opened| old.stock.is_same(&stock) && old.read.is_unchanged();
        if let Some(opened) = recent().iter().find(is_current) {
            return Ok(opened.clone());
        }
        let read = Arc::new(Watched::new(self.files.clone()));
        let stock = Stock { files: read.clone(), ..stock };
        for (key, path) in [("game", &stock.game), ("map", &stock.map)] {
            path.iter()
                .try_for_each(|path| stock.files.entry(container(path)).map(drop))
                .map_err(|problem| problem.at(key))?;
        }
        let mut notes = Notes::default();
        let ruleset = (rules.open)(&stock, &mut notes)?;
        let opened = Opened { stock, read, ruleset, notes };
        let mut recent = recent();
        recent.insert(0, opened.clone());
        recent.truncate(REMEMBERED);
        Ok(opened)
    }
}
