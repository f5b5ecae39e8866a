//! The spells of tavern heroes and creeps, whose stock rows the built-in roster leaves out.

use super::*;

pub fn based(row: Value, ours: &str, theirs: &str, check: impl Fn(&mut Trial)) {
    trial_with(json!({ "abilities": { "spell": row } }), "spell", ours, theirs, check);
}

#[test]
fn silence() {
    let row = json!({ "code": "ANsi", "duration": 40, "area": 300, "range": 700, "targets": "ground,enemy", "data_a": 8 });
    based(row, "caster 0 0", "dummy 600 0", |t| {
        t.cast(at(400.0, 0.0)).lasts(1, Status::SILENCED, 40.0)
    });
}

#[test]
fn charm_possession_and_transmute() {
    for (code, side, caster_lives, victim_lives) in
        [("ANch", 0, true, true), ("Apos", 0, false, true), ("ANtm", 1, true, false)]
    {
        let row = json!({ "code": code, "range": 700, "targets": "ground,enemy,nonhero", "data_a": 5, "data_c": 5 });
        based(row, "caster 0 0, dummy 0 900", "dummy 600 0, leader 600 300", |t| {
            assert!(t.refuses(on(3)));
            t.cast(on(2));
            assert_eq!(
                (t.get(2).side(), t.get(0).is_present(), t.get(2).is_present()),
                (Some(side), caster_lives, victim_lives)
            );
        });
    }
}

#[test]
fn forked_lightning() {
    let row = json!({ "code": "ANfl", "area": 125, "range": 600, "targets": "enemy", "data_a": 175, "data_b": 3, "data_c": 900, "data_d": 300 });
    based(row, "caster 0 0", "dummy 500 0, dummy 200 0, dummy 300 100, dummy 800 0", |t| {
        t.cast(on(1)).lost(1, [175.0, 175.0, 175.0, 0.0])
    });
}

#[test]
fn breath_of_fire() {
    let row = json!({ "code": "ANbf", "area": 150, "range": 700, "data_a": 150, "data_b": 99999, "data_c": 800, "data_d": 150 });
    based(row, "caster 0 0, dummy 100 0", "dummy 700 100", |t| {
        t.cast(at(500.0, 0.0)).lost(1, [0.0, 150.0])
    });
}

#[test]
fn fire_ignites_the_drenched_and_frost_lingers_on_all() {
    for (code, losses) in [("ANbf", [85.0, 50.0]), ("ACbf", [85.0, 85.0])] {
        let breath = json!({ "code": code, "area": 150, "range": 700, "duration": 5, "data_a": 50, "data_c": 800, "data_d": 150, "data_e": 7, "missile_speed": 1050 });
        let haze = json!({ "code": "ANdh", "area": 50, "duration": 12 });
        let abilities = json!({ "abilities": { "spell": breath, "haze": haze } });
        trial_with(abilities, "spell", "caster 0 0", "dummy 300 0, dummy 600 0", |t| {
            t.order(0, Command::Invoke { ability: "haze".into(), level: 1, at: on(1) });
            t.cast(at(500.0, 0.0)).wait(7.0).lost(1, losses);
        });
    }
}

#[test]
fn monsoon() {
    let row = json!({ "code": "ANmo", "duration": 15, "area": 300, "range": 500, "targets": "enemy", "data_a": 20, "data_b": 1.5, "data_c": 0.35 });
    based(row, "caster 0 0", "dummy 400 0, house 400 100", |t| {
        t.cast(at(400.0, 0.0)).wait(20.0).lost(1, [200.0, 70.0])
    });
}

#[test]
fn finger_of_pain() {
    based(
        json!({ "code": "ANfd", "range": 800, "data_c": 250 }),
        "caster 0 0",
        "dummy 400 0",
        |t| t.cast(on(1)).lost(1, [250.0]),
    );
}

#[test]
fn healing_spray() {
    let row = json!({ "code": "ANhs", "area": 250, "range": 800, "data_a": 40, "data_b": 1, "data_d": 280, "data_f": 3 });
    based(row, "caster 0 0, dummy 400 0 0.5", "dummy 500 0 0.5", |t| {
        t.cast(at(400.0, 0.0)).wait(5.0).lost(1, [4880.0, 4880.0])
    });
}

#[test]
fn acid_bomb() {
    let row = json!({ "code": "ANab", "duration": 15, "area": 200, "range": 700, "targets": "enemy", "data_c": 3, "data_d": 5, "data_e": 3, "data_f": 1 });
    based(row, "caster 0 0", "dummy 400 0, dummy 500 0", |t| {
        near(t.cast(on(1)).get(2).armor(), -3.0);
        t.wait(20.0).lost(1, [75.0, 45.0]);
    });
}

#[test]
fn chemical_rage_and_robo_goblin() {
    let row = json!({ "code": "ANcr", "hero_duration": 15, "data_a": "caster", "unit": "melee" });
    based(row, "caster 0 0", "dummy 900 0", |t| t.cast(SELF).summons("melee", 1, 15.0));
    let row =
        json!({ "code": "ANrg", "data_a": "caster", "unit": "champion", "data_e": 5, "data_f": 1 });
    based(row, "caster 0 0", "dummy 900 0", |t| {
        assert_eq!((t.cast(SELF).get(0).attributes()[0], t.get(0).armor()), (5.0, 1.0 - 2.0))
    });
}

#[test]
fn cluster_rockets() {
    let row = json!({
    "code": "ANcs", "duration": 1.01, "area": 200, "range": 800, "targets": "enemy", "data_a": 8.75, "data_b": 0.25, "data_d": 105, "data_f": 1.01,
    });
    based(row, "caster 0 0", "dummy 400 0", |t| {
        t.cast(at(400.0, 0.0)).lasts(1, Status::STUNNED, 1.0);
        t.lost(1, [35.0]);
    });
}

#[test]
fn pocket_factory() {
    let row = json!({ "code": "ANsy", "duration": 40, "range": 500, "unit": "house", "data_a": 5, "data_b": "zombie", "data_c": 12 });
    based(row, "caster 0 0", "dummy 3000 0", |t| {
        assert_eq!((t.cast(at(300.0, 0.0)).wait(21.0).count("zombie"), t.count("house")), (3, 1))
    });
}

#[test]
fn doom_and_parasite_hatch_from_their_victim() {
    let doom = json!({ "code": "ANdo", "range": 650, "unit": "zombie", "data_a": 40, "data_b": 1, "data_c": 120 });
    let parasite = json!({ "code": "ANpa", "range": 700, "unit": "zombie", "duration": 30, "cast_time": 90, "data_a": 5, "data_e": 1 });
    for (row, rate, lifetime) in [(doom, 40.0, 120.0), (parasite, 5.0, 90.0)] {
        based(row, "caster 0 0", "dummy 400 0, dummy 3000 0", |t| {
            t.cast(on(1)).wait(10.0).lost(1, [10.0 * rate]);
            t.slay(1).summons("zombie", 1, lifetime);
        });
    }
}

#[test]
fn soul_burn() {
    let row = json!({ "code": "ANso", "duration": 14, "range": 700, "data_a": 7.14, "data_b": 1, "data_c": 0.5 });
    based(row, "caster 0 0", "dummy 400 0", |t| {
        t.cast(on(1)).lasts(1, Status::SILENCED, 14.0);
        t.lost(1, [14.0 * 7.14]);
    });
}

#[test]
fn volcano() {
    let row = json!({ "code": "ANvc", "duration": 2, "area": 500, "range": 800, "data_b": 8, "data_c": 5, "data_d": 2, "data_e": 100 });
    based(row, "caster 0 0", "dummy 700 0, house 700 200", |t| {
        t.cast(at(700.0, 0.0)).wait(50.0).lost(1, [800.0, 1600.0])
    });
}

#[test]
fn spawns_and_blasts_on_death() {
    based(
        json!({ "code": "Aspd", "data_a": 2, "data_b": "zombie" }),
        "caster 0 0",
        "dummy 900 0",
        |t| {
            assert_eq!((t.slay(0).count("zombie"), t.ending()), (2, None));
        },
    );
    let row = json!({ "code": "Adda", "targets": "enemy", "data_a": 150, "data_b": 700, "data_c": 400, "data_d": 300 });
    based(row, "caster 0 0", "dummy 100 0, dummy 300 0, dummy 500 0", |t| {
        t.slay(0).lost(1, [700.0, 300.0, 0.0])
    });
}

#[test]
fn chain_dispel() {
    based(
        json!({ "code": "AIdc", "range": 700, "area": 400, "data_c": 8 }),
        "caster 0 0",
        "dummy 400 0, wizard 700 0",
        |t| {
            t.order(2, Command::Invoke { ability: "Ablo".into(), level: 1, at: SELF });
            assert!(t.cast(on(1)).get(2).buffs().is_empty());
        },
    );
}
