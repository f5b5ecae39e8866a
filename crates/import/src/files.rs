//! Where every reader gets its files: a disk, some folders of one, or bytes in memory.

mod disk;
mod draft;
mod memory;
mod text;
mod watched;

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use warmath_core::Problem;

pub use self::disk::{Confined, Disk, exit_between_writes, write_atomically};
pub use self::draft::Draft;
pub use self::memory::Memory;
pub use self::text::Text;
pub use self::watched::Watched;

const MOST_BYTES: u64 = 1 << 30;

/// A file or a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The same for every path that leads to it.
    pub real: PathBuf,
    pub is_folder: bool,
    pub size: u64,
    /// Changes when it does.
    pub revision: u128,
}

/// An open file. Archives are far too large to read whole.
pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

pub trait Files: Debug + Send + Sync {
    /// What lies at `path`, if anything. It is an error if that may not be known.
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem>;

    /// The paths of what a folder holds, in any order.
    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem>;

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem>;

    /// What must lie at `path`.
    fn entry(&self, path: &Path) -> Result<Entry, Problem> {
        self.find(path)?.ok_or_else(|| missing(path))
    }

    /// What may not be read is as good as missing, so that no answer tells what lies there.
    fn is_file(&self, path: &Path) -> bool {
        matches!(self.find(path), Ok(Some(Entry { is_folder: false, .. })))
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.find(path), Ok(Some(Entry { is_folder: true, .. })))
    }

    fn read(&self, file: &Path) -> Result<Vec<u8>, Problem> {
        self.read_up_to(file, MOST_BYTES)
    }

    /// Refuses a file of more than `most` bytes.
    fn read_up_to(&self, file: &Path, most: u64) -> Result<Vec<u8>, Problem> {
        let size = self.entry(file)?.size;
        if size > most {
            let message = format!("`{}` is larger than {} MB", file.display(), most >> 20);
            return Err(Problem::new(message));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let read = self.open(file)?.take(most).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| unreadable(file, error))
    }

    /// As [`Text::read`].
    fn text(&self, file: &Path) -> Result<String, Problem> {
        Ok(Text::read(self, file)?.text)
    }

    /// The same for every path that leads to a place, even if nothing is there yet.
    fn real(&self, path: &Path) -> Result<PathBuf, Problem> {
        match (self.find(path)?, path.file_name()) {
            (None, Some(name)) => Ok(self.entry(folder_of(path))?.real.join(name)),
            (found, _) => found.map(|entry| entry.real).ok_or_else(|| missing(path)),
        }
    }

    /// The files in and below `folder` that have one of the `extensions`, sorted. Skips hidden ones.
    fn under(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
        let mut found = self.walk(folder, &|name| !name.starts_with('.'))?;
        found.retain(|path| extensions.contains(&&*extension(path)));
        Ok(found)
    }

    /// The files in and below `folder`, sorted, but for files and folders whose names are not wanted.
    fn walk(
        &self,
        folder: &Path,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<PathBuf>, Problem> {
        // A link may lead back up.
        let mut visited = BTreeSet::from([self.entry(folder)?.real]);
        let (mut folders, mut found) = (vec![folder.to_owned()], Vec::new());
        while let Some(folder) = folders.pop() {
            let mut paths = self.list(&folder)?;
            paths.sort();
            for path in paths.into_iter().filter(|path| is_wanted(&file_name(path))) {
                match self.find(&path) {
                    Ok(Some(Entry { is_folder: true, real, .. })) => {
                        folders.extend(visited.insert(real).then_some(path))
                    }
                    _ => found.push(path),
                }
            }
        }
        found.sort();
        Ok(found)
    }

    /// Makes or replaces files. None is touched until all of them are ready.
    fn write(&self, _files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        Err(Problem::new("files are only read here"))
    }

    /// Makes a folder that holds these files, whose paths are relative to it.
    fn write_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        self.write(
            &files
                .iter()
                .map(|(path, bytes)| (folder.join(path), bytes.clone()))
                .collect::<Vec<_>>(),
        )
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// A file's extension in lower case; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's name in lower case.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn missing(path: &Path) -> Problem {
    Problem::new(format!("`{}` does not exist", path.display()))
}

fn not_a_file(path: &Path) -> Problem {
    Problem::new(format!("`{}` is not a file", path.display()))
}

fn unreadable(path: &Path, cause: impl Display) -> Problem {
    Problem::new(format!("cannot read `{}`: {cause}", path.display()))
}
