//! Puts units on the field: at the start, in waves, and by summoning.

use warmath_core::dice::{Dice, Stream};
use warmath_core::{BattleId, Losses, Real};

use super::acquire::SCAN_PERIOD;
use super::agenda::Plan;
use super::facing::Facing;
use super::steer::Detour;
use super::strike::Strikes;
use super::world::SideState;
use super::{Engine, Observer, Order, Phase, Unit, World};
use crate::angle::Angle;
use crate::definition::RegenWhen;
use crate::event::What;
use crate::geometry::{Leg, Point};
use crate::id::{Id, KindId, StatsId, Table, UnitId};
use crate::record::{CarriedItem, Record};
use crate::setup::{Setup, Tactics};
use crate::stats::Sources;
use crate::time::{NEVER, Time, next_beat, ticks};

/// The state from which every battle of a scenario starts, before its dice are dealt.
pub(crate) fn starting_world(setup: &Setup) -> World {
    let mut engine = Engine::new(setup, World::default(), ());
    let world = &mut engine.world;
    world.losses = vec![Losses::default(); setup.cast.groups.len() + 1];
    for side in setup.sides.iter().map(Some).chain([None]) {
        let mut research = Table::default();
        setup.upgrades.ids().for_each(|_| _ = research.push(0));
        side.iter()
            .flat_map(|side| &side.research)
            .for_each(|&(upgrade, level)| research[upgrade] = level);
        world.sides.push(SideState { research, ..SideState::default() });
    }
    engine.world.course.is_night = engine.next_dawn_or_dusk().1;
    (0..setup.squads.len()).for_each(|squad| engine.enlist(squad));

    // A crowd that flows round to the flanks ends up in one long line.
    let furthest = setup
        .squads
        .iter()
        .flat_map(|squad| &squad.places)
        .chain(setup.sides.iter().flat_map(|side| &side.route));
    let furthest = furthest
        .fold(0.0, |furthest, place| place.x.abs().greater(place.y.abs()).greater(furthest));
    let line = if setup.settings.collision { 16.0 * engine.world.units.len() as f32 } else { 0.0 };
    engine.world.course.extent = furthest.greater(line) + 512.0;
    engine.world.rebuild_bodies(setup);
    engine.world.rebuild_timers();

    engine.world.units.ids().for_each(|id| engine.step_clear(id));
    let present: Vec<_> =
        engine.world.units.ids().filter(|&id| engine.unit(id).is_present()).collect();
    for &id in &present {
        engine.start_buffs(id);
        engine.foresee_wasting(id);
        engine.spy_at_start(id);
    }
    present.into_iter().for_each(|id| engine.set_off_at_start(id));
    engine.plan_stalemate_check();
    engine.plan_script();
    if setup
        .kinds
        .iter()
        .any(|(_, kind)| matches!(kind.unit.regen_when, RegenWhen::Day | RegenWhen::Night))
    {
        engine.plan(engine.next_dawn_or_dusk().0, Plan::DawnOrDusk);
    }
    engine.world
}

/// The purposes of a unit's random streams (W23).
#[derive(Clone, Copy)]
enum Purpose {
    Dice,
    Procs,
    Choices,
}

/// A kind's radius, and half its footprint.
fn body(kind: KindId, setup: &Setup) -> (f32, Point) {
    let unit = &setup.kinds[kind].unit;
    let [width, depth] = unit.footprint.unwrap_or_default();
    (unit.collision as f32, Point::new(width as f32, depth as f32) * 16.0)
}

impl Unit {
    pub(super) fn new(
        kind_id: KindId,
        setup: &Setup,
        side: u8,
        place: Point,
        facing: Angle,
    ) -> Self {
        let (radius, extent) = body(kind_id, setup);
        let undealt = Stream::new(BattleId { seed: 0, index: 0 }, 0, 0);
        Self {
            leg: Leg::standing(place, 0),
            radius,
            extent,
            target: None,
            stats: StatsId(0),
            side,
            phase: Phase::Awaited,
            life: 0.0,
            life_at: 0,
            timer: 0,
            dice: undealt.clone(),
            rank: 0,
            group: 0,
            kind: kind_id,
            weapon: 0,
            is_pausing: true,
            swung_at: 0,
            settled: Default::default(),
            ready_at: 0,
            busy_until: 0,
            next_scan: 0,
            next_cast: NEVER,
            hurt_at: 0,
            first_attacker: None,
            next_attacker: None,
            previous_attacker: None,
            lead: None,
            facing: Facing::new(facing),
            order: standing_order(setup, side),
            last_seen: None,
            detour: Detour::default(),
            corner: None,
            procs: undealt.clone(),
            choices: undealt,
            strikes: Strikes::default(),
        }
    }

    pub(super) fn take_shape(&mut self, kind: KindId, setup: &Setup) {
        (self.kind, (self.radius, self.extent)) = (kind, body(kind, setup));
    }

    /// Gives it its streams, its rank and the phase of its scans (W45).
    #[inline]
    pub(super) fn deal(&mut self, battle: BattleId, owner: u64) {
        let stream = |purpose: Purpose| Stream::new(battle, owner, purpose as u32);
        (self.dice, self.procs, self.choices) =
            (stream(Purpose::Dice), stream(Purpose::Procs), stream(Purpose::Choices));
        self.rank = self.choices.roll(u16::MAX.into()) as u16;
        let arrival = if self.is_present() { 0 } else { self.timer };
        self.next_scan =
            next_beat(arrival + self.choices.roll(SCAN_PERIOD), SCAN_PERIOD, self.next_scan);
        if self.lead.is_some() {
            self.timer = self.timer.min(self.next_scan);
        }
    }
}

/// What a side's units do when they have no other order.
pub(super) fn standing_order(setup: &Setup, side: u8) -> Order {
    match setup.sides.get(usize::from(side)) {
        None => Order::Hold,
        Some(side) => match side.tactics {
            Tactics::Hold => Order::Hold,
            Tactics::Guard => Order::Stop,
            Tactics::March => Order::Route { fights: false },
            _ if side.route.is_empty() => Order::Hunt,
            _ => Order::Route { fights: true },
        },
    }
}

impl<W: Observer> Engine<'_, W> {
    /// Starts battle `id` from the mustered world.
    pub fn begin(&mut self, start: &World, id: BattleId) {
        self.world.reset_to(start);
        self.world.course.id = Some(id);
        let mut units = self.world.units.ids();
        for squad in &self.setup.squads {
            for (member, unit) in (0..squad.places.len()).zip(&mut units) {
                self.world.units[unit]
                    .deal(id, Stream::owner(squad.side.into(), squad.entry, member));
            }
        }
        if self.setup.sides.len() > 2 {
            self.world.units.ids().for_each(|id| self.jostle(id));
        }
        self.world.rebuild_timers();
    }

    /// Moves a unit that was put down in a wall or a building to the nearest open ground.
    fn step_clear(&mut self, id: UnitId) {
        let (unit, body) = (self.unit(id), self.unit(id).sweep());
        if self.meets_obstacles(id)
            && self.stats(id).speed > 0.0
            && self.any_obstacle(body, |obstacle| obstacle.overlaps(body))
        {
            let place = self.room_near(id, unit.leg.origin);
            (self.unit_mut(id).leg.origin, self.world.records[id].home) = (place, place);
            self.world.index(id, self.setup);
        }
    }

    /// In a ring of sides, each has two enemies equally near. A nudge decides between them fairly.
    fn jostle(&mut self, id: UnitId) {
        if self.stats(id).speed > 0.0 {
            let unit = self.unit_mut(id);
            unit.leg.origin = unit.leg.origin
                + Point::from_angle(unit.choices.uniform() as f32 * std::f32::consts::TAU) * 0.4;
            unit.lead = None;
            self.world.index(id, self.setup);
        }
    }

    fn enlist(&mut self, index: usize) {
        let (setup, squad) = (self.setup, &self.setup.squads[index]);
        let form = setup.form(squad.kind, &self.world.sides[usize::from(squad.side)].research);
        let kind = &setup.kinds[form];
        let mut record = Record {
            level: squad.level,
            is_fighter: true,
            experience: if kind.unit.hero.is_some() {
                self.experience_for(squad.level)
            } else {
                0.0
            },
            skills: squad.skills.clone().unwrap_or_default(),
            items: squad
                .items
                .iter()
                .map(|&item| CarriedItem { item, charges: setup.items[item].charges })
                .collect(),
            ..Record::default()
        };
        if squad.skills.is_none() {
            record.learn_skills(setup, kind, 0);
        }
        let is_obstacle = squad.side == setup.neutral();
        let group = if is_obstacle { setup.cast.groups.len() } else { index } as u16;
        let stats = StatsId::new(index);
        for (member, &place) in squad.places.iter().enumerate() {
            let arrival = squad
                .start
                .saturating_add(squad.every.saturating_mul(member as Time))
                .min(NEVER / 2);
            let mut unit = Unit {
                group,
                stats,
                timer: arrival,
                ..Unit::new(form, setup, squad.side, place, Angle::from_radians(squad.facing))
            };
            if arrival == 0 {
                unit.phase = Phase::Free;
            }
            if is_obstacle {
                (unit.timer, unit.is_pausing) = (NEVER, false);
            }
            self.add(unit, record.clone(), squad.health);
            self.world.sides[usize::from(squad.side)].fighters += 1;
        }
        if squad.places.is_empty() {
            self.world.stats.push(Default::default());
        }
    }

    /// Adds a unit with `health` of its full life, making its row of stats if that is the next one.
    pub(super) fn add(&mut self, mut unit: Unit, mut record: Record, health: f64) -> UnitId {
        let (setup, now) = (self.setup, self.now());
        let (id, kind) = (UnitId::new(self.world.units.len()), &setup.kinds[unit.kind]);
        let research = &self.world.sides[usize::from(unit.side)].research;
        (record.first_kind, record.first_side) = (unit.kind, unit.side);
        record.equip(id, setup, unit.kind, research);
        if unit.stats.index() == self.world.stats.len() {
            self.world.stats.push(
                Sources {
                    setup,
                    kind,
                    record: &record,
                    research,
                    is_night: self.world.course.is_night,
                }
                .stats(),
            );
        }
        let stats = &self.world.stats[unit.stats];
        (unit.life, unit.life_at) = ((stats.max_life * health).greater(1.0), now);
        (record.mana, record.mana_at) =
            (kind.unit.mana_start.unwrap_or(stats.max_mana).lesser(stats.max_mana), now);
        record.home = unit.leg.origin;
        unit.next_cast = if stats.has_autocast { now } else { NEVER };
        self.world.records.push(record);
        self.world.units.push(unit)
    }

    /// A unit of a wave comes onto the field.
    pub(super) fn arrive(&mut self, id: UnitId) {
        let now = self.now();
        let unit = self.unit_mut(id);
        (unit.phase, unit.life_at) = (Phase::Free, now);
        unit.leg = Leg::standing(unit.leg.origin, now);
        self.world.records[id].mana_at = now;
        self.world.index(id, self.setup);
        self.make_way(id);
        self.start_buffs(id);
        self.foresee_wasting(id);
        self.tell(|engine| What::Enter {
            unit: id,
            at: engine.position(id),
            life: engine.unit(id).life,
        });
        self.set_timer(id, now + 1);
    }

    /// The ticks until the next dawn or dusk, and whether it is night until then.
    fn next_dawn_or_dusk(&self) -> (Time, bool) {
        let settings = &self.setup.settings;
        let hours_a_second = settings.day_hours / settings.day_length;
        // A tick ahead, so that a twilight just reached counts as past.
        let hour = settings.time_of_day + crate::time::seconds(self.now() + 1) * hours_a_second;
        let until =
            |event: f64| ticks((event - hour).rem_euclid(settings.day_hours) / hours_a_second) + 1;
        (
            until(settings.dawn).min(until(settings.dusk)),
            until(settings.dawn) < until(settings.dusk),
        )
    }

    pub(super) fn pass_dawn_or_dusk(&mut self) {
        let (wait, is_night) = self.next_dawn_or_dusk();
        self.world.course.is_night = is_night;
        self.plan(wait, Plan::DawnOrDusk);
        for id in self.world.units.ids() {
            if matches!(
                self.setup.kinds[self.unit(id).kind].unit.regen_when,
                RegenWhen::Day | RegenWhen::Night
            ) {
                self.refresh(id, super::buffs::Resize::Shift);
            }
        }
    }
}
