//! The workbench's calls in a browser's workers. `web/worker.js` is the other side of each function here.
#![cfg(any(target_family = "wasm", clippy))]
#![expect(unsafe_code, reason = "JavaScript's pointers cannot be checked")]

mod crew;

use std::cell::RefCell;
use std::ffi::c_char;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warmath::Files;
use warmath::core::Problem;
use warmath::files::{Entry, Stream};
use warmath_ffi::crossing::{done, guarded, json, reply, text};
use warmath_ffi::web::{self, HostFiles};
use warmath_workbench::{Job, Lane, Store, Workbench, calls};

use crate::crew::Crew;

/// The folder's path, which is also what the page calls it. `web/shelf.js` has it too.
const ROOT: &str = "this browser";

/// The files that the browser keeps.
#[derive(Debug)]
struct Shelf;

impl Files for Shelf {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        HostFiles.find(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        HostFiles.list(folder)
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        HostFiles.open(file)
    }
}

impl Store for Shelf {
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        HostFiles.write(&[(path.into(), bytes.into())])
    }
}

/// Answers a call of the page with its last line. `game` is the JSON of the game's folder, or of null.
#[unsafe(no_mangle)]
unsafe extern "C" fn site_call(
    name: *const c_char,
    input: *const c_char,
    game: *const c_char,
    job: u32,
    workers: usize,
) -> *mut c_char {
    thread_local! {
        /// It remembers the maps and tables that it has read.
        static KEPT: RefCell<Option<(Option<PathBuf>, Workbench)>> = const { RefCell::new(None) };
    }
    guarded(|| {
        let (name, input) = unsafe { (text("name", name)?, json("input", input)?) };
        let game: Option<PathBuf> = unsafe { json("game", game) }?;
        let call = calls().into_iter().find(|call| call.name == name);
        let call = call.ok_or_else(|| Problem::new(format!("there is no call `{name}`")))?;
        let bench = KEPT.take().filter(|(old, _)| *old == game).map(|(_, bench)| bench);
        let bench = bench.unwrap_or_else(|| {
            let warmath =
                web::library().with_files(Arc::new(Shelf)).with_default_game(game.clone());
            Workbench::new(warmath, Arc::new(Shelf), ROOT.into())
        });
        let host = Crew::new(job.into(), NonZeroUsize::new(workers).unwrap_or(NonZeroUsize::MIN));
        let line = call.answer(&bench, input, &Job { watch: Arc::default(), host: &host });
        KEPT.set(Some((game, bench)));
        Ok(Some(line))
    })
}

/// The names of the calls that get a worker to themselves.
#[unsafe(no_mangle)]
extern "C" fn site_long_calls() -> *mut c_char {
    let long = calls().into_iter().filter(|call| call.lane == Lane::Long);
    reply(|| Ok(long.map(|call| call.name).collect::<Vec<_>>()))
}

/// Reads all of the game's folder that any map could need, so that the browser can keep just that.
#[unsafe(no_mangle)]
unsafe extern "C" fn site_survey_game(folder: *const c_char) -> *mut c_char {
    done(|| Ok(warmath_import::wc3::survey(unsafe { text("folder", folder) }?.as_ref(), &Shelf)?))
}
