//! The commander's choice of formation.

use super::Plan;
use super::worth::{Placement, best_of, harm};
use crate::attack::{Fighter, Situation};
use crate::battle::Battle;
use crate::morale::{MoraleFactors, chance_of_at_least};
use crate::troops::SHORT_RANGE;
use crate::{Formation, Mode, Posture};

/// A change of formation must gain this much a round.
const BETTER_FORMATION: f64 = 0.005;

/// The formations that a unit would fight in, each as it would stand in it.
fn formations(stand: Placement<'_>) -> impl Iterator<Item = Placement<'_>> {
    let Fighter { troops, strength, .. } = stand.fighter;
    let suitable = Formation::ALL.iter().filter(move |&&one| troops.suits(one, strength));
    suitable.map(move |&formation| {
        let mut stand = stand;
        stand.fighter.formation = formation;
        stand
    })
}

/// What a unit gains, less what it loses, in a round face to face with `enemy`. A shooter fights at range.
pub fn exchange_value(stand: Placement, enemy: usize, is_charged: bool) -> f64 {
    let (battle, ours) = (stand.battle, &stand.fighter);
    let theirs = &battle.fighter(enemy, Posture::default());
    let blow = |attacker: &Fighter, defender, is_charge| {
        let situation = match attacker.troops.missile_reach {
            reach if reach > SHORT_RANGE => {
                Situation { mode: Mode::Missile, hexes: 2, ..Situation::FRONTAL }
            }
            _ => Situation { is_charge, ..Situation::FRONTAL },
        };
        harm(battle, attacker, defender, &situation, MoraleFactors::default())
    };
    blow(ours, theirs, false) - blow(theirs, ours, is_charged)
}

/// A formation that would meet `enemy` clearly better than the present one, if there is one to be had.
pub fn formation_against(stand: Placement, enemy: usize) -> Option<Formation> {
    let battle = stand.battle;
    if chance_of_at_least(battle.maneuver_needs(stand.unit, &mut ())) < 0.25 {
        return None;
    }
    let exchange = |stand: &Placement| exchange_value(*stand, enemy, false);
    let no_charge = &battle.setup.rules.settings.no_charge_formations;
    let mobile = formations(stand).filter(|stand| !no_charge.contains(&stand.fighter.formation));
    let (best, worth) = best_of(mobile.map(|stand| (stand.fighter.formation, exchange(&stand))))?;
    (worth > exchange(&stand) + BETTER_FORMATION).then_some(best)
}

/// An engaged unit may reform and still fight, at the price of its preparation and the chance of a stance.
pub(super) fn in_melee(battle: &Battle, unit: usize) -> Plan {
    let stand = Placement::new(battle, unit);
    let defensive = Posture { stance: true, ..Posture::default() };
    let holding = best_of([stand, stand.with(defensive)].map(|stand| ((), stand.exchange())));
    let moved = stand.moved_to(stand.hex);
    let turned = Placement { facing: stand.safest_facing(), ..moved };
    let reformed =
        best_of(formations(turned).map(|stand| (stand.fighter.formation, stand.exchange())));
    let (Some(((), holding)), Some((formation, reformed))) = (holding, reformed) else {
        return Plan::Hold;
    };
    let passes = chance_of_at_least(battle.maneuver_needs(unit, &mut ()));
    let reforming = passes * reformed + (1.0 - passes) * moved.exchange();
    let is_stalled = stand.best_melee().is_none() && passes > 0.0;
    if reforming > holding + BETTER_FORMATION || is_stalled {
        Plan::Reform(formation, turned.facing)
    } else {
        Plan::Hold
    }
}
