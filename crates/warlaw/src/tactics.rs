//! Who chooses a side's moves and orders when no user does.

mod commander;
mod orders;
mod plain;
mod route;
mod worth;

use route::Route;

use crate::battle::{Activation, Battle, Observer, Reach};
use crate::map::Hex;
use crate::{Orders, Pace, Phase, Terrain};

words! {
    /// How a side is led.
    #[derive(Default)]
    Tactics {
        /// Keeps a line, shoots, charges flanks, picks formations, and gives orders by expected value.
        #[default]
        Commander,
        /// Walks up to the nearest enemy and attacks it.
        Plain,
        /// Stands its ground and attacks what comes within reach.
        Hold,
    }
}

/// Plays by a tactic. It holds only scratch space, so its choices depend on nothing but the battle.
#[derive(Debug, Default)]
pub struct Planner {
    reach: Reach,
    route: Route,
    path: Vec<Hex>,
}

impl Planner {
    /// The move of the unrouted unit whose turn it is.
    pub fn activation(&mut self, battle: &Battle, tactics: Tactics) -> Activation<'_> {
        let unit = battle.mover();
        match tactics {
            Tactics::Commander => self.command(battle, unit),
            Tactics::Plain if !battle.is_engaged(unit) => self.walk_up(battle, unit),
            Tactics::Plain | Tactics::Hold => plain::stand(battle, unit),
        }
    }

    /// An unrouted unit's orders. They may depend on its friends' orders, never on the enemy's.
    pub fn orders(battle: &Battle, unit: usize, tactics: Tactics) -> Orders {
        if tactics == Tactics::Commander && !battle.setup.is_duel {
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
    /// The half points that a step on clear ground costs.
    fn clear_step(&self, pace: Pace) -> u32 {
        let cost = self.setup.rules.charts.terrain[Terrain::Clear].mp[pace].half_points();
        u32::from(cost.unwrap_or(2)).max(1)
    }

    /// The unrouted enemy of `side` nearest to a hex, and its distance.
    #[inline]
    fn nearest_enemy(&self, hex: Hex, side: usize) -> Option<(u32, usize)> {
        self.ranks(1 - side).nearest(self.setup.map.spot(hex))
    }
}
