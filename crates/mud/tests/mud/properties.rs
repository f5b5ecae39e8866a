//! What holds for any valid scenario and any commands, and the stored samples.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use warmath_core::{BattleId, Ruleset};
use warmath_mud::events::gmcp;
use warmath_mud::events::prose::Narration;
use warmath_mud::fighter::Life;
use warmath_mud::sim::Battle;
use warmath_mud::{Axis, Command, State};

use crate::*;

fn unit() -> impl Strategy<Value = Value> {
    let traits = vec![
        json!({ "kind": "player" }),
        json!({ "level": [1, 6] }),
        json!({ "level_mod": -0.5, "xp": 99 }),
        json!({ "max_hp": 26_500_000 }),
        json!({ "hp": 3, "mp": 2 }),
        json!({ "attack_speed": 0 }),
        json!({ "weapon": "rusty_sword", "off_hand": "dagger" }),
        json!({ "armor": ["leather_jerkin", { "slot": "feet", "ac": -3, "defense": { "piercing": -50 } }] }),
        json!({ "abilities": ["rage", "motes", "howl", "leech"] }),
        json!({ "skills": { "combat.melee.piercing": 30, "combat.defense.dodge": 60 } }),
        json!({ "boons": [{ "class": "vital", "type": "max_hp", "amount": 50, "duration": 10 }] }),
        json!({ "abilities": ["mend", "hymn", "venom"] }),
        json!({ "flee_below": 60 }),
        json!({ "proc_chance": 60, "procs": [{ "severity": "brutal", "cooldown": 4 }] }),
        json!({ "race": "human", "carries": ["bread", "maul"] }),
        json!({ "loot": [{ "item": ["pelt", "maul"] }], "coins": { "gold": { "count": 2000 } } }),
    ];
    subsequence(traits, 0..6)
        .prop_map(|traits| traits.iter().flat_map(|it| it.as_object().unwrap().clone()).collect())
}

prop_compose! {
    fn definitions()(
        units in [unit(), unit(), unit()],
        preset in select(&["oxidus", "new-mud"][..]),
        threat in select(&["received", "dealt"][..]),
        revision in select(&["11df6031", "1d68ba26"][..]),
        shares: bool,
    ) -> Value {
        json!({
            "settings": {
                "preset": preset, "threat": threat, "revision": revision, "share_experience": shares,
                "flee_chance": 70, "time_limit": 400,
            },
            "units": { "a": units[0], "b": units[1], "c": units[2] },
            "abilities": {
                "rage": { "cost": { "hp": 3 }, "wind_up": 0, "cooldown": 0, "effect": { "flat": 2 } },
                "mend": { "cost": { "sp": 30 }, "effect": { "heal": 5, "over_time": { "heal": 2 } } },
                "hymn": { "target": "party", "effect": { "boons": [{ "class": "skill", "type": "combat", "amount": 2, "duration": 9 }] } },
                "venom": { "effect": { "always_hits": true, "over_time": { "damage": 4, "duration": 30 } } },
            },
        })
    }
}

prop_compose! {
    fn scenario()(
        mut document in definitions(),
        armies in prop::collection::vec((1..4, 0..3, select(&["spread", "focus-fire"][..])), 2..4),
        series in prop::option::weighted(0.3, (0..300, 1..3, prop::option::of(0..=100))),
    ) -> Value {
        let side = |((count, more, tactics), unit)| json!({ "army": format!("{count} {unit}, {more} c"), "tactics": tactics });
        let is_pair = armies.len() == 2;
        document["sides"] = armies.into_iter().zip(["a", "b", "c"]).map(side).collect();
        if let Some((rest, pack, until)) = series.filter(|_| is_pair) {
            document["sides"][1]["series"] = json!({ "rest": rest, "pack": pack, "until": until });
        }
        document
    }
}

/// Checks each event as a host would meet it.
#[derive(Clone, Default)]
struct Watchdog {
    dead: BTreeSet<FighterId>,
}

impl Sink for Watchdog {
    fn hear(&mut self, state: &State, event: Event) {
        match event {
            Event::Died { fighter, .. } => assert!(self.dead.insert(fighter), "it died twice"),
            Event::Revived { fighter } => assert!(self.dead.remove(&fighter)),
            Event::Struck(blow) => {
                assert!(!self.dead.contains(&blow.attacker) && !self.dead.contains(&blow.defender))
            }
            _ => {}
        }
        for pool in state.fighters().filter(|it| it.life == Life::Alive).map(|it| it.vitals[0]) {
            assert!(pool.current <= pool.base && (pool.current >= 0.0 || pool.current == -1.0));
        }
        assert!(
            Narration::of(state, event)
                .is_none_or(|it| !it.render(state, None).contains(['{', '|']))
        );
        assert_eq!(
            gmcp::messages(state, event).is_empty(),
            gmcp::recipient(state, event).is_none()
        );
    }
}

fn command(
    stage: &Stage<Watchdog>,
    actor: FighterId,
    other: FighterId,
    (verb, pick): (u8, usize),
) -> Command {
    let abilities = ["rage", "motes", "howl", "leech", "mend", "hymn", "venom"]
        .map(|id| stage.world.book().ability(id).unwrap());
    let corpses = stage.world.fighter(actor).map(|it| &stage.world.room(it.room).corpses);
    let from = corpses.and_then(|corpses| corpses.get(pick)).map(|corpse| corpse.id);
    match verb {
        0..4 => Command::Attack(other),
        4 | 5 => Command::Use { ability: abilities[pick], target: (verb == 4).then_some(other) },
        6 => Command::Walk {
            to: if pick == 0 { stage.elsewhere } else { stage.room },
            axis: Axis::UpDown,
        },
        7 => Command::Equip(pick),
        8 => Command::Unequip(pick),
        9 => Command::Take { from, thing: 0 },
        10 => Command::TakeCoins { from },
        11 => Command::Drop(pick),
        12 => Command::Eat(pick),
        13 => Command::Stop,
        14 => Command::Flee,
        15 => Command::Give { thing: pick, to: other },
        16 | 17 => {
            Command::Use { ability: abilities[3 + pick], target: (verb == 16).then_some(other) }
        }
        _ => Command::Revive,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_battle_ends_soundly_and_is_the_one_told(document in scenario()) {
        let scenario = Mud::new().prepare(&document).unwrap();
        let outcome = outcomes(&*scenario, 2).remove(1);
        let fight = scenario.fight(BattleId { seed: 1, index: 1 });
        prop_assert_eq!(&fight.outcome, &outcome);
        prop_assert_eq!(&outcomes(&*Mud::new().unpack(&scenario.pack()).unwrap(), 2)[1], &outcome);
        prop_assert!(outcome.metrics.iter().flatten().all(|value| value.is_finite()));
        prop_assert!(outcome.stratum < scenario.cast().strata.len().max(1));
        let mut fallen = 0;
        for (group, losses) in scenario.cast().groups.iter().zip(&outcome.groups) {
            prop_assert!((0.0..=f64::from(losses.survivors)).contains(&losses.health));
            let may_flee = document["units"][&group.id]["flee_below"].is_number();
            prop_assert!(losses.survivors == 0 || may_flee || !matches!(outcome.ending, Ending::Victory(side) if side != group.side));
            fallen += group.count - losses.survivors;
        }
        prop_assert_eq!(fight.log.iter().filter(|line| line.kind == "death").count(), fallen as usize);
        let hit = scenario.hit(&warmath_core::HitQuery { defender: 2, ..Default::default() }).unwrap();
        prop_assert!(hit.damage.min >= 0.0 && hit.damage.max.is_finite());
    }

    #[test]
    fn a_battle_restored_at_every_step_matches_its_twin(document in scenario()) {
        let scenario = Mud::new().skirmish(&document).unwrap();
        let mut battle = scenario.battle(BattleId { seed: 2, index: 0 });
        let mut twin = battle.clone();
        for _ in 0..40 {
            twin = Battle::restore(&scenario, &twin.save()).unwrap();
            prop_assert_eq!(battle.step(), twin.step());
        }
        while battle.step() | twin.step() {}
        prop_assert_eq!((battle.hash(), battle.outcome().unwrap()), (twin.hash(), twin.outcome().unwrap()));
    }

    #[test]
    fn a_world_restored_after_every_command_matches_its_twin(
        document in definitions(),
        script in prop::collection::vec((0..4usize, 0..4usize, (0..19u8, 0..4usize), 0.0..12.0), 30),
    ) {
        let mut stage = Stage::with(document, 1, Watchdog::default());
        let fighters = [stage.a, stage.b, stage.spawn("c"), stage.spawn("novice")];
        stage.world.set_escapes(stage.room, vec![(stage.elsewhere, Axis::UpDown)]);
        fighters[..2].iter().for_each(|&id| stage.world.set_party(id, 1));
        let mut twin = World::restore(&stage.world.save(), ()).unwrap();
        for (actor, other, verb, wait) in script {
            let (actor, before) = (fighters[actor], twin.hash());
            let command = command(&stage, actor, fighters[other], verb);
            let result = twin.command(actor, command);
            prop_assert_eq!(stage.world.command(actor, command), result);
            prop_assert!(result.is_ok() || twin.hash() == before, "a refusal changed something");
            twin = World::restore(&twin.save(), ()).unwrap();
            stage.world.run_until(twin.now() + wait);
            twin.run_until(twin.now() + wait);
        }
        prop_assert_eq!(stage.world.hash(), twin.hash());
    }
}

#[test]
fn a_batch_gives_the_outcomes_of_its_battles_played_alone() {
    // Skills that rise in the fight or just after it, an off hand, and mobs that gain levels.
    for unit in [
        "kind = 'player', skills = { 'combat.melee.unarmed' = 1.97, 'combat.defense.dodge' = 2.9 }",
        "kind = 'player', weapon = 'dagger', off_hand = 'dagger'",
        "xp = 99, skills = { 'combat.melee.unarmed' = 4.6, 'combat.defense.dodge' = 3.95 }",
    ] {
        for sides in [
            "{ army = '2 a' }, { army = '2 a' }",
            "{ army = 'level 3 a' }, { army = '9 a', series = {} }",
        ] {
            let scenario = skirmish(&format!(
                "settings.preset = 'new-mud'\nunits.a = {{ {unit} }}\nsides = [{sides}]"
            ));
            for (index, outcome) in (0..).zip(outcomes(&scenario, 40)) {
                let mut battle = scenario.battle(BattleId { seed: 1, index });
                while battle.step() {}
                assert_eq!(battle.outcome().unwrap(), outcome, "{unit}, battle {index}");
            }
        }
    }
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_stored_samples_open_and_play_on() {
    let stage = Stage::with(document("units.a.base = 'knight'\nunits.b.base = 'bandit'"), 7, ());
    let mut world = World::restore(&sample("world-v1.save"), ()).unwrap();
    assert!(world.now() == 10.0 && world[stage.a].is_in_combat());
    world.run_until(100.0);
    assert!(world.fighter(stage.b).is_none() && world[stage.a].xp > 0);

    let fresh = skirmish("sides = [{ army = 'knight' }, { army = '2 level 3 bandits' }]");
    let unpacked = Mud::new().unpack(&sample("scenario-v1.save")).unwrap();
    // It keeps the figures that it was packed with, and parties have gained some since.
    let mut expected = outcomes(&fresh, 3);
    for outcome in &mut expected {
        let mut keys = fresh.cast().metrics.iter().map(|metric| &*metric.key);
        outcome
            .metrics
            .retain(|_| !matches!(keys.next(), Some("any_death_chance" | "wipe_chance")));
    }
    assert_eq!(outcomes(&*unpacked, 3), expected);

    let mut battle = Battle::restore(&fresh, &sample("battle-v1.save")).unwrap();
    while battle.step() {}
    assert_eq!(battle.outcome().unwrap(), outcomes(&fresh, 1)[0]);
}
