//! `warmath serve`: the page and its calls over HTTP, on a folder of this machine.

mod access;
mod jobs;
mod routes;
mod store;

use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use warmath::core::Problem;
use warmath::files::{Confined, Disk};
use warmath::lab::Threads;
use warmath::{Error, Files, Warmath, printable};

use self::access::AccessControl;
use self::jobs::Jobs;
use crate::Workbench;

const USUAL_PORT: u16 = 8750;

/// The options of `warmath serve`.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder to read and save in, or a scenario in it to open first [default: this folder].
    pub path: Option<PathBuf>,
    /// The port to listen on; 0 takes any free one [default: 8750, if it is free].
    #[arg(long)]
    pub port: Option<u16>,
    /// Only print the address, without opening a browser.
    #[arg(long)]
    pub no_open: bool,
    /// Let in other devices that have the printed token, on every address of this machine or on one.
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, require_equals = true, default_missing_value = "0.0.0.0")]
    pub listen: Option<IpAddr>,
    /// A folder of Warcraft III's own tables [env: WARMATH_GAME].
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    /// A Warcraft III map to open first. It may lie outside the folder.
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The threads that each study plays on [default: one for each core].
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

/// Prints the address, opens a browser, and serves until the process is ended.
pub fn run(warmath: Warmath, mut args: Args) -> Result<(), Error> {
    args.game = args.game.or_else(Warmath::usual_game);
    let server = Server::bind(warmath, &args)?;
    let (urls, folder) = (server.urls(), server.jobs.bench.folder.root().display().to_string());
    // The server is of use even if nobody reads this.
    let _ = writeln!(
        std::io::stdout(),
        "The workbench for {} is at\n  {}\nPress Ctrl-C to stop it.",
        printable(&folder),
        urls.join("\n  ")
    );
    if !args.no_open && open::that_detached(&urls[0]).is_err() {
        eprintln!("No browser could be started, so open that address yourself.");
    }
    server.serve()
}

/// A workbench that has its port, and answers once it is told to [`serve`](Server::serve).
pub struct Server {
    listener: TcpListener,
    access: AccessControl,
    jobs: Jobs,
}

impl Server {
    /// Confines `warmath` to the paths that `args` names, and takes a port.
    pub fn bind(warmath: Warmath, args: &Args) -> Result<Self, Error> {
        let real = |path: &Option<PathBuf>| {
            path.as_ref().map(|it| Disk.entry(it).map(|it| it.real)).transpose()
        };
        let (game, map) = (real(&args.game)?, real(&args.map)?);
        let path = Disk.entry(args.path.as_deref().unwrap_or(".".as_ref()))?.real;
        let root = path.parent().filter(|_| path.is_file()).unwrap_or(&path).to_owned();
        let install = warmath::find_install(&Disk, Some(map.as_ref().unwrap_or(&root)));
        let files = Confined::to([&root].into_iter().chain(&game).chain(&map).chain(&install))?;
        let warmath = warmath.with_files(Arc::new(files)).with_default_game(game);
        let bench = Workbench::new(warmath, Arc::new(Confined::to([&root])?), root)
            .starting_on(path.is_file().then_some(&path), map.as_deref());
        let jobs = Jobs::new(bench, args.threads.map_or_else(Threads::default, Threads));
        let listener = listen(args.listen.unwrap_or(Ipv4Addr::LOCALHOST.into()), args.port)?;
        let access = AccessControl::new(
            listener.local_addr().map_err(server_problem)?,
            args.listen.is_some(),
        )?;
        Ok(Self { listener, access, jobs })
    }

    /// Where a browser finds it, this machine's own address first. They hold the token, if one is needed.
    pub fn urls(&self) -> Vec<String> {
        self.access.urls()
    }

    /// Returns only if the server fails.
    pub fn serve(self) -> Result<(), Error> {
        use axum::serve::ListenerExt;
        let router = routes::router(Arc::new(self.jobs), Arc::new(self.access));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let serving = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Otherwise a small first result waits up to 40 ms for an acknowledgement.
            axum::serve(listener.tap_io(|socket| drop(socket.set_nodelay(true))), router).await
        };
        Ok(runtime.and_then(|runtime| runtime.block_on(serving)).map_err(server_problem)?)
    }
}

fn listen(address: IpAddr, port: Option<u16>) -> Result<TcpListener, Problem> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match TcpListener::bind((address, wanted)) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
            listen(address, Some(0))
        }
        bound => bound.map_err(|error| {
            Problem::new(format!("cannot listen on port {wanted} of {address}: {error}"))
                .help("choose another with `--port`, or any free one with `--port 0`")
        }),
    }
}

fn server_problem(error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the server cannot run: {error}"))
}
