//! The way to an enemy, over as many rounds as it takes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::battle::Battle;
use crate::map::Hex;
use crate::{Direction, Pace};

/// A search gives up after this many hexes and heads for the nearest that it found.
const LONGEST_SEARCH: usize = 2000;
/// After looking past this many units, itself included, it joins the queue and heeds only the ground.
const LARGEST_CROWD: u32 = 6;
/// Friends move on, so they only count as this many steps of detour.
const FRIEND_IN_THE_WAY: u32 = 2;
/// A unit waits behind a friend who is fighting sooner than go this many steps further.
const WAITING: u32 = 10;
/// A unit looks all the way to a goal that is no more than this many hexes beyond its march.
const NEAR: u32 = 32;
/// Towards any other, it looks until it has gained this many hexes beyond its march.
const LOOKAHEAD: u32 = 8;

#[derive(Clone, Copy, Debug)]
struct Node {
    hex: Hex,
    cost: u32,
    before: usize,
}

/// A best-first search that leans towards its goal. It need not find the very cheapest way, so it stays
/// narrow on rough ground.
#[derive(Debug, Default)]
pub struct Route {
    nodes: Vec<Node>,
    /// The estimate in the high half, and the node in the low.
    open: BinaryHeap<Reverse<u64>>,
    is_seen: Vec<bool>,
}

impl Route {
    /// Writes into `path` the way for an unengaged unit towards `goal`, up to the first hex in which
    /// it would be engaged. Returns false if there is no such way at this pace.
    pub fn find(
        &mut self,
        battle: &Battle,
        unit: usize,
        pace: Pace,
        goal: Hex,
        path: &mut Vec<Hex>,
    ) -> bool {
        let (map, side) = (&battle.setup.map, battle.side(unit));
        let (start, step) = (battle.units[unit].hex, battle.clear_step(unit, pace));
        let costs = battle.costs(unit, pace);
        let (goal, points) = (map.spot(goal), battle.troops(unit).half_points);
        let beyond_march = map.spot(start).distance(goal).saturating_sub(points / step);
        let near_enough = if beyond_march > NEAR { beyond_march - LOOKAHEAD } else { 0 };
        self.is_seen.resize(map.span(), false);
        self.is_seen[start] = true;
        self.nodes.clear();
        self.nodes.push(Node { hex: start, cost: 0, before: 0 });
        self.open.clear();
        self.open.push(Reverse(0));
        let (mut nearest, mut is_found, mut crowd) = ((u32::MAX, 0), false, 0);
        while let Some(Reverse(key)) = self.open.pop() {
            let index = key as u32 as usize;
            let Node { hex, cost, .. } = self.nodes[index];
            let distance = map.spot(hex).distance(goal);
            nearest = nearest.min((distance, index));
            crowd += u32::from(battle.occupant(hex).is_some());
            if battle.is_engaged_at(hex, side) || distance <= near_enough {
                (nearest, is_found) = ((0, index), true);
                break;
            } else if self.nodes.len() > LONGEST_SEARCH {
                break;
            }
            for direction in Direction::from_side(side) {
                let next = map.step(hex, direction);
                let price = costs.of(hex, direction);
                let Some(price) =
                    price.filter(|_| !self.is_seen[next]).and_then(|it| battle.pay(unit, 0, 0, it))
                else {
                    continue;
                };
                // No unrouted enemy is next to `hex`, so whoever stands here will move on.
                let detour = match battle.occupant(next) {
                    None => 0,
                    Some(_) if crowd > LARGEST_CROWD => 0,
                    Some(_) if battle.is_engaged_at(next, side) => WAITING * step,
                    Some(_) => FRIEND_IN_THE_WAY * step,
                };
                let cost = cost + price + detour;
                let estimate = cost + map.spot(next).distance(goal) * step * 2;
                self.is_seen[next] = true;
                self.open.push(Reverse(u64::from(estimate) << 32 | self.nodes.len() as u64));
                self.nodes.push(Node { hex: next, cost, before: index });
            }
        }
        path.clear();
        let mut index = nearest.1;
        while index != 0 {
            path.push(self.nodes[index].hex);
            index = self.nodes[index].before;
        }
        path.reverse();
        for node in &self.nodes {
            self.is_seen[node.hex] = false;
        }
        // A search that was cut short has not shown that there is no way.
        is_found || !self.open.is_empty() && !path.is_empty()
    }
}

/// Whether other units and the edge of the map leave it no hex to step into.
pub fn is_hemmed_in(battle: &Battle, unit: usize) -> bool {
    let map = &battle.setup.map;
    let is_closed = |hex: Hex| battle.occupant(hex).is_some() || !map.ground(hex).is_on_map;
    map.neighbours(battle.units[unit].hex).into_iter().all(is_closed)
}

/// Cuts `path` down to what the unit can march this round.
pub fn this_round(battle: &Battle, unit: usize, path: &mut Vec<Hex>) {
    let (map, costs) = (&battle.setup.map, battle.costs(unit, battle.pace(unit)));
    let (mut from, mut spent) = (battle.units[unit].hex, 0);
    for (steps, &hex) in path.iter().enumerate() {
        let cost = map.direction(from, hex).and_then(|direction| costs.of(from, direction));
        match cost.and_then(|cost| battle.pay(unit, steps, spent, cost)) {
            Some(total) if battle.occupant(hex).is_none() => (from, spent) = (hex, total),
            _ => return path.truncate(steps),
        }
    }
}
