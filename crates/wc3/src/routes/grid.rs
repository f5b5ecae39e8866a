//! Finds the rectangles near a place.

use std::ops::RangeInclusive;

use warmath_core::Real;

use crate::geometry::{Point, Rect};

/// Square cells, each with the rectangles that touch it. The outermost cells go on for ever.
#[derive(Debug)]
pub(crate) struct Grid {
    corner: Point,
    cell_size: f32,
    /// Cells along each axis.
    side: usize,
    cells: Vec<Vec<Rect>>,
}

impl Grid {
    pub fn new(rects: &[Rect]) -> Self {
        let whole = rects.iter().copied().reduce(Rect::enclosing).unwrap_or_default();
        let (size, side) = (whole.high - whole.low, (rects.len() / 2).isqrt().max(1));
        let cell_size = (size.x.greater(size.y) / side as f32).greater(1.0);
        let mut grid =
            Self { corner: whole.low, cell_size, side, cells: vec![Vec::new(); side * side] };
        for &rect in rects {
            let [columns, rows] = grid.cells_under(rect);
            for row in rows {
                columns.clone().for_each(|column| grid.cells[row * side + column].push(rect));
            }
        }
        grid
    }

    #[inline]
    fn cells_under(&self, area: Rect) -> [RangeInclusive<usize>; 2] {
        let (low, high, scale) =
            (area.low - self.corner, area.high - self.corner, 1.0 / self.cell_size);
        let cell = |offset: f32| usize::from((offset * scale) as u16).min(self.side - 1);
        [cell(low.x)..=cell(high.x), cell(low.y)..=cell(high.y)]
    }

    /// Whether `is_so` holds for some rectangle that overlaps `area`. It may be asked twice about one.
    #[inline]
    pub fn any(&self, area: Rect, mut is_so: impl FnMut(Rect) -> bool) -> bool {
        let [columns, mut rows] = self.cells_under(area);
        rows.any(|row| {
            let mut rects = self.cells[row * self.side..][columns.clone()].iter().flatten();
            rects.any(|&rect| rect.overlaps(area) && is_so(rect))
        })
    }

    /// Whether `place` lies inside some rectangle.
    pub fn has(&self, place: Point) -> bool {
        self.any(Rect::spanning(place, place), |_| true)
    }

    /// As [`Self::any`], for the rectangles within `margin` of a line, which are tried from its start on.
    #[inline]
    pub fn any_along(
        &self,
        from: Point,
        to: Point,
        margin: f32,
        mut is_so: impl FnMut(Rect) -> bool,
    ) -> bool {
        let pieces = (((to - from).length() / self.cell_size) as usize + 1).min(2 * self.side);
        let step = (to - from) * (1.0 / pieces as f32);
        let point = |piece: usize| from + step * piece as f32;
        (0..pieces).any(|piece| {
            self.any(Rect::spanning(point(piece), point(piece + 1)).grown(margin), &mut is_so)
        })
    }
}

#[cfg(test)]
mod tests {
    use warmath_core::BattleId;
    use warmath_core::dice::{Dice, Stream};

    use super::*;

    #[test]
    fn it_finds_what_a_look_at_every_rectangle_finds() {
        let mut dice = Stream::new(BattleId { seed: 1, index: 0 }, 0, 0);
        let mut point = |size: f32| Point::new(dice.uniform() as f32, dice.uniform() as f32) * size;
        for count in [0, 1, 9, 200] {
            let rects: Vec<_> =
                (0..count).map(|_| Rect::around(point(4000.0), point(100.0))).collect();
            let grid = Grid::new(&rects);
            for _ in 0..300 {
                let (from, to) = (point(6000.0) - Point::splat(1000.0), point(4000.0));
                let (area, is_crossed) = (Rect::around(from, point(300.0)), |rect: Rect| {
                    rect.entry(from, to - from) < 1.0
                });
                assert_eq!(grid.any(area, |_| true), rects.iter().any(|rect| rect.overlaps(area)));
                assert_eq!(
                    grid.any_along(from, to, 0.5, is_crossed),
                    rects.iter().copied().any(is_crossed)
                );
            }
        }
    }
}
