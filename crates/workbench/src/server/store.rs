//! A folder of the disk, where there may be symbolic links.

use std::path::{Path, PathBuf};

use warmath::core::Problem;
use warmath::files::{Confined, Disk, Files};
use warmath::write_atomically;

use crate::Store;

impl Store for Confined {
    fn children(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|it| (it.path(), it.file_type().is_ok_and(|kind| kind.is_dir()))).collect()
    }

    fn is_taken(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        write_atomically(path, bytes)
    }

    fn add_folder(&self, folder: &Path, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Problem> {
        Disk.write_folder(folder, files)
    }
}
