//! The simulator, through the `Ruleset` trait.

use warmath_core::{BattleId, Draw, HitQuery, Ruleset};

use crate::*;

const DUEL: &str = "sides = [{ army = 'a' }, { army = 'b' }]";

#[test]
fn mirrors_are_even() {
    for (army, tactics) in
        [("1 squire", "spread"), ("3 bandits, 1 wight", "spread"), ("4 wolves", "focus-fire")]
    {
        let side = format!("{{ army = '{army}', tactics = '{tactics}' }}");
        assert_rate(wins(&skirmish(&format!("sides = [{side}, {side}]")), 2000), 0.5, army);
    }
}

#[test]
fn the_aggressor_swings_first() {
    let one_blow = "units.a.hp = 1\nunits.b.hp = 1\nsettings.default_hit_chance = 100";
    let named = skirmish(&format!(
        "{one_blow}\nsides = [{{ army = 'a' }}, {{ army = 'b', aggressor = true }}]"
    ));
    assert_eq!(wins(&named, 100), (0, 100));
    assert_rate(wins(&skirmish(&format!("{one_blow}\n{DUEL}")), 2000), 0.5, "drawn");
}

#[test]
fn stalemates_say_why() {
    for (units, draw) in [
        ("units.a.mp = 0\nunits.b.mp = -1", Draw::Exhaustion),
        ("units.a.defense.bludgeoning = 100\nunits.b.base = 'a'", Draw::Exhaustion),
        ("units.a.skills.combat.defense.dodge = 70\nunits.b.base = 'a'", Draw::CannotHurt),
        ("units.a = {}\nunits.b = {}\nsettings.time_limit = 10", Draw::TimeLimit),
    ] {
        let outcomes = outcomes(&skirmish(&format!("{units}\n{DUEL}")), 20);
        assert!(
            outcomes.iter().all(|it| it.ending == Ending::Draw(draw) && it.duration < 600.0),
            "{units}"
        );
    }
}

#[test]
fn a_spent_caster_fights_on_with_spells() {
    let scenario = skirmish(&format!(
        "units.a = {{ mp = 0, abilities = ['motes'] }}\nunits.b = {{ mp = 0, hp = 20 }}\n{DUEL}"
    ));
    assert_eq!(wins(&scenario, 50), (50, 50));
}

#[test]
fn results_are_split_by_spawn_level() {
    let scenario = skirmish(&format!("units.a.level = 2\nunits.b.level = [1, 4]\n{DUEL}"));
    assert_eq!(scenario.cast().strata, ["b level 1", "b level 2", "b level 3"]);
    let outcomes = outcomes(&scenario, 3000);
    for (stratum, rate) in [1.0, 0.5, 0.0].into_iter().enumerate() {
        let within: Vec<_> = outcomes.iter().filter(|it| it.stratum == stratum).collect();
        assert_rate((within.len(), 3000), 1.0 / 3.0, "spawns");
        assert_rate(
            (within.iter().filter(|it| it.ending == Ending::Victory(0)).count(), within.len()),
            rate,
            "wins",
        );
    }
    let inclusive = skirmish(&format!(
        "settings.inclusive_levels = true\nunits.a = {{}}\nunits.b.level = [1, 2]\n{DUEL}"
    ));
    assert_eq!(inclusive.cast().strata.len(), 2);
}

#[test]
fn a_kill_is_measured() {
    let scenario = skirmish(&format!(
        "units.a = {{ kind = 'player', level = 3 }}
         units.b = {{ level = 2, loot = [{{ item = 'dagger', chance = 50 }}], coins.silver.count = 2 }}\n{DUEL}"
    ));
    assert_eq!([metric(&scenario, "death_chance"), metric(&scenario, "xp_per_kill")], [0.0, 11.0]);
    assert!((metric(&scenario, "items_per_kill") - 0.5).abs() < 0.07);
    assert!((metric(&scenario, "loot_per_kill") - 27.5).abs() < 1.0);
    // 13.1 hits at 2.5 stamina each, in 67% of rounds.
    assert!((metric(&scenario, "stamina_left") - 0.673).abs() < 0.01);
    assert!((metric(&scenario, "time_to_kill") - 53.0).abs() < 1.5);
}

#[test]
fn rests_lengthen_a_series() {
    let series = |rest: &str| {
        skirmish(&format!(
            "units.a = {{ kind = 'player', level = 2 }}\nunits.b = {{}}\nsettings.player_autolevel = false
             settings.races.human = {{ hp = 100, mp = 100 }}
             sides = [{{ army = 'a' }}, {{ army = '10 b', series = {{ {rest} }} }}]"
        ))
    };
    assert!((2.5..3.5).contains(&metric(&series("rest = 0"), "kills_before_death")));
    let (fixed, until) = (series("rest = 900"), series("rest = 900, until = 100"));
    assert_eq!([&fixed, &until].map(|it| metric(it, "kills_before_death")), [10.0; 2]);
    // 90 experience in nine rests and ten fights of about 53 seconds.
    assert!((metric(&fixed, "xp_per_hour") - 90.0 / (9.0 / 4.0 + 530.0 / 3600.0)).abs() < 0.3);
    assert!(metric(&until, "xp_per_hour") > 100.0);
    let pack = series("pack = 4").fight(BattleId { seed: 1, index: 0 });
    assert_eq!(pack.log.iter().filter(|line| line.kind == "arrive" && line.time == 0.0).count(), 5);
}

#[test]
fn the_switches_make_weapons_and_health_count() {
    let damage = |settings: &str| {
        let scenario = skirmish(&format!(
            "settings = {{ {settings} }}\nunits.a.weapon.dc = 6\nunits.b.max_hp = 400\n{DUEL}"
        ));
        (scenario.hit(&HitQuery { defender: 1, ..HitQuery::default() }).unwrap().damage.mean * 1e3)
            .round()
            / 1e3
    };
    let means = [
        "",
        "weapon_damage = true",
        "flat_damage = true",
        "preset = 'new-mud'",
        "preset = 'New MUD', flat_damage = false",
    ];
    assert_eq!(means.map(damage), [17.5, 23.5, 4.375, 10.375, 23.5]);
}

#[test]
fn hit_predicts_the_attacks_that_battles_need() {
    for units in
        ["units.b.mp = 0", "settings.preset = 'new-mud'\nunits.b = { mp = 0, max_hp = 30 }"]
    {
        let scenario = skirmish(&format!("{units}\nunits.a.max_mp = 1000\n{DUEL}"));
        let predicted = scenario
            .hit(&HitQuery { defender: 1, ..HitQuery::default() })
            .unwrap()
            .hits_to_kill
            .unwrap();
        let swings = |index| {
            let mut battle = scenario.battle(BattleId { seed: 1, index });
            while battle.step() {}
            battle.swings() as f64
        };
        let played: Vec<_> = (0..5000).map(swings).collect();
        for &(attacks, chance) in predicted.chances.iter().filter(|(_, chance)| *chance > 0.01) {
            assert_rate(
                (played.iter().filter(|&&it| it == attacks).count(), played.len()),
                chance,
                units,
            );
        }
    }
}

#[test]
fn a_fight_shows_its_arithmetic_and_vitals() {
    let fight = skirmish("sides = [{ army = 'knight' }, { army = '2 bandits' }]")
        .fight(BattleId { seed: 1, index: 0 });
    for line in fight.log.iter().filter(|line| line.kind == "hit") {
        let taken = line.steps.last().unwrap();
        assert!(
            taken.label == "= damage taken"
                && line.text.contains(&format!("({:.1} damage", taken.value)),
            "{line:?}"
        );
    }
    let fighters = rows(&fight.replay["fighters"]);
    assert_eq!(
        fighters.iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["knight", "bandit 1", "bandit 2"]
    );
    for fighter in fighters {
        assert_eq!(rows(&fighter["vitals"]).last().unwrap()[1] == 0.0, !fighter["fell"].is_null());
    }
    assert_eq!(fight.strength.last().unwrap().1[1], 0.0);
}

#[test]
fn what_has_no_effect_is_named_with_its_setting() {
    for (unit, setting) in [
        ("{ weapon = 'dagger', off_hand = 'dagger' }", "off_hand_swing"),
        ("{ kind = 'player', skills.'combat.melee' = 9 }", "off_hand_swing"),
        ("{ weapon.dc = 5 }", "weapon_damage"),
        ("{ damage = 5 }", "weapon_damage"),
        ("{ max_hp = 500 }", "flat_damage"),
        ("{ level = [1, 2] }", "inclusive_levels"),
        ("{ weapon.procs = [{ name = 'x', effect = 'bite' }] }", "roll_proc_chance"),
    ] {
        let warnings = |settings| {
            skirmish(&format!("{settings}\nunits.a = {unit}\nunits.b = {{}}\n{DUEL}")).warnings()
        };
        let before = warnings(String::new());
        assert!(before.len() == 1 && before[0].to_string().contains(setting), "{before:?}");
        assert_eq!(warnings(format!("settings.{setting} = true")), []);
    }
    let missing = skirmish(&format!(
        "units.a.loot = [{{ item = '/obj/loot/fang.loot' }}]\nunits.b = {{}}\n{DUEL}"
    ));
    assert_eq!(
        (missing.warnings().len(), &*missing.cast().unsimulated[0].name),
        (1, "loot fang.loot")
    );
}

#[test]
fn bad_input_is_refused_at_its_place() {
    for (text, expected) in [
        (
            "units.a.weapon.typ = 'x'",
            "units.a.weapon.typ: unknown key `typ` (did you mean `type`?)",
        ),
        (
            "units.a.weapon = 'daggr'",
            "units.a.weapon: unknown item `daggr` (did you mean `dagger`?)",
        ),
        ("units.a.hp = 500", "units.a.hp: `hp` is above the maximum of 100"),
        ("units.a.level = 'high'", "units.a.level: expected a level"),
        (
            "units.a = { weapon = 'maul', off_hand = 'dagger' }",
            "units.a.off_hand: the dagger and the maul",
        ),
        ("units.a.armor = ['bread']", "units.a.armor.0: the loaf of bread is not armour"),
        ("units.a.skills.x = 0.5", "units.a.skills.x: `x` cannot be 0.5"),
        ("units.a.coins.glod.count = 1", "units.a.coins.glod: unknown currency"),
        ("units.a.weapon.procs = [{ name = 'x' }]", "units.a.weapon.procs.0: `effect` is missing"),
        ("units.a = {}\nsettings.off_hand_swings = true", "settings.off_hand_swings: unknown key"),
        ("units.a = {}\nsettings = 3", "settings: expected a table"),
    ] {
        let found = problems(&format!("{text}\nunits.b = {{}}\n{DUEL}"));
        assert!(found.starts_with(expected), "{found}");
    }
    assert!(
        problems("sides = [{ army = '4000000000 wolves' }, { army = 'boar' }]")
            .contains("more than 2000")
    );
}

#[test]
fn the_starter_and_every_sheet_are_valid_documents() {
    let (mud, mut starter) = (Mud::new(), document(&Mud::new().starter()));
    starter.as_object_mut().unwrap().remove("rules");
    assert_eq!(mud.prepare(&starter).unwrap().warnings(), []);
    for sheet in mud.stock().extended(&json!({})).and_then(|it| it.units(&[])).unwrap() {
        let copy = mud
            .stock()
            .extended(&json!({ "units": { "copy": sheet.fields } }))
            .and_then(|it| it.units(&["copy".into()]))
            .unwrap();
        assert_eq!((&copy[0].fields, &copy[0].derived), (&sheet.fields, &sheet.derived));
    }
}

#[test]
fn variants_stay_paired() {
    let durations = |dodge: u32| {
        let scenario = skirmish(&format!(
            "units.a = {{}}\nunits.b.skills.combat.defense.dodge = {dodge}\n{DUEL}"
        ));
        outcomes(&scenario, 500).into_iter().map(|outcome| outcome.duration)
    };
    let unchanged =
        durations(1).zip(durations(2)).filter(|(before, after)| before == after).count();
    assert!(unchanged > 300, "{unchanged}");
}
