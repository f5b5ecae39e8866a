//! Finds the enemy that weighing them all would choose, while weighing few.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x8};
use warmath_core::Real;

use super::{Method, Scan};
use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::geometry::{Point, Rect};
use crate::id::UnitId;
use crate::movement::MARGIN;
use crate::state::{Least, NOBODY, ROUNDING, Set};
use crate::stats::worth::{
    ATTACKS_ME, ATTACKS_US, BOTH_HEROES, CURRENT, IN_RANGE, WORTHIEST, score_of,
};

/// Up to this many enemies, one look at them all costs less than looking further and further.
const FEW: u32 = 64;

/// A quick pass cannot tell who leads.
struct Unclear;

impl<W: Observer> Engine<'_, W> {
    /// Looks ever further out from `first_gap`, and stops once nobody further could be a better choice.
    pub(super) fn search(&self, mut scan: Scan, first_gap: f32) -> Option<UnitId> {
        let Scan { scanner, stats, here, radius, .. } = scan;
        let is_enemy =
            |id: &UnitId| ![scanner.side(), self.setup.neutral()].contains(&self.unit(*id).side());
        scanner
            .target()
            .into_iter()
            .filter(is_enemy)
            .for_each(|target| self.weigh(&mut scan, target));
        if !self.takes_shortcuts || scan.is_creep {
            self.weigh_all(&mut scan, radius);
            return scan.best;
        }
        if scan.best_score >= WORTHIEST | IN_RANGE | CURRENT {
            return scan.best;
        }
        // The best answers that anyone could have to the questions that a quick pass does not ask.
        let (ideal, engaged) = match scan.method {
            Method::Ranked => (WORTHIEST | stats.worth & BOTH_HEROES, ATTACKS_US),
            _ => (0, 0),
        };
        let is_few = self.has_few_foes(scanner.side());
        let mut gap = if is_few { radius } else { first_gap.greater(stats.reach).lesser(radius) };
        loop {
            let favourite = dispatch!(self.level, simd => self.favourite(simd, &scan, (!is_few).then_some(gap)));
            let is_decided = match favourite {
                Ok(None) => true,
                Ok(Some((id, score))) if scanner.target() == Some(id) && scan.best == Some(id) => {
                    scan.best_score >= ideal | score
                }
                Ok(Some((id, score))) => {
                    self.weigh(&mut scan, id);
                    scan.best == Some(id) && scan.best_score == ideal | score
                        || scan.best_score > ideal | score
                }
                Err(Unclear) => false,
            };
            if !is_decided {
                if scan.best.is_none() && !self.has_prey(scan.id) {
                    return None;
                }
                self.weigh_all(&mut scan, gap);
            }
            if gap >= radius || scan.best_score >= WORTHIEST | IN_RANGE {
                return scan.best;
            }
            // Whoever has not been seen yet is out of range, and further off than this.
            let unseen = gap + scanner.radius() + self.setup.smallest_body - MARGIN;
            if scan.method == Method::Ranked {
                let is_unseen = |id: &UnitId| {
                    is_enemy(id) && (self.position(*id) - here).length_squared() >= unseen * unseen
                };
                self.attackers(scan.id).filter(is_unseen).for_each(|id| self.weigh(&mut scan, id));
            }
            let is_unbeaten = scan.best.is_some() && scan.best_score >= ideal | engaged;
            if is_unbeaten && (scan.best_distance < unseen || scan.best_score > ideal | engaged) {
                return scan.best;
            }
            gap = if is_unbeaten {
                gap + scan.best_distance - unseen + 1.0
            } else {
                2.0 * gap + 64.0
            };
            gap = if gap > 4.0 * self.world.course.extent { radius } else { gap.lesser(radius) };
        }
    }

    /// Whether there is an enemy anywhere that it could attack.
    #[inline(always)]
    pub fn has_prey(&self, id: UnitId) -> bool {
        let stats = self.stats(id);
        let is_prey =
            |other| stats.weapon_against(self.stats(other).description | Targets::ENEMY).is_some();
        stats.is_armed() && self.world.bodies().any(Set::foes_of(self.unit(id).side()), is_prey)
    }

    #[inline(always)]
    fn has_few_foes(&self, side: u8) -> bool {
        let fighters =
            self.world.sides[..self.setup.sides.len()].iter().map(|state| state.fighters);
        !self.world.bodies().narrows()
            || fighters.sum::<u32>() <= FEW + self.world.sides[usize::from(side)].fighters
    }

    /// A quick pass over the enemies, or those within `gap`, that gives each the best answers that it could have.
    ///
    /// Returns who leads on those, with that score.
    #[inline(always)]
    fn favourite<S: Simd>(
        &self,
        simd: S,
        scan: &Scan,
        gap: Option<f32>,
    ) -> Result<Option<(UnitId, u32)>, Unclear> {
        // A key is the answers that are "no", above most of the bits of the distance's square.
        const OUT_OF_RANGE: i32 = 1 << 30;
        const SPARES_ME: i32 = 1 << 29;
        const IDLE: i32 = 1 << 28;
        let (now, here, radius, bodies) =
            (self.now(), scan.here, scan.scanner.radius(), self.world.bodies());
        let squared = |gap: f32| {
            let distance = gap + radius + self.setup.largest_body;
            distance * distance * ROUNDING
        };
        let (in_range, in_sight) = (squared(scan.stats.reach), squared(scan.radius));
        let (is_ranked, me) = (scan.method == Method::Ranked, u32::from(scan.id.0));
        let asked = |question: i32| question * i32::from(is_ranked);
        let (area, foes) = (
            gap.map(|gap| Rect::around(here, Point::splat(gap + radius))),
            Set::foes_of(scan.scanner.side()),
        );
        let (mut first, mut seconds) = (Least::under(simd, i32::MAX), i32x8::splat(simd, i32::MAX));
        for chunk in bodies.chunks() {
            for lanes in bodies.eights(simd, chunk, foes, area) {
                let (distances, victims) = (lanes.squared_distances(here, now), lanes.targets());
                let keys = (distances.to_bits() >> 3).cast_signed()
                    | distances.simd_gt(in_range).to_vector() & asked(OUT_OF_RANGE)
                    | victims.simd_ne(me).to_vector() & asked(SPARES_ME)
                    | victims.simd_eq(NOBODY).to_vector() & asked(IDLE);
                seconds = seconds.min(first.offer(&lanes, distances.simd_le(in_sight), keys));
            }
        }
        let Some((key, id)) = first.winner() else { return Ok(None) };
        // Squares a few bits apart can have the same root.
        if first.count_up_to(key + 1) > 1 || seconds.simd_le(key + 1).any_true() {
            return Err(Unclear);
        }
        let yes = |question: i32| is_ranked && key & question == 0;
        let answers =
            [(IN_RANGE, yes(OUT_OF_RANGE)), (ATTACKS_ME, yes(SPARES_ME)), (ATTACKS_US, yes(IDLE))];
        Ok(Some((id, score_of(answers))))
    }
}
