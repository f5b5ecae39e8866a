use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use warmath_core::Problem;

use super::{Entry, Files, Stream, folder_of};

/// Other files, as they would be with some of them changed or added.
#[derive(Clone, Debug)]
pub struct Draft {
    files: Arc<dyn Files>,
    /// By real path, each with the path that it was given under.
    changed: BTreeMap<PathBuf, (PathBuf, Arc<[u8]>)>,
}

impl Draft {
    pub fn over(files: Arc<dyn Files>) -> Self {
        Self { files, changed: BTreeMap::new() }
    }

    pub fn insert(&mut self, path: PathBuf, bytes: Vec<u8>) -> Result<(), Problem> {
        self.changed.insert(self.files.real(&path)?, (path, bytes.into()));
        Ok(())
    }

    pub fn changed(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.changed.values().map(|(path, bytes)| (&**path, &**bytes))
    }

    fn get(&self, path: &Path) -> Option<(PathBuf, &Arc<[u8]>)> {
        let real = self.files.real(path).ok()?;
        self.changed.get(&real).map(|(_, bytes)| (real, bytes))
    }
}

impl Files for Draft {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        let Some((real, bytes)) = self.get(path) else { return self.files.find(path) };
        Ok(Some(Entry { real, is_folder: false, size: bytes.len() as u64, revision: 0 }))
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let (mut paths, real) = (self.files.list(folder)?, self.files.entry(folder)?.real);
        let inside = self.changed.keys().filter(|path| folder_of(path) == real);
        let added = inside.filter(|path| !self.files.is_file(path));
        paths.extend(added.filter_map(|path| Some(folder.join(path.file_name()?))));
        Ok(paths)
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        match self.get(file) {
            Some((_, bytes)) => Ok(Box::new(Cursor::new(bytes.clone()))),
            None => self.files.open(file),
        }
    }
}
