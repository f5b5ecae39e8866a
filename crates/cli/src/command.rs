//! The subcommands.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use warmath::core::Problem;
use warmath::lab::Sampling;
use warmath::lab::sim::Sim;
use warmath::{Apply, Ask, Error, Finding, HitOptions, Subject, printable, write_atomically};
use warmath_report::Page;

use crate::options::{Fighters, Filters, Output, Play};
use crate::outputs::check_distinct;
use crate::session::{Session, json};
use crate::study::Study;
use crate::{BAD_INPUT, SUCCESS, terminal};

/// Who wins, how surely, why, and what to change: combat in Warcraft III, MUDs, War Law and games of your own.
#[derive(Debug, Parser)]
#[command(name = "warmath", bin_name = "warmath", version, allow_negative_numbers = true)]
#[command(after_help = "Try: warmath sim \"12 footmen\" \"8 grunts\"")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play many battles: the odds, survivors, losses, duration and damage by unit.
    Sim {
        #[command(flatten)]
        fighters: Fighters,
        #[command(flatten)]
        play: Play,
        #[command(flatten)]
        output: Output,
    },
    /// Tell one battle blow by blow.
    Fight {
        /// Which of `sim`'s battles to tell, counted from 0.
        #[arg(long, value_name = "K", default_value_t = 0)]
        battle: u64,
        /// The same seed gives the same battles.
        #[arg(long, default_value_t = Sampling::default().seed)]
        seed: u64,
        /// Show the arithmetic behind each line.
        #[arg(long)]
        explain: bool,
        #[command(flatten)]
        fighters: Fighters,
        #[command(flatten)]
        output: Output,
    },
    /// Explain one attack: each step of the arithmetic, and the distribution.
    Hit {
        /// The unit that attacks [default: the first side's first].
        #[arg(long, value_name = "UNIT")]
        attacker: Option<String>,
        /// The unit that is attacked [default: the next side's first].
        #[arg(long, value_name = "UNIT")]
        defender: Option<String>,
        /// An option of the ruleset's own, as in arc=flank.
        #[arg(long, value_name = "KEY=VALUE")]
        with: Vec<String>,
        /// The result of real dice, where the rules take one.
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        roll: Option<i64>,
        #[command(flatten)]
        fighters: Fighters,
        #[command(flatten)]
        output: Output,
    },
    /// List units, or show the definitions of those named.
    #[command(mut_arg("words", |words| words.value_name("NAME").help("Units by name or id, after a file if one defines them")))]
    Units {
        /// A filter on any field, as in race=orc, gold=..200 or mobile=false.
        #[arg(long, value_name = "FIELD=VALUE")]
        only: Vec<String>,
        #[command(flatten)]
        filters: Filters,
        /// List another kind of definition: abilities, items or upgrades, say.
        #[arg(long, value_name = "KIND", conflicts_with_all = ["only", "race", "level", "changed"])]
        list: Option<String>,
        #[command(flatten)]
        fighters: Fighters,
        #[command(flatten)]
        output: Output,
    },
    #[command(flatten)]
    Study(Box<Study>),
    /// Write --set and --include changes into a copy of a map, a mob file, a sheet or a scenario.
    Apply {
        /// The file or folder to change.
        source: PathBuf,
        #[command(flatten)]
        apply: Apply,
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        output: Output,
    },
    /// Open the workbench: build armies, watch battles and referee in a browser.
    Serve(warmath_workbench::Args),
    /// Find every mistake in scenario files, maps, mob files or sheets.
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Print the result as JSON.
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        subject: Subject,
    },
    /// Write a commented scenario to start from.
    New {
        /// wc3, openrealm, mud, diku, rom or warlaw; or realtime or rounds for a game of your own.
        rules: String,
        /// A file that does not exist yet [default: print it].
        file: Option<PathBuf>,
    },
    /// Print the JSON Schema of scenario files, for editors.
    Schema {
        /// Only for these rules.
        rules: Option<String>,
        /// Describe the library's requests instead.
        #[arg(long, conflicts_with_all = ["rules", "answer"])]
        request: bool,
        /// Describe the answers that --json prints instead.
        #[arg(long, conflicts_with = "rules")]
        answer: bool,
    },
    /// Run a small MUD to play over telnet, on the MUD rules.
    Arena {
        #[command(flatten)]
        args: warmath_arena::Args,
        /// Print the built-in world, to start your own from.
        #[arg(long)]
        print_world: bool,
    },
    /// Print a shell's completion script.
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Returns the exit code.
    pub fn run(self, session: Session) -> Result<u8, Error> {
        let ask = |subject, ask, play, output: Output| session.ask(subject, ask, play, &output);
        let print = |text: &str| terminal::print(text).map(|()| SUCCESS);
        // The arena has its own handler, which saves everyone.
        if !matches!(self, Self::Arena { .. }) {
            terminal::handle_ctrl_c();
        }
        match self {
            Self::Sim { fighters, play, output } => {
                let mut subject = fighters.into_subject()?;
                if matches!(&subject.tactics[..], [word] if word.eq_ignore_ascii_case("all")) {
                    subject.tactics.clear();
                    return ask(subject, Ask::Tactics {}, play, output);
                }
                ask(subject, Ask::Sim(Sim { strength: output.html.is_some() }), play, output)
            }
            Self::Fight { battle, seed, explain, fighters, output } => {
                let play =
                    Play { sampling: Sampling { seed, ..Sampling::default() }, ..Play::default() };
                output.check(&play)?;
                let mut answer =
                    session.answer(fighters.into_subject()?, Ask::Fight { battle }, play)?;
                if let Finding::Fight(told) = &mut answer.finding
                    && !(explain || output.json)
                {
                    told.fight.log.iter_mut().for_each(|line| line.steps.clear());
                }
                session.deliver(&answer, &output)
            }
            Self::Hit { attacker, defender, with, roll, fighters, output } => {
                let mut hit = HitOptions { attacker, defender, ..HitOptions::default() };
                with.iter().try_for_each(|option| hit.with(option))?;
                hit.situation.extend(roll.map(|roll| ("roll".into(), roll.into())));
                ask(fighters.into_subject()?, Ask::Hit(hit), Play::default(), output)
            }
            Self::Units { list: Some(section), fighters, output, .. } => {
                let (subject, names) = fighters.split();
                ask(subject, Ask::Definitions { section, names }, Play::default(), output)
            }
            Self::Units { only, filters, list: None, fighters, output } => {
                let (subject, mut names) = fighters.split();
                names.extend(only.into_iter().chain(filters.terms()));
                if output.csv.is_some() || output.xlsx.is_some() {
                    session.export_units(&subject, &names, &output)?;
                }
                ask(
                    subject,
                    Ask::Units { names },
                    Play::default(),
                    Output { csv: None, xlsx: None, ..output },
                )
            }
            Self::Apply { source, apply, subject, output } => {
                let out = apply.out.iter().map(|file| ("out", &**file));
                check_distinct(out.chain(output.destinations().map(|it| (it.option(), it.file))))?;
                let apply = Ask::Apply(Apply { force: output.force, ..apply });
                ask(Subject { file: Some(source), ..subject }, apply, Play::default(), output)
            }
            Self::Study(study) => study.run(&session),
            Self::Serve(args) => warmath_workbench::run(session.warmath, args).map(|()| SUCCESS),
            Self::Check { files, json, subject } => check(&session, files, &subject, json),
            Self::New { rules, file } => {
                let starter = session.warmath.ruleset(&rules)?.starter();
                let Some(file) = file else { return print(&starter) };
                if file.symlink_metadata().is_ok() {
                    let problem = Problem::new(format!("`{}` already exists", file.display()));
                    return Err(problem.help("choose another name").into());
                }
                write_atomically(&file, starter.as_bytes())?;
                print(&printable(&format!("Wrote {0}. Try: warmath sim {0}", file.display())))?;
                print("\n")
            }
            Self::Schema { request: true, .. } => print(&json(&warmath::Request::schema())),
            Self::Schema { answer: true, .. } => print(&json(&warmath::Answer::schema())),
            Self::Schema { rules, .. } => print(&json(&session.warmath.schema(rules.as_deref())?)),
            Self::Arena { print_world: true, .. } => print(warmath_arena::DEFAULT_WORLD),
            Self::Arena { args, .. } => {
                warmath_arena::run(args, &session.warmath).map(|()| SUCCESS)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "warmath", &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Checks every file, whatever is wrong with the ones before it.
fn check(
    session: &Session,
    files: Vec<PathBuf>,
    shared: &Subject,
    as_json: bool,
) -> Result<u8, Error> {
    let (mut code, mut results) = (SUCCESS, Vec::new());
    for file in files {
        let name = file.display().to_string();
        let subject = Subject { file: Some(file), ..shared.clone() };
        let result = session.answer(subject, Ask::Check {}, Play::default());
        if result.is_err() {
            code = BAD_INPUT;
        }
        match result {
            Ok(answer) if as_json => {
                results.push(serde_json::json!({ "file": name, "valid": answer }))
            }
            Err(error) if as_json => {
                results.push(serde_json::json!({ "file": name, "errors": error }))
            }
            Ok(answer) => {
                terminal::warn(&answer.warnings);
                let page = Page::of(&answer);
                let verdict = format!("{name}: {} ({})", page.verdict, page.basis);
                let gaps = page.unsimulated.iter().map(|line| format!("  not simulated: {line}"));
                for line in [verdict].into_iter().chain(gaps) {
                    terminal::print(&(printable(&line) + "\n"))?;
                }
            }
            Err(error) => terminal::complain(&error),
        }
    }
    if as_json {
        terminal::print(&json(&results))?;
    }
    Ok(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Cli::command().debug_assert();
    }
}
