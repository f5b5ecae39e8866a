//! The `search` player: `micro`, with a style for each entry of its army that it chooses by playing ahead.
//!
//! This is a greedy search over a portfolio of scripts (Churchill and Buro, 2013), with one script for each class of
//! units (Lelis, 2017).

use warmath_core::dice::{Dice, Stream, mix};
use warmath_core::{BattleId, Real};

use super::micro::{is_patient, threat};
use crate::definition::Targets;
use crate::id::UnitId;
use crate::state::{Phase, State, Style};

pub type Styles = [(UnitId, Style)];

/// With no enemy this near to any of its units, a side has nothing to choose.
const CONTACT: f32 = 1500.0;

/// `play_out` plays ahead with the given styles and dice, and returns how things stand then.
pub fn search<'a>(
    state: &State,
    side: u8,
    play_out: impl Fn(&Styles, BattleId) -> State<'a>,
) -> Vec<(UnitId, Style)> {
    let is_ours = |&id: &UnitId| state.unit(id).side() == side && state.unit(id).is_present();
    let is_in_contact = |&id: &UnitId| {
        let is_seen = |other, _| state.can_see(id, other);
        state.any_near(id, state.position(id), CONTACT, Targets::ENEMY, is_seen)
    };
    let mut army: Vec<_> = state.world.units.ids().filter(is_ours).collect();
    if !is_patient(state, side) || !army.iter().any(is_in_contact) {
        return Vec::new();
    }
    army.sort_by_key(|&id| state.unit(id).group);
    let groups: Vec<_> =
        army.chunk_by(|&a, &b| state.unit(a).group == state.unit(b).group).collect();
    let for_each_unit = |plan: &[Style]| -> Vec<_> {
        let groups = groups.iter().zip(plan);
        groups.flat_map(|(group, &style)| group.iter().map(move |&id| (id, style))).collect()
    };

    // Every plan meets the same dice, so that luck tells them apart as little as it can.
    let dice = own_dice(state, side);
    let last = groups.iter().map(|group| state.world.records[group[0]].style).collect();
    let playouts = state.setup.settings.playouts as usize;
    for_each_unit(&best_plan(last, playouts, dice, |plan| {
        lead(&play_out(&for_each_unit(plan), dice), side)
    }))
}

/// Other dice than the battle's, and new ones for each search.
fn own_dice(state: &State, side: u8) -> BattleId {
    let battle = state.world.course.id.expect("the battle has begun");
    BattleId {
        seed: mix(!battle.seed ^ mix(battle.index)),
        index: u64::from(state.now()) << 8 | u64::from(side),
    }
}

/// Tries the usual style, the last plan and each other style for the whole army. Then it changes the best plan so
/// far in one place at a time, until it runs out of playouts or of changes.
fn best_plan(
    last: Vec<Style>,
    playouts: usize,
    dice: BattleId,
    score: impl Fn(&[Style]) -> f32,
) -> Vec<Style> {
    let groups = last.len();
    let mut openings = Vec::from(Style::ALL.map(|style| vec![style; groups]));
    openings.insert(1, last);
    let mut changes: Vec<_> =
        (0..groups).flat_map(|group| Style::ALL.map(|style| (group, style))).collect();
    Stream::new(dice, u64::MAX, 0).shuffle(&mut changes);

    let (mut best, mut best_score, mut tried) =
        (openings[0].clone(), f32::NEG_INFINITY, Vec::new());
    let mut openings = openings.into_iter();
    for turn in 0.. {
        let untried = || {
            let from_here = changes.iter().cycle().skip(turn).take(changes.len());
            let mut plans = from_here.map(|&(group, style)| {
                let mut plan = best.clone();
                plan[group] = style;
                plan
            });
            plans.find(|plan| !tried.contains(plan))
        };
        let plan = openings.find(|plan| !tried.contains(plan)).or_else(untried);
        let Some(plan) = plan.filter(|_| tried.len() < playouts) else { break };
        let score = score(&plan);
        if score > best_score {
            (best, best_score) = (plan.clone(), score);
        }
        tried.push(plan);
    }
    best
}

/// The side's strength less its enemies'. By Lanchester's square law, a unit's is the root of its life times its threat.
fn lead(state: &State, side: u8) -> f32 {
    let strength = |id| {
        let life = state.world.life_of(id).greater(0.0) / state.stats(id).protection.armor_factor;
        (life as f32 * threat(state, id)).sqrt()
    };
    let units = state.world.units.iter();
    let units =
        units.filter(|(_, unit)| unit.phase != Phase::Dead && unit.side() != state.setup.neutral());
    units.map(|(id, unit)| if unit.side() == side { strength(id) } else { -strength(id) }).sum()
}
