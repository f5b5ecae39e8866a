//! Whole fights that were played many times in patch 1.29. Both sides are ordered as the recordings' scripts ordered them.

use serde_json::{Value, json};
use warmath_core::dice::{Dice, Stream};
use warmath_core::{BattleId, Ending};
use warmath_wc3::Profile::Retail;
use warmath_wc3::{Battle, Command, RealTime, UnitId, UnitView};

use crate::prepare;

/// What a unit of the first side is told four times a second.
type Script = fn(&Battle, UnitView, &Past) -> Option<Command>;

/// Each unit's life at the start, and a second ago.
struct Past<'a> {
    full: &'a [f64],
    recent: &'a [f64],
}

fn side(battle: &Battle, side: usize) -> impl Iterator<Item = UnitView<'_>> {
    battle.units().filter(move |unit| unit.is_present() && unit.side() == Some(side))
}

/// The scripts saw whole points of life.
fn weakest<'a>(units: impl Iterator<Item = UnitView<'a>>) -> Option<UnitId> {
    units.min_by_key(|unit| unit.life() as u32).map(UnitView::id)
}

fn distance(one: UnitView, other: UnitView) -> f32 {
    (one.position() - other.position()).length()
}

fn nearest_enemy<'a>(battle: &'a Battle, unit: UnitView) -> Option<UnitView<'a>> {
    side(battle, 1 - unit.side()?).min_by(|&a, &b| distance(unit, a).total_cmp(&distance(unit, b)))
}

fn idle(_: &Battle, _: UnitView, _: &Past) -> Option<Command> {
    None
}

fn focus(battle: &Battle, _: UnitView, _: &Past) -> Option<Command> {
    weakest(side(battle, 1)).map(Command::Attack)
}

/// The script measured between centres, and allowed 90 for the bodies.
fn focus_in_range(battle: &Battle, unit: UnitView, _: &Past) -> Option<Command> {
    let is_in_range = |&foe: &UnitView| {
        unit.range_against(foe).is_some_and(|range| distance(unit, foe) <= range + 90.0)
    };
    weakest(side(battle, 1).filter(is_in_range)).map(Command::Attack)
}

/// `focus`, but a unit that is losing life below 35%, and is not the healthiest, walks away from the nearest enemy.
fn focus_and_pull_back(battle: &Battle, unit: UnitView, past: &Past) -> Option<Command> {
    let (index, life) = (usize::from(unit.id().0), unit.life());
    let pulls_back = life < past.recent[index]
        && life < 0.35 * past.full[index]
        && side(battle, 0).any(|friend| friend.life() > life);
    if !pulls_back {
        return focus(battle, unit, past);
    }
    let away = (unit.position() - nearest_enemy(battle, unit)?.position()).direction();
    Some(Command::Move(unit.position() + away * 250.0))
}

/// A unit of the second side that has nothing to do attack-moves to where the nearest enemy stands.
fn advance(battle: &Battle, unit: UnitView) -> Option<Command> {
    let is_idle = unit.target().is_none() && unit.velocity().length() == 0.0;
    Some(Command::AttackMove(nearest_enemy(battle, unit).filter(|_| is_idle)?.position()))
}

/// The first side's share of wins, and the mean length.
fn play(scenarios: &[RealTime], each: u64, script: Script) -> (f64, f64) {
    let (mut wins, mut seconds, mut index) = (0.0, 0.0, 0);
    for scenario in scenarios.iter().flat_map(|scenario| (0..each).map(move |_| scenario)) {
        let (mut battle, mut lives) = (scenario.battle(BattleId { seed: 1, index }), Vec::new());
        while battle.ending().is_none() {
            lives.push(battle.units().map(UnitView::life).collect::<Vec<_>>());
            let past = Past { full: &lives[0], recent: &lives[lives.len().saturating_sub(5)] };
            let ours = side(&battle, 0).map(|unit| (unit.id(), script(&battle, unit, &past)));
            let theirs = side(&battle, 1).map(|unit| (unit.id(), advance(&battle, unit)));
            let orders: Vec<_> =
                ours.chain(theirs).filter_map(|(id, order)| Some((id, order?))).collect();
            battle.step(&orders, 0.25);
        }
        wins += f64::from(battle.ending() == Some(Ending::Victory(0)));
        (seconds, index) = (seconds + battle.outcome().duration, index + 1);
    }
    let found = (wins / index as f64, seconds / index as f64);
    println!("{found:.2?}");
    found
}

fn fight(units: Value, armies: [Value; 2]) -> RealTime {
    let [ours, theirs] = armies;
    let sides = json!([{ "army": ours, "tactics": "guard", "facing": 0 }, { "army": theirs, "tactics": "guard", "facing": 180 }]);
    prepare(Retail, &json!({ "settings": { "time_limit": 120 }, "units": units, "sides": sides }))
}

/// A hero of level 1 to 3 without skills and two to four units on each side, with a share of their life.
fn mirrors(health: f64) -> Vec<RealTime> {
    let heroes = "Hpal Hmkg Obla Otch Udea Udre Edem Ewar Hamg Hblm Ofar Oshd Ulic Ekee Emoo";
    let heroes: Vec<_> = heroes.split(' ').collect();
    let units =
        ["hfoo", "hkni", "ogru", "otau", "ugho", "uabo", "hrif", "ohun", "ucry", "earc", "esen"];
    let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
    let mut below = |count: usize| dice.roll(count as u32) as usize - 1;
    let mut mirror = || {
        let hero = below(heroes.len());
        let mut army =
            vec![(json!({ "unit": heroes[hero], "level": 1 + below(3), "skills": {} }), hero >= 8)];
        for _ in 0..2 + below(3) {
            let unit = below(units.len());
            army.push((json!({ "unit": units[unit] }), unit >= 6));
        }
        let deploy = |sign: f64| {
            let mut entries = Vec::new();
            for (x, is_ranged) in [(350.0, false), (500.0, true)] {
                let row: Vec<_> = army.iter().filter(|entry| entry.1 == is_ranged).collect();
                for (place, (entry, _)) in row.iter().enumerate() {
                    let (mut entry, y) =
                        (entry.clone(), 110.0 * (place as f64 - (row.len() - 1) as f64 / 2.0));
                    (entry["at"], entry["health"]) = (json!([[sign * x, y]]), health.into());
                    entries.push(entry);
                }
            }
            Value::from(entries)
        };
        fight(json!({}), [-1.0, 1.0].map(deploy))
    };
    (0..150).map(|_| mirror()).collect()
}

/// Two abreast and 90 apart, with 700 between the sides.
fn skirmish(units: Value, armies: [(&str, usize); 2]) -> [RealTime; 1] {
    let army = |(unit, count): (&str, usize), sign: f64| {
        let place = |place: usize| {
            [sign * (350 + 90 * (place / 2)) as f64, 90.0 * (place % 2) as f64 - 45.0]
        };
        json!([{ "unit": unit, "at": (0..count).map(place).collect::<Vec<_>>() }])
    };
    [fight(units, [army(armies[0], -1.0), army(armies[1], 1.0)])]
}

/// The recorded rates rest on 120 to 200 fights each, which leaves them about 8 points uncertain.
#[track_caller]
fn assert_rate(found: f64, [low, high]: [f64; 2]) {
    assert!((low - 0.08..=high + 0.08).contains(&found), "found {found}, recorded {low} to {high}");
}

/// A rate that is known to disagree with the recording, as `docs/rules/wc3.md` reports it. It may only come nearer.
#[track_caller]
fn assert_differs(found: f64, recorded: f64, reported: f64) {
    let is_no_worse = (found - recorded).abs() <= (reported - recorded).abs() + 0.05;
    assert!(is_no_worse, "found {found}, recorded {recorded}, reported {reported}");
}

#[test]
fn mirrors_at_a_quarter_of_their_life() {
    let scenarios = mirrors(0.25);
    let [(idle_wins, seconds), (in_range, _), (pulling_back, _)] =
        [idle, focus_in_range, focus_and_pull_back].map(|script| play(&scenarios, 8, script));

    assert!((seconds - 21.0).abs() < 2.0, "{seconds}");
    assert_differs(idle_wins, 0.55, 0.47);
    assert_rate(in_range, [0.48, 0.5]);
    assert_rate(pulling_back, [0.44, 0.44]);
}

#[test]
fn mirrors_at_two_fifths_of_their_life() {
    let scenarios = mirrors(0.4);
    let [(idle_wins, seconds), (focused, _), (pulling_back, _)] =
        [idle, focus, focus_and_pull_back].map(|script| play(&scenarios, 4, script));

    assert!((seconds - 31.0).abs() < 3.0, "{seconds}");
    assert_rate(idle_wins, [0.51, 0.54]);
    assert_rate(focused, [0.48, 0.61]);
    assert_rate(pulling_back, [0.68, 0.8]);
}

#[test]
fn two_footmen_against_two() {
    let scenario = skirmish(json!({ "hfoo": { "hp": 100 } }), [("hfoo", 2); 2]);
    let [(idle_wins, shortest), (focused, longest), (pulling_back, _)] =
        [idle, focus, focus_and_pull_back].map(|script| play(&scenario, 400, script));

    // The recording does not say under which script it lasted about 17 s.
    assert!((14.0..17.0).contains(&shortest), "{shortest}");
    assert!((17.0..19.5).contains(&longest), "{longest}");
    assert_differs(idle_wins, 0.3, 0.49);
    assert_differs(focused, 0.67, 0.42);
    assert_differs(pulling_back, 0.9, 0.52);
}

/// The footmen won about a third under scripts that were not published. It must lie between a poor script and a good one.
#[test]
fn four_footmen_against_three_grunts() {
    let scenario = skirmish(json!({}), [("hfoo", 4), ("ogru", 3)]);
    let [poor, good] = [focus, focus_and_pull_back].map(|script| play(&scenario, 100, script).0);
    assert!(poor < 0.33 && 0.33 < good, "{poor} {good}");
}
