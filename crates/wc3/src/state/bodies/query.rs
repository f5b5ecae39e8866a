//! Going through the members of a set that are near a place. Ids always come in rising order.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask32x8, u8x64};

use super::lanes::{Lanes, Octet};
use super::{Bodies, CHUNK, Set};
use crate::geometry::{Point, Rect};
use crate::id::{Id, UnitId};
use crate::time::Time;

impl Bodies {
    #[inline(always)]
    pub fn chunks(&self) -> Range<usize> {
        0..self.chunks
    }

    pub fn all(&self, set: Set) -> Vec<UnitId> {
        let mut members = Vec::new();
        self.any(set, |id| {
            members.push(id);
            false
        });
        members
    }

    /// Whether `is_so` holds for some member of `set`.
    #[inline(always)]
    pub fn any(&self, set: Set, mut is_so: impl FnMut(UnitId) -> bool) -> bool {
        let (words, _) = self.sets[set.0 * self.chunks..].as_flattened().as_chunks();
        for (place, &word) in words[..self.octets.len().div_ceil(8)].iter().enumerate() {
            let mut word = u64::from_le_bytes(word);
            while word != 0 {
                if is_so(UnitId::new(64 * place + word.trailing_zeros() as usize)) {
                    return true;
                }
                word &= word - 1;
            }
        }
        false
    }

    /// One chunk's members of `set`, eight at a time. With an `area`, most who stay clear of it are left out.
    #[inline(always)]
    pub fn eights<S: Simd>(
        &self,
        simd: S,
        chunk: usize,
        set: Set,
        area: Option<Rect>,
    ) -> Eights<'_, S> {
        let mut members = u8x64::load_array_ref(simd, self.members(set, chunk));
        if let (Some(stripes), Some(area)) = (&self.stripes, area) {
            members = stripes.narrow(members, chunk, area);
        }
        let occupied = members.simd_ne(0).to_bitmask();
        Eights { simd, octets: &self.octets, chunk, members: members.to_array(), occupied }
    }

    /// Calls `visit` on the members of `set` whose edge is within `radius` of `centre`, and on some that just miss.
    #[inline(always)]
    pub fn near(
        &self,
        centre: Point,
        radius: f32,
        set: Set,
        now: Time,
        mut visit: impl FnMut(UnitId),
    ) {
        self.any_near(centre, radius, set, now, |id| {
            visit(id);
            false
        });
    }

    /// The same, but stops at the first for whom `is_so` holds, and says if there was one.
    #[inline(always)]
    pub fn any_near(
        &self,
        centre: Point,
        radius: f32,
        set: Set,
        now: Time,
        mut is_so: impl FnMut(UnitId) -> bool,
    ) -> bool {
        self.chunks().any(|chunk| {
            let mut found = Found::none(chunk);
            self.find_near(centre, radius, set, now, &mut found);
            found.any(&mut is_so)
        })
    }

    #[inline(never)]
    fn find_near(&self, centre: Point, radius: f32, set: Set, now: Time, found: &mut Found) {
        dispatch!(Level::new(), simd => {
            let area = Rect::around(centre, Point::splat(radius));
            for lanes in self.eights(simd, found.chunk, set, Some(area)) {
                found.add(&lanes, lanes.within(centre, radius, now));
            }
        });
    }
}

pub(crate) struct Eights<'a, S> {
    simd: S,
    octets: &'a [Octet],
    chunk: usize,
    members: [u8; CHUNK],
    /// A bit for each octet that has a member and is still to come.
    occupied: u64,
}

impl<S> Eights<'_, S> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }
}

impl<'a, S: Simd> Iterator for Eights<'a, S> {
    type Item = Lanes<'a, S>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_empty() {
            return None;
        }
        let place = self.occupied.trailing_zeros() as usize;
        self.occupied &= self.occupied - 1;
        let (index, members) = (CHUNK * self.chunk + place, self.members[place % CHUNK]);
        let members = mask32x8::from_bitmask(self.simd, members.into());
        Some(Lanes { octet: &self.octets[index], first: 8 * index as u32, members })
    }
}

/// Some of the units of one chunk.
pub(crate) struct Found {
    chunk: usize,
    words: [u64; CHUNK / 8],
    /// A bit for each word that is not zero and is still to come.
    occupied: u8,
    /// What is left of the word under way, and the id that its lowest bit stands for.
    word: u64,
    first: usize,
}

impl Found {
    #[inline(always)]
    pub fn none(chunk: usize) -> Self {
        Self { chunk, words: [0; _], occupied: 0, word: 0, first: 0 }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, lanes: &Lanes<S>, chosen: mask32x8<S>) {
        let (word, chosen) = (lanes.first as usize / 64 % 8, chosen.to_bitmask());
        self.words[word] |= chosen << (lanes.first % 64);
        self.occupied |= u8::from(chosen != 0) << word;
    }
}

impl Iterator for Found {
    type Item = UnitId;

    #[inline(always)]
    fn next(&mut self) -> Option<UnitId> {
        if self.word == 0 {
            let place = self.occupied.trailing_zeros() as usize;
            (self.word, self.first) =
                (*self.words.get(place)?, 8 * CHUNK * self.chunk + 64 * place);
            self.occupied &= self.occupied - 1;
        }
        let id = UnitId::new(self.first + self.word.trailing_zeros() as usize);
        self.word &= self.word - 1;
        Some(id)
    }
}
