use super::*;

#[test]
fn holy_light_heals_the_living_and_burns_the_undead() {
    trial(
        "AHhb",
        "caster 0 0, dummy 0 200 0.5, zombie 0 -200 0.5",
        "zombie 300 0, dummy 300 200",
        |t| {
            assert!(t.refuses(on(2)) && t.refuses(on(4)) && t.refuses(SELF));
            t.cast(on(1)).lost(1, [4800.0]);
            near(t.get(0).mana(), 935.0);
            assert!(t.refuses(on(3)));
            t.wait(5.0).cast(on(3)).invoke(3, on(3)).lost(3, [100.0 + 300.0]);
        },
    );
}

#[test]
fn divine_shield() {
    trial("AHds", "caster 0 0", "brute 50 0", |t| {
        t.cast(SELF).wait(10.0).lost(0, [0.0]);
        t.lasts(0, Status::INVULNERABLE, 5.0);
    });
}

#[test]
fn resurrection_raises_six_friends_whole() {
    let dead = (1..=7).map(|y| format!(", dummy 100 {}", y * 50)).collect::<String>();
    trial("AHre", &format!("caster 0 0{dead}"), "dummy 300 0, dummy 400 0", |t| {
        assert!(t.refuses(SELF));
        (1..=8).for_each(|unit| _ = t.slay(unit));
        assert_eq!(t.let_fall().cast(SELF).count("dummy"), 6 + 1);
        t.lost(1, [0.0]);
        assert_eq!(t.outcome().groups.iter().map(|group| group.survivors).sum::<u32>(), 8);
    });
}

#[test]
fn blizzard_falls_in_waves_on_everyone_until_interrupted() {
    trial("AHbz", "caster 0 0, dummy 500 100", "dummy 500 0, house 600 0, dummy 750 0", |t| {
        t.cast(at(500.0, 0.0)).wait(7.0).lost(1, [180.0, 180.0, 90.0, 0.0]);
        // The third wave is in the air by then.
        t.cast(at(500.0, 0.0)).wait(2.5).stun(0).wait(5.0).lost(2, [180.0 + 90.0]);
    });
}

#[test]
fn blizzard_shares_its_cap() {
    let crowd = (0..10).map(|y| format!("dummy 500 {}", y * 20)).collect::<Vec<_>>().join(",");
    trial("AHbz", "caster 0 0", &crowd, |t| t.cast(at(500.0, 90.0)).wait(1.5).lost(1, [15.0; 10]));
}

#[test]
fn water_elemental() {
    trial("AHwe", "caster 0 0", "dummy 3000 0", |t| {
        t.cast(SELF).summons("hwat", 1, 60.0);
        t.invoke(3, SELF).summons("hwt3", 1, 60.0);
    });
}

#[test]
fn storm_bolt_flies_then_stuns() {
    trial("AHtb", "caster 0 0", "dummy 500 0, leader 0 500, golem 300 300", |t| {
        assert!(t.refuses(on(3)));
        t.cast(on(1)).wait(0.45).lost(1, [0.0]);
        t.wait(0.05).lost(1, [100.0]);
        t.lasts(1, Status::STUNNED, 5.0);
        t.invoke(3, on(2)).wait(0.5).lost(2, [350.0]);
        t.lasts(2, Status::STUNNED, 3.0);
    });
}

#[test]
fn thunder_clap_hurts_and_slows_ground_enemies() {
    trial("AHtc", "caster 0 0, dummy 0 100", "brute 50 0, bird 100 0, dummy 260 0", |t| {
        t.cast(SELF).lost(1, [0.0, 60.0, 0.0, 0.0]);
        near(t.get(2).speed(), 150.0);
        near(t.wait(4.9).pace(0), 2.0);
    });
}

#[test]
fn avatar() {
    trial("AHav", "melee 0 0", "dummy 900 0", |t| {
        let unit = t.cast(SELF).get(0);
        assert_eq!(
            (unit.max_life(), unit.armor(), unit.shown_damage().unwrap()),
            (10_500.0, 5.0, "100 - 100 +20".into())
        );
        t.lasts(0, Status::SPELL_IMMUNE, 60.0);
    });
}

#[test]
fn flame_strike_blazes_then_smoulders() {
    trial("AHfs", "caster 0 0", "dummy 500 0, house 500 100, bird 500 0", |t| {
        t.cast(at(500.0, 0.0)).wait(1.3).lost(1, [0.0]);
        let burnt = 9.0 * 15.0 + 6.0 * 4.0;
        t.wait(10.0).lost(1, [burnt, burnt * 0.75, 0.0]);
    });
}

#[test]
fn banish() {
    trial("AHbn", "caster 0 0, brute 450 0", "dummy 500 0", |t| {
        t.cast(on(2)).wait(5.0).lost(2, [0.0]);
        near(t.get(2).speed(), 150.0);
        t.lasts(2, Status::ETHEREAL, 7.0);
    });
}

#[test]
fn siphon_mana_takes_from_enemies_and_gives_to_friends() {
    trial("AHdr", "caster 0 0, dummy 0 300", "dummy 500 0", |t| {
        t.cast(on(2)).wait(7.0);
        assert_eq!([0, 2].map(|unit| t.get(unit).mana()), [1080.0, 910.0]);
        t.cast(on(1)).wait(7.0);
        assert_eq!([0, 1].map(|unit| t.get(unit).mana()), [890.0, 1180.0]);
    });
}

#[test]
fn flak_and_shards_spare_the_ethereal() {
    for (ability, victims) in [
        ("Aflk", "bird 300 0, bird 350 0, bird 300 50"),
        ("Afsh", "dummy 300 0, dummy 350 0, dummy 300 50"),
    ] {
        let unarmored = json!({ "units": { "dummy": { "defense": "none" } } });
        trial_with(unarmored, ability, "ranged 0 0", victims, |t| {
            t.order(2, Command::Afflict { status: Status::ETHEREAL, seconds: 9.0 })
                .until_hit(1)
                .lost(2, [0.0]);
            assert!(t.get(3).life() < t.get(3).max_life());
        });
    }
}

#[test]
fn the_phoenix_burns_out_and_hatches_again() {
    trial("AHpx", "caster 0 0", "dummy 3000 0", |t| {
        assert_eq!(t.cast(SELF).wait(49.0).count("hphx"), 1);
        assert_eq!(t.wait(2.0).count("hpxe"), 1);
        assert_eq!(t.wait(9.1).count("hphx"), 1);
        assert!(t.get(2).life() > 1240.0);
    });
    trial("Aphx", "hphx 0 0, dummy 0 500", "dummy 3000 0", |t| {
        assert_eq!(t.slay(0).get(0).max_life(), 200.0);
        assert!(!t.slay(0).wait(20.0).get(0).is_present());
    });
}

#[test]
fn phoenix_fire_lights_each_enemy_once() {
    trial("Apxf", "caster 0 0", "dummy 300 0, dummy 0 400, dummy 700 0", |t| {
        t.wait(9.0);
        for unit in [1, 2] {
            assert_eq!(t.hits(unit, Some("Phoenix Fire"))[..4], [20.0, 2.0, 2.0, 2.0]);
        }
        t.lost(3, [0.0]);
    });
}

#[test]
fn heal() {
    trial("Ahea", "caster 0 0, dummy 200 0 0.5, house 0 200 0.5", "dummy 900 0", |t| {
        assert!(t.refuses(on(2)));
        t.cast(on(1)).lost(1, [4975.0]);
        near(t.get(0).mana(), 995.0);
    });
}

#[test]
fn inner_fire() {
    trial("Ainf", "caster 0 0, brute 200 0", "dummy 250 0", |t| {
        assert_eq!(t.cast(on(1)).until_hit(2).hits(2, None), [110.0]);
        near(t.get(1).armor(), 5.0);
    });
}

#[test]
fn dispel_magic_and_disenchant() {
    for (ability, damage) in [("Adis", 200.0), ("Adcn", 250.0)] {
        trial(ability, "caster 0 0", "wizard 400 0", |t| {
            t.cast_as(1, "AHwe", SELF)
                .order(1, Command::Invoke { ability: "Ablo".into(), level: 1, at: SELF });
            assert_eq!(t.get(1).buffs(), ["Bloodlust"]);
            t.cast(at(400.0, 0.0)).lost(1, [0.0, damage]);
            assert!(t.get(1).buffs().is_empty());
        });
    }
}

#[test]
fn slow() {
    trial("Aslo", "caster 0 0", "brute 50 0", |t| {
        near(t.cast(on(1)).wait(5.0).pace(0), 1.0 / 0.75);
        near(t.get(1).speed(), 150.0);
    });
}

#[test]
fn invisibility_hides_until_an_attack() {
    trial("Aivs", "caster 0 0, dummy 250 0, brute 0 250", "brute 300 0, dummy 0 700", |t| {
        t.cast(on(1)).wait(3.0).lost(1, [0.0]);
        assert!(t.cast(on(2)).is(2, Status::INVISIBLE));
        assert!(!t.order(2, Command::Attack(UnitId(4))).until_hit(4).is(2, Status::INVISIBLE));
    });
}

#[test]
fn polymorph_spares_heroes() {
    trial("Aply", "caster 0 0", "brute 50 0, leader 300 0", |t| {
        assert!(t.refuses(on(2)));
        t.cast(on(1)).wait(30.0).lost(0, [0.0]);
        t.lasts(1, Status::DISARMED | Status::SILENCED, 30.0);
    });
}

#[test]
fn spell_steal_moves_a_buff_to_the_other_side() {
    trial("Asps", "caster 0 0", "wizard 400 0", |t| {
        assert!(t.refuses(on(1)));
        t.order(1, Command::Invoke { ability: "Ablo".into(), level: 1, at: SELF }).cast(on(1));
        assert_eq!((t.get(0).buffs(), t.get(1).buffs()), (vec!["Bloodlust"], vec![]));
        t.wait(3.0).cast_as(1, "Aslo", on(0)).cast(on(0));
        assert_eq!((t.get(0).buffs(), t.get(1).buffs()), (vec!["Bloodlust"], vec!["Slow"]));
    });
}

#[test]
fn control_magic_costs_a_share_of_the_summons_life() {
    trial("Acmg", "caster 0 0", "wizard 600 0", |t| {
        assert!(t.cast_as(1, "AHwe", SELF).refuses(on(1)));
        assert_eq!(t.cast(on(2)).get(2).side(), Some(0));
        near(t.get(0).mana(), 1000.0 - 25.0 - 0.45 * 525.0);
    });
}

#[test]
fn flak_cannons() {
    trial(
        "Aflk",
        "ranged 0 0",
        "bird 400 0, bird 470 0, bird 540 0, bird 700 0, dummy 450 0",
        |t| {
            t.until_hit(1).lost(1, [100.0, 7.0, 6.0, 5.0, 0.0]);
        },
    );
}

#[test]
fn fragmentation_shards_hurt_the_lightly_armored() {
    let soft = json!({ "units": { "zombie": { "defense": "none" }, "golem": { "defense": "medium", "abilities": [] } } });
    trial_with(
        soft,
        "Afsh",
        "ranged 0 0",
        "dummy 400 0, zombie 480 0, golem 600 0, dummy 450 0",
        |t| {
            t.until_hit(1).lost(1, [100.0, 25.0, 18.0, 0.0]);
        },
    );
}

#[test]
fn barrage_hits_other_flyers() {
    trial("Aroc", "ranged 0 0", "bird 300 0, bird 0 450, dummy 0 -450, bird 600 0", |t| {
        t.until_hit(1).wait(0.6).lost(1, [100.0, 100.0, 0.0, 0.0]);
    });
}

#[test]
fn research_changes_a_units_kind() {
    trial("Srtt", "hmtt 0 0", "dummy 900 0", |t| assert_eq!(t.get(0).kind_id(), "hrtt"));
    trial("Absk", "ohun 0 0", "dummy 900 0", |t| {
        assert_eq!(t.get(0).max_life(), 350.0);
        t.order(0, Command::Research { upgrade: "Robk".into(), level: 1 });
        assert_eq!((t.get(0).kind_id(), t.get(0).life()), ("otbk", 450.0));
    });
}

#[test]
fn sundering_blades_cut_medium_armor() {
    let changes = json!({ "patch": "2.0", "units": { "zombie": { "defense": "medium" } } });
    trial_with(changes, "Ahsb", "melee 0 0, melee 0 500", "zombie 50 0, dummy 50 500", |t| {
        t.wait(0.9).lost(2, [165.0, 100.0]);
    });
}

#[test]
fn cloud_silences_towers() {
    trial("Aclf", "caster 0 0", "turret 300 0", |t| {
        t.cast(at(300.0, 0.0)).wait(29.0).lost(0, [0.0]);
        assert!(!t.wait(4.0).hits(0, None).is_empty());
    });
}

#[test]
fn aerial_shackles_hold_while_channelled() {
    trial("Amls", "caster 0 0", "bird 300 0, dummy 0 300", |t| {
        assert!(t.refuses(on(2)));
        t.cast(on(1)).wait(10.0).lost(1, [300.0]);
        assert!(t.is(1, Status::STUNNED) && t.is(0, Status::CHANNELING));
        assert!(!t.order(0, Command::Stop).is(1, Status::STUNNED));
        t.wait(20.0).cast(on(1)).slay(1);
        assert!(!t.is(0, Status::CHANNELING));
    });
}

#[test]
fn call_to_arms() {
    trial("Amil", "hpea 0 0", "dummy 900 0", |t| {
        t.cast(SELF).summons("hmil", 1, 45.0);
        assert_eq!(t.count("hpea"), 1);
    });
}
