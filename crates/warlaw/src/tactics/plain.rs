//! Walk up and attack: the tactic that the commander is measured against.

use super::{Plan, Planner, route};
use crate::battle::{Battle, Stop, UnitsByRow};
use crate::map::Hex;
use crate::{Aspect, Formation, Mode, Orders, Pace, Posture, Ranged};

impl Planner {
    pub(super) fn walk_up(&mut self, battle: &Battle, unit: usize) -> Plan {
        let nearest = battle.nearest_enemy(battle.units[unit].hex, battle.side(unit));
        nearest
            .map_or(Plan::Hold, |(_, enemy)| self.head_for(battle, unit, battle.units[enemy].hex))
    }

    /// This round's march towards `goal`, or the change of formation that it needs.
    pub(super) fn head_for(&mut self, battle: &Battle, unit: usize, goal: Hex) -> Plan {
        match self.plan_march(battle, unit, goal) {
            Err(looser) => Plan::Reform(looser, battle.units[unit].facing),
            Ok(()) if self.path.is_empty() => Plan::Hold,
            Ok(()) => self.march(battle, unit, goal),
        }
    }

    /// Leaves in `self.path` this round's march towards `goal`, or names a formation that could get
    /// through where the present one cannot.
    pub(super) fn plan_march(
        &mut self,
        battle: &Battle,
        unit: usize,
        goal: Hex,
    ) -> Result<(), Formation> {
        let pace = battle.pace(unit);
        if route::is_hemmed_in(battle, unit) {
            self.path.clear();
            return Ok(());
        }
        if !self.route.find(battle, unit, pace, goal, &mut self.path) && pace != Pace::General {
            let loose = &battle.setup.rules.settings.general_formations;
            let is_open_to_it = |&&formation: &&Formation| {
                formation != Formation::Column && battle.troops(unit).can_form(formation)
            };
            if let Some(&looser) = loose.iter().find(is_open_to_it)
                && self.route.find(battle, unit, Pace::General, goal, &mut Vec::new())
            {
                return Err(looser);
            }
        }
        route::this_round(battle, unit, &mut self.path);
        Ok(())
    }

    /// Marches to one of `self.reach`'s stops.
    pub(super) fn march_to(
        &mut self,
        battle: &Battle,
        unit: usize,
        stop: &Stop,
        goal: Hex,
    ) -> Plan {
        self.reach.path(stop, &mut self.path);
        self.march(battle, unit, goal)
    }

    /// Marches along `self.path`, and faces the enemy that it meets or else `goal`.
    pub(super) fn march(&self, battle: &Battle, unit: usize, goal: Hex) -> Plan {
        let (side, end) =
            (battle.side(unit), self.path.last().copied().unwrap_or(battle.units[unit].hex));
        let facing = if battle.is_engaged_at(end, side) {
            battle.natural_facing(unit, &self.path)
        } else {
            battle.setup.map.bearing(end, goal, side)
        };
        Plan::March(facing)
    }
}

/// Holds, unless it is engaged and must turn to fight.
pub fn stand(battle: &Battle, unit: usize) -> Plan {
    let state = &battle.units[unit];
    let faces_nobody =
        melee_target(battle, unit).is_none_or(|enemy| !battle.units[enemy].is_standing());
    if faces_nobody && battle.is_engaged(unit) {
        Plan::Reform(state.formation, battle.natural_facing(unit, &[]))
    } else {
        Plan::Hold
    }
}

/// The enemy in its front arc: unrouted before routed, straight ahead before the others.
fn melee_target(battle: &Battle, unit: usize) -> Option<usize> {
    let state = &battle.units[unit];
    battle
        .enemies_around(state.hex, battle.side(unit))
        .filter(|&(direction, _)| state.facing.aspect(direction) == Aspect::Front)
        .min_by_key(|&(direction, enemy)| {
            (!battle.units[enemy].is_standing(), direction != state.facing)
        })
        .map(|(_, enemy)| enemy)
}

/// Attacks what is nearest, keeps its standing orders, and rages whenever it can.
pub fn orders(battle: &Battle, unit: usize) -> Orders {
    let (state, troops) = (&battle.units[unit], battle.troops(unit));
    let melee = melee_target(battle, unit);
    let may_shoot = troops.reach(state.spells) > 0 && !state.began_engaged();
    let ranged = may_shoot.then(|| nearest_shot(battle, unit)).flatten();
    let standing = troops.unit.standing_orders();
    let uses_weapon = melee.is_some() || matches!(ranged, Some(Ranged::Shoot(_)));
    let posture = Posture {
        stance: standing.stance && !state.round.has_moved,
        expertise: if uses_weapon { standing.expertise } else { 0 },
        power_attack: melee.map_or(0, |_| standing.power_attack),
        raging: state.rages > 0 && melee.is_some_and(|enemy| battle.units[enemy].is_standing()),
    };
    Orders { ranged, melee, posture }
}

/// At an unrouted enemy if it can.
fn nearest_shot(battle: &Battle, unit: usize) -> Option<Ranged> {
    let (state, enemy) = (&battle.units[unit], 1 - battle.side(unit));
    let reach = battle.troops(unit).reach(state.spells);
    let nearest_of = |ranks: &UnitsByRow| {
        let in_reach = ranks.within(battle.setup.map.spot(state.hex), reach);
        let shots = in_reach.filter_map(|(hexes, enemy)| {
            let is_legal =
                |&mode: &Mode| battle.ranged_problem(unit, state.hex, mode, enemy).is_none();
            Some((hexes, enemy, [Mode::Spell, Mode::Missile].into_iter().find(is_legal)?))
        });
        shots.min().map(|(_, enemy, mode)| Ranged::new(mode, enemy))
    };
    nearest_of(battle.ranks(enemy)).or_else(|| nearest_of(battle.routed_units(enemy)))
}
