//! The commander's moves in defense: a unit mans the best ground near it, and never gives that up.

use super::assessment::{Assessment, GOOD_SHOT};
use super::worth::{Placement, best_of};
use super::{Plan, Planner};
use crate::Terrain;
use crate::battle::{Battle, Reach, Stop};
use crate::map::Hex;
use crate::troops::Role;

/// Melee defense that is worth moving for, or staying for.
const SHELTER: i32 = 2;
/// A unit goes this many hexes towards the enemy for a river bank, a crest or the like.
const FORWARD: usize = 4;
/// An army that has done nothing for this many rounds is taken to have stopped.
const LULL: u32 = 4;

impl Planner {
    /// The move of an unengaged unit.
    pub(super) fn defend(&mut self, battle: &Battle, unit: usize) -> Plan {
        let stand = Placement::new(battle, unit);
        let Some(mut assessment) = Assessment::new(stand) else {
            return self.garrison(battle, unit, false).unwrap_or(Plan::Hold);
        };
        assessment.is_patient = true;
        let post = Post::new(assessment);
        let (assessment, goal) = (&post.assessment, post.assessment.goal);
        if let Some(plan) = self.garrison(battle, unit, post.is_sheltered()) {
            return plan;
        }
        self.reach.explore(battle, unit);
        let reach = &self.reach;
        if post.must_sally() && !post.can_hide(reach) {
            return self.command(battle, unit);
        }
        let kept = || reach.stops().filter(|stop| post.keeps_ground(reach, stop));
        if let Some((stop, facing)) = assessment.best_attack_hex(kept()) {
            self.reach.path(&stop, &mut self.path);
            return Plan::March(facing);
        }
        let stop =
            (assessment.has_marks().then(|| assessment.better_shooting_hex(kept())).flatten())
                .or_else(|| assessment.needs_refuge().then(|| assessment.refuge(kept())).flatten())
                .or_else(|| post.better_station(reach));
        match stop {
            Some(stop) => self.march_to(battle, unit, &stop, goal),
            None if assessment.is_caster() => assessment.wait(),
            None => assessment.reform().unwrap_or_else(|| assessment.wait()),
        }
    }
}

/// A defender where it stands.
struct Post<'a> {
    assessment: Assessment<'a>,
    battle: &'a Battle,
    unit: usize,
    hex: Hex,
    /// A wall or a gate lies between it and the nearest enemy.
    is_behind_wall: bool,
    /// The nearest enemy is fighting a friend, or has got inside the walls.
    is_called: bool,
}

impl<'a> Post<'a> {
    fn new(assessment: Assessment<'a>) -> Self {
        let Assessment { stand: Placement { battle, unit, hex, .. }, enemy, goal, .. } = assessment;
        let is_behind_wall = battle.setup.map.barrier_between(goal, hex).is_some();
        let is_inside = battle.setup.map.barrier_between(battle.setup.musters[enemy].hex, goal);
        let is_called = battle.is_engaged(enemy) || is_inside.is_some();
        Self { assessment, battle, unit, hex, is_behind_wall, is_called }
    }

    fn shelter(&self, hex: Hex) -> i32 {
        self.battle.setup.map.shelter(&self.battle.setup.rules, hex, self.assessment.goal)
    }

    fn is_sheltered(&self) -> bool {
        self.is_behind_wall || self.shelter(self.hex) >= SHELTER
    }

    /// An enemy that has only shooters and casters left will never storm it, so waiting wins nothing.
    fn must_sally(&self) -> bool {
        let Self { battle, unit, .. } = *self;
        let (side, role) = (battle.side(unit), |unit: usize| battle.troops(unit).role);
        let is_busy = |unit: usize| battle.round <= battle.units[unit].last_busy + LULL;
        let is_unhurt =
            |it: usize| battle.units[it].strength == battle.troops(it).starting_strength;
        let will_storm =
            |it: usize| battle.units[it].is_in_the_fight() && role(it) == Role::Fighter;
        if battle.setup.objective.is_some_and(|objective| objective.side == side)
            || battle.army(1 - side).any(will_storm)
            || is_busy(self.assessment.enemy) && battle.army(side).all(is_unhurt)
        {
            return false;
        }
        let is_shooting = |it: usize| role(it) != Role::Fighter && is_busy(it);
        match role(unit) {
            Role::Fighter => !(self.is_sheltered() && battle.standing(side).any(is_shooting)),
            _ => {
                self.assessment.shot < GOOD_SHOT / 2.0 && !self.assessment.has_marks()
                    || !is_busy(unit)
            }
        }
    }

    /// Whether it is, or can get, far enough inside a wall not to be shot at.
    fn can_hide(&self, reach: &Reach) -> bool {
        let is_hidden = |hex| self.battle.setup.map.is_hidden_by_wall(self.assessment.goal, hex);
        is_hidden(self.hex) || self.is_behind_wall && reach.stops().any(|stop| is_hidden(stop.hex))
    }

    /// Whether it would only be a target on the wall: a caster, or foot against an army of shooters.
    fn keeps_its_head_down(&self) -> bool {
        let battle = self.battle;
        let enemies = || battle.standing(1 - battle.side(self.unit));
        let shooters = || enemies().filter(|&it| battle.troops(it).role != Role::Fighter).count();
        match battle.troops(self.unit).role {
            Role::Fighter => 2 * shooters() > enemies().count() && self.assessment.distance > 2,
            role => role == Role::Caster,
        }
    }

    /// Whether the way to `stop` leaves no wall, and keeps any objective manned.
    fn stays_inside(&self, reach: &Reach, stop: &Stop) -> bool {
        let (battle, map) = (self.battle, &self.battle.setup.map);
        let leaves_wall = |(from, to)| {
            map.direction(from, to).is_some_and(|way| map.barrier_of(from, way).is_some())
        };
        let leaves_objective =
            battle.setup.objective.is_some_and(|it| it.distance(map, stop.hex) > 0);
        !(reach.steps(stop).any(leaves_wall)
            || leaves_objective && battle.is_last_at_objective(self.unit))
    }

    /// Nor does it go downhill or over water, nor out of cover but to help a friend.
    fn keeps_ground(&self, reach: &Reach, stop: &Stop) -> bool {
        let (map, charts) = (&self.battle.setup.map, &self.battle.setup.rules.charts);
        let cover = |hex| charts.terrain[map.ground(hex).terrain].melee_ac;
        let gives_up = |(from, to)| {
            map.direction(to, from).is_some_and(|back| map.crossings(to, back).iter().count() > 0)
        };
        self.stays_inside(reach, stop)
            && !reach.steps(stop).any(gives_up)
            && (self.is_called && !self.assessment.shoots || cover(stop.hex) >= cover(self.hex))
    }

    /// Where it is more use: at the wall, nearer to a fight, or in better shelter.
    fn better_station(&self, reach: &Reach) -> Option<Stop> {
        let Self { battle, unit, hex, .. } = *self;
        let (map, assessment) = (&battle.setup.map, &self.assessment);
        let (stays_back, is_at_wall) =
            (battle.is_screened(unit), |hex| map.ground(hex).is_at_wall());
        if assessment.shot > GOOD_SHOT || assessment.is_caster() && !assessment.shoots {
            return None;
        }
        let stops = || reach.stops().filter(|stop| !stop.is_engaged);
        let kept = || stops().filter(|stop| self.keeps_ground(reach, stop));
        let nearest = |stops: &mut dyn Iterator<Item = &Stop>, goal: Hex| {
            let worth =
                |hex| f64::from(self.shelter(hex)) / 8.0 - f64::from(map.distance(hex, goal));
            let (stop, best) = best_of(stops.map(|stop| (*stop, worth(stop.hex))))?;
            (best > worth(hex)).then_some(stop)
        };
        if self.is_behind_wall && map.ground(hex).terrain != Terrain::Tower {
            let inside = stops().filter(|stop| self.stays_inside(reach, stop));
            let hides = self.keeps_its_head_down();
            if hides && is_at_wall(hex) {
                let hidden = inside.filter(|stop| !is_at_wall(stop.hex));
                return hidden.min_by_key(|stop| stop.spent).copied();
            }
            let suits = |stop: &&Stop| match stays_back || hides {
                true => !is_at_wall(stop.hex),
                false => is_at_wall(stop.hex) || !is_at_wall(hex),
            };
            return nearest(&mut inside.filter(suits), assessment.goal);
        } else if self.is_called && !stays_back {
            return nearest(&mut kept(), assessment.goal);
        } else if assessment.is_threatened(1) {
            return None;
        }
        let is_better = |other: Hex| self.shelter(other) >= self.shelter(hex) + SHELTER;
        let near = kept().filter(|stop| is_better(stop.hex));
        let near = best_of(near.map(|stop| (*stop, self.shelter(stop.hex).into())));
        near.map(|(stop, _)| stop).or_else(|| {
            let reach = FORWARD.min(assessment.distance as usize / 3);
            let mut ahead = map.line(hex, assessment.goal, battle.side(unit) == 0).take(reach);
            let goal = ahead.find(|&it| map.ground(it).is_on_map && is_better(it))?;
            let is_free = !stays_back && battle.occupant(goal).is_none();
            nearest(&mut kept(), goal).filter(|_| is_free)
        })
    }
}
