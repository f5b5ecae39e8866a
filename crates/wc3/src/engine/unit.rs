use serde::{Deserialize, Serialize};
use warmath_core::Real;
use warmath_core::dice::Stream;

use super::attack::SettledAttack;
use super::facing::Facing;
use super::steer::Detour;
use super::walk::OVERRUN;
use crate::command::Aimed;
use crate::definition::Targets;
use crate::geometry::{Leg, Point, Rect};
use crate::id::{BehaviourId, KindId, StatsId, UnitId};
use crate::time::Time;

/// What every decision and hit needs of a unit. The rest is in its `Record`.
///
/// Fields that are used together share a cache line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C, align(16))]
pub(crate) struct Unit {
    pub leg: Leg,
    pub radius: f32,
    /// Half its footprint, or zero.
    pub extent: Point,
    pub target: Option<UnitId>,
    pub stats: StatsId,
    pub side: u8,
    pub phase: Phase,
    pub life: f64,
    /// When `life` was last brought up to date.
    pub life_at: Time,
    pub timer: Time,

    pub order: Order,
    pub hurt_at: Time,
    pub swung_at: Time,
    /// When its cooldown ends.
    pub ready_at: Time,
    /// When its backswing or its reaction ends.
    pub busy_until: Time,
    pub next_scan: Time,
    pub next_cast: Time,
    pub rank: u16,
    pub group: u16,
    pub kind: KindId,
    /// Which weapon its last swing used.
    pub weapon: u8,
    /// It stands only for a moment, so those behind it wait and do not walk round.
    pub is_pausing: bool,
    pub facing: Facing,

    /// The head of the list of those whose target it is, and its own links in its target's list.
    pub first_attacker: Option<UnitId>,
    pub next_attacker: Option<UnitId>,
    pub previous_attacker: Option<UnitId>,
    /// The nearest enemy that it last knew of, while it has no target.
    pub lead: Option<UnitId>,
    /// Where its target stood when it last set off after it (W58).
    pub last_seen: Option<Point>,
    pub detour: Detour,
    /// The corner of an obstacle that it is walking to.
    pub corner: Option<Point>,
    /// For reactions and other choices.
    pub choices: Stream,

    pub dice: Stream,
    pub settled: SettledAttack,
    pub procs: Stream,
    /// The strikes that came up for the swing under way.
    pub strikes: super::strike::Strikes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// Its timer is its next decision.
    Free,
    /// Its timer is the damage point of a swing.
    Swinging,
    /// It and its target stand still and nothing could change its mind, so its next swing is taken
    /// for granted and its timer is that swing's damage point. Whatever upsets this calls `unsettle`.
    Settled,
    /// Its timer is the cast point of the spell in its order.
    Casting,
    /// Its timer is its arrival on the field.
    Awaited,
    Dead,
    /// It left the field alive.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Fights what it sees, and else heads for the nearest enemy.
    Hunt,
    Stop,
    Hold,
    /// Follows its side's route.
    Route {
        fights: bool,
    },
    Move(Point),
    AttackMove(Point),
    Patrol {
        to: Point,
        from: Point,
    },
    /// The target is in `Unit::target`.
    Attack,
    AttackGround(Point),
    Follow(UnitId),
    Cast {
        behaviour: BehaviourId,
        at: Aimed,
    },
}

impl Unit {
    #[inline]
    pub fn is_present(&self) -> bool {
        !matches!(self.phase, Phase::Awaited | Phase::Dead | Phase::Gone)
    }

    #[inline]
    pub fn footprint(&self) -> Option<Rect> {
        (self.extent.x > 0.0).then(|| Rect::around(self.leg.origin, self.extent))
    }

    /// The point of it that range is measured to from `from`, and how far its edge lies before that (W40).
    #[inline]
    pub fn nearest_to(&self, from: Point, now: Time) -> (Point, f32) {
        match self.footprint() {
            Some(footprint) => (footprint.nearest_to(from), 0.0),
            None => (self.leg.at(now), self.radius),
        }
    }

    /// Whether others must go round it, rather than wait for it to move on.
    #[inline]
    pub fn is_planted(&self) -> bool {
        !self.leg.is_walk() & !self.is_pausing
    }

    /// Life regenerates continuously, and is brought up to date only when it changes otherwise (W21).
    #[inline(always)]
    pub fn life_by(&self, now: Time, regen: f64, max_life: f64) -> f64 {
        (self.life + regen * f64::from(now - self.life_at)).lesser(max_life)
    }

    /// From `from` to its edge.
    #[inline]
    pub fn distance_from(&self, from: Point, now: Time) -> f32 {
        let (point, edge) = self.nearest_to(from, now);
        (point - from).length() - edge
    }

    /// Between the two units' edges (W40).
    #[inline(always)]
    pub fn gap_to(&self, other: &Self, now: Time) -> f32 {
        (other.distance_from(self.leg.at(now), now) - self.radius).greater(0.0)
    }

    /// What `other` is to it, as target lists say.
    #[inline(always)]
    pub fn allegiance_of(&self, other: &Self, neutral_side: u8) -> Targets {
        match other.side {
            side if side == neutral_side => Targets::NEUTRAL,
            side if side != self.side => Targets::ENEMY,
            _ if std::ptr::eq(self, other) => Targets::SELF,
            _ => Targets::FRIEND,
        }
    }

    /// Everywhere that others must allow for it to be.
    #[inline]
    pub fn sweep(&self) -> Rect {
        let Leg { origin, velocity, start, end } = self.leg;
        let path =
            Rect::spanning(origin, origin + velocity * (end - start + OVERRUN) as i32 as f32);
        Rect { low: path.low - self.extent, high: path.high + self.extent }.grown(self.radius)
    }
}
