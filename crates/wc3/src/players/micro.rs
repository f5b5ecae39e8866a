//! The `micro` player. A few times a second it looks over its army and gives orders, as a host would.
//!
//! It goes by the units' figures alone, so it plays a map's units as it does the game's.

mod footwork;
mod hazards;
mod nukes;
mod targets;

use hazards::{Shell, Storm};
use smallvec::SmallVec;
pub use targets::threat;

use crate::command::Command;
use crate::geometry::Point;
use crate::id::{Table, UnitId};
use crate::spellbook::Status;
use crate::state::{Headway, Order, Phase, State, Style, Turn, standing_order};
use crate::time::{SECOND, Time, seconds};

/// A side stops giving ground once it has gone this long without taking a further `LEAST_HEADWAY` of its
/// enemies' life. So no chase and no standoff lasts for ever.
const PATIENCE: Time = 20 * SECOND;
const LEAST_HEADWAY: f64 = 0.01;

/// The seconds that a walking unit needs to get its order, react and face its target.
const TURN_BACK: f32 = 0.5;

/// One turn of the players, who choose for one side after another.
struct Micro<'a> {
    state: &'a State<'a>,
    side: u8,
    is_patient: bool,
    sightings: Table<UnitId, Sighting>,
    shells: Vec<Shell<'a>>,
    storms: Vec<Storm<'a>>,
    /// The widest splash of any enemy's weapon.
    splash: f32,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    place: Point,
    /// What it will have left after the hits that are on their way.
    life: f32,
    threat: f32,
}

/// The orders of these sides for this turn. None sees another's.
pub fn direct(state: &State, sides: impl Iterator<Item = u8>) -> Vec<(UnitId, Command)> {
    let (mut micro, mut orders) = (Micro::survey(state), Vec::with_capacity(32));
    let sightings = micro.sightings.clone();
    for side in sides {
        (micro.side, micro.is_patient) = (side, is_patient(state, side));
        micro.splash = hazards::widest_splash(state, side);
        micro.sightings.clone_from(&sightings);
        let army = in_order_of_striking(state, side);
        let volley = micro.combine_nukes(&army);
        let is_free = |&id: &UnitId| !is_casting(state, id) && volley.iter().all(|it| it.0 != id);
        orders.extend_from_slice(&volley);
        for id in army.into_iter().filter(is_free) {
            if let Some(order) = micro.order_for(id) {
                orders.push((id, order));
            }
        }
    }
    orders
}

/// The side's units that can take an order now. Whoever strikes first chooses first, so that the later ones can
/// tell who is as good as dead.
fn in_order_of_striking(state: &State, side: u8) -> SmallVec<[UnitId; 32]> {
    let ours =
        state.world.units.iter().filter(|&(id, it)| it.side() == side && takes_orders(state, id));
    let mut turns: SmallVec<[_; 32]> =
        ours.map(|(id, it)| Turn::new(it.ready_at, it.rank, id)).collect();
    turns.sort_unstable();
    turns.into_iter().map(Turn::unit).collect()
}

/// The side's headway, brought up to date.
pub fn headway(state: &State, side: u8) -> Headway {
    let (mut life, mut full) = (0.0, 0.0);
    for (id, unit) in state.world.units.iter() {
        let is_enemy = unit.side() != side && unit.side() != state.setup.neutral();
        if is_enemy && state.world.records[id].summoner.is_none() {
            full += state.stats(id).max_life;
            if !matches!(unit.phase, Phase::Dead | Phase::Gone) {
                life += state.world.life_of(id);
            }
        }
    }
    let (last, life_taken) = (state.world.sides[usize::from(side)].headway, 1.0 - life / full);
    match life_taken >= last.life_taken + LEAST_HEADWAY {
        true => Headway { gained_at: state.now(), life_taken },
        false => last,
    }
}

pub fn is_patient(state: &State, side: u8) -> bool {
    state.now() - state.world.sides[usize::from(side)].headway.gained_at < PATIENCE
}

/// What a host, a script or a taunt has told a unit to do is left to run its course.
fn takes_orders(state: &State, id: UnitId) -> bool {
    let (unit, record) = (state.unit(id), &state.world.records[id]);
    let order = record.order_before_cast.unwrap_or(unit.order);
    unit.is_present()
        && !state.stats(id).status.intersects(Status::HELPLESS | Status::SWARMING)
        && (record.is_directed || order == standing_order(state.setup, unit.side()))
}

/// A unit that the player sent to cast does not chase a target that has got out of range.
fn is_casting(state: &State, id: UnitId) -> bool {
    let unit = state.unit(id);
    let is_own_choice = state.world.records[id].order_before_cast.is_some();
    matches!(unit.order, Order::Cast { .. }) && (is_own_choice || !unit.leg().is_walk())
}

impl<'a> Micro<'a> {
    /// What every side sees alike.
    fn survey(state: &'a State<'a>) -> Self {
        let sight = |id| Sighting {
            place: state.position(id),
            life: state.world.life_of(id) as f32,
            threat: threat(state, id),
        };
        let sightings = state
            .world
            .units
            .iter()
            .map(|(id, unit)| if unit.is_present() { sight(id) } else { Sighting::default() });
        let (side, is_patient, splash) = Default::default();
        let mut missiles: SmallVec<[_; 32]> = state.world.agenda.missiles().collect();
        // A save does not keep the agenda's order, and a sum depends on its order.
        missiles.sort_unstable_by_key(|missile| missile.number);
        let (shells, storms) = (hazards::shells(state, &missiles), hazards::storms(state));
        let mut micro = Self {
            state,
            side,
            is_patient,
            sightings: sightings.collect(),
            shells,
            storms,
            splash,
        };
        micro.count_hits_under_way(&missiles);
        micro.count_spells_under_way();
        micro
    }

    fn style(&self, id: UnitId) -> Style {
        if self.is_patient { self.state.world.records[id].style } else { Style::Firm }
    }

    /// Seconds until it can swing again.
    fn cooldown(&self, id: UnitId) -> f32 {
        seconds(self.state.unit(id).ready_at.saturating_sub(self.state.now())) as f32
    }

    /// World units a second.
    fn speed(&self, id: UnitId) -> f32 {
        let stats = self.state.stats(id);
        if stats.status.intersects(Status::PINNED) { 0.0 } else { stats.speed * SECOND as f32 }
    }

    /// Nothing, if the unit is doing the right thing already.
    fn order_for(&mut self, id: UnitId) -> Option<Command> {
        let (state, unit) = (self.state, self.state.unit(id));
        if unit.phase == Phase::Swinging {
            return None;
        }
        if let Some(step) = self.step(id) {
            return self.walk(id, step);
        }
        let stays_put = self.style(id) == Style::Yielding || self.is_cut_off_by_storm(id);
        match self.take_aim(id, stays_put) {
            Some(target) => (unit.target() != Some(target)).then_some(Command::Attack(target)),
            None if stays_put => Some(Command::Hold),
            None => {
                (unit.order != standing_order(state.setup, self.side)).then_some(Command::Resume)
            }
        }
    }

    /// A new order would make the unit forget its way round a crowd, so one that is half right stands.
    fn walk(&self, id: UnitId, step: Point) -> Option<Command> {
        let here = self.sightings[id].place;
        let is_on_its_way = matches!(self.state.unit(id).order, Order::Move(goal)
            if (goal - here).dot(step) > step.length_squared() / 2.0);
        (!is_on_its_way).then_some(Command::Move(here + step))
    }
}
