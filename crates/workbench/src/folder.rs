//! The served folder. The page names its files relative to it, with `/`.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Mutex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use warmath::core::Problem;
use warmath::files::Confined;
use warmath::{Error, Files, PlacedProblem, Subject, write_atomically};

use crate::Workbench;

pub struct Folder {
    root: PathBuf,
    /// Unlike the library's, these leave out the game and the map, which are only read.
    pub files: Confined,
    /// Held from checking a file to replacing it.
    writing: Mutex<()>,
}

/// Stands for a file's bytes, to tell whether they have changed.
pub type Revision = String;

pub fn revision(bytes: &[u8]) -> Revision {
    format!("{:016x}", warmath::core::save::hash(&bytes))
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Saved {
    Written(Revision),
    /// Nothing was written, because the file is at this revision and not the expected one.
    Conflict(Revision),
}

impl Folder {
    /// `root` is a real path.
    pub fn new(root: PathBuf) -> Result<Self, Problem> {
        Ok(Self { files: Confined::to([&root])?, root, writing: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        inside.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    /// Makes a subject mean what it would to a command run in this folder.
    pub fn anchor(&self, subject: &mut Subject) {
        let Subject { file, text, document, include, game, map, .. } = subject;
        if text.is_some() || document.is_some() {
            file.get_or_insert_with(|| "scenario".into());
        }
        for path in file.iter_mut().chain(include).chain(game).chain(map) {
            *path = self.root.join(&path);
        }
    }

    /// Names files in problems as the page does.
    pub fn shorten(&self, mut problems: Vec<PlacedProblem>) -> Vec<PlacedProblem> {
        let quoted_root = format!("`{}", self.root.join("").display());
        for problem in &mut problems {
            problem.message = problem.message.replace(&quoted_root, "`");
            if let Some(place) = &mut problem.place {
                place.source = self.name_of(place.source.as_ref());
            }
        }
        problems
    }

    /// Where a file of this `name` and `extension` may be written.
    pub fn writable(&self, name: &str, extension: &str) -> Result<PathBuf, Problem> {
        let is_plain = |part| match part {
            Component::Normal(part) => !part.as_encoded_bytes().starts_with(b"."),
            _ => false,
        };
        if !Path::new(name).components().all(is_plain) {
            return Err(Problem::new(format!("`{name}` is hidden, or outside the served folder")));
        }
        if warmath::extension(name.as_ref()) != extension {
            return Err(Problem::new(format!("`{name}` does not end in .{extension}")));
        }
        let path = self.root.join(name);
        // A link, even one that leads nowhere, is judged by where it leads.
        let is_there = path.symlink_metadata().is_ok();
        self.files.entry(path.parent().filter(|_| !is_there).unwrap_or(&path))?;
        Ok(path)
    }

    /// Writes a [`writable`](Self::writable) file, if it is new or at the `expected` revision.
    /// `contents` gets what it holds now.
    pub fn write(
        &self,
        path: &Path,
        expected: Option<&str>,
        contents: impl FnOnce(&[u8]) -> Vec<u8>,
    ) -> Result<Saved, Problem> {
        let _writing = self.writing.lock().expect("nothing panics while writing");
        let old = path.exists().then(|| self.files.read(path)).transpose()?;
        if let Some(found) = old.as_deref().map(revision).filter(|it| Some(&**it) != expected) {
            return Ok(Saved::Conflict(found));
        }
        let bytes = contents(&old.unwrap_or_default());
        write_atomically(path, &bytes).map(|()| Saved::Written(revision(&bytes)))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    files: Vec<String>,
    /// The folder holds more than is listed.
    is_cut: bool,
}

/// The files that a scenario can be, or be made from.
pub fn list(bench: &Workbench, _: Value) -> Result<Listing, Error> {
    const KINDS: [&str; 5] = ["toml", "csv", "tsv", "xlsx", "lpml"];
    const MOST_VISITED: usize = 50_000;
    let folder = &bench.folder;
    let is_shown = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || is_cache())
    };
    let walk = walkdir::WalkDir::new(&folder.root).sort_by_key(|it| it.file_type().is_dir());
    let mut entries = walk.into_iter().filter_entry(is_shown).flatten();
    let mut files: Vec<_> = (entries.by_ref().take(MOST_VISITED))
        .filter(|entry| match KINDS.contains(&&*warmath::extension(entry.path())) {
            true => folder.files.is_file(entry.path()),
            false => {
                entry.depth() > 0
                    && warmath::is_map(&folder.files, entry.path())
                    && folder.files.entry(entry.path()).is_ok()
            }
        })
        .map(|entry| folder.name_of(entry.path()))
        .chain(bench.map.clone())
        .collect();
    files.sort();
    files.dedup();
    Ok(Listing { files, is_cut: entries.next().is_some() })
}

#[derive(Deserialize, JsonSchema)]
pub struct Save {
    file: String,
    text: String,
    /// Of the file as the page last saw it; missing for a new one.
    revision: Option<Revision>,
}

pub fn save(bench: &Workbench, Save { file, text, revision }: Save) -> Result<Saved, Error> {
    let path = bench.folder.writable(&file, "toml")?;
    // A browser turns every line ending into LF, which would show as a change to every line.
    let contents = |old: &[u8]| match old.windows(2).any(|pair| pair == b"\r\n") {
        true => text.replace("\r\n", "\n").replace('\n', "\r\n").into_bytes(),
        false => text.into_bytes(),
    };
    Ok(bench.folder.write(&path, revision.as_deref(), contents)?)
}
