//! The commander's moves in attack.

use super::assessment::{AMBUSH, Assessment, GOOD_SHOT, line};
use super::worth::Placement;
use super::{Plan, Planner};
use crate::Morale;
use crate::battle::Battle;

impl Planner {
    /// The move of an unengaged unit.
    pub(super) fn command(&mut self, battle: &Battle, unit: usize) -> Plan {
        let stand = Placement::new(battle, unit);
        let Some(mut assessment) = Assessment::new(stand) else { return Plan::Hold };
        let Assessment { enemy, goal, shoots, is_patient: is_fresh, .. } = assessment;
        let is_spent = assessment.is_caster() && !shoots;
        // Impatience sends a unit into contact, which is for shooters and casters only when nobody else is left.
        let stays_back = (!is_fresh || is_spent)
            && (battle.is_screened(unit) || is_spent && assessment.is_enemy_advancing);
        assessment.is_patient |= stays_back;

        if assessment.could_attack() {
            self.reach.explore(battle, unit);
            if let Some((stop, facing)) = assessment.best_attack_hex(self.reach.stops()) {
                self.reach.path(&stop, &mut self.path);
                return Plan::March(facing);
            }
        }
        if is_fresh
            && !assessment.is_caster()
            && let Some(plan) = assessment.reform()
        {
            return plan;
        }
        if shoots && is_fresh && assessment.awaits_first_volley() {
            return assessment.wait();
        }
        if assessment.has_marks()
            && let Some(stop) = assessment.better_shooting_hex(self.reach.stops())
        {
            return self.march_to(battle, unit, &stop, goal);
        }
        if assessment.needs_refuge() {
            self.reach.explore(battle, unit);
            if let Some(stop) = assessment.refuge(self.reach.stops()) {
                return self.march_to(battle, unit, &stop, goal);
            }
        }
        let is_well_placed =
            assessment.shot > GOOD_SHOT || stand.fighter.morale == Morale::Disordered;
        // Standing still, it may be prepared by the time that the enemy arrives.
        let awaits_enemy = is_fresh
            && assessment.is_enemy_advancing
            && !battle.troops(enemy).is_shooter()
            && assessment.is_threatened(AMBUSH - 1);
        if assessment.is_patient && (is_well_placed || awaits_enemy || is_spent) {
            return assessment.wait();
        }
        self.advance(&assessment)
    }

    /// Towards the nearest enemy. A patient unit stops short of contact, and of the foot that it follows.
    fn advance(&mut self, assessment: &Assessment) -> Plan {
        let Assessment { stand: Placement { battle, unit, .. }, enemy, goal, .. } = *assessment;
        if let Err(looser) = self.plan_march(battle, unit, goal) {
            return Plan::Reform(looser, assessment.bearing());
        }
        if assessment.is_patient {
            let mut nearest = line(battle, unit, enemy).max(2);
            if assessment.is_caster() {
                let range = battle.troops(unit).reach(battle.units[unit].spells);
                nearest = nearest.max(range.min(battle.stride(enemy) + 2));
            }
            let is_rash = |hex: &mut _| {
                battle.setup.map.distance(*hex, goal) < nearest
                    || battle.is_engaged_at(*hex, battle.side(unit))
            };
            while self.path.pop_if(is_rash).is_some() {}
        }
        if self.path.is_empty() { assessment.wait() } else { self.march(battle, unit, goal) }
    }
}
