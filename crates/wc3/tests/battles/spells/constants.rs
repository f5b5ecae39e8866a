//! The gameplay constants that change how abilities work, each both ways.

use super::*;

/// Runs `check` with the setting on and then off, and tells it which.
fn both_ways(
    setting: &str,
    changes: Value,
    ability: &'static str,
    armies: [&str; 2],
    check: impl Fn(&mut Trial, bool),
) {
    for is_on in [true, false] {
        let mut changes = changes.clone();
        merge(&mut changes, json!({ "settings": { setting: is_on } }));
        trial_with(changes, ability, armies[0], armies[1], |t| check(t, is_on));
    }
}

fn owning(unit: &str, abilities: &[&str]) -> Value {
    json!({ "units": { unit: { "abilities": abilities } } })
}

impl Trial {
    /// Whether the unit has an aura's armor once any that it had before is gone.
    fn keeps_devotion(&mut self, unit: u16) -> bool {
        self.wait(4.1).get(unit).armor() > 0.0
    }
}

#[test]
fn a_hexed_hero_bestows_auras_only_if_the_map_says_so() {
    let armies = ["caster 0 0", "dummy 300 0, zombie 400 0"];
    both_ways(
        "polymorphed_units_bestow_auras",
        owning("dummy", &["AHad"]),
        "AOhx",
        armies,
        |t, is_on| {
            assert!(t.keeps_devotion(2));
            assert_eq!(t.cast(on(1)).keeps_devotion(2), is_on);
            assert!(t.wait(11.0).keeps_devotion(2));
        },
    );
}

#[test]
fn so_do_the_invisible_the_burrowed_and_flying_heroes() {
    let armies = ["caster 0 0, dummy 100 0", "zombie 3000 0"];
    for (setting, status) in [
        ("invisible_units_bestow_auras", Status::INVISIBLE),
        ("burrowed_units_bestow_auras", Status::INVISIBLE | Status::BURROWED),
    ] {
        both_ways(setting, json!({}), "AHad", armies, |t, is_on| {
            assert_eq!(
                t.order(0, Command::Afflict { status, seconds: 9.0 }).keeps_devotion(1),
                is_on
            );
        });
    }
    let flying = json!({ "units": { "champion": { "flies": true } } });
    both_ways(
        "flying_heroes_bestow_auras",
        flying,
        "AHad",
        ["champion 0 0, dummy 100 0", armies[1]],
        |t, is_on| {
            assert_eq!(t.keeps_devotion(1), is_on);
        },
    );
}

#[test]
fn so_do_illusions_and_the_animated_dead() {
    let armies = ["caster 0 0, dummy 0 300", "zombie 3000 0"];
    both_ways(
        "illusions_bestow_auras",
        owning("caster", &["AOmi", "AHad"]),
        "AOmi",
        armies,
        |t, is_on| {
            assert_eq!(t.cast(SELF).wait(1.0).slay(0).keeps_devotion(1), is_on);
        },
    );
    let armies = ["caster 0 0", "dummy 300 0, zombie 3000 0"];
    both_ways(
        "animated_units_bestow_auras",
        owning("dummy", &["AHad"]),
        "AUan",
        armies,
        |t, is_on| {
            assert_eq!(t.slay(1).wait(3.0).cast(SELF).keeps_devotion(0), is_on);
        },
    );
}

#[test]
fn the_invisible_keep_their_true_sight() {
    trial("Atru", "caster 0 0", "dummy 300 0", |t| {
        let fade = || Command::Afflict { status: Status::INVISIBLE, seconds: 9.0 };
        assert!(t.order(0, fade()).order(1, fade()).wait(5.0).is(1, Status::REVEALED));
    });
}

#[test]
fn an_illusion_gets_each_bonus_only_if_the_map_says_so() {
    type Figure = fn(&mut Trial) -> f64;
    let cases: [(&str, Value, Figure); 6] = [
        ("illusions_get_attack_bonus", json!({ "damage": 5 }), |t| {
            t.get(2).shown_damage().unwrap().len() as f64
        }),
        ("illusions_get_attack_speed_bonus", json!({ "attack_speed": 1 }), |t| {
            -t.order(2, Command::Attack(UnitId(1))).wait(8.0).pace(1)
        }),
        ("illusions_get_move_speed_bonus", json!({ "speed": 50 }), |t| t.get(2).speed()),
        ("illusions_get_defense_bonus", json!({ "armor": 5 }), |t| t.get(2).armor()),
        ("illusions_can_restore_life", json!({ "regen": 5 }), |t| {
            let before = t.get(2).life();
            t.wait(1.0).get(2).life() - before
        }),
        ("illusions_can_restore_mana", json!({ "mana_regen": 5 }), |t| t.wait(1.0).get(2).mana()),
    ];
    for (setting, bonus, figure) in cases {
        let mut changes = owning("melee", &["AOmi", "gift"]);
        changes["abilities"] = json!({ "gift": { "does": { "passive": bonus } } });
        let with = std::cell::Cell::new(0.0);
        both_ways(setting, changes, "AOmi", ["melee 0 0 0.5", "dummy 900 0"], |t, is_on| {
            let figure = figure(t.cast(SELF).wait(1.0));
            if is_on { with.set(figure) } else { assert!(figure < with.get() - 0.1, "{setting}") }
        });
    }
}

#[test]
fn an_illusion_is_healed_unbidden_only_if_the_map_says_so() {
    let mut changes = owning("dummy", &["Ahea"]);
    merge(
        &mut changes,
        json!({ "settings": { "casting": true }, "abilities": { "AOmi": { "autocast": false } } }),
    );
    both_ways(
        "illusions_get_autocast",
        changes,
        "AOmi",
        ["caster 0 0 0.5, dummy 0 0", "zombie 3000 0"],
        |t, is_on| {
            t.cast(SELF).wait(1.0).slay(0).wait(5.0);
            assert_eq!(t.casts("Heal").iter().any(|&(_, target)| target == Some(3)), is_on);
        },
    );
}

#[test]
fn siphoned_mana_overfills_and_ebbs_away() {
    let full = json!({ "units": { "caster": { "mana": 100, "mana_start": 100 } } });
    both_ways("drain_gives_bonus_mana", full, "AHdr", ["caster 0 0", "dummy 500 0"], |t, is_on| {
        // It pays 10 and drains 15 six times, and the surplus has lost 3 five times.
        near(t.cast(on(1)).wait(6.5).get(0).mana(), if is_on { 165.0 } else { 100.0 });
        near(t.wait(10.0).get(0).mana(), if is_on { 135.0 } else { 100.0 });
        assert_eq!((t.wait(15.0).get(0).mana(), t.get(0).max_mana()), (100.0, 100.0));
    });
}

#[test]
fn a_drain_follows_its_other_constants() {
    let row = json!({ "abilities": { "AHdr": { "data_a": 20, "data_d": 10, "data_f": 1 } } });
    let check = |setting, check: &dyn Fn(&mut Trial, bool)| {
        both_ways(
            setting,
            row.clone(),
            "AHdr",
            ["caster 0 0, dummy 0 300 0.5", "dummy 500 0"],
            check,
        )
    };
    let by = |is_on, amount| if is_on { amount } else { 0.0 };
    check("drain_gives_bonus_life", &|t, is_on| {
        near(t.cast(on(2)).wait(7.0).get(0).life(), 10_000.0 + by(is_on, 120.0))
    });
    check("drain_transfers_life", &|t, is_on| {
        t.cast(on(1)).wait(7.0).lost(0, [by(is_on, 60.0), 5000.0 - by(is_on, 60.0)])
    });
    check("drain_transfers_mana", &|t, is_on| {
        near(t.cast(on(1)).wait(7.0).get(1).mana(), 1000.0 + by(is_on, 180.0))
    });
    check("drain_uses_etheral_bonus", &|t, is_on| {
        t.order(2, Command::Afflict { status: Status::ETHEREAL, seconds: 9.0 })
            .cast(on(2))
            .wait(7.0);
        t.lost(2, [120.0 + by(is_on && t.is_retail, 120.0 * 0.66)]);
    });
}

#[test]
fn a_snare_that_is_magic_can_be_dispelled_and_spares_the_immune() {
    let mut changes =
        json!({ "units": { "golem": { "flies": true }, "dummy": { "abilities": ["Adis"] } } });
    changes["abilities"] = json!({ "Adis": { "requires": {} } });
    for (setting, ability) in [("ensnare_is_magic", "Aens"), ("web_is_magic", "Aweb")] {
        both_ways(
            setting,
            changes.clone(),
            ability,
            ["caster 0 0", "bird 300 0, golem 0 300, dummy 500 0"],
            |t, is_on| {
                assert_eq!(t.refuses(on(2)), is_on);
                assert!(t.cast(on(1)).wait(1.0).is(1, Status::ENSNARED));
                t.order(
                    3,
                    Command::Invoke { ability: "Adis".into(), level: 1, at: at(300.0, 0.0) },
                );
                assert_eq!(t.is(1, Status::ENSNARED), !is_on);
            },
        );
    }
}

#[test]
fn a_target_that_gets_past_the_range_buffer_escapes_the_cast() {
    for (buffer, is_cast) in [(300, true), (200, false)] {
        let changes = json!({ "settings": { "spell_cast_range_buffer": buffer }, "units": { "caster": { "cast_point": 1 } } });
        trial_with(changes, "AHtb", "caster 0 0", "dummy 600 0", |t| {
            t.cast(on(1)).order(1, Command::Move(Point::new(3000.0, 0.0))).wait(1.1);
            assert_eq!(
                (t.casts("Storm Bolt").len(), t.get(0).mana() < 1000.0),
                (is_cast.into(), is_cast)
            );
        });
    }
}

#[test]
fn a_corpse_lasts_as_the_map_says() {
    let changes = json!({ "settings": { "bone_decay_time": 8, "decay_time": 4 } });
    trial_with(changes, "AUcb", "caster 0 0", "dummy 300 0, dummy 400 0, dummy 3000 0", |t| {
        assert!(t.slay(1).slay(2).wait(14.9).cast(on(1)).wait(6.1).refuses(on(2)));
        assert_eq!(t.count("ucs1"), 1);
    });
}
