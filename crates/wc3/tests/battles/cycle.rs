//! Targets, range and the attack cycle (W37 to W58).

use serde_json::{Value, json};
use warmath_wc3::Profile::{OpenRealm, Retail};
use warmath_wc3::{Command, Profile, Status, UnitId, What};

use crate::BOTH;
use crate::lab::{Lab, Run, armed, assert_close, attack, dummy, point};

fn soldier() -> Value {
    armed(json!({}), json!({}))
}

fn bystander() -> Value {
    dummy(json!({}))
}

fn guarding(profile: Profile) -> Lab {
    Lab::new(profile).side(0, json!({ "tactics": "guard" }))
}

fn target_of(run: &Run, id: u16) -> Option<u16> {
    run.unit(id).target().map(|target| target.0)
}

fn tower(weapon: Value) -> Value {
    armed(weapon, json!({ "speed": 0, "counts_as": "structure", "footprint": [4, 4] }))
}

#[test]
fn w38_masks_tell_ground_from_air() {
    for profile in BOTH {
        for (targets, victim) in [(json!("ground"), 1), (json!(4), 2)] {
            let lab = Lab::new(profile).put(
                0,
                armed(json!({ "targets": targets }), json!({})),
                [0.0, 0.0],
            );
            let mut run = lab
                .put(1, bystander(), [50.0, 0.0])
                .put(1, dummy(json!({ "flies": true })), [40.0, 0.0])
                .start();
            assert!(run.refuses(0, attack(3 - victim)));
            assert_eq!(run.advance(1.0).harm_by(0), [(victim, 100.0)]);
        }
    }
}

#[test]
fn w38_a_target_that_turns_invulnerable_in_the_wind_up_is_dropped() {
    for profile in BOTH {
        let mut run = Lab::new(profile)
            .put(0, soldier(), [0.0, 0.0])
            .put(1, bystander(), [50.0, 0.0])
            .start();
        run.order(0, attack(1))
            .advance(0.2)
            .order(1, Command::Afflict { status: Status::INVULNERABLE, seconds: 5.0 })
            .advance(2.0);
        assert_eq!(
            (run.swings_of(0).len(), run.hits_by(0).len(), target_of(&run, 0)),
            (1, 0, None)
        );
    }
}

#[test]
fn w38_an_ensnared_flyer_counts_as_ground() {
    for profile in BOTH {
        let mut run = Lab::new(profile)
            .put(0, soldier(), [0.0, 0.0])
            .put(1, dummy(json!({ "flies": true })), [50.0, 0.0])
            .start();
        assert!(run.advance(2.0).hits_by(0).is_empty());
        assert!(
            !run.order(1, Command::Afflict { status: Status::ENSNARED, seconds: 2.0 })
                .advance(2.0)
                .hits_by(0)
                .is_empty()
        );
    }
}

#[test]
fn w39_the_second_weapon_serves_where_the_first_cannot_and_shares_its_cooldown() {
    for profile in BOTH {
        let both = armed(
            json!({}),
            json!({ "weapon2": { "damage": 7, "targets": "air,ground", "cooldown": 1, "range": 300 } }),
        );
        let lab = Lab::new(profile).put(0, both, [0.0, 0.0]).put(1, bystander(), [50.0, 0.0]).put(
            1,
            dummy(json!({ "flies": true })),
            [250.0, 0.0],
        );
        let mut run = lab.start();
        run.order(0, attack(1)).advance(0.5).order(0, attack(2)).advance(1.0);
        assert_eq!(run.harm_by(0), [(1, 100.0), (2, 7.0)]);
        assert_close(run.swings_of(0)[1], 1.0);
    }
}

#[test]
fn w40_range_to_a_building_runs_to_its_footprint() {
    for profile in BOTH {
        for (x, is_hit) in [(163.0, true), (165.0, false)] {
            let building =
                dummy(json!({ "counts_as": "structure", "footprint": [4, 4], "collision": 200 }));
            let mut run =
                Lab::new(profile).put(0, soldier(), [0.0, 60.0]).put(1, building, [x, 0.0]).start();
            assert_eq!(!run.advance(1.0).hits_by(0).is_empty(), is_hit);
        }
    }
}

#[test]
fn w41_artillery_backs_out_of_its_minimum_range_and_fires() {
    for profile in BOTH {
        let mortar = armed(
            json!({ "class": "artillery", "range": 1000, "full_area": 25 }),
            json!({ "min_range": 250 }),
        );
        let mut run =
            guarding(profile).put(0, mortar, [0.0, 0.0]).put(1, bystander(), [100.0, 0.0]).start();
        run.order(0, attack(1)).advance(2.0);
        assert!(
            (-152.0..-150.0).contains(&run.unit(0).position().x) && run.unit(0).position().y == 0.0
        );
        assert_eq!(run.harm_by(0), [(1, 100.0)]);
    }
}

#[test]
fn w42_a_tower_neither_acquires_nor_keeps_a_target_out_of_range() {
    for profile in BOTH {
        let lab = Lab::new(profile).put(
            0,
            tower(json!({ "class": "instant", "range": 500 })),
            [0.0, 0.0],
        );
        let mut run = lab.put(1, bystander(), [600.0, 0.0]).start();
        assert_eq!(target_of(run.advance(2.0), 0), None);
        assert_eq!(target_of(run.order(0, attack(1)).advance(0.1), 0), None);
        assert_eq!(
            target_of(run.order(1, Command::Move(point(400.0, 0.0))).advance(2.0), 0),
            Some(1)
        );
        assert_eq!(target_of(run.order(1, Command::Move(point(900.0, 0.0))).advance(3.0), 0), None);
    }
}

#[test]
fn w43_only_openrealm_shortens_an_ensnared_units_range() {
    for (profile, range) in [(Retail, 500.0), (OpenRealm, 128.0)] {
        let lab = Lab::new(profile).put(0, json!("archer"), [0.0, 0.0]).put(
            1,
            json!("raider"),
            [400.0, 0.0],
        );
        let mut run = lab.start();
        run.order(
            1,
            Command::Invoke {
                ability: "Aens".into(),
                level: 1,
                at: warmath_wc3::Aimed::Unit(UnitId(0)),
            },
        )
        .advance(1.0);
        assert_eq!(run.unit(0).range_against(run.unit(1)), Some(range));
    }
}

#[test]
fn w44_destructables_answer_to_their_own_category() {
    for profile in BOTH {
        for (category, targets, by_click, by_order) in [
            ("debris", "ground,debris", true, true),
            ("debris", "ground", false, false),
            ("tree", "ground", false, true),
            ("tree", "ground,tree", false, true),
            ("wall", "ground", false, false),
            ("wall", "ground,wall", false, true),
            ("bridge", "ground,bridge", false, true),
            ("decoration", "ground,decoration", false, true),
        ] {
            let field = json!({ "destructables": { "thing": { "hp": 5000, "counts_as": category, "footprint": [2, 2] } }, "field": { "obstacles": [{ "kind": "thing", "at": [300, 0] }] } });
            let lab = guarding(profile)
                .with(field)
                .put(0, armed(json!({ "targets": targets }), json!({})), [0.0, 0.0])
                .put(1, bystander(), [9000.0, 0.0]);
            assert!(
                lab.start().advance(3.0).hits_by(0).is_empty(),
                "nobody attacks {category} unbidden"
            );
            assert_eq!(
                !lab.start().order(0, Command::Smart(UnitId(2))).advance(3.0).hits_by(0).is_empty(),
                by_click,
                "{category}"
            );
            let mut run = lab.start();
            assert_eq!(
                !run.refuses(0, attack(2)) && !run.advance(3.0).hits_by(0).is_empty(),
                by_order,
                "{category}"
            );
        }
    }
}

#[test]
fn w45_idle_units_acquire_buildings_and_workers_do_not_scan() {
    for profile in BOTH {
        let lab = guarding(profile).put(0, soldier(), [0.0, 0.0]).put(
            0,
            armed(json!({}), json!({ "counts_as": "worker" })),
            [0.0, 99.0],
        );
        let mut run = lab
            .put(1, dummy(json!({ "counts_as": "structure", "footprint": [4, 4] })), [400.0, 0.0])
            .start();
        run.advance(0.51);
        assert_eq!((target_of(&run, 0), target_of(&run, 1)), (Some(2), None));
    }
}

#[test]
fn w45_an_openrealm_tower_scans_only_as_far_as_its_first_weapon() {
    for (profile, target) in [(Retail, Some(1)), (OpenRealm, None)] {
        let mut both = tower(json!({ "range": 200 }));
        both["weapon2"] = json!({ "targets": "air", "range": 700 });
        let mut run = Lab::new(profile)
            .put(0, both, [0.0, 0.0])
            .put(1, dummy(json!({ "flies": true })), [500.0, 0.0])
            .start();
        assert_eq!(target_of(run.advance(0.51), 0), target);
    }
}

#[test]
fn w46_retail_ranks_candidates_and_openrealm_takes_the_nearest() {
    let pacifist = |fields| armed(json!({ "range": 2 }), fields);
    for (lesser, better) in [
        (bystander(), pacifist(json!({}))),
        (pacifist(json!({ "defense": "fort" })), pacifist(json!({ "speed": 0 }))),
        (pacifist(json!({ "speed": 0 })), armed(json!({ "targets": "air" }), json!({}))),
        (armed(json!({ "targets": "air" }), json!({})), pacifist(json!({}))),
        (pacifist(json!({})), pacifist(json!({ "hero": {} }))),
    ] {
        for (profile, choice) in [(Retail, 2), (OpenRealm, 1)] {
            let lab = guarding(profile).put(
                0,
                armed(json!({ "range": 900 }), json!({ "hero": {} })),
                [0.0, 0.0],
            );
            let mut run = lab
                .put(1, lesser.clone(), [300.0, 0.0])
                .put(1, better.clone(), [0.0, 400.0])
                .start();
            assert_eq!(target_of(run.advance(0.51), 0), Some(choice), "{better}");
        }
    }
}

#[test]
fn w46_an_attacker_comes_before_a_nearer_bystander_and_ties_go_to_the_smaller_y() {
    let lab = Lab::new(Retail).put(0, armed(json!({ "range": 900 }), json!({})), [0.0, 0.0]);
    let archer = |range| armed(json!({ "range": range }), json!({}));
    let mut run = lab.put(1, archer(2), [0.0, 300.0]).put(1, archer(2), [0.0, -300.0]).start();
    assert_eq!(target_of(run.advance(0.51), 0), Some(2));
    let lab = Lab::new(Retail).put(0, archer(900), [0.0, 0.0]).put(1, archer(2), [100.0, 0.0]).put(
        1,
        archer(900),
        [500.0, 0.0],
    );
    assert_eq!(target_of(lab.start().order(2, attack(0)).advance(0.51), 0), Some(2));
}

#[test]
fn w47_a_high_creep_goes_for_the_weak_and_any_creep_goes_home() {
    for (level, choice) in [(6, 1), (7, 2)] {
        let lab = guarding(Retail).side(0, json!({ "creeps": true })).put(
            0,
            armed(json!({ "range": 900, "damage": 1 }), json!({ "level": level })),
            [0.0, 0.0],
        );
        let mut run = lab
            .put(1, soldier(), [300.0, 0.0])
            .put(1, armed(json!({}), json!({ "hp": 90 })), [0.0, 400.0])
            .start();
        assert_eq!(target_of(run.advance(0.51), 0), Some(choice));
    }
    let lab = guarding(Retail).side(0, json!({ "creeps": true })).put(
        0,
        armed(json!({}), json!({ "acquire": 500 })),
        [0.0, 0.0],
    );
    let mut run = lab.put(1, bystander(), [300.0, 0.0]).start();
    assert!(
        run.order(1, Command::Move(point(9000.0, 0.0))).advance(3.0).unit(0).position().x > 600.0
    );
    assert!(run.advance(16.0).unit(0).position().length() < 2.0);
}

#[test]
fn w48_only_retail_switches_to_a_better_target() {
    for (profile, choice) in [(Retail, 2), (OpenRealm, 1)] {
        let lab = guarding(profile).put(0, soldier(), [0.0, 0.0]).put(1, bystander(), [50.0, 0.0]);
        let mut run = lab
            .enter(1, armed(json!({ "range": 2 }), json!({})), json!({ "at": [0, 80], "start": 3 }))
            .start();
        assert_eq!(target_of(run.advance(2.9), 0), Some(1));
        assert_eq!(target_of(run.advance(1.2), 0), Some(choice));
    }
}

#[test]
fn w48_after_a_kill_it_finishes_its_backswing_and_scans() {
    let lab = guarding(Retail).put(0, armed(json!({ "cooldown": 2 }), json!({})), [0.0, 0.0]).put(
        1,
        dummy(json!({ "hp": 1 })),
        [50.0, 0.0],
    );
    let mut run = lab.put(1, bystander(), [400.0, 0.0]).start();
    run.order(0, attack(1)).advance(1.0);
    assert_close(run.times(|what| matches!(what, What::Walk { unit: UnitId(0), .. }))[0], 0.61);
}

#[test]
fn w49_only_retail_is_slow_to_react() {
    let delays =
        |profile| -> Vec<f64> {
            let lab = Lab::new(profile)
                .with(json!({ "settings": { "reaction_delay": 0.25 } }))
                .put(1, bystander(), [50.0, 0.0]);
            let mut run = (0..40).fold(lab, |lab, _| lab.put(0, soldier(), [0.0, 0.0])).start();
            (0..40).for_each(|id| _ = run.order(id, attack(40)));
            run.advance(0.9).times(|what| matches!(what, What::Swing { .. }))
        };
    let retail = delays(Retail);
    assert!(retail.len() == 40 && retail[0] < 0.03 && (0.22..0.2502).contains(&retail[39]));
    assert!(delays(OpenRealm).iter().all(|&delay| delay < 0.001));
}

#[test]
fn w50_a_victim_retaliates_and_in_retail_the_call_is_passed_on() {
    for (profile, answering) in [(Retail, 3), (OpenRealm, 1)] {
        let idle = || armed(json!({}), json!({ "acquire": 100 }));
        let lab = [0.0, -700.0, -1400.0, -2300.0]
            .into_iter()
            .fold(guarding(profile), |lab, x| lab.put(0, idle(), [x, 0.0]));
        let mut run = lab
            .put(1, armed(json!({ "class": "instant", "range": 1500 }), json!({})), [1200.0, 0.0])
            .start();
        run.order(4, attack(0)).advance(0.35);
        assert_eq!(
            (0..4).map(|id| target_of(&run, id) == Some(4)).collect::<Vec<_>>(),
            (0..4).map(|id| id < answering).collect::<Vec<_>>()
        );
    }
}

#[test]
fn w52_facing_holds_up_only_a_mobile_retail_unit() {
    for (profile, speed, delay) in [(Retail, 270, 0.15), (Retail, 0, 0.0), (OpenRealm, 270, 0.0)] {
        let mut run = Lab::new(profile)
            .put(0, armed(json!({}), json!({ "speed": speed })), [0.0, 0.0])
            .put(1, bystander(), [-50.0, 0.0])
            .start();
        assert_close(run.order(0, attack(1)).advance(1.0).swings_of(0)[0], delay);
    }
}

#[test]
fn w53_swings_are_never_closer_than_a_fiftieth_and_a_repeated_order_changes_nothing() {
    let lab = |weapon| {
        Lab::new(Retail).put(0, armed(weapon, json!({})), [0.0, 0.0]).put(
            1,
            bystander(),
            [50.0, 0.0],
        )
    };
    assert_eq!(
        lab(json!({ "cooldown": 0 })).start().order(0, attack(1)).advance(1.0).hits_by(0).len(),
        50
    );
    let mut run = lab(json!({})).start();
    (0..10).for_each(|_| _ = run.order(0, attack(1)).advance(0.1));
    assert_close(run.hits_by(0)[0].time, 0.3);
}

#[test]
fn w54_retail_caps_the_damage_point_and_openrealm_waits_for_the_backswing() {
    for (profile, hit, next) in [(Retail, 0.99, 1.0), (OpenRealm, 1.5, 1.8)] {
        let mut run = Lab::new(profile)
            .put(0, armed(json!({ "damage_point": 1.5 }), json!({})), [0.0, 0.0])
            .put(1, bystander(), [50.0, 0.0])
            .start();
        run.order(0, attack(1)).advance(2.0);
        assert_close(run.hits_by(0)[0].time, hit);
        assert_close(run.swings_of(0)[1], next);
    }
}

/// The target runs from the edge of range for the 0.3 s of a wind-up, getting 81 further off.
fn flight_from_swing(profile: Profile, buffer: u32) -> Run {
    let lab = guarding(profile).side(1, json!({ "facing": 0 })).put(
        0,
        armed(json!({ "range_buffer": buffer }), json!({})),
        [0.0, 0.0],
    );
    let mut run = lab.put(1, bystander(), [100.0, 0.0]).start();
    run.order(0, attack(1)).advance(0.001).order(1, Command::Move(point(200.0, 0.0))).advance(0.4);
    run
}

#[test]
fn w55_a_swing_lands_within_the_buffer_and_is_spent_beyond_it() {
    assert_eq!(flight_from_swing(Retail, 90).hits_by(0).len(), 1);
    let mut run = flight_from_swing(Retail, 70);
    assert!(run.hits_by(0).is_empty());
    assert_close(run.advance(1.0).swings_of(0)[1], 1.0);
}

#[test]
fn w56_the_buffer_lets_an_openrealm_unit_rest_but_never_adds_reach() {
    let mut run = flight_from_swing(OpenRealm, 250);
    assert!(run.advance(0.55).hits_by(0).is_empty() && run.unit(0).position().x == 0.0);
    assert!(run.advance(1.0).unit(0).position().x >= 100.0 && run.hits_by(0).len() == 1);
    assert!(flight_from_swing(OpenRealm, 10).advance(0.3).unit(0).position().x > 0.0);
}

#[test]
fn w57_only_retail_refunds_a_broken_swing() {
    for (profile, next) in [(Retail, 0.2), (OpenRealm, 1.0)] {
        let lab = Lab::new(profile)
            .put(0, soldier(), [0.0, 0.0])
            .put(1, bystander(), [50.0, 0.0])
            .put(1, bystander(), [60.0, 0.0]);
        let mut run = lab.start();
        assert_close(
            run.order(0, attack(1)).advance(0.2).order(0, attack(2)).advance(1.0).swings_of(0)[1],
            next,
        );
        assert_close(
            lab.start()
                .order(0, attack(1))
                .advance(0.4)
                .order(0, attack(2))
                .advance(1.0)
                .swings_of(0)[1],
            1.0,
        );
    }
}

#[test]
fn w58_only_retail_hits_a_runner_of_equal_speed() {
    for (profile, is_hit) in [(Retail, true), (OpenRealm, false)] {
        let lab = guarding(profile).side(1, json!({ "facing": 0 })).put(0, soldier(), [0.0, 0.0]);
        let mut run = lab.put(1, bystander(), [160.0, 0.0]).start();
        run.order(1, Command::Move(point(9000.0, 0.0))).order(0, attack(1)).advance(5.0);
        assert_eq!(!run.hits_by(0).is_empty(), is_hit);
    }
}

#[test]
fn w45_only_in_openrealm_does_an_idle_mortar_team_back_away_and_fire() {
    for (profile, fires) in [(Retail, false), (OpenRealm, true)] {
        let mut run = guarding(profile)
            .put(0, "hmtm".into(), [0.0, 0.0])
            .put(1, bystander(), [250.0, 0.0])
            .start();
        assert_eq!(
            (!run.advance(5.0).hits_by(0).is_empty(), run.unit(0).position().x < 0.0),
            (fires, fires)
        );
    }
}

#[test]
fn w50_a_creep_that_sees_an_enemy_calls_its_neighbours() {
    for (profile, creeps, target) in
        [(Retail, true, Some(2)), (Retail, false, None), (OpenRealm, true, None)]
    {
        let watchful = || armed(json!({}), json!({ "acquire": 500 }));
        let lab = guarding(profile).side(0, json!({ "creeps": creeps }));
        let lab = lab.put(0, watchful(), [0.0, 0.0]).put(0, watchful(), [-600.0, 0.0]);
        assert_eq!(
            target_of(lab.put(1, bystander(), [450.0, 0.0]).start().advance(0.51), 1),
            target
        );
    }
}

#[test]
fn w50_a_guard_that_is_already_fighting_calls_when_it_is_hit() {
    let watchful = || armed(json!({}), json!({ "acquire": 500 }));
    let lab = guarding(Retail).put(0, watchful(), [0.0, 0.0]).put(0, watchful(), [-450.0, 0.0]);
    let mut run = lab.put(1, watchful(), [450.0, 0.0]).start();
    run.advance(0.51);
    assert_eq!([0, 1].map(|id| target_of(&run, id)), [Some(2), None]);
    assert_eq!(target_of(run.order(2, attack(0)).advance(2.0), 1), Some(2));
}

#[test]
fn w68_in_openrealm_any_snare_shortens_the_range_of_attack_ground() {
    let by_status = Command::Afflict { status: Status::ENSNARED, seconds: 12.0 };
    let by_spell =
        Command::Invoke { ability: "Aens".into(), level: 1, at: warmath_wc3::Aimed::Caster };
    for snare in [by_status, by_spell] {
        for (profile, x, fires) in
            [(Retail, 600.0, true), (OpenRealm, 600.0, false), (OpenRealm, 120.0, true)]
        {
            let gun = armed(json!({ "class": "artillery", "range": 1000 }), json!({}));
            let mut run = Lab::new(profile)
                .put(0, gun, [0.0, 0.0])
                .put(1, "orai".into(), [0.0, 5000.0])
                .start();
            run.order(0, snare.clone()).advance(1.0).order(0, Command::AttackGround(point(x, 0.0)));
            assert_eq!(!run.advance(5.0).swings_of(0).is_empty(), fires, "{profile:?} {snare:?}");
            assert!(!run.advance(10.0).swings_of(0).is_empty(), "it keeps the order");
        }
    }
}
