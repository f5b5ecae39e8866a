//! Writing results to files without destroying anyone's work.
//!
//! Each file is sealed with a checksum. Only one whose seal holds, which nobody has changed since
//! warmath wrote it, is replaced unasked.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use warmath::core::Problem;
use warmath::files::{Disk, Files, folder_of};
use warmath::{Subject, write_atomically};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Csv,
    Xlsx,
    Junit,
    /// Changes to a scenario, in TOML.
    Changes,
}

/// A file that a result is to be written to.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub format: Format,
    pub file: &'a Path,
    /// Whether it may replace a file that is not sealed.
    pub is_forced: bool,
}

impl Destination<'_> {
    pub fn option(&self) -> &'static str {
        ["html", "csv", "xlsx", "junit", "out"][self.format as usize]
    }

    /// Whether it is this file, by whatever path.
    pub fn is(&self, file: &Path) -> bool {
        Disk.real(self.file).is_ok_and(|own| Disk.real(file).is_ok_and(|other| own == other))
    }

    pub fn refused_as_input(&self) -> Problem {
        let (option, name) = (self.option(), self.file.display());
        Problem::new(format!(
            "`--{option}` would replace `{name}`, which this command reads or writes"
        ))
        .help("write to another file")
    }

    /// Refuses a file that must not or cannot be written.
    pub fn check(&self) -> Result<(), Problem> {
        let (option, name) = (self.option(), self.file.display());
        // `sim --html duel.toml` has forgotten the report's name.
        let extension = warmath::extension(self.file);
        if self.format == Format::Changes && extension != "toml" {
            let problem = Problem::new(format!("`--out` writes a .toml file, not `{name}`"));
            return Err(
                problem.help("`warmath apply` then writes its changes into a map or a sheet")
            );
        } else if self.format != Format::Changes
            && extension != option
            && Subject::is_file_name(&format!("file.{extension}"))
        {
            let message = format!("`--{option}` will not write to a .{extension} file: `{name}`");
            let help = format!("follow `--{option}` with the name of the file to make");
            return Err(Problem::new(message).help(help));
        }
        if !folder_of(self.file).is_dir() {
            return Err(Problem::new(format!("cannot write `{name}`: its folder does not exist")));
        }
        if self.is_forced || !self.file.is_file() || is_sealed(self.file)? {
            return Ok(());
        }
        let is_sheet = matches!(self.format, Format::Csv | Format::Xlsx);
        let to_read = if is_sheet { "; `--include` reads a sheet" } else { "" };
        Err(Problem::new(format!(
            "`--{option}` would replace `{name}`, which has been edited or is not warmath's"
        ))
        .help(format!("write to another file, or add `--force` to replace it{to_read}")))
    }

    /// Checks again first, since the file may have been edited during a long study.
    pub fn write(&self, mut bytes: Vec<u8>) -> Result<(), Problem> {
        self.check()?;
        if self.format == Format::Xlsx {
            // A ZIP archive ends with the length of the comment that follows it.
            bytes.truncate(bytes.len() - 2);
            bytes.extend((closing_comment(&[]).len() as u16).to_le_bytes());
        }
        if self.format == Format::Changes {
            bytes.extend(b"# ");
        }
        if self.format != Format::Csv {
            bytes.extend(closing_comment(&bytes).bytes());
        }
        write_atomically(self.file, &bytes)?;
        if self.format == Format::Csv && self.file.is_file() {
            let (now, seal) = (since_1970(SystemTime::now()), microseconds(&bytes));
            let seconds = now.as_secs().saturating_sub((now.subsec_micros() < seal).into());
            let time = UNIX_EPOCH + Duration::new(seconds, seal * 1000);
            // Without its seal the file is only refused next time.
            _ = fs::File::options()
                .write(true)
                .open(self.file)
                .and_then(|it| it.set_modified(time));
        }
        Ok(())
    }
}

/// Refuses two options that name one file, by whatever paths.
pub fn check_distinct<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a Path)>,
) -> Result<(), Problem> {
    let mut seen: Vec<(&str, PathBuf)> = Vec::new();
    for (option, file) in files {
        // Some disks ignore letter case, and a file that is not there yet cannot be asked.
        let name = file.file_name().unwrap_or_default().to_ascii_lowercase();
        let to_be = || Disk.entry(folder_of(file)).map(|folder| folder.real.join(name));
        let Ok(real) = Disk.entry(file).map(|it| it.real).or_else(|_| to_be()) else { continue };
        if let Some((other, _)) = seen.iter().find(|(_, other)| *other == real) {
            let message = format!("`--{other}` and `--{option}` both name `{}`", file.display());
            return Err(Problem::new(message).help("give each a file of its own"));
        }
        seen.push((option, real));
    }
    Ok(())
}

/// An empty file holds nothing to lose.
fn is_sealed(file: &Path) -> Result<bool, Problem> {
    let bytes = Disk.read(file)?;
    let (body, end) = bytes.split_at(bytes.len().saturating_sub(closing_comment(&[]).len()));
    let modified = file.metadata().and_then(|it| it.modified());
    Ok(bytes.is_empty()
        || end == closing_comment(body).as_bytes()
        || modified.is_ok_and(|time| since_1970(time).subsec_micros() == microseconds(&bytes)))
}

/// The seal of HTML, XML, TOML and workbooks.
fn closing_comment(body: &[u8]) -> String {
    format!("<!-- warmath {:016x} -->\n", xxhash_rust::xxh3::xxh3_64(body))
}

/// CSV has no comments, so its seal is the fraction of a second in its modification time.
fn microseconds(bytes: &[u8]) -> u32 {
    1 + (xxhash_rust::xxh3::xxh3_64(bytes) % 999_999) as u32
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
