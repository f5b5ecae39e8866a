//! Starts and stops the game's thread and the network's.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use argon2::{Argon2, Params};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use warmath::core::Problem;

use crate::game::{Game, Input};
use crate::login::{Login, caller};
use crate::store::Store;
use crate::{Atlas, connection};

const MOST_CONNECTIONS: usize = 2000;
/// From one caller other than this machine.
const MOST_FROM_ONE_CALLER: usize = 32;
/// Small, so that a client that stops reading is noticed soon.
const SEND_BUFFER: u32 = 32 << 10;

/// How a [`Server`] runs.
#[derive(Clone, Debug)]
pub struct Options {
    /// Port 0 picks a free one.
    pub listen: SocketAddr,
    pub database: PathBuf,
    /// Game seconds to each real second.
    pub speed: f64,
    pub seed: u64,
    /// The memory, in KiB, that hashing a new password takes.
    pub password_memory: u32,
    /// Takes a line for each login, death and revival.
    pub log: fn(&str),
}

impl Options {
    /// On a free port of this machine, in real time, without a log.
    pub fn new(database: PathBuf) -> Self {
        let listen = ([127, 0, 0, 1], 0).into();
        Self {
            listen,
            database,
            speed: 1.0,
            seed: 1,
            password_memory: Params::DEFAULT_M_COST,
            log: |_| {},
        }
    }
}

/// A running arena. Dropping it saves everyone and stops it.
pub struct Server {
    address: SocketAddr,
    input: mpsc::Sender<Input>,
    game: Option<JoinHandle<Result<(), Problem>>>,
    network: Option<JoinHandle<()>>,
    /// Closes when the game's thread ends.
    ended: Option<oneshot::Receiver<()>>,
    worst_delay: Arc<AtomicU64>,
}

impl Server {
    pub fn start(atlas: Atlas, options: Options) -> Result<Self, Problem> {
        let cannot_listen = |error: io::Error| {
            Problem::new(format!("cannot listen on {}: {error}", options.listen))
                .help("choose another address with `--listen`, as in 127.0.0.1:4001")
        };
        let runtime = runtime().map_err(cannot_listen)?;
        let listener = runtime.block_on(listen(options.listen)).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let cost = Params::new(options.password_memory, Params::DEFAULT_T_COST, 1, None);
        let hasher = Argon2::from(cost.map_err(Problem::new)?);

        let (input, inbox) = mpsc::channel();
        let login = Login::new(input.clone(), atlas.welcome.clone(), hasher);
        let game = Game::new(atlas, Store::open(&options.database)?, &options)?;
        let worst_delay = Arc::clone(&game.worst_delay);
        let ((to_network, stopped), (to_host, ended)) = (oneshot::channel(), oneshot::channel());
        let game = thread::spawn(move || {
            let _closed_at_the_end = (to_network, to_host);
            game.run(&inbox)
        });
        let network = thread::spawn(move || runtime.block_on(accept(listener, login, stopped)));
        let (game, network, ended) = (Some(game), Some(network), Some(ended));
        Ok(Self { address, input, game, network, ended, worst_delay })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The longest that anything due has waited to be played, saved and queued, since the last call.
    pub fn worst_delay(&self) -> Duration {
        Duration::from_micros(self.worst_delay.swap(0, Ordering::Relaxed))
    }

    /// Waits for Ctrl-C or for the game to fail, then stops.
    pub fn serve_until_interrupted(mut self) -> Result<(), Problem> {
        if let Some(ended) = self.ended.take() {
            runtime().map_err(Problem::new)?.block_on(async {
                tokio::select! {
                    Ok(()) = tokio::signal::ctrl_c() => {}
                    _ = ended => {}
                }
            });
        }
        self.stop()
    }

    /// Saves everyone and stops. The error is why the game could not go on, or could not save.
    pub fn stop(&mut self) -> Result<(), Problem> {
        _ = self.input.send(Input::Stop);
        let result = self.game.take().map(JoinHandle::join).transpose();
        self.network.take().map(JoinHandle::join);
        result.map_err(|_| Problem::new("the arena failed"))?.unwrap_or(Ok(()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

async fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix it allows a quick restart. On Windows it would let another program share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(1024)
}

async fn accept(listener: TcpListener, login: Login, mut stopped: oneshot::Receiver<()>) {
    let (login, mut tasks) = (Arc::new(login), JoinSet::new());
    let mut callers = HashMap::<tokio::task::Id, IpAddr>::new();
    loop {
        tokio::select! {
            _ = &mut stopped => break,
            Some(done) = tasks.join_next_with_id() => {
                callers.remove(&done.map_or_else(|failure| failure.id(), |(id, ())| id));
            }
            accepted = listener.accept() => {
                let Ok((stream, address)) = accepted else {
                    // Most likely the process is out of files, until someone leaves.
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                let (caller, login) = (caller(address.ip()), Arc::clone(&login));
                if has_room(&callers, caller) {
                    let serve = async move { connection::serve(stream, caller, &login).await };
                    callers.insert(tasks.spawn(serve).id(), caller);
                }
            }
        }
    }
    // Time for the farewells to go out.
    _ = tokio::time::timeout(Duration::from_millis(200), tasks.join_all()).await;
}

fn has_room<Key>(callers: &HashMap<Key, IpAddr>, caller: IpAddr) -> bool {
    let namesakes = callers.values().filter(|&&other| other == caller);
    callers.len() < MOST_CONNECTIONS
        && (caller.is_loopback() || namesakes.count() < MOST_FROM_ONE_CALLER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_network_cannot_take_every_connection() {
        let from = |address: &str| caller(address.parse().unwrap());
        let callers = (0..32).map(|host| (host, from(&format!("2001:db8::{host}")))).collect();
        assert!(!has_room(&callers, from("2001:db8::ffff")));
        assert!(has_room(&callers, from("2001:db8:1::1")));
    }
}
