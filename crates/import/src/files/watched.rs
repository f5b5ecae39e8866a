use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use warmath_core::Problem;

use super::{Entry, Files, Stream};

/// Other files, with a record of what was seen of them.
#[derive(Debug)]
pub struct Watched {
    files: Arc<dyn Files>,
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    /// What each path first led to. A file that was missing counts too, since it may appear.
    entries: BTreeMap<PathBuf, Option<Entry>>,
    /// Those read or written, by their real paths.
    used: BTreeSet<PathBuf>,
}

impl Watched {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, seen: Mutex::default() }
    }

    pub fn is_unchanged(&self) -> bool {
        let is_same = |(path, then): (&PathBuf, _)| self.files.find(path).as_ref() == Ok(then);
        self.seen().entries.iter().all(is_same)
    }

    /// Whether this file was read or written, under any of its names.
    pub fn has_used(&self, file: &Path) -> bool {
        self.files.entry(file).is_ok_and(|entry| self.seen().used.contains(&entry.real))
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("nothing panics while holding the record")
    }
}

impl Files for Watched {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        let entry = self.files.find(path)?;
        self.seen().entries.entry(path.into()).or_insert_with(|| entry.clone());
        Ok(entry)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        self.entry(folder)?;
        self.files.list(folder)
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        let real = self.entry(file)?.real;
        self.seen().used.insert(real);
        self.files.open(file)
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        self.files.write(files)?;
        self.seen().used.extend(files.iter().filter_map(|(file, _)| self.files.real(file).ok()));
        Ok(())
    }

    fn write_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        self.files.write_folder(folder, files)
    }
}
