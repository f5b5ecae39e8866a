//! A save that was altered and given a new checksum is refused, or plays without a panic.
//!
//! `WARMATH_FORGERIES` sets how many are made of each save.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use warmath::core::dice::{Dice, Stream};
use warmath::core::{BattleId, HitQuery, Ruleset, Scenario};
use warmath::lab::{Job, Journal, Resuming, Threads, Watch};
use warmath::mud::sim::LiveBattle;
use warmath::warlaw::referee::{Action, Referee, Until};
use warmath::{Request, Subject, Warmath, mud, wc3};

const FIRST: BattleId = BattleId { seed: 1, index: 0 };

fn example(name: &str) -> Box<dyn Scenario> {
    let file = format!("{}/../../examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let subject = Subject { file: Some(file.into()), ..Subject::default() };
    Warmath::new().load(&subject).unwrap().prepare().unwrap()
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/0.1.0/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn typed<T: Scenario + Clone>(scenario: &dyn Scenario) -> T {
    (scenario as &dyn std::any::Any).downcast_ref::<T>().unwrap().clone()
}

fn below(dice: &mut Stream, end: usize) -> usize {
    dice.roll(end as u32) as usize - 1
}

/// Changes a byte or a float, or puts in a large number.
fn alter_bytes(body: &mut Vec<u8>, from: usize, dice: &mut Stream) {
    let at = from + below(dice, body.len() - from);
    let (removed, added): (usize, &[u8]) = match dice.roll(8) {
        1 | 2 => (1, &[body[at] ^ 1 << below(dice, 8)]),
        3 => (1, &[body[at].wrapping_add(1)]),
        4 => (1, &[0]),
        5 => (1, &[below(dice, 128) as u8]),
        6 => (1, [&[255, 255, 3][..], &[255, 255, 255, 255, 15]][below(dice, 2)]),
        7 => (4, &[f32::NAN, f32::INFINITY, -1.0, 1e30][below(dice, 4)].to_le_bytes()),
        _ => (8, &[f64::NAN, f64::INFINITY, -1.0, 1e300][below(dice, 4)].to_le_bytes()),
    };
    body.splice(at..(at + removed).min(body.len()), added.to_vec());
}

/// Changes one number or list, wherever it is.
fn alter_json(value: &mut Value, dice: &mut Stream) {
    fn gather(value: &Value, pointer: String, found: &mut Vec<String>) {
        match value {
            Value::Object(table) => {
                table.iter().for_each(|(key, it)| gather(it, format!("{pointer}/{key}"), found));
            }
            Value::Array(list) => {
                (0..).zip(list).for_each(|(at, it)| gather(it, format!("{pointer}/{at}"), found));
                found.push(pointer);
            }
            Value::String(_) => {}
            _ => found.push(pointer),
        }
    }
    let mut pointers = Vec::new();
    gather(value, String::new(), &mut pointers);
    let numbers = json!([0, 1, 2, 7, 255, 65535, 4294967295u32, -1, 0.5, 1e-30, 1e12, 1e300, null]);
    match value.pointer_mut(&pointers[below(dice, pointers.len())]).unwrap() {
        Value::Array(list) if dice.chance(0.5) => drop(list.pop()),
        Value::Array(list) => list.extend(list.last().cloned()),
        Value::Bool(flag) => *flag ^= true,
        other => *other = numbers[below(dice, 13)].clone(),
    }
}

/// `play` says whether the save opened. A scenario inside one of format 1 has a checksum of its own, and is left alone.
#[track_caller]
fn forge(saved: &[u8], play: impl Fn(&[u8]) -> bool) {
    assert!(play(saved), "the true save opens");
    let version = saved.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let (header, body) = (&saved[..version + 4], &saved[version + 12..]);
    let named = serde_json::from_slice::<Value>(body).ok();
    let inner = postcard::from_bytes::<&[u8]>(body).ok().filter(|it| it.starts_with(b"warmath"));
    let cases = std::env::var("WARMATH_FORGERIES").map_or(60, |cases| cases.parse().unwrap());
    let mut panicked = Vec::new();
    for case in 0..cases {
        let (mut body, dice) = (body.to_vec(), &mut Stream::new(FIRST, case, body.len() as u32));
        if let Some(mut json) = named.clone() {
            // Each part is as likely as another, though a scenario is far larger than a battle.
            let parts = json.as_object_mut().unwrap().values_mut();
            let mut parts: Vec<_> = parts.filter(|it| it.is_object() || it.is_array()).collect();
            let part = below(dice, parts.len());
            alter_json(parts[part], dice);
            body = json.to_string().into();
        } else {
            alter_bytes(&mut body, inner.map_or(0, <[u8]>::len), dice);
        }
        let forged = [header, &xxhash_rust::xxh3::xxh3_64(&body).to_le_bytes(), &body].concat();
        if catch_unwind(AssertUnwindSafe(|| play(&forged))).is_err() {
            panicked.push(case);
        }
    }
    assert_eq!(panicked, [0; 0], "these forgeries caused a panic");
}

fn unpacks(ruleset: &dyn Ruleset, packed: &[u8]) -> bool {
    let Ok(scenario) = ruleset.unpack(packed) else { return false };
    Job { scenario: &*scenario, seed: 1, battles: 0..1 }.play();
    scenario.fight(FIRST);
    _ = scenario.hit(&HitQuery { defender: 1, ..HitQuery::default() });
    true
}

#[test]
fn packed_scenarios() {
    for (rules, names) in [
        ("wc3", &["heroes", "waves", "cliff"][..]),
        ("mud", &["party", "hunt", "toad"]),
        ("warlaw", &["ford"]),
    ] {
        let ruleset = Warmath::new().ruleset(rules).unwrap();
        for name in names {
            forge(&example(&format!("{rules}/{name}")).pack(), |it| unpacks(&*ruleset, it));
        }
    }
}

#[test]
fn real_time_battles() {
    let fresh = ["wc3/heroes", "wc3/combined-arms", "wc3/mirror", "wc3/waves"].map(|name| {
        let mut battle = typed::<wc3::RealTime>(&*example(name)).battle(FIRST);
        battle.advance(9.0);
        battle.save()
    });
    for saved in fresh.into_iter().chain(["melee.save", "terrain.save"].map(sample)) {
        forge(&saved, |saved| {
            let Ok(mut battle) = wc3::Battle::restore(saved) else { return false };
            battle.units().for_each(|unit| _ = (unit.life(), unit.mana(), unit.position()));
            battle.advance(1.0);
            _ = battle.command(wc3::UnitId(0), &wc3::Command::Hold);
            battle.finish();
            true
        });
    }
}

#[test]
fn mud_battles_and_worlds() {
    forge(&sample("party.save"), |it| {
        LiveBattle::restore(it).map(|mut it| it.advance(900.0)).is_ok()
    });
    for name in ["mud/party", "mud/hunt"] {
        let plan = typed::<mud::sim::Skirmish>(&*example(name));
        let mut live = plan.live(FIRST);
        live.advance(12.0);
        forge(&live.save(), |it| LiveBattle::restore(it).map(|mut it| it.advance(900.0)).is_ok());
        forge(&live.state().save(), |saved| {
            let world = mud::World::restore(saved, ());
            world.map(|mut world| world.run_until(world.now() + 900.0)).is_ok()
        });
        let mut battle = plan.battle(FIRST);
        (0..12).for_each(|_| _ = battle.step());
        forge(&battle.save(), |saved| {
            let Ok(mut battle) = mud::sim::Battle::restore(&plan, saved) else { return false };
            while battle.step() {}
            battle.outcome().is_some()
        });
    }
}

#[test]
fn refereed_battles() {
    let mut referee = Referee::start(&example("warlaw/ford").pack(), FIRST).unwrap();
    let play = |until| Action::Commander { side: None, until };
    (0..9).for_each(|_| referee.act(play(Until::Phase)).unwrap());
    referee.act(Action::Undo).unwrap();
    let amid_dice = Referee::open(&sample("ford.battle")).unwrap();
    for saved in [referee.save(), amid_dice.save(), sample("ford.battle")] {
        forge(&saved, |saved| {
            let Ok(mut referee) = Referee::open(saved) else { return false };
            for action in [Action::Redo, Action::Undo, Action::Undo, Action::Undo] {
                let mut onward = referee.clone();
                _ = (onward.view(), onward.sheets(), onward.act(Action::Die { face: None }));
                _ = (onward.act(play(Until::Round)), referee.act(action));
            }
            true
        });
    }
}

#[test]
fn studies() {
    let file = format!("{}/../../examples/mud/toad.toml", env!("CARGO_MANIFEST_DIR"));
    let request =
        json!({ "subject": { "file": file }, "sampling": { "battles": 30 }, "ask": { "sim": {} } });
    let (warmath, request) = (Warmath::new(), Request::from_json(&request).unwrap());
    let resume = |journal: Journal| {
        let threads = Threads::default();
        let runner = Resuming::new(journal, &threads);
        warmath.answer_on(&request, &runner, &Watch::default()).unwrap();
        runner.journal.into_inner()
    };
    forge(&resume(Journal::default()).save(), |saved| Journal::open(saved).map(resume).is_ok());
}

#[test]
fn odd_but_true_saves_open() {
    for (rules, unit) in [
        ("mud", json!({ "max_sp": 0, "max_mp": 0, "attack_speed": 0, "level": 0 })),
        (
            "wc3",
            json!({ "base": "footman", "hp": 1e12, "weapon": { "cooldown": 0, "damage": "10000d6" } }),
        ),
    ] {
        let sides = json!([{ "army": "a" }, { "army": "a" }]);
        let document = json!({ "rules": rules, "units": { "a": unit }, "sides": sides });
        let scenario =
            Warmath::new().load(&Subject::document(document)).unwrap().prepare().unwrap();
        if rules == "mud" {
            let live = typed::<mud::sim::Skirmish>(&*scenario).live(FIRST);
            assert_eq!(LiveBattle::restore(&live.save()).unwrap().hash(), live.hash());
        } else {
            let mut battle = typed::<wc3::RealTime>(&*scenario).battle(FIRST);
            battle.advance(9.0);
            assert_eq!(wc3::Battle::restore(&battle.save()).unwrap().hash(), battle.hash());
        }
    }
}
