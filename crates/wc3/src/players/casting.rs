//! The casting policy: when a unit casts unbidden, and on whom.

use warmath_core::Real;

use crate::command::Aimed;
use crate::definition::Targets;
use crate::geometry::Point;
use crate::id::{BehaviourId, UnitId};
use crate::magic::{Line, Viewpoint};
use crate::spellbook::{Aim, Crowd, Policy, Spell, Status};
use crate::state::{ActiveBuff, Claim, Order, State};
use crate::time::{NEVER, Time};

/// With no enemy this near, or in the spell's range, a unit is at peace.
const SIGHT: f32 = 800.0;
/// Nobody looks further than this for someone to cast on.
const LONGEST_REACH: f32 = 2000.0;

/// The first of the unit's spells, which are in order of priority, that has a use.
pub fn choose_spell(state: &State, id: UnitId) -> Option<(BehaviourId, Aimed)> {
    state.world.records[id].spells.iter().find_map(|known| {
        let (behaviour, spell) = (known.behaviour, state.spell(known.behaviour));
        let policy = spell.auto.as_ref().filter(|_| {
            !state.is_cast_by_creep_rule(id, spell) && state.hindrance(id, behaviour).is_none()
        })?;
        let viewpoint = state.viewpoint(id, behaviour);
        match (
            policy.in_turn().find_map(|policy| choose_aim(state, viewpoint, spell, policy)),
            state.is_toggled(id, spell),
        ) {
            (Some(at), false) => Some((behaviour, at)),
            (None, true) => Some((behaviour, Aimed::Caster)),
            _ => None,
        }
    })
}

/// When one of the spells that it may cast unbidden is next off its cooldown.
pub fn next_spell_at(state: &State, id: UnitId) -> Time {
    let ready_at = state.world.records[id].spells.iter().filter_map(|known| {
        let spell = state.spell(known.behaviour);
        spell.auto.as_ref().map(|_| if spell.toggle.is_some() { 0 } else { known.ready_at })
    });
    ready_at.min().unwrap_or(NEVER)
}

/// Whether a unit at the cast point of a spell that it chose finds that someone else has got there first.
pub fn calls_off_cast(state: &State, id: UnitId) -> bool {
    let Order::Cast { behaviour, at: Aimed::Unit(target) } = state.unit(id).order else {
        return false;
    };
    let (spell, is_chosen) =
        (state.spell(behaviour), state.world.records[id].order_before_cast.is_some());
    let policy = spell.auto.as_ref().filter(|_| is_chosen && spell.aim == Aim::Unit);
    policy.is_some_and(|policy| is_wasted_on(state, target, state.viewpoint(id, behaviour), policy))
}

/// Whether the buff with this serial number is a channel that the unit chose, and that now reaches no more
/// whom it is meant for than whom it is not.
pub fn leaves_channel(state: &State, id: UnitId, serial: u32) -> bool {
    let record = &state.world.records[id];
    let is_it = |active: &&ActiveBuff| {
        active.serial == serial && active.status.contains(Status::CHANNELING)
    };
    let Some((behaviour, channel)) = record.chosen.zip(record.buffs.iter().find(is_it)) else {
        return false;
    };
    let crowd = state.spell(behaviour).auto.as_ref().and_then(|policy| policy.crowd.as_ref());
    crowd.is_some_and(|crowd| {
        let (viewpoint, (_, point)) =
            (state.viewpoint(id, behaviour), state.locate(id, channel.mark));
        let (members, spared) = crowd_near(state, viewpoint, crowd, point, crowd.radius as f32);
        members.len() <= spared.len()
    })
}

fn choose_aim(
    state: &State,
    viewpoint: Viewpoint,
    spell: &Spell,
    policy: &Policy,
) -> Option<Aimed> {
    let id = viewpoint.caster;
    if policy.caster.as_ref().is_some_and(|caster| !state.holds(caster, viewpoint, id)) {
        return None;
    }
    let mut found = match spell.aim {
        Aim::Caster if spell.toggle.is_none() && state.wears(id, viewpoint.ability) => {
            return None;
        }
        Aim::Caster if policy.crowd.is_none() => {
            return is_timely(state, id, spell, policy).then_some(Aimed::Caster);
        }
        _ if !is_timely(state, id, spell, policy) => return None,
        Aim::Caster => vec![(id, 0.0)],
        Aim::Unit | Aim::Point => candidates(state, viewpoint, spell, policy),
    };
    if let Some(crowd) = policy.crowd.as_ref().filter(|_| !found.is_empty()) {
        keep_most_crowded(state, viewpoint, crowd, &mut found);
    }
    let appeals = found.into_iter().map(|one| (state.appeal(policy.pick, one), one.0));
    let (_, best) = appeals.reduce(|best, other| if other.0 > best.0 { other } else { best })?;
    Some(if spell.aim == Aim::Caster { Aimed::Caster } else { Aimed::Unit(best) })
}

/// Nothing is spent before the armies meet.
fn is_timely(state: &State, id: UnitId, spell: &Spell, policy: &Policy) -> bool {
    let unit = state.unit(id);
    let sight = (spell.range as f32).clamp(SIGHT, LONGEST_REACH) + unit.radius();
    policy.at_peace
        || unit.target().is_some()
        || unit.is_attacked()
        || state.any_near(id, state.position(id), sight, Targets::ENEMY, |other, _| {
            state.can_see(id, other)
        })
}

/// Whom the policy would cast on, or at, with their distances.
fn candidates(
    state: &State,
    viewpoint: Viewpoint,
    spell: &Spell,
    policy: &Policy,
) -> Vec<(UnitId, f32)> {
    /// No common unit's centre is further than this inside its edge.
    const WIDEST: f32 = 96.0;
    let (id, stats) = (viewpoint.caster, state.stats(viewpoint.caster));
    let is_stuck = state.holds_ground(id)
        || stats.status.intersects(Status::PINNED)
        || state.unit(id).detour.is_under_way();
    let range = spell.range as f32;
    let reach = if is_stuck { range } else { range.greater(stats.acquire) }.lesser(LONGEST_REACH);

    let (wanted, allowed) = (policy.target.targets, spell.targets);
    let sides = match wanted & Targets::ALLEGIANCES {
        sides if !sides.is_empty() => sides,
        _ if spell.aim == Aim::Unit && allowed.filter().barred.contains(Targets::ENEMY) => {
            Targets::OURS
        }
        _ => Targets::ENEMY,
    };
    let sought =
        sides | if spell.aim == Aim::Unit { allowed - Targets::ALLEGIANCES } else { wanted };
    let mut found = Vec::new();
    state.for_near(
        id,
        state.position(id),
        reach + state.unit(id).radius() + WIDEST,
        sought,
        |other, distance| {
            if state.holds(&policy.target, viewpoint, other)
                && state.gap(id, other) <= reach
                && state.can_see(id, other)
                && (state.are_enemies(id, other) || state.takes_autocast(other))
                && state.can_aim(viewpoint, spell, Aimed::Unit(other))
                && (spell.aim == Aim::Point
                    || !is_wasted_on(state, other, viewpoint, policy)
                        && !is_claimed(state, other, viewpoint, policy))
            {
                found.push((other, distance));
            }
        },
    );
    found
}

/// Whether it has already what the spell would do to it.
fn is_wasted_on(state: &State, id: UnitId, viewpoint: Viewpoint, policy: &Policy) -> bool {
    policy.disables && state.stats(id).status.intersects(Status::DISABLED)
        || state.wears(id, viewpoint.ability)
}

fn is_claimed(state: &State, id: UnitId, viewpoint: Viewpoint, policy: &Policy) -> bool {
    let Claim { caster, ability, until } = state.world.records[id].claim;
    let is_own = caster == viewpoint.caster && ability == viewpoint.ability;
    until > state.now()
        && !is_own
        && (ability == viewpoint.ability
            || policy.disables && state.setup.book.abilities[ability].disables)
}

/// Keeps the aims that reach the most of the crowd, if that is enough and nobody to be spared is reached.
fn keep_most_crowded(
    state: &State,
    viewpoint: Viewpoint,
    crowd: &Crowd,
    aims: &mut Vec<(UnitId, f32)>,
) {
    let (here, radius, length) =
        (state.position(viewpoint.caster), crowd.radius as f32, crowd.length as f32);
    let furthest = aims.iter().fold(length + radius, |furthest, aim| furthest.greater(aim.1));
    let furthest = if length > 0.0 || aims[0].0 != viewpoint.caster || aims.len() > 1 {
        furthest
    } else {
        0.0
    };
    let (members, spared) = crowd_near(state, viewpoint, crowd, here, furthest + radius);
    let mut most = quorum(state, viewpoint.caster, crowd);
    let mut best = Vec::new();
    for &aim in aims.iter() {
        let toward = state.position(aim.0);
        let line = Line { from: here, toward, length, radii: [radius; 2] };
        let is_reached = |&&place: &&Point| match length > 0.0 {
            true => line.covers(place, 0.0),
            false => (place - toward).length_squared() <= radius * radius,
        };
        let count = members.iter().filter(is_reached).count();
        if count >= most && !spared.iter().any(|place| is_reached(&place)) {
            if count > most {
                best.clear();
            }
            most = count;
            best.push(aim);
        }
    }
    *aims = best;
}

/// Where the members of a crowd stand, and where those to be spared do.
fn crowd_near(
    state: &State,
    viewpoint: Viewpoint,
    crowd: &Crowd,
    centre: Point,
    radius: f32,
) -> (Vec<Point>, Vec<Point>) {
    let members = state.find(viewpoint, centre, radius, &crowd.of);
    let mut spared = Vec::new();
    if !crowd.spares.is_empty() {
        state.for_near(viewpoint.caster, centre, radius, crowd.spares, |id, _| {
            spared.push(state.position(id))
        });
    }
    (members.into_iter().map(|(id, _)| state.position(id)).collect(), spared)
}

fn quorum(state: &State, id: UnitId, crowd: &Crowd) -> usize {
    let (states, side) =
        (&state.world.sides[..state.setup.sides.len()], usize::from(state.unit(id).side()));
    let (all, ours) =
        (states.iter().map(|state| state.fighters).sum::<u32>(), state.world.sides[side].fighters);
    let left =
        if crowd.of.targets.contains(Targets::ENEMY) { all.saturating_sub(ours) } else { ours };
    (crowd.least as usize).min(left as usize).max(1)
}
