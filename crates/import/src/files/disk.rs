use std::fs;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::UNIX_EPOCH;

use warmath_core::Problem;

use super::{Entry, Files, Stream, folder_of, missing, not_a_file, unreadable};

/// Any file of this machine.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        match fs::metadata(path).and_then(|found| Ok((dunce::canonicalize(path)?, found))) {
            Ok((real, found)) => {
                let age = found.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
                let revision = age.unwrap_or_default().as_nanos();
                Ok(Some(Entry { real, is_folder: found.is_dir(), size: found.len(), revision }))
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                _ => Err(unreadable(path, error)),
            },
        }
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let paths = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        paths.map_err(|error| unreadable(folder, error))
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        // A pipe or a device could block for ever.
        match fs::metadata(file)
            .and_then(|it| it.is_file().then(|| fs::File::open(file)).transpose())
        {
            Ok(Some(file)) => Ok(Box::new(BufReader::new(file))),
            Ok(None) => Err(not_a_file(file)),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(missing(file)),
            Err(error) => Err(unreadable(file, error)),
        }
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        write_all(files.iter().map(|(path, bytes)| (&**path, &**bytes)))
    }

    fn write_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        let write = || {
            let _drafting = DRAFTING.read();
            // The copy is made inside the draft, whose own permissions are private.
            let draft =
                tempfile::Builder::new().prefix(".warmath").tempdir_in(folder_of(folder))?;
            let copy = draft.path().join("copy");
            for (path, bytes) in files {
                fs::create_dir_all(folder_of(&copy.join(path)))?;
                let mut file = fs::File::create_new(copy.join(path))?;
                file.write_all(bytes).and_then(|()| file.sync_all())?;
            }
            fs::rename(copy, folder)
        };
        write().map_err(|error| unwritable(folder, error))
    }
}

/// Only what lies inside some folders of the disk, wherever `..` and symbolic links lead.
#[derive(Clone, Debug)]
pub struct Confined(Vec<PathBuf>);

impl Confined {
    /// The `paths` are folders or single files.
    pub fn to(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Problem> {
        let real = paths.into_iter().map(|path| Ok(Disk.entry(path.as_ref())?.real));
        real.collect::<Result<_, _>>().map(Self)
    }

    fn admit(&self, path: &Path) -> Result<Disk, Problem> {
        // A missing file is judged by its nearest folder, so that no answer tells what lies outside.
        let whole = std::path::absolute(path).unwrap_or_default();
        match whole.ancestors().find_map(|part| dunce::canonicalize(part).ok()) {
            Some(real) if self.0.iter().any(|root| real.starts_with(root)) => Ok(Disk),
            _ => Err(Problem::new(format!("`{}` is outside the folders in use", path.display()))),
        }
    }
}

impl Files for Confined {
    fn find(&self, path: &Path) -> Result<Option<Entry>, Problem> {
        self.admit(path)?.find(path)
    }

    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        self.admit(folder)?.list(folder)
    }

    fn open(&self, file: &Path) -> Result<Box<dyn Stream>, Problem> {
        self.admit(file)?.open(file)
    }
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
    write_all([(path, bytes)].into_iter())
}

fn write_all<'a>(files: impl Iterator<Item = (&'a Path, &'a [u8])>) -> Result<(), Problem> {
    let _drafting = DRAFTING.read();
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let mut write = || {
            let real = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let old = fs::metadata(&real).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                // A device or pipe must be written to, not replaced.
                return fs::write(path, bytes);
            }
            let mut draft = tempfile::Builder::new()
                .prefix(".warmath")
                .make_in(folder_of(&real), |draft| fs::File::create_new(draft))?;
            draft.as_file_mut().write_all(bytes)?;
            old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
            draft.as_file().sync_all()?;
            drafts.push((path, real, draft));
            Ok(())
        };
        write().map_err(|error| unwritable(path, error))?;
    }
    drafts.into_iter().try_for_each(|(path, real, draft)| {
        draft.persist(real).map(drop).map_err(|failure| unwritable(path, failure.error))
    })
}

fn unwritable(path: &Path, error: io::Error) -> Problem {
    Problem::new(format!("cannot write `{}`: {error}", path.display()))
}
