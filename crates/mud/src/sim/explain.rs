//! One attack, explained by running the formulas that battles run across the range of their dice.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use warmath_core::ledger::{Ledger, Step};
use warmath_core::{Distribution, Figure, Hit, HitQuery, Path, Problem, Problems, Real, read};

use super::Skirmish;
use crate::book::{Ability, Book, HitFigures};
use crate::definition::Target;
use crate::fighter::{Attack, Fighter};
use crate::roll::Fixed;
use crate::world::Spawn;
use crate::{Room, Vital, World, formulas};

/// Each roll is tried at this many even steps.
const STEPS: u32 = 200;
/// The damage distribution is given as at most this many values.
const BARS: f64 = 200.0;
/// A kill that needs more hits or attacks than these is past any fighter's patience.
const MOST_HITS: f64 = 250.0;
const MOST_ATTACKS: f64 = 2000.0;
/// Chances below this are left out of a distribution.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Situation {
    ability: Option<String>,
    off_hand: bool,
}

#[derive(Clone, Copy)]
enum AttackSource<'a> {
    Strike(Attack),
    Ability(&'a Ability),
}

pub fn hit(plan: &Skirmish, query: &HitQuery) -> Result<Hit, Problems> {
    let situation: Situation = read(&Value::Object(query.situation.clone()), &"situation".into())?;
    let (book, mut notes) = (&*plan.book, Vec::new());
    let mut world = World::new(Arc::clone(&plan.book), 0, ());
    let room = world.add_room(Room::default());
    let mut spawn = |group: usize| {
        let squad = plan.squads.get(group).ok_or(Problem::new("the battle has no such unit"))?;
        let kind = &book[squad.kind];
        let level = squad.level.unwrap_or(kind.model.level);
        if squad.level.is_none() && kind.levels > 1 {
            notes.push(format!("{} is shown at level {level}, its lowest", kind.name));
        }
        Ok::<_, Problem>(world.admit(Spawn {
            kind: squad.kind,
            room,
            owner: 0,
            level: Some(level),
            tag: 0,
        }))
    };
    let (attacker, defender) = (spawn(query.attacker)?, spawn(query.defender)?);
    let means = means(book, &world[attacker], &situation)?;
    let route = match means {
        AttackSource::Strike(attack) => Some(HitFigures::melee(attack.skill)),
        AttackSource::Ability(ability) if ability.target != Target::Enemy => {
            let problem =
                Problem::new(format!("`{}` helps its own side, and is no attack", ability.name));
            return Err(problem.at(Path::from("situation").join("ability")).into());
        }
        AttackSource::Ability(ability) => {
            let over_time = ability.effect.over_time.as_ref().filter(|it| it.damage > 0.0);
            notes.extend(over_time.map(|_| "its damage over time comes on top of this".into()));
            ability.effect.route
        }
    };
    let learns = |fighter: &Fighter, skill| {
        (fighter.is_player || book.settings.is_later()) && fighter.skills.stored(skill).is_none()
    };

    let mut steps: Vec<Step> = Vec::new();
    let percent = route.map_or(100.0, |route| {
        formulas::hit_chance(book, &world[attacker], &world[defender], route, &mut steps)
    });
    if let Some(route) = route.filter(|route| learns(&world[defender], route.avoidance)) {
        world.use_skill(defender, route.avoidance);
        notes.push(format!("the defender learns {} from this attack", book[route.avoidance].path));
    }
    let pair = (&world[attacker], &world[defender]);
    if let AttackSource::Strike(attack) = means {
        if learns(pair.0, attack.skill) {
            notes.push(format!(
                "the first hit teaches {} 1, which later hits add",
                book[attack.skill].path
            ));
        }
        if pair.0.is_exhausted(&book.settings) {
            notes.push("the attacker is too exhausted to swing".into());
        }
        let weapon = pair.0.wielded(attack).and_then(|item| book[item].weapon.as_ref());
        if weapon.is_some_and(|weapon| !weapon.procs.is_empty() && weapon.proc_chance > 0.0) {
            notes.push("the weapon's procs come on top of this".into());
        }
        if !book[pair.0.kind].procs.is_empty() {
            notes.push("the mob's own procs come on top of this".into());
        }
    }
    taken(book, pair, means, (0.5, 0.5), &mut steps);
    notes.push("the steps show middling rolls".into());

    let spread = spread(book, pair, means);
    let (hit_chance, health) = ((percent / 100.0).clamp(0.0, 1.0), pair.1.vital(Vital::Hp));
    let hits = hits_to_kill(&spread, health);
    let mut figures = Vec::new();
    let mut figure = |key: &str, label: &str, value| {
        figures.push(Figure { key: key.into(), label: label.into(), value, is_rate: false });
    };
    hits.iter().for_each(|hits| figure("landed_hits_to_kill", "landed hits to kill", hits.mean));
    let interval = match means {
        AttackSource::Strike(_) => {
            let stamina = pair.0.vital(Vital::Mp).greater(0.0);
            if pair.0.is_player || !book.settings.is_later() {
                figure("hits_of_stamina", "hits that the attacker's stamina lasts", stamina / 2.5);
            }
            pair.0.attack_speed + 0.75
        }
        AttackSource::Ability(ability) => {
            ability.cooldown.greater(ability.wind_up).greater(pair.0.attack_speed + 0.75)
        }
    };
    Ok(Hit {
        attacker: world.name(attacker).into(),
        defender: world.name(defender).into(),
        hit_chance,
        damage_per_second: Some(hit_chance * spread.mean / interval),
        damage: in_bars(&spread),
        steps,
        hits_to_kill: hits.and_then(|hits| with_misses(&hits, hit_chance)),
        figures,
        notes,
    })
}

fn means<'a>(
    book: &'a Book,
    attacker: &Fighter,
    situation: &Situation,
) -> Result<AttackSource<'a>, Problem> {
    let at = |key| Path::from("situation").join(key);
    let known = book[attacker.kind].abilities.iter().map(|&ability| &book[ability]);
    if let Some(name) = &situation.ability {
        let is_named =
            |it: &&Ability| [&it.id, &it.name].iter().any(|it| it.eq_ignore_ascii_case(name));
        return known.clone().find(is_named).map(AttackSource::Ability).ok_or_else(|| {
            let problem = Problem::unknown("ability", name, known.map(|it| it.id.as_str()));
            let help =
                problem.help.clone().unwrap_or("add it to the attacker's `abilities`".into());
            problem.help(help).at(at("ability"))
        });
    }
    let attack = if situation.off_hand { attacker.gear.off_hand } else { Some(attacker.gear.main) };
    attack
        .map(AttackSource::Strike)
        .ok_or(Problem::new("the attacker has no `off_hand` weapon").at(at("off_hand")))
}

/// The damage taken when the base roll and the natural roll fall at these fractions of their ranges.
fn taken(
    book: &Book,
    pair: (&Fighter, &Fighter),
    means: AttackSource,
    (base, natural): (f64, f64),
    ledger: &mut impl Ledger,
) -> f64 {
    let (raw, damage_type) = match means {
        AttackSource::Strike(attack) => {
            let dice = (&mut Fixed(base), &mut Fixed(natural));
            (formulas::raw_damage(book, pair, attack, dice, ledger), attack.damage_type)
        }
        AttackSource::Ability(Ability { effect, .. }) => {
            let figure = pair.0.natural_roll(&book.settings, &mut Fixed(natural));
            (formulas::effect_damage(effect, figure, ledger), effect.damage_type)
        }
    };
    formulas::taken(book, pair, raw, damage_type, ledger)
}

fn spread(book: &Book, pair: (&Fighter, &Fighter), means: AttackSource) -> Distribution {
    let rolls = |does_vary: bool| {
        let steps = if does_vary { STEPS } else { 0 };
        (0..=steps).map(move |step| {
            (f64::from(step) / f64::from(STEPS), if step % STEPS == 0 { 0.5 } else { 1.0 })
        })
    };
    let (base_varies, natural_varies) = match means {
        AttackSource::Strike(attack) => {
            (true, book.settings.weapon_damage && attack.weapon.is_none())
        }
        AttackSource::Ability(_) => (false, true),
    };
    let both =
        rolls(base_varies).flat_map(|base| rolls(natural_varies).map(move |other| (base, other)));
    both.map(|(base, natural)| {
        (taken(book, pair, means, (base.0, natural.0), &mut ()), base.1 * natural.1)
    })
    .collect()
}

/// Each bar stands at the mean of its values, so the whole keeps its mean.
fn in_bars(fine: &Distribution) -> Distribution {
    let bar =
        |value: f64| ((value - fine.min) / (fine.max - fine.min) * BARS).lesser(BARS - 1.0) as u32;
    let merged = |members: &[(f64, f64)]| {
        let chance: f64 = members.iter().map(|(_, chance)| chance).sum();
        (members.iter().map(|(value, chance)| value * chance).sum::<f64>() / chance, chance)
    };
    let chances = fine.chances.chunk_by(|a, b| bar(a.0) == bar(b.0)).map(merged).collect();
    Distribution { chances, ..*fine }
}

/// Moves probability along a grid of damage done, one landed hit at a time.
fn hits_to_kill(damage: &Distribution, health: f64) -> Option<Distribution> {
    if damage.mean * MOST_HITS < health {
        return None;
    }
    // About 100 cells to a hit, with the cell at `cells` exactly on the defender's health.
    let cells = (100.0 * health / damage.max).ceil().greater(100.0) as usize;
    let mut blow = vec![0.0; cells + 2];
    for &(value, chance) in &damage.chances {
        let place = (value / health * cells as f64).lesser(cells as f64 + 1.0);
        blow[place.floor() as usize] += chance * (1.0 - place.fract());
        blow[place.ceil() as usize] += chance * place.fract();
    }
    let blow: Vec<_> = blow.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0).collect();
    let varies = damage.min < damage.max;
    if !varies {
        return Some([((health / damage.max).ceil(), 1.0)].into_iter().collect());
    }
    let (mut done, mut kills) = (vec![0.0; cells + 1], Vec::new());
    done[0] = 1.0;
    for hits in 1..=4 * MOST_HITS as u32 {
        let (mut next, mut killed) = (vec![0.0; cells + 1], 0.0);
        for (cell, &before) in done.iter().enumerate().filter(|&(_, &it)| it > NEGLIGIBLE) {
            for &(step, chance) in &blow {
                *next.get_mut(cell + step).unwrap_or(&mut killed) += before * chance;
            }
        }
        // The last cell straddles the defender's health, so half of what has just reached it is past it.
        let arrived =
            next[cells] - done[cells] * blow.first().filter(|it| it.0 == 0).map_or(0.0, |it| it.1);
        next[cells] -= arrived / 2.0;
        kills.push((f64::from(hits), killed + arrived / 2.0));
        if next.iter().all(|&chance| chance <= NEGLIGIBLE) {
            break;
        }
        done = next;
    }
    Some(kills.into_iter().filter(|&(_, chance)| chance > 1e-6).collect())
}

fn with_misses(hits: &Distribution, hit_chance: f64) -> Option<Distribution> {
    if hits.mean > hit_chance * MOST_ATTACKS {
        return None;
    }
    let mut kills_at = vec![0.0; hits.max as usize + 1];
    hits.chances.iter().for_each(|&(count, chance)| kills_at[count as usize] = chance);
    let (mut landed, mut attacks) = (vec![0.0; kills_at.len()], Vec::new());
    landed[0] = 1.0;
    while landed[..landed.len() - 1].iter().sum::<f64>() > 1e-9 {
        let mut kills = 0.0;
        for count in (1..landed.len()).rev() {
            let moved = landed[count - 1] * hit_chance;
            kills += moved * kills_at[count];
            landed[count] += moved;
            landed[count - 1] -= moved;
        }
        attacks.push((attacks.len() as f64 + 1.0, kills));
    }
    Some(attacks.into_iter().filter(|&(_, chance)| chance > 1e-9).collect())
}
