//! The hex map (L28): its ground, what a step costs and what can be seen.

mod borders;
mod costs;
mod deployment;
mod field;
mod geometry;

use costs::CostTables;
pub use costs::{Costs, FLOWN_STEP, Travel};
pub use deployment::{UnplacedUnit, deploy};
pub use field::{BarrierView, Field, GroundView, MapView, WaterView};
pub use geometry::{Coordinates, Direction, Hex, Place};
use warmath_core::Problem;

use crate::attack::Crossings;
use crate::settings::Rules;
use crate::{Barrier, Crossing, Terrain, Water};

#[derive(Clone, Copy, Debug)]
pub struct Ground {
    pub terrain: Terrain,
    pub height: u8,
    pub road: bool,
    water: [Option<Water>; 6],
    /// Those that shelter this hex.
    barriers: [Option<Barrier>; 6],
    pub is_on_map: bool,
    spot: Coordinates,
}

impl Ground {
    /// It lies just inside a wall or a gate.
    #[inline]
    pub fn is_at_wall(&self) -> bool {
        self.barriers != [None; 6]
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub columns: u32,
    pub rows: u32,
    stride: usize,
    grounds: Vec<Ground>,
    costs: CostTables,
    pub has_barriers: bool,
    /// It has a wall, a gate or a tower.
    bars_horses: bool,
    /// Empty if nothing blocks sight.
    blocks_sight: Vec<bool>,
}

impl Map {
    /// Level, clear ground. [`Map::survey`] must follow this and any change.
    pub fn open(columns: u32, rows: u32) -> Self {
        let stride = columns as usize + 2;
        let (terrain, water, barriers) = (Terrain::Clear, [None; 6], [None; 6]);
        let spot = Coordinates::default();
        let unused =
            Ground { terrain, height: 0, road: false, water, barriers, is_on_map: false, spot };
        let grounds = vec![unused; stride * (rows as usize + 3)];
        let mut map = Self {
            columns,
            rows,
            stride,
            grounds,
            costs: CostTables::default(),
            has_barriers: false,
            bars_horses: false,
            blocks_sight: Vec::new(),
        };
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |it| (it, row))) {
            let spot = Coordinates { row: row as i16, across: (2 * column + row % 2) as i16 };
            let hex = map.index(Place(column, row));
            map.grounds[hex] = Ground { is_on_map: true, spot, ..unused };
        }
        map
    }

    /// Works out what blocks sight and steps.
    pub fn survey(&mut self, rules: &Rules) {
        self.costs = CostTables::default();
        self.has_barriers = self.grounds.iter().any(Ground::is_at_wall);
        self.bars_horses =
            self.has_barriers || self.grounds.iter().any(|it| it.terrain == Terrain::Tower);
        let blocks = |ground: &Ground| {
            ground.is_on_map && rules.settings.sight_blockers.contains(&ground.terrain)
        };
        self.blocks_sight = self.grounds.iter().map(blocks).collect();
        if !self.blocks_sight.contains(&true) {
            self.blocks_sight.clear();
        }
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

    /// What a step or a melee attack passes (L28, L46).
    #[inline]
    pub fn crossings(&self, from: Hex, direction: Direction) -> Crossings {
        let water = self.grounds[from].water[direction as usize].map(Crossing::from);
        let barrier = self.barrier_against(from, direction).map(Crossing::from);
        let slope = self.slope(from, self.step(from, direction));
        water.into_iter().chain(slope).chain(barrier).collect()
    }

    /// What a shot or a spell passes (L28, L46, L47).
    #[inline]
    pub fn crossings_of_shot(&self, from: Hex, to: Hex) -> Crossings {
        let barrier = self.barrier_between(from, to).filter(|_| !self.is_tower(from));
        self.slope(from, to).into_iter().chain(barrier.map(Crossing::from)).collect()
    }

    #[inline]
    fn slope(&self, from: Hex, to: Hex) -> Option<Crossing> {
        (self.grounds[to].height > self.grounds[from].height).then_some(Crossing::UpSlope)
    }

    #[inline]
    fn is_tower(&self, hex: Hex) -> bool {
        self.grounds[hex].terrain == Terrain::Tower
    }

    /// What the ground adds to the melee defense of a unit in `hex`, against one that comes straight from `enemy`.
    pub fn shelter(&self, rules: &Rules, hex: Hex, enemy: Hex) -> i32 {
        let charts = &rules.charts;
        let approaches = Direction::ALL.iter().map(|&side| self.other_face(hex, side));
        let approaches = approaches.filter(|&(from, _)| {
            self.grounds[from].is_on_map && self.distance(from, enemy) < self.distance(hex, enemy)
        });
        let cover = |(from, direction)| {
            let crossings = self.crossings(from, direction).iter();
            crossings.map(|it| i32::from(charts.crossings[it].melee_ac)).sum()
        };
        let terrain = charts.terrain[self.grounds[hex].terrain].melee_ac;
        i32::from(terrain) + approaches.map(cover).min().unwrap_or(0)
    }

    /// The hexes after `from` on the straight way to `to`. A point on a border falls in one hex with
    /// halves rounded `up`, and in the other without.
    #[inline]
    pub fn line(&self, from: Hex, to: Hex, up: bool) -> impl Iterator<Item = Hex> + Clone {
        let (q, r) = self.offset(from, to);
        let distance = self.distance(from, to) as i32;
        let round = move |part: i32, up: bool| {
            (2 * part + distance - i32::from(!up)).div_euclid(2 * distance)
        };
        (1..distance + 1).map(move |point| {
            let (q, r) = (round(q * point, up), round(r * point, !up));
            (from as i32 + r * self.stride as i32 + q) as Hex
        })
    }

    /// Whether `to` lies too far inside a wall to be seen from `from` (L46, L47).
    #[inline]
    pub fn is_hidden_by_wall(&self, from: Hex, to: Hex) -> bool {
        self.has_barriers
            && !(self.grounds[to].is_at_wall() || self.is_tower(from) || self.is_tower(to))
            && self.barrier_between(from, to).is_some()
    }

    /// L38 and L47.
    pub fn is_in_sight(&self, from: Hex, to: Hex) -> bool {
        if self.blocks_sight.is_empty() || self.is_tower(from) || self.is_tower(to) {
            return true;
        }
        let mut points = self.line(from, to, true).zip(self.line(from, to, false));
        !points.any(|(one, other)| one != to && self.blocks_sight[one] && self.blocks_sight[other])
    }
}
