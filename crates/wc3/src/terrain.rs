//! Cliff levels and impassable ground, typed as rows of characters.

use serde::{Deserialize, Serialize};
use warmath_core::Problem;

use crate::geometry::{Point, Rect};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Terrain {
    /// From the lowest y up. The map's middle is the field's, and all round it is ground of level 0.
    rows: Vec<Vec<Cell>>,
    cell_size: f32,
    /// Blocked cells and cliff edges.
    #[serde(skip)]
    pub walls: Vec<Rect>,
    #[serde(skip)]
    pub has_cliffs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Cell {
    Ground(u8),
    Ramp,
    Blocked,
}

impl Terrain {
    pub const WIDEST: usize = 256;
    const MOST_WALLS: usize = 2000;

    pub fn parse(map: &str, cell_size: f32) -> Result<Self, Problem> {
        let cell = |row: usize, letter: char| {
            match letter {
            '.' => Ok(Cell::Ground(0)),
            '0'..='9' => Ok(Cell::Ground(letter as u8 - b'0')),
            '/' => Ok(Cell::Ramp),
            '#' => Ok(Cell::Blocked),
            _ => Err(Problem::new(format!("row {} of the terrain has `{letter}`", row + 1))
                .help("use `.` for ground, a digit for a cliff level, `/` for a ramp and `#` for a blocked cell")),
        }
        };
        let lines = map.lines().filter(|line| !line.trim().is_empty()).enumerate();
        let mut rows: Vec<Vec<Cell>> = lines
            .map(|(row, line)| {
                line.chars()
                    .filter(|letter| !letter.is_whitespace())
                    .map(|letter| cell(row, letter))
                    .collect()
            })
            .collect::<Result<_, _>>()?;
        let width = rows.first().map_or(0, Vec::len);
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            let message = format!(
                "row {} of the terrain has {} cells, and the first has {width}",
                row + 1,
                rows[row].len()
            );
            return Err(Problem::new(message).help("make all rows equally long"));
        }
        if width.max(rows.len()) > Self::WIDEST {
            return Err(Problem::new(format!(
                "the terrain is more than {} cells across",
                Self::WIDEST
            )));
        }
        rows.reverse();
        let mut terrain = Self { rows, cell_size, ..Self::default() };
        terrain.raise_walls()?;
        Ok(terrain)
    }

    /// A ramp is as high as the lowest ground beside it.
    pub fn level_at(&self, point: Point) -> u8 {
        let offset = (point - self.corner(0, 0)) * (1.0 / self.cell_size);
        let (column, row) = (offset.x.floor() as i32, offset.y.floor() as i32);
        let level = |(right, up): (i32, i32)| match self
            .cell(column.saturating_add(right), row.saturating_add(up))
        {
            Cell::Ground(level) => Some(level),
            _ => None,
        };
        level((0, 0))
            .or([(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().filter_map(level).min())
            .unwrap_or(0)
    }

    /// Each cell above level 0, with its level.
    pub fn heights(&self) -> impl Iterator<Item = (Rect, u8)> {
        self.positions().filter_map(|(column, row)| match self.cell(column, row) {
            Cell::Ground(level @ 1..) => Some((
                Rect::spanning(self.corner(column, row), self.corner(column + 1, row + 1)),
                level,
            )),
            _ => None,
        })
    }

    fn size(&self) -> (i32, i32) {
        (self.rows.first().map_or(0, Vec::len) as i32, self.rows.len() as i32)
    }

    /// The map's cells and the strips to its left and below it.
    fn positions(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let (width, height) = self.size();
        (-1..height).flat_map(move |row| (-1..width).map(move |column| (column, row)))
    }

    fn cell(&self, column: i32, row: i32) -> Cell {
        self.rows
            .get(row as usize)
            .and_then(|cells| cells.get(column as usize))
            .copied()
            .unwrap_or(Cell::Ground(0))
    }

    fn corner(&self, column: i32, row: i32) -> Point {
        let (width, height) = self.size();
        Point::new(column as f32 - width as f32 / 2.0, row as f32 - height as f32 / 2.0)
            * self.cell_size
    }

    pub fn raise_walls(&mut self) -> Result<(), Problem> {
        for (column, row) in self.positions() {
            let here = self.cell(column, row);
            self.has_cliffs |= matches!(here, Cell::Ground(1..));
            let is_cliff =
                |there| matches!((here, there), (Cell::Ground(a), Cell::Ground(b)) if a != b);
            let far = self.corner(column + 1, row + 1);
            let starts = [
                (here == Cell::Blocked, self.corner(column, row)),
                (is_cliff(self.cell(column + 1, row)), self.corner(column + 1, row)),
                (is_cliff(self.cell(column, row + 1)), self.corner(column, row + 1)),
            ];
            starts
                .into_iter()
                .filter(|&(is_wall, _)| is_wall)
                .for_each(|(_, near)| self.add_wall(Rect::spanning(near, far)));
            if self.walls.len() > Self::MOST_WALLS {
                return Err(Problem::new(format!(
                    "the terrain has more than {} separate walls",
                    Self::MOST_WALLS
                )));
            }
        }
        Ok(())
    }

    /// Joins `wall` to any that it continues, so that paths have fewer corners to try.
    fn add_wall(&mut self, mut wall: Rect) {
        let continues = |old: &Rect, new: Rect| {
            old.low.y == new.low.y && old.high == Point::new(new.low.x, new.high.y)
                || old.low.x == new.low.x && old.high == Point::new(new.high.x, new.low.y)
        };
        while let Some(index) = self.walls.iter().rposition(|old| continues(old, wall)) {
            wall.low = self.walls.remove(index).low;
        }
        self.walls.push(wall);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_row_is_the_highest_y() {
        let terrain = Terrain::parse("1 1\n. /", 100.0).unwrap();
        let levels = [(-50.0, 50.0), (-50.0, -50.0), (50.0, -50.0), (0.0, 500.0)]
            .map(|(x, y)| terrain.level_at(Point::new(x, y)));
        assert_eq!(levels, [1, 0, 0, 0]);
    }

    #[test]
    fn blocked_cells_merge_into_one_wall() {
        assert_eq!(
            Terrain::parse("##\n##", 100.0).unwrap().walls,
            [Rect::around(Point::ZERO, Point::splat(100.0))]
        );
    }
}
