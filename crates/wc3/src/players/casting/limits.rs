//! The limits that a spell's `auto` sets on when it is cast, and what others are casting already.

use warmath_core::Real;

use crate::command::Aimed;
use crate::definition::Targets;
use crate::geometry::Point;
use crate::id::{BehaviourId, UnitId};
use crate::magic::{Line, Viewpoint};
use crate::spellbook::{Aim, Crowd, Policy, Spell, Status};
use crate::state::{Claim, Order, State};

/// With no enemy this near, or in the spell's range, a unit is at peace.
const SIGHT: f32 = 800.0;
/// Nobody looks further than this for someone to cast on.
pub const LONGEST_REACH: f32 = 2000.0;

pub fn allows_caster(state: &State, viewpoint: Viewpoint, spell: &Spell, policy: &Policy) -> bool {
    let (id, unit) = (viewpoint.caster, state.unit(viewpoint.caster));
    let sight = (spell.range as f32).clamp(SIGHT, LONGEST_REACH) + unit.radius();
    let sees_enemy = || {
        state.any_near(id, state.position(id), sight, Targets::ENEMY, |other, _| {
            state.can_see(id, other)
        })
    };
    policy.caster.as_ref().is_none_or(|caster| state.holds(caster, viewpoint, id))
        && (policy.at_peace || unit.target().is_some() || unit.is_attacked() || sees_enemy())
}

/// Whether the spell may be cast on, or at, this unit.
pub fn allows_aim(
    state: &State,
    viewpoint: Viewpoint,
    spell: &Spell,
    policy: &Policy,
    id: UnitId,
) -> bool {
    let caster = viewpoint.caster;
    let suits = || {
        state.can_see(caster, id)
            && state.holds(&policy.target, viewpoint, id)
            && !(policy.disables && state.stats(id).status.intersects(Status::DISABLED))
    };
    let is_free = || {
        !is_claimed(state, viewpoint, id)
            && (state.are_enemies(caster, id) || state.takes_autocast(id))
    };
    (spell.aim == Aim::Caster || suits())
        && (spell.aim != Aim::Unit || is_free())
        && state.can_aim(viewpoint, spell, Aimed::Unit(id))
        && policy
            .crowd
            .as_ref()
            .is_none_or(|crowd| has_quorum(state, viewpoint, crowd, state.position(id)))
}

/// Whether a spell that would make this one idle is on its way to the unit.
fn is_claimed(state: &State, viewpoint: Viewpoint, id: UnitId) -> bool {
    let Claim { caster, ability, until } = state.world.records[id].claim;
    let disables = |ability| state.setup.book.abilities[ability].disables;
    until > state.now()
        && (caster, ability) != (viewpoint.caster, viewpoint.ability)
        && (ability == viewpoint.ability || disables(ability) && disables(viewpoint.ability))
}

/// Where friends within `radius` are about to cast the same spell.
pub fn rival_aims(state: &State, id: UnitId, behaviour: BehaviourId, radius: f32) -> Vec<Point> {
    let (ability, mut aims) = (state.viewpoint(id, behaviour).ability, Vec::new());
    state.for_near(id, state.position(id), radius, Targets::FRIEND, |friend, _| {
        if let Order::Cast { behaviour, at } = state.unit(friend).order
            && state.viewpoint(friend, behaviour).ability == ability
        {
            aims.push(state.locate(friend, at).1);
        }
    });
    aims
}

/// How many of the crowd the spell would reach at `aim`, and how many of those to be spared.
pub fn count_crowd(
    state: &State,
    viewpoint: Viewpoint,
    crowd: &Crowd,
    aim: Point,
) -> (usize, usize) {
    let (here, radius) = (state.position(viewpoint.caster), crowd.radius as f32);
    let line = Line { from: here, toward: aim, length: crowd.length as f32, radii: [radius; 2] };
    let (centre, radius) = if crowd.length > 0.0 { (here, line.reach()) } else { (aim, radius) };
    let is_reached =
        |id| crowd.length <= 0.0 || line.covers(state.position(id), state.unit(id).radius());
    let (members, mut spared) = (state.find(viewpoint, centre, radius, &crowd.of), 0);
    if !crowd.spares.is_empty() {
        state.for_near(viewpoint.caster, centre, radius, crowd.spares, |id, _| {
            spared += usize::from(is_reached(id))
        });
    }
    (members.into_iter().filter(|&(id, _)| is_reached(id)).count(), spared)
}

fn has_quorum(state: &State, viewpoint: Viewpoint, crowd: &Crowd, aim: Point) -> bool {
    let sides = &state.world.sides;
    let all: u32 = sides[..state.setup.sides.len()].iter().map(|side| side.fighters).sum();
    let ours = sides[usize::from(state.unit(viewpoint.caster).side())].fighters;
    let left =
        if crowd.of.targets.contains(Targets::ENEMY) { all.saturating_sub(ours) } else { ours };
    let (members, spared) = count_crowd(state, viewpoint, crowd, aim);
    spared == 0 && members as f64 >= crowd.least.trunc().lesser(left.into()).greater(1.0)
}
