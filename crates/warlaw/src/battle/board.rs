//! Who stands where, kept so that a question about a neighbourhood costs the same in any size of battle.

use super::{Battle, Slot, Status};
use crate::map::{Coordinates, Hex, Map};
use crate::{Direction, Morale};

#[derive(Clone, Debug, Default)]
pub struct Board {
    /// By hex.
    cells: Vec<Cell>,
    /// By side.
    standing: [UnitsByRow; 2],
    routed: [UnitsByRow; 2],
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    occupant: Slot,
    /// By side: its unrouted units next to this hex.
    neighbours: [u8; 2],
}

/// Some units in reading order, so that those of one row lie together.
#[derive(Clone, Debug, Default)]
pub struct UnitsByRow(Vec<(Coordinates, u16)>);

impl UnitsByRow {
    fn position(&self, spot: Coordinates) -> usize {
        self.0.partition_point(|&(other, _)| other < spot)
    }

    /// Each row that holds a unit, with how far it is from `centre`, the nearest first.
    #[inline]
    fn outwards(&self, centre: Coordinates) -> impl Iterator<Item = (u32, &[(Coordinates, u16)])> {
        let (mut above, mut below) =
            self.0.split_at(self.0.partition_point(|(spot, _)| spot.row < centre.row));
        std::iter::from_fn(move || {
            let gap = |&(spot, _): &(Coordinates, u16)| u32::from(spot.row.abs_diff(centre.row));
            let [up, down] = [above.last(), below.first()].map(|end| end.map_or(u32::MAX, gap));
            if up < down {
                let start = above.partition_point(|unit| gap(unit) > up);
                Some((up, above.split_off(start..)?))
            } else {
                let end = below.partition_point(|unit| gap(unit) == down);
                Some((down, below.split_off(..end).filter(|rank| !rank.is_empty())?))
            }
        })
    }

    /// The distance and index of each unit no more than `radius` hexes away, in no useful order.
    #[inline]
    pub fn within(&self, centre: Coordinates, radius: u32) -> impl Iterator<Item = (u32, usize)> {
        let ranks = self.outwards(centre).take_while(move |&(rows, _)| rows <= radius);
        ranks.flat_map(move |(rows, rank)| {
            let width = (2 * radius - rows) as i16;
            let start = rank.partition_point(|(spot, _)| spot.across < centre.across - width);
            let near =
                rank[start..].iter().take_while(move |(it, _)| it.across <= centre.across + width);
            near.map(move |&(spot, unit)| (centre.distance(spot), unit.into()))
        })
    }

    /// The distance and index of the nearest unit. Ties go by the straight line, then to the first.
    pub fn nearest(&self, centre: Coordinates) -> Option<(u32, usize)> {
        let mut best = (u32::MAX, 0, 0);
        for (rows, rank) in self.outwards(centre) {
            if rows > best.0 {
                break;
            }
            let right = rank.partition_point(|(spot, _)| spot.across < centre.across);
            for &(spot, unit) in rank[right.saturating_sub(1)..].iter().take(2) {
                best = best.min((centre.distance(spot), centre.straight_line(spot), unit));
            }
        }
        (!self.0.is_empty()).then_some((best.0, best.2.into()))
    }
}

impl Board {
    fn ranks(&mut self, side: usize, morale: Morale) -> &mut UnitsByRow {
        if morale == Morale::Routed { &mut self.routed[side] } else { &mut self.standing[side] }
    }

    #[inline]
    fn count_neighbour(&mut self, map: &Map, hex: Hex, side: usize, change: i8) {
        for next in map.neighbours(hex) {
            let count = &mut self.cells[next].neighbours[side];
            *count = count.wrapping_add_signed(change);
        }
    }
}

impl Battle {
    /// Brings the board into step with the units.
    pub fn rebuild_board(&mut self) {
        let Board { cells, standing, routed } = &mut self.board;
        cells.clear();
        cells.resize(self.setup.map.span(), Cell::default());
        standing.iter_mut().chain(routed).for_each(|ranks| ranks.0.clear());
        for unit in 0..self.units.len() {
            if self.units[unit].status == Status::Present {
                self.put_on_board(unit);
            }
        }
    }

    /// Puts a unit on the board, at its hex.
    pub(super) fn put_on_board(&mut self, unit: usize) {
        let (side, state, map) = (self.side(unit), &self.units[unit], &self.setup.map);
        let (ranks, spot) = (self.board.ranks(side, state.morale), map.spot(state.hex));
        ranks.0.insert(ranks.position(spot), (spot, unit as u16));
        self.board.cells[state.hex].occupant = Slot::of(unit);
        self.board.count_neighbour(map, state.hex, side, state.is_standing().into());
    }

    /// Takes a unit off the board. It must be off while its hex changes, or it routs or rallies.
    pub(super) fn take_off_board(&mut self, unit: usize) {
        let (side, state, map) = (self.side(unit), &self.units[unit], &self.setup.map);
        let ranks = self.board.ranks(side, state.morale);
        ranks.0.remove(ranks.position(map.spot(state.hex)));
        self.board.cells[state.hex].occupant = Slot::default();
        self.board.count_neighbour(map, state.hex, side, -i8::from(state.is_standing()));
    }

    #[inline]
    pub fn occupant(&self, hex: Hex) -> Option<usize> {
        self.board.cells[hex].occupant.get()
    }

    /// A side's unrouted units.
    #[inline]
    pub fn ranks(&self, side: usize) -> &UnitsByRow {
        &self.board.standing[side]
    }

    /// A side's routed units that are still on the map.
    #[inline]
    pub fn routed_units(&self, side: usize) -> &UnitsByRow {
        &self.board.routed[side]
    }

    /// The enemies of `side` next to a hex, routed or not.
    #[inline]
    pub fn enemies_around(
        &self,
        hex: Hex,
        side: usize,
    ) -> impl Iterator<Item = (Direction, usize)> {
        Direction::from_side(side).into_iter().filter_map(move |direction| {
            let other = self.occupant(self.setup.map.step(hex, direction))?;
            (self.side(other) != side).then_some((direction, other))
        })
    }

    /// The unrouted enemies of `side` next to a hex, but for those outside a wall or gate that shelters it (L46).
    #[inline]
    pub fn pinned_by(&self, hex: Hex, side: usize) -> impl Iterator<Item = (Direction, usize)> {
        self.enemies_around(hex, side).filter(move |&(direction, enemy)| {
            self.units[enemy].is_standing() && self.setup.map.barrier_of(hex, direction).is_none()
        })
    }

    /// Whether a unit of `side` in a hex would count as engaged for its own shooting (L38, L46).
    #[inline]
    pub fn is_pinned_at(&self, hex: Hex, side: usize) -> bool {
        self.is_engaged_at(hex, side) && self.pinned_by(hex, side).next().is_some()
    }

    /// Whether a unit is engaged with an enemy that no wall or gate parts from it (L38, L46).
    #[inline]
    pub fn is_in_melee(&self, unit: usize) -> bool {
        let (map, hex) = (&self.setup.map, self.units[unit].hex);
        let is_close = |(direction, _)| !map.is_parted(hex, direction);
        self.is_engaged(unit)
            && (!map.has_barriers || self.pinned_by(hex, self.side(unit)).any(is_close))
    }

    /// How many unrouted enemies of `side` are next to a hex.
    #[inline]
    pub fn threats_at(&self, hex: Hex, side: usize) -> u32 {
        self.board.cells[hex].neighbours[1 - side].into()
    }

    /// Whether a unit of `side` would be engaged in a hex (L30).
    #[inline]
    pub fn is_engaged_at(&self, hex: Hex, side: usize) -> bool {
        self.threats_at(hex, side) > 0
    }

    #[inline]
    pub fn is_engaged(&self, unit: usize) -> bool {
        self.is_engaged_at(self.units[unit].hex, self.side(unit))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;
    use warmath_core::BattleId;

    use super::*;
    use crate::Phase;
    use crate::setup::Setup;
    use crate::tactics::Planner;

    #[test]
    fn the_board_agrees_with_a_look_at_every_unit_all_through_a_battle() {
        let side = json!({ "army": "12 levies, 6 archers, 5 lancers" });
        let document = json!({ "field": { "rank": 7, "spacing": 1 }, "sides": [side, side] });
        let setup = Arc::new(Setup::new(&document).unwrap());
        let (map, mut planner) = (&setup.map, Planner::default());
        let mut battle = Battle::new(setup.clone(), BattleId { seed: 1, index: 0 });
        while !matches!(battle.phase, Phase::Over(_)) {
            planner.play_step(&mut battle, &mut ());
            for (hex, side) in map.hexes().zip([0, 1].into_iter().cycle()) {
                if battle.phase != Phase::Initiative {
                    break;
                }
                let (spot, radius) = (map.spot(hex), hex as u32 % 9);
                let is_near = |&(hexes, _): &(u32, usize)| hexes <= radius;
                let [standing, routed] = [true, false].map(|is_standing| {
                    let units = battle.army(side).map(|unit| (unit, &battle.units[unit]));
                    let units = units.filter(|(_, it)| {
                        it.status == Status::Present && it.is_standing() == is_standing
                    });
                    units.map(|(unit, it)| (map.distance(hex, it.hex), unit)).collect::<Vec<_>>()
                });
                let next_to = standing.iter().filter(|(hexes, _)| *hexes == 1).count();
                assert_eq!(battle.threats_at(hex, 1 - side) as usize, next_to);
                for (ranks, all) in
                    [(battle.ranks(side), standing), (battle.routed_units(side), routed)]
                {
                    let mut found: Vec<_> = ranks.within(spot, radius).collect();
                    found.sort_by_key(|&(_, unit)| unit);
                    assert_eq!(found, all.iter().copied().filter(is_near).collect::<Vec<_>>());
                    let nearest = all.into_iter().min_by_key(|&(hexes, unit)| {
                        (hexes, spot.straight_line(map.spot(battle.units[unit].hex)))
                    });
                    assert_eq!(ranks.nearest(spot), nearest);
                }
            }
        }
    }
}
