//! The files of `--resume` and `--merge`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use warmath::core::Problem;
use warmath::lab::{Journal, Resuming, Runner};
use warmath::{Answer, Error, Request, Warmath, printable, write_atomically};

use crate::lock::Lock;
use crate::terminal;

const BETWEEN_SAVES: Duration = Duration::from_secs(20);

/// Answers from the tallies in the files, and keeps those that it adds in `resume`.
pub fn answer(
    warmath: &Warmath,
    request: &Request,
    runner: &dyn Runner,
    resume: Option<&Path>,
    merge: &[PathBuf],
) -> Result<Answer, Error> {
    let mut journal = Journal::default();
    for file in merge {
        journal.merge(open(warmath, file)?);
    }
    let save = |journal: &mut Journal| resume.map_or(Ok(()), |file| pool(warmath, file, journal));
    // This reads the file too. One that cannot be written is found out before the work, not after.
    save(&mut journal)?;
    let save_or_warn = |journal: &mut Journal| save(journal).unwrap_or_else(warn);
    let runner = Resuming::new(journal, runner).saving(BETWEEN_SAVES, &save_or_warn).warning(&warn);
    let answer = terminal::watched(|watch| warmath.answer_on(request, &runner, watch));
    save(&mut runner.journal.borrow_mut())?;
    answer
}

fn open(warmath: &Warmath, file: &Path) -> Result<Journal, Problem> {
    Journal::open(&warmath.files().read(file)?).map_err(|error| about(file, error))
}

/// Leaves both the file and the journal with the tallies of both, since another run may share the file.
fn pool(warmath: &Warmath, file: &Path, journal: &mut Journal) -> Result<(), Problem> {
    let _lock = Lock::on(file).map_err(|error| about(file, error))?;
    if file.exists() {
        let stored = open(warmath, file)?;
        if stored.has_format_1() {
            keep_a_copy(file).map_err(|error| about(file, error))?;
        }
        journal.merge(stored);
    }
    write_atomically(file, &journal.save())
}

/// The version that wrote it can still finish that study, but could not read what replaces it.
fn keep_a_copy(file: &Path) -> std::io::Result<()> {
    let mut copy = file.with_added_extension("old");
    while copy.exists() {
        copy.add_extension("old");
    }
    fs::copy(file, &copy)?;
    terminal::remark(&printable(&format!("Kept the study of warmath 0.1.0 as {}", copy.display())));
    Ok(())
}

fn about(file: &Path, error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("`{}`: {error}", file.display()))
}

fn warn(problem: Problem) {
    terminal::warn(&Error::from(problem).0);
}
