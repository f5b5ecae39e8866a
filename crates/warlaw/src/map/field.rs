//! The map as a scenario writes it and as a viewer draws it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Path, Problem, Problems};

use super::borders::Stretch;
use super::{Direction, Hex, Map, Place};
use crate::{Barrier, Terrain, Water};

pub const LONGEST_SIDE: u32 = 200;
/// In the order of [`Terrain::ALL`].
const MARKS: [char; 7] = ['.', 'b', 'l', 'm', 'h', 'u', 't'];
const LEGEND: &str = "a hex is one of . b l m h u t, then perhaps a height from 0 to 9 and = for a road, \
                      with spaces between hexes. Walls and gates go in `walls`";

/// The ground and the deployment.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    /// One unit a side stands front to front until one breaks (L45).
    pub duel: bool,
    /// Darkness or fog, for the whole battle (L38).
    pub poor_visibility: bool,
    /// Rows of hexes with spaces between: `.` clear, `b` brush, `l`, `m` and `h` light, medium and
    /// heavy woods, `u` urban, `t` tower. A digit after the mark is a height, and `=` is a road.
    pub map: Option<String>,
    /// Streams, rivers and coasts, which lie on the sides of hexes.
    pub water: Vec<Stretch<Water>>,
    /// Walls and gates, which lie on the sides of hexes and shelter those inside (L46).
    pub walls: Vec<Stretch<Barrier>>,
    /// The width of open ground, when there is no map. The default fits the armies.
    pub columns: Option<u32>,
    /// The depth of open ground, when there is no map. The default fits the armies.
    pub rows: Option<u32>,
    /// Empty rows between the two front ranks. The default is 8, or the whole of a map or of `rows`.
    pub gap: Option<u32>,
    /// Empty hexes between neighbours in a rank.
    pub spacing: u32,
    /// The most units in one rank. The default is 12, or more for a large army.
    pub rank: Option<u32>,
}

impl Field {
    pub fn check(&self, checker: &mut Checker) {
        let path = Path::from("field");
        checker.within(&path, "columns", self.columns.unwrap_or(1), 1..=LONGEST_SIDE);
        checker.within(&path, "rows", self.rows.unwrap_or(2), 2..=LONGEST_SIDE);
        checker.within(&path, "gap", self.gap.unwrap_or(0), 0..=LONGEST_SIDE - 2);
        checker.within(&path, "spacing", self.spacing, 0..=10);
        checker.within(&path, "rank", self.rank.unwrap_or(1), 1..=LONGEST_SIDE);
        let has_size = self.columns.or(self.rows).is_some();
        let has_borders = !(self.water.is_empty() && self.walls.is_empty());
        if self.duel && (self.map.is_some() || has_size || has_borders) {
            let problem = Problem::new("a duel is not fought on a map (L45)").at("field.duel");
            checker.report(problem.help("give each unit a `terrain`, or leave out `duel`"));
        } else if self.map.is_some() && has_size {
            let problem = Problem::new("the map has a size of its own").at("field.map");
            checker.report(problem.help("leave out `columns` and `rows`"));
        }
    }

    /// The typed map or else open ground of the given size, with its water and walls.
    pub(super) fn map(&self, columns: u32, rows: u32) -> Result<Map, Problems> {
        let mut map = match &self.map {
            Some(text) => Map::parse(text).map_err(|problem| problem.at("field.map"))?,
            None => Map::open(self.columns.unwrap_or(columns), self.rows.unwrap_or(rows)),
        };
        let mut checker = Checker::default();
        for (index, waterway) in self.water.iter().enumerate() {
            checker.keep(
                waterway.lay(&mut map).map_err(|p| p.at(Path::from("field.water").join(index))),
            );
        }
        for (index, wall) in self.walls.iter().enumerate() {
            checker
                .keep(wall.lay(&mut map).map_err(|p| p.at(Path::from("field.walls").join(index))));
        }
        checker.verdict().map(|()| map)
    }
}

impl Map {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let rows = lines().count();
        let columns = lines().next().map_or(0, |line| line.split_whitespace().count());
        if rows < 2 || rows.max(columns) > LONGEST_SIDE as usize {
            return Err(Problem::new(format!("a map cannot be {columns} hexes by {rows}"))
                .help(format!("use 2 to {LONGEST_SIDE} rows of up to {LONGEST_SIDE} hexes")));
        }
        let mut map = Self::open(columns as u32, rows as u32);
        for (row, line) in (0..).zip(lines()) {
            for (column, mark) in (0..map.columns).zip(line.split_whitespace()) {
                let place = Place(column, row);
                map.read_mark(map.hex(place)?, mark).ok_or_else(|| {
                    let mark: String = mark.chars().take(20).collect();
                    Problem::new(format!("`{mark}` at {place} is not a hex")).help(LEGEND)
                })?;
            }
            let found = line.split_whitespace().count();
            if found != columns {
                return Err(Problem::new(format!(
                    "row {row} has {found} hexes, and row 0 has {columns}"
                ))
                .help("rows count from 0, and all have the same length"));
            }
        }
        Ok(map)
    }

    fn read_mark(&mut self, hex: Hex, mark: &str) -> Option<()> {
        let (mut terrain, mut height, mut road) = (None, None, None);
        for sign in mark.chars().map(|sign| sign.to_ascii_lowercase()) {
            let is_repeated = match sign {
                '=' => road.replace(()).is_some(),
                '0'..='9' => height.replace(sign as u8 - b'0').is_some(),
                _ => terrain.replace(MARKS.iter().position(|&known| known == sign)?).is_some(),
            };
            if is_repeated {
                return None;
            }
        }
        let ground = self.ground_mut(hex);
        ground.terrain = Terrain::ALL[terrain.unwrap_or(0)];
        (ground.height, ground.road) = (height.unwrap_or(0), road.is_some());
        Some(())
    }

    pub fn view(&self) -> MapView {
        let mut view = MapView {
            columns: self.columns,
            rows: self.rows,
            hexes: Vec::new(),
            water: Vec::new(),
            walls: Vec::new(),
        };
        for hex in self.hexes() {
            let (place, ground) = (self.place(hex), self.ground(hex));
            view.hexes.push(GroundView {
                terrain: ground.terrain,
                height: ground.height,
                road: ground.road,
            });
            for &side in Direction::ALL {
                let other = self.step(hex, side);
                if let Some(kind) = ground.water[side as usize]
                    && (other > hex || !self.ground(other).is_on_map)
                {
                    view.water.push(WaterView { kind, hex: place, side });
                }
                let barrier = self.barrier_of(hex, side);
                view.walls.extend(barrier.map(|kind| BarrierView { kind, hex: place, side }));
            }
        }
        view
    }
}

/// A map for drawing. Hexes have a point at the top, and odd rows are shifted half a hex to the right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MapView {
    pub columns: u32,
    pub rows: u32,
    /// Row by row.
    pub hexes: Vec<GroundView>,
    /// Each wet side once.
    pub water: Vec<WaterView>,
    /// Each wall and gate, on a side of the hex that it shelters.
    pub walls: Vec<BarrierView>,
}

/// One hex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroundView {
    pub terrain: Terrain,
    pub height: u8,
    pub road: bool,
}

/// Water on one side of a hex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WaterView {
    pub kind: Water,
    pub hex: Place,
    pub side: Direction,
}

/// A wall or a gate on one side of the hex that it shelters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BarrierView {
    pub kind: Barrier,
    pub hex: Place,
    pub side: Direction,
}

impl MapView {
    /// The value of `field.map` that gives these hexes.
    pub fn text(&self) -> String {
        let mark = |ground: &GroundView| {
            let height = if ground.height > 0 { ground.height.to_string() } else { String::new() };
            let road = if ground.road { "=" } else { "" };
            format!("{:<4}", format!("{}{height}{road}", MARKS[ground.terrain as usize]))
        };
        let line = |(row, hexes): (usize, &[GroundView])| {
            let marks: String = hexes.iter().map(mark).collect();
            format!("{}{}\n", "  ".repeat(row % 2), marks.trim_end())
        };
        self.hexes.chunks(self.columns as usize).enumerate().map(line).collect()
    }
}
