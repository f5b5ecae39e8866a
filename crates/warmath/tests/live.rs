//! Every ruleset keeps the promises of the live-battle trait.

use serde_json::json;
use warmath::core::BattleId;
use warmath::core::live::{Live, StepLength};
use warmath::{Loaded, Subject, Warmath};

const ID: BattleId = BattleId { seed: 4, index: 9 };

/// Runs `check` on the starter of each ruleset that has live battles, and on a battle of it that has just begun.
fn for_each_ruleset(check: impl Fn(&Warmath, &Loaded, Box<dyn Live>)) {
    let warmath = Warmath::new();
    for rules in warmath.rule_names().filter(|it| !["rounds", "diku", "rom"].contains(it)) {
        println!("{rules}");
        let loaded =
            warmath.load(&Subject::text(warmath.ruleset(rules).unwrap().starter())).unwrap();
        check(&warmath, &loaded, loaded.start(ID, true).unwrap());
    }
}

fn lasting(time: f64) -> StepLength {
    StepLength::new(Some(time)).unwrap()
}

#[test]
fn left_alone_it_is_sims_battle_in_steps_of_any_length() {
    for_each_ruleset(|_, loaded, start| {
        let counted = loaded.prepare().unwrap().fight(ID).outcome;
        for length in [StepLength::default(), lasting(0.37), StepLength::TO_THE_END] {
            let mut battle = start.copy();
            while battle.outcome().is_none() {
                battle.step(length).unwrap();
            }
            assert_eq!(battle.outcome().unwrap(), counted);
            let hash = battle.hash();
            battle.step(length).unwrap();
            assert_eq!(battle.hash(), hash);
        }
    });
}

#[test]
fn a_copy_and_a_save_go_on_alike_and_tell_only_what_is_new() {
    for_each_ruleset(|warmath, _, mut battle| {
        battle.step(lasting(2.0)).unwrap();
        let twins = [battle.copy(), warmath.restore(&battle.save()).unwrap()];
        let (hash, units) = (battle.hash(), battle.units());
        battle.take_events();
        battle.step(StepLength::TO_THE_END).unwrap();
        let events = battle.take_events();
        assert!(!events.is_empty() && battle.take_events().is_empty());
        assert!(events.iter().all(|it| it["time"].is_number() && it["kind"].is_string()));
        for mut twin in twins {
            assert_eq!((twin.hash(), twin.time(), &twin.units()), (hash, 2.0, &units));
            twin.step(StepLength::TO_THE_END).unwrap();
            assert_eq!((twin.hash(), &twin.take_events()), (battle.hash(), &events));
        }
    });
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    for_each_ruleset(|warmath, _, mut battle| {
        let hash = battle.hash();
        for junk in [json!(7), json!("dance"), json!({ "attack": 9999, "move": [] })] {
            assert!(battle.order(0, &junk).is_err() && battle.act(&junk).is_err());
            assert!(battle.query(&junk).is_err());
        }
        for unit in [battle.units().len(), 1 << 16, usize::MAX] {
            for order in [json!("hold"), json!({ "attack": 0 }), json!({})] {
                assert!(battle.order(unit, &order).is_err());
            }
        }
        assert_eq!(battle.hash(), hash);
        let saved = battle.save();
        let [cut, foreign] =
            [&saved[..saved.len() - 1], b"hello"].map(|it| warmath.restore(it).err().unwrap());
        assert!(cut.message.contains("damaged"), "{cut}");
        assert_eq!(foreign.message, "this is not a saved battle");
    });
    assert!([-1.0, f64::NAN].iter().all(|&time| StepLength::new(Some(time)).is_err()));
}
