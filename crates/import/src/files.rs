//! Where every reader gets its files: a disk, some folders of one, or bytes in memory.

mod disk;
mod memory;
mod watched;

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use warmath_core::Problem;

pub use self::disk::{Confined, Disk, exit_between_writes, write_atomically};
pub use self::memory::Memory;
pub use self::watched::Watched;

const MOST_BYTES: u64 = 1 << 30;
const MOST_TEXT_BYTES: u64 = 64 << 20;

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

    /// A file in UTF-8, in the UTF-16 that its byte-order mark names, or in a Windows code page.
    fn text(&self, file: &Path) -> Result<String, Problem> {
        /// A few accents fit many code pages. Naming a western domain settles that for Windows-1252.
        const WESTERN: Option<&[u8]> = Some(b"fr");
        let bytes = self.read_up_to(file, MOST_TEXT_BYTES)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        match detector.guess(WESTERN, Utf8Detection::Allow).decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            (text, encoding, true) => {
                let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
                let (file, line) = (file.display(), line.unwrap_or_default() + 1);
                let message = format!("line {line} of `{file}` is not {} text", encoding.name());
                Err(Problem::new(message).help("save the file with the UTF-8 encoding"))
            }
        }
    }

    /// The files in and below `folder` that have one of the `extensions`, sorted. Skips hidden ones.
    fn under(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
        // A link may lead back up.
        let mut visited = BTreeSet::from([self.entry(folder)?.real]);
        let (mut folders, mut found) = (vec![folder.to_owned()], Vec::new());
        while let Some(folder) = folders.pop() {
            let mut paths = self.list(&folder)?;
            paths.retain(|path| !file_name(path).starts_with('.'));
            paths.sort();
            for path in paths {
                if let Ok(Some(Entry { is_folder: true, real, .. })) = self.find(&path) {
                    folders.extend(visited.insert(real).then_some(path));
                } else if extensions.contains(&&*extension(&path)) {
                    found.push(path);
                }
            }
        }
        found.sort();
        Ok(found)
    }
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
