//! Plays a battle. Nothing ticks: each unit has a timer for its next action, and an agenda holds the rest.

mod acquire;
mod agenda;
mod area;
mod attack;
mod autocast;
mod bodies;
mod buffs;
mod cast;
mod commands;
mod condition;
mod death;
mod decide;
mod effect;
mod ending;
mod experience;
mod facing;
mod hit;
mod missile;
mod muster;
mod observer;
mod route;
mod scan;
mod spread;
mod steer;
mod strike;
mod summon;
mod timers;
mod transform;
mod unit;
mod walk;
mod world;
mod wound;

use agenda::Plan;
use bodies::Set;
use fearless_simd::Level;
pub(crate) use muster::starting_world;
pub(crate) use observer::{Observer, Trace};
pub(crate) use scan::own_worth;
use timers::Turn;
pub(crate) use unit::{Order, Phase, Unit};
use warmath_core::dice::{Dice, Stream};
pub(crate) use world::World;

use crate::definition::{Filter, Targets};
use crate::event::{Event, What};
use crate::geometry::Point;
use crate::id::UnitId;
use crate::setup::Setup;
use crate::stats::Stats;
use crate::time::{Time, seconds};

pub(crate) struct Engine<'a, W> {
    pub setup: &'a Setup,
    pub world: World,
    pub observer: W,
    /// Off only to show that the work skipped could not have mattered.
    pub takes_shortcuts: bool,
    /// Which vector instructions to use. All give the same bits.
    pub level: Level,
    /// How many lists of effects are under way, each set off by the last.
    effect_depth: u32,
    /// How many lists the outermost of them has set off.
    effects_run: u32,
    /// Spare room for `make_way`.
    stopped: Vec<(UnitId, f32)>,
}

impl<'a, W: Observer> Engine<'a, W> {
    #[inline(always)]
    pub fn new(setup: &'a Setup, world: World, observer: W) -> Self {
        Self {
            setup,
            world,
            observer,
            takes_shortcuts: true,
            level: Level::new(),
            effect_depth: 0,
            effects_run: 0,
            stopped: Vec::new(),
        }
    }

    /// Plays on to `deadline` or the end of the battle.
    pub fn run_until(&mut self, deadline: Time) {
        if self.world.course.ending.is_some() {
            return;
        }
        let limit = crate::time::ticks(self.setup.settings.time_limit);
        self.world.course.deadline = deadline.min(limit);
        loop {
            let turn = self.world.timers.first();
            let planned = self.world.agenda.next_time();
            if turn.time().min(planned) > self.world.course.deadline {
                break;
            }
            if let Some(trace) = self.observer.trace() {
                trace.steps.clear();
            }
            if turn.time() < planned {
                self.world.course.turn = turn;
                self.act(turn.unit());
            } else {
                self.world.course.turn = Turn::opening(planned);
                self.carry_out_plan();
            }
        }
        debug_assert!(self.world.is_indexed(self.setup));
        if self.world.course.ending.is_none() {
            self.world.course.turn = self.world.course.turn.max(Turn::closing(deadline.min(limit)));
            if deadline >= limit {
                self.time_out();
            }
        }
    }

    /// Whatever it does, it sets the unit's timer anew.
    #[inline(always)]
    fn act(&mut self, id: UnitId) {
        match self.world.units[id].phase {
            Phase::Free => self.decide(id),
            Phase::Settled => self.strike_settled(id),
            phase => self.act_otherwise(id, phase),
        }
    }

    /// Kept apart, since the processor foresees two plain choices better than one of many.
    #[inline(never)]
    fn act_otherwise(&mut self, id: UnitId, phase: Phase) {
        match phase {
            Phase::Swinging => self.reach_damage_point(id),
            Phase::Casting => self.reach_cast_point(id),
            Phase::Awaited => self.arrive(id),
            _ => unreachable!("the timer of one who has left the field is stopped"),
        }
    }

    #[inline(never)]
    fn carry_out_plan(&mut self) {
        let Some(plan) = self.world.agenda.pop() else { return };
        match plan {
            Plan::Missile(missile) => self.fly_on(missile),
            Plan::SpellMissile { script, cause, number, launched } => {
                self.land_spell(script, cause, number, launched)
            }
            Plan::Expiry { unit, serial } => self.expire(unit, serial),
            Plan::Pulse { unit, serial } => self.pulse(unit, serial),
            Plan::FirstPulse { unit, serial } => self.stagger_pulse(unit, serial),
            Plan::Beat { script, cause, every, until } => self.beat(script, cause, every, until),
            Plan::Revival(unit, revival) => self.rise(unit, revival),
            Plan::Aura { unit, serial } => self.radiate(unit, serial),
            Plan::Fade { unit, serial, every } => self.fade(unit, serial, every),
            Plan::Dismissal(unit) => self.kill(unit, None),
            Plan::Wasting(unit) => self.waste_away(unit),
            Plan::ScriptEntry => self.follow_script(),
            Plan::DawnOrDusk => self.pass_dawn_or_dusk(),
            Plan::StalemateCheck => self.check_stalemate(),
        }
    }

    #[inline(always)]
    fn now(&self) -> Time {
        self.world.now()
    }

    #[inline(always)]
    fn unit(&self, id: UnitId) -> &Unit {
        &self.world.units[id]
    }

    #[inline(always)]
    fn unit_mut(&mut self, id: UnitId) -> &mut Unit {
        &mut self.world.units[id]
    }

    #[inline(always)]
    fn stats(&self, id: UnitId) -> &Stats {
        self.world.stats_of(id)
    }

    #[inline(always)]
    fn position(&self, id: UnitId) -> Point {
        self.unit(id).leg.at(self.now())
    }

    #[inline(always)]
    fn set_timer(&mut self, id: UnitId, time: Time) {
        let unit = &mut self.world.units[id];
        unit.timer = time;
        self.world.timers.set(Turn::new(time, unit.rank, id));
    }

    /// Brings another unit's next decision forward to `time`, or as near to it as it is free.
    #[inline]
    fn wake(&mut self, id: UnitId, time: Time) {
        let unit = self.unit(id);
        let time = time.max(unit.busy_until).max(self.now() + 1);
        if unit.phase == Phase::Free && time < unit.timer {
            self.set_timer(id, time);
        }
    }

    fn side_of(&mut self, id: UnitId) -> &mut world::SideState {
        &mut self.world.sides[usize::from(self.world.units[id].side)]
    }

    fn next_serial(&mut self) -> u32 {
        self.world.course.serial = self.world.course.serial.wrapping_add(1).max(1);
        self.world.course.serial
    }

    fn plan(&mut self, delay: Time, plan: Plan) {
        let (time, serial) = (self.now() + delay.max(1), self.next_serial());
        self.world.agenda.push(time, serial, plan);
    }

    #[inline(always)]
    fn tell(&mut self, what: impl FnOnce(&Self) -> What) {
        if self.observer.trace().is_some() {
            let event = Event { time: seconds(self.now()), what: what(self) };
            self.observer.trace().into_iter().for_each(|trace| trace.events.push(event.clone()));
        }
    }

    /// Runs `hit`, then forgets the arithmetic that it noted, so that the next victim's starts from the same point.
    #[inline(always)]
    fn aside<T>(&mut self, hit: impl FnOnce(&mut Self) -> T) -> T {
        let noted = self.observer.trace().map(|trace| trace.steps.clone());
        let result = hit(self);
        if let (Some(trace), Some(noted)) = (self.observer.trace(), noted) {
            trace.steps = noted;
        }
        result
    }

    /// True with probability `chance`, by one of the unit's streams.
    fn chance(&mut self, id: UnitId, stream: fn(&mut Unit) -> &mut Stream, chance: f64) -> bool {
        match self.observer.trace().and_then(|trace| trace.every_roll.as_mut()) {
            Some(dice) => dice.chance(chance),
            None => chance > 0.0 && stream(&mut self.world.units[id]).chance(chance),
        }
    }

    #[inline]
    fn description(&self, id: UnitId, other: UnitId) -> Targets {
        self.world.description(self.setup, id, other)
    }

    fn are_enemies(&self, id: UnitId, other: UnitId) -> bool {
        self.description(id, other).contains(Targets::ENEMY)
    }

    /// Those that `filter` allows to `id` and whose centre, or else edge, is within `radius`, with that distance.
    fn within(
        &self,
        id: UnitId,
        centre: Point,
        radius: f32,
        to_edge: bool,
        filter: Filter,
    ) -> Vec<(UnitId, f32)> {
        let mut found = Vec::new();
        self.world.bodies.near(centre, radius, Set::PRESENT, self.now(), |other| {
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

    /// Nearest first. Ties go by rank, so that they favour no side.
    fn sort_by_distance(&self, found: &mut [(UnitId, f32)]) {
        found.sort_by(|a, b| {
            a.1.total_cmp(&b.1).then(self.unit(a.0).rank.cmp(&self.unit(b.0).rank))
        });
    }
}
