//! The War Law table. A battle lives in a file of the folder, which is rewritten after every action.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};
use warmath::Error;
use warmath::core::Problem;
use warmath::warlaw::referee::{Action, Referee};
use warmath::warlaw::{Move, Orders};

use crate::Workbench;
use crate::draft::{self, Draft};
use crate::folder::{Folder, Revision, Saved, revision};

const EXTENSION: &str = "battle";

/// The battle last used, so that it need not be replayed from its file for each request.
#[derive(Default)]
pub struct Table(Mutex<Option<(Revision, Referee)>>);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// The folder's battles, the latest first.
    List {},
    /// Sets out a scenario, in a file that is named after it.
    Begin { draft: Draft, seed: u64 },
    /// `revision` is that of the battle as the page shows it.
    At { file: String, revision: Option<Revision>, ask: Ask },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    /// Null if the page is up to date.
    View {},
    Act(Action),
    /// What a unit may do. Moves or orders that it cannot have now are null.
    Options {
        unit: usize,
    },
    Preview {
        unit: usize,
        step: Option<Move>,
        orders: Orders,
    },
    Sheets {},
    /// The ground and the units' places, in TOML.
    Scenario {},
}

pub fn command(bench: &Workbench, command: Command) -> Result<Value, Error> {
    match command {
        Command::List {} => Ok(json!(battles(&bench.folder))),
        Command::Begin { draft, seed } => begin(bench, &draft, seed),
        Command::At { file, revision: shown, ask } => {
            let path = bench.folder.writable(&file, EXTENSION)?;
            // The battle is taken out while in use, so a panic cannot leave half an action in it.
            let mut kept = bench.table.0.lock().unwrap_or_else(PoisonError::into_inner);
            let bytes = bench.folder.files.read(&path)?;
            let mut current = revision(&bytes);
            let mut referee = match kept.take() {
                Some((revision, referee)) if revision == current => referee,
                _ => Referee::open(&bytes).map_err(|it| Problem::new(format!("`{file}`: {it}")))?,
            };
            let is_shown = shown.as_ref() == Some(&current);
            let answer = match ask {
                Ask::View {} if is_shown => Ok(Value::Null),
                Ask::View {} => Ok(view(&file, &current, &referee)),
                Ask::Act(_) if !is_shown => Err(moved_on().into()),
                Ask::Act(action) => match referee.act(action) {
                    Ok(()) => {
                        current = store(&bench.folder, &path, Some(&current), &referee)?;
                        Ok(view(&file, &current, &referee))
                    }
                    Err(problems) => Err(problems.into()),
                },
                Ask::Options { unit } => Ok(
                    json!({ "moves": referee.moves(unit).ok(), "orders": referee.orders(unit).ok() }),
                ),
                Ask::Preview { unit, step, orders } => referee
                    .preview(unit, step.as_ref(), orders)
                    .map(|it| json!(it))
                    .map_err(Error::from),
                Ask::Sheets {} => Ok(json!(referee.sheets())),
                Ask::Scenario {} => draft::written("warlaw", referee.scenario()).map(Value::from),
            };
            *kept = Some((current, referee));
            answer
        }
    }
}

fn begin(bench: &Workbench, draft: &Draft, seed: u64) -> Result<Value, Error> {
    let loaded = draft.load(bench)?;
    if loaded.rules != "warlaw" {
        return Err(Problem::new("the table referees only the `warlaw` rules").into());
    }
    let document = loaded.base.settled().map_err(|problems| loaded.locate(problems))?.document;
    let referee = Referee::new(&document, seed).map_err(|problems| loaded.locate(problems))?;
    let stem = Path::new(&draft.file).file_stem().unwrap_or("table".as_ref()).to_string_lossy();
    let mut names = (1..).map(|number| format!("{stem}-{number}.{EXTENSION}"));
    let file = names.find(|name| bench.folder.root().join(name).symlink_metadata().is_err());
    let file = file.expect("numbers do not run out");
    let path = bench.folder.writable(&file, EXTENSION)?;
    Ok(view(&file, &store(&bench.folder, &path, None, &referee)?, &referee))
}

fn store(
    folder: &Folder,
    path: &Path,
    expected: Option<&str>,
    referee: &Referee,
) -> Result<Revision, Problem> {
    match folder.write(path, expected, |_| referee.save())? {
        Saved::Written(revision) => Ok(revision),
        Saved::Conflict(_) => Err(moved_on()),
    }
}

fn moved_on() -> Problem {
    Problem::new("the battle has moved on in another window, so nothing was done")
}

fn view(file: &str, revision: &str, referee: &Referee) -> Value {
    json!({ "file": file, "revision": revision, "view": referee.view() })
}

fn battles(folder: &Folder) -> Vec<String> {
    let entries = folder.root().read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| warmath::extension(path) == EXTENSION && folder.files.admit(path).is_ok());
    paths.sort_by_cached_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    paths.iter().rev().map(|path| folder.name_of(path)).collect()
}
