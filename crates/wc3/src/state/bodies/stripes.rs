//! Narrows a search to the units near a place. The field is cut into stripes along each axis, and each stripe
//! keeps the set of units whose box starts at or before it, so a query ANDs four sets.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, i32x4, u8x64};

use super::CHUNK;
use crate::geometry::{Point, Rect};
use crate::id::{Id, UnitId};
use crate::state::Unit;

const WIDTH: f32 = 80.0;

#[derive(Debug)]
pub(super) struct Stripes {
    /// Stripes on each side of the middle one.
    half: f32,
    /// The number of each edge's middle row.
    middles: [f32; 4],
    octets: u32,
    /// Indexed by edge, then stripe, then octet. Padded so that any row can be read in whole chunks.
    rows: Vec<u8>,
    /// For each unit and edge, where the first row that holds it starts.
    edges: Vec<[u32; 4]>,
}

/// Every battle starts by copying the stripes, so that reuses their memory.
impl Clone for Stripes {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), edges: self.edges.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.half, self.middles, self.octets) = (source.half, source.middles, source.octets);
        self.rows.clone_from(&source.rows);
        self.edges.clone_from(&source.edges);
    }
}

impl Stripes {
    /// `extent` is how far from the middle of the field units are expected. Those beyond it are still found.
    pub fn new(octets: usize, extent: f32) -> Self {
        let half = ((extent / WIDTH) as usize).clamp(8, 512);
        let count = 2 * half + 1;
        let past_the_last = [1, 2, 3, 4].map(|edges| (edges * count * octets) as u32);
        Self {
            half: half as f32,
            middles: [0, 1, 2, 3].map(|edge| (edge * count + half) as f32),
            octets: octets as u32,
            rows: vec![0; 4 * count * octets + CHUNK],
            edges: vec![past_the_last; 8 * octets],
        }
    }

    /// Where the row of each edge's stripe starts. Far edges are negated, so that all four work alike.
    #[inline(always)]
    fn rows_of<S: Simd>(&self, simd: S, near: Point, far: Point) -> [u32; 4] {
        let edges = f32x4::load_array(simd, [near.x, near.y, -far.x, -far.y]) * (1.0 / WIDTH);
        let rows = (edges.max(-self.half).min(self.half) + f32x4::load_array(simd, self.middles))
            .to_int::<i32x4<S>>();
        (rows.cast_unsigned() * self.octets).to_array()
    }

    #[inline(always)]
    fn rows_for(&self, unit: &Unit) -> [u32; 4] {
        let area = unit.sweep();
        dispatch!(Level::baseline(), simd => self.rows_of(simd, area.low, area.high))
    }

    pub fn covers(&self, id: UnitId, unit: &Unit) -> bool {
        self.edges[id.index()]
            .iter()
            .zip(self.rows_for(unit))
            .all(|(&known, needed)| known <= needed)
    }

    /// Puts the unit in every stripe that its sweep touches.
    #[inline(never)]
    pub fn place(&mut self, id: UnitId, unit: &Unit) {
        let new = self.rows_for(unit);
        let old = std::mem::replace(&mut self.edges[id.index()], new);
        let (rows, stride) = (&mut self.rows[id.index() / 8..], self.octets as usize);
        for edge in 0..4 {
            let (mut row, end) =
                (old[edge].min(new[edge]) as usize, old[edge].max(new[edge]) as usize);
            while row < end {
                rows[row] ^= 1 << (id.0 % 8);
                row += stride;
            }
        }
    }

    /// Leaves out of one chunk of a set those who stay clear of `area`.
    #[inline(always)]
    pub fn narrow<S: Simd>(&self, mut members: u8x64<S>, chunk: usize, area: Rect) -> u8x64<S> {
        for row in self.rows_of(members.simd, area.high, area.low) {
            let start = row as usize + usize::from(chunk as u16) * CHUNK;
            members &= u8x64::from_slice(members.simd, &self.rows[start..start + CHUNK]);
        }
        members
    }
}
