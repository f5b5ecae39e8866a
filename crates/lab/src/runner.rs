//! Playing batches of battles.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use warmath_core::save::hash;
use warmath_core::{Fingerprint, Scenario, fingerprint};

use crate::{Tally, Watch};

/// Some battles of one scenario. It may be cut anywhere, and the parts' tallies merged.
#[derive(Clone)]
pub struct Job<'a> {
    pub scenario: &'a dyn Scenario,
    pub seed: u64,
    pub battles: Range<u64>,
}

impl Job<'_> {
    /// Plays it on this thread.
    pub fn play(&self) -> Tally {
        let mut tally = Tally::new(self.scenario.cast());
        self.play_into(self.battles.clone(), &mut tally);
        tally
    }

    /// Names the code that plays and tallies it. Tallies are pooled only where this is the same.
    pub fn engine(&self) -> Fingerprint {
        /// A program that cannot be read is like no other.
        static PROGRAM: LazyLock<u64> = LazyLock::new(|| {
            let program = std::env::current_exe().and_then(std::fs::read);
            program.map_or_else(|_| RandomState::new().hash_one(0), |bytes| hash(&bytes))
        });
        let rules =
            self.scenario.fingerprint().unwrap_or_else(|| Fingerprint::new("program", &*PROGRAM));
        Fingerprint::new(&rules.name, &(rules.digest, fingerprint!().digest))
    }

    fn play_into(&self, battles: Range<u64>, tally: &mut Tally) {
        self.scenario.play(self.seed, battles, &mut tally.recorder(self.scenario.cast()));
    }
}

/// Somewhere to play battles.
pub trait Runner {
    /// Returns a tally for each job, in order.
    ///
    /// Once `watch` is stopped or says to pause, a tally may hold only the first battles of its job, or none.
    /// A runner that fails stops `watch` itself.
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally>;

    /// How many of this machine's threads a study may use to prepare its scenarios.
    fn threads(&self) -> NonZeroUsize {
        NonZeroUsize::MIN
    }
}

/// This machine's cores.
#[derive(Clone, Copy, Debug)]
pub struct Threads(pub NonZeroUsize);

/// One thread for each core.
impl Default for Threads {
    fn default() -> Self {
        Self(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }
}

impl Runner for Threads {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        const MOST_THREADS: u64 = 1024;
        let battles: u64 = jobs.iter().map(|job| job.battles.end - job.battles.start).sum();
        let batch = Batch {
            jobs,
            watch,
            threads: (self.0.get() as u64).min(battles).clamp(1, MOST_THREADS),
            unclaimed: Mutex::new((0, 0)),
            tallies: Mutex::new(jobs.iter().map(|job| Tally::new(job.scenario.cast())).collect()),
        };
        thread::scope(|scope| {
            for _ in 1..batch.threads {
                // A thread that cannot start leaves its share to the others.
                let _ = thread::Builder::new().spawn_scoped(scope, || batch.work());
            }
            batch.work();
        });
        batch.tallies.into_inner().expect("no worker panicked")
    }

    fn threads(&self) -> NonZeroUsize {
        self.0
    }
}

impl Threads {
    /// `work` on each of `items`, in their order. With one thread, it starts none.
    pub(crate) fn map<T: Sync, U: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        /// Fewer than this are not worth a thread.
        const LEAST_SHARE: usize = 8;
        let mut shares = items.chunks(items.len().div_ceil(self.0.get()).max(LEAST_SHARE));
        let (own, work) = (shares.next().unwrap_or_default(), &work);
        let do_all = move |share: &[T]| Vec::from_iter(share.iter().map(work));
        thread::scope(|scope| {
            let start =
                |share| (share, thread::Builder::new().spawn_scoped(scope, move || do_all(share)));
            let others: Vec<_> = shares.map(start).collect();
            let mut results = do_all(own);
            for (share, thread) in others {
                results.extend(
                    thread.map_or_else(
                        |_| do_all(share),
                        |it| it.join().expect("no worker panicked"),
                    ),
                );
            }
            results
        })
    }
}

struct Batch<'a> {
    jobs: &'a [Job<'a>],
    watch: &'a Watch,
    threads: u64,
    /// A job, and how many of its battles are already claimed.
    unclaimed: Mutex<(usize, u64)>,
    tallies: Mutex<Vec<Tally>>,
}

impl Batch<'_> {
    /// Long enough to hide the cost of claiming, short enough to stop at once.
    const SPELL: Duration = Duration::from_millis(5);

    fn work(&self) {
        let mut claim = self.claim(None);
        while let Some((job, _)) = claim {
            let mut tally = Tally::new(self.jobs[job].scenario.cast());
            while let Some((_, battles)) = claim.take_if(|(next, _)| *next == job) {
                let (start, count) = (Instant::now(), battles.end - battles.start);
                self.jobs[job].play_into(battles, &mut tally);
                self.watch.count(count);
                let growth = Self::SPELL.div_duration_f64(start.elapsed()).min(32.0);
                claim = self.claim(Some((job, (count as f64 * growth) as u64)));
            }
            self.tallies.lock().expect("no worker panicked")[job].merge(&tally);
        }
    }

    /// The next battles to play. `pace` is the last job, and how many of its battles fill a spell.
    fn claim(&self, pace: Option<(usize, u64)>) -> Option<(usize, Range<u64>)> {
        let mut unclaimed = self.unclaimed.lock().expect("no worker panicked");
        // Each thread plays something before it pauses, so that a run always gets on.
        let pauses = pace.is_some() && self.watch.should_pause();
        while !self.watch.is_stopped() && !pauses {
            let (job, claimed) = *unclaimed;
            let battles = &self.jobs.get(job)?.battles;
            let start = battles.start + claimed;
            let left = battles.end - start;
            if left == 0 {
                *unclaimed = (job + 1, 0);
                continue;
            }
            // The last job is shared out, so that the threads finish together.
            let most = if job + 1 == self.jobs.len() { left.div_ceil(self.threads) } else { left };
            let wanted = pace.filter(|&(paced, _)| paced == job).map_or(1, |(_, count)| count);
            let count = wanted.clamp(1, most);
            unclaimed.1 += count;
            return Some((job, start..start + count));
        }
        None
    }
}
