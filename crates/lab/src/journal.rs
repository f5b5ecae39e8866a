//! Resuming and merging studies.
//!
//! A study is a pure function of its tallies. So it resumes by starting again with the tallies that it
//! already has, and shards merge by pooling theirs.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Deserialize;
use warmath_core::save::{Format, NamedFormat, SaveError, hash};
use warmath_core::{Fingerprint, Problem};

use crate::{Job, Runner, Tally, Watch};

/// Only the engine that wrote a tally reads it, so it needs no names and no migrations.
const PIECE: Format = Format { kind: "piece", version: 1 };
const STUDY: Format = Format { kind: "study", version: 2 };
const FIRST_STUDY: NamedFormat = NamedFormat { kind: "study", migrations: &[&[]], ..Tally::FORMAT };

/// Tallies as bytes, by the hash of the scenario and seed, the first battle, and the battle after the last.
type Pieces = BTreeMap<(u64, u64, u64), Vec<u8>>;

/// The tallies of battles already played, by the engine that played them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Journal {
    engines: BTreeMap<Fingerprint, Pieces>,
    /// Format 1 does not say which engine played its battles, so they can only be counted.
    unattributed: u64,
}

#[derive(Deserialize)]
struct FirstPiece {
    start: u64,
    end: u64,
    #[serde(rename = "key")]
    _key: u64,
    #[serde(rename = "tally")]
    _tally: serde_json::Value,
}

impl Journal {
    pub fn open(bytes: &[u8]) -> Result<Self, SaveError> {
        if STUDY.unseal(bytes)?.0 > 1 {
            return Ok(Self { engines: STUDY.open(bytes)?, unattributed: 0 });
        }
        FIRST_STUDY.open(bytes, |pieces: Vec<FirstPiece>| {
            let unattributed = count(pieces.iter().map(|piece| piece.start..piece.end));
            Ok(Self { unattributed, ..Self::default() })
        })
    }

    pub fn save(&self) -> Vec<u8> {
        STUDY.save(&self.engines)
    }

    /// Whether it was opened from format 1, whose tallies [`Journal::save`] leaves out.
    pub fn has_format_1(&self) -> bool {
        self.unattributed > 0
    }

    pub fn merge(&mut self, other: Self) {
        self.unattributed = self.unattributed.saturating_add(other.unattributed);
        for (engine, pieces) in other.engines {
            self.engines.entry(engine).or_default().extend(pieces);
        }
    }

    /// Those of every engine.
    pub fn battles(&self) -> u64 {
        self.battles_of(|_| true).saturating_add(self.unattributed)
    }

    fn battles_of(&self, is_wanted: impl Fn(&Fingerprint) -> bool) -> u64 {
        let pieces = self.engines.iter().filter(|it| is_wanted(it.0)).flat_map(|it| it.1.keys());
        count(pieces.map(|&(_, start, end)| start..end))
    }

    /// Says why battles that it holds for the same rules are of no use to `engine`, if there are any.
    fn excuse(&self, engine: &Fingerprint) -> Option<Problem> {
        let others = self.battles_of(|other| other.name == engine.name && other != engine);
        let battles = others.saturating_add(self.unattributed);
        let message = format!(
            "{battles} stored battles are not counted, since another version of the engine played \
             them and its results may differ"
        );
        (battles > 0)
            .then(|| Problem::new(message).help("those that this study needs are played again"))
    }
}

fn count(stretches: impl Iterator<Item = Range<u64>>) -> u64 {
    stretches.map(|it| it.end.saturating_sub(it.start)).fold(0, u64::saturating_add)
}

/// Adds what is known of `battles` to `tally`, and returns the stretches still to play.
fn recall(pieces: &Pieces, key: u64, battles: Range<u64>, tally: &mut Tally) -> Vec<Range<u64>> {
    let (mut gaps, mut next) = (Vec::new(), battles.start);
    let mut fitting: Vec<_> = pieces.range((key, next, 0)..(key, battles.end, 1)).collect();
    fitting.sort_by_key(|&(&(_, start, end), _)| (start, std::cmp::Reverse(end)));
    for (&(_, start, end), bytes) in fitting {
        let is_whole = |piece: &Tally| piece.is_sound() && piece.battles() == end - start;
        if (next <= start && start < end && end <= battles.end)
            && let Ok(piece) = PIECE.open_if(bytes, is_whole)
        {
            gaps.push(next..start);
            tally.merge(&piece);
            next = end;
        }
    }
    gaps.push(next..battles.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// A runner that plays only what its journal lacks, and adds that to the journal.
pub struct Resuming<'a> {
    pub journal: RefCell<Journal>,
    runner: &'a dyn Runner,
    save: Option<(Duration, Save<'a>)>,
    saved_at: Cell<Instant>,
    warn: &'a dyn Fn(Problem),
    excused: RefCell<BTreeSet<Fingerprint>>,
}

type Save<'a> = &'a dyn Fn(&mut Journal);

impl<'a> Resuming<'a> {
    pub fn new(journal: Journal, runner: &'a dyn Runner) -> Self {
        let (journal, saved_at) = (journal.into(), Instant::now().into());
        Self { journal, runner, save: None, saved_at, warn: &drop, excused: RefCell::default() }
    }

    /// Calls `save` this often, in the middle of a job if need be.
    pub fn saving(self, period: Duration, save: Save<'a>) -> Self {
        Self { save: Some((period, save)), ..self }
    }

    /// Tells `warn` when stored battles have to be played again.
    pub fn warning(self, warn: &'a dyn Fn(Problem)) -> Self {
        Self { warn, ..self }
    }
}

impl Runner for Resuming<'_> {
    fn threads(&self) -> NonZeroUsize {
        self.runner.threads()
    }

    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        let mut journal = self.journal.borrow_mut();
        let (mut tallies, mut missing) = (Vec::new(), Vec::new());
        for (index, job) in jobs.iter().enumerate() {
            let (engine, key) = (job.engine(), hash(&(job.scenario.pack(), job.seed)));
            let (mut tally, none) = (Tally::new(job.scenario.cast()), Pieces::new());
            let pieces = journal.engines.get(&engine).unwrap_or(&none);
            for battles in recall(pieces, key, job.battles.clone(), &mut tally) {
                if self.excused.borrow_mut().insert(engine.clone()) {
                    journal.excuse(&engine).map(self.warn);
                }
                missing.push((Job { battles, ..job.clone() }, index, engine.clone(), key));
            }
            watch.count(tally.battles());
            tallies.push(tally);
        }
        while !missing.is_empty() && !watch.is_stopped() {
            watch.pause_at(self.save.map(|(period, _)| self.saved_at.get() + period));
            let jobs: Vec<_> = missing.iter().map(|(job, ..)| job.clone()).collect();
            for ((job, index, engine, key), piece) in
                missing.iter_mut().zip(self.runner.run(&jobs, watch))
            {
                let start = job.battles.start;
                job.battles.start += piece.battles();
                if piece.battles() > 0 {
                    tallies[*index].merge(&piece);
                    let pieces = journal.engines.entry(engine.clone()).or_default();
                    pieces.insert((*key, start, job.battles.start), PIECE.save(&piece));
                }
            }
            missing.retain(|(job, ..)| !job.battles.is_empty());
            if let Some((_, save)) = self.save.filter(|_| watch.should_pause()) {
                save(&mut journal);
                self.saved_at.set(Instant::now());
            }
        }
        watch.pause_at(None);
        tallies
    }
}
