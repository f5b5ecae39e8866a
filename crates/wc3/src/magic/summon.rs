//! Summons, corpses, and the return of the dead.

use warmath_core::Real;
use warmath_core::dice::{Dice, Stream};

use super::Resize;
use crate::angle::Angle;
use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::geometry::Point;
use crate::id::{Id, KindId, StatsId, UnitId};
use crate::spellbook::{Revive, Status, Summon};
use crate::state::{Cause, Phase, Plan, Record, Revival, Summoned, Unit, World};
use crate::time::ticks;

/// The most units that one effect brings.
const LARGEST_SUMMONS: f64 = 1000.0;

impl<W: Observer> Engine<'_, W> {
    pub(super) fn summon(&mut self, summon: &Summon, cause: Cause) {
        let (caster, original) = (cause.caster, cause.target.filter(|_| summon.copy));
        let Some(kind) = original.map(|id| self.unit(id).kind).or(summon.unit) else { return };
        if summon.count.trunc() > LARGEST_SUMMONS {
            return self.end_as_runaway();
        }
        for place in self.places(summon, cause) {
            if self.world.units.is_full() || self.world.stats.is_full() {
                return self.end_as_runaway();
            }
            let Some(id) = self.create(caster, kind, place, original) else { return };
            if summon.dead {
                self.unit_mut(id).life = 0.0;
                self.set_presence(id, Phase::Dead);
                self.leave_corpse(id);
                continue;
            }
            let stats = self.stats(id);
            let is_fighter = !stats.is(Targets::WARD) && !stats.status.intersects(Status::UNHURT);
            self.world.records[id].is_fighter = is_fighter;
            self.side_of(id).fighters += u32::from(is_fighter);
            self.tell(|_| What::Summon { unit: caster, summoned: id });
            self.arrive(id);
            if summon.duration > 0.0 {
                let lifetime = summon.duration + self.stats(caster).summon_time;
                self.plan(ticks(lifetime), Plan::Dismissal(id));
            }
            let World { units, records, .. } = &mut self.world;
            let summons = &mut records[caster].summons;
            summons.retain(|summoned| units[summoned.unit].phase != Phase::Dead);
            summons.push(Summoned { unit: id, ability: cause.ability, is_bound: summon.bound });
            self.run(summon.effects, self.on(cause, id).scaled(1.0));
        }
        if summon.most >= 1.0 {
            let mut alive: Vec<_> = self.summons_of(caster, cause.ability).collect();
            if !summon.spares_oldest {
                alive.reverse();
            }
            alive.into_iter().skip(summon.most as usize).for_each(|id| self.kill(id, None));
        }
    }

    /// Where each of the summoned comes. A caster that shares a ring with them goes to its own place.
    fn places(&mut self, summon: &Summon, cause: Cause) -> Vec<Point> {
        let (caster, count) = (cause.caster, summon.count as usize);
        let from_caster = |turn: f32, distance: f64| {
            let angle = self.facing_of(caster).radians() + turn * std::f32::consts::TAU;
            self.position(caster) + Point::from_angle(angle) * distance as f32
        };
        if summon.ring <= 0.0 || !self.unit(caster).is_present() {
            return vec![
                if summon.ahead > 0.0 {
                    from_caster(0.0, summon.ahead)
                } else {
                    cause.point
                };
                count
            ];
        }
        let on_ring = |place| from_caster(0.25 - place as f32 / (count + 1) as f32, summon.ring);
        let mut places: Vec<_> = (0..=count).map(on_ring).collect();
        let own = places.remove(self.unit_mut(caster).choices.roll(count as u32 + 1) as usize - 1);
        self.blink(caster, own, summon.ring as f32);
        places
    }

    /// Adds an awaited unit to the side of `summoner`, as near to `place` as there is room.
    fn create(
        &mut self,
        summoner: UnitId,
        kind: KindId,
        place: Point,
        original: Option<UnitId>,
    ) -> Option<UnitId> {
        let (setup, now, parent) = (self.setup, self.now(), self.unit(summoner));
        let (side, battle) = (parent.side(), self.world.course.id?);
        let groups = &setup.sides.get(usize::from(side))?.summons;
        let group = groups.iter().find(|&&(summoned, _)| summoned == kind);
        let group = group.map_or(parent.group, |&(_, group)| group);
        let mut unit = Unit::new(kind, setup, side, place, self.facing_of(summoner)).joining(
            group,
            StatsId::new(self.world.stats.len()),
            now + 1,
        );
        let state = &mut self.world.sides[usize::from(side)];
        state.summoned += 1;
        unit.deal(battle, Stream::owner(side.into(), u16::MAX.into(), state.summoned as usize));

        let definition = &setup.kinds[kind].unit;
        let level = if definition.hero.is_some() { 1 } else { definition.level };
        let mut record = Record { level, summoner: Some(summoner), ..Record::default() };
        let mut health = 1.0;
        if let Some(id) = original {
            let Record { level, tomes, skills, items, .. } = self.world.records[id].clone();
            record = Record { level, tomes, skills, items, is_copy: true, ..record };
            if self.unit(id).is_present() {
                record.is_illusion = true;
                health = self.world.life_of(id) / self.stats(id).max_life;
            }
        }
        let id = self.add(unit, record, health);
        let place = self.room_near(id, place);
        self.put_down(id, place);
        Some(id)
    }

    fn facing_of(&self, id: UnitId) -> Angle {
        self.unit(id).facing.at(self.now(), self.stats(id).turn_rate)
    }

    /// Heroes, summons, flyers, machines and buildings leave none.
    pub fn leaves_a_corpse(&self, id: UnitId) -> bool {
        const BODILESS: Targets = (Targets::CATEGORIES.difference(Targets::GROUND))
            .union(Targets::HERO)
            .union(Targets::SUMMONED)
            .union(Targets::MECHANICAL)
            .union(Targets::ABSENT);
        self.setup.book.uses_corpses && !self.stats(id).is(BODILESS)
    }

    pub fn leave_corpse(&mut self, id: UnitId) {
        let (settings, unit) = (&self.setup.settings, &self.setup.kinds[self.unit(id).kind].unit);
        let lasts = unit.death_time + settings.decay_time + settings.bone_decay_time;
        self.world.records[id].decays_at = self.now() + ticks(lasts);
    }

    pub(super) fn destroy(&mut self, id: UnitId, destroyer: UnitId) {
        self.kill(id, Some(destroyer));
        self.world.records[id].decays_at = 0;
    }

    pub(super) fn revive(&mut self, revive: &Revive, cause: Cause, id: UnitId) {
        let (stats, record) = (self.stats(id), &self.world.records[id]);
        if self.unit(id).phase != Phase::Dead || record.is_returning {
            return;
        }
        let life_share = revive.life.map(|life| life / stats.max_life).or(revive.life_share);
        let mana_share = revive.mana_share.unwrap_or(record.mana / stats.max_mana.greater(1.0));
        let revival = Revival {
            cause,
            effects: revive.effects,
            life_share: life_share.unwrap_or(1.0).clamp(0.0, 1.0) as f32,
            mana_share: mana_share.clamp(0.0, 1.0) as f32,
        };
        let record = &mut self.world.records[id];
        (record.is_returning, record.decays_at) = (true, 0);
        self.side_of(id).fighters += u32::from(self.world.records[id].is_fighter);
        self.plan(ticks(revive.delay), Plan::Revival(id, revival));
    }

    pub fn rise(&mut self, id: UnitId, revival: Revival) {
        let (now, place) = (self.now(), self.position(id));
        self.renew(id);
        let record = &mut self.world.records[id];
        (record.is_returning, record.is_blown_apart) = (false, false);
        (record.order_before_cast, record.vanished_at) = (None, now);
        self.re_equip(id, Resize::Scale);
        let (max_life, max_mana) = (self.stats(id).max_life, self.stats(id).max_mana);
        self.unit_mut(id).life = (max_life * f64::from(revival.life_share)).greater(1.0);
        self.world.records[id].mana = max_mana * f64::from(revival.mana_share);
        let place = self.room_near(id, place);
        self.put_down(id, place);
        self.arrive(id);
        self.run(revival.effects, self.on(revival.cause, id));
    }
}
