//! Over the whole roster, a level, a research, an item, an ability or one more unit never makes an army clearly worse.
//!
//! Each army meets one kind of enemy, in a strength that makes the fight close. With `WARMATH_WIDE` set it meets
//! every kind, in more battles, and every difference is printed.

use serde_json::{Value, json};
use warmath_core::roster::Entry;
use warmath_core::table::merge;
use warmath_core::{Ending, Outcome, Scenario};
use warmath_wc3::definition::Unit;
use warmath_wc3::{Patch, Profile, RealTime, Stock, Support, support};

/// A loss of this much is clear. A score runs from -1.25, for a rout, to 1.25.
const CLEAR_LOSS: f64 = 0.1;

/// The plain soldiers of each race.
fn escort(race: &str) -> [&'static str; 2] {
    match race {
        "human" => ["hfoo", "hrif"],
        "orc" => ["ogru", "ohun"],
        "undead" => ["ugho", "ucry"],
        _ => ["esen", "earc"],
    }
}

/// Each kind of enemy is some units that are always there, and one whose number is adjusted.
const ENEMIES: [(&[&str], &str); 5] = [
    (&[], "ogru"),
    (&["hfoo", "hfoo"], "hrif"),
    (&["Hamg", "hsor", "hmpr"], "hfoo"),
    (&["ugar", "ugar", "ucry"], "ugho"),
    (&["Ofar", "oshm", "ohun"], "ogru"),
];

fn is_wide() -> bool {
    std::env::var_os("WARMATH_WIDE").is_some()
}

fn stock() -> Stock {
    Stock::builtin(Patch::default())
}

/// The units that a player can train, heroes or not.
fn recruits(stock: &Stock, heroes: bool) -> Vec<&Entry<Unit>> {
    let is_first_of_its_name = |entry: &&Entry<Unit>| {
        stock
            .units
            .iter()
            .find(|other| other.name == entry.name)
            .is_some_and(|it| it.id == entry.id)
    };
    let is_recruit =
        |unit: &Unit| unit.food > 0.0 && unit.gold > 0.0 && unit.hero.is_some() == heroes;
    let units = stock.units.iter().filter(|entry| is_recruit(&entry.definition));
    units.filter(is_first_of_its_name).filter(|entry| !entry.name.contains('(')).collect()
}

/// A side of `entry` with its race's escort, and with all the research that `unit` and its abilities can use.
fn side(stock: &Stock, unit: &Unit, entry: Value) -> Value {
    let [melee, ranged] = escort(&unit.race);
    let abilities = unit.abilities.iter().filter_map(|id| stock.abilities.get(id));
    let required = abilities.flat_map(|ability| ability.definition.requires.keys());
    let upgrades = unit.upgrades.iter().chain(required).filter_map(|id| stock.upgrades.get(id));
    let upgrades: Value = upgrades.map(|it| (it.id.clone(), it.definition.levels)).collect();
    json!({ "army": [entry, { "unit": melee, "count": 3 }, { "unit": ranged, "count": 2 }], "upgrades": upgrades })
}

/// An army, the same with something more, and the changes to the scenario that go with each.
struct Gain {
    name: String,
    before: (Value, Value),
    after: (Value, Value),
}

impl Gain {
    fn new(name: String, before: Value, after: Value) -> Self {
        Self { name, before: (before, json!({})), after: (after, json!({})) }
    }
}

fn fight((side, changes): &(Value, Value), enemy: usize, count: u32) -> RealTime {
    let (fixed, adjusted) = ENEMIES[enemy];
    let mut army = vec![json!({ "unit": adjusted, "count": count })];
    army.extend(fixed.iter().map(|unit| json!({ "unit": unit })));
    let upgrades = json!({ "Rhpt": 2, "Rost": 2 });
    let mut document = json!({
        "settings": { "time_limit": 240 },
        "field": { "drawn": true },
        "sides": [side, { "army": army, "upgrades": upgrades }],
    });
    merge(&mut document, changes.clone());
    crate::prepare(Profile::Retail, &document)
}

/// The share of its life that the first side has left, less the other's, and a quarter more for a win.
fn scores(scenario: &RealTime, battles: u64) -> Vec<f64> {
    let score = |outcome: Outcome| {
        let left = |side| {
            let groups = scenario.cast().groups.iter().zip(&outcome.groups);
            let groups = groups.filter(|(group, _)| group.side == side && group.count > 0);
            let (life, count) =
                groups.fold((0.0, 0), |sum, it| (sum.0 + it.1.health, sum.1 + it.0.count));
            life / f64::from(count) + 0.25 * f64::from(outcome.ending == Ending::Victory(side))
        };
        left(0) - left(1)
    };
    crate::outcomes(scenario, battles).into_iter().map(score).collect()
}

/// The mean gain in score over paired battles, and its standard error.
fn difference(before: &RealTime, after: &RealTime, battles: u64) -> (f64, f64) {
    let pairs = scores(after, battles).into_iter().zip(scores(before, battles));
    let gains: Vec<_> = pairs.map(|(after, before)| after - before).collect();
    let mean = gains.iter().sum::<f64>() / battles as f64;
    let squares: f64 = gains.iter().map(|gain| (gain - mean) * (gain - mean)).sum();
    (mean, (squares / (battles * (battles - 1)) as f64).sqrt())
}

/// The fewest of the adjusted unit that beat the army.
fn close_count(army: &(Value, Value), enemy: usize) -> u32 {
    let counts: Vec<u32> = (1..=16).collect();
    1 + counts.partition_point(|&count| scores(&fight(army, enemy, count), 1)[0] > 0.0) as u32
}

fn never_a_clear_loss(gains: Vec<Gain>) {
    let mut losses = Vec::new();
    for (index, Gain { name, before, after }) in gains.iter().enumerate() {
        let enemies =
            (0..ENEMIES.len()).filter(|enemy| is_wide() || index % ENEMIES.len() == *enemy);
        for enemy in enemies {
            let count = close_count(before, enemy);
            let (before, after) = (fight(before, enemy, count), fight(after, enemy, count));
            // Only what looks like a loss is played out at length.
            let (mut gain, mut error) = difference(&before, &after, if is_wide() { 8 } else { 3 });
            if gain < -CLEAR_LOSS / 2.0 {
                (gain, error) = difference(&before, &after, 40);
            }
            let line =
                format!("{name} against {count} of {:?}: {gain:+.2} ± {error:.2}", ENEMIES[enemy]);
            println!("{line}");
            losses.extend((gain + 2.0 * error < -CLEAR_LOSS).then_some(line));
        }
    }
    assert!(gains.len() > 30 && losses.is_empty(), "{} gains: {losses:#?}", gains.len());
}

#[test]
fn a_level_is_no_loss() {
    let (stock, mut gains) = (stock(), Vec::new());
    for (index, hero) in recruits(&stock, true).into_iter().enumerate() {
        let at = |level| side(&stock, &hero.definition, json!({ "unit": hero.id, "level": level }));
        for level in (2..=10).filter(|level| is_wide() || (level + index) % 3 == 0) {
            gains.push(Gain::new(format!("{} {level}", hero.name), at(level - 1), at(level)));
        }
    }
    never_a_clear_loss(gains);
}

#[test]
fn a_research_is_no_loss() {
    let (stock, mut gains, mut tried) = (stock(), Vec::new(), Vec::new());
    for unit in recruits(&stock, false) {
        let all = side(&stock, &unit.definition, json!({ "unit": unit.id, "count": 3 }));
        for (upgrade, levels) in all["upgrades"].as_object().unwrap() {
            let at = |level| {
                let mut side = all.clone();
                side["upgrades"][upgrade] = json!(level);
                side
            };
            for level in (1..=levels.as_u64().unwrap().min(2)).filter(|_| !tried.contains(upgrade))
            {
                let name = format!(
                    "{} {level} for {}",
                    stock.upgrades.get(upgrade).unwrap().name,
                    unit.name
                );
                gains.push(Gain::new(name, at(level - 1), at(level)));
            }
            tried.push(upgrade.clone());
        }
    }
    never_a_clear_loss(gains);
}

#[test]
fn an_item_is_no_loss() {
    let stock = stock();
    let heroes = recruits(&stock, true);
    let gains = stock.items.iter().zip(heroes.iter().cycle()).map(|(item, hero)| {
        let with = |items| {
            side(&stock, &hero.definition, json!({ "unit": hero.id, "level": 3, "items": items }))
        };
        Gain::new(
            format!("{} on {}", item.name, hero.name),
            with(json!([])),
            with(json!([item.id])),
        )
    });
    never_a_clear_loss(gains.collect());
}

#[test]
fn one_more_unit_is_no_loss() {
    let stock = stock();
    let gains = recruits(&stock, false).into_iter().map(|unit| {
        let of = |count| side(&stock, &unit.definition, json!({ "unit": unit.id, "count": count }));
        Gain::new(format!("a third {}", unit.name), of(2), of(3))
    });
    never_a_clear_loss(gains.collect());
}

#[test]
fn an_ability_is_no_loss() {
    let (stock, mut gains) = (stock(), Vec::new());
    for unit in [false, true].into_iter().flat_map(|heroes| recruits(&stock, heroes)) {
        let (own, hero) = (&unit.definition.abilities, unit.definition.hero.as_ref());
        let entry = match hero {
            Some(_) => json!({ "unit": unit.id, "level": 10 }),
            None => json!({ "unit": unit.id, "count": 3 }),
        };
        for ability in
            hero.map_or(own, |hero| &hero.skills).iter().filter_map(|id| stock.abilities.get(id))
        {
            let is_other = |id: &&String| **id != ability.id;
            // The enemy may have the same unit, so the ability is taken from a copy.
            let mut copy = json!({ "base": unit.id });
            match hero {
                Some(hero) => {
                    copy["hero"] =
                        json!({ "skills": hero.skills.iter().filter(is_other).collect::<Vec<_>>() })
                }
                None => copy["abilities"] = json!(own.iter().filter(is_other).collect::<Vec<_>>()),
            }
            let with = side(&stock, &unit.definition, entry.clone());
            let mut without = with.clone();
            without["army"][0]["unit"] = json!("deprived");
            if support(&ability.definition) == Support::Simulated {
                gains.push(Gain {
                    name: format!("{} of {}", ability.name, unit.name),
                    before: (without, json!({ "units": { "deprived": copy } })),
                    after: (with, json!({})),
                });
            }
        }
    }
    never_a_clear_loss(gains);
}
