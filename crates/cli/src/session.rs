//! Answers a request and delivers the answer.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::{Path, is_separator};
use std::time::{Duration, Instant};

use warmath::core::Problem;
use warmath::lab::{Journal, Resuming, Threads};
use warmath::{
    Answer, Ask, Error, Finding, Request, Subject, Warmath, printable, write_atomically,
};
use warmath_report::{Page, Table, xlsx};

use crate::options::{Output, Play};
use crate::{Connect, INTERRUPTED, SUCCESS, terminal};

pub struct Session<'a> {
    pub warmath: Warmath,
    /// The command as it could be typed again.
    command: String,
    connect: Connect<'a>,
}

impl<'a> Session<'a> {
    pub fn new(warmath: Warmath, arguments: &[OsString], connect: Connect<'a>) -> Self {
        let words = arguments.iter().skip(1).map(|word| quoted(&word.to_string_lossy()));
        let command = ["warmath".into()].into_iter().chain(words).collect::<Vec<_>>().join(" ");
        Self { warmath, command, connect }
    }

    /// Returns the exit code.
    pub fn ask(
        &self,
        subject: Subject,
        ask: Ask,
        play: Play,
        output: &Output,
    ) -> Result<u8, Error> {
        output.check()?;
        self.spare_sheets(&subject, output)?;
        self.deliver(&self.answer(subject, ask, play)?, output)
    }

    /// `--csv units.csv` is easily typed for `--include units.csv`, and must not destroy the sheet.
    fn spare_sheets(&self, subject: &Subject, output: &Output) -> Result<(), Problem> {
        for file in [&output.csv, &output.xlsx].into_iter().flatten().filter(|file| file.is_file())
        {
            let subject = Subject { include: vec![file.clone()], ..subject.clone() };
            if self.warmath.load(&subject).is_ok_and(|loaded| loaded.base.units(&[]).is_ok()) {
                let problem = Problem::new(format!(
                    "`{}` is a sheet of units, which the result would replace",
                    file.display()
                ));
                return Err(problem.help("read it with `--include`, or write to another file"));
            }
        }
        Ok(())
    }

    pub fn answer(&self, subject: Subject, ask: Ask, play: Play) -> Result<Answer, Error> {
        const BETWEEN_SAVES: Duration = Duration::from_secs(20);
        let Play { sampling, threads, scheduler, resume, merge } = play;
        let request = Request { subject, sampling, ask };
        let runner = match scheduler {
            Some(address) => (self.connect)(&address)?,
            None => Box::new(threads.map_or_else(Threads::default, Threads)),
        };
        if request.sampling.shard.is_some() && resume.is_none() {
            let problem = Problem::new("a shard needs a file to keep its battles in");
            return Err(problem
                .help("add `--resume FILE`, and later give the files to `--merge`")
                .into());
        }
        if resume.is_none() && merge.is_empty() {
            return terminal::watched(|watch| self.warmath.answer_on(&request, &*runner, watch));
        }

        let mut journal = Journal::default();
        for file in resume.iter().filter(|file| file.exists()).chain(&merge) {
            let opened = Journal::open(&self.warmath.files().read(file)?);
            journal.merge(
                opened.map_err(|error| Problem::new(format!("`{}`: {error}", file.display())))?,
            );
        }
        let save = |journal: &Journal| {
            resume.iter().try_for_each(|file| write_atomically(file, &journal.save()))
        };
        // A file that cannot be written should be found out before the work, not after.
        save(&journal)?;
        let saved = Cell::new(Instant::now());
        let after_batch = &|journal: &Journal| {
            // If this fails, so will the last save, which reports it.
            if saved.get().elapsed() > BETWEEN_SAVES && save(journal).is_ok() {
                saved.set(Instant::now());
            }
        };
        let runner = Resuming { journal: journal.into(), runner: &*runner, after_batch };
        let answer = terminal::watched(|watch| self.warmath.answer_on(&request, &runner, watch));
        save(&runner.journal.borrow())?;
        answer
    }

    /// Returns the exit code.
    pub fn deliver(&self, answer: &Answer, output: &Output) -> Result<u8, Error> {
        terminal::warn(&answer.warnings);
        let page = std::cell::LazyCell::new(|| Page::of(answer));
        terminal::print(&match &answer.finding {
            Finding::Units { units } if output.json => json(units),
            _ if output.json => json(&answer),
            _ => page.to_text(),
        })?;
        write(output.html.as_deref(), || Ok(page.to_html(&self.command).into()))?;
        write(output.csv.as_deref(), || Ok(page.to_csv()))?;
        write(output.xlsx.as_deref(), || page.to_xlsx(&self.command))?;
        Ok(if answer.interrupted { INTERRUPTED } else { SUCCESS })
    }

    /// Writes definitions in full, as `include` reads them back.
    pub fn export_units(
        &self,
        subject: &Subject,
        names: &[String],
        output: &Output,
    ) -> Result<(), Error> {
        output.check()?;
        let table = Table::of_units(self.warmath.load(subject)?.unit_sheet(names)?);
        write(output.csv.as_deref(), || Ok(table.to_csv()))?;
        write(output.xlsx.as_deref(), || xlsx([&table]))
    }
}

/// Writes a file if one was asked for.
pub fn write(
    file: Option<&Path>,
    contents: impl FnOnce() -> Result<Vec<u8>, Problem>,
) -> Result<(), Error> {
    if let Some(file) = file {
        write_atomically(file, &contents()?)?;
        terminal::remark(&printable(&format!("Wrote {}", file.display())));
    }
    Ok(())
}

/// Double quotes mean the same in every shell, as long as nothing in them is special.
fn quoted(word: &str) -> String {
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || is_separator(letter) || "-_.=:+".contains(letter)
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.chars().all(|letter| is_plain(letter) || " ,;'()".contains(letter)) {
        format!("\"{word}\"")
    } else {
        shlex::try_quote(word).unwrap_or_default().into()
    }
}

/// Indented, with every code that could drive a terminal escaped.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("results are plain data") + "\n";
    let is_code = |letter| matches!(letter, '\u{7f}'..='\u{9f}');
    if !text.contains(is_code) {
        return text;
    }
    let escape =
        |letter| if is_code(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() };
    text.chars().map(escape).collect()
}
