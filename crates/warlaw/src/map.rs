//! The hex map (L28): its ground, what a step costs and what can be seen.

mod deployment;
mod field;
mod geometry;

pub use deployment::{UnplacedUnit, deploy};
use enum_map::EnumMap;
pub use field::{Field, GroundView, MapView, WaterView};
pub use geometry::{Coordinates, Direction, Hex, Place};
use warmath_core::Problem;

use crate::attack::Crossings;
use crate::settings::Rules;
use crate::{Crossing, Pace, Terrain, Water};

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub terrain: Terrain,
    pub height: u8,
    pub road: bool,
    water: [Option<Water>; 6],
    pub is_on_map: bool,
    spot: Coordinates,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub columns: u32,
    pub rows: u32,
    stride: usize,
    grounds: Vec<Ground>,
    /// In half points, for each hex and each direction out of it.
    costs: EnumMap<Pace, Vec<[u8; 6]>>,
    /// Empty if nothing blocks sight.
    blocks_sight: Vec<bool>,
}

impl Map {
    const FORBIDDEN: u8 = u8::MAX;

    /// Level, clear ground. [`Map::compute_costs`] must follow this and any change.
    pub fn open(columns: u32, rows: u32) -> Self {
        let stride = columns as usize + 2;
        let (terrain, water) = (Terrain::Clear, [None; 6]);
        let spot = Coordinates::default();
        let unused = Ground { terrain, height: 0, road: false, water, is_on_map: false, spot };
        let grounds = vec![unused; stride * (rows as usize + 3)];
        let mut map = Self {
            columns,
            rows,
            stride,
            grounds,
            costs: EnumMap::default(),
            blocks_sight: Vec::new(),
        };
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |it| (it, row))) {
            let spot = Coordinates { row: row as i16, across: (2 * column + row % 2) as i16 };
            let hex = map.index(Place(column, row));
            map.grounds[hex] = Ground { is_on_map: true, spot, ..unused };
        }
        map
    }

    /// Works out the cost of every step, and what blocks sight.
    pub fn compute_costs(&mut self, rules: &Rules) {
        self.costs = EnumMap::from_fn(|pace| {
            let costs_from = |hex| {
                std::array::from_fn(|side| {
                    self.charted_cost(rules, hex, Direction::ALL[side], pace)
                        .unwrap_or(Self::FORBIDDEN)
                })
            };
            (0..self.grounds.len()).map(costs_from).collect()
        });
        let blocks = |ground: &Ground| {
            ground.is_on_map && rules.settings.sight_blockers.contains(&ground.terrain)
        };
        self.blocks_sight = self.grounds.iter().map(blocks).collect();
        if !self.blocks_sight.contains(&true) {
            self.blocks_sight.clear();
        }
    }

    /// L17 and L34.
    fn charted_cost(
        &self,
        rules: &Rules,
        from: Hex,
        direction: Direction,
        pace: Pace,
    ) -> Option<u8> {
        let here = Some(&self.grounds[from]).filter(|here| here.is_on_map)?;
        let there =
            Some(self.ground(self.step(from, direction))).filter(|there| there.is_on_map)?;
        let charts = &rules.charts;
        let is_road = here.road && there.road;
        let is_bridged = is_road && rules.settings.roads_bridge_water;
        let entry = if is_road { &charts.road.mp } else { &charts.terrain[there.terrain].mp };
        self.crossings(from, direction)
            .iter()
            .filter(|&crossing| crossing == Crossing::UpSlope || !is_bridged)
            .try_fold(entry[pace].half_points()?, |cost, crossing| {
                Some(cost + charts.crossings[crossing].mp[pace].half_points()?)
            })
    }

    /// The cost of a step in half points, or `None` if it is forbidden or leaves the map.
    #[inline]
    pub fn cost(&self, from: Hex, direction: Direction, pace: Pace) -> Option<u32> {
        let cost = self.costs[pace][from][direction as usize];
        (cost != Self::FORBIDDEN).then_some(cost.into())
    }

    /// How many indices there are.
    pub fn span(&self) -> usize {
        self.grounds.len()
    }

    /// Row by row.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        (0..self.span()).filter(|&hex| self.grounds[hex].is_on_map)
    }

    /// The hex with the least `cost`, whose first part is never below the hex's distance from `centre`.
    pub fn cheapest_near<T: Ord>(
        &self,
        centre: Hex,
        cost: impl Fn(Hex) -> Option<(u32, T)>,
    ) -> Option<Hex> {
        let (Place(column, row), mut radius) = (self.place(centre), 0);
        loop {
            let span = |at: u32, end: u32| at.saturating_sub(radius)..end.min(at + radius + 1);
            let square = span(row, self.rows).flat_map(|row| {
                span(column, self.columns).map(move |column| self.index(Place(column, row)))
            });
            match square.filter_map(|hex| Some((cost(hex)?, hex))).min() {
                Some(((cost, _), hex)) if cost <= radius => return Some(hex),
                Some(((cost, _), _)) => radius = cost,
                None if radius >= self.rows.max(self.columns) => return None,
                None => radius = 2 * radius + 1,
            }
        }
    }

    #[inline]
    fn index(&self, Place(column, row): Place) -> Hex {
        (row as usize + 1) * self.stride + column as usize + 1 - row as usize / 2
    }

    pub fn hex(&self, place: Place) -> Result<Hex, Problem> {
        if place.0 < self.columns && place.1 < self.rows {
            return Ok(self.index(place));
        }
        let last = Place(self.columns - 1, self.rows - 1);
        Err(Problem::new(format!("{place} is off the map (L28)"))
            .help(format!("a hex is [column, row], from [0, 0] to {last}")))
    }

    #[inline]
    pub fn place(&self, hex: Hex) -> Place {
        let Coordinates { row, across } = self.spot(hex);
        Place(across as u32 / 2, row as u32)
    }

    #[inline]
    pub fn spot(&self, hex: Hex) -> Coordinates {
        self.grounds[hex].spot
    }

    #[inline]
    pub fn ground(&self, hex: Hex) -> &Ground {
        &self.grounds[hex]
    }

    pub fn ground_mut(&mut self, hex: Hex) -> &mut Ground {
        &mut self.grounds[hex]
    }

    /// Puts water on the side that two hexes share, or takes it away.
    pub fn set_water(&mut self, hex: Hex, side: Direction, water: Option<Water>) {
        let other = self.step(hex, side);
        self.grounds[hex].water[side as usize] = water;
        self.grounds[other].water[side.turned(3) as usize] = water;
    }

    #[inline]
    pub fn step(&self, from: Hex, direction: Direction) -> Hex {
        self.neighbours(from)[direction as usize]
    }

    /// In the order of [`Direction::ALL`].
    #[inline]
    pub fn neighbours(&self, hex: Hex) -> [Hex; 6] {
        let (above, below) = (hex - self.stride, hex + self.stride);
        [hex + 1, above + 1, above, hex - 1, below - 1, below]
    }

    /// The direction of `to`, if it is a neighbour.
    #[inline]
    pub fn direction(&self, from: Hex, to: Hex) -> Option<Direction> {
        Direction::ALL.iter().copied().find(|&direction| self.step(from, direction) == to)
    }

    /// In axial coordinates.
    #[inline]
    fn offset(&self, from: Hex, to: Hex) -> (i32, i32) {
        let (from, to) = (self.spot(from), self.spot(to));
        let rows = to.row - from.row;
        (((to.across - from.across - rows) / 2).into(), rows.into())
    }

    #[inline]
    pub fn distance(&self, from: Hex, to: Hex) -> u32 {
        self.spot(from).distance(self.spot(to))
    }

    /// The direction that points most nearly at `to`, as `side` would choose it.
    pub fn bearing(&self, from: Hex, to: Hex, side: usize) -> Direction {
        let (q, r) = self.offset(from, to);
        let along = [2 * q + r, q - r, -q - 2 * r];
        let best = Direction::from_side(side).into_iter().min_by_key(|&direction| {
            if direction < Direction::West {
                -along[direction as usize]
            } else {
                along[direction as usize - 3]
            }
        });
        best.expect("there are six directions")
    }

    /// What a step or a melee attack passes (L28).
    #[inline]
    pub fn crossings(&self, from: Hex, direction: Direction) -> Crossings {
        let water = self.grounds[from].water[direction as usize].map(Crossing::from);
        water.into_iter().chain(self.slope(from, self.step(from, direction))).collect()
    }

    /// The only crossing that a ranged attack can have (L28).
    #[inline]
    pub fn slope(&self, from: Hex, to: Hex) -> Option<Crossing> {
        (self.grounds[to].height > self.grounds[from].height).then_some(Crossing::UpSlope)
    }

    /// L38.
    pub fn is_in_sight(&self, from: Hex, to: Hex) -> bool {
        if self.blocks_sight.is_empty() {
            return true;
        }
        let (q, r) = self.offset(from, to);
        let distance = self.distance(from, to) as i32;
        // A point on a border rounds to one hex with halves up and to the other with halves down.
        let round =
            |part: i32, up: bool| (2 * part + distance - i32::from(!up)).div_euclid(2 * distance);
        !(1..distance).any(|point| {
            [true, false].into_iter().all(|up| {
                let (q, r) = (round(q * point, up), round(r * point, !up));
                self.blocks_sight[(from as i32 + r * self.stride as i32 + q) as Hex]
            })
        })
    }
}
