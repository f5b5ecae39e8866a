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

#[test]
fn incinerate_burns_more_with_each_hit_and_its_victim_explodes() {
    let row = json!({
        "code": "ANic", "duration": 4, "hero_duration": 4, "targets": "enemy,ground",
        "data_a": 2, "data_b": 30, "data_c": 120, "data_d": 15, "data_e": 240, "data_f": 0.2,
    });
    based(row, "melee 0 0", "dummy 90 0, dummy 190 0, dummy 290 0, dummy 500 0", |t| {
        assert_eq!(
            t.until_hit(1).until_hit(1).until_hit(1).hits(1, Some("spell")),
            [2.0, 4.0, 6.0]
        );
        t.slay(1).wait(0.3).lost(2, [30.0, 15.0, 0.0]);
    });
}

#[test]
fn a_stampede_bursts_on_the_first_in_its_way() {
    let row = json!({
        "code": "ANst", "duration": 30, "range": 300, "area": 1000, "targets": "ground,enemy",
        "data_a": 2, "data_b": 55, "data_c": 60, "data_d": 275, "data_e": 0.2,
    });
    // A wall across the whole front stops every beast, so nothing reaches those behind it or the caster's back.
    let wall: Vec<_> = (-6..=6).map(|place| format!("dummy 400 {}", place * 90)).collect();
    let theirs = format!("dummy 900 0, dummy -400 0, {}", wall.join(", "));
    based(row, "caster 0 0", &theirs, |t| {
        t.cast(at(200.0, 0.0)).wait(35.0).lost(1, [0.0, 0.0]);
        let [edge, middle] = [3, 9].map(|unit| t.hits(unit, Some("spell")));
        assert!(middle.iter().all(|&hit| hit == 60.0));
        assert!(!edge.is_empty() && edge.len() < middle.len() && middle.len() < 60);
    });
}

#[test]
fn engineering_upgrade_replaces_abilities_level_by_level() {
    let plating = |armor: u32| json!({ "code": "AIde", "data_a": armor });
    for (level, armor, speed) in [(1, 3.0, 330.0), (2, 7.0, 360.0)] {
        let changes = json!({
            "abilities": {
                "tin": plating(1), "iron": plating(3), "steel": plating(7),
                "upgrade": { "code": "ANeg", "levels": 2, "data_a": [0.1, 0.2], "data_c": ["tin,iron", "iron,steel"] },
            },
            "units": { "champion": { "abilities": ["tin"], "hero": { "skills": ["upgrade"] } } },
            "sides": [
                { "army": [{ "unit": "champion", "level": 3, "skills": { "upgrade": level } }] },
                { "army": [{ "unit": "champion", "level": 3, "skills": {} }] },
            ],
        });
        trial_with(changes, "upgrade", "dummy 0 0", "dummy 900 0", |t| {
            near(t.get(0).armor() - t.get(1).armor(), armor - 1.0);
            near(t.get(0).speed() / t.get(1).speed(), speed / 300.0);
        });
    }
}

#[test]
fn a_stampede_is_cast_at_a_crowd() {
    let row = json!({
        "code": "ANst", "duration": 30, "range": 300, "area": 1000, "targets": "ground,enemy",
        "data_a": 2, "data_b": 55, "data_c": 60, "data_d": 275,
    });
    let changes = json!({ "abilities": { "spell": row }, "settings": { "casting": true } });
    trial_with(changes, "spell", "caster 0 0", "brute 250 0, brute 250 90, brute 250 -90", |t| {
        assert_eq!(t.wait(5.0).casts("spell").len(), 1);
    });
}

#[test]
fn a_dark_portal_brings_demons_for_good() {
    let row = json!({ "code": "ANdp", "duration": 1, "range": 800, "data_a": "brute,bowman", "data_b": 3, "data_c": 5 });
    based(row, "caster 0 0", "dummy 2000 0", |t| {
        assert_eq!(t.cast(at(300.0, 0.0)).wait(10.0).count("brute"), 4);
    });
}

#[test]
fn a_fountain_gives_a_share_of_mana() {
    let row = json!({ "code": "Aarm", "area": 500, "targets": "ground,friend", "data_a": 0.01, "data_b": 1 });
    based(row, "caster 0 0, dummy 200 0, dummy 900 0", "dummy 2000 0", |t| {
        t.wait(3.2);
        near(t.get(1).mana() - t.get(2).mana(), 60.0);
    });
}

#[test]
fn a_moon_well_pays_for_the_life_that_it_gives() {
    let row = json!({ "code": "Ambt", "area": 400, "targets": "ground,friend", "data_b": 0.5, "data_c": 10 });
    based(row, "caster 0 0, dummy 200 0 0.5, dummy 900 0 0.5", "dummy 2000 0", |t| {
        t.wait(15.0).lost(1, [3000.0, 5000.0]);
        near(t.get(0).mana(), 0.0);
    });
}

#[test]
fn a_ritual_dagger_trades_a_unit_for_healing() {
    let row = json!({ "code": "AIdg", "area": 300, "range": 400, "targets": "ground,friend", "data_a": 100, "data_h": "ground,friend" });
    based(row, "caster 0 0, bowman 200 0, dummy 400 0 0.5, dummy 900 0 0.5", "dummy 2000 0", |t| {
        t.cast(on(1)).lost(2, [4900.0, 5000.0]);
        assert_eq!(t.count("bowman"), 0);
    });
}
