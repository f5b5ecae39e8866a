//! Work off the server's thread: capped, reported as it goes, and stopped when nobody listens.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;
use warmath::lab::Watch;
use warmath::{Error, PlacedProblem};

use crate::Workbench;

const MOST_LONG: usize = 4;
const MOST_QUICK: usize = 8;
/// Long enough for abandoned work to notice, and give up its place.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_millis(120);

/// Studies have a lane of their own, so that they never hold up an edit.
#[derive(Clone, Copy)]
pub enum Lane {
    Quick,
    Long,
}

pub struct Jobs {
    lanes: [Arc<Semaphore>; 2],
    started: AtomicU64,
    running: Mutex<BTreeMap<u64, Arc<Watch>>>,
}

impl Default for Jobs {
    fn default() -> Self {
        let lanes = [MOST_QUICK, MOST_LONG].map(|most| Arc::new(Semaphore::new(most)));
        Self { lanes, started: AtomicU64::default(), running: Mutex::default() }
    }
}

impl Jobs {
    fn running(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Watch>>> {
        self.running.lock().expect("nothing panics while holding the list")
    }
}

/// One line of a response.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Message<T> {
    Progress(Progress),
    Interim(T),
    Result(T),
    Problems(Vec<PlacedProblem>),
}

/// How far a call has got.
#[derive(Serialize, JsonSchema)]
pub struct Progress {
    /// The number by which it can be stopped.
    job: u64,
    share: f64,
    battles: u64,
}

impl<T: Serialize> Message<T> {
    fn line(&self) -> String {
        serde_json::to_string(self).expect("a message is plain data") + "\n"
    }
}

/// The worker's end of a job.
pub struct Job {
    pub watch: Arc<Watch>,
    lines: mpsc::Sender<String>,
}

impl Job {
    /// Tells what is known so far. A listener that has fallen behind misses it.
    pub fn interim(&self, result: impl Serialize) {
        let _ = self.lines.try_send(Message::Interim(result).line());
    }
}

/// The response's end of a job, which is dropped when the connection closes.
struct Listener {
    bench: Arc<Workbench>,
    job: u64,
    watch: Arc<Watch>,
    lines: mpsc::Receiver<String>,
}

impl Listener {
    async fn next_line(&mut self) -> Option<String> {
        timeout(BETWEEN_REPORTS, self.lines.recv()).await.unwrap_or_else(|_| {
            let (share, battles) = (self.watch.progress(), self.watch.played());
            Some(Message::<()>::Progress(Progress { job: self.job, share, battles }).line())
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.watch.stop();
        self.bench.jobs.running().remove(&self.job);
    }
}

pub async fn run<Out: Serialize>(
    bench: Arc<Workbench>,
    lane: Lane,
    work: impl FnOnce(&Workbench, &Job) -> Result<Out, Error> + Send + 'static,
) -> Response {
    let place = bench.jobs.lanes[lane as usize].clone().acquire_owned();
    let Ok(place) = timeout(LONGEST_WAIT, place).await else {
        let advice = "The workbench is busy. Stop a study, or wait for one to end.";
        return (StatusCode::TOO_MANY_REQUESTS, advice).into_response();
    };
    let ((sender, lines), watch) = (mpsc::channel(2), Arc::<Watch>::default());
    let number = bench.jobs.started.fetch_add(1, Ordering::Relaxed);
    bench.jobs.running().insert(number, watch.clone());
    let listener = Listener { bench: bench.clone(), job: number, watch: watch.clone(), lines };
    tokio::task::spawn_blocking(move || {
        let job = Job { watch, lines: sender };
        let message = match work(&bench, &job) {
            Ok(result) => Message::Result(result),
            Err(Error(problems)) => Message::Problems(bench.folder.shorten(problems)),
        };
        let line = message.line();
        drop(place);
        // It fails only if nobody is listening any more.
        let _ = job.lines.blocking_send(line);
    });
    let lines = futures_util::stream::unfold(listener, |mut listener| async {
        listener.next_line().await.map(|line| (Ok::<_, Infallible>(line), listener))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

#[derive(Deserialize, JsonSchema)]
pub struct Stop {
    job: u64,
}

/// Makes a study answer with what it has so far. Returns whether it was still running.
pub fn stop(bench: &Workbench, Stop { job }: Stop) -> Result<bool, Error> {
    Ok(bench.jobs.running().get(&job).inspect(|watch| watch.stop()).is_some())
}
