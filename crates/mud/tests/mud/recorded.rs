//! The tables and samples of `vectors.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use warmath_core::dice::Stream;
use warmath_core::{BattleId, Draw, Ending, Real};
use warmath_mud::book::{HitFigures, SkillId};
use warmath_mud::formulas::{kill_experience, loot_price, message_tier};
use warmath_mud::{Event, FighterId, Mud, Settings, Sink, State, Vital};

use crate::*;

fn pair(a: &Value, b: &Value) -> Value {
    json!({ "units": { "a": a, "b": b } })
}

fn dice() -> Stream {
    Stream::new(BattleId { seed: 1, index: 0 }, 0, 0)
}

/// The same mean and the same range.
#[track_caller]
fn assert_same_sample(ours: &[f64], theirs: &Value, what: &str) {
    assert_same_mean(ours, theirs, number(&theirs["n"]), what);
    let (min, max) = (number(&theirs["min"]), number(&theirs["max"]));
    let ours = [Real::lesser, Real::greater].map(|pick| ours.iter().copied().reduce(pick).unwrap());
    let slack = (max - min) * 0.005 + 1e-6;
    assert!((ours[0] - min).abs() <= slack && (ours[1] - max).abs() <= slack, "{what}: {ours:?}");
}

#[test]
fn fighters_are_built_as_the_mudlib_reads_them_back() {
    for setup in rows(&VECTORS["strikes"]["setups"]) {
        let Stage { world, a, b, .. } =
            Stage::with(pair(&setup["attacker"], &setup["defender"]), 1, ());
        let (book, attacker, defender) = (world.book(), &world[a], &world[b]);
        let named = setup["attack_skill"].as_str().map(|path| book.skill(path).unwrap());
        let skill = named.unwrap_or(attacker.gear.main.skill);
        let defenses = defender.gear.defenses.iter().map(|&(kind, value)| (&book[kind], value));
        let ours = json!({
            "attack_skill_level": attacker.skill_level(skill),
            "attack_skill_name": book[skill].path,
            "attacker_effective_level": attacker.effective_level(),
            "attacker_is_user": u8::from(attacker.is_player),
            "damage_type": named.is_none().then_some(&book[attacker.gear.main.damage_type]),
            "defender_ac": defender.gear.ac,
            "defender_defense": defenses.collect::<Value>(),
            "defender_dodge": defender.skill_level(SkillId::DODGE),
            "defender_effective_level": defender.effective_level(),
            "defender_evade": defender.skill_level(SkillId::EVADE),
            "defender_generic_defense": defender.skill_level(SkillId::DEFENSE),
            "defender_is_user": u8::from(defender.is_player),
            "defender_max_hp": defender.maximum(Vital::Hp),
        });
        assert_eq!(ours, setup["as_read_back"], "{}", setup["id"]);
    }
}

/// Undoes training, as the recording did before each trial.
fn reset_skills(stage: &mut Stage<impl Sink>, stored: &[(FighterId, String, f64)]) {
    stored.iter().for_each(|(id, path, level)| assert!(stage.world.set_skill(*id, path, *level)));
}

#[test]
fn strikes_hit_and_hurt_as_recorded() {
    const ROLLS: usize = 20_000;
    for setup in rows(&VECTORS["strikes"]["setups"]) {
        let mut stage = Stage::with(pair(&setup["attacker"], &setup["defender"]), 1, ());
        let (a, b, id) = (stage.a, stage.b, setup["id"].as_str().unwrap());
        let mut stored = Vec::new();
        for fighter in [a, b] {
            let skills = stage.world[fighter].skills.iter();
            stored.extend(
                skills.map(|(it, level)| (fighter, stage.world.book()[it].path.clone(), level)),
            );
        }
        let route = match setup["attack_skill"].as_str() {
            Some(skill) => stage.world.book_mut().enter_route(skill),
            None => HitFigures::melee(stage.world[a].gear.main.skill),
        };
        let hits = (0..ROLLS).filter(|_| {
            reset_skills(&mut stage, &stored);
            stage.world.hit_roll(a, b, route)
        });
        let recorded = (number(&setup["hit"]["hits"]), number(&setup["hit"]["n"]));
        assert_same_rate((hits.count(), ROLLS), recorded, id);
        if route.is_named {
            continue;
        }

        let (health, mut samples) = (stage.hp(b), [const { Vec::new() }; 3]);
        stage.world.engage(a, b);
        for _ in 0..5000 {
            reset_skills(&mut stage, &stored);
            stage.world.set_vital(b, Vital::Hp, health);
            stage.world.set_vital(a, Vital::Mp, 100.0);
            let threat = stage.world[b].enemies.of(a).unwrap();
            stage.strike(a, b);
            samples[0].push(stage.world[b].enemies.of(a).unwrap() - threat);
            samples[1].push(health - stage.hp(b));
            samples[2].push(100.0 - stage.world[a].vital(Vital::Mp));
        }
        for (sample, key) in samples.iter().zip(["dealt", "received", "mp_cost"]) {
            assert_same_sample(sample, &setup[key], &format!("{id} {key}"));
        }
    }
}

/// Each fighter's rounds and hits.
#[derive(Default)]
struct Counts(BTreeMap<FighterId, [f64; 2]>);

impl Sink for Counts {
    fn hear(&mut self, _: &State, event: Event) {
        match event {
            Event::RoundEnded { fighter, .. } => self.0.entry(fighter).or_default()[0] += 1.0,
            Event::Struck(blow) => self.0.entry(blow.attacker).or_default()[1] += 1.0,
            _ => {}
        }
    }
}

#[test]
fn live_duels_run_as_recorded() {
    for setup in rows(&VECTORS["duels"]["setups"]) {
        let book = Stage::with(pair(&setup["a"], &setup["b"]), 1, ()).world.book().clone();
        let (book, mut samples) = (std::sync::Arc::new(book), BTreeMap::<_, Vec<f64>>::new());
        for seed in 0..2000 {
            let mut world = World::new(book.clone(), seed, Counts::default());
            let room = world.add_room(Room::default());
            let both = ["a", "b"].map(|id| world.spawn(book.kind(id).unwrap(), room));
            // The recording did not control who swung first.
            world.engage(both[seed as usize % 2], both[1 - seed as usize % 2]);
            while both.iter().all(|&id| world[id].vital(Vital::Hp) > 0.0)
                && both.iter().any(|&id| world[id].vital(Vital::Mp) > 0.0)
            {
                assert!(world.step());
            }
            for (id, side) in both.into_iter().zip(["a", "b"]) {
                let [rounds, hits] = world.sink.0[&id];
                for (key, value) in
                    [("rounds", rounds), ("hits", hits), ("final_hp", world[id].vital(Vital::Hp))]
                {
                    samples.entry(format!("{side}_{key}")).or_default().push(value);
                }
            }
            // Its timers ran late, by the ratio of the recorded interval to the nominal one.
            let lateness = number(&setup["b_mean_round_interval_s"]) / 2.75;
            samples.entry("seconds".into()).or_default().push(world.now() * lateness);
        }
        for (key, sample) in samples {
            assert_same_mean(
                &sample,
                &setup[&key],
                number(&setup["n"]),
                &format!("{} {key}", setup["id"]),
            );
        }
    }
}

#[test]
fn simulated_duels_end_as_recorded() {
    for setup in rows(&VECTORS["duels"]["setups"]) {
        let mut document = pair(&setup["a"], &setup["b"]);
        document["sides"] = json!([{ "army": "a" }, { "army": "b" }]);
        let outcomes = outcomes(&Mud::new().skirmish(&document).unwrap(), 4000);
        for (key, ending) in [
            ("a_wins", Ending::Victory(0)),
            ("b_wins", Ending::Victory(1)),
            ("draws", Ending::Draw(Draw::Exhaustion)),
        ] {
            let ours = outcomes.iter().filter(|outcome| outcome.ending == ending).count();
            let theirs = (number(&setup[key]), number(&setup["n"]));
            assert_same_rate((ours, outcomes.len()), theirs, &format!("{} {key}", setup["id"]));
        }
    }
}

#[test]
fn damage_is_received_as_recorded() {
    for row in rows(&VECTORS["receive_damage"]) {
        let defender = json!({ "level": row["defender_level"], "defense": { "slashing": row["type_defense"] } });
        let Stage { mut world, a, b, .. } =
            Stage::with(pair(&json!({ "level": row["attacker_level"] }), &defender), 1, ());
        assert_eq!(world[b].vital(Vital::Hp), number(&row["hp_before"]));
        let slashing = world.book_mut().enter_word("slashing");
        assert_eq!(
            world.deliver(a, b, number(&row["damage_in"]), slashing),
            row["returned"],
            "{row}"
        );
        assert_eq!(world[b].vital(Vital::Hp), row["hp_after"], "{row}");
        assert_eq!(u8::from(world[b].killed_by.is_some()), row["killed_by_set"], "{row}");
        assert_eq!(u8::from(world[b].is_in_combat()), row["starts_combat"]);
        assert_eq!(u8::from(world.fighter(b).is_none()), row["dead_flag"]);
    }
}

#[test]
fn levels_cost_what_was_recorded() {
    for row in rows(&VECTORS["tnl"]) {
        assert_eq!(Settings::default().to_next_level(number(&row["level"])), row["tnl"], "{row}");
    }
}

#[test]
fn kills_earn_what_was_recorded() {
    const KILLS: usize = 40_000;
    let (settings, mut dice) = (Settings::default(), dice());
    for row in rows(&VECTORS["kill_xp"]) {
        let (killer, victim) = (number(&row["killer_level"]), number(&row["victim_level"]));
        let mut ours = BTreeMap::<String, usize>::new();
        for _ in 0..KILLS {
            *ours
                .entry(kill_experience(&settings, killer, victim, &mut dice).to_string())
                .or_default() += 1;
        }
        let theirs = row["histogram"].as_object().unwrap();
        let undrawn: Vec<_> = ours.keys().filter(|award| !theirs.contains_key(*award)).collect();
        assert_eq!(undrawn, if row["note"].is_null() { &[][..] } else { &["5883", "5943"][..] });
        let chi_squared = theirs.iter().map(|(award, count)| {
            let expected = ours[award] as f64 * number(&row["n"]) / KILLS as f64;
            (number(count) - expected) * (number(count) - expected) / expected / 1.1
        });
        let cells = theirs.len() as f64;
        assert!(
            chi_squared.sum::<f64>() < cells + 5.0 * (2.0 * cells).sqrt(),
            "{killer} on {victim}"
        );
    }
}

#[test]
fn conditions_are_labelled_as_recorded() {
    let Stage { mut world, a, .. } = Stage::new("");
    for (row, vital) in
        rows(&VECTORS["condition_labels"]).iter().flat_map(|row| Vital::ALL.map(|it| (row, it)))
    {
        world.set_maximum(a, vital, number(&row["max"]));
        world.set_vital(a, vital, number(&row["value"]));
        assert_eq!(world[a].condition(vital), row[vital.key()], "{row}");
    }
}

#[test]
fn message_tiers_have_the_recorded_bounds() {
    let mut bands = Vec::new();
    for row in rows(&VECTORS["message_tiers"]["bands"]) {
        bands.extend((bands.last() != Some(&&row["band"])).then_some(&row["band"]));
        let damage = number(&row["ceil_damage"]);
        assert_eq!([damage, damage - 0.99].map(message_tier), [bands.len() - 1; 2], "{row}");
    }
}

#[test]
fn skills_train_as_recorded() {
    let recorded = &VECTORS["skill_training"];
    let mut stage = Stage::new("units.a.kind = 'player'\nunits.b.level = 5");
    let (player, mob) = (stage.a, stage.b);
    let paths = ["combat", "combat.melee", "combat.melee.slashing"];
    let skills = paths.map(|path| stage.world.book_mut().enter_skill(path));
    let stored =
        |stage: &Stage| skills.map(|skill| stage.world[player].skills.stored(skill).unwrap());
    stage.world.use_skill(player, skills[2]);
    assert_eq!(json!(stored(&stage)), recorded["player_levels_after_first_use"]);
    assert_eq!(stage.count(|event| matches!(event, Event::SkillLearned { .. })), 1);

    let uses = number(&recorded["uses"]);
    let improvements = (0..uses as usize).filter(|_| {
        let before = stored(&stage);
        stage.world.use_skill(player, skills[2]);
        stored(&stage) != before
    });
    assert_same_rate(
        (improvements.count(), uses as usize),
        (number(&recorded["improvements"]), uses),
        "uses",
    );
    for (path, level) in paths.into_iter().zip(stored(&stage)) {
        assert!((level - 1.0 - number(&recorded["gain"][path])).abs() < 3.0, "{path}: {level}");
    }
    let rises = stored(&stage).iter().map(|level| *level as usize - 1).sum::<usize>();
    assert_eq!(stage.count(|event| matches!(event, Event::SkillRose { .. })), rises);

    (0..1000).for_each(|_| stage.world.use_skill(mob, skills[2]));
    assert_eq!(
        stage.world[mob].skills.iter().count(),
        recorded["npc_skills_after_1000_uses"].as_object().unwrap().len()
    );
    assert_eq!(stage.world[mob].skill_rating(skills[2]), recorded["npc_level_5_query_skill"]);
    stage.world.add_skill(mob, paths[2], 20.0);
    stage.world.set_level(mob, 5.0);
    assert_eq!(stage.world[mob].skill_level(skills[2]), recorded["npc_skill_20_after_set_level"]);
}

#[test]
fn vitals_regenerate_as_recorded() {
    let recorded = &VECTORS["regeneration"];
    let start = json!({ "hp": recorded["start"][0], "sp": recorded["start"][1], "mp": recorded["start"][2] });
    let mut document = pair(&start, &start);
    document["units"]["a"]["race"] = "human".into();
    let Stage { mut world, a, b, .. } = Stage::with(document, 1, ());
    let mut changes = Vec::new();
    for beat in 1..=30 {
        let before = world[a].vitals;
        [a, b].into_iter().for_each(|id| world.heartbeat(id));
        let [hp, sp, mp] = world[a].vitals.map(|pool| pool.current);
        changes.extend(
            (world[a].vitals != before)
                .then(|| json!({ "hp": hp, "sp": sp, "mp": mp, "heartbeat": beat })),
        );
    }
    assert_eq!(json!(changes), recorded["human"]);
    assert_eq!(world[b].vital(Vital::Hp), recorded["no_race_module_hp_after_30"]);
    world.engage(a, b);
    (0..30).for_each(|_| world.heartbeat(a));
    assert_eq!(world[a].vital(Vital::Hp), recorded["human_hp_after_30_more_in_combat"]);
}

#[test]
fn natural_rolls_are_as_recorded() {
    for row in rows(&VECTORS["natural_roll"]) {
        let unit = json!({ "level": row["level"], "damage": row["damage_setting"] });
        let (stage, mut dice) = (Stage::with(pair(&unit, &unit), 1, ()), dice());
        let rolls: Vec<_> = (0..20_000)
            .map(|_| stage.world[stage.a].natural_roll(&stage.world.book().settings, &mut dice))
            .collect();
        assert_same_sample(&rolls, &row["stats"], "natural roll");
    }
}

#[test]
fn loot_is_priced_as_recorded() {
    let (settings, mut dice) = (Settings::default(), dice());
    for row in rows(&VECTORS["autovalue_price"]) {
        let prices = (0..3000).map(|_| loot_price(&settings, number(&row["level"]), &mut dice));
        let every = number(&row["min"]) as u32..=number(&row["max"]) as u32;
        assert_eq!(prices.collect::<BTreeSet<_>>(), every.collect());
    }
}

#[test]
fn hearts_beat_at_the_recorded_interval() {
    let mut stage = Stage::new("units.a.kind = 'player'");
    for interval in rows(&VECTORS["heartbeat_intervals_s"]) {
        let before = stage.world.now();
        stage.world.sink.clear();
        while stage.world.sink.is_empty() {
            stage.world.step();
        }
        assert_eq!(stage.world.sink, [Event::FullVitals { fighter: stage.a }]);
        // The recorded timers ran a little late.
        assert_eq!(stage.world.now() - before, number(interval).floor());
    }
}
