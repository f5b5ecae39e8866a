//! Cases worked from `combat.lpc`, `damage.lpc` and `proc.lpc` of Oxidus at 1d68ba26 (M115 to M122).

use warmath_core::{Draw, Hit, HitQuery};

use crate::*;

const LATER: &str = "settings.revision = '1d68ba26'\n";

fn hit(units: &str) -> Hit {
    let scenario =
        skirmish(&format!("{LATER}{units}\nsides = [{{ army = 'a' }}, {{ army = 'b' }}]"));
    scenario.hit(&HitQuery { defender: 1, ..HitQuery::default() }).unwrap()
}

fn stage(units: &str) -> Stage {
    Stage::new(&format!("{LATER}{units}"))
}

#[track_caller]
fn assert_near(ours: f64, worked: f64) {
    assert!((ours - worked).abs() < 1e-4, "{ours} against {worked}");
}

/// Each is `50 + 45 × tanh(0.015 × (sum − 50))`, which is the source's curve in another form.
#[test]
fn the_hit_chance_is_a_sigmoid_of_the_sum() {
    for (a, b, percent) in [
        // 65
        ("", "kind = 'player'", 59.95753),
        // 65 − 2 × 3, since a mob's AC is three times its level, whatever it wears.
        ("", "armor = ['iron_cap']", 56.03836),
        // 65 + (3 − 6) + 8 − 2 × 15 − 4, where the modifier adds nothing to the AC.
        (
            "level = 3, skills.'combat.melee.unarmed' = 8.9",
            "level = 5, level_mod = 1, skills.'combat.defence.dodge' = 4",
            40.68651,
        ),
        // 65 + 50 − 2 × 2, from exactly 0 stamina.
        ("", "kind = 'player', mp = 0, armor = ['leather_jerkin']", 82.55856),
        ("skills.'combat.melee.unarmed' = 9999", "", 95.0),
        ("", "skills.'combat.defense.dodge' = 9999", 5.0),
    ] {
        assert_near(
            100.0 * hit(&format!("units.a = {{ {a} }}\nunits.b = {{ {b} }}")).hit_chance,
            percent,
        );
    }
}

#[test]
fn damage_comes_from_the_weapon_and_the_skills() {
    let skilled = "kind = 'player', level = 4, weapon = { type = 'slashing', dc = 8.5 }, skills = { combat = 5, 'combat.melee.slashing' = 6 }";
    let dodging = "skills.'combat.defence.dodge' = 3";
    for (a, b, least, most) in [
        // (3.75 to 5) + 8.5 + 6 + 5 / 2 − 3, less the mob's 4 / 2 percent. Its health plays no part.
        (skilled, &*format!("level = 4, max_hp = 900, {dodging}"), 17.75 * 0.98, 19.0 * 0.98),
        // The same and 4 more, less the jerkin's 2 percent, and 25 percent more for a level.
        (
            skilled,
            &format!("kind = 'player', level = 3, mp = -1, armor = ['leather_jerkin'], {dodging}"),
            21.75 * 1.23,
            23.0 * 1.23,
        ),
        // (3.75 to 5) + (3 to 6) − 3.
        ("level = 3", &format!("kind = 'player', level = 3, {dodging}"), 3.75, 8.0),
        // (3.75 to 5) + (0 to 10) − 3.
        ("damage = 10", &format!("kind = 'player', {dodging}"), 0.75, 12.0),
        // A negative sum becomes 1.
        ("", "kind = 'player', skills.'combat.defence.dodge' = 50", 1.0, 1.0),
    ] {
        let damage = hit(&format!("units.a = {{ {a} }}\nunits.b = {{ {b} }}")).damage;
        assert_near(damage.min, least);
        assert_near(damage.max, most);
    }
}

#[test]
fn only_an_arcane_skill_is_evaded() {
    let mut book = stage("").world.book().clone();
    let avoidance = ["arcane.fire", "combat.spell.light"].map(|it| book.enter_route(it).avoidance);
    assert_eq!(
        avoidance.map(|it| &*book[it].path),
        ["combat.defense.evade", "combat.defense.dodge"]
    );
}

#[test]
fn a_player_stops_under_one_stamina_and_a_mob_never() {
    for (unit, swings) in [
        ("kind = 'player', mp = 0.99", false),
        ("kind = 'player', mp = 1", true),
        ("mp = -50", true),
    ] {
        let mut stage = stage(&format!("units.a = {{ {unit} }}"));
        stage.world.engage(stage.a, stage.b);
        stage.world.swing(stage.a, 1);
        assert_eq!(
            stage.count(|it| matches!(it, Event::Struck(_) | Event::Missed(_))),
            usize::from(swings),
            "{unit}"
        );
    }
}

#[test]
fn the_first_round_is_jittered_and_a_new_enemy_gives_no_other() {
    let mut stage = stage("units.a.attack_speed = 60");
    let (a, third) = (stage.a, stage.spawn("b"));
    stage.world.engage(a, stage.b);
    stage.world.engage(a, third);
    // The speed is clamped to 10.
    let rounds = [10.0, 11.5].map(|time| {
        stage.world.run_until(time);
        stage.count(|it| matches!(it, Event::RoundEnded { fighter, .. } if *fighter == a))
    });
    assert_eq!(rounds, [0, 1]);
}

/// Whether each proc hit, and the damage of those that did, in strikes made `gap` seconds apart.
fn procs(unit: &str, strikes: usize, gap: f64) -> (usize, Vec<f64>) {
    let mut stage = stage(&format!(
        "units.a = {{ {unit} }}\nunits.b = {{ kind = 'player', max_hp = 1e6, skills.'combat.defence.dodge' = 1, armor = [{{ ac = 99, defense = {{}} }}] }}"
    ));
    for _ in 0..strikes {
        stage.world.set_skill(stage.b, "combat.defence.dodge", 1.0);
        stage.world.set_skill(stage.a, "combat", 1.0);
        stage.strike(stage.a, stage.b);
        [stage.a, stage.b].into_iter().for_each(|id| stage.world.stop_all_attacks(id));
        stage.world.run_until(stage.world.now() + gap);
    }
    let damage = stage.world.sink.windows(3).filter_map(|events| match *events {
        [Event::MobProcFired { hit: true, .. }, _, Event::Damaged { taken, .. }] => Some(taken),
        _ => None,
    });
    (stage.count(|it| matches!(it, Event::MobProcFired { .. })), damage.collect())
}

#[test]
fn a_mobs_proc_is_a_second_roll_past_armour_scaled_by_its_severity() {
    let (tried, damage) = procs(
        "weapon = { type = 'slashing', dc = 50 }, procs = [{ severity = 'heavy' }]",
        8000,
        1.0,
    );
    assert_rate((tried, 8000), 0.12, "tried");
    // 65 − 1, with no armour class.
    assert_rate((damage.len(), tried), 59.31349 / 100.0, "hit");
    // 1.5 × ((3.75 to 5) + (1 to 2) + 1 / 2 − 1): the weapon plays no part.
    assert!(damage.iter().all(|taken| (6.375..9.75).contains(taken)), "{damage:?}");
}

#[test]
fn only_a_proc_that_hits_starts_its_cooldown() {
    let (tried, damage) = procs("proc_chance = 100, procs = [{ cooldown = 9999 }]", 50, 1.0);
    assert!(damage.len() == 1 && tried < 10);
    let unit = "proc_chance = 100, procs = [{ cooldown = 9999 }], boons = [{ kind = 'curse', class = 'skill', type = 'combat.melee.bludgeoning', amount = 999 }], skills.'combat.melee.bludgeoning' = 1";
    // It hits one time in twenty, and a negative amount is never delivered.
    let (tried, damage) = procs(unit, 300, 1.0);
    assert!(damage.is_empty() && (2..300).contains(&tried), "{tried}");
}

#[test]
fn mobs_can_take_their_skills_from_their_level() {
    let mut stage =
        stage("settings.npc_skill_multiplier = 1.5\nunits.a = { level = 4, skills.combat = 9 }");
    let levels = |stage: &Stage| {
        ["combat", "combat.defence.dodge"]
            .map(|it| stage.world[stage.a].skill_level(stage.world.book().skill(it).unwrap()))
    };
    assert_eq!(levels(&stage), [9.0, 6.0]);
    stage.world.set_level(stage.a, 2.0);
    assert_eq!(levels(&stage), [3.0, 3.0]);
}

#[test]
fn mirrors_are_even_and_a_hopeless_fight_ends() {
    let side = "{ army = '2 a, 1 squire' }";
    let mirror = skirmish(&format!("{LATER}units.a.procs = [{{}}]\nsides = [{side}, {side}]"));
    assert_rate(wins(&mirror, 2000), 0.5, "mirror");
    let spent = "units.a = { kind = 'player', level = 9, mp = 0 }";
    let stuck =
        skirmish(&format!("{LATER}{spent}\nsides = [{{ army = 'a' }}, {{ army = 'cellar rat' }}]"));
    assert_eq!(outcomes(&stuck, 1)[0].ending, Ending::Draw(Draw::CannotHurt));
}
