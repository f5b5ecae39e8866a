//! Taking turns at a file that several runs share.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_TRIES: usize = 1000;
const BETWEEN_TRIES: Duration = Duration::from_millis(2);

/// A locked file beside the shared one, which is itself replaced at each save and so cannot hold a lock.
pub struct Lock {
    path: PathBuf,
    held: File,
}

impl Lock {
    /// Waits until no other run has it. All links to `file` share one.
    pub fn on(file: &Path) -> io::Result<Self> {
        let real = fs::canonicalize(file).unwrap_or_else(|_| file.into());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let path = real.with_file_name(format!(".{name}.lock"));
        let mut failure = io::Error::other(format!("`{}` is in the way", path.display()));
        for _ in 0..MOST_TRIES {
            match File::options().write(true).create(true).truncate(false).open(&path) {
                Ok(held) => {
                    held.lock()?;
                    if held.metadata()?.len() == 0 {
                        return Ok(Self { path, held });
                    }
                }
                // Windows refuses to open a file that another run is removing.
                Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                    failure = error;
                }
                Err(error) => return Err(error),
            }
            std::thread::sleep(BETWEEN_TRIES);
        }
        Err(failure)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A run that was waiting now locks a file that is gone. The length tells it to start again.
        if fs::remove_file(&self.path).is_ok() {
            _ = self.held.set_len(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    #[test]
    fn only_one_has_it_at_a_time_and_nothing_is_left() {
        let (folder, is_taken) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
        let take_turns = || {
            for _ in 0..50 {
                let _lock = Lock::on(&folder.path().join("shared.study")).unwrap();
                assert!(!is_taken.swap(true, SeqCst));
                std::thread::sleep(Duration::from_micros(200));
                is_taken.store(false, SeqCst);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(take_turns)));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
