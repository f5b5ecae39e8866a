//! What is known of the ways across a scenario's field. All its battles share it, and it changes no result.

mod grid;
mod map;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use grid::Grid;
pub(crate) use map::{BERTH, Map};

use crate::geometry::Rect;

/// Past this many, they are all forgotten.
const MOST_MAPS: usize = 64;

/// The bits of a walker's radius, and of the footprints that stand.
type Layout = (u32, Vec<[u32; 4]>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Routes {
    walls: OnceLock<Arc<Grid>>,
    maps: Arc<Mutex<BTreeMap<Layout, Arc<Map>>>>,
}

/// `walls` are the same in every call.
impl Routes {
    #[inline]
    pub fn walls(&self, walls: &[Rect]) -> &Grid {
        self.walls.get_or_init(|| Grid::new(walls).into())
    }

    pub fn map(&self, walls: &[Rect], footprints: &[Rect], radius: f32) -> Arc<Map> {
        let bits = |Rect { low, high }: &Rect| [low.x, low.y, high.x, high.y].map(f32::to_bits);
        let layout = (radius.to_bits(), footprints.iter().map(bits).collect());
        let mut maps = self.maps.lock().unwrap_or_else(PoisonError::into_inner);
        if maps.len() > MOST_MAPS {
            maps.clear();
        }
        let draw = || {
            let obstacles: Vec<_> =
                walls.iter().chain(footprints).map(|it| it.grown(radius)).collect();
            Arc::new(Map::new(&obstacles))
        };
        maps.entry(layout).or_insert_with(draw).clone()
    }
}
