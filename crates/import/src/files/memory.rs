use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use warmath_core::Problem;

use super::{Entry, Files, Stream, not_a_file};

/// Files that are held as bytes, for a host with no disk. A folder is whatever their paths imply.
#[derive(Debug, Default)]
pub struct Memory(Mutex<Held>);

#[derive(Debug, Default)]
struct Held {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    /// One for them all: it counts the changes.
    revision: u128,
}

impl Memory {
    /// Adds a file, or replaces it.
    pub fn insert(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let mut held = self.held();
        held.files.insert(real(path.as_ref()), bytes.as_ref().into());
        held.revision += 1;
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().expect("nothing panics while holding the files")
    }
}

impl Held {
    /// The file at a real path, or those below it.
    fn within<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Arc<[u8]>)> {
        self.files.range(real.to_owned()..).take_while(move |(path, _)| path.starts_with(real))
    }
}

impl<P: AsRef<Path>, B: AsRef<[u8]>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let memory = Self::default();
        files.into_iter().for_each(|(path, bytes)| memory.insert(path, bytes));
        memory
    }
}

impl Files for Memory {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        let (held, real) = (self.held(), real(path));
        let first = held.within(&real).next();
        Ok(first.map(|(path, bytes)| Entry {
            is_folder: *path != real,
            size: if *path == real { bytes.len() as u64 } else { 0 },
            real: real.clone(),
            revision: held.revision,
        }))
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let (real, held) = (self.entry(folder)?.real, self.held());
        let depth = real.components().count();
        let names: BTreeSet<_> =
            held.within(&real).filter_map(|(path, _)| path.components().nth(depth)).collect();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        let real = self.entry(file)?.real;
        let bytes = self.held().files.get(&real).cloned().ok_or_else(|| not_a_file(file))?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        files.iter().for_each(|(path, bytes)| self.insert(path, bytes));
        Ok(())
    }
}

/// Relative paths start at the root.
fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => real.push(name),
            Component::ParentDir => _ = real.pop(),
            _ => {}
        }
    }
    real
}
