//! The folder in use. The page names its files relative to it, with `/`.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, Mutex};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use warmath::core::Problem;
use warmath::files::Memory;
use warmath::{Error, Files, PlacedProblem, Subject};

use crate::Workbench;

/// Where scenarios and battles are kept. The defaults suit a store that has no links.
pub trait Store: Files {
    /// What a folder holds, and whether each is a folder. A link is not followed.
    fn children(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let paths = self.list(folder).unwrap_or_default().into_iter();
        paths.map(|path| (path.clone(), self.is_folder(&path))).collect()
    }

    /// Whether anything has this name, even a link that leads nowhere.
    fn is_taken(&self, path: &Path) -> bool {
        self.entry(path).is_ok()
    }

    /// Makes or replaces a file, all at once.
    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        self.write(&[(path.into(), bytes.into())])
    }

    /// Makes a folder of these files, each named by its path within it.
    fn add_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        files.iter().try_for_each(|(path, bytes)| self.replace(&folder.join(path), bytes))
    }
}

impl Store for Memory {}

pub struct Folder {
    root: PathBuf,
    /// Unlike the library's, these leave out the game and the map, which are only read.
    pub files: Arc<dyn Store>,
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
    pub fn new(files: Arc<dyn Store>, root: PathBuf) -> Self {
        Self { files, root, writing: Mutex::default() }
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

    /// Names files in problems as the page does, and drops the advice that cannot be taken there.
    pub fn shorten(&self, mut problems: Vec<PlacedProblem>) -> Vec<PlacedProblem> {
        let quoted_root = format!("`{}", self.root.join("").display());
        for problem in &mut problems {
            problem.message = problem.message.replace(&quoted_root, "`");
            problem.help = problem.help.as_ref().map(|help| {
                help.replace("pass `--data-set melee`", "give the scenario `data_set = \"melee\"`")
            });
            problem.help.take_if(|help| is_for_the_command_line(help));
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
        let is_there = self.files.is_taken(&path);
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
        let old = self.files.is_taken(path).then(|| self.files.read(path)).transpose()?;
        if let Some(found) = old.as_deref().map(revision).filter(|it| Some(&**it) != expected) {
            return Ok(Saved::Conflict(found));
        }
        let bytes = contents(&old.unwrap_or_default());
        self.files.replace(path, &bytes).map(|()| Saved::Written(revision(&bytes)))
    }
}

/// Whether it names a command or an option. `--game` is one of `warmath serve` too.
fn is_for_the_command_line(advice: &str) -> bool {
    advice.contains("`warmath ") || advice.contains("`--") && !advice.contains("`--game")
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    files: Vec<String>,
    /// The folder holds more than is listed.
    is_cut: bool,
}

/// The files that a scenario can be, or be made from.
pub fn list(bench: &Workbench, _: Value) -> Result<Listing, Error> {
    const KINDS: [&str; 8] = ["toml", "json", "csv", "tsv", "xlsx", "lpml", "mob", "are"];
    const MOST_VISITED: usize = 50_000;
    let (folder, store) = (&bench.folder, &*bench.folder.files);
    let (mut folders, mut visited) = (vec![folder.root.clone()], 0);
    let mut files = Vec::from_iter(bench.map.clone());
    while let Some(parent) = folders.pop_if(|_| visited < MOST_VISITED) {
        for (path, is_folder) in store.children(&parent) {
            visited += 1;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_cache = || is_folder && store.is_taken(&path.join("CACHEDIR.TAG"));
            if name.starts_with('.') || name == "node_modules" || is_cache() {
                continue;
            }
            let is_wanted = match KINDS.contains(&&*warmath::extension(&path)) {
                true => store.is_file(&path),
                false => warmath::is_map(store, &path) && store.entry(&path).is_ok(),
            };
            files.extend(is_wanted.then(|| folder.name_of(&path)));
            folders.extend(is_folder.then_some(path));
        }
    }
    files.sort();
    files.dedup();
    Ok(Listing { files, is_cut: !folders.is_empty() })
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
