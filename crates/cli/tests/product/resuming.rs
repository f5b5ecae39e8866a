use std::cell::RefCell;
use std::ops::Range;
use std::process::Stdio;
use std::time::Duration;

use warmath::Subject;
use warmath::core::{
    BattleId, Fight, Fingerprint, Hit, HitQuery, Outcome, Participants, Problems, Scenario,
};
use warmath::lab::{Job, Journal, Resuming, Runner, Threads, Watch};

use crate::{DUEL, Folder, skirmish};

fn scenario(armies: [&str; 2]) -> Box<dyn Scenario> {
    skirmish().load(&Subject::armies(armies)).unwrap().prepare().unwrap()
}

fn battles_in(folder: &Folder, name: &str) -> u64 {
    Journal::open(&std::fs::read(folder.path(name)).unwrap()).unwrap().battles()
}

#[test]
fn one_long_job_is_saved_as_it_goes() {
    let scenario = scenario(["4 spearmen", "2 knights"]);
    let (job, threads) =
        (Job { scenario: &*scenario, seed: 1, battles: 0..60 }, Threads(2.try_into().unwrap()));
    let saves = RefCell::new(Vec::new());
    let save = |journal: &mut Journal| saves.borrow_mut().push(journal.save());
    let runner = Resuming::new(Journal::default(), &threads).saving(Duration::ZERO, &save);
    assert_eq!(runner.run(std::slice::from_ref(&job), &Watch::default()), [job.play()]);

    let saves = saves.take();
    let killed = Journal::open(&saves[saves.len() / 2]).unwrap();
    assert!((1..60).contains(&killed.battles()));
    let resumed = Resuming::new(killed, &threads);
    assert_eq!(resumed.run(std::slice::from_ref(&job), &Watch::default()), [job.play()]);
    assert_eq!(resumed.journal.borrow().battles(), 60, "nothing was played twice");
}

#[test]
fn runs_that_share_a_file_keep_each_others_tallies() {
    let folder = Folder::with(&[("duel.toml", DUEL)]);
    let start = |seed| {
        let arguments = format!("sim duel.toml -n 20000 --seed {seed} --resume shared.study");
        folder.command(&arguments).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut run in [1, 2, 3, 4].map(start) {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(battles_in(&folder, "shared.study"), 80_000);
    assert!(!folder.path(".shared.study.lock").exists());
}

/// A scenario as some other build would play it.
struct Rebuilt(&'static dyn Scenario, u64);

impl Scenario for Rebuilt {
    fn cast(&self) -> &Participants {
        self.0.cast()
    }

    fn play(&self, seed: u64, indices: Range<u64>, record: &mut dyn FnMut(u64, &Outcome)) {
        self.0.play(seed + self.1, indices, record);
    }

    fn fight(&self, battle: BattleId) -> Fight {
        self.0.fight(battle)
    }

    fn hit(&self, query: &HitQuery) -> Result<Hit, Problems> {
        self.0.hit(query)
    }

    fn pack(&self) -> Vec<u8> {
        self.0.pack()
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(Fingerprint::new("skirmish", &self.1))
    }
}

#[test]
fn another_engines_tallies_are_kept_but_not_counted() {
    let scenario = &*Box::leak(scenario(["4 spearmen", "2 knights"]));
    let (threads, warnings) = (Threads::default(), RefCell::new(Vec::new()));
    let warn = |problem| warnings.borrow_mut().push(problem);
    let mut journal = Journal::default();
    for (build, stored, warned) in [(1, 50, 0), (2, 100, 1), (1, 100, 1)] {
        let job = Job { scenario: &Rebuilt(scenario, build), seed: 1, battles: 0..50 };
        let runner = Resuming::new(journal, &threads).warning(&warn);
        assert_eq!(runner.run(std::slice::from_ref(&job), &Watch::default()), [job.play()]);
        journal = Journal::open(&runner.journal.borrow().save()).unwrap();
        assert_eq!((journal.battles(), warnings.borrow().len()), (stored, warned));
    }
}

#[test]
fn a_study_of_format_1_is_played_again_and_says_why() {
    let (folder, old) = (Folder::with(&[("duel.toml", DUEL)]), include_bytes!("samples/1.study"));
    folder.write("r.study", old);
    let ran = folder.run("sim duel.toml -n 200 --resume r.study");
    assert_eq!((ran.code, ran.stdout), (Some(0), folder.ok("sim duel.toml -n 200")));
    assert!(
        ran.stderr.contains("100 stored battles are not counted, since another version"),
        "{}",
        ran.stderr
    );
    assert_eq!(std::fs::read(folder.path("r.study.old")).unwrap(), old);
    assert_eq!(battles_in(&folder, "r.study"), 200);
    assert_eq!(folder.run("sim duel.toml -n 200 --resume r.study").stderr, "");
}
