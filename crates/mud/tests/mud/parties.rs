//! Helping allies, effects over time, fleeing, and what a party risks (M125 to M130).

use warmath_core::{BattleId, Draw};
use warmath_mud::{Axis, Command, CommandProblem};

use crate::*;

const ABILITIES: &str = "
    abilities.mend = { cost.sp = 10, effect.heal = 20 }
    abilities.bless = { target = 'ally', cooldown = 0, effect.boons = [{ name = 'grace', class = 'skill', type = 'combat', amount = 2, duration = 999 }] }
    abilities.hymn = { target = 'party', effect.over_time = { heal = 3, duration = 6 } }
    abilities.venom = { wind_up = 0, cooldown = 0, effect = { always_hits = true, type = 'poison', over_time = { damage = 4, every = 3, duration = 10 } } }
";

fn cast(stage: &mut Stage, ability: &str, target: Option<FighterId>) -> Result<(), CommandProblem> {
    let ability = stage.world.book().ability(ability).unwrap();
    stage.world.command(stage.a, Command::Use { ability, target })
}

fn story(text: &str) -> Vec<String> {
    let fight = skirmish(&format!("{ABILITIES}{text}")).fight(BattleId { seed: 1, index: 0 });
    fight.log.into_iter().map(|line| line.text).collect()
}

fn count(story: &[String], words: &str) -> usize {
    story.iter().filter(|line| line.contains(words)).count()
}

#[test]
fn a_heal_goes_to_the_most_hurt_ally_and_starts_no_fight() {
    let mut stage =
        Stage::new(&format!("{ABILITIES}units.a.hp = 70\nunits.b.hp = 50\nunits.c.hp = 5"));
    let (a, b, stranger) = (stage.a, stage.b, stage.spawn("c"));
    [a, b].into_iter().for_each(|id| stage.world.set_party(id, 7));
    cast(&mut stage, "mend", None).unwrap();
    stage.world.run_until(10.0);
    assert_eq!([a, b, stranger].map(|id| stage.hp(id)), [70.0, 70.0, 5.0]);
    assert!(!stage.world.is_in_a_fight(a));

    assert_eq!(cast(&mut stage, "hymn", Some(b)), Err(CommandProblem::TakesNoTarget));
    cast(&mut stage, "hymn", None).unwrap();
    stage.world.run_until(60.0);
    assert_eq!([a, b, stranger].map(|id| stage.hp(id)), [79.0, 79.0, 5.0]);
}

#[test]
fn a_healer_wastes_nothing_and_a_boon_is_given_once_to_each() {
    let told = story(
        "units.a = { kind = 'player', level = 4, abilities = ['mend', 'bless'] }
         sides = [{ army = '1 a, 2 level 4 novices' }, { army = '3 boars' }]",
    );
    assert!(count(&told, "heals novice") > 0 && count(&told, "boar 1 with their mend") == 0);
    assert_eq!(count(&told, " healed, "), count(&told, "(20.0 healed, "));
    assert_eq!((count(&told, " aids novice"), count(&told, "draws on their bless")), (2, 1));
}

#[test]
fn a_healer_heals_between_the_fights_of_a_series() {
    let kills = |abilities| {
        let text = format!(
            "{ABILITIES}units.a = {{ kind = 'player', max_sp = 1e6, max_mp = 1e6, abilities = [{abilities}] }}
             settings.player_autolevel = false
             units.b.hp = 60\nsides = [{{ army = 'a' }}, {{ army = '9 b', series.rest = 200 }}]"
        );
        metric(&skirmish(&text), "kills_before_death")
    };
    assert!(kills("") < 4.0 && kills("'mend'") == 9.0);
}

#[test]
fn damage_over_time_is_renewed_and_outlasts_its_source() {
    let mut stage = Stage::new(&format!(
        "{ABILITIES}settings.instant_death = true\nunits.a = {{ level = 2, attack_speed = 99 }}
         units.b = {{ hp = 20, attack_speed = 99, defense.poison = 5 }}"
    ));
    let b = stage.b;
    cast(&mut stage, "venom", Some(b)).unwrap();
    stage.world.run_until(4.0);
    cast(&mut stage, "venom", Some(b)).unwrap();
    stage.world.run_until(5.0);
    stage.world.remove(stage.a);
    // One tick and then three more, each of 4 × (1 − 5% + 25%).
    stage.world.run_until(99.0);
    assert!((stage.hp(b) - (20.0 - 4.0 * 4.8)).abs() < 1e-9 && stage.world[b].lingering.is_empty());
}

#[test]
fn poison_can_kill_the_winner_and_counts_as_its_sources_damage() {
    let scenario = skirmish(&format!(
        "{ABILITIES}settings.default_hit_chance = 999
         units.a = {{ hp = 1, mp = 0, attack_speed = 1, abilities = ['venom'] }}\nunits.b.hp = 10
         sides = [{{ army = 'a' }}, {{ army = 'b' }}]"
    ));
    let outcome = outcomes(&scenario, 1).remove(0);
    assert_eq!((outcome.ending, outcome.duration), (Ending::Draw(Draw::AllFell), 10.0));
    assert_eq!(outcome.groups[0].damage_dealt, 10.0);
}

#[test]
fn fleeing_loses_the_fight_and_saves_the_life() {
    let duel = |extra: &str| {
        skirmish(&format!(
            "units.a = {{ flee_below = 40, {extra} }}\nunits.b.level = 2\nsides = [{{ army = 'a' }}, {{ army = 'b' }}]"
        ))
    };
    let figures =
        |scenario: &Skirmish| ["death_chance", "flight_chance"].map(|key| metric(scenario, key));
    assert_eq!((figures(&duel("kind = 'player'")), wins(&duel(""), 100)), ([0.0, 1.0], (0, 100)));
    // Walking out takes 2 stamina.
    assert_eq!(figures(&duel("mp = 1.5")), [1.0, 0.0]);

    let hard = skirmish(
        "settings.flee_chance = 25\nunits.a = { hp = 39, flee_below = 40 }\nunits.b.mp = 0\nsides = [{ army = 'a' }, { army = 'b' }]",
    );
    assert_rate(
        (outcomes(&hard, 1000).iter().filter(|it| it.duration == 2.0).count(), 1000),
        0.25,
        "at once",
    );
}

#[test]
fn those_who_fled_come_back_to_rest() {
    let told = story(
        "units.a = { hp = 10, flee_below = 50 }\nsides = [{ army = '1 a, 1 knight' }, { army = '3 cellar rats', series = {} }]",
    );
    assert_eq!(
        (count(&told, "A flees!"), count(&told, "A comes back."), count(&told, "A arrives")),
        (3, 2, 1)
    );
}

#[test]
fn a_fighter_flees_only_from_a_fight_and_by_an_escape() {
    let mut stage = Stage::new("");
    assert_eq!(stage.world.command(stage.a, Command::Flee), Err(CommandProblem::NotFighting));
    stage.world.engage(stage.a, stage.b);
    assert_eq!(stage.world.command(stage.a, Command::Flee), Err(CommandProblem::Cornered));
    stage.world.set_escapes(stage.room, vec![(stage.elsewhere, Axis::UpDown)]);
    stage.world.command(stage.a, Command::Flee).unwrap();
    assert_eq!(
        (stage.world[stage.a].room, stage.world[stage.a].vital(Vital::Mp)),
        (stage.elsewhere, 98.0)
    );
}

#[test]
fn any_death_and_a_wipe_are_counted_from_the_survivors() {
    let scenario = skirmish("units.b.level = 3\nsides = [{ army = '3 novices' }, { army = 'b' }]");
    let all = outcomes(&scenario, 600);
    let share =
        |most| all.iter().filter(|it| it.groups[0].survivors <= most).count() as f64 / 600.0;
    assert_eq!(
        ["any_death_chance", "wipe_chance"].map(|key| metric(&scenario, key)),
        [share(2), share(0)]
    );
    assert!(
        share(0) < metric(&scenario, "death_chance")
            && metric(&scenario, "death_chance") < share(2)
    );
}

#[test]
fn allies_in_the_room_share_experience_if_it_is_switched_on() {
    for (setting, expected) in [(false, [9, 0, 0]), (true, [5, 5, 0])] {
        let mut stage = Stage::new(&format!(
            "settings = {{ instant_death = true, share_experience = {setting} }}"
        ));
        let party = [stage.a, stage.spawn("a"), stage.spawn("a")];
        party.into_iter().for_each(|id| stage.world.set_party(id, 1));
        stage.world.teleport(party[2], stage.elsewhere);
        stage.fell(stage.a, stage.b);
        assert_eq!(party.map(|id| stage.world[id].xp), expected);
    }
}

#[test]
fn mirrors_of_parties_are_even() {
    let side = "{ army = '1 a, 2 b' }";
    let units = "units.a.abilities = ['mend', 'hymn', 'bless']\nunits.b = { flee_below = 25, abilities = ['venom'] }";
    assert_rate(
        wins(&skirmish(&format!("{ABILITIES}{units}\nsides = [{side}, {side}]")), 2000),
        0.5,
        "parties",
    );
}

#[test]
fn a_helpful_ability_cannot_harm() {
    for (ability, message) in [
        ("{ target = 'ally', effect.flat = 3 }", "would fall on its own side"),
        ("{ use_below = 50, effect.flat = 3 }", "`use_below` is for"),
        ("{ effect.over_time = { damage = 1, every = 5, duration = 4 } }", "duration"),
        ("{ effect.over_time.every = 0 }", "every"),
    ] {
        assert!(problems(&format!("abilities.x = {ability}")).contains(message), "{ability}");
    }
}
