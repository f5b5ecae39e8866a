//! What a unit may do, and the odds before it commits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Problem;
use warmath_core::ledger::{Ledger, Step};

use super::Referee;
use crate::battle::{Activation, Battle, Reach};
use crate::morale::chance_of_at_least;
use crate::odds::{Odds, Rolled};
use crate::tactics::Planner;
use crate::{Aspect, Direction, Formation, Mode, Move, Orders, Phase, Place, Tactics};

/// The odds of one attack, as if it were the only one on its target this round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttackOdds {
    pub attacker: usize,
    pub mode: Mode,
    pub target: usize,
    /// The side of the target that melee strikes.
    pub arc: Aspect,
    #[serde(flatten)]
    pub odds: Odds,
    /// Every modifier, and the chart cells. Only a [`Preview`] has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// What a unit may do in the movement phase. It may always hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LegalMoves {
    /// If so, it reaches its `stops` by disengaging, and otherwise by marching.
    pub is_engaged: bool,
    /// Of passing the roll to reform or disengage.
    pub maneuver_chance: f64,
    /// Those that it may reform into.
    pub formations: Vec<Formation>,
    /// Every other hex that it can end in.
    pub stops: Vec<Destination>,
    /// What it could attack if it holds.
    pub attacks: Vec<AttackOdds>,
}

/// A hex that a unit can get to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Destination {
    pub to: Place,
    /// The hexes on the way.
    pub via: Vec<Place>,
    /// In movement points.
    pub cost: f64,
    /// The one that it takes if none is given.
    pub facing: Direction,
    pub is_engaged: bool,
    pub is_charge: bool,
    /// What it could attack from there with that facing, if nobody else moves.
    pub attacks: Vec<AttackOdds>,
}

/// What a unit may be ordered to do from where it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LegalOrders {
    /// It may make one melee attack and one of the others.
    pub attacks: Vec<AttackOdds>,
    pub can_take_stance: bool,
    pub can_rage: bool,
    pub most_expertise: u8,
    pub most_power_attack: u8,
    /// What the commander would order. Nothing for a side under a tactic, whose orders are secret (L37).
    pub suggested: Orders,
}

/// The odds of a move and the orders that follow it, if nobody else moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    /// Of passing the move's maneuver roll, if it has one. The rest assumes that it does.
    pub maneuver_chance: Option<f64>,
    pub attacks: Vec<AttackOdds>,
    /// Every attack that it could be ordered to make after the move, as it would then face.
    pub possible: Vec<AttackOdds>,
    /// The attacks that enemies could make on the unit, each without orders of its own.
    pub replies: Vec<AttackOdds>,
}

impl Referee {
    /// The battle to try things on: in the round to come if between two, and with nobody's orders known.
    fn sandbox(&self, unit: usize) -> Result<Battle, Problem> {
        self.table.require_unfinished()?;
        let mut battle = self.table.battle.clone();
        battle.check_unit(unit)?;
        if !battle.units[unit].is_standing() {
            return Err(Problem::new(format!(
                "{} is routed or off the map, and takes no orders (L37)",
                battle.name(unit)
            )));
        }
        if battle.phase == Phase::Initiative {
            battle.begin_round(&mut ());
        }
        (0..battle.units.len()).for_each(|unit| battle.give_orders(unit, Orders::default()));
        Ok(battle)
    }

    fn movable_sandbox(&self, unit: usize) -> Result<Battle, Problem> {
        let battle = self.sandbox(unit)?;
        let name = battle.name(unit);
        match battle.phase {
            _ if battle.setup.is_duel => Err(Problem::new("nobody moves in a duel (L45)")),
            Phase::Movement if !battle.units[unit].round.has_acted => Ok(battle),
            _ => Err(Problem::new(format!("{name} has had its move this round (L33)"))),
        }
    }

    /// The moves of a unit that has yet to move this round, whether or not its turn has come.
    pub fn moves(&self, unit: usize) -> Result<LegalMoves, Problem> {
        let battle = self.movable_sandbox(unit)?;
        let is_engaged = battle.is_engaged(unit);
        let (mut reach, mut path) = (Reach::default(), Vec::new());
        reach.explore(&battle, unit);
        let stops = reach.stops().map(|stop| {
            reach.path(stop, &mut path);
            let facing = battle.natural_facing(unit, &path);
            let activation = if is_engaged { Activation::Disengage } else { Activation::March };
            let mut moved = battle.clone();
            moved.carry_out(unit, activation(&path, facing), true);
            Destination {
                to: battle.setup.map.place(stop.hex),
                via: path[..path.len() - 1]
                    .iter()
                    .map(|&hex| battle.setup.map.place(hex))
                    .collect(),
                cost: f64::from(stop.spent) / 2.0,
                facing,
                is_engaged: stop.is_engaged,
                is_charge: stop.is_charge,
                attacks: moved.possible_attacks(unit),
            }
        });
        Ok(LegalMoves {
            is_engaged,
            maneuver_chance: battle.maneuver_chance(unit),
            formations: Formation::ALL
                .iter()
                .copied()
                .filter(|&one| battle.troops(unit).can_form(one))
                .collect(),
            stops: stops.collect(),
            attacks: battle.possible_attacks(unit),
        })
    }

    /// The orders that a unit could be given if nobody moved again.
    pub fn orders(&self, unit: usize) -> Result<LegalOrders, Problem> {
        let battle = self.sandbox(unit)?;
        let (state, troops) = (&battle.units[unit], battle.troops(unit));
        let attacks = battle.possible_attacks(unit);
        let has = |mode| attacks.iter().any(|attack| attack.mode == mode);
        Ok(LegalOrders {
            can_take_stance: !state.round.has_moved,
            can_rage: has(Mode::Melee) && state.rages > 0,
            most_expertise: if has(Mode::Melee) || has(Mode::Missile) {
                troops.most_expertise
            } else {
                0
            },
            most_power_attack: if has(Mode::Melee) { troops.most_power_attack } else { 0 },
            suggested: match self.table.tactics[battle.side(unit)] {
                Some(_) => Orders::default(),
                None => Planner::orders(&battle, unit, Tactics::Commander),
            },
            attacks,
        })
    }

    /// The odds of `orders`, after a `step` if one is given. Nothing changes, and no die is rolled.
    pub fn preview(
        &self,
        unit: usize,
        step: Option<&Move>,
        orders: Orders,
    ) -> Result<Preview, Problem> {
        let mut battle =
            if step.is_some() { self.movable_sandbox(unit) } else { self.sandbox(unit) }?;
        let rolls = matches!(step, Some(Move::Reform { .. } | Move::Disengage { .. }));
        let maneuver_chance = rolls.then(|| battle.maneuver_chance(unit));
        if let Some(step) = step {
            battle.carry_out(unit, battle.check_move(unit, step, &mut Vec::new())?, true);
        }
        battle.check_orders(unit, &orders)?;
        let possible = battle.possible_attacks(unit);
        battle.give_orders(unit, orders);
        let explained = |attacker, attack| {
            let mut steps = Vec::new();
            let odds = battle.odds(attacker, attack, &mut steps);
            AttackOdds { steps, ..odds }
        };
        let replies = battle
            .standing(1 - battle.side(unit))
            .flat_map(|enemy| Mode::ALL.iter().map(move |&mode| (enemy, mode)));
        let replies =
            replies.filter(|&(enemy, mode)| battle.attack_problem(enemy, mode, unit).is_none());
        Ok(Preview {
            maneuver_chance,
            possible,
            attacks: orders.attacks().map(|attack| explained(unit, attack)).collect(),
            replies: replies.map(|(enemy, mode)| explained(enemy, (mode, unit))).collect(),
        })
    }
}

impl Battle {
    fn maneuver_chance(&self, unit: usize) -> f64 {
        chance_of_at_least(self.maneuver_needs(unit, &mut ()))
    }

    /// Each way of attacking that is open to a unit, with its target.
    pub(super) fn legal_attacks(&self, unit: usize) -> impl Iterator<Item = (Mode, usize)> {
        let enemies =
            self.army(1 - self.side(unit)).filter(move |_| self.units[unit].is_standing());
        enemies
            .flat_map(|enemy| Mode::ALL.iter().map(move |&mode| (mode, enemy)))
            .filter(move |&(mode, enemy)| self.attack_problem(unit, mode, enemy).is_none())
    }

    fn possible_attacks(&self, unit: usize) -> Vec<AttackOdds> {
        self.legal_attacks(unit).map(|attack| self.odds(unit, attack, &mut ())).collect()
    }

    fn odds(
        &self,
        attacker: usize,
        (mode, target): (Mode, usize),
        ledger: &mut impl Ledger,
    ) -> AttackOdds {
        let ([unit, defender], situation) = self.combatants(attacker, mode, target);
        let rules = &self.setup.rules;
        let pressure = self.morale_factors(target).with_attacker(situation.crossings.morale(rules));
        let odds =
            Odds::new(rules, [&unit, &defender], &situation, pressure, &Rolled::default(), ledger);
        AttackOdds { attacker, mode, target, arc: situation.aspect, odds, steps: Vec::new() }
    }
}
