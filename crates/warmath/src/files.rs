//! The one place where files are read and written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::SystemTime;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use warmath_core::Problem;

/// Reads files: anywhere by default, or only inside some folders.
#[derive(Clone, Debug, Default)]
pub struct Files {
    allowed: Option<Arc<[PathBuf]>>,
    /// If kept, every path admitted, with its state at the time.
    log: Option<Arc<Log>>,
}

type Log = Mutex<Vec<(PathBuf, Stamp)>>;
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Files {
    const MOST_BYTES: u64 = 1 << 30;
    const MOST_TEXT_BYTES: u64 = 64 << 20;

    /// Reads only inside these folders or files, wherever `..` and symbolic links lead.
    pub fn confined_to(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Problem> {
        let allowed = paths.into_iter().map(|path| Self::default().admit(path.as_ref()));
        Ok(Self { allowed: Some(allowed.collect::<Result<_, _>>()?), log: None })
    }

    /// The real path of a file or folder that may be read.
    pub fn admit(&self, path: &Path) -> Result<PathBuf, Problem> {
        let real = dunce::canonicalize(path);
        if let Some(allowed) = &self.allowed {
            // A missing file is judged by its nearest folder, so that no answer tells what lies outside.
            let whole = std::path::absolute(path).unwrap_or_default();
            let nearest = whole.ancestors().find_map(|part| dunce::canonicalize(part).ok());
            if !nearest.is_some_and(|real| allowed.iter().any(|root| real.starts_with(root))) {
                let message = format!("`{}` is outside the folders in use", path.display());
                return Err(Problem::new(message));
            }
        }
        let real = real.map_err(|error| unreadable(path, &error))?;
        if let Some(log) = &self.log {
            log.lock().expect("no reader panicked").push((path.to_owned(), stamp(&real)));
        }
        Ok(real)
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Problem> {
        self.read_up_to(path, Self::MOST_BYTES)
    }

    /// A file in UTF-8, in the UTF-16 that its byte-order mark names, or in a Windows code page.
    pub fn text(&self, path: &Path) -> Result<String, Problem> {
        /// A few accents fit many code pages. Naming a western domain settles that for Windows-1252.
        const WESTERN: Option<&[u8]> = Some(b"fr");
        let bytes = self.read_up_to(path, Self::MOST_TEXT_BYTES)?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        match detector.guess(WESTERN, Utf8Detection::Allow).decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            (text, encoding, true) => {
                let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
                let (path, line) = (path.display(), line.unwrap_or_default() + 1);
                Err(Problem::new(format!(
                    "line {line} of `{path}` is not {} text",
                    encoding.name()
                ))
                .help("save the file with the UTF-8 encoding"))
            }
        }
    }

    fn read_up_to(&self, path: &Path, most: u64) -> Result<Vec<u8>, Problem> {
        let real = self.admit(path)?;
        let metadata = fs::metadata(&real).map_err(|error| unreadable(path, &error))?;
        if !metadata.is_file() {
            return Err(Problem::new(format!("`{}` is not a file", path.display())));
        }
        if metadata.len() > most {
            let message = format!("`{}` is larger than {} MB", path.display(), most >> 20);
            return Err(Problem::new(message));
        }
        fs::read(real).map_err(|error| unreadable(path, &error))
    }

    /// The files in and below `folder` that have one of the `extensions`, sorted. Skips hidden ones.
    pub fn under(&self, folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Problem> {
        self.admit(folder)?;
        let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let mut found = Vec::new();
        for entry in walk.filter_entry(is_shown) {
            let entry = entry.map_err(|error| unreadable(folder, &error.into()))?;
            if !entry.file_type().is_dir() && extensions.contains(&&*extension(entry.path())) {
                found.push(entry.into_path());
            }
        }
        Ok(found)
    }

    /// A copy that remembers what it reads, for [`Files::is_unchanged`].
    pub(crate) fn logging(&self) -> Self {
        Self { allowed: self.allowed.clone(), log: Some(Arc::default()) }
    }

    pub(crate) fn is_unchanged(&self) -> bool {
        self.log.iter().all(|log| {
            let log = log.lock().expect("no reader panicked");
            log.iter().all(|(path, then)| stamp(path) == *then)
        })
    }
}

/// A file's extension in lower case; empty if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(match error.kind() {
        io::ErrorKind::NotFound => format!("`{}` does not exist", path.display()),
        _ => format!("cannot read `{}`: {error}", path.display()),
    })
}

/// Shared while a draft exists.
static DRAFTING: RwLock<()> = RwLock::new(());

/// Ends the process as soon as [`write_atomically`] has no draft that would be left behind.
pub fn exit_between_writes(code: u8) -> ! {
    let _no_drafts = DRAFTING.write();
    std::process::exit(code.into())
}

/// Replaces a file all at once, so that a failure leaves the old one and never half of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let write = || {
        let real = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&real).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or pipe must be written to, not replaced.
            return fs::write(path, bytes);
        }
        let folder = real.parent().unwrap_or(&real);
        let _drafting = DRAFTING.read();
        let mut draft = tempfile::Builder::new()
            .prefix(".warmath")
            .make_in(folder, |draft| fs::File::create_new(draft))?;
        draft.as_file_mut().write_all(bytes)?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        draft.persist(&real).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Problem::new(format!("cannot write `{}`: {error}", path.display())))
}
