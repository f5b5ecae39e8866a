//! Death, corpses, loot, ghosts, experience and signals.

use std::cell::RefCell;
use std::rc::Rc;

use warmath_mud::events::Signals;
use warmath_mud::fighter::{Goods, Life, Thing};
use warmath_mud::{Command, CommandProblem};

use crate::*;

fn corpse_goods(stage: &Stage<impl Sink>) -> &Goods {
    &stage.world.room(stage.room).corpses.last().unwrap().goods
}

#[test]
fn a_mob_dies_at_its_heartbeat_as_recorded() {
    let observed = &VECTORS["behaviours_where_the_rules_depart"]["npc_death"]["observed"];
    let mut stage = Stage::new(
        "units.a.kind = 'player'
         units.b = { level = 3, loot = [{ item = 'tusk' }], coins = { silver.count = 2, copper.count = 3 } }",
    );
    let (a, b) = (stage.a, stage.b);
    stage.fell(a, b);
    stage.world.run_until(19.9);
    assert_eq!(
        u8::from(stage.world[b].life != Life::Alive),
        observed["dead_flag_before_heartbeat"]
    );
    stage.world.run_until(20.0);
    assert_eq!(u8::from(stage.world.fighter(b).is_none()), observed["body_removed"]);
    assert_eq!(stage.world[a].xp, observed["killer_xp"]);
    let (goods, book) = (corpse_goods(&stage), stage.world.book());
    let coins: Vec<_> =
        goods.coins.iter().rev().map(|&(coin, count)| json!([count, book[coin]])).collect();
    assert_eq!(coins, [0, 1].map(|pile| observed["corpse_contents"][pile][1].clone()));
    assert!((40..=51).contains(&goods.things[0].price), "Q18 is corrected");
    let corpse = &stage.world.room(stage.room).corpses[0];
    assert_eq!(
        (&*book[corpse.name], &*book[corpse.killer.unwrap()], corpse.was_player),
        ("b", "a", false)
    );
}

#[test]
fn a_fighter_at_zero_is_still_swung_at_and_survives_if_healed() {
    let mut stage = Stage::new("units.a.kind = 'player'\nsettings.default_hit_chance = 100");
    let (a, b) = (stage.a, stage.b);
    stage.world.engage(a, b);
    stage.fell(a, b);
    stage.world.run_until(15.0);
    assert!(stage.hp(a) == 100.0 && stage.world[a].vital(Vital::Mp) < 100.0);
    stage.world.adjust_vital(b, Vital::Hp, 100.0);
    stage.world.run_until(21.0);
    assert!(stage.world.fighter(b).is_some());
}

#[test]
fn loot_drops_at_its_chances() {
    const KILLS: usize = 4000;
    let mut stage = Stage::with(
        document(
            "settings = { instant_death = true, player_autolevel = false }
             [units.b]
             coins.copper = { count = 3, chance = 10 }
             loot = [
                 { item = 'tusk', chance = 25 }, { item = 'maul', chance = 0 }, { item = '/obj/loot/gone.loot' },
                 { item = ['dagger', 'pelt'], chance = 900 }, { item = { bread = 1, iron_cap = 4 } },
             ]",
        ),
        1,
        (),
    );
    let mut drops = Vec::new();
    for _ in 0..KILLS {
        let victim = stage.spawn("b");
        stage.fell(stage.a, victim);
        let (goods, book) = (corpse_goods(&stage), stage.world.book());
        drops.extend(goods.things.iter().map(|thing| book[thing.item].id.clone()));
        drops.extend(goods.coins.iter().map(|&(coin, count)| format!("{count} {}", book[coin])));
    }
    for (name, chance) in
        [("tusk", 0.25), ("maul", 0.0), ("dagger", 0.5), ("bread", 0.2), ("3 copper", 0.1)]
    {
        assert_rate((drops.iter().filter(|&drop| drop == name).count(), KILLS), chance, name);
    }
}

#[test]
fn a_corpse_holds_a_thousand_then_rots_and_leaves_it() {
    let mut stage = Stage::new(
        "settings.instant_death = true
         units.b = { coins.copper.count = 600, carries = ['maul', 'maul', 'dagger'] }",
    );
    stage.fell(stage.a, stage.b);
    let (corpse, bread) =
        (stage.world.room(stage.room).corpses[0].id, stage.world.book().item("bread").unwrap());
    assert!(stage.world.add_loot(stage.room, corpse, Thing::new(stage.world.book(), bread)));
    let goods = corpse_goods(&stage).clone();
    assert_eq!(goods.mass(stage.world.book()), 600 + 250 + 20 + 10);
    while stage.world.step() {}
    assert!((31.0..61.0).contains(&stage.world.now()));
    assert_eq!(stage.count(|event| matches!(event, Event::CorpseDecayed { .. })), 6);
    assert_eq!(stage.world.room(stage.room).floor, goods);
}

#[test]
fn a_player_becomes_a_ghost_and_revives_into_the_killers_memory() {
    let mut stage = Stage::new(
        "units.a = { kind = 'player', level = 3, level_mod = 1, xp = 7, weapon = 'dagger' }\nunits.b.level = 4",
    );
    let (a, b, gold) = (stage.a, stage.b, stage.world.book_mut().enter_word("gold"));
    stage.world.give_coins(a, gold, 7);
    stage.world.engage(a, b);
    stage.fell(b, a);
    stage.world.run_until(20.5);
    let ghost = &stage.world[a];
    assert_eq!(
        (ghost.life, ghost.level, ghost.vitals.map(|pool| pool.current)),
        (Life::Ghost, 1.0, [-1.0; 3])
    );
    assert!(ghost.goods.is_empty() && stage.world[b].xp == 0);
    assert_eq!(
        (corpse_goods(&stage).things.len(), &corpse_goods(&stage).coins[..]),
        (1, &[(gold, 7)][..])
    );
    assert_eq!(stage.world.command(a, Command::Attack(b)), Err(CommandProblem::Dead));
    assert_eq!(stage.world.command(b, Command::Attack(a)), Err(CommandProblem::TargetDead));
    stage.world.run_until(21.0);
    let player = &stage.world[a];
    assert_eq!(
        (player.life, player.effective_level(), player.xp, stage.hp(a)),
        (Life::Alive, 3.0, 7, 0.0)
    );
    assert!(
        player.gear.main.weapon.is_none()
            && stage.world.sink.contains(&Event::Angered { mob: b, enemy: a })
    );
}

#[test]
fn a_new_mud_kills_at_once_and_revives_in_safety() {
    let mut stage =
        Stage::new("settings = { preset = 'new-mud', revive_after = 60 }\nunits.a.kind = 'player'");
    let (a, b) = (stage.a, stage.b);
    stage.world.set_safe_room(stage.elsewhere);
    stage.world.engage(a, b);
    stage.fell(b, a);
    stage.world.command(a, Command::Revive).unwrap();
    stage.world.run_until(61.0);
    assert_eq!((stage.world[a].room, stage.hp(a)), (stage.elsewhere, 1.0));
    assert_eq!(stage.count(|event| matches!(event, Event::Revived { .. })), 1);
}

#[test]
fn a_staff_member_is_returned_to_the_room_of_the_death() {
    let mut stage = Stage::new("settings.instant_death = true");
    let staff = stage.spawn("novice");
    stage.world.teleport(staff, stage.elsewhere);
    stage.world.possess(staff, stage.b);
    stage.fell(stage.a, stage.b);
    assert_eq!(stage.world[staff].room, stage.room);
}

#[test]
fn advancing_costs_the_levels_price() {
    let observed = rows(&VECTORS["behaviours_where_the_rules_depart"]["levelup"]["observed"]);
    for (row, remainder) in observed.iter().zip([99, 0, 10, 900]) {
        let Stage { mut world, a, .. } = Stage::new("units.a.kind = 'player'");
        world.award_experience(a, row["award"].as_i64().unwrap());
        assert_eq!((json!(world[a].level), world[a].xp), (row["level"].clone(), remainder));
    }
}

#[test]
fn signals_reach_every_subscriber_though_one_fails() {
    let (heard, mut signals) = (Rc::new(RefCell::new(Vec::new())), Signals::default());
    let log = Rc::clone(&heard);
    signals.subscribe(|_, _| Err("broken".into()));
    signals.subscribe(move |state, signal| {
        log.borrow_mut().push((signal.identifier(), signal.log_line(state, |_| "the yard")));
        Ok(())
    });
    let mut stage =
        Stage::with(document("settings.instant_death = true\nunits.a.kind = 'player'"), 1, signals);
    stage.fell(stage.b, stage.a);
    stage.world.run_until(1.0);
    stage.world.award_experience(stage.a, 100);
    let expected = [
        ("player:died", Some("a died in the yard, killed by b".into())),
        ("player:revived", Some("a revived in the yard".into())),
        ("player:advanced", None),
    ];
    assert_eq!((&heard.borrow()[..], stage.world.sink.failures.len()), (&expected[..], 3));
}

#[test]
fn a_character_outlasts_its_world_and_its_items_definitions() {
    let mut stage = Stage::new(
        "items.relic.weapon.dc = 9
         units.a = { kind = 'player', level = 4, hp = 12, weapon = 'relic', armor = ['iron cap'], skills.'combat.spell.fire' = 2.5, boons = [{ class = 'attribute', type = 'wisdom', amount = 2, duration = 50 }] }",
    );
    stage.world.run_until(10.0);
    let saved = stage.world.character(stage.a);
    assert_eq!(saved.boons[0].duration, Some(40));
    let Stage { mut world, room, .. } = Stage::new("");
    let returned = world.log_in("Ann", world.book().kind("novice").unwrap(), Some(&saved), room);
    let mut expected = saved;
    expected.inventory.things[0].slot = None;
    assert_eq!(world.character(returned), expected);
    assert_eq!((world[returned].gear.ac, world[returned].attribute(4)), (1.0, 7.0));
}
