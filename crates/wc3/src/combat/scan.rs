//! Choosing among the enemies in sight (W45 to W47).

mod search;

use warmath_core::Real;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::geometry::Point;
use crate::id::{StatsId, UnitId};
use crate::spellbook::Status;
use crate::state::{Order, Set, Unit};
use crate::stats::Stats;
use crate::stats::worth::{
    ATTACKS_ME, ATTACKS_US, CURRENT, IN_RANGE, MINDS_ITS_OWN, THREATENS, WORTHIEST, score_of, worth,
};

/// How a scan chooses.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Ranked,
    Nearest,
    /// The nearest, even asleep.
    Lead,
}

#[derive(Clone)]
struct Scan<'a> {
    id: UnitId,
    scanner: &'a Unit,
    stats: &'a Stats,
    here: Point,
    method: Method,
    /// The widest gap that counts.
    radius: f32,
    only_in_range: bool,
    is_creep: bool,
    /// What holds for every candidate that shares a row of stats.
    kin: Option<(StatsId, Option<Kin>)>,
    best: Option<UnitId>,
    best_score: u32,
    best_distance: f32,
}

#[derive(Clone, Copy)]
struct Kin {
    score: u32,
    range: f32,
}

impl<W: Observer> Engine<'_, W> {
    #[inline(always)]
    fn scan(&self, id: UnitId, method: Method, radius: f32) -> Scan<'_> {
        let (scanner, stats) = (self.unit(id), self.stats(id));
        let only_in_range = self.holds_ground(id);
        let reach = if self.setup.settings.ranked_targets || stats.speed > 0.0 {
            stats.reach
        } else {
            self.first_range(stats)
        };
        Scan {
            id,
            scanner,
            stats,
            here: self.position(id),
            method,
            radius: if only_in_range { radius.lesser(reach) } else { radius },
            only_in_range,
            is_creep: method == Method::Ranked
                && self.setup.sides[usize::from(scanner.side())].is_creeps,
            kin: None,
            best: None,
            best_score: 0,
            best_distance: f32::INFINITY,
        }
    }

    fn first_range(&self, stats: &Stats) -> f32 {
        stats.weapons.iter().find(|weapon| weapon.is_on()).map_or(0.0, |weapon| weapon.range)
    }

    #[inline(never)]
    fn weigh(&self, scan: &mut Scan, id: UnitId) {
        self.weigh_inline(scan, id);
    }

    /// Weighs every enemy within `gap`.
    #[inline(never)]
    fn weigh_all(&self, scan: &mut Scan, gap: f32) {
        let mut own = scan.clone();
        let (radius, foes) = (gap + own.scanner.radius(), Set::foes_of(own.scanner.side()));
        self.world
            .bodies()
            .near(own.here, radius, foes, self.now(), |id| self.weigh_inline(&mut own, id));
        *scan = own;
    }

    #[inline(always)]
    fn weigh_inline(&self, scan: &mut Scan, id: UnitId) {
        let candidate = self.unit(id);
        let kin = match scan.kin {
            Some((stats, kin)) if stats == candidate.stats() => kin,
            _ => self.meet_kin(scan, candidate.stats()),
        };
        let Some(Kin { mut score, range }) = kin else { return };
        let distance = (candidate.leg().at(self.now()) - scan.here).length();
        let to_edge = if candidate.footprint().is_some() {
            candidate.distance_from(scan.here, self.now())
        } else {
            distance - candidate.radius()
        };
        let gap = (to_edge - scan.scanner.radius()).greater(0.0);
        let is_current = scan.scanner.target() == Some(id);
        let is_too_close =
            (gap < scan.stats.min_range) & ((scan.method == Method::Ranked) | scan.only_in_range);
        let is_in_range = (gap <= range) & !is_too_close;
        if ((gap > scan.radius) | is_too_close | scan.only_in_range & !is_in_range) & !is_current {
            return;
        }
        if scan.method == Method::Ranked {
            let victim_side = candidate.target().map(|victim| self.unit(victim).side());
            let attacks_us = victim_side == Some(scan.scanner.side());
            score |= score_of([
                (MINDS_ITS_OWN, attacks_us | victim_side.is_none()),
                (IN_RANGE, is_in_range),
                (CURRENT, is_in_range & is_current),
                (ATTACKS_ME, candidate.target() == Some(scan.id)),
                (ATTACKS_US, attacks_us),
            ]);
            if scan.is_creep {
                score |= self.creep_answers(scan.id, id, gap - range);
            }
        }
        let is_level = (score == scan.best_score) & (distance == scan.best_distance);
        if (score > scan.best_score) | (score == scan.best_score) & (distance < scan.best_distance)
            || is_level
                && scan.best != Some(id)
                && self.wins_tie(scan.scanner.target(), scan.best, id)
        {
            (scan.best, scan.best_score, scan.best_distance) = (Some(id), score, distance);
        }
    }

    #[inline(always)]
    fn meet_kin(&self, scan: &mut Scan, row: StatsId) -> Option<Kin> {
        let stats = &self.world.stats[row];
        let slot = scan
            .stats
            .weapon_for(stats.description | Targets::ENEMY)
            .filter(|_| !stats.status.contains(Status::ASLEEP) || scan.method == Method::Lead);
        let score = if scan.method == Method::Ranked { worth(scan.stats, stats) } else { 0 };
        let kin = slot.map(|slot| Kin { score, range: scan.stats.weapon(slot).range });
        scan.kin = Some((row, kin));
        kin
    }

    /// A tie keeps the current target, else goes to the smaller y, then the smaller x.
    #[cold]
    fn wins_tie(&self, current: Option<UnitId>, best: Option<UnitId>, id: UnitId) -> bool {
        let standing = |id: UnitId| {
            let place = self.position(id);
            (current != Some(id), place.y, place.x, self.unit(id).rank, id)
        };
        best.is_none_or(|best| standing(id) < standing(best))
    }

    /// The questions that only creeps ask (W47). `beyond_range` is how much further off the candidate is than the creep's range.
    #[cold]
    fn creep_answers(&self, creep: UnitId, id: UnitId, beyond_range: f32) -> u32 {
        let (candidate, stats, life) = (self.unit(id), self.stats(id), self.world.life_of(id));
        let is_wise = self.world.records[creep].level >= 7;
        let is_our_hero = |victim| {
            self.unit(victim).side() == self.unit(creep).side()
                && self.stats(victim).is(Targets::HERO)
        };
        let answers = [
            (23, !stats.status.contains(Status::ROOTED)),
            (22, is_wise && stats.is(Targets::HERO) && beyond_range <= 150.0),
            (21, !self.setup.sides[usize::from(candidate.side())].is_creeps),
            (18, candidate.target().is_some_and(is_our_hero)),
            (17, worth(self.stats(creep), stats) & THREATENS != 0),
            (16, is_wise && beyond_range <= 0.0),
            (15, !stats.status.contains(Status::ENSNARED)),
            (14, is_wise && life < 100.0),
            (13, is_wise && life < 200.0),
            (12, is_wise && life < 300.0),
            (9, is_wise && stats.is(Targets::HERO)),
            (5, stats.speed < self.stats(creep).speed),
        ];
        score_of(answers.map(|(bit, yes)| (1 << bit, yes)))
    }

    /// The best enemy within `radius` of the unit's edge. Its current target is a candidate at any distance.
    #[inline(always)]
    pub fn best_target(&self, id: UnitId, radius: f32) -> Option<UnitId> {
        let method =
            if self.setup.settings.ranked_targets { Method::Ranked } else { Method::Nearest };
        let lead = self.unit(id).lead.filter(|&lead| self.unit(lead).is_present());
        let first_gap = lead.map_or(self.stats(id).reach + 8.0, |lead| self.gap(id, lead) + 2.0);
        self.search(self.scan(id, method, radius), first_gap)
    }

    /// The nearest enemy that the unit could attack, however far.
    #[inline(always)]
    pub fn nearest_enemy(&self, id: UnitId) -> Option<UnitId> {
        let lead = self
            .unit(id)
            .target()
            .or(self.unit(id).lead)
            .filter(|&lead| self.unit(lead).is_present());
        let first_gap = lead.map_or(2.0 * self.stats(id).acquire, |lead| self.gap(id, lead) + 2.0);
        self.search(self.scan(id, Method::Lead, f32::INFINITY), first_gap)
    }

    /// Whether no rescan could ever prefer another to this target while it stays in range.
    #[inline(always)]
    pub(super) fn is_beyond_compare(&self, id: UnitId, target: UnitId) -> bool {
        let side = &self.setup.sides[usize::from(self.unit(id).side())];
        let is_worthiest = || {
            worth(self.stats(id), self.stats(target)) | MINDS_ITS_OWN >= WORTHIEST
                && !self.stats(target).status.contains(Status::ASLEEP)
        };
        let is_plain_fight = self.setup.sides.len() == 2
            && self.unit(target).target().is_none_or(|victim| self.are_enemies(target, victim));
        !side.is_creeps
            && (!self.setup.settings.ranked_targets
                || matches!(self.unit(id).order, Order::Attack)
                || is_plain_fight && is_worthiest())
    }
}
