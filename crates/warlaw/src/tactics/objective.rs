//! Marching on an objective, to take it or to hold it (L52).

use super::{Plan, Planner};
use crate::battle::Battle;
use crate::troops::Role;

/// The rounds that an attacker allows for the fight itself.
const TIME_TO_STORM: u32 = 6;
/// A defender in the open stands no farther than this from its objective.
const PICKET: u32 = 3;

impl Planner {
    /// The move of an unengaged unit onto the enemy's objective, if that is empty and it is well placed for it.
    pub(super) fn seize(&mut self, battle: &Battle, unit: usize) -> Option<Plan> {
        let (side, hex) = (battle.side(unit), battle.units[unit].hex);
        let objective = battle.setup.objective.filter(|objective| objective.side != side)?;
        let distance = objective.distance(&battle.setup.map, hex);
        let enemy = battle.nearest_enemy(hex, side).map_or(u32::MAX, |(hexes, _)| hexes);
        let is_in_reach =
            distance <= enemy.max(battle.stride(unit)) || battle.is_short_of_time(unit);
        let is_empty = battle.at_objective(objective.side).next().is_none();
        if !(is_empty && is_in_reach) || battle.is_screened(unit) && distance > 0 {
            return None;
        }
        Some(if distance == 0 { Plan::Hold } else { self.head_for(battle, unit, objective.hex) })
    }

    /// The move of an unengaged unit towards its side's objective, if it is needed there.
    pub(super) fn garrison(
        &mut self,
        battle: &Battle,
        unit: usize,
        is_sheltered: bool,
    ) -> Option<Plan> {
        let (map, side) = (&battle.setup.map, battle.side(unit));
        let objective = battle.setup.objective.filter(|objective| objective.side == side)?;
        let distance = |unit: usize| objective.distance(map, battle.units[unit].hex);
        let is_first_choice = || {
            let rank = |&it: &usize| (battle.troops(it).role == Role::Caster, distance(it));
            battle.standing(side).filter(|&it| !battle.is_engaged(it)).min_by_key(rank)
                == Some(unit)
        };
        let is_needed = battle.at_objective(side).next().is_none() && is_first_choice();
        let has_strayed = !is_sheltered && distance(unit) > PICKET;
        let plan = (is_needed || has_strayed).then(|| self.head_for(battle, unit, objective.hex));
        plan.filter(|plan| !matches!(plan, Plan::Hold))
    }
}

impl Battle {
    /// Whether a unit must press on, to reach the enemy's objective and take it in time.
    #[inline]
    pub(super) fn is_short_of_time(&self, unit: usize) -> bool {
        let objective = self.setup.objective.filter(|objective| objective.side != self.side(unit));
        objective.is_some_and(|objective| {
            let march =
                objective.distance(&self.setup.map, self.units[unit].hex) / self.stride(unit);
            self.round + march + TIME_TO_STORM > objective.until
        })
    }

    /// Whether it alone stands in its side's objective.
    pub(super) fn is_last_at_objective(&self, unit: usize) -> bool {
        let side = self.side(unit);
        self.setup.objective.is_some_and(|it| it.side == side) && self.at_objective(side).eq([unit])
    }
}
