//! The weapon classes and their missiles (W32, W35, W63 to W73, W84, W88, W89).

use serde_json::{Value, json};
use warmath_core::table::merge;
use warmath_wc3::Profile::{OpenRealm, Retail};
use warmath_wc3::{Battle, Command, Flight, Profile, Status, UnitId, What};

use crate::BOTH;
use crate::lab::{Lab, Run, armed, assert_close, attack, dummy, point};

/// Unit 0, at `[-900, 0]`: its shot leaves at 0.3 s and takes a second to the origin.
fn shooter(profile: Profile, class: &str, changes: Value) -> Lab {
    let mut weapon = json!({
        "class": class, "range": 1000, "cooldown": 60, "full_area": 50, "half_area": 100, "quarter_area": 150,
        "half_factor": 0.5, "quarter_factor": 0.25, "target_count": 3, "damage_loss": 0.5,
    });
    merge(&mut weapon, changes);
    Lab::new(profile).put(0, armed(weapon, json!({})), [-900.0, 0.0])
}

fn enemies(lab: Lab, places: &[[f64; 2]]) -> Lab {
    places.iter().fold(lab, |lab, &at| lab.put(1, dummy(json!({})), at))
}

fn fire(lab: &Lab, target: u16) -> Run {
    let mut run = lab.start();
    run.order(0, attack(target));
    run
}

fn flights(run: &Run) -> Vec<&Flight> {
    run.events
        .iter()
        .filter_map(
            |event| if let What::Launch(flight) = &event.what { Some(flight) } else { None },
        )
        .collect()
}

#[test]
fn w63_melee_and_instant_weapons_hit_at_the_damage_point() {
    for profile in BOTH {
        for class in ["normal", "instant"] {
            assert_close(
                fire(&enemies(shooter(profile, class, json!({})), &[[0.0, 0.0]]), 1)
                    .advance(1.0)
                    .hits_by(0)[0]
                    .time,
                0.3,
            );
        }
    }
}

#[test]
fn w64_only_a_homing_missile_takes_longer_to_catch_a_runner() {
    for (profile, homing, arrives) in
        [(Retail, false, 1.3), (Retail, true, 1.71), (OpenRealm, false, 1.71)]
    {
        let lab = enemies(
            shooter(profile, "missile", json!({ "missile_homing": homing }))
                .side(1, json!({ "facing": 0 })),
            &[[0.0, 0.0]],
        );
        let mut run = fire(&lab, 1);
        let time =
            run.advance(0.31).order(1, Command::Move(point(5000.0, 0.0))).advance(3.0).hits_by(0)
                [0]
            .time;
        assert!((time - arrives).abs() < 0.03, "{profile:?} {homing}: {time}");
    }
}

#[test]
fn w64_an_openrealm_missile_flies_a_line_in_three_dimensions() {
    for (profile, arrives) in [(Retail, 1.3), (OpenRealm, 0.3 + 1500.0 / 900.0)] {
        let lab = shooter(profile, "missile", json!({})).put(
            1,
            dummy(json!({ "height": 1200 })),
            [0.0, 0.0],
        );
        assert_close(fire(&lab, 1).advance(3.0).hits_by(0)[0].time, arrives);
    }
}

#[test]
fn w64_a_missile_is_lost_on_a_target_that_is_invulnerable_or_was_hidden() {
    for (status, seconds, hits) in
        [(Status::INVULNERABLE, 2.0, 0), (Status::INVULNERABLE, 0.1, 1), (Status::HIDDEN, 0.1, 0)]
    {
        let mut run = fire(&enemies(shooter(Retail, "missile", json!({})), &[[0.0, 0.0]]), 1);
        assert_eq!(
            run.advance(0.5)
                .order(1, Command::Afflict { status, seconds })
                .advance(1.0)
                .hits_by(0)
                .len(),
            hits
        );
    }
}

#[test]
fn w32_two_lethal_missiles_make_one_death_and_a_dead_shooter_still_kills() {
    for profile in BOTH {
        let archer = || armed(json!({ "class": "missile", "range": 1000 }), json!({ "hp": 10 }));
        let lab = Lab::new(profile)
            .put(0, archer(), [-900.0, 0.0])
            .put(0, archer(), [-900.0, 0.0])
            .put(1, dummy(json!({ "hp": 50 })), [0.0, 0.0]);
        let mut run = lab.start();
        run.order(0, attack(2))
            .order(1, attack(2))
            .advance(0.5)
            .order(0, Command::Damage(99.0))
            .order(1, Command::Damage(99.0))
            .advance(2.0);
        assert_eq!(run.times(|what| matches!(what, What::Death { unit: UnitId(2), .. })).len(), 1);
        let outcome = run.battle.outcome();
        assert_eq!(
            (outcome.groups[0].kills + outcome.groups[1].kills, outcome.ending),
            (1, warmath_core::Ending::Draw(warmath_core::Draw::AllFell))
        );
    }
}

#[test]
fn w32_the_threshold_of_death_differs() {
    for (profile, left, lives) in [
        (Retail, 0.41, true),
        (Retail, 0.4, false),
        (OpenRealm, 0.01, true),
        (OpenRealm, 0.0, false),
    ] {
        let lab = shooter(profile, "instant", json!({})).put(
            1,
            dummy(json!({ "hp": 100.0 + left })),
            [0.0, 0.0],
        );
        assert_eq!(fire(&lab, 1).advance(1.0).unit(1).is_present(), lives);
    }
}

#[test]
fn w59_a_missile_keeps_its_amount_and_meets_the_armor_at_impact() {
    for profile in BOTH {
        let boons = json!({ "abilities": {
            "might": { "duration": 9, "does": { "cast": { "effects": [{ "apply": { "buff": { "damage": 900 } } }] } } },
            "plate": { "duration": 9, "does": { "cast": { "effects": [{ "apply": { "buff": { "armor": 50 } } }] } } },
        } });
        let invoke = |ability: &str| Command::Invoke {
            ability: ability.into(),
            level: 1,
            at: Default::default(),
        };
        let mut run =
            fire(&enemies(shooter(profile, "missile", json!({})).with(boons), &[[0.0, 0.0]]), 1);
        assert_eq!(
            run.advance(0.5)
                .order(0, invoke("might"))
                .order(1, invoke("plate"))
                .advance(1.0)
                .harm_by(0),
            [(1, 25.0)]
        );
    }
}

#[test]
fn w65_splash_hits_friends_unless_told_not_to_and_spares_the_attacker() {
    for profile in BOTH {
        for (splash_targets, harm) in
            [("ground", vec![(1, 100.0), (2, 100.0)]), ("ground,enemy", vec![(2, 100.0)])]
        {
            let lab = shooter(
                profile,
                "artillery",
                json!({ "full_area": 2000, "splash_targets": splash_targets }),
            )
            .put(0, dummy(json!({})), [0.0, 70.0]);
            assert_eq!(fire(&enemies(lab, &[[0.0, 0.0]]), 2).advance(2.0).harm_by(0), harm);
        }
    }
}

#[test]
fn w65_openrealm_measures_to_the_edge_and_falls_back_on_the_weapons_targets() {
    for (profile, share) in [(Retail, 50.0), (OpenRealm, 100.0)] {
        let lab = enemies(shooter(profile, "artillery", json!({})), &[[0.0, 0.0]]).put(
            1,
            dummy(json!({ "collision": 30 })),
            [0.0, 75.0],
        );
        assert_eq!(fire(&lab, 1).advance(2.0).harm_by(0)[1], (2, share));
    }
    for (profile, hits) in [(Retail, 2), (OpenRealm, 1)] {
        let weapon = json!({ "targets": "ground", "splash_targets": [] });
        let flyer = dummy(json!({ "flies": true, "counts_as": "air" }));
        let lab = enemies(shooter(profile, "artillery", weapon), &[[0.0, 0.0]]).put(
            1,
            flyer,
            [0.0, 20.0],
        );
        assert_eq!(fire(&lab, 1).advance(2.0).hits_by(0).len(), hits);
    }
}

#[test]
fn w66_a_splashing_missile_hits_its_target_whatever_the_splash_list_says() {
    let lab = enemies(
        shooter(Retail, "msplash", json!({ "splash_targets": "air" })),
        &[[0.0, 0.0], [0.0, 10.0]],
    );
    assert_eq!(
        fire(&lab.put(1, dummy(json!({ "flies": true })), [0.0, 90.0]), 1).advance(2.0).harm_by(0),
        [(1, 100.0), (3, 50.0)]
    );
}

#[test]
fn w62_openrealm_shares_out_the_first_victims_mitigated_damage() {
    for class in ["msplash", "mbounce"] {
        for (profile, second) in [(Retail, 50.0), (OpenRealm, 12.0)] {
            let lab = shooter(
                profile,
                class,
                json!({ "full_area": if class == "mbounce" { 99 } else { 50 }, "target_count": 2 }),
            )
            .put(1, dummy(json!({ "armor": 50 })), [0.0, 0.0]);
            assert_eq!(
                fire(&enemies(lab, &[[0.0, 90.0]]), 1).advance(2.0).harm_by(0),
                [(1, 25.0), (2, second)]
            );
        }
    }
}

#[test]
fn w67_a_shell_lands_where_its_target_stood_at_the_damage_point() {
    for profile in BOTH {
        let mut run =
            fire(&enemies(shooter(profile, "artillery", json!({})), &[[0.0, 0.0], [30.0, 0.0]]), 1);
        assert_eq!(
            run.advance(0.31).order(1, Command::Move(point(0.0, 120.0))).advance(1.0).harm_by(0),
            [(1, 25.0), (2, 100.0)]
        );
    }
}

#[test]
fn w68_attack_ground_closes_in_and_fires_again_and_again() {
    for (profile, stops_at) in [(Retail, -40.0), (OpenRealm, 0.0)] {
        let mortar = armed(
            json!({ "class": "artillery", "range": 1000, "full_area": 50 }),
            json!({ "collision": 40 }),
        );
        let mut run =
            enemies(Lab::new(profile).put(0, mortar, [-500.0, 0.0]), &[[1020.0, 0.0]]).start();
        run.order(0, Command::AttackGround(point(1000.0, 0.0))).advance(6.0);
        assert!((run.unit(0).position().x - stops_at).abs() < 1.0);
        assert_eq!(run.harm_by(0), [(1, 100.0); 3]);
    }
}

#[test]
fn w68_attack_ground_is_open_to_shells_only() {
    for (profile, class, is_open) in [
        (Retail, "aline", true),
        (OpenRealm, "aline", false),
        (Retail, "msplash", false),
        (OpenRealm, "artillery", true),
    ] {
        let mut run = enemies(shooter(profile, class, json!({})), &[[9000.0, 0.0]]).start();
        assert_eq!(!run.refuses(0, Command::AttackGround(point(0.0, 0.0))), is_open);
    }
}

#[test]
fn w68_a_locked_unit_keeps_the_order_and_fires_if_it_can() {
    let roots = Status::ROOTED | Status::DISARMED;
    for (status, in_retail) in [
        (Status::ENSNARED, true),
        (Status::ROOTED, true),
        (roots, false),
        (Status::CYCLONED, false),
    ] {
        for (profile, fires) in [(Retail, in_retail), (OpenRealm, status != Status::ENSNARED)] {
            let lab = enemies(shooter(profile, "artillery", json!({})), &[[9000.0, 0.0]]);
            let (mut near, mut far) = (lab.start(), lab.start());
            for (run, x) in [(&mut near, 0.0), (&mut far, 500.0)] {
                run.order(0, Command::AttackGround(point(x, 0.0)))
                    .order(0, Command::Afflict { status, seconds: 3.0 })
                    .advance(2.9);
            }
            assert_eq!(!flights(&near).is_empty(), fires, "{profile:?} {status:?}");
            assert!(flights(&far).is_empty() && far.unit(0).position().x == -900.0);
            assert!(
                !flights(near.advance(3.0)).is_empty() && !flights(far.advance(3.0)).is_empty()
            );
        }
    }
}

#[test]
fn w68_only_a_retail_tower_drops_a_point_that_it_cannot_reach() {
    for (profile, hits) in [(Retail, true), (OpenRealm, false)] {
        let cannon = armed(
            json!({ "class": "artillery", "range": 500, "full_area": 50 }),
            json!({ "speed": 0 }),
        );
        let mut run =
            enemies(Lab::new(profile).put(0, cannon, [0.0, 0.0]), &[[300.0, 0.0]]).start();
        assert_eq!(
            !run.order(0, Command::AttackGround(point(900.0, 0.0)))
                .advance(3.0)
                .hits_by(0)
                .is_empty(),
            hits
        );
    }
}

#[test]
fn w69_a_bounce_takes_the_nearest_and_returns_only_if_allowed() {
    for (allow_multi_bounce, third) in [(false, 2), (true, 1)] {
        let lab = shooter(Retail, "mbounce", json!({ "full_area": 400 }))
            .with(json!({ "settings": { "allow_multi_bounce": allow_multi_bounce } }));
        let mut run = fire(&enemies(lab, &[[0.0, 0.0], [0.0, 300.0], [90.0, 0.0]]), 1);
        assert_eq!(run.advance(3.0).harm_by(0), [(1, 100.0), (3, 50.0), (third, 25.0)]);
        assert_close(run.hits_by(0)[1].time, 1.4);
    }
}

#[test]
fn w71_a_line_shell_spills_behind_its_bands() {
    for profile in BOTH {
        let lab = shooter(profile, "aline", json!({ "spill_distance": 200, "spill_radius": 50 }));
        let mut run =
            fire(&enemies(lab, &[[0.0, 0.0], [120.0, 0.0], [200.0, 0.0], [200.0, 60.0]]), 1);
        assert_eq!(run.advance(2.0).harm_by(0), [(1, 100.0), (2, 25.0), (3, 50.0)]);
    }
}

#[test]
fn w35_ethereal_bystanders_take_only_magic_and_only_while_ethereal() {
    for constants in ["classic", "tft"] {
        for (profile, magic_factor) in [(Retail, 1.66), (OpenRealm, 1.0)] {
            for class in ["mbounce", "msplash", "artillery", "normal"] {
                let harm = |attack_type: &str, seconds: f64| {
                    let weapon = json!({ "attack": attack_type, "target_count": 2, "full_area": if class == "mbounce" { 99 } else { 50 } });
                    let mut lab = shooter(profile, class, weapon)
                        .with(json!({ "settings": { "constants": constants } }));
                    if class == "normal" {
                        let cleave = json!({ "code": "ANca", "data_a": 0.5, "area": 600 });
                        lab = lab.with(json!({ "abilities": { "cleave": cleave }, "units": { "unit0": { "abilities": ["cleave"] } } }));
                    }
                    let mut run = fire(&enemies(lab, &[[0.0, 0.0], [0.0, 90.0]]), 1);
                    run.order(2, Command::Afflict { status: Status::ETHEREAL, seconds })
                        .advance(2.0);
                    100_000.0 - run.unit(2).life()
                };
                assert_eq!(harm("normal", 9.0), 0.0, "{profile:?} {class}");
                assert_eq!(harm("normal", 0.1), 50.0, "{profile:?} {class}");
                assert_close(harm("magic", 9.0), 50.0 * magic_factor);
            }
        }
    }
}

#[test]
fn w72_a_flight_has_its_arc_pitch_and_yaw() {
    let lab = |profile| {
        let lab =
            shooter(profile, "missile", json!({ "missile_arc": 0.25, "missile_art": "Arrow.mdl" }));
        lab.put(1, dummy(json!({ "impact_height": 60 })), [-900.0, 800.0])
    };
    let mut run = fire(&lab(Retail), 1);
    let flight = flights(run.advance(2.0))[0];
    assert_eq!(
        (&*flight.model, flight.owner, flight.source, flight.target),
        ("Arrow.mdl", 0, UnitId(0), Some(UnitId(1)))
    );
    let [start, peak] = [0.0, 0.5].map(|progress| flight.pose(progress));
    assert_eq!((peak.position, peak.pitch), ([-900.0, 400.0, 260.0], 0.0));
    assert_close(start.pitch.into(), std::f64::consts::FRAC_PI_4);
    assert_close(start.yaw.into(), std::f64::consts::FRAC_PI_2);

    let mut run = fire(&lab(OpenRealm), 1);
    let flat = flights(run.advance(2.0))[0].pose(0.5);
    assert_eq!((flat.position[2], flat.pitch), (60.0, 0.0));
}

#[test]
fn w73_a_missile_plays_stand_or_birth_and_lingers_only_in_retail() {
    assert_eq!(Flight::sequence(&["Birth", "Stand - 1", "Death"]), Some("Stand - 1"));
    assert_eq!(Flight::sequence(&["Death", "Birth"]), Some("Birth"));
    for (profile, expected) in [(Retail, 5.0), (OpenRealm, 0.0)] {
        let mut run = fire(&enemies(shooter(profile, "missile", json!({})), &[[0.0, 0.0]]), 1);
        assert_eq!(
            run.advance(2.0)
                .times(|what| matches!(*what, What::Impact { lingers, .. } if lingers == expected))
                .len(),
            1
        );
    }
}

#[test]
fn w88_a_deflected_missile_flies_on_across_a_save() {
    for profile in BOTH {
        let defend = json!({ "abilities": { "mirror": { "code": "AIdd", "data_a": 0.5, "data_b": 1, "data_e": 1, "data_f": 100, "data_h": 1 } } });
        let lab = shooter(profile, "missile", json!({ "attack": "pierce" }))
            .with(defend)
            .with(json!({ "units": { "unit0": { "abilities": ["mirror"] } } }));
        let mut run = fire(&lab.put(1, dummy(json!({ "abilities": ["mirror"] })), [0.0, 0.0]), 1);
        assert_eq!(run.advance(1.8).times(|what| matches!(what, What::Deflect { .. })).len(), 1);
        run.battle = Battle::restore(&run.battle.save()).unwrap();
        assert_eq!(run.advance(1.0).harm_by(1), [(0, 50.0)]);
        assert_eq!(run.unit(1).life(), 100_000.0);
    }
}
