//! The casting policy: when a unit casts unbidden, and on whom.

use warmath_core::Real;

use super::area::Line;
use super::bodies::Set;
use super::cast::CAST_PERIOD;
use super::condition::Viewpoint;
use super::walk::{LOOK_PERIOD, MARGIN};
use super::{Engine, Observer, Order};
use crate::command::Aimed;
use crate::definition::Targets;
use crate::geometry::Point;
use crate::id::{AbilityId, BehaviourId, UnitId};
use crate::record::Claim;
use crate::spellbook::{Aim, Crowd, Pick, Policy, Spell, Status};
use crate::time::{NEVER, SECOND, Time};

/// With no enemy this near, or in the spell's range, a unit is at peace.
const SIGHT: f32 = 800.0;
/// Nobody looks further than this for someone to cast on.
const LONGEST_REACH: f32 = 2000.0;
/// How far behind the nearest fighter a unit with nobody to attack stays.
const ESCORT_GAP: f32 = 200.0;

impl<W: Observer> Engine<'_, W> {
    /// Casts or sets out to cast, if there is cause. True if that was the unit's decision.
    #[inline(never)]
    pub(super) fn consider_casting(&mut self, id: UnitId) -> bool {
        let now = self.now();
        self.unit_mut(id).next_cast = now + CAST_PERIOD;
        // One that is still on its way to a cast of its own choosing chooses anew.
        if let Some(order) = self.world.records[id].order_before_cast.take() {
            self.resume(id, order);
        }
        let order = self.unit(id).order;
        if matches!(
            order,
            Order::Cast { .. } | Order::Move(_) | Order::Follow(_) | Order::Route { fights: false }
        ) {
            return false;
        }
        let Some((behaviour, at)) = self.choose_spell(id) else {
            let spells = self.world.records[id].spells.iter();
            let ready_at = spells.filter_map(|known| {
                let spell = self.spell(known.behaviour);
                spell.auto.as_ref().map(|_| if spell.toggle.is_some() { 0 } else { known.ready_at })
            });
            self.unit_mut(id).next_cast = ready_at.min().unwrap_or(NEVER).max(now + CAST_PERIOD);
            return false;
        };
        if self.spell(behaviour).instant && at == Aimed::Caster {
            self.decide_at(id, now + 1);
            self.cast(id, behaviour, at);
            return true;
        }
        if let Aimed::Unit(target) = at {
            self.claim(target, id, self.setup.book.behaviours[behaviour].ability, now + SECOND);
        }
        self.world.records[id].order_before_cast = Some(order);
        self.unit_mut(id).order = Order::Cast { behaviour, at };
        false
    }

    /// The first of its spells, which are in order of priority, that has a use.
    fn choose_spell(&self, id: UnitId) -> Option<(BehaviourId, Aimed)> {
        self.world.records[id].spells.iter().find_map(|known| {
            let (behaviour, spell) = (known.behaviour, self.spell(known.behaviour));
            let policy = spell.auto.as_ref().filter(|_| self.hindrance(id, behaviour).is_none())?;
            let viewpoint =
                Viewpoint { caster: id, ability: self.setup.book.behaviours[behaviour].ability };
            match (
                policy.in_turn().find_map(|policy| self.choose_aim(viewpoint, spell, policy)),
                self.is_toggled(id, spell),
            ) {
                (Some(at), false) => Some((behaviour, at)),
                (None, true) => Some((behaviour, Aimed::Caster)),
                _ => None,
            }
        })
    }

    fn choose_aim(&self, viewpoint: Viewpoint, spell: &Spell, policy: &Policy) -> Option<Aimed> {
        let id = viewpoint.caster;
        if policy.caster.as_ref().is_some_and(|caster| !self.holds(caster, viewpoint, id)) {
            return None;
        }
        let mut found = match spell.aim {
            Aim::Caster if spell.toggle.is_none() && self.wears(id, viewpoint.ability) => {
                return None;
            }
            Aim::Caster if policy.crowd.is_none() => {
                return self.is_timely(id, spell, policy).then_some(Aimed::Caster);
            }
            _ if !self.is_timely(id, spell, policy) => return None,
            Aim::Caster => vec![(id, 0.0)],
            Aim::Unit | Aim::Point => self.candidates(viewpoint, spell, policy),
        };
        if let Some(crowd) = policy.crowd.as_ref().filter(|_| !found.is_empty()) {
            self.keep_most_crowded(viewpoint, crowd, &mut found);
        }
        let appeals = found.into_iter().map(|one| (self.appeal(policy.pick, one), one.0));
        let (_, best) =
            appeals.reduce(|best, other| if other.0 > best.0 { other } else { best })?;
        Some(if spell.aim == Aim::Caster { Aimed::Caster } else { Aimed::Unit(best) })
    }

    /// Nothing is spent before the armies meet.
    fn is_timely(&self, id: UnitId, spell: &Spell, policy: &Policy) -> bool {
        let unit = self.unit(id);
        let sight = (spell.range as f32).clamp(SIGHT, LONGEST_REACH) + unit.radius;
        policy.at_peace
            || unit.target.is_some()
            || unit.first_attacker.is_some()
            || self.any_near(id, self.position(id), sight, Targets::ENEMY, |other, _| {
                self.can_see(id, other)
            })
    }

    /// Whom the policy would cast on, or at, with their distances.
    fn candidates(
        &self,
        viewpoint: Viewpoint,
        spell: &Spell,
        policy: &Policy,
    ) -> Vec<(UnitId, f32)> {
        /// No common unit's centre is further than this inside its edge.
        const WIDEST: f32 = 96.0;
        let (id, stats) = (viewpoint.caster, self.stats(viewpoint.caster));
        let is_stuck = self.holds_ground(id)
            || stats.status.intersects(Status::PINNED)
            || self.unit(id).detour.is_under_way();
        let range = spell.range as f32;
        let reach =
            if is_stuck { range } else { range.greater(stats.acquire) }.lesser(LONGEST_REACH);

        let (wanted, allowed) = (policy.target.targets, spell.targets);
        let sides = match wanted & Targets::ALLEGIANCES {
            sides if !sides.is_empty() => sides,
            _ if spell.aim == Aim::Unit && allowed.filter().barred.contains(Targets::ENEMY) => {
                Targets::OURS
            }
            _ => Targets::ENEMY,
        };
        let sought =
            sides | if spell.aim == Aim::Unit { allowed - Targets::ALLEGIANCES } else { wanted };
        let mut found = Vec::new();
        self.for_near(
            id,
            self.position(id),
            reach + self.unit(id).radius + WIDEST,
            sought,
            |other, distance| {
                if self.holds(&policy.target, viewpoint, other)
                    && self.gap(id, other) <= reach
                    && self.can_see(id, other)
                    && self.can_aim(viewpoint, spell, Aimed::Unit(other))
                    && (spell.aim == Aim::Point
                        || !self.is_wasted_on(other, viewpoint, policy)
                            && !self.is_claimed(other, viewpoint, policy))
                {
                    found.push((other, distance));
                }
            },
        );
        found
    }

    /// Whether it has already what the spell would do to it.
    pub(super) fn is_wasted_on(&self, id: UnitId, viewpoint: Viewpoint, policy: &Policy) -> bool {
        policy.disables && self.stats(id).status.intersects(Status::DISABLED)
            || self.wears(id, viewpoint.ability)
    }

    /// Tells other casters that a spell is on its way to `id`.
    pub(super) fn claim(&mut self, id: UnitId, caster: UnitId, ability: AbilityId, until: Time) {
        if self.setup.book.abilities[ability].is_exclusive {
            self.world.records[id].claim = Claim { caster, ability, until };
        }
    }

    fn is_claimed(&self, id: UnitId, viewpoint: Viewpoint, policy: &Policy) -> bool {
        let Claim { caster, ability, until } = self.world.records[id].claim;
        let is_own = caster == viewpoint.caster && ability == viewpoint.ability;
        until > self.now()
            && !is_own
            && (ability == viewpoint.ability
                || policy.disables && self.setup.book.abilities[ability].disables)
    }

    /// Keeps the aims that reach the most of the crowd, if that is enough and nobody to be spared is reached.
    fn keep_most_crowded(
        &self,
        viewpoint: Viewpoint,
        crowd: &Crowd,
        aims: &mut Vec<(UnitId, f32)>,
    ) {
        let (here, radius, length) =
            (self.position(viewpoint.caster), crowd.radius as f32, crowd.length as f32);
        let furthest = aims.iter().fold(length + radius, |furthest, aim| furthest.greater(aim.1));
        let furthest = if length > 0.0 || aims[0].0 != viewpoint.caster || aims.len() > 1 {
            furthest
        } else {
            0.0
        };
        let (members, spared) = self.crowd_near(viewpoint, crowd, here, furthest + radius);
        let mut most = self.quorum(viewpoint.caster, crowd);
        let mut best = Vec::new();
        for &aim in aims.iter() {
            let toward = self.position(aim.0);
            let line = Line { from: here, toward, length, radii: [radius; 2] };
            let is_reached = |&&place: &&Point| match length > 0.0 {
                true => line.covers(place),
                false => (place - toward).length_squared() <= radius * radius,
            };
            let count = members.iter().filter(is_reached).count();
            if count >= most && !spared.iter().any(|place| is_reached(&place)) {
                if count > most {
                    best.clear();
                }
                most = count;
                best.push(aim);
            }
        }
        *aims = best;
    }

    /// Where the members of a crowd stand, and where those to be spared do.
    fn crowd_near(
        &self,
        viewpoint: Viewpoint,
        crowd: &Crowd,
        centre: Point,
        radius: f32,
    ) -> (Vec<Point>, Vec<Point>) {
        let members = self.find(viewpoint, centre, radius, &crowd.of);
        let mut spared = Vec::new();
        if !crowd.spares.is_empty() {
            self.for_near(viewpoint.caster, centre, radius, crowd.spares, |id, _| {
                spared.push(self.position(id))
            });
        }
        (members.into_iter().map(|(id, _)| self.position(id)).collect(), spared)
    }

    fn quorum(&self, id: UnitId, crowd: &Crowd) -> usize {
        let (states, side) =
            (&self.world.sides[..self.setup.sides.len()], usize::from(self.unit(id).side));
        let (all, ours) = (
            states.iter().map(|state| state.fighters).sum::<u32>(),
            self.world.sides[side].fighters,
        );
        let left =
            if crowd.of.targets.contains(Targets::ENEMY) { all.saturating_sub(ours) } else { ours };
        (crowd.least as usize).min(left as usize).max(1)
    }

    /// Whether a spell channelled unbidden at `point` still reaches more whom it is meant for than whom it is not.
    pub(super) fn is_worth_channelling(
        &self,
        id: UnitId,
        behaviour: BehaviourId,
        point: Point,
    ) -> bool {
        let viewpoint =
            Viewpoint { caster: id, ability: self.setup.book.behaviours[behaviour].ability };
        let crowd = self.spell(behaviour).auto.as_ref().and_then(|policy| policy.crowd.as_ref());
        crowd.is_none_or(|crowd| {
            let (members, spared) = self.crowd_near(viewpoint, crowd, point, crowd.radius as f32);
            members.len() > spared.len()
        })
    }

    /// The decision of a hunter with nobody to attack. A caster or an aura's bearer keeps up with those who have.
    #[cold]
    pub(super) fn escort(&mut self, id: UnitId) {
        let (until, here) = (self.unit(id).next_scan, self.position(id));
        let has_aura = self.world.records[id]
            .active_buffs(&self.setup.book)
            .any(|(_, buff)| buff.aura.is_some());
        if !self.stats(id).has_autocast && !has_aura {
            return self.stand(id, until);
        }
        let nearest = |targets, is_wanted: &dyn Fn(UnitId) -> bool| {
            let radii = [2.0 * ESCORT_GAP, 8.0 * ESCORT_GAP, f32::MAX];
            let mut radii = radii.into_iter().skip(if self.world.bodies.narrows() { 0 } else { 2 });
            radii.find_map(|radius| {
                self.pick_near(id, (here, radius), targets, Pick::Nearest, is_wanted)
            })
        };
        let is_busy = |other| self.unit(other).target.or(self.unit(other).lead).is_some();
        let is_busy_friend = |other| is_busy(other) && self.unit(other).side == self.unit(id).side;
        let friend = self
            .world
            .bodies
            .any(Set::PRESENT, is_busy_friend)
            .then(|| nearest(Targets::FRIEND, &is_busy));
        let leader = friend.flatten().or_else(|| nearest(Targets::ENEMY, &|_| true));
        match leader.map(|leader| (self.position(leader), self.gap(id, leader) - ESCORT_GAP)) {
            Some((goal, to_go)) if to_go > 0.0 => {
                self.walk(id, goal, to_go + MARGIN, self.now() + LOOK_PERIOD)
            }
            _ => self.stand(id, until),
        }
    }
}
