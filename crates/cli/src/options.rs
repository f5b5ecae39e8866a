//! The options that commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use warmath::core::Problem;
use warmath::lab::Sampling;
use warmath::{Error, Subject};

use crate::outputs::{Destination, Format, check_distinct};

/// What fights.
#[derive(Args, Debug)]
pub struct Fighters {
    /// A scenario file, or an army for each side, as in "12 footmen" "8 grunts", or a file of units and then the armies.
    #[arg(value_name = "SUBJECT")]
    pub words: Vec<String>,
    #[command(flatten)]
    pub subject: Subject,
}

impl Fighters {
    /// The subject without armies, and the words that are not its file.
    pub fn split(self) -> (Subject, Vec<String>) {
        let Self { mut words, mut subject } = self;
        if words.first().is_some_and(|word| Subject::is_file_name(word)) {
            subject.file = Some(words.remove(0).into());
        }
        (subject, words)
    }

    /// The subject of a study of units. Its other words and the `filters` are added to `only`.
    pub fn choosing(self, filters: Filters, only: &mut Vec<String>) -> Subject {
        let (subject, names) = self.split();
        only.extend(names.into_iter().chain(filters.terms()));
        subject
    }

    pub fn into_subject(self) -> Result<Subject, Error> {
        let (subject, armies) = self.split();
        if let Some(file) = armies.iter().find(|word| Subject::is_file_name(word)) {
            let problem = Problem::new(format!("`{file}` stands where an army should"));
            return Err(problem.help("put one file first, and give others with --include").into());
        }
        let quote = "put each army in quotes, as in \"12 footmen\" \"8 grunts\"";
        if let Some(count) = armies.iter().find(|word| word.parse::<u64>().is_ok()) {
            let help = format!("{quote}, or as in \"1 {count}\" if that is a unit's id");
            return Err(Problem::new(format!("the army `{count}` names no unit"))
                .help(help)
                .into());
        }
        match &armies[..] {
            [file] if subject.file.is_none() && Path::new(file).exists() => {
                Ok(Subject { file: Some(file.into()), ..subject })
            }
            [army] => {
                let message =
                    format!("`{army}` is not a scenario file, and as an army it has no enemy");
                Err(Problem::new(message).help(quote).into())
            }
            _ => Ok(Subject { armies, ..subject }),
        }
    }
}

/// How battles are played.
#[derive(Args, Debug, Default)]
pub struct Play {
    #[command(flatten)]
    pub sampling: Sampling,
    /// How many threads play battles [default: one for each core].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Play the battles on this Dask cluster. It needs the Python package's command.
    #[arg(long, value_name = "ADDRESS", conflicts_with = "threads")]
    pub scheduler: Option<String>,
    /// Keep the battles played in this file, and carry on from it if it exists.
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Use the battles that shards kept in these files.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub merge: Vec<PathBuf>,
}

/// Where the result goes.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the result as JSON.
    #[arg(long)]
    pub json: bool,
    /// Also write a report with charts, as one file that works offline.
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the main table as CSV.
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Also write every table as a workbook.
    #[arg(long, value_name = "FILE")]
    pub xlsx: Option<PathBuf>,
    /// Replace files that have been edited, or that warmath did not write.
    #[arg(long)]
    pub force: bool,
    /// Only `test` has the option.
    #[arg(skip)]
    pub junit: Option<PathBuf>,
    /// Only `balance` has the option.
    #[arg(skip)]
    pub changes: Option<PathBuf>,
}

impl Output {
    pub fn destinations(&self) -> impl Iterator<Item = Destination<'_>> {
        use Format::*;
        let files = [
            (Html, &self.html),
            (Csv, &self.csv),
            (Xlsx, &self.xlsx),
            (Junit, &self.junit),
            (Changes, &self.changes),
        ];
        files.into_iter().filter_map(|(format, file)| {
            Some(Destination { format, file: file.as_deref()?, is_forced: self.force })
        })
    }

    /// Finds a file that must not or cannot be written before the work is done, not after.
    pub fn check(&self, play: &Play) -> Result<(), Problem> {
        let kept = play.resume.iter().map(|file| ("resume", &**file));
        check_distinct(kept.chain(self.destinations().map(|it| (it.option(), it.file))))?;
        self.destinations().try_for_each(|destination| destination.check())
    }
}

/// Short forms of the usual filters on units.
#[derive(Debug, Args)]
pub struct Filters {
    /// Short for --only race=RACE.
    #[arg(long)]
    race: Option<String>,
    /// Short for --only level=LEVELS.
    #[arg(long, value_name = "LOW..HIGH")]
    level: Option<String>,
    /// Only the units that the map or scenario changes.
    #[arg(long)]
    changed: bool,
}

impl Filters {
    pub fn terms(self) -> impl Iterator<Item = String> {
        let filters = [
            ("race", self.race),
            ("level", self.level),
            ("changed", self.changed.then(|| "true".into())),
        ];
        filters.into_iter().filter_map(|(field, wanted)| Some(format!("{field}={}", wanted?)))
    }
}
