//! A copy of where the units are, laid out for vector instructions to search.
//!
//! Code that is generic over `Simd` runs under `dispatch!`, and must be inlined all the way to get the instructions.

mod auras;
mod lanes;
mod query;
mod stripes;

use auras::Lacking;
use lanes::Octet;
pub(crate) use lanes::{Least, NOBODY};
pub(crate) use query::Found;
use stripes::Stripes;

use super::Unit;
use crate::id::{Id, UnitId};
use crate::setup::Setup;
use crate::time::{NEVER, Time};

/// A set has a byte for each octet, and is searched this many bytes at a time.
const CHUNK: usize = 64;

/// Up to this many, looking at them all is faster than keeping stripes.
const FEW_OCTETS: usize = 16;

/// A factor that is more than any error of rounding.
pub(crate) const ROUNDING: f32 = 1.000_01;

/// A set of units, one bit each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Set(usize);

impl Set {
    /// Everything on the field, the dead excepted.
    pub const PRESENT: Self = Self(0);
    /// What ground units bump into.
    pub const SOLID: Self = Self(1);
    /// What has a footprint.
    pub const BUILT: Self = Self(2);
    /// The dead, whether or not a corpse is left.
    pub const FALLEN: Self = Self(3);

    /// The present enemies of `side`.
    pub fn foes_of(side: u8) -> Self {
        Self(4 + usize::from(side))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    octets: Vec<Octet>,
    /// The chunks of each set in turn.
    sets: Vec<[u8; CHUNK]>,
    chunks: usize,
    lacking: Vec<Lacking>,
    stripes: Option<Stripes>,
    /// After this time nobody is resting in a crowd, so there is no need to look for anyone to wake.
    pub rest_until: Time,
}

impl Bodies {
    /// `extent` is how far from the middle of the field units are expected. Those beyond it are still found.
    pub fn new(units: usize, setup: &Setup, extent: f32) -> Self {
        let may_grow = setup.sides.iter().any(|side| !side.summons.is_empty());
        let octets = (units + if may_grow { units / 8 } else { 0 }) / 8 + 1;
        let chunks = octets.div_ceil(CHUNK);
        Self {
            octets: vec![Octet::default(); octets],
            sets: vec![[0; CHUNK]; (Set::foes_of(setup.neutral()).0 + 1) * chunks],
            chunks,
            lacking: Vec::new(),
            stripes: (octets > FEW_OCTETS).then(|| Stripes::new(octets, extent)),
            rest_until: NEVER,
        }
    }

    pub fn reset_to(&mut self, start: &Self) {
        (self.chunks, self.rest_until) = (start.chunks, 0);
        self.octets.clone_from(&start.octets);
        self.sets.clone_from(&start.sets);
        self.lacking.clone_from(&start.lacking);
        self.stripes.clone_from(&start.stripes);
    }

    pub fn has_room_for(&self, id: UnitId) -> bool {
        id.index() / 8 < self.octets.len()
    }

    /// Whether a small area costs less to search than the whole field.
    pub fn narrows(&self) -> bool {
        self.stripes.is_some()
    }

    #[inline(always)]
    fn lane(&mut self, id: UnitId) -> (&mut Octet, usize) {
        (&mut self.octets[id.index() / 8], id.index() % 8)
    }

    pub fn note_all(&mut self, id: UnitId, unit: &Unit) {
        let (octet, lane) = self.lane(id);
        octet.set(lane, unit);
        self.note_leg(id, unit);
    }

    /// Whether `note_all` would tell it nothing new.
    pub fn knows(&self, id: UnitId, unit: &Unit) -> bool {
        let known = self.octets[id.index() / 8];
        let mut fresh = known;
        fresh.set(id.index() % 8, unit);
        fresh == known && self.stripes.as_ref().is_none_or(|stripes| stripes.covers(id, unit))
    }

    #[inline(always)]
    pub fn note_leg(&mut self, id: UnitId, unit: &Unit) {
        self.note_shorter_leg(id, unit);
        if let Some(stripes) = &mut self.stripes {
            stripes.place(id, unit);
        }
    }

    #[inline(always)]
    pub fn note_shorter_leg(&mut self, id: UnitId, unit: &Unit) {
        let (octet, lane) = self.lane(id);
        octet.set_leg(lane, &unit.leg);
    }

    #[inline(always)]
    pub fn note_target(&mut self, id: UnitId, target: Option<UnitId>) {
        let (octet, lane) = self.lane(id);
        octet.set_target(lane, target);
    }

    #[inline(always)]
    fn members(&self, set: Set, chunk: usize) -> &[u8; CHUNK] {
        &self.sets[set.0 * self.chunks + chunk]
    }

    pub fn has(&self, set: Set, id: UnitId) -> bool {
        let octet = id.index() / 8;
        self.members(set, octet / CHUNK)[octet % CHUNK] >> (id.0 % 8) & 1 == 1
    }

    #[inline]
    pub fn mark(&mut self, set: Set, id: UnitId, is_member: bool) {
        let (octet, lane) = (id.index() / 8, id.0 % 8);
        let bits = &mut self.sets[set.0 * self.chunks + octet / CHUNK][octet % CHUNK];
        *bits = *bits & !(1 << lane) | u8::from(is_member) << lane;
    }
}
