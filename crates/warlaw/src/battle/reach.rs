//! Everywhere that a unit can get to in one march.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Battle;
use crate::Direction;
use crate::map::Hex;

/// The end of one way to a hex.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub hex: Hex,
    /// In half points.
    pub spent: u32,
    pub steps: usize,
    pub is_engaged: bool,
    pub is_charge: bool,
    before: usize,
    is_best: bool,
}

/// A search by cost. It keeps the cheapest way to each hex for each number of steps short of a charge,
/// since a longer way round may make one.
#[derive(Debug, Default)]
pub struct Reach {
    stops: Vec<Stop>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// By hex: a bit for each number of steps with which it has been reached.
    reached: Vec<u8>,
}

impl Reach {
    /// An engaged unit's stops are those of disengaging.
    pub fn explore(&mut self, battle: &Battle, unit: usize) {
        let (map, side) = (&battle.setup.map, battle.side(unit));
        let is_disengaging = battle.is_engaged(unit);
        let costs = battle.costs(unit, battle.march_pace(unit, is_disengaging));
        let charge_steps = battle.setup.rules.settings.charge_min_hexes as usize;
        let can_charge = !is_disengaging && battle.makes_charge(unit, charge_steps);
        let bit = |steps: usize| if can_charge { 1 << steps.min(charge_steps) } else { 1 };
        self.reached.resize(map.span(), 0);
        let hex = battle.units[unit].hex;
        let start = Stop {
            hex,
            spent: 0,
            steps: 0,
            is_engaged: false,
            is_charge: false,
            before: 0,
            is_best: false,
        };
        self.stops.clear();
        self.stops.push(start);
        self.open.push(Reverse((0, 0)));
        while let Some(Reverse((_, index))) = self.open.pop() {
            let index = index as usize;
            let Stop { hex, spent, steps, .. } = self.stops[index];
            let known = self.reached[hex];
            if known & bit(steps) != 0 {
                continue;
            }
            self.reached[hex] |= bit(steps);
            let is_engaged = steps > 0 && battle.is_engaged_at(hex, side);
            if is_engaged && is_disengaging {
                continue;
            }
            let is_charge = is_engaged && can_charge && steps >= charge_steps;
            if is_charge && known != 0 {
                self.stops
                    .iter_mut()
                    .filter(|stop| stop.hex == hex)
                    .for_each(|stop| stop.is_best = false);
            }
            let is_best = steps > 0 && (known == 0 || is_charge);
            self.stops[index] = Stop { is_engaged, is_charge, is_best, ..self.stops[index] };
            if is_engaged {
                continue;
            }
            for direction in Direction::from_side(side) {
                let next = map.step(hex, direction);
                if let Some(cost) = costs.of(hex, direction)
                    && let Some(spent) = battle.pay(unit, steps, spent, cost)
                    && self.reached[next] & bit(steps + 1) == 0
                    && battle.occupant(next).is_none()
                {
                    self.open.push(Reverse((spent, self.stops.len() as u32)));
                    self.stops.push(Stop {
                        hex: next,
                        spent,
                        steps: steps + 1,
                        before: index,
                        ..start
                    });
                }
            }
        }
        for stop in &self.stops {
            self.reached[stop.hex] = 0;
        }
    }

    /// One for each other hex that the unit can end in: a charge if there is one, else the cheapest.
    pub fn stops(&self) -> impl Iterator<Item = &Stop> {
        self.stops.iter().filter(|stop| stop.is_best)
    }

    /// Each step on the way to `stop`, as the hex left and the hex entered, from last to first.
    pub fn steps<'a>(&'a self, stop: &'a Stop) -> impl Iterator<Item = (Hex, Hex)> {
        let back = std::iter::successors(Some(stop), |stop| Some(&self.stops[stop.before]));
        back.take(stop.steps).map(|stop| (self.stops[stop.before].hex, stop.hex))
    }

    /// Writes the hexes entered on the way to `stop`.
    pub fn path(&self, stop: &Stop, path: &mut Vec<Hex>) {
        path.clear();
        path.extend(self.steps(stop).map(|(_, hex)| hex));
        path.reverse();
    }
}
