//! The `warmath` command, as a library that other programs can ship.

mod command;
mod lock;
mod options;
mod outputs;
mod resume;
mod session;
mod study;
mod terminal;

use std::ffi::OsString;

use clap::Parser;
use warmath::Warmath;
use warmath::core::Problem;
use warmath::lab::Runner;

use crate::command::Cli;
use crate::session::Session;

const SUCCESS: u8 = 0;
const EXPECTATION_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
/// What a shell reports for Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Runs the command and returns its exit code. The first of `arguments` is the program's name.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString>>) -> u8 {
    run_with(Warmath::new(), arguments)
}

/// The same, with rulesets of your own.
pub fn run_with(warmath: Warmath, arguments: impl IntoIterator<Item: Into<OsString>>) -> u8 {
    run_with_cluster(warmath, arguments, &|_| {
        let problem =
            Problem::new("`--scheduler` needs the command that comes with the Python package");
        Err(problem.help("install that with its `dask` extra"))
    })
}

/// Turns the address given to `--scheduler` into somewhere to play battles.
pub type Connect<'a> = &'a dyn Fn(&str) -> Result<Box<dyn Runner>, Problem>;

/// The same, able to reach a cluster.
pub fn run_with_cluster(
    warmath: Warmath,
    arguments: impl IntoIterator<Item: Into<OsString>>,
    connect: Connect,
) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            // Nobody is left to tell if this fails.
            let _ = error.print();
            return if error.use_stderr() { BAD_INPUT } else { SUCCESS };
        }
    };
    let session =
        Session::new(warmath.with_default_game(Warmath::usual_game()), &arguments, connect);
    cli.command.run(session).unwrap_or_else(|error| {
        terminal::complain(&error);
        BAD_INPUT
    })
}
