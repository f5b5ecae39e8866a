//! The subcommands of the balance lab.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use warmath::core::Problem;
use warmath::lab::balance::Balance;
use warmath::lab::matrix::Matrix;
use warmath::lab::prices::Prices;
use warmath::lab::solve::Solve;
use warmath::lab::sweep::Sweep;
use warmath::lab::waves::Waves;
use warmath::lab::weights::Weights;
use warmath::lab::zone::Zone;
use warmath::{Ask, Error, Finding, Subject};

use crate::options::{Fighters, Filters, Output, Play};
use crate::outputs::Format;
use crate::session::Session;
use crate::{EXPECTATION_FAILED, SUCCESS};

const UNITS_TO_PRICE: &str = "The units, as names or filters, after a file if one defines them [default: all that a player buys for an army]";

#[derive(Debug, Subcommand)]
pub enum Study {
    /// Set every unit against every unit for the same price, to see who counters whom.
    #[command(mut_arg("words", |words| words.value_name("UNIT").help("The units to rank, after a file if one defines them [default: all that move and fight, except heroes and creeps]")))]
    Matrix {
        #[command(flatten)]
        matrix: Matrix,
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        shared: Shared,
    },
    /// Find what each unit is worth in mixed armies, and the best armies for a budget.
    #[command(mut_arg("words", |words| words.value_name("UNIT").help(UNITS_TO_PRICE)))]
    Prices {
        #[command(flatten)]
        prices: Prices,
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        shared: Shared,
    },
    /// Find the smallest changes after which no unit is too cheap, too dear or a must-pick.
    #[command(mut_arg("words", |words| words.value_name("UNIT").help(UNITS_TO_PRICE)))]
    Balance {
        /// Write the changes as a TOML file, for --include and `apply`.
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        balance: Balance,
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        shared: Shared,
    },
    /// Follow a figure over a range of one value, or two.
    Sweep {
        #[command(flatten)]
        sweep: Sweep,
        #[command(flatten)]
        shared: Shared,
    },
    /// Find the stat, count or price that reaches a target.
    Solve {
        #[command(flatten)]
        solve: Solve,
        #[command(flatten)]
        shared: Shared,
    },
    /// Measure what a point of each stat is worth, in win rate and in gold.
    Weights {
        #[command(flatten)]
        weights: Weights,
        #[command(flatten)]
        shared: Shared,
    },
    /// Set towers against waves: the gold that holds each wave, and each tower's damage per gold and leaks.
    #[command(mut_arg("words", |words| words.value_name("TOWER").help("The towers to try, after the map or scenario [default: all that it builds]")))]
    Waves {
        #[command(flatten)]
        waves: Waves,
        #[command(flatten)]
        filters: Filters,
        #[command(flatten)]
        shared: Shared,
    },
    /// Compare two versions: what changed, and which outcomes moved by more than noise.
    #[command(mut_arg("words", |words| words.help("Two scenarios, unit files or maps, then armies if you like; or one subject with --change")))]
    Diff {
        /// Change a value in the later version only, as in units.footman.hp=450.
        #[arg(long, value_name = "PATH=VALUE")]
        change: Vec<String>,
        /// Where there are no armies, the opponents that test each unit, as for `matrix` [default: eight, of all prices].
        #[arg(long, value_name = "UNIT|FIELD=VALUE")]
        against: Vec<String>,
        /// Give each version luck of its own, which takes more battles.
        #[arg(long)]
        unpaired: bool,
        #[command(flatten)]
        shared: Shared,
    },
    /// Set a player of each level against every mob of a MUD zone.
    #[command(mut_arg("words", |words| words.value_name("MOB").help("A file or folder of mobs, then names or filters to choose some [default: all of its mobs]")))]
    Zone {
        #[command(flatten)]
        zone: Zone,
        #[command(flatten)]
        shared: Shared,
    },
    /// Check the expectations in scenario files. Exits 1 if one fails.
    Test {
        /// Scenario files, or folders to search for them.
        #[arg(value_name = "PATH", default_value = ".")]
        files: Vec<PathBuf>,
        /// Also write the verdicts as JUnit XML.
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
        /// Fail on a result that is too close to call.
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        play: Play,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args, Debug)]
pub struct Shared {
    #[command(flatten)]
    fighters: Fighters,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    output: Output,
}

impl Study {
    /// Returns the exit code.
    pub fn run(self, session: &Session) -> Result<u8, Error> {
        let ask = |ask, Shared { fighters, play, output }| {
            session.ask(fighters.into_subject()?, ask, play, &output)
        };
        match self {
            Self::Matrix { mut matrix, filters, shared } => {
                let subject = shared.fighters.choosing(filters, &mut matrix.only);
                session.ask(subject, Ask::Matrix(matrix), shared.play, &shared.output)
            }
            Self::Prices { mut prices, filters, shared } => {
                let subject = shared.fighters.choosing(filters, &mut prices.terms.only);
                session.ask(subject, Ask::Prices(prices), shared.play, &shared.output)
            }
            Self::Balance { out, mut balance, filters, shared } => {
                let subject = shared.fighters.choosing(filters, &mut balance.terms.only);
                let output = Output { changes: out, ..shared.output };
                session.ask(subject, Ask::Balance(balance), shared.play, &output)
            }
            Self::Sweep { sweep, shared } => ask(Ask::Sweep(sweep), shared),
            Self::Solve { solve, shared } => ask(Ask::Solve(solve), shared),
            Self::Weights { weights, shared } => ask(Ask::Weights(weights), shared),
            Self::Waves { mut waves, filters, shared } => {
                let subject = shared.fighters.choosing(filters, &mut waves.only);
                session.ask(subject, Ask::Waves(waves), shared.play, &shared.output)
            }
            Self::Diff { change, against, unpaired, shared } => {
                let Shared { mut fighters, play, output } = shared;
                let is_pair = fighters.words.get(1).is_some_and(|word| Subject::is_file_name(word));
                let later = is_pair.then(|| fighters.words.remove(1).into());
                if later.is_none() && change.is_empty() {
                    let problem = Problem::new("there is no second version to compare with");
                    return Err(problem
                        .help("name two files, or add `--change PATH=VALUE`")
                        .into());
                }
                let before = fighters.into_subject()?;
                let mut after = Box::new(before.clone());
                after.file = later.or(after.file);
                after.set.extend(change);
                session.ask(before, Ask::Diff { after, against, unpaired }, play, &output)
            }
            Self::Zone { zone, shared } => {
                let (mut subject, mut mobs) = shared.fighters.split();
                if subject.file.is_none() && mobs.first().is_some_and(|it| Path::new(it).is_dir()) {
                    subject.file = Some(mobs.remove(0).into());
                }
                session.ask(subject, Ask::Zone(Zone { mobs, ..zone }), shared.play, &shared.output)
            }
            Self::Test { files, junit, strict, subject, play, output } => {
                let output = Output { junit, ..output };
                output.check(&play)?;
                let answer = session.answer(subject, Ask::Test { files }, play)?;
                let code = session.deliver(&answer, &output)?;
                let Finding::Test(tested) = &answer.finding else { return Ok(code) };
                session.write(&output, Format::Junit, || {
                    Ok(warmath_report::junit(tested, strict).into())
                })?;
                let has_failed = tested.failed > 0 || strict && tested.too_close > 0;
                Ok(if code == SUCCESS && has_failed { EXPECTATION_FAILED } else { code })
            }
        }
    }
}
