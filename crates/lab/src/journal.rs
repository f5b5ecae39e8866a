//! Resuming and merging studies.
//!
//! A study is a pure function of its tallies. So it resumes by starting again with the tallies that it
//! already has, and shards merge by pooling theirs.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use warmath_core::save::{Format, SaveError, hash};

use crate::{Job, Runner, Tally, Watch};

/// The tallies of battles already played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal {
    /// By the hash of the scenario and seed, the first battle, and the battle after the last.
    pieces: BTreeMap<(u64, u64, u64), Tally>,
}

impl Journal {
    const FORMAT: Format = Format { kind: "study", version: 1 };

    pub fn open(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::FORMAT.open_if(bytes, |journal: &Self| {
            journal.pieces.iter().all(|(&(_, start, end), tally)| {
                start < end && end - start == tally.battles() && tally.is_sound()
            })
        })
    }

    pub fn save(&self) -> Vec<u8> {
        Self::FORMAT.save(self)
    }

    pub fn merge(&mut self, other: Self) {
        self.pieces.extend(other.pieces);
    }

    pub fn battles(&self) -> u64 {
        self.pieces.values().map(Tally::battles).sum()
    }

    /// Adds what is known of `battles` to `tally`, and returns the stretches still to play.
    fn recall(&self, key: u64, battles: Range<u64>, tally: &mut Tally) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), battles.start);
        loop {
            let pieces = self.pieces.range((key, next, 0)..(key, battles.end, 1));
            let mut fitting = pieces.filter(|((.., end), _)| *end <= battles.end).peekable();
            let Some(&(&(_, start, _), _)) = fitting.peek() else { break };
            let longest = fitting.take_while(|((_, first, _), _)| *first == start).last();
            let (&(.., end), piece) = longest.expect("one was peeked");
            gaps.push(next..start);
            tally.merge(piece);
            next = end;
        }
        gaps.push(next..battles.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }
}

/// A runner that plays only what its journal lacks, and adds that to the journal.
pub struct Resuming<'a> {
    pub journal: RefCell<Journal>,
    pub runner: &'a dyn Runner,
    /// Called after each batch that played something, to save the journal now and then.
    pub after_batch: &'a dyn Fn(&Journal),
}

impl Runner for Resuming<'_> {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        let mut journal = self.journal.borrow_mut();
        let (mut tallies, mut missing, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (index, job) in jobs.iter().enumerate() {
            // Another version may play the same scenario differently.
            let key = hash(&(env!("CARGO_PKG_VERSION"), job.scenario.pack(), job.seed));
            let mut tally = Tally::new(job.scenario.cast());
            for battles in journal.recall(key, job.battles.clone(), &mut tally) {
                owners.push((index, key, battles.start));
                missing.push(Job { battles, ..job.clone() });
            }
            watch.count(tally.battles());
            tallies.push(tally);
        }
        if missing.is_empty() {
            return tallies;
        }
        for ((index, key, start), piece) in owners.into_iter().zip(self.runner.run(&missing, watch))
        {
            if piece.battles() > 0 {
                tallies[index].merge(&piece);
                journal.pieces.insert((key, start, start + piece.battles()), piece);
            }
        }
        (self.after_batch)(&journal);
        tallies
    }
}
