use std::cell::Cell;
use std::num::NonZeroUsize;

use serde_json::json;
use warmath::core::Scenario;
use warmath::lab::sim::Odds;
use warmath::lab::{Job, Journal, Resuming, Runner, Tally, Threads, Watch};
use warmath::{Request, Subject};

use crate::skirmish;

fn scenario() -> Box<dyn Scenario> {
    skirmish()
        .load(&Subject::armies(["4 spearmen, 2 archers", "2 knights"]))
        .unwrap()
        .prepare()
        .unwrap()
}

fn matrix() -> Request {
    Request::from_json(&json!({ "ask": { "matrix": { "gold": 400 } } })).unwrap()
}

#[test]
fn tallies_merge_to_the_same_bits_in_any_order() {
    let scenario = scenario();
    let play = |battles| Job { scenario: &*scenario, seed: 3, battles }.play();
    let whole = play(0..500);
    for cuts in [[0..1, 1..499, 499..500], [250..500, 0..0, 0..250], [77..300, 300..500, 0..77]] {
        let mut merged = Tally::new(scenario.cast());
        cuts.into_iter().for_each(|battles| merged.merge(&play(battles)));
        assert_eq!(merged, whole);
    }
    for threads in [1, 2, 7] {
        let jobs =
            [0..500, 9..9, 0..500].map(|battles| Job { scenario: &*scenario, seed: 3, battles });
        let tallies = Threads(NonZeroUsize::new(threads).unwrap()).run(&jobs, &Watch::default());
        assert_eq!([&tallies[0], &tallies[2]], [&whole; 2]);
    }
    assert_ne!(play(1..501).digest(), whole.digest());
}

#[test]
fn the_tally_agrees_with_plain_sums() {
    let scenario = scenario();
    let (mut durations, mut gold_lost) = (Vec::new(), 0.0);
    scenario.play(1, 0..2001, &mut |_, outcome| {
        durations.push(outcome.duration);
        gold_lost += f64::from(4 - outcome.groups[0].survivors) * 50.0
            + f64::from(2 - outcome.groups[1].survivors) * 60.0;
    });
    let odds = Odds::from_tally(
        scenario.cast(),
        &Job { scenario: &*scenario, seed: 1, battles: 0..2001 }.play(),
    );
    let mean = durations.iter().sum::<f64>() / 2001.0;
    let error = 1.96
        * (durations.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 2000.0 / 2001.0).sqrt();
    durations.sort_by(f64::total_cmp);
    assert!(
        (odds.duration.mean - mean).abs() < 1e-9
            && (odds.duration.interval[1] - mean - error).abs() < 1e-9
    );
    assert_eq!(odds.duration.median, Some(durations[1000]));
    assert!((odds.sides[0].gold_lost.mean - gold_lost / 2001.0).abs() < 1e-9);
}

/// Sends each job away as bytes, as a cluster would.
struct Remote;

impl Runner for Remote {
    fn run(&self, jobs: &[Job], _: &Watch) -> Vec<Tally> {
        let ruleset = skirmish().ruleset("skirmish").unwrap();
        let play = |job: &Job| {
            let scenario = ruleset.unpack(&job.scenario.pack()).unwrap();
            Job { scenario: &*scenario, ..job.clone() }.play().save()
        };
        jobs.iter().map(|job| Tally::open(&play(job)).unwrap()).collect()
    }
}

#[test]
fn a_study_gives_the_same_answer_on_another_runner() {
    assert_eq!(
        skirmish().answer_on(&matrix(), &Remote, &Watch::default()),
        skirmish().answer(&matrix())
    );
}

/// Stops part-way through a job once it has played its share.
struct Tiring(Cell<u64>);

impl Runner for Tiring {
    fn run(&self, jobs: &[Job], watch: &Watch) -> Vec<Tally> {
        let play = |job: &Job| {
            let end = job.battles.end.min(job.battles.start + self.0.get());
            self.0.update(|left| left - (end - job.battles.start));
            if end < job.battles.end {
                watch.stop();
            }
            Job { battles: job.battles.start..end, ..job.clone() }.play()
        };
        jobs.iter().map(play).collect()
    }
}

#[test]
fn an_interrupted_study_resumes_to_the_same_answer() {
    let (whole, mut saved, mut sittings) =
        (skirmish().answer(&matrix()).unwrap(), Journal::default().save(), 0);
    let resumed = loop {
        let tiring = Tiring(130.into());
        let runner = Resuming::new(Journal::open(&saved).unwrap(), &tiring);
        let answer = skirmish().answer_on(&matrix(), &runner, &Watch::default()).unwrap();
        (saved, sittings) = (runner.journal.borrow().save(), sittings + 1);
        if !answer.interrupted {
            break answer;
        }
    };
    assert_eq!(resumed, whole);
    let battles = json!(whole)["battles"].as_u64().unwrap();
    assert_eq!(
        (Journal::open(&saved).unwrap().battles(), sittings),
        (battles, battles.div_ceil(130))
    );
}

#[test]
fn stored_samples_still_open() {
    assert_eq!(Journal::open(include_bytes!("samples/1.study")).unwrap().battles(), 100);
    let tally = Tally::open(include_bytes!("samples/1.tally")).unwrap();
    assert_eq!(tally, Job { scenario: &*scenario(), seed: 1, battles: 0..100 }.play());
}
