//! Abilities that the four races lack and maps build on.

use super::neutral::based;
use super::*;

#[test]
fn slow_aura() {
    let row = json!({ "code": "Aasl", "area": 600, "targets": "ground,enemy", "data_a": -0.4 });
    based(row, "caster 0 0", "dummy 400 0, dummy 900 0", |t| {
        near(t.wait(3.0).get(1).speed(), 180.0);
        near(t.get(2).speed(), 300.0);
    });
}

#[test]
fn permanent_immolation() {
    let row = json!({ "code": "Apig", "area": 220, "duration": 1, "targets": "ground,enemy", "data_a": 10 });
    based(row, "caster 0 0", "dummy 150 0, dummy 400 0", |t| t.wait(3.0).lost(1, [30.0, 0.0]));
}

#[test]
fn battle_roar() {
    let row = json!({ "code": "ANbr", "area": 650, "duration": 10, "hero_duration": 10, "targets": "friend,self", "data_a": 10, "data_b": 3 });
    based(row, "melee 0 0", "dummy 90 0", |t| {
        near(t.cast(SELF).wait(1.0).get(0).armor(), 3.0);
        near(*t.wait(3.0).hits(1, None).last().unwrap(), 110.0);
    });
}

#[test]
fn kaboom_goes_off_once() {
    for explodes_on_death in [0, 1] {
        let row = json!({
            "code": "Asds", "targets": "ground,structure", "data_a": 100, "data_b": 250, "data_c": 250, "data_d": 100,
            "data_e": 3, "data_f": explodes_on_death,
        });
        based(
            row,
            "caster 0 0, dummy -900 0",
            "dummy 16 0, dummy 200 0, house 0 -90, dummy 500 0",
            |t| {
                t.invoke(1, on(2)).wait(0.5).lost(2, [250.0, 100.0, 750.0, 0.0]);
                assert_eq!(t.count("caster"), 0);
            },
        );
    }
}

#[test]
fn a_mine_waits_until_it_is_armed() {
    let row = json!({ "code": "Amin", "range": 200, "data_a": 10 });
    based(row, "caster 0 0, dummy -900 0", "dummy 150 0", |t| {
        assert_eq!([9.0, 2.0].map(|seconds| t.wait(seconds).count("caster")), [1, 0]);
    });
}

#[test]
fn a_spell_book_gives_its_abilities() {
    let row = json!({ "code": "Aspb", "data_a": "Amim,AId2" });
    based(row, "caster 0 0", "dummy 900 0", |t| {
        assert!(t.is(0, Status::SPELL_IMMUNE));
        near(t.get(0).armor(), 2.0);
    });
}

#[test]
fn barrage_hits_two_more_than_its_count() {
    let row = json!({ "code": "Aroc", "area": 800, "targets": "enemy,ground", "data_c": 1 });
    based(row, "ranged 0 0", "dummy 300 0, dummy 0 450, dummy 0 -500, dummy 600 0", |t| {
        t.until_hit(1).wait(0.6).lost(1, [100.0, 100.0, 100.0, 0.0]);
    });
}

#[test]
fn demolish() {
    let row = json!({ "code": "ANde", "targets": "enemy,structure", "data_a": 100, "data_b": 2 });
    based(row, "melee 0 0", "house 90 0", |t| t.until_hit(1).lost(1, [200.0]));
}

#[test]
fn a_lava_spawn_splits() {
    let row = json!({ "code": "ANlm", "unit": "brute", "duration": 70, "data_a": 1, "data_c": 5, "data_d": 0.5 });
    based(row, "caster 0 0", "dummy 120 0", |t| {
        assert_eq!([t.cast(SELF).wait(2.0).count("brute"), t.wait(6.0).count("brute")], [1, 2]);
    });
}

#[test]
fn storm_earth_and_fire() {
    let row = json!({ "code": "ANef", "duration": 45, "hero_duration": 45, "data_a": "bird,zombie,golem" });
    based(row.clone(), "caster 0 0", "dummy 900 0", |t| {
        assert_eq!(["bird", "zombie", "golem"].map(|kind| t.count(kind)), [0; 3]);
        t.cast(SELF).lasts(0, Status::HIDDEN, 45.0);
        assert_eq!(["caster", "golem"].map(|kind| t.wait(1.0).count(kind)), [1, 0]);
    });
    based(row, "caster 0 0", "dummy 900 0", |t| {
        assert_eq!(t.cast(SELF).slay(2).slay(3).wait(1.0).ending(), None);
        assert!(t.slay(4).wait(1.0).ending().is_some());
    });
}

#[test]
fn a_tornado_tosses_units_and_wears_buildings_down() {
    let spin = json!({ "code": "Atsp", "area": 275, "duration": 12, "targets": "ground,enemy", "data_b": 3 });
    based(spin, "caster 0 0", "dummy 200 0, dummy 0 250", |t| {
        let tossed = [3.0, 3.0]
            .map(|seconds| [t.wait(seconds).is(1, Status::CYCLONED), t.is(2, Status::CYCLONED)]);
        assert_eq!(tossed, [[true, false], [true, true]]);
    });
    let wear = json!({ "code": "Atdg", "area": 650, "targets": "structure,enemy", "data_a": 14, "data_b": 125, "data_c": 100 });
    based(wear, "caster 0 0", "house 100 0, house 500 0", |t| t.wait(2.0).lost(1, [200.0, 28.0]));
}

#[test]
fn rare_items() {
    let figurine = json!({ "code": "AIfs", "duration": 120, "data_a": 3, "data_b": 2, "data_c": "zombie", "data_d": "bird" });
    based(figurine, "caster 0 0", "dummy 900 0", |t| {
        assert_eq!([t.cast(SELF).count("zombie"), t.count("bird")], [3, 2]);
    });
    let wand = json!({ "code": "Aste", "range": 650, "targets": "notself", "data_a": 60 });
    based(wand, "caster 0 0", "dummy 400 0", |t| {
        assert_eq!([t.cast(on(1)).get(0).mana(), t.get(1).mana()], [1060.0, 940.0]);
    });
}
