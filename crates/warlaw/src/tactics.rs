//! Who chooses a side's moves and orders when no user does.

mod assessment;
mod commander;
mod defend;
mod formations;
mod objective;
mod orders;
mod plain;
mod route;
mod worth;

use route::Route;

use crate::battle::{Activation, Battle, Observer, Reach};
use crate::map::{FLOWN_STEP, Hex};
use crate::troops::Role;
use crate::{Direction, Formation, Orders, Pace, Phase, Terrain};

words! {
    /// How a side is led.
    #[derive(Default)]
    Tactics {
        /// Keeps a line, shoots, charges flanks, picks formations, and gives orders by expected value.
        /// It defends an objective, or ground that is clearly better than the enemy's.
        #[default]
        Commander,
        /// Keeps its ground and mans its walls, with the commander's orders.
        Defend,
        /// Walks up to the nearest enemy and attacks it.
        Plain,
        /// Stands its ground and attacks what comes within reach.
        Hold,
    }
}

impl Tactics {
    /// Whether it chooses stance, Expertise and Power Attack, or keeps each unit's standing orders.
    pub(crate) fn gives_own_orders(self) -> bool {
        matches!(self, Self::Commander | Self::Defend)
    }
}

/// Plays by a tactic. It holds only scratch space, so its choices depend on nothing but the battle.
#[derive(Debug, Default)]
pub struct Planner {
    reach: Reach,
    route: Route,
    path: Vec<Hex>,
}

/// An [`Activation`] whose path is the planner's.
#[derive(Clone, Copy)]
enum Plan {
    Hold,
    Turn(Direction),
    March(Direction),
    Reform(Formation, Direction),
}

impl Planner {
    /// The move of the unrouted unit whose turn it is.
    pub fn activation(&mut self, battle: &Battle, tactics: Tactics) -> Activation<'_> {
        let unit = battle.mover();
        let defends = tactics == Tactics::Defend || battle.setup.defends[battle.side(unit)];
        let plan = match (tactics, battle.is_engaged(unit)) {
            (Tactics::Hold, _) | (Tactics::Plain, true) => plain::stand(battle, unit),
            (_, true) => formations::in_melee(battle, unit),
            (Tactics::Plain, _) => {
                self.seize(battle, unit).unwrap_or_else(|| self.walk_up(battle, unit))
            }
            _ if defends => self.defend(battle, unit),
            _ => self.seize(battle, unit).unwrap_or_else(|| self.command(battle, unit)),
        };
        match plan {
            Plan::Hold => Activation::Hold,
            Plan::Turn(facing) => Activation::March(&[], facing),
            Plan::March(facing) => Activation::March(&self.path, facing),
            Plan::Reform(formation, facing) => Activation::Reform(formation, facing),
        }
    }

    /// An unrouted unit's orders. They may depend on its friends' orders, never on the enemy's.
    pub fn orders(battle: &Battle, unit: usize, tactics: Tactics) -> Orders {
        if tactics.gives_own_orders() && !battle.setup.is_duel {
            orders::best(battle, unit)
        } else {
            plain::orders(battle, unit)
        }
    }

    /// Takes the battle one step on, with each side under the scenario's tactics.
    #[inline]
    pub fn play_step(&mut self, battle: &mut Battle, observer: &mut impl Observer) {
        let tactics = battle.setup.tactics;
        match battle.phase {
            Phase::Initiative => battle.begin_round(observer),
            Phase::Movement if battle.units[battle.mover()].is_standing() => {
                let activation = self.activation(battle, tactics[battle.side(battle.mover())]);
                battle.activate(activation, observer);
            }
            Phase::Movement => battle.flee(&mut self.path, observer),
            Phase::Orders => {
                for unit in 0..battle.units.len() {
                    if battle.units[unit].is_standing() {
                        let orders = Self::orders(battle, unit, tactics[battle.side(unit)]);
                        battle.give_orders(unit, orders);
                    }
                }
                battle.reveal(observer);
            }
            Phase::Combat => battle.fight_next(observer),
            Phase::Morale => battle.end_round(observer),
            Phase::Over(_) => {}
        }
    }
}

impl Battle {
    /// The half points that a step on clear ground costs a unit.
    fn clear_step(&self, unit: usize, pace: Pace) -> u32 {
        let cost = self.setup.rules.charts.terrain[Terrain::Clear].mp[pace].half_points();
        u32::from(if self.troops(unit).unit.flies { FLOWN_STEP } else { cost.unwrap_or(2) }).max(1)
    }

    /// The hexes that a unit covers in a round on clear ground.
    fn stride(&self, unit: usize) -> u32 {
        (self.troops(unit).half_points / self.clear_step(unit, self.pace(unit))).max(1)
    }

    /// Whether a friend of the unit stands who belongs in front of it.
    fn is_screened(&self, unit: usize) -> bool {
        let role = self.troops(unit).role;
        role > Role::Fighter && self.standing(self.side(unit)).any(|it| self.troops(it).role < role)
    }

    /// The unrouted enemy of `side` nearest to a hex, and its distance.
    #[inline]
    fn nearest_enemy(&self, hex: Hex, side: usize) -> Option<(u32, usize)> {
        self.ranks(1 - side).nearest(self.setup.map.spot(hex))
    }
}
