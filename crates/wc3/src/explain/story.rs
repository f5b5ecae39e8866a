//! A battle's events as a log.

use std::collections::BTreeMap;

use warmath_core::{Fight, Line};

use super::replay::Recorder;
use crate::event::{Event, What};
use crate::id::{Id, UnitId};
use crate::live::Battle;

/// Seconds between two readings of the armies' strength; it doubles whenever there are too many.
const FIRST_STRIDE: f64 = 0.5;
const MOST_READINGS: usize = 400;

/// The telling stops at the first reading past this many. Each costs up to 2 KB by the time it is shown.
const MOST_EVENTS: usize = 500_000;

pub(crate) fn fight(mut battle: Battle) -> Fight {
    battle.record_events(true);
    let (mut replay, mut events, mut cut) = (Recorder::new(&battle), Vec::new(), None);
    let strength = strength(&mut battle, |battle| {
        events.append(&mut battle.take_events());
        if events.len() > MOST_EVENTS && cut.is_none() && battle.ending().is_none() {
            battle.record_events(false);
            cut = Some(battle.clone());
        }
    });
    let told = cut.as_ref().unwrap_or(&battle);
    let (names, mut log) = (names(told), Vec::new());
    for event in events {
        let line = tell(&event, &names, told);
        replay.note(&event, line.is_some().then_some(log.len()), told);
        log.extend(line);
    }
    log.extend(cut.as_ref().map(|cut| Line {
        time: cut.time(),
        side: None,
        kind: "cut".into(),
        text: "The log and the replay stop here: the rest is too long to tell. The result is the whole battle's.".into(),
        steps: Vec::new(),
    }));
    Fight { outcome: battle.outcome(), log, strength, replay: replay.finish(told, &names) }
}

/// Plays to the end, and returns each side's share of its life along the way.
pub(crate) fn strength(
    battle: &mut Battle,
    mut after_stride: impl FnMut(&mut Battle),
) -> Vec<(f64, Vec<f64>)> {
    let full = army_life(battle);
    let reading = |battle: &Battle| {
        army_life(battle).iter().zip(&full).map(|(life, full)| life / full).collect()
    };
    let (mut strength, mut stride) = (vec![(0.0, reading(battle))], FIRST_STRIDE);
    while battle.ending().is_none() {
        battle.advance(stride);
        after_stride(battle);
        strength.push((battle.time(), reading(battle)));
        if strength.len() > MOST_READINGS && battle.ending().is_none() {
            (strength, stride) = (strength.into_iter().step_by(2).collect(), 2.0 * stride);
        }
    }
    strength
}

/// The life of each side's own army, without its summons.
fn army_life(battle: &Battle) -> Vec<f64> {
    let mut life = vec![0.0; battle.cast().sides.len()];
    let armies: usize = battle.cast().groups.iter().map(|group| group.count as usize).sum();
    battle
        .units()
        .take(armies)
        .filter(|unit| unit.side() == origin(battle, unit.id()).1)
        .filter_map(|unit| Some((unit.side()?, unit.life())))
        .for_each(|(side, left)| life[side] += left);
    life
}

/// A unit's name and side when it came, before any change of form or side.
pub(super) fn origin(battle: &Battle, id: UnitId) -> (String, Option<usize>) {
    let (setup, record) = (&battle.scenario.setup, &battle.world.records[id]);
    let name = &setup.kinds[record.first_kind].name;
    let side = Some(record.first_side).filter(|&side| side != setup.neutral()).map(usize::from);
    (if record.is_copy { format!("{name} (copy)") } else { name.clone() }, side)
}

/// "Footman 3", or just "Paladin" if it is the only one. Where sides share a name, the side's comes first.
fn names(battle: &Battle) -> Vec<String> {
    let origins: Vec<_> = battle.units().map(|unit| origin(battle, unit.id())).collect();
    let mut counts: BTreeMap<&str, BTreeMap<Option<usize>, u32>> = BTreeMap::new();
    let numbers: Vec<_> = (origins.iter())
        .map(|(name, side)| {
            *counts
                .entry(name)
                .or_default()
                .entry(*side)
                .and_modify(|count| *count += 1)
                .or_insert(1)
        })
        .collect();
    let name = |((name, side), number): (&(String, Option<usize>), u32)| {
        let by_side = &counts[name.as_str()];
        let number = (by_side[side] > 1).then(|| format!(" {number}"));
        let side = side
            .filter(|_| by_side.len() > 1)
            .map(|side| format!("{}'s ", battle.cast().sides[side].name));
        format!("{}{name}{}", side.unwrap_or_default(), number.unwrap_or_default())
    };
    origins.iter().zip(numbers).map(name).collect()
}

fn tell(event: &Event, names: &[String], battle: &Battle) -> Option<Line> {
    let name = |id: &UnitId| &names[id.index()];
    let (unit, kind, text) = match &event.what {
        What::Walk { .. } | What::Swing { .. } | What::Launch(_) | What::Impact { .. } => {
            return None;
        }
        What::Summon { unit, summoned } => (unit, "summon", format!("summons {}", name(summoned))),
        What::Morph { unit, name } => (unit, "morph", format!("takes the form of {name}")),
        What::ChangeSides { unit, side } => {
            (unit, "convert", format!("goes over to {}", battle.cast().sides[*side].name))
        }
        What::Enter { unit, .. } if battle.world.records[*unit].summoner.is_some() => return None,
        What::Enter { unit, .. } => (unit, "enter", "enters".into()),
        What::Miss { unit, target, reason } => {
            (unit, "miss", format!("misses {} ({reason})", name(target)))
        }
        What::Deflect { unit, shooter } => {
            (unit, "miss", format!("deflects a shot from {}", name(shooter)))
        }
        What::Hit { unit, target, damage, life_left, ability, .. } => {
            let with =
                ability.as_ref().map(|ability| format!(" with {ability}")).unwrap_or_default();
            (
                unit,
                "hit",
                format!("hits {}{with} for {damage:.1} ({life_left:.0} left)", name(target)),
            )
        }
        What::Heal { unit, target, amount, life } => (
            unit,
            "heal",
            format!(
                "heals {} for {amount:.1} (to {life:.0})",
                if unit == target { "itself" } else { name(target) }
            ),
        ),
        What::Cast { unit, ability, target: Some(target), .. } if target != unit => {
            (unit, "cast", format!("casts {ability} on {}", name(target)))
        }
        What::Cast { unit, ability, .. } => (unit, "cast", format!("casts {ability}")),
        What::Buff { unit, name, is_gained, .. } => {
            (unit, "buff", format!("{} {name}", if *is_gained { "gains" } else { "loses" }))
        }
        What::LevelUp { unit, level } => (unit, "level", format!("reaches level {level}")),
        What::Death { unit, killer: Some(killer) } if killer != unit => {
            (unit, "death", format!("is killed by {}", name(killer)))
        }
        What::Death { unit, .. } => (unit, "death", "dies".into()),
        What::Leave { unit } => (unit, "leave", "leaves the field".into()),
        What::Leak { unit } => (unit, "leak", "reaches the end of its route".into()),
        What::Refusal { unit, reason } => {
            (unit, "refusal", format!("cannot follow the script: {reason}"))
        }
    };
    let steps = if let What::Hit { steps, .. } = &event.what { steps.clone() } else { Vec::new() };
    Some(Line {
        time: event.time,
        side: origin(battle, *unit).1,
        kind: kind.into(),
        text: format!("{} {text}", name(unit)),
        steps,
    })
}
