//! Engaging, rounds, threat, equipment, boons, hearts and prose.

use serde_json::Value;
use warmath_mud::book::SkillId;
use warmath_mud::definition::Slot;
use warmath_mud::events::prose::{MessageKind, Narration};
use warmath_mud::fighter::BoonTarget;
use warmath_mud::{Axis, Command, CommandProblem};

use crate::*;

fn kept(name: &str) -> &'static Value {
    &VECTORS["behaviours_the_rules_keep"][name]
}

fn observed(name: &str) -> &'static Value {
    &VECTORS["behaviours_where_the_rules_depart"][name]["observed"]
}

fn rounds(stage: &Stage, id: FighterId) -> usize {
    stage.count(|event| matches!(event, Event::RoundEnded { fighter, .. } if *fighter == id))
}

/// The main-hand and the off-hand strikes of `a` in 500 rounds.
fn strikes_by_hand(is_on: bool, more: &str) -> [usize; 2] {
    let mut stage = Stage::new(&format!(
        "units.a = {{ weapon = 'dagger', off_hand = 'longsword', max_mp = 1e6, {more} }}
         units.b = {{ level = 100, mp = 0 }}
         settings = {{ default_hit_chance = 500, off_hand_swing = {is_on} }}"
    ));
    stage.world.engage(stage.a, stage.b);
    while rounds(&stage, stage.a) < 500 {
        stage.world.run_until(stage.world.now() + 2.0);
    }
    [0, 1].map(|hand| {
        stage.count(|it| matches!(it, Event::Struck(blow) if blow.attack.weapon == Some(hand)))
    })
}

#[test]
fn a_round_is_one_swing_unless_the_off_hand_is_switched_on() {
    assert_eq!(json!(strikes_by_hand(false, "level = 40")), json!([kept("offhand")["strikes"], 0]));
    assert_eq!(strikes_by_hand(true, "level = 40"), [500, 500]);
    let [_, extra] = strikes_by_hand(true, "kind = 'player', skills.'combat.melee' = 25");
    assert_rate((extra, 500), 0.31, "off-hand swings");
}

#[test]
fn a_higher_count_reaches_the_off_hand() {
    let mut stage = Stage::new(
        "units.a = { level = 40, weapon = 'dagger', off_hand = 'longsword' }\nunits.b.level = 40\nsettings.default_hit_chance = 100",
    );
    stage.world.engage(stage.a, stage.b);
    stage.world.swing(stage.a, 3);
    let hands = stage
        .world
        .sink
        .iter()
        .filter_map(|it| if let Event::Struck(blow) = it { blow.attack.weapon } else { None });
    assert_eq!(hands.collect::<Vec<_>>(), [0, 1, 1]);
}

#[test]
fn a_miss_costs_nothing() {
    let mut stage = Stage::new("settings.default_hit_chance = 0");
    stage.world.engage(stage.a, stage.b);
    stage.world.swing(stage.a, 200);
    assert_eq!(stage.count(|event| matches!(event, Event::Missed(_))), kept("miss_cost")["misses"]);
    assert_eq!(stage.world[stage.a].vital(Vital::Mp), kept("miss_cost")["attacker_mp_after"]);
}

#[test]
fn healing_stops_at_the_base_maximum() {
    let Stage { mut world, a, .. } = Stage::new(
        "units.a = { hp = 1, boons = [{ class = 'vital', type = 'max_hp', amount = 50 }] }",
    );
    world.adjust_vital(a, Vital::Hp, 1000.0);
    let (fighter, kept) = (&world[a], kept("max_hp_boon"));
    assert_eq!(fighter.maximum(Vital::Hp), kept["max_hp"]);
    assert_eq!(fighter.vital(Vital::Hp), kept["hp_after_big_heal"]);
    assert_eq!(fighter.condition(Vital::Hp), kept["label"]);
    world.adjust_maximum(a, Vital::Sp, -500.0);
    assert_eq!((world[a].vital(Vital::Sp), world[a].maximum(Vital::Sp)), (0.0, 0.0));
}

#[test]
fn a_mob_remembers_and_strikes_twice() {
    let mut stage = Stage::new("units.a = { kind = 'player', skills.'combat.defense.dodge' = 99 }");
    let Stage { a, b, room, elsewhere, .. } = stage;
    let kept = kept("combat_memory");
    stage.world.command(a, Command::Attack(b)).unwrap();
    stage.world.command(a, Command::Walk { to: elsewhere, axis: Axis::UpDown }).unwrap();
    stage.world.run_until(5.0);
    assert_eq!(u8::from(stage.world[b].is_in_combat()), kept["npc_in_combat_after_leaving"]);
    stage.world.teleport(a, room);
    assert_eq!(u8::from(stage.world[b].is_in_combat()), kept["npc_in_combat"]);
    assert_eq!(stage.count(|event| matches!(event, Event::Struck(_))), kept["npc_strikes"]);
    for hp in [stage.hp(a), number(&kept["hp_after_entry"])] {
        assert!((92.0..=94.5).contains(&hp), "{hp}");
    }
}

#[test]
fn each_new_enemy_gives_one_extra_round() {
    let mut stage = Stage::new("units.a.attack_speed = 10\nsettings.default_hit_chance = 0");
    let (a, third) = (stage.a, stage.spawn("b"));
    stage.world.engage(a, stage.b);
    stage.world.run_until(3.0);
    stage.world.engage(a, third);
    stage.world.run_until(14.0);
    assert_eq!(rounds(&stage, a), kept("new_enemy_extra_round")["rounds"]);
    stage.world.run_until(22.9);
    assert_eq!(rounds(&stage, a), 2, "one timer remains");
}

#[test]
fn threat_can_be_read_either_way() {
    let threats = |rule: &str| {
        let mut stage = Stage::new(&format!("settings.threat = '{rule}'"));
        let (a, b, c) = (stage.a, stage.b, stage.spawn("a"));
        stage.world.engage(a, b);
        (0..5).for_each(|_| stage.strike(c, b));
        let threat = |holder: FighterId, enemy| stage.world[holder].enemies.of(enemy).unwrap();
        (
            [threat(c, b), threat(b, c), threat(b, a)],
            stage.world[b].enemies.highest().unwrap().id == c,
        )
    };
    let five_strikes = 19.75..=26.0;
    let ([c_on_b, b_on_c, b_on_a], turns) = threats("dealt");
    assert!(
        five_strikes.contains(&c_on_b)
            && five_strikes.contains(&number(&observed("threat")["c_threat_on_b"]))
    );
    assert_eq!(
        json!([b_on_c, b_on_a, turns]),
        json!([observed("threat")["b_threat_on_c"], observed("threat")["b_threat_on_a"], false])
    );
    let ([c_on_b, b_on_c, _], turns) = threats("received");
    assert!(c_on_b == 1.0 && five_strikes.contains(&b_on_c) && turns);
}

#[test]
fn stopping_is_one_sided_and_the_seen_table_remains() {
    let mut stage = Stage::new("settings = { default_hit_chance = 100, instant_death = true }");
    let (a, b) = (stage.a, stage.b);
    stage.world.engage(a, b);
    stage.world.stop_all_attacks(a);
    stage.world.run_until(10.0);
    assert!(rounds(&stage, a) == 0 && !stage.world[a].is_in_combat() && stage.hp(a) < 100.0);
    assert_eq!(stage.world[a].seen.of(b).map(f64::round), Some((101.0 - stage.hp(a)).round()));
    assert_eq!([stage.world.add_threat(a, b, 5.0), stage.world.add_threat(b, a, 5.0)], [0.0, 6.0]);
    stage.fell(a, b);
    assert_eq!(
        (stage.world.add_seen_threat(a, b, 5.0), stage.world[a].seen.iter().count()),
        (0.0, 1)
    );
    stage.world.forget_the_dead(a);
    assert!(stage.world[a].seen.lowest().is_none());
}

#[test]
fn adjusted_attack_speed_is_clamped() {
    let Stage { mut world, a, .. } = Stage::new("");
    for (row, documented) in rows(observed("attack_speed")).iter().zip([0.5, 1.5, 2.0, 3.0, 10.0]) {
        world.set_attack_speed(a, number(&row["from"]));
        world.adjust_attack_speed(a, number(&row["add"]));
        assert_eq!(world[a].attack_speed, documented);
    }
}

#[test]
fn equipment_comes_on_and_off_and_ends_a_set_defense() {
    let Stage { mut world, a, .. } =
        Stage::new("units.a.carries = ['leather_jerkin', 'maul', 'dagger']");
    let slashing = world.book_mut().enter_word("slashing");
    world.set_defense(a, slashing, 9.0);
    assert_eq!(world[a].gear.defense(slashing), 9.0);
    world.command(a, Command::Equip(0)).unwrap();
    assert_eq!(
        (json!(world[a].gear.ac), world[a].gear.defense(slashing)),
        (observed("unwear")["ac_worn"].clone(), 2.0)
    );
    world.command(a, Command::Unequip(0)).unwrap();
    assert_eq!(world[a].gear.ac, 0.0);
    world.command(a, Command::Equip(1)).unwrap();
    assert_eq!(world.command(a, Command::Equip(2)), Err(CommandProblem::SlotTaken(Slot::Hands)));
    world.command(a, Command::Drop(0)).unwrap();
    assert_eq!(world[a].wielded(world[a].gear.main), world.book().item("maul"));
}

#[test]
fn the_worked_example_holds() {
    let hit = skirmish(
        "units.a = { level = 6, skills.'combat.melee.unarmed' = 15 }
         units.b = { level = 5, skills = { 'combat.defense' = 3, 'combat.defense.dodge' = 6 }, armor = [{ ac = 6.5, defense.bludgeoning = 9.5 }] }
         sides = [{ army = 'a' }, { army = 'b' }]",
    )
    .hit(&warmath_core::HitQuery { defender: 1, ..Default::default() })
    .unwrap();
    assert_eq!(hit.hit_chance, 0.62);
    assert!(
        (hit.damage.min - 1.155 * 7.25).abs() < 1e-5 && (hit.damage.max - 1.155 * 8.5).abs() < 1e-5
    );
}

#[test]
fn the_permission_check_refuses_in_order() {
    let mut stage = Stage::new("units.b = { peaceful = true, no_combat = true }");
    let (a, b, sanctuary) = (stage.a, stage.b, stage.world.add_room(Room::new([3.0; 3], true)));
    [a, b].into_iter().for_each(|id| stage.world.teleport(id, sanctuary));
    assert_eq!(stage.world.command(a, Command::Attack(b)), Err(CommandProblem::Peaceful));
    stage.world.set_peaceful(b, false);
    assert_eq!(stage.world.command(a, Command::Attack(b)), Err(CommandProblem::NoCombat));
    stage.world.set_no_combat(b, false);
    assert_eq!(stage.world.command(a, Command::Attack(b)), Err(CommandProblem::SafeRoom));

    let walk = Command::Walk { to: stage.room, axis: Axis::EastWest };
    stage.world.set_vital(a, Vital::Mp, 5.9);
    assert_eq!(stage.world.command(a, walk), Err(CommandProblem::TooLow(Vital::Mp)));
    assert_eq!((stage.world.command(b, walk), stage.world[b].vital(Vital::Mp)), (Ok(()), 94.0));
}

#[test]
fn boons_stack_and_expire_at_a_heartbeat() {
    let mut stage = Stage::new("units.a = { kind = 'player', skills.'combat.defense.dodge' = 10 }");
    let a = stage.a;
    let apply = |stage: &mut Stage, kind: &str, duration: u32| {
        let boon = json!({ "name": "x", "kind": kind, "class": "skill", "type": "combat.defense.dodge", "amount": duration, "duration": duration });
        stage.world.apply_boon(a, &serde_json::from_value(boon).unwrap()).unwrap()
    };
    let tags = [("curse", 1), ("boon", 19), ("boon", 20), ("boon", 99)]
        .map(|(kind, it)| apply(&mut stage, kind, it));
    stage.world.remove_boon(a, tags[3]);
    stage.world.run_until(19.9);
    assert_eq!(stage.world[a].skill_level(SkillId::DODGE), 48.0);
    stage.world.run_until(20.0);
    assert_eq!(stage.world[a].skill_level(SkillId::DODGE), 30.0);
    let expired = stage.world.sink.iter().filter_map(|it| {
        if let Event::CharmExpired { charm, .. } = it { Some(charm.is_curse) } else { None }
    });
    assert_eq!(expired.collect::<Vec<_>>(), [false, true]);
    stage.world.remove_boons_named(a, BoonTarget::Skill(SkillId::DODGE), "x");
    assert_eq!(stage.world[a].skill_level(SkillId::DODGE), 10.0);
}

#[test]
fn a_mobs_heart_beats_only_near_a_player() {
    let mut stage = Stage::new("");
    let (a, b) = (stage.a, stage.b);
    let hook = stage.world.add_hook(a, 2);
    stage.fell(a, b);
    stage.world.run_until(100.0);
    assert!(stage.world.fighter(b).is_some());
    let player = stage.spawn("novice");
    stage.world.run_until(141.0);
    assert!(stage.world.fighter(b).is_none());
    stage.world.teleport(player, stage.elsewhere);
    stage.world.run_until(1000.0);
    assert_eq!(stage.count(|&event| event == Event::Hook { fighter: a, hook }), 1);
    stage.world.adjust_heart_rate(a, -100);
    assert_eq!(stage.world.heart_rate(a), 5);
}

#[test]
fn every_blow_reads_rightly_to_each_reader() {
    for damage_type in ["bludgeoning", "piercing", "slashing", "psychic"] {
        let mut stage = Stage::new(&format!(
            "units.a = {{ name = '{{D}} imp', gender = 'female', natural_name = 'tail', natural_type = '{damage_type}' }}
             units.b = {{ name = 'Bo', kind = 'player' }}"
        ));
        let (a, b) = (stage.a, stage.b);
        stage.strike(a, b);
        assert!(stage.hp(b) < 100.0, "a type without messages still hurts");
        let Some(&Event::Struck(blow)) =
            stage.world.sink.iter().find(|it| matches!(it, Event::Struck(_)))
        else {
            panic!()
        };
        for raw in (0..300).map(|tenths| f64::from(tenths) / 10.0) {
            let blow = warmath_mud::events::Blow { raw, ..blow };
            let narration = Narration::of(
                &stage.world,
                if raw > 0.0 { Event::Struck(blow) } else { Event::Missed(blow) },
            )
            .unwrap();
            assert_eq!(narration.tone == MessageKind::Hit, raw > 0.0);
            let [own, theirs, room] = [Some(a), Some(b), None]
                .map(|reader| narration.render(&stage.world, reader).to_lowercase());
            assert!(own.contains("you") && own.contains("bo") && !own.contains("{d} imp"), "{own}");
            assert!(
                theirs.contains("you")
                    && theirs.contains("the {d} imp")
                    && !theirs.contains("you's"),
                "{theirs}"
            );
            assert!(
                !room.contains("you") && !room.contains(['|']) && !room.contains(" its "),
                "{room}"
            );
        }
    }
}

#[test]
fn a_host_can_change_the_figures_of_a_hit_and_call_off_one_side() {
    let mut stage = Stage::new("");
    let (a, b) = (stage.a, stage.b);
    let spell = stage.world.book_mut().enter_route("combat.spell.light");
    let chance = |world: &World<_>| {
        warmath_mud::formulas::hit_chance(world.book(), &world[a], &world[b], spell, &mut ())
    };
    let before = chance(&stage.world);
    stage.world.set_spell_ac(b, 5.0);
    stage.world.set_level_mod(a, 3.0);
    assert_eq!(chance(&stage.world), before - 10.0 + 3.0);

    stage.world.set_level_mod(a, 0.0);
    let kind = stage.world[a].natural.damage_type;
    stage.world.set_defenses(b, vec![(kind, 25.0)]);
    assert_eq!(stage.world.deliver(a, b, 8.0, kind), 6.0);

    assert!(stage.world.set_damage(a, 7.0) && !stage.world.set_damage(a, -1.0));
    assert_eq!(stage.world[a].damage, 7.0);

    stage.world.engage(a, b);
    stage.world.stop_attack(a, b);
    assert!(!stage.world[a].is_in_combat() && stage.world[b].is_in_combat());
}
