use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

/// Lets another thread follow a study and stop it. Use a new one for each request.
#[derive(Debug, Default)]
pub struct Watch {
    is_stopped: AtomicBool,
    played: AtomicU64,
    plan: Mutex<Plan>,
    pause: Mutex<Option<Instant>>,
    started: Option<Instant>,
    so_far: Mutex<String>,
}

/// A study goes through stages of equal weight, each with a forecast of its battles.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    stage: usize,
    stages: usize,
    played_before: u64,
    played_after: u64,
}

impl Watch {
    /// With a clock, which not every target has.
    pub fn timed() -> Self {
        Self { started: Some(Instant::now()), ..Self::default() }
    }

    /// Always zero, unless it is [`timed`](Self::timed).
    pub fn elapsed(&self) -> Duration {
        self.started.map(|started| started.elapsed()).unwrap_or_default()
    }

    /// The study returns what it has so far, marked as interrupted.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// Whether a [`Runner`](crate::Runner) should finish what it has begun and hand that back, to be saved.
    /// It is then called again with the rest.
    pub fn should_pause(&self) -> bool {
        self.pause().is_some_and(|time| time <= Instant::now())
    }

    pub(crate) fn pause_at(&self, time: Option<Instant>) {
        *self.pause() = time;
    }

    fn pause(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.pause.lock().expect("nothing panics while holding the time")
    }

    /// The battles finished so far.
    pub fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    /// For a [`Runner`](crate::Runner) to call as it finishes battles.
    pub fn count(&self, battles: u64) {
        self.played.fetch_add(battles, Relaxed);
    }

    /// A guess at the share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let plan = *self.plan();
        let forecast = plan.played_after.saturating_sub(plan.played_before).max(1);
        let within = self.played().saturating_sub(plan.played_before) as f64 / forecast as f64;
        ((plan.stage as f64 + within.min(1.0)) / plan.stages.max(1) as f64).min(1.0)
    }

    /// What a long study has found so far, in a line. Empty until it has something to say.
    pub fn so_far(&self) -> String {
        self.so_far.lock().expect("nothing panics while holding the line").clone()
    }

    pub(crate) fn tell(&self, so_far: String) {
        *self.so_far.lock().expect("nothing panics while holding the line") = so_far;
    }

    /// Starts stage number `stage` of `stages`.
    pub fn begin(&self, stage: usize, stages: usize) {
        *self.plan() = Plan { stage, stages, played_before: self.played(), played_after: 0 };
    }

    pub(crate) fn forecast(&self, battles_to_come: u64) {
        self.plan().played_after = self.played() + battles_to_come;
    }

    fn plan(&self) -> std::sync::MutexGuard<'_, Plan> {
        self.plan.lock().expect("nothing panics while holding the plan")
    }
}
