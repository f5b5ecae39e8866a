//! What others recorded in the running game. `docs/rules/wc3.md` names the sources, and says what still differs.

mod fights;

use serde_json::{Value, json};
use warmath_core::BattleId;
use warmath_wc3::Profile::Retail;
use warmath_wc3::{Aimed, Command, Status, UnitId, What};

use crate::lab::{Lab, Run, point};
use crate::prepare;

const SELF: Aimed = Aimed::Caster;
const FIRST_FOE: Aimed = Aimed::Unit(UnitId(1));

/// An unarmed hero with a skill at the origin, and unarmed footmen of the other side. The recordings are of maps
/// with the custom constants.
fn stage(hero: &str, skill: &str, footmen: &[[f64; 2]]) -> Lab {
    let unarmed = json!({ "weapon": false, "weapon2": false });
    let lab = Lab::new(Retail)
        .enter(0, hero.into(), json!({ "level": 6, "skills": { skill: 1 }, "at": [[0, 0]] }))
        .with(json!({
            "settings": { "casting": false, "constants": "tft_custom" },
            "units": { hero: unarmed, "hfoo": { "weapon": false, "regen": 0 } },
        }));
    footmen.iter().fold(lab, |lab, &at| lab.put(1, "hfoo".into(), at))
}

fn order(ability: &str, at: Aimed) -> Command {
    Command::Cast { ability: ability.into(), at }
}

fn cast(hero: &str, skill: &str, at: Aimed, footmen: &[[f64; 2]]) -> Run {
    let mut run = stage(hero, skill, footmen).start();
    run.order(0, order(skill, at)).advance(14.0);
    run
}

fn at(x: f32) -> Aimed {
    Aimed::Point(point(x, 0.0))
}

/// The recordings count in steps of 0.005 s, and lag by up to four of them.
#[track_caller]
fn assert_timeline(found: Vec<(f64, f64)>, recorded: &[(f64, f64)]) {
    let agrees = |(found, recorded): (&(f64, f64), &(f64, f64))| {
        (found.0 - recorded.0).abs() <= 0.025 && (found.1 - recorded.1).abs() <= 0.01
    };
    let is_same = found.len() == recorded.len() && found.iter().zip(recorded).all(agrees);
    assert!(is_same, "found {found:?}, recorded {recorded:?}");
}

/// When unit 0 hit `target`, and for how much.
fn hits(run: &Run, target: u16) -> Vec<(f64, f64)> {
    let hits = run.hits_by(0).into_iter().filter(|hit| hit.target == target);
    hits.map(|hit| (hit.time, hit.damage)).collect()
}

fn beats(first: f64, every: f64, count: u32, amount: f64) -> Vec<(f64, f64)> {
    (0..count).map(|beat| (first + every * f64::from(beat), amount)).collect()
}

/// When the unit gained (1) and lost (0) a buff.
fn buffs(run: &Run, id: u16) -> Vec<(f64, f64)> {
    let changes = run.events.iter().filter_map(|event| match event.what {
        What::Buff { unit, is_gained, .. } if unit.0 == id => Some((event.time, is_gained.into())),
        _ => None,
    });
    changes.collect()
}

fn summons(run: &Run) -> Vec<f64> {
    run.times(|what| matches!(what, What::Summon { .. }))
}

#[test]
fn blizzard() {
    let run = cast("Hamg", "AHbz", at(500.0), &[[500.0, 70.0]]);
    assert_timeline(hits(&run, 1), &beats(1.2, 1.0, 6, 30.0));
}

#[test]
fn blizzard_cap() {
    let grid = [436.0, 500.0, 564.0].map(|x| [-64.0, 0.0, 64.0].map(|y| [x, y])).concat();
    let run = cast("Hamg", "AHbz", at(500.0), &grid);
    (1..=9).for_each(|id| assert_timeline(hits(&run, id), &beats(1.2, 1.0, 6, 16.67)));
}

#[test]
fn blizzard_edge() {
    let footmen = [[500.0, 190.0], [500.0, -215.0], [729.9, 0.0], [268.9, 0.0]];
    let run = cast("Hamg", "AHbz", at(500.0), &footmen);
    assert_eq!([1, 2, 3, 4].map(|id| hits(&run, id).len()), [6, 6, 6, 0]);
}

#[test]
fn flame_strike() {
    let lab = stage("Hblm", "AHfs", &[[500.0, 60.0]]);
    let lab = lab.with(json!({ "units": { "Hblm": { "cast_point": 0.3 } } }));
    let mut run = lab.start();
    run.order(0, order("AHfs", at(500.0))).advance(14.0);
    assert_timeline(hits(&run, 1), &[beats(1.63, 0.33, 9, 15.0), beats(5.3, 1.0, 6, 4.0)].concat());

    let mut stopped = lab.start();
    stopped.order(0, order("AHfs", at(500.0))).advance(1.0).order(0, Command::Stop).advance(3.0);
    assert!(hits(&stopped, 1).is_empty());
    assert!(stopped.unit(0).mana() < stopped.unit(0).max_mana() - 125.0, "it has paid");
}

#[test]
fn water_elemental() {
    let run = cast("Hamg", "AHwe", SELF, &[[2000.0, 0.0]]);
    assert_timeline(vec![(summons(&run)[0], run.unit(2).position().x.into())], &[(0.3, 200.0)]);
}

#[test]
fn chain_lightning() {
    let run = cast("Ofar", "AOcl", FIRST_FOE, &[[400.0, 0.0], [544.0, 0.0], [716.0, 0.0]]);
    let found = [1, 2, 3].map(|id| hits(&run, id)).concat();
    assert_timeline(found, &[(0.55, 85.0), (0.8, 72.25), (1.05, 61.41)]);
}

#[test]
fn war_stomp() {
    let run = cast("Otch", "AOws", SELF, &[[150.0, 0.0]]);
    assert_timeline(hits(&run, 1), &[(0.47, 25.0)]);
    assert_timeline(buffs(&run, 1), &[(0.47, 1.0), (3.485, 0.0)]);
}

#[test]
fn mirror_image() {
    let mut run = stage("Obla", "AOmi", &[[900.0, 0.0]]).start();
    assert!(
        run.order(0, order("AOmi", SELF)).advance(0.5).unit(0).status().contains(Status::HIDDEN)
    );
    assert_timeline(buffs(run.advance(1.0), 0), &[(0.3, 1.0), (0.8, 0.0)]);
    assert_timeline(vec![(summons(&run)[0], 0.0)], &[(0.8, 0.0)]);
    let [hero, image] = [0, 2].map(|id| run.unit(id).position());
    assert!(
        (hero + image).length() < 0.1 && (hero.y.abs() - 128.0).abs() < 0.1,
        "{hero:?} {image:?}"
    );
}

#[test]
fn healing_wave() {
    let healer = json!({ "level": 5, "skills": { "AOhw": 3 }, "at": [[0, 0]] });
    let mut lab = Lab::new(Retail).enter(0, "Oshd".into(), healer);
    for (place, life) in (0..).zip([100.0, 400.0, 50.0, 300.0, 420.0, 200.0]) {
        let entry = json!({ "at": [[200 + 70 * place, 0]], "health": life / 420.0 });
        lab = lab.enter(0, "hfoo".into(), entry);
    }
    let lab = lab.put(1, "ogru".into(), [2500.0, 0.0]);
    let mut run = lab.with(json!({ "settings": { "casting": false } })).start();
    run.order(0, order("AOhw", Aimed::Unit(UnitId(1)))).advance(3.0);
    let heals = run.events.iter().filter_map(|event| match event.what {
        What::Heal { target, amount, .. } => Some((target.0, (event.time, amount.round()))),
        _ => None,
    });
    let (order, timeline): (Vec<_>, _) = heals.unzip();
    assert_eq!(order, [1, 3, 6, 4, 2]);
    assert_timeline(
        timeline,
        &[(0.55, 300.0), (0.8, 225.0), (1.05, 169.0), (1.3, 120.0), (1.55, 20.0)],
    );
}

#[test]
fn death_coil() {
    assert_timeline(hits(&cast("Udea", "AUdc", FIRST_FOE, &[[400.0, 0.0]]), 1), &[(0.76, 100.0)]);
}

#[test]
fn frost_nova() {
    let run = cast("Ulic", "AUfn", FIRST_FOE, &[[400.0, 0.0], [520.0, 0.0]]);
    assert_timeline(hits(&run, 1), &[(0.4, 50.0), (0.4, 100.0)]);
    assert_timeline(hits(&run, 2), &[(0.4, 50.0)]);
}

#[test]
fn impale() {
    let run = cast("Ucrl", "AUim", at(600.0), &[[290.0, 0.0], [510.0, 0.0]]);
    for (id, thrown) in [(1, 0.465), (2, 0.525)] {
        assert_timeline(hits(&run, id), &[(thrown + 1.0, 50.0)]);
        assert_timeline(buffs(&run, id), &[(thrown, 1.0), (thrown + 3.015, 0.0)]);
    }
}

/// The caster stands at the origin, and each row is a footman's place and the steps of 0.005 s until it is hit.
#[test]
fn shockwave() {
    let recorded = [
        ([300.0, 0.0], Some(0)),
        ([400.0, 0.0], Some(20)),
        ([500.0, 0.0], Some(40)),
        ([600.0, 120.0], Some(60)),
        ([700.0, 0.0], Some(80)),
        ([850.0, 150.0], Some(120)),
        ([1050.0, 0.0], Some(140)),
        ([1100.0, 0.0], Some(152)),
        ([400.0, 180.0], None),
        ([600.0, 190.0], None),
        ([1150.0, 0.0], None),
    ];
    let lab = stage("Otch", "AOsh", &recorded.map(|(at, _)| at));
    let mut run =
        lab.with(json!({ "abilities": { "AOsh": { "area": 150, "data_d": 150 } } })).start();
    run.order(0, order("AOsh", at(600.0))).advance(3.0);
    for (id, (_, steps)) in (1..).zip(recorded) {
        let hit = steps.map(|steps| (0.47 + 0.005 * f64::from(steps), 75.0));
        assert_timeline(hits(&run, id), hit.as_slice());
    }
}

fn against_hero(caster: &str, skill: &str, hero: &str, x: f64) -> Run {
    let lab =
        stage(caster, skill, &[]).enter(1, hero.into(), json!({ "skills": {}, "at": [[x, 0]] }));
    let mut run = lab.start();
    run.order(0, order(skill, FIRST_FOE)).advance(6.0);
    run
}

#[test]
fn mana_burn() {
    assert_timeline(hits(&against_hero("Edem", "AEmb", "Hamg", 250.0), 1), &[(0.55, 37.5)]);
}

#[test]
fn fan_of_knives() {
    let run = cast("Ewar", "AEfk", SELF, &[[190.0, 0.0], [0.0, 300.0]]);
    assert_timeline([hits(&run, 1), hits(&run, 2)].concat(), &[(0.27, 75.0), (0.415, 75.0)]);
}

#[test]
fn fan_of_knives_among_five() {
    let footmen = [[134.0, 0.0], [0.0, 143.0], [-156.0, 0.0], [0.0, -174.0], [145.0, 145.0]];
    let run = cast("Ewar", "AEfk", SELF, &footmen);
    assert_eq!(run.harm_by(0), [1, 2, 3, 4].map(|id| (id, 75.0)));
}

/// The first wound comes with the roots.
#[test]
fn entangling_roots() {
    let run = cast("Ekee", "AEer", FIRST_FOE, &[[400.0, 0.0]]);
    assert_timeline(hits(&run, 1), &beats(buffs(&run, 1)[0].0 + 0.01, 1.0, 9, 15.0));
}

#[test]
fn storm_bolt() {
    let run = cast("Hmkg", "AHtb", FIRST_FOE, &[[400.0, 0.0]]);
    assert_timeline(hits(&run, 1), &[(0.8, 100.0)]);
    assert_timeline(buffs(&run, 1), &[(0.8, 1.0), (5.815, 0.0)]);
}

#[test]
fn storm_bolt_on_a_hero() {
    let run = against_hero("Hmkg", "AHtb", "Hpal", 400.0);
    assert_timeline(hits(&run, 1), &[(0.8, 75.0)]);
    assert_timeline(buffs(&run, 1), &[(0.8, 1.0), (3.815, 0.0)]);
}

#[test]
fn thunder_clap() {
    let run = cast("Hmkg", "AHtc", SELF, &[[150.0, 0.0]]);
    assert_timeline(hits(&run, 1), &[(0.4, 60.0)]);
    assert_timeline(buffs(&run, 1), &[(0.4, 1.0), (5.4, 0.0)]);
}

#[test]
fn divine_shield() {
    let lab = stage("Hpal", "AHds", &[]).enter(
        1,
        "ogru".into(),
        json!({ "at": [[100, 0], [0, 100], [-100, 0]] }),
    );
    let mut run = lab.start();
    run.advance(2.0).order(0, order("AHds", SELF)).advance(17.0);
    assert_timeline(buffs(&run, 0), &[(2.0, 1.0), (17.0, 0.0)]);
    let hits = run.times(|what| matches!(what, What::Hit { .. }));
    let count =
        |times: std::ops::Range<f64>| hits.iter().filter(|time| times.contains(time)).count();
    assert!(count(0.0..2.0) >= 3 && count(2.0..17.0) == 0 && count(17.0..19.0) >= 3, "{hits:?}");
}

#[test]
fn banish() {
    let bolt = json!({ "skills": { "AHtb": 1 }, "at": [[0, 100]] });
    let mut run = stage("Hblm", "AHbn", &[[400.0, 0.0]]).enter(0, "Hmkg".into(), bolt).start();
    let footman = Aimed::Unit(UnitId(2));
    run.order(0, order("AHbn", footman))
        .advance(2.0)
        .order(1, order("AHtb", footman))
        .advance(12.0);
    assert_eq!(run.harm_by(1), [(2, 166.0)]);
    let changes = buffs(&run, 2);
    assert_timeline(vec![(changes[3].0 - changes[0].0, 0.0)], &[(12.0, 0.0)]);
}

#[test]
fn brilliance_aura_reaches_the_edge() {
    let priests = json!({ "at": [[910.2, 0], [-916.3, 0]] });
    let mut run = stage("Hamg", "AHab", &[[0.0, 3000.0]]).enter(0, "hmpr".into(), priests).start();
    run.advance(1.0);
    assert_eq!([1, 2].map(|id| run.unit(id).buffs().len()), [1, 0]);
}

#[test]
fn a_hero_regains_a_hundredth_more_mana_than_recorded() {
    let mut run = stage("Hamg", "AHwe", &[[3000.0, 0.0]]).start();
    let before = run.order(0, order("AHwe", SELF)).advance(1.0).unit(0).mana();
    let hero = run.advance(10.0).unit(0);
    let recorded = 0.05 * hero.attributes()[2];
    assert!(((hero.mana() - before) / 10.0 - recorded - 0.01).abs() < 0.001);
}

#[test]
fn a_shared_kill_is_rounded() {
    let lab = Lab::new(Retail).enter(0, "Hpal".into(), json!({ "at": [[0, 0], [0, 900]] }));
    let lab = lab.enter(1, "hkni".into(), json!({ "at": [[100, 0]], "health": 0.01 }));
    let mut run = lab.start();
    run.advance(3.0);
    assert_eq!([0, 1].map(|id| run.unit(id).experience()), [43.0; 2]);
}

/// Recorded, in one run: 187 hits of 11.61 to 12.5, of which 0.75 healed, and four hits to a load.
#[test]
fn locust_swarm() {
    let footmen = [[300.0, 0.0], [500.0, 0.0], [0.0, 600.0], [0.0, -750.0], [0.0, 1000.0]];
    for tactics in ["guard", "hold"] {
        let mut lab = stage("Ucrl", "AUls", &footmen).side(0, json!({ "tactics": tactics }));
        lab.document["sides"][0]["army"][0]["health"] = 0.01.into();
        let mut run = lab
            .with(json!({ "units": { "hfoo": { "hp": 5000 }, "Ucrl": { "hp": 10_000 } } }))
            .start();
        run.order(0, order("AUls", SELF)).advance(34.0);
        let released = summons(&run);
        assert_timeline(
            released.iter().map(|&time| (time, 0.0)).collect(),
            &beats(0.4, 0.2, 20, 0.0),
        );
        assert!((6..26).all(|id| !run.unit(id).is_present()));

        let bites: Vec<_> = (6..26).flat_map(|id| run.hits_by(id)).collect();
        assert!((160..=215).contains(&bites.len()), "{}", bites.len());
        assert!(bites.iter().all(|bite| (11.6..12.51).contains(&bite.damage) && bite.target != 5));
        let loads = run.events.iter().filter_map(|event| match event.what {
            What::Heal { amount, .. } => Some((event.time, amount / 0.75)),
            _ => None,
        });
        let dealt: f64 = bites.iter().map(|bite| bite.damage).sum();
        assert!((loads.clone().map(|(_, load)| load).sum::<f64>() - dealt).abs() < 13.0);
        assert!(
            loads.filter(|&(time, _)| time < 30.0).all(|(_, load)| (46.4..=50.01).contains(&load))
        );
    }
}

#[test]
fn a_corpse_is_taken_once_the_unit_has_fallen() {
    let mut run = stage("Ucrl", "AUcb", &[[400.0, 0.0], [2000.0, 0.0]]).start();
    run.order(1, Command::Damage(1000.0));
    assert!(run.advance(3.0).refuses(0, order("AUcb", FIRST_FOE)));
    assert!(!run.advance(0.05).refuses(0, order("AUcb", FIRST_FOE)));
    assert_eq!(summons(run.advance(1.0)).len(), 1);
}

/// Recorded: a footman is gone 93.15 s after its death.
#[test]
fn a_corpse_lasts_through_its_fall_and_both_decays() {
    let is_refused_after = |seconds| {
        let mut run = stage("Ucrl", "AUcb", &[[400.0, 0.0], [2000.0, 0.0]]).start();
        run.order(1, Command::Damage(1000.0)).advance(seconds).refuses(0, order("AUcb", FIRST_FOE))
    };
    assert_eq!([93.0, 93.2].map(is_refused_after), [false, true]);
}

/// The life with which an Ogre Lord first casts its Shockwave at these knights.
fn ogre_lord_casts_at(knights: Value) -> Option<f64> {
    let ogre_lord = json!({
        "level": 7, "hp": 950, "mana": 500, "armor": 3, "defense": "large", "collision": 48,
        "weapon": { "damage": 1 }, "abilities": ["AOsh"],
    });
    let lab = Lab::new(Retail).enter(0, "hkni".into(), json!({ "at": knights }));
    let lab =
        lab.put(1, ogre_lord, [160.0, 0.0]).side(1, json!({ "creeps": true, "tactics": "guard" }));
    let mut run = lab.with(json!({ "abilities": { "AOsh": { "area": 150 } } })).start();
    while run.battle.ending().is_none() {
        if !run.advance(0.1).times(|what| matches!(what, What::Cast { .. })).is_empty() {
            return run.battle.units().last().map(|ogre_lord| ogre_lord.life());
        }
    }
    None
}

#[test]
fn an_ogre_lord_waits_for_a_crowd() {
    assert_eq!(ogre_lord_casts_at(json!([[0, 0]])), None);
    let life = ogre_lord_casts_at(json!([[0, 60], [0, -60]])).unwrap();
    assert!((300.0..400.0).contains(&life), "{life}");
    assert!(ogre_lord_casts_at(json!([[0, 100], [0, 0], [0, -100]])).unwrap() > 800.0);
}

/// Recorded: 5.2 to 7.1 s after passing 600, as its checks fall.
#[test]
fn a_creep_turns_home_five_seconds_after_a_check_finds_it_outside() {
    let document = json!({
        "units": { "kobold": { "hp": 240, "speed": 270, "collision": 31, "weapon": { "damage": 1 } } },
        "sides": [
            { "army": [{ "unit": "hkni", "at": [[-100, 0]] }] },
            { "army": [{ "unit": "kobold", "at": [[0, 0]] }], "creeps": true },
        ],
        "script": [{ "time": 1.5, "unit": "hkni", "order": "move", "point": [-6000, 0] }],
    });
    let scenario = prepare(Retail, &document);
    let chases: Vec<f64> = (0..20)
        .map(|index| {
            let (mut battle, mut furthest, mut chase) =
                (scenario.battle(BattleId { seed: 1, index }), 0.0, 0.0);
            while battle.time() < 14.0 {
                battle.advance(0.05);
                let out = battle.unit(UnitId(1)).unwrap().position().length();
                if out > 600.0 && out > furthest {
                    (furthest, chase) = (out, chase + 0.05);
                }
            }
            chase
        })
        .collect();
    assert!(chases.iter().all(|chase| (5.2..=7.1).contains(chase)), "{chases:?}");
}
