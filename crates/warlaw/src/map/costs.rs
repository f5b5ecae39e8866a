//! What each step costs (L17, L34, L46, L51).

use std::sync::OnceLock;

use enum_map::{Enum, EnumMap};

use super::{Direction, Hex, Map};
use crate::settings::Rules;
use crate::{Barrier, Crossing, Pace, Terrain};

/// How a unit gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Travel {
    Foot,
    Horse,
    Wing,
}

/// The half points that a flier pays for any hex.
pub const FLOWN_STEP: u8 = 2;
const FORBIDDEN: u8 = u8::MAX;

/// Each is worked out when it is first needed.
pub(super) type CostTables = EnumMap<Travel, EnumMap<Pace, OnceLock<Vec<[u8; 6]>>>>;

/// The cost of every step, for one way of moving.
#[derive(Clone, Copy)]
pub struct Costs<'a>(&'a [[u8; 6]]);

impl Costs<'_> {
    /// In half points, or `None` if the step is forbidden or leaves the map.
    #[inline]
    pub fn of(self, from: Hex, direction: Direction) -> Option<u32> {
        let cost = self.0[from][direction as usize];
        (cost != FORBIDDEN).then_some(cost.into())
    }
}

impl Map {
    /// `rules` are those of the last [`Map::survey`].
    #[inline]
    pub fn costs(&self, rules: &Rules, travel: Travel, pace: Pace) -> Costs<'_> {
        let travel =
            if travel == Travel::Horse && !self.bars_horses { Travel::Foot } else { travel };
        Costs(self.costs[travel][pace].get_or_init(|| {
            let costs_from = |hex| {
                std::array::from_fn(|side| {
                    self.charted_cost(rules, hex, Direction::ALL[side], travel, pace)
                        .unwrap_or(FORBIDDEN)
                })
            };
            (0..self.span()).map(costs_from).collect()
        }))
    }

    fn charted_cost(
        &self,
        rules: &Rules,
        from: Hex,
        direction: Direction,
        travel: Travel,
        pace: Pace,
    ) -> Option<u8> {
        let here = Some(self.ground(from)).filter(|here| here.is_on_map)?;
        let there =
            Some(self.ground(self.step(from, direction))).filter(|there| there.is_on_map)?;
        let climbs_out = self.barrier_of(from, direction) == Some(Barrier::Wall);
        let climbs = climbs_out || self.barrier_against(from, direction) == Some(Barrier::Wall);
        match travel {
            Travel::Wing => return Some(FLOWN_STEP),
            Travel::Horse if climbs || there.terrain == Terrain::Tower => return None,
            _ => {}
        }
        let charts = &rules.charts;
        let is_road = here.road && there.road;
        let is_bridged = is_road && rules.settings.roads_bridge_water;
        let is_water = |it| matches!(it, Crossing::Stream | Crossing::River | Crossing::Coast);
        let entry = if is_road { &charts.road.mp } else { &charts.terrain[there.terrain].mp };
        let crossings = self.crossings(from, direction).iter();
        crossings
            .filter(|&crossing| !(is_bridged && is_water(crossing)))
            .chain(climbs_out.then_some(Crossing::Wall))
            .try_fold(entry[pace].half_points()?, |cost, crossing| {
                let more = charts.crossings[crossing].mp[pace].half_points()?;
                Some(cost.saturating_add(more).min(FORBIDDEN - 1))
            })
    }
}
