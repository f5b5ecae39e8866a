//! The map as a scenario writes it and as a viewer draws it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Path, Problem, Problems};

use super::{Direction, Hex, Map, Place};
use crate::{Terrain, Water};

pub const LONGEST_SIDE: u32 = 200;
/// In the order of [`Terrain::ALL`].
const MARKS: [char; 6] = ['.', 'b', 'l', 'm', 'h', 'u'];
const LEGEND: &str = "a hex is one of . b l m h u, then perhaps a height from 0 to 9 and = for a road, \
                      with spaces between hexes";

/// The ground and the deployment.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    /// One unit a side stands front to front until one breaks (L45).
    pub duel: bool,
    /// Darkness or fog, for the whole battle (L38).
    pub poor_visibility: bool,
    /// Rows of hexes with spaces between: `.` clear, `b` brush, `l`, `m` and `h` light, medium and
    /// heavy woods, `u` urban. A digit after the mark is a height, and `=` is a road.
    pub map: Option<String>,
    /// Streams, rivers and coasts, which lie on the sides of hexes.
    pub water: Vec<Waterway>,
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

/// A stretch of water. Give one of `below_row`, `right_of_column` and `hex`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waterway {
    /// How hard it is to cross.
    pub kind: Water,
    /// It runs between this row and the next.
    pub below_row: Option<u32>,
    /// It runs between this column and the next.
    pub right_of_column: Option<u32>,
    /// The column or row where such a run starts. The default is the edge of the map.
    pub from: Option<u32>,
    /// The column or row where such a run ends. The default is the edge of the map.
    pub to: Option<u32>,
    /// It lies on some `sides` of this hex.
    pub hex: Option<Place>,
    /// The default is all six.
    pub sides: Option<Vec<Direction>>,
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
        if self.duel && (self.map.is_some() || has_size || !self.water.is_empty()) {
            let problem = Problem::new("a duel is not fought on a map (L45)").at("field.duel");
            checker.report(problem.help("give each unit a `terrain`, or leave out `duel`"));
        } else if self.map.is_some() && has_size {
            let problem = Problem::new("the map has a size of its own").at("field.map");
            checker.report(problem.help("leave out `columns` and `rows`"));
        }
    }

    /// The typed map or else open ground of the given size, with its water.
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
        checker.verdict().map(|()| map)
    }
}

impl Waterway {
    fn lay(&self, map: &mut Map) -> Result<(), Problem> {
        let is_run = self.sides.is_none();
        // A run parts the hexes up to `line` from those beyond it.
        let (line, is_level) = match (self.below_row, self.right_of_column, self.hex) {
            (Some(row), None, None) if is_run => (row, true),
            (None, Some(column), None) if is_run => (column, false),
            (None, None, Some(place)) if self.from.or(self.to).is_none() => {
                let hex = map.hex(place)?;
                for &side in self.sides.as_deref().unwrap_or(Direction::ALL) {
                    map.set_water(hex, side, Some(self.kind));
                }
                return Ok(());
            }
            _ => {
                return Err(Problem::new("it is not clear where this water lies").help(
                    "give `below_row` or `right_of_column`, perhaps with `from` and `to`; or `hex` and `sides`",
                ));
            }
        };
        let place =
            |along, across| if is_level { Place(along, across) } else { Place(across, along) };
        let last = if is_level { map.columns } else { map.rows } - 1;
        let (from, to) = (self.from.unwrap_or(0), self.to.unwrap_or(last));
        map.hex(place(from.max(to), line.saturating_add(1)))?;
        for along in from.min(to)..=from.max(to) {
            let hex = map.hex(place(along, line))?;
            for &side in Direction::ALL {
                let beyond = map.step(hex, side);
                let Place(column, row) = map.place(beyond);
                if map.ground(beyond).is_on_map && line < if is_level { row } else { column } {
                    map.set_water(hex, side, Some(self.kind));
                }
            }
        }
        Ok(())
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
