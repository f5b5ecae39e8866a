//! A small playable MUD over telnet. It is a thin host: every combat rule is in `warmath-mud`.
//!
//! One thread plays the game and writes the database. Another moves bytes, so that no client can make
//! the game wait.

mod atlas;
mod connection;
mod game;
mod login;
mod outbox;
mod server;
mod store;
pub mod telnet;
mod throttle;

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::SystemTime;

pub use atlas::Atlas;
pub use server::{Options, Server};
use warmath::core::Problem;
use warmath::{Error, Severity, Subject, Warmath};

/// The world that the arena plays unless it is given another.
pub const DEFAULT_WORLD: &str = include_str!("../data/world.toml");

/// The options of `warmath arena`.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A world file [default: the built-in world].
    #[arg(value_name = "WORLD")]
    pub world: Option<PathBuf>,
    /// The address to listen on. 0.0.0.0:4000 lets other machines in.
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:4000")]
    pub listen: SocketAddr,
    /// Where characters are kept. It is made if it does not exist.
    #[arg(long, value_name = "FILE", default_value = "arena.db")]
    pub database: PathBuf,
    /// More definitions: a TOML file, a mob file or a folder of them.
    #[arg(long, value_name = "FILE")]
    pub include: Vec<PathBuf>,
    /// Also keep these mobs in the room that the world sets aside for them, as in "2 wild boars".
    #[arg(long, value_name = "ARMY")]
    pub spawn: Option<String>,
    /// Change any value of the world, as in settings.preset=oxidus.
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Game seconds to each real second.
    #[arg(long, value_name = "TIMES", default_value_t = 1.0)]
    pub speed: f64,
    /// The seed of the dice [default: a new one each time].
    #[arg(long)]
    pub seed: Option<u64>,
    /// Check the world and stop.
    #[arg(long)]
    pub check: bool,
}

/// Serves until Ctrl-C.
pub fn run(args: Args, warmath: &Warmath) -> Result<(), Error> {
    let text = args.world.is_none().then(|| DEFAULT_WORLD.into());
    let rules = Some("mud".into());
    let Args { world: file, include, set, .. } = args;
    let subject = Subject { file, text, rules, include, set, ..Subject::default() };
    let atlas = Atlas::load(warmath, &subject, args.spawn.as_deref())?;
    atlas.warnings.iter().for_each(|warning| log(&warning.render(Severity::Warning, false)));
    log(&format!("Combat follows Oxidus revision {}.", atlas.revision()));
    if args.check {
        _ = writeln!(std::io::stdout(), "The world is valid: {}.", atlas.summary());
        return Ok(());
    }
    if !(0.01..=1000.0).contains(&args.speed) {
        return Err(Problem::new("`--speed` must be from 0.01 to 1000").into());
    }
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let options = Options {
        listen: args.listen,
        speed: args.speed,
        seed: args.seed.unwrap_or(now.as_nanos() as u64),
        log: |line| log(&warmath::printable(line)),
        ..Options::new(args.database)
    };
    let server = Server::start(atlas, options)?;
    let (ip, port) = (server.address().ip(), server.address().port());
    _ = writeln!(std::io::stdout(), "The arena is open. Connect with: telnet {ip} {port}");
    if !ip.is_loopback() {
        log("Telnet is not encrypted: players should use a password that they use nowhere else.");
    }
    log("Ctrl-C saves everyone and stops.");
    Ok(server.serve_until_interrupted()?)
}

/// A closed terminal must not stop the game.
fn log(line: &str) {
    _ = writeln!(std::io::stderr(), "{line}");
}
