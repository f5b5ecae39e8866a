//! The workbench: a page, the calls that it makes, and a local server for the two.
//!
//! The page computes no rule or statistic. It sends the library's own [`warmath::Request`]s as `ask`, and the
//! other [`calls`] edit scenario text, keep files and run the War Law table.
//!
//! A [`Workbench`] answers them and knows no HTTP. Whoever carries them gives it a [`Store`] for its files and a
//! [`Host`] for each call. The `server` feature is one such carrier, and the static site is another.

mod calls;
mod draft;
mod folder;
mod job;
mod map;
mod offers;
mod recipe;
mod report;
#[cfg(feature = "server")]
mod server;
mod study;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use warmath::Warmath;

pub use crate::calls::{Call, Lane, calls};
use crate::folder::Folder;
pub use crate::folder::Store;
pub use crate::job::{Host, Job, Progress};
#[cfg(feature = "server")]
pub use crate::server::{Args, Server, run};

/// What every call shares.
pub struct Workbench {
    warmath: Warmath,
    folder: Folder,
    /// The file to start on, as the page names it.
    first_file: Option<String>,
    /// The map that was given, which may lie outside the folder.
    map: Option<String>,
    table: table::Table,
}

impl Workbench {
    /// Works in the folder of `store` whose real path is `root`. `warmath` must be able to read it.
    pub fn new(warmath: Warmath, store: Arc<dyn Store>, root: PathBuf) -> Self {
        let folder = Folder::new(store, root);
        Self { warmath, folder, first_file: None, map: None, table: table::Table::default() }
    }

    /// Has the page open `file` first, or else `map`. Both are real paths.
    pub fn starting_on(self, file: Option<&Path>, map: Option<&Path>) -> Self {
        let [first_file, map] = [file.or(map), map].map(|it| it.map(|it| self.folder.name_of(it)));
        Self { first_file, map, ..self }
    }
}
