//! Work off the server's thread: capped, reported as it goes, and stopped when nobody listens.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;
use warmath::lab::{Runner, Threads, Watch};

use crate::job::Message;
use crate::{Call, Host, Job, Progress, Workbench};

const MOST_LONG: usize = 4;
const MOST_QUICK: usize = 8;
/// Long enough for abandoned work to notice, and give up its place.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Jobs {
    pub bench: Workbench,
    threads: Threads,
    lanes: [Arc<Semaphore>; 2],
    started: AtomicU64,
    running: Mutex<BTreeMap<u64, Arc<Watch>>>,
}

impl Jobs {
    pub fn new(bench: Workbench, threads: Threads) -> Self {
        let lanes = [MOST_QUICK, MOST_LONG].map(|most| Arc::new(Semaphore::new(most)));
        Self { bench, threads, lanes, started: AtomicU64::default(), running: Mutex::default() }
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Watch>>> {
        self.running.lock().expect("nothing panics while holding the list")
    }
}

/// The worker's end of a job.
struct Worker {
    threads: Threads,
    began: Instant,
    lines: mpsc::Sender<String>,
}

impl Host for Worker {
    fn runner(&self) -> &dyn Runner {
        &self.threads
    }

    fn width(&self) -> NonZeroUsize {
        self.threads.0
    }

    fn clock(&self) -> Duration {
        self.began.elapsed()
    }

    fn tell(&self, line: String) {
        let _ = self.lines.try_send(line);
    }
}

/// The response's end of a job, which is dropped when the connection closes.
struct Listener {
    jobs: Arc<Jobs>,
    job: u64,
    watch: Arc<Watch>,
    lines: mpsc::Receiver<String>,
}

impl Listener {
    async fn next_line(&mut self) -> Option<String> {
        let line = timeout(Progress::BETWEEN, self.lines.recv()).await;
        line.unwrap_or_else(|_| Some(Progress::line(self.job, &self.watch)))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.watch.stop();
        self.jobs.running().remove(&self.job);
    }
}

pub async fn run(jobs: Arc<Jobs>, call: Arc<Call>, input: Value) -> Response {
    let place = jobs.lanes[call.lane as usize].clone().acquire_owned();
    let Ok(place) = timeout(LONGEST_WAIT, place).await else {
        let advice = "The workbench is busy. Stop a study, or wait for one to end.";
        return (StatusCode::TOO_MANY_REQUESTS, advice).into_response();
    };
    let ((sender, lines), watch) = (mpsc::channel(2), Arc::<Watch>::default());
    let job = jobs.started.fetch_add(1, Ordering::Relaxed);
    jobs.running().insert(job, watch.clone());
    let listener = Listener { jobs: jobs.clone(), job, watch: watch.clone(), lines };
    tokio::task::spawn_blocking(move || {
        let worker = Worker { threads: jobs.threads, began: Instant::now(), lines: sender };
        let line = call.answer(&jobs.bench, input, &Job { watch, host: &worker });
        drop(place);
        // It fails only if nobody is listening any more.
        let _ = worker.lines.blocking_send(line);
    });
    let lines = futures_util::stream::unfold(listener, |mut listener| async {
        listener.next_line().await.map(|line| (Ok::<_, Infallible>(line), listener))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}

#[derive(Deserialize)]
pub struct Stop {
    job: u64,
}

/// Makes a study answer with what it has so far. Tells whether it was still running.
pub async fn stop(State(jobs): State<Arc<Jobs>>, Json(Stop { job }): Json<Stop>) -> String {
    Message::Result(jobs.running().get(&job).inspect(|watch| watch.stop()).is_some()).line()
}
