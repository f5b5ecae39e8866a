//! The state of a battle: units, timers, the agenda and the index of bodies. It applies no rule.
//!
//! Rules change it through methods that keep its copies true. Players get only a shared reference.

mod agenda;
mod bodies;
mod changes;
mod detour;
mod facing;
mod outlook;
mod pending;
mod player;
mod record;
mod snapshot;
mod soundness;
mod timers;
mod unit;
mod world;

use std::cmp::Ordering;

pub(crate) use agenda::Plan;
pub(crate) use bodies::{Found, Least, NOBODY, ROUNDING, Set};
pub(crate) use detour::{Detour, HEADINGS, Progress};
pub(crate) use outlook::{Opinion, Outlook, Survey};
pub(crate) use pending::{Blow, Cause, Jump, Missile, Reach, Revival, Strikes, Travel};
pub(crate) use player::{Headway, Style};
pub(crate) use record::{ActiveBuff, CarriedItem, Claim, KnownSpell, Record, Summoned};
use smallvec::SmallVec;
pub(crate) use snapshot::Snapshot;
pub(crate) use timers::Turn;
pub(crate) use unit::{
    OVERRUN, Order, Phase, PlainHit, SCAN_PERIOD, SettledAttack, Unit, standing_order,
};
pub(crate) use world::{SideState, World};

use crate::command::Aimed;
use crate::definition::{Filter, Targets};
use crate::geometry::Point;
use crate::id::{AbilityId, UnitId};
use crate::setup::{Setup, Tactics};
use crate::spellbook::Status;
use crate::stats::Stats;
use crate::time::{Time, ticks};

/// Units with their distances. Most crowds fit without an allocation.
pub(crate) type Nearby = SmallVec<[(UnitId, f32); 32]>;

/// A battle's world, with the scenario that its ids refer to.
pub(crate) struct State<'a> {
    pub setup: &'a Setup,
    pub world: World,
}

impl State<'_> {
    #[inline(always)]
    pub fn now(&self) -> Time {
        self.world.now()
    }

    #[inline(always)]
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.world.units[id]
    }

    #[inline(always)]
    pub fn stats(&self, id: UnitId) -> &Stats {
        self.world.stats_of(id)
    }

    #[inline(always)]
    pub fn position(&self, id: UnitId) -> Point {
        self.unit(id).leg.at(self.now())
    }

    #[inline(always)]
    pub fn description(&self, id: UnitId, other: UnitId) -> Targets {
        self.world.description(self.setup, id, other)
    }

    #[inline]
    pub fn are_enemies(&self, id: UnitId, other: UnitId) -> bool {
        self.description(id, other).contains(Targets::ENEMY)
    }

    #[inline(always)]
    pub fn weapon_against(&self, id: UnitId, target: UnitId) -> Option<u8> {
        self.world.weapon_against(self.setup, id, target)
    }

    #[inline(always)]
    pub fn gap(&self, id: UnitId, other: UnitId) -> f32 {
        self.world.gap(id, other)
    }

    /// Those whose target is `id`.
    #[inline(always)]
    pub fn attackers(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(self.unit(id).first_attacker, |&attacker| {
            self.unit(attacker).next_attacker
        })
    }

    /// Whether it attacks only what is in range (W42).
    #[inline(always)]
    pub fn holds_ground(&self, id: UnitId) -> bool {
        self.stats(id).speed == 0.0 || matches!(self.unit(id).order, Order::Hold)
    }

    #[inline(always)]
    pub fn tactics(&self, id: UnitId) -> Tactics {
        self.setup.sides[usize::from(self.unit(id).side)].tactics
    }

    /// Where a spell or an order points.
    #[inline(always)]
    pub fn locate(&self, id: UnitId, at: Aimed) -> (Option<UnitId>, Point) {
        match at {
            Aimed::Caster => (Some(id), self.position(id)),
            Aimed::Unit(target) => (Some(target), self.position(target)),
            Aimed::Point(point) => (None, point),
        }
    }

    pub fn is_hero_like(&self, id: UnitId) -> bool {
        self.stats(id).is(Targets::HERO) || self.stats(id).status.contains(Status::RESISTANT)
    }

    pub fn is_creep(&self, id: UnitId) -> bool {
        self.setup.sides.get(usize::from(self.unit(id).side)).is_some_and(|side| side.is_creeps)
    }

    /// Whether the unit gets something that an illusion gets only if `illusions_get` it.
    pub fn gets(&self, id: UnitId, illusions_get: bool) -> bool {
        illusions_get || !self.world.records[id].is_illusion
    }

    /// Oldest first.
    pub fn summons_of(&self, id: UnitId, ability: AbilityId) -> impl Iterator<Item = UnitId> {
        let summons = self.world.records[id].summons.iter();
        (summons.filter(move |summoned| summoned.ability == ability))
            .map(|summoned| summoned.unit)
            .filter(|&id| self.unit(id).is_present())
    }

    /// Each fighter that is inside an enemy, with that enemy.
    pub fn swallowed(&self) -> impl Iterator<Item = (UnitId, UnitId)> {
        let records = &self.world.records;
        (records
            .iter()
            .flat_map(|(holder, record)| record.held.iter().map(move |&id| (id, holder))))
        .filter(|&(id, holder)| self.are_enemies(holder, id) && self.unit(id).is_present())
        .filter(|&(id, _)| records[id].is_fighter)
    }

    /// A unit that dies is a corpse once it has fallen. One that is summoned dead lies there already.
    pub fn is_corpse(&self, id: UnitId) -> bool {
        let (unit, record) = (self.unit(id), &self.world.records[id]);
        let has_fallen = || {
            record.summoner.is_some()
                || self.now() - unit.life_at >= ticks(self.setup.kinds[unit.kind].unit.death_time)
        };
        record.decays_at > self.now() && !record.is_blown_apart && has_fallen()
    }

    /// Those that `filter` allows to `id` and whose centre, or else edge, is within `radius`, with that distance.
    pub fn within(
        &self,
        id: UnitId,
        centre: Point,
        radius: f32,
        to_edge: bool,
        filter: Filter,
    ) -> Nearby {
        let mut found = Nearby::new();
        self.world.bodies.near(centre, radius, self.living(id, filter), self.now(), |other| {
            let distance = if to_edge {
                self.unit(other).distance_from(centre, self.now())
            } else {
                (self.position(other) - centre).length()
            };
            if distance <= radius && filter.allows(self.description(id, other)) {
                found.push((other, distance));
            }
        });
        found
    }

    /// Of units with their distances. Ties go by rank, so that they favour no side.
    pub fn nearest(&self, found: impl IntoIterator<Item = (UnitId, f32)>) -> Option<UnitId> {
        found.into_iter().min_by(|a, b| self.by_distance(a, b)).map(|(id, _)| id)
    }

    pub fn by_distance(&self, a: &(UnitId, f32), b: &(UnitId, f32)) -> Ordering {
        a.1.total_cmp(&b.1).then(self.unit(a.0).rank.cmp(&self.unit(b.0).rank))
    }
}
