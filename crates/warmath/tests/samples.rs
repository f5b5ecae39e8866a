//! Each file in `samples/` was saved by the release that its folder names, and the JSON beside it is what
//! that release showed of it. Neither is ever rewritten.

use std::path::PathBuf;

use serde_json::{Value, json};
use warmath::core::BattleId;
use warmath::lab::sim::Odds;
use warmath::lab::{Journal, Tally};
use warmath::warlaw::referee::{Action, Referee};
use warmath::{Warmath, mud, wc3};

/// Figures that a fix has rightly changed: the place, and its value now as JSON.
const CORRECTED: &[(&str, &str)] = &[
    // A mean's interval allows for an outcome that was seldom or never seen.
    ("terrain.tally.odds.sides.0.survivors.interval.0", "6.835564906264228"),
    ("terrain.tally.odds.sides.0.survivors.interval.1", "7.023490727676539"),
    ("terrain.tally.odds.sides.0.gold_lost.interval.0", "131.82875176366724"),
    ("terrain.tally.odds.sides.0.gold_lost.interval.1", "163.18887321184673"),
    ("terrain.tally.odds.sides.0.damage.interval.0", "1435.4686303154879"),
    ("terrain.tally.odds.sides.0.units.0.survivors.interval.0", "2.929527816970383"),
    ("terrain.tally.odds.sides.0.units.0.survivors.interval.1", "3.023490727676539"),
    ("terrain.tally.odds.sides.0.units.1.survivors.interval.0", "2.929527816970383"),
    ("terrain.tally.odds.sides.0.units.2.survivors.interval.0", "0.9765092723234611"),
    ("terrain.tally.odds.sides.1.survivors.interval.1", "0.14094436605923355"),
    ("terrain.tally.odds.sides.1.health.interval.1", "0.023490727676538925"),
    ("terrain.tally.odds.sides.1.gold_lost.interval.0", "761.6772324122996"),
    ("terrain.tally.odds.sides.1.units.0.survivors.interval.1", "0.14094436605923355"),
    ("terrain.tally.odds.sides.1.units.0.kills.interval.0", "0.9716267259618437"),
    ("terrain.tally.odds.duration.interval.1", "23.41611298919801"),
];

/// Wording of 0.1.0 that did not fit a side with a plural name, and what a replayed log says now.
const REWORDED: [(&str, &str); 3] = [
    (" wins initiative", " won initiative"),
    (" moves first", " will move first"),
    (" holds the field", " held the field"),
];

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/samples/0.1.0", name].iter().collect()
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

/// A later release may show more, but all that was shown must be as it was.
#[track_caller]
fn assert_shows(name: &str, now: &Value) {
    fn compare(place: String, then: &Value, now: &Value, changes: &mut Vec<String>) {
        match (then, now) {
            (Value::Object(then), Value::Object(_)) => then.iter().for_each(|(key, it)| {
                compare(format!("{place}.{key}"), it, &now[key], changes);
            }),
            (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
                for (index, (then, now)) in then.iter().zip(now).enumerate() {
                    compare(format!("{place}.{index}"), then, now, changes);
                }
            }
            _ if CORRECTED.contains(&(&place, &now.to_string())) => {}
            _ if then != now => changes.push(format!("{place} was {then}, and is {now}")),
            _ => {}
        }
    }
    let then = String::from_utf8(sample(&format!("{name}.json"))).unwrap();
    let then = REWORDED.iter().fold(then, |text, (old, new)| text.replace(old, new));
    let then = serde_json::from_str(&then).unwrap();
    let mut changes = Vec::new();
    compare(name.into(), &then, now, &mut changes);
    assert!(changes.is_empty(), "see docs/saves.md: {changes:#?}");
}

#[test]
fn real_time_battles() {
    for name in ["casters.save", "waves.save", "terrain.save", "melee.save", "finished.save"] {
        let migrated = wc3::Battle::restore(&sample(name)).unwrap();
        let saved_again = wc3::Battle::restore(&migrated.save()).unwrap();
        assert_eq!(saved_again.hash(), migrated.hash());
        let outcomes = [migrated, saved_again].map(|mut battle| {
            let shown = json!({
                "time": battle.time(),
                "ending": battle.ending(),
                "outcome": battle.outcome(),
                "cast": battle.cast(),
                "walls": battle.walls().collect::<Vec<_>>(),
                "units": battle.units().collect::<Vec<_>>(),
            });
            assert_shows(name, &shown);
            battle.finish()
        });
        assert_eq!(outcomes[0], outcomes[1]);
    }
}

#[test]
fn packed_scenarios() {
    for (name, rules) in
        [("terrain.pack", "openrealm"), ("party.pack", "mud"), ("ford.pack", "warlaw")]
    {
        let ruleset = Warmath::new().ruleset(rules).unwrap();
        let migrated = ruleset.unpack(&sample(name)).unwrap();
        assert_shows(name, &json!({ "cast": migrated.cast() }));
        assert!(migrated.warnings().iter().any(|it| it.message.contains("another engine")));
        let (first, packed_again) =
            (BattleId { seed: 1, index: 0 }, ruleset.unpack(&migrated.pack()).unwrap());
        assert_eq!(packed_again.fight(first).outcome, migrated.fight(first).outcome);
    }
}

fn world_as_shown(state: &mud::State) -> Value {
    let fighters = state.fighters().map(|fighter| {
        json!({
            "id": fighter.id,
            "name": state.name(fighter.id),
            "room": fighter.room,
            "in_combat": fighter.is_in_combat(),
            "corpses": state.room(fighter.room).corpses.len(),
            "character": state.character(fighter.id),
        })
    });
    json!({ "time": state.now(), "next_due": state.next_due(), "fighters": fighters.collect::<Vec<_>>() })
}

#[test]
fn mud_worlds() {
    let migrated = mud::World::restore(&sample("world.save"), ()).unwrap();
    let saved_again = mud::World::restore(&migrated.save(), ()).unwrap();
    let hashes = [migrated, saved_again].map(|mut world| {
        assert_shows("world.save", &world_as_shown(&world));
        world.run_until(600.0);
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn live_mud_battles() {
    for name in ["party.save", "hunt.save"] {
        let migrated = mud::sim::LiveBattle::restore(&sample(name)).unwrap();
        let saved_again = mud::sim::LiveBattle::restore(&migrated.save()).unwrap();
        let outcomes = [migrated, saved_again].map(|mut battle| {
            let mut shown = world_as_shown(battle.state());
            (shown["cast"], shown["arrivals"]) = (json!(battle.cast()), json!(battle.arrivals()));
            assert_shows(name, &shown);
            battle.advance(1e6);
            battle.outcome().unwrap().clone()
        });
        assert_eq!(outcomes[0], outcomes[1]);
    }
}

#[test]
fn a_mud_battle_kept_apart_from_its_scenario() {
    let scenario = Warmath::new().ruleset("mud").unwrap().unpack(&sample("party.pack")).unwrap();
    let scenario = (&*scenario as &dyn std::any::Any).downcast_ref().unwrap();
    let mut battle = mud::sim::Battle::restore(scenario, &sample("party-part.save")).unwrap();
    let mut shown = world_as_shown(battle.state());
    shown["swings"] = battle.swings().into();
    assert_shows("party-part.save", &shown);
    while battle.step() {}
    assert!(battle.outcome().is_some());
}

fn position_as_shown(referee: &Referee) -> Value {
    let view = referee.view();
    let units = view.units.iter().map(|unit| {
        let (name, it, is_ordered) = (&unit.label.name, unit.marker, unit.orders.is_some());
        json!([
            name,
            it.at,
            it.facing,
            it.formation,
            it.strength,
            it.morale_state,
            it.status,
            is_ordered
        ])
    });
    json!({
        "round": view.round,
        "phase": view.phase,
        "turn": view.turn,
        "die": view.die,
        "sides": view.sides,
        "lines": view.log.len(),
        "last_line": view.log.last().map(|line| &line.text),
        "map": view.map.text(),
        "waters": view.map.water.len(),
        "units": units.collect::<Vec<_>>(),
    })
}

#[test]
fn refereed_battles_with_all_that_can_be_undone_and_redone() {
    for name in ["ford.battle", "duel.battle"] {
        let migrated = Referee::open(&sample(name)).unwrap();
        for mut referee in [Referee::open(&migrated.save()).unwrap(), migrated] {
            let mut shown = json!(referee.view());
            shown["sheets"] = json!(referee.sheets());
            while referee.act(Action::Undo).is_ok() {}
            let mut history = vec![position_as_shown(&referee)];
            while referee.act(Action::Redo).is_ok() {
                history.push(position_as_shown(&referee));
            }
            shown["history"] = history.into();
            assert_shows(name, &shown);
        }
    }
}

#[test]
fn tallies() {
    for name in ["toad.tally", "terrain.tally"] {
        let tally = Tally::open(&sample(name)).unwrap();
        assert_eq!(Tally::open(&tally.save()).unwrap(), tally);
        let then: Value = serde_json::from_slice(&sample(&format!("{name}.json"))).unwrap();
        let cast = serde_json::from_value(then["cast"].clone()).unwrap();
        let (battles, digest, odds) =
            (tally.battles(), tally.digest(), Odds::from_tally(&cast, &tally));
        assert_shows(
            name,
            &json!({ "battles": battles, "digest": digest, "cast": cast, "odds": odds }),
        );
    }
}

/// It holds a `sim` of 300 battles and a `matrix`.
#[test]
fn a_study() {
    assert_eq!(Journal::open(&sample("armies.study")).unwrap().battles(), 300 + 640);
}
