//! Answers a request and delivers the answer.

use std::ffi::OsString;
use std::sync::Arc;

use warmath::core::Problem;
use warmath::files::Watched;
use warmath::lab::Threads;
use warmath::{Answer, Ask, Error, Finding, Request, Subject, Warmath, printable};
use warmath_report::{Page, Table, command_line, xlsx};

use crate::options::{Output, Play};
use crate::outputs::Format;
use crate::{Connect, INTERRUPTED, SUCCESS, terminal};

pub struct Session<'a> {
    pub warmath: Warmath,
    /// The command as it could be typed again.
    command: String,
    connect: Connect<'a>,
    inputs: Arc<Watched>,
}

impl<'a> Session<'a> {
    pub fn new(warmath: Warmath, arguments: &[OsString], connect: Connect<'a>) -> Self {
        let command = command_line(arguments.iter().skip(1).map(|word| word.to_string_lossy()));
        let inputs = Arc::new(Watched::new(warmath.files().clone()));
        Self { warmath: warmath.with_files(inputs.clone()), command, connect, inputs }
    }

    /// Returns the exit code.
    pub fn ask(
        &self,
        subject: Subject,
        ask: Ask,
        play: Play,
        output: &Output,
    ) -> Result<u8, Error> {
        output.check(&play)?;
        // `write` would refuse these too, but only once the study had been played.
        for destination in output.destinations() {
            if subject.file.iter().chain(&subject.include).any(|file| destination.is(file)) {
                return Err(destination.refused_as_input().into());
            }
        }
        self.deliver(&self.answer(subject, ask, play)?, output)
    }

    pub fn answer(&self, subject: Subject, ask: Ask, play: Play) -> Result<Answer, Error> {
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
        crate::resume::answer(&self.warmath, &request, &*runner, resume.as_deref(), &merge)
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
        self.write(output, Format::Html, || Ok(page.to_html(&self.command).into()))?;
        self.write(output, Format::Csv, || Ok(page.to_csv()))?;
        self.write(output, Format::Xlsx, || page.to_xlsx(&self.command))?;
        if let Finding::Balance(balanced) = &answer.finding
            && !answer.interrupted
        {
            self.write(output, Format::Changes, || Ok(balanced.toml.clone().into()))?;
        }
        Ok(if answer.interrupted { INTERRUPTED } else { SUCCESS })
    }

    /// Writes definitions in full, as `include` reads them back.
    pub fn export_units(
        &self,
        subject: &Subject,
        names: &[String],
        output: &Output,
    ) -> Result<(), Error> {
        output.check(&Play::default())?;
        let table = Table::of_units(self.warmath.load(subject)?.unit_sheet(names)?);
        self.write(output, Format::Csv, || Ok(table.to_csv()))?;
        self.write(output, Format::Xlsx, || xlsx([&table]))
    }

    /// Writes a file if one of this format was asked for.
    pub fn write(
        &self,
        output: &Output,
        format: Format,
        contents: impl FnOnce() -> Result<Vec<u8>, Problem>,
    ) -> Result<(), Error> {
        let Some(destination) = output.destinations().find(|it| it.format == format) else {
            return Ok(());
        };
        if self.inputs.has_used(destination.file) {
            return Err(destination.refused_as_input().into());
        }
        destination.write(contents()?)?;
        terminal::remark(&printable(&format!("Wrote {}", destination.file.display())));
        Ok(())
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
