//! Each file in `samples/` was saved by the release that its folder names, and the JSON beside it is what
//! that release showed of it. Neither is ever rewritten.

use std::path::PathBuf;

use serde_json::{Value, json};
use warmath::core::BattleId;
use warmath::{Warmath, wc3};

/// Figures that a fix to the rules has rightly changed: the place, and its value now as JSON.
const CORRECTED: &[(&str, &str)] = &[];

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
    let then = serde_json::from_slice(&sample(&format!("{name}.json"))).unwrap();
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
    for (name, rules) in [("terrain.pack", "openrealm"), ("terrain.pack", "wc3")] {
        let ruleset = Warmath::new().ruleset(rules).unwrap();
        let migrated = ruleset.unpack(&sample(name)).unwrap();
        assert_shows(name, &json!({ "cast": migrated.cast() }));
        assert!(migrated.warnings().iter().any(|it| it.message.contains("another engine")));
        let (first, packed_again) =
            (BattleId { seed: 1, index: 0 }, ruleset.unpack(&migrated.pack()).unwrap());
        assert_eq!(packed_again.fight(first).outcome, migrated.fight(first).outcome);
    }
}
