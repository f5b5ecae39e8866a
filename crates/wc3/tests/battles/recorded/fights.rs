//! Whole fights that were played many times in patch 1.29, against a side that attack-moves.

use serde_json::{Value, json};
use warmath_core::dice::{Dice, Stream};
use warmath_core::{BattleId, Ending};
use warmath_wc3::Profile::Retail;
use warmath_wc3::{Battle, Command, RealTime, UnitId, UnitView};

use crate::prepare;

/// What the first side is told twice a second.
type Script = fn(&Battle) -> Vec<(UnitId, Command)>;

fn side(battle: &Battle, side: usize) -> impl Iterator<Item = UnitView<'_>> {
    battle.units().filter(move |unit| unit.is_present() && unit.side() == Some(side))
}

fn weakest<'a>(units: impl Iterator<Item = UnitView<'a>>) -> Option<UnitId> {
    units.min_by(|a, b| a.life().total_cmp(&b.life())).map(UnitView::id)
}

fn idle(_: &Battle) -> Vec<(UnitId, Command)> {
    Vec::new()
}

fn focus(battle: &Battle) -> Vec<(UnitId, Command)> {
    let attack = |unit: UnitView| Some((unit.id(), Command::Attack(weakest(side(battle, 1))?)));
    side(battle, 0).filter_map(attack).collect()
}

fn focus_in_range(battle: &Battle) -> Vec<(UnitId, Command)> {
    let attack = |unit: UnitView| {
        let is_in_range = |&foe: &UnitView| {
            unit.range_against(foe).is_some_and(|range| unit.gap_to(foe) <= range)
        };
        Some((unit.id(), Command::Attack(weakest(side(battle, 1).filter(is_in_range))?)))
    };
    side(battle, 0).filter_map(attack).collect()
}

/// `focus`, but a unit within reach of its attacker and below 35% of its life walks away.
fn focus_and_pull_back(battle: &Battle) -> Vec<(UnitId, Command)> {
    let mut orders = focus(battle);
    for (id, order) in &mut orders {
        let unit = battle.unit(*id).unwrap();
        let is_striking = |foe: &UnitView| {
            foe.target() == Some(*id)
                && foe.range_against(unit).is_some_and(|range| foe.gap_to(unit) <= range)
        };
        let attacker = side(battle, 1).find(is_striking);
        if let Some(attacker) = attacker.filter(|_| unit.life() < 0.35 * unit.max_life()) {
            *order = Command::Move(
                unit.position() + (unit.position() - attacker.position()).direction() * 250.0,
            );
        }
    }
    orders
}

/// The first side's share of wins, and the mean length.
fn play(scenarios: &[RealTime], each: u64, script: Script) -> (f64, f64) {
    let (mut wins, mut seconds, mut index) = (0.0, 0.0, 0);
    for scenario in scenarios.iter().flat_map(|scenario| (0..each).map(move |_| scenario)) {
        let mut battle = scenario.battle(BattleId { seed: 1, index });
        while battle.ending().is_none() {
            battle.step(&script(&battle), 0.5);
        }
        wins += f64::from(battle.ending() == Some(Ending::Victory(0)));
        (seconds, index) = (seconds + battle.outcome().duration, index + 1);
    }

    (wins / index as f64, seconds / index as f64)
}

fn fight(units: Value, armies: [Value; 2]) -> RealTime {
    let [ours, theirs] = armies;
    let sides = json!([{ "army": ours, "tactics": "guard", "facing": 0 }, { "army": theirs, "facing": 180 }]);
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
    let (idle_wins, seconds) = play(&scenarios, 4, idle);
    let (in_range, _) = play(&scenarios, 4, focus_in_range);

    assert!((seconds - 21.0).abs() < 2.0, "{seconds}");
    assert_differs(idle_wins, 0.55, 0.45);
    assert_differs(in_range, 0.49, 0.33);
}

#[test]
fn mirrors_at_two_fifths_of_their_life() {
    let scenarios = mirrors(0.4);
    let (idle_wins, seconds) = play(&scenarios, 4, idle);
    let (focused, _) = play(&scenarios, 4, focus);

    assert!((seconds - 31.0).abs() < 3.0, "{seconds}");
    assert_rate(idle_wins, [0.51, 0.54]);
    assert_rate(focused, [0.48, 0.61]);
}

#[test]
fn two_footmen_against_two() {
    let scenario = skirmish(json!({ "hfoo": { "hp": 100 } }), [("hfoo", 2); 2]);
    let (idle_wins, seconds) = play(&scenario, 400, idle);
    let (focused, _) = play(&scenario, 400, focus);

    assert!((seconds - 17.0).abs() < 2.0, "{seconds}");
    assert_differs(idle_wins, 0.3, 0.4);
    assert_differs(focused, 0.67, 0.42);
}

/// The footmen won about a third under scripts that were not published. It must lie between a poor script and a good one.
#[test]
fn four_footmen_against_three_grunts() {
    let scenario = skirmish(json!({}), [("hfoo", 4), ("ogru", 3)]);
    let [poor, good] = [focus, focus_and_pull_back].map(|script| play(&scenario, 100, script).0);
    assert!(poor < 0.33 && 0.33 < good, "{poor} {good}");
}
