//! One call at work, and the lines that it sends.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use warmath::PlacedProblem;
use warmath::lab::{Runner, Watch};

/// What a call needs of the machine. A browser has no threads or clock that `std` can use.
pub trait Host {
    fn runner(&self) -> &dyn Runner;

    /// How many battles the runner plays at once.
    fn width(&self) -> NonZeroUsize;

    /// Since any one moment.
    fn clock(&self) -> Duration;

    /// Sends a line ahead of the last. A listener that has fallen behind may miss it.
    fn tell(&self, line: String);
}

pub struct Job<'a> {
    pub watch: Arc<Watch>,
    pub host: &'a dyn Host,
}

impl Job<'_> {
    /// Tells what is known so far.
    pub fn interim(&self, result: impl Serialize) {
        self.host.tell(Message::Interim(result).line());
    }
}

/// One line of an answer.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Message<T> {
    Progress(Progress),
    Interim(T),
    Result(T),
    Problems(Vec<PlacedProblem>),
}

impl<T: Serialize> Message<T> {
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a message is plain data") + "\n"
    }
}

/// How far a call has got.
#[derive(Serialize, JsonSchema)]
pub struct Progress {
    /// The number by which it can be stopped.
    job: u64,
    share: f64,
    battles: u64,
    /// A line of first figures, from the studies that have them. Often empty.
    so_far: String,
}

impl Progress {
    /// How long a host leaves between two of these.
    pub const BETWEEN: Duration = Duration::from_millis(120);

    pub fn line(job: u64, watch: &Watch) -> String {
        let (share, battles, so_far) = (watch.progress(), watch.played(), watch.so_far());
        Message::<()>::Progress(Self { job, share, battles, so_far }).line()
    }
}
