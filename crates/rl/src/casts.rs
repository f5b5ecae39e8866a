//! Spells as actions: one for each of an agent's spells and each row that it could aim it at.

use warmath_wc3::{Aimed, Battle, Command, SpellView, UnitId};

use crate::episode::Seat;
use crate::lineup::{Lineup, Team};

/// `None` if the agent has no such spell, or nobody that it can see is in that row.
fn aim<'a>(
    lineup: &'a Lineup,
    seats: &[Seat],
    (agent, (team, own)): (usize, (&Team, usize)),
    cast: usize,
) -> Option<(UnitId, &'a SpellView, Aimed)> {
    let spell = lineup.spells[agent].get(cast / lineup.shape.rows)?;
    let target = &seats[lineup.seat_in_row(team, own, cast % lineup.shape.rows)?];
    let distance = (target.position - seats[own].position).length();
    let is_seen = target.is_present && lineup.options.sight.is_none_or(|sight| distance <= sight);
    let caster = seats[own].unit.filter(|_| seats[own].is_present && is_seen)?;
    Some((caster, spell, spell.aimed_at(caster, target.unit?, target.position)?))
}

/// Adds the commands of those `actions` that are casts.
pub(crate) fn command(
    lineup: &Lineup,
    seats: &[Seat],
    actions: &[i64],
    commands: &mut Vec<(UnitId, Command)>,
) {
    for (agent, &action) in lineup.agents_seats().enumerate().zip(actions) {
        if let Some(cast) = (action as usize).checked_sub(lineup.shape.first_cast())
            && let Some((caster, spell, at)) = aim(lineup, seats, agent, cast)
        {
            commands.push((caster, Command::Cast { ability: spell.id.clone(), at }));
        }
    }
}

/// Fills in the casts of every agent's mask.
pub(crate) fn allow(lineup: &Lineup, battle: &mut Battle, seats: &[Seat], masks: &mut [bool]) {
    let masks = masks.chunks_exact_mut(lineup.shape.actions);
    for (agent, mask) in lineup.agents_seats().enumerate().zip(masks) {
        for (cast, is_legal) in mask[lineup.shape.first_cast()..].iter_mut().enumerate() {
            *is_legal = aim(lineup, seats, agent, cast)
                .is_some_and(|(caster, spell, at)| battle.can_cast(caster, spell, at));
        }
    }
}
