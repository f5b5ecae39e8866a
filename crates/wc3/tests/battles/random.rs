//! Random valid scenarios and commands.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use warmath_wc3::{Aimed, Command, Patch, Point, Profile, Status, Stock, UnitId};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer or another search.
pub fn config(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { cases };
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_time: 5000, ..usual }
}

pub fn profile() -> impl Strategy<Value = Profile> {
    select(&crate::BOTH[..])
}

fn entry() -> impl Strategy<Value = Value> {
    let stock = Stock::builtin(Patch::default());
    let units: Vec<_> =
        stock.units.iter().map(|unit| (unit.id.clone(), unit.definition.hero.is_some())).collect();
    let plain =
        ["hfoo", "ogru", "hrif", "earc", "ugho", "odd"].map(|id| (id.to_owned(), false)).to_vec();
    let items: Vec<_> = stock.items.iter().map(|item| item.id.clone()).collect();
    let parts = (
        prop_oneof![select(units), select(plain)],
        1..7,
        1..=10,
        prop::collection::vec(select(items), 0..4),
        0..12,
    );
    parts.prop_map(|((unit, is_hero), count, level, items, wave)| match (is_hero, wave) {
        (true, _) => json!({ "unit": unit, "level": level, "items": items }),
        (false, 0) => json!({ "unit": unit, "count": count, "start": 3, "every": 0.5 }),
        (false, _) => json!({ "unit": unit, "count": count }),
    })
}

fn side() -> impl Strategy<Value = Value> {
    let upgrades: Value = Stock::builtin(Patch::default())
        .upgrades
        .iter()
        .map(|upgrade| (upgrade.id.clone(), upgrade.definition.levels))
        .collect();
    let tactics = select(
        &[
            "attack-move",
            "attack-move",
            "attack-move",
            "focus-fire",
            "kite",
            "micro",
            "search",
            "hold",
            "guard",
        ][..],
    );
    (prop::collection::vec(entry(), 1..4), tactics, any::<bool>(), prop::bool::weighted(0.1)).prop_map(move |(army, tactics, is_researched, creeps)| {
        json!({ "army": army, "tactics": tactics, "creeps": creeps, "upgrades": if is_researched { upgrades.clone() } else { json!([]) } })
    })
}

/// A unit with figures at the edges of what real maps hold.
fn odd_unit() -> impl Strategy<Value = Value> {
    let class = select(
        &["normal", "instant", "missile", "msplash", "mbounce", "mline", "artillery", "aline"][..],
    );
    let time = || select(&[0.0, 0.3, 1.0, 2.5][..]);
    let weapon = (
        class,
        select(&["0d0", "1d2+11", "222d3", "2d6-10"][..]),
        time(),
        time(),
        time(),
        select(&[0, 100, 600][..]),
        select(&[0, 50, 900][..]),
        any::<bool>(),
    );
    let body = (
        select(&[1, 400, 3000][..]),
        select(&[0, 16, 64][..]),
        select(&[0.0, 0.05, 0.6][..]),
        select(&[0, 0, 300][..]),
        select(&[-30, 0, 4][..]),
    );
    (weapon, body).prop_map(|((class, damage, cooldown, damage_point, backswing, range, missile_speed, missile_homing), (hp, collision, turn_rate, min_range, armor))| {
        json!({ "hp": hp, "collision": collision, "turn_rate": turn_rate, "min_range": min_range, "armor": armor, "regen": 1, "weapon": {
            "class": class, "damage": damage, "cooldown": cooldown, "damage_point": damage_point, "backswing": backswing, "range": range,
            "missile_speed": missile_speed, "missile_homing": missile_homing, "full_area": 100, "half_area": 200, "half_factor": 0.5,
            "target_count": 3, "damage_loss": 0.2, "spill_distance": 200, "spill_radius": 50,
        } })
    })
}

pub fn scenario() -> impl Strategy<Value = Value> {
    let sides =
        prop_oneof![6 => prop::collection::vec(side(), 2), 1 => prop::collection::vec(side(), 3)];
    let terrain = select(&["", "", "", "..#..\n..#..\n.....\n..#..", ".111\n./11\n.111"][..]);
    let field = (
        select(&[0, 300, 800, 2000][..]),
        select(&[0, 64][..]),
        1..13,
        terrain,
        prop::bool::weighted(0.2),
    );
    (sides, odd_unit(), field, prop::bool::weighted(0.8)).prop_map(|(sides, odd, (gap, spacing, rank, terrain, has_trees), collision)| {
        let obstacles = if has_trees { json!([{ "kind": "tree", "at": [[0, 300], [0, -150]] }]) } else { json!([]) };
        json!({
            "settings": { "collision": collision, "time_limit": 150, "playouts": 3, "time_of_day": 17.5 },
            "field": { "gap": gap, "spacing": spacing, "rank": rank, "terrain": terrain, "obstacles": obstacles },
            "units": { "odd": odd },
            "sides": sides,
        })
    })
}

/// Many of these are refused, which is part of the test.
pub fn command() -> impl Strategy<Value = (UnitId, Command)> {
    let unit = || (0..16u16).prop_map(UnitId);
    let point = || (-900..900i16, -900..900i16).prop_map(|(x, y)| Point::new(x.into(), y.into()));
    let stock = Stock::builtin(Patch::default());
    let ability =
        select(stock.abilities.iter().map(|ability| ability.id.clone()).collect::<Vec<_>>());
    let upgrade =
        select(stock.upgrades.iter().map(|upgrade| upgrade.id.clone()).collect::<Vec<_>>());
    let aim = prop_oneof![
        Just(Aimed::Caster),
        unit().prop_map(Aimed::Unit),
        point().prop_map(Aimed::Point)
    ];
    let command = prop_oneof![
        select(vec![
            Command::Stop,
            Command::Hold,
            Command::Resume,
            Command::Damage(300.0),
            Command::GainExperience(500.0)
        ]),
        point().prop_map(Command::Move),
        point().prop_map(Command::AttackMove),
        point().prop_map(Command::Patrol),
        point().prop_map(Command::AttackGround),
        unit().prop_map(Command::Attack),
        unit().prop_map(Command::Smart),
        (ability.clone(), aim.clone()).prop_map(|(ability, at)| Command::Cast { ability, at }),
        (ability, aim).prop_map(|(ability, at)| Command::Invoke { ability, level: 1, at }),
        (upgrade, 0..2u32).prop_map(|(upgrade, level)| Command::Research { upgrade, level }),
        select(Status::all().iter().collect::<Vec<_>>())
            .prop_map(|status| Command::Afflict { status, seconds: 1.5 }),
    ];
    (unit(), command)
}
