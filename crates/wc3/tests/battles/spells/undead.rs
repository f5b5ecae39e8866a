use super::*;

#[test]
fn death_coil_heals_the_undead_and_hurts_the_living() {
    trial("AUdc", "caster 0 0, zombie 0 200 0.5", "dummy 300 0, zombie 300 200", |t| {
        assert!(t.refuses(on(3)));
        t.cast(on(1)).wait(6.0).cast(on(2)).wait(1.0).lost(1, [4800.0, 100.0]);
    });
}

#[test]
fn death_pact_and_dark_ritual_spend_a_friend() {
    trial("AUdp", "caster 0 0 0.5, zombie 0 200 0.03", "dummy 900 0", |t| {
        t.cast(on(1)).lost(0, [4700.0, 10_000.0]);
    });
    trial("AUdr", "caster 0 0, zombie 0 200 0.03", "dummy 900 0", |t| {
        near(t.cast(on(1)).get(0).mana(), 1000.0 - 25.0 + 0.33 * 300.0);
    });
}

#[test]
fn animate_dead_raises_anyones_corpses() {
    for (patch, ability, is_invulnerable) in [("1.27", "AUan", true), ("2.0", "AUa2", false)] {
        trial_with(
            json!({ "patch": patch }),
            ability,
            "caster 0 0, ogru 0 300",
            "ogru 300 0, dummy 3000 0",
            |t| {
                t.slay(1).slay(2).let_fall().cast(SELF);
                assert_eq!(
                    (t.get(5).side(), t.is(5, Status::INVULNERABLE)),
                    (Some(0), is_invulnerable)
                );
                t.summons("ogru", 2, 40.0);
            },
        );
    }
}

#[test]
fn frost_nova() {
    trial("AUfn", "caster 0 0", "dummy 500 0, dummy 650 0, dummy 750 0", |t| {
        t.cast(on(1)).lost(1, [150.0, 50.0, 0.0]);
        near(t.wait(3.9).get(2).speed(), 150.0);
        near(t.wait(0.2).get(2).speed(), 300.0);
    });
}

#[test]
fn frost_armor_chills_melee_attackers() {
    trial("AUfu", "caster 0 0", "brute 50 0, bowman 300 0", |t| {
        near(t.cast(SELF).wait(2.0).get(0).armor(), 3.0);
        assert_eq!([1, 2].map(|unit| t.get(unit).speed().round()), [150.0, 300.0]);
        near(t.wait(43.1).get(0).armor(), 0.0);
    });
}

#[test]
fn death_and_decay_takes_a_share_of_life() {
    trial("AUdd", "caster 0 0", "dummy 600 0, house 600 200, golem 600 -200", |t| {
        let immune = if t.is_retail { 2000.0 } else { 0.0 };
        t.cast(at(600.0, 0.0)).wait(5.5).lost(1, [2000.0, 2000.0, immune]);
    });
}

#[test]
fn sleep_ends_with_a_hit() {
    trial("AUsl", "caster 0 0, brute 500 50", "dummy 500 0", |t| {
        assert!(t.cast(on(2)).wait(10.0).is(2, Status::ASLEEP));
        t.lost(2, [0.0]);
        t.lasts(2, Status::ASLEEP, 10.0);
        t.cast(on(2)).wait(2.1).order(1, Command::Attack(UnitId(2))).until_hit(2);
        assert!(!t.is(2, Status::ASLEEP));
    });
}

#[test]
fn carrion_swarm_widens_and_has_a_cap() {
    trial("AUcs", "caster 0 0", "dummy 100 200, dummy 700 250, bird 400 0", |t| {
        t.cast(at(500.0, 0.0)).wait(1.0).lost(1, [0.0, 75.0, 75.0]);
    });
    let line = (1..=6).map(|x| format!("dummy {x}00 0")).collect::<Vec<_>>().join(",");
    trial("AUcs", "caster 0 0", &line, |t| {
        t.cast(at(500.0, 0.0)).wait(1.0).lost(1, [75.0, 75.0, 75.0, 75.0, 0.0, 0.0])
    });
}

#[test]
fn inferno() {
    trial("AUin", "caster 0 0", "dummy 600 200", |t| {
        assert_eq!(t.cast(at(600.0, 0.0)).wait(0.9).count("ninf"), 0);
        assert_eq!(t.wait(0.1).hits(1, Some("Inferno")), [50.0]);
        t.lasts(1, Status::STUNNED, 4.0);
        t.order(1, Command::Afflict { status: Status::HIDDEN, seconds: 200.0 })
            .summons("ninf", 1, 175.93);
    });
}

#[test]
fn impale() {
    trial("AUim", "caster 0 0", "dummy 550 100, dummy 550 150, bird 300 0", |t| {
        t.cast(at(500.0, 0.0));
        while !t.is(1, Status::STUNNED) {
            assert!(t.wait(0.01).time() < 1.0);
        }
        t.lasts(1, Status::STUNNED, 2.0 + 1.0);
        t.lost(1, [50.0, 0.0, 0.0]);
    });
}

#[test]
fn carrion_beetles_stay_and_number_five() {
    let dead = (1..=6).map(|y| format!(", dummy 100 {}", y * 50)).collect::<String>();
    trial("AUcb", &format!("caster 0 0{dead}"), "dummy 3000 0", |t| {
        (1..=6).for_each(|unit| _ = t.slay(unit));
        t.let_fall();
        (1..=6)
            .for_each(|beetles| assert_eq!(t.cast(SELF).wait(6.0).count("ucs1"), beetles.min(5)));
        assert!(t.refuses(SELF));
        assert_eq!(t.wait(300.0).count("ucs1"), 5);
    });
}

#[test]
fn locusts_take_no_orders_and_no_more_than_seven_bite_one_victim() {
    trial("AUls", "caster 0 0 0.5", "dummy 300 0", |t| {
        assert!(t.cast(SELF).command(UnitId(2), &Command::Stop).is_err());
        let biters =
            (0..290).map(|_| t.wait(0.1).units().filter(|it| it.target().is_some()).count());
        assert_eq!(biters.max(), Some(7));
        assert_eq!((t.count("uloc"), t.wait(5.0).count("uloc")), (20, 0));
        let bitten = t.get(1).max_life() - t.get(1).life();
        within(t.get(0).life(), 5000.0 + 0.75 * bitten, 14.0);
    });
}

#[test]
fn cannibalize() {
    for (ability, rate) in [("Acan", 10.0), ("Acn2", 15.0)] {
        trial(ability, "caster 0 0 0.5", "dummy 50 0, dummy 900 0", |t| {
            t.slay(1).let_fall().cast(on(1)).wait(40.0).lost(0, [5000.0 - 33.0 * rate]);
            assert!(t.refuses(on(1)));
        });
    }
}

#[test]
fn web() {
    trial("Aweb", "caster 0 0", "bird 300 0, dummy 0 300", |t| {
        assert!(t.refuses(on(2)));
        t.cast(on(1)).wait(0.2).lasts(1, Status::ENSNARED, 12.0);
    });
}

#[test]
fn burrow_hides_and_heals() {
    trial("Abur", "ucry 0 0 0.2", "dummy 3000 0", |t| {
        assert!(t.cast(SELF).wait(3.0).is(0, Status::INVISIBLE));
        assert_eq!((t.get(0).kind_id(), t.get(0).speed()), ("ucrm", 0.0));
        assert_eq!(t.cast(SELF).wait(3.0).get(0).kind_id(), "ucry");
        assert!(!t.is(0, Status::INVISIBLE));
    });
}

#[test]
fn stone_form() {
    trial("Astn", "ugar 0 0 0.2", "dummy 3000 0", |t| {
        let life = t.cast(SELF).wait(2.0).get(0).life();
        near(t.wait(10.0).get(0).life() - life, 80.0);
        assert!(t.is(0, Status::SPELL_IMMUNE) && t.get(0).shown_damage().is_none());
    });
}

#[test]
fn prioritize_turns_on_flyers() {
    trial_with(json!({ "patch": "2.0" }), "Aatp", "ranged 0 0", "brute 50 0, bird 300 0", |t| {
        assert_eq!(t.wait(2.0).get(0).target(), Some(UnitId(1)));
        assert_eq!(t.cast(SELF).wait(2.0).get(0).target(), Some(UnitId(2)));
    });
}

#[test]
fn raise_dead_uses_up_a_corpse() {
    trial("Arai", "caster 0 0", "dummy 300 0, bird 200 0, leader 100 0, dummy 3000 0", |t| {
        assert!(t.slay(2).slay(3).let_fall().refuses(SELF));
        t.slay(1).let_fall().cast(SELF).summons("uske", 2, 40.0);
        assert!(t.refuses(SELF));
    });
}

#[test]
fn research_adds_a_mage_and_time_to_raise_dead() {
    trial("Arai", "unec 0 0, dummy 100 0", "dummy 3000 0", |t| {
        for upgrade in ["Rusm", "Rusl"] {
            t.order(0, Command::Research { upgrade: upgrade.into(), level: 1 });
        }
        t.slay(1).let_fall().cast(SELF);
        while t.count("uske") == 0 {
            t.wait(0.01);
        }
        if t.is_retail { t.summons("uskm", 1, 55.0) } else { t.summons("uske", 2, 40.0) }
    });
}

#[test]
fn unholy_frenzy() {
    trial("Auhf", "melee 0 0", "dummy 50 0", |t| {
        near(t.cast(SELF).wait(10.0).pace(1), 1.0 / 1.75);
        t.lost(0, [40.0]);
    });
}

#[test]
fn cripple() {
    trial("Acri", "caster 0 0", "brute 50 0", |t| {
        near(t.cast(on(1)).wait(6.0).pace(0), 2.0);
        // W15 rounds the die's half up.
        assert_eq!(t.hits(0, None)[0], if t.is_retail { 51.0 } else { 50.0 });
    });
}

#[test]
fn curse_spoils_a_third_of_the_attacks() {
    let quick = json!({ "units": { "brute": { "weapon": { "cooldown": 0.05, "damage_point": 0.01, "backswing": 0.01, "damage": "1d1" } } } });
    trial_with(quick, "Acrs", "caster 0 0", "brute 50 0", |t| {
        within(t.cast(on(1)).wait(100.0).hits(0, None).len() as f64 / 2000.0, 0.67, 0.035);
    });
}

#[test]
fn possession_trades_the_banshee_for_its_target() {
    trial("Aps2", "caster 0 0", "dummy 300 0, dummy 900 0", |t| {
        assert_eq!(t.cast(on(1)).wait(4.4).get(1).side(), Some(1));
        assert_eq!(t.wait(0.2).get(1).side(), Some(0));
        assert!(!t.get(0).is_present() && t.get(1).status().is_empty() && t.ending().is_none());
    });
    trial("Aps2", "caster 0 0", "dummy 300 0", |t| {
        assert!(t.cast(on(1)).wait(2.0).stun(0).get(1).status().is_empty());
        assert_eq!(t.wait(5.0).get(1).side(), Some(1));
    });
}

#[test]
fn disease_cloud_lingers_and_never_kills() {
    trial("Aap1", "caster 0 0, dummy 0 900", "dummy 150 0, zombie 100 0, dummy 0 150 0.001", |t| {
        t.wait(1.0).slay(0).wait(130.0).lost(2, [120.0, 0.0, 9999.0]);
    });
}

#[test]
fn the_meat_wagon_leaves_a_cloud() {
    trial("Apts", "ranged 0 0", "dummy 400 0, dummy 600 0", |t| {
        t.until_hit(1).slay(1).summons("uplg", 1, 10.0);
        assert_eq!(t.hits(2, Some("Disease Cloud"))[..5], [1.0; 5]);
    });
}

#[test]
fn exhume_corpses() {
    let digger = json!({ "units": { "caster": { "abilities": ["Aexh", "Arai"] } } });
    trial_with(digger, "Aexh", "caster -3000 0", "dummy 3000 0", |t| {
        assert_eq!(t.wait(15.0).cast_as(0, "Arai", SELF).count("uske"), 2);
        assert_eq!((t.units().len(), t.count("ugho")), (5, 0));
    });
}

#[test]
fn the_statue_restores_six_and_pays_for_five() {
    let friends = (1..=7).map(|y| format!(", dummy 100 {} 0.5", y * 50)).collect::<String>();
    trial("Arpl", &format!("caster 0 0{friends}"), "dummy 3000 0", |t| {
        t.cast(SELF).lost(6, [4990.0, 5000.0]);
        near(t.get(0).mana(), 990.0);
    });
    trial("Arpm", "uobs 0 0, dummy 100 0", "dummy 3000 0", |t| {
        near(t.cast(SELF).wait(1.0).get(1).mana(), 1003.0)
    });
}

#[test]
fn destroyer_form_is_for_good() {
    trial("Aave", "uobs 0 0", "dummy 3000 0", |t| {
        let unit = t.cast(SELF).wait(3.0).get(0);
        assert_eq!((unit.kind_id(), unit.life(), unit.mana()), ("ubsp", 900.0, 0.0));
        assert!(t.refuses(SELF));
    });
}

#[test]
fn devour_magic_feeds_on_each_enchanted_unit() {
    trial("Advm", "caster 0 0 0.5", "wizard 500 0", |t| {
        t.cast_as(1, "AHwe", SELF)
            .order(1, Command::Invoke { ability: "Ablo".into(), level: 1, at: SELF });
        t.cast(at(500.0, 0.0)).lost(0, [4950.0, 0.0, 180.0]);
        near(t.get(0).mana(), 1075.0);
    });
}

#[test]
fn absorb_mana() {
    trial("Aabs", "caster 0 0, dummy 300 0", "dummy 3000 0", |t| {
        t.cast(on(1));
        assert_eq!([0, 1].map(|unit| t.get(unit).mana()), [2000.0, 0.0]);
    });
}

#[test]
fn freezing_breath_stops_buildings() {
    trial("Afrz", "ranged 0 0, dummy 0 2000", "turret 300 0", |t| {
        t.until_hit(2).slay(0).lasts(2, Status::STUNNED, 5.0)
    });
}
