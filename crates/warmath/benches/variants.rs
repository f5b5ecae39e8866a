//! What a study pays for each scenario that it plays: a value changed, or a new pair of armies.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use warmath::core::army::{Force, Troop};
use warmath::core::dice::{Dice, Stream};
use warmath::core::roster::Origin;
use warmath::core::{BattleId, Model, Path};
use warmath::{Subject, Warmath};
use warmath_bench::{best_of, is_wanted, print_row, rate};

fn main() {
    time("built-in roster", Subject::default());
    let Some(corpus) = std::env::var_os("WARMATH_CORPUS").map(|it| PathBuf::from(it).join("wc3"))
    else {
        return print_row("variants of maps", "skipped: needs WARMATH_CORPUS", None);
    };
    for (name, map) in
        [("Curved Strike", "curved-strike/map.w3m"), ("DotF", "war3net/DotF_v1.4.w3x")]
    {
        let game = Some(corpus.join("war3-objectdata/reforged-2.0.3-enUS"));
        let (map, data_set) = (Some(corpus.join(map)), Some("melee".into()));
        time(name, Subject { game, map, data_set, ..Subject::default() });
    }
}

/// Each figure is the mean over armies drawn at random from the soldiers, the map's own if it has any.
fn time(name: &str, subject: Subject) {
    let loaded = Warmath::new().load(&subject).unwrap();
    let model = loaded.model().unwrap();
    let mut soldiers = model.units(&[]).unwrap();
    soldiers.retain(|unit| unit.traits.is_soldier());
    let own = soldiers.iter().map(|unit| unit.origin).min().unwrap_or(Origin::Stock);
    soldiers.retain(|unit| unit.origin == own);
    let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
    let mut pairs = |kinds: u32| {
        let mut troop = |_| {
            let unit = soldiers[dice.roll(soldiers.len() as u32) as usize - 1].id.clone();
            Troop { unit, count: 12 / kinds, ..Troop::default() }
        };
        let mut force = |name: &str| Force {
            name: name.into(),
            army: (0..kinds).map(&mut troop).collect(),
            ..Force::default()
        };
        (0..200).map(|_| [force("A"), force("B")]).collect::<Vec<_>>()
    };
    let (plain, mixed) = (pairs(1), pairs(3));
    for (armies, pairs) in [("12 of a kind", plain), ("12 of three kinds", mixed)] {
        let fielded = |sides: &[Force; 2]| {
            let life = Path::from("units").join(&sides[0].army[0].unit).join("hp");
            (model.with([("sides".into(), serde_json::json!(sides))]).unwrap(), life)
        };
        let fights: Vec<_> = pairs.iter().map(fielded).collect();
        row(
            &format!("a value changed, {name}, {armies}"),
            50.0,
            &fights,
            |(model, life): &(Model, Path)| {
                black_box(model.with([(life.clone(), 777.into())]).unwrap().scenario().unwrap());
            },
        );
        row(&format!("new armies, {name}, {armies}"), 200.0, &pairs, |sides| {
            black_box(model.fight(sides).unwrap());
        });
    }
}

fn row<T>(name: &str, target: f64, cases: &[T], prepare: impl Fn(&T)) {
    if is_wanted(name) {
        let all = || cases.iter().map(&prepare).count() as u64;
        let [rate] = best_of(9, [&mut || rate(Duration::from_millis(20), all)]);
        let cost = 1e6 / rate;
        print_row(name, &format!("{cost:.0} µs"), Some((&format!("{target} µs"), cost <= target)));
    }
}
