//! Casting a spell: getting in range, the cast point, and paying for it.

use warmath_core::Real;

use super::buffs::Resize;
use super::condition::Asker;
use super::effect::Cause;
use super::walk::{LOOK_PERIOD, MARGIN};
use super::{Engine, Order, Phase, Witness};
use crate::angle::{Angle, span};
use crate::command::Aimed;
use crate::definition::Targets;
use crate::event::What;
use crate::id::{PowerId, UnitId};
use crate::record::Worn;
use crate::spellbook::{Aim, Ends, Spell, Status, Trigger};
use crate::time::{NEVER, SECOND, Time, ticks};

/// A unit looks for a spell to cast this often.
pub(super) const CAST_PERIOD: Time = SECOND / 2;

impl<'a, W: Witness> Engine<'a, W> {
    pub(super) fn spell(&self, power: PowerId) -> &'a Spell {
        self.setup.book.powers[power].cast.as_ref().expect("only spells are readied")
    }

    /// Why the unit cannot cast this now, if it cannot.
    pub(super) fn hindrance(&self, id: UnitId, power: PowerId) -> Option<&'static str> {
        let spell = self.spell(power);
        match self.world.records[id].spells.iter().find(|readied| readied.power == power) {
            None => Some("it does not have that spell"),
            Some(_)
                if spell.trigger.is_none() && self.stats(id).status.intersects(Status::MUTE) =>
            {
                Some("it cannot cast in its present state")
            }
            Some(_) if self.is_toggled(id, spell) => None,
            Some(readied) if readied.ready_at > self.now() => {
                Some("the spell's cooldown is running")
            }
            Some(_) if spell.cost > self.world.mana_of(id) => Some("it lacks the mana"),
            Some(_) => (spell.needs.as_ref())
                .filter(|needs| !self.holds(needs, self.asker(id, power), id))
                .map(|_| "something that the spell needs is missing"),
        }
    }

    pub(super) fn asker(&self, caster: UnitId, power: PowerId) -> Asker {
        Asker { caster, talent: self.setup.book.powers[power].talent }
    }

    pub(super) fn is_toggled(&self, id: UnitId, spell: &Spell) -> bool {
        spell.toggle.is_some_and(|toggle| {
            self.world.records[id].buffs.iter().any(|worn| worn.buff == toggle)
        })
    }

    pub(super) fn can_aim(&self, asker: Asker, spell: &Spell, at: Aimed) -> bool {
        let id = asker.caster;
        let target = match (spell.aim, self.locate(id, at).0) {
            (Aim::Unit, Some(target)) => target,
            (aim, _) => return aim != Aim::Unit,
        };
        let Some(description) = self.perceive(id, target) else { return false };
        let resists = || {
            description.contains(Targets::SPELL_IMMUNE) && !spell.pierces_immunity
                || spell.targets & (Targets::HERO | Targets::NONHERO) == Targets::NONHERO
                    && self.is_hero_like(target)
        };
        spell.targets.filter().allows(description)
            && !(description.contains(Targets::ENEMY)
                && (description.contains(Targets::UNSEEN) || resists()))
            && spell.only.as_ref().is_none_or(|only| self.holds(only, asker, target))
            && (spell.cost_per_life == 0.0
                || self.cost(spell, Some(target)) <= self.world.mana_of(id))
    }

    fn cost(&self, spell: &Spell, target: Option<UnitId>) -> f64 {
        spell.cost + target.map_or(0.0, |target| spell.cost_per_life * self.world.life_of(target))
    }

    /// The decision of a unit that means to cast.
    pub(super) fn approach_to_cast(&mut self, id: UnitId, power: PowerId, at: Aimed) {
        let (spell, now, here) = (self.spell(power), self.now(), self.position(id));
        if self.hindrance(id, power).is_some() || !self.can_aim(self.asker(id, power), spell, at) {
            return self.end_cast(id);
        }
        let (target, point) = self.locate(id, at);
        let gap = target
            .map_or((point - here).length() - self.unit(id).radius, |target| self.gap(id, target));
        let to_go = if spell.aim == Aim::Caster {
            0.0
        } else {
            gap - (spell.range as f32).greater(4.0 * MARGIN)
        };
        if to_go > 0.0 && self.stats(id).speed == 0.0 {
            return self.end_cast(id);
        } else if to_go > 0.0 {
            return self.walk(id, point, to_go + MARGIN, now + LOOK_PERIOD);
        }
        let (settings, stats) = (&self.setup.settings, self.stats(id));
        if settings.must_face && stats.speed > 0.0 && point != here {
            let (rate, tolerance) = (stats.turn_rate, span(settings.facing_tolerance));
            let turning =
                self.unit_mut(id).facing.turn(Angle::of(point - here), now, rate, tolerance);
            if turning > 0 {
                return self.stand(id, now + turning);
            }
        }
        self.halt(id);
        let cast_point = self.setup.kinds[self.unit(id).kind].unit.cast_point;
        let unit = self.unit_mut(id);
        (unit.phase, unit.is_pausing) = (Phase::Casting, false);
        self.set_timer(id, now + ticks(spell.cast_time + cast_point));
    }

    pub(super) fn reach_cast_point(&mut self, id: UnitId) {
        let Order::Cast { power, at } = self.unit(id).order else {
            unreachable!("a new order interrupts a cast")
        };
        let (spell, asker) = (self.spell(power), self.asker(id, power));
        let is_unbidden = self.world.records[id].order_before_cast.is_some();
        // Someone else may have got there first.
        let is_wasted = match (spell.aim, at, &spell.auto) {
            (Aim::Unit, Aimed::Unit(target), Some(policy)) => {
                is_unbidden && self.is_wasted_on(target, asker, policy)
            }
            _ => false,
        };
        let can_cast =
            !is_wasted && self.hindrance(id, power).is_none() && self.can_aim(asker, spell, at);
        let backswing = ticks(self.setup.kinds[self.unit(id).kind].unit.cast_backswing);
        let now = self.now();
        let unit = self.unit_mut(id);
        (unit.phase, unit.busy_until) = (Phase::Free, if can_cast { now + backswing } else { now });
        self.end_cast(id);
        if can_cast {
            self.world.records[id].chosen = is_unbidden.then_some(power);
            self.cast(id, power, at);
        }
    }

    /// Goes back to what it was doing.
    fn end_cast(&mut self, id: UnitId) {
        match self.world.records[id].order_before_cast.take() {
            Some(order) => {
                self.resume(id, order);
                self.stand(id, self.now() + super::decide::SECOND_THOUGHT);
            }
            None => self.finish_order(id),
        }
    }

    pub(super) fn resume(&mut self, id: UnitId, order: Order) {
        self.unit_mut(id).order = order;
        if order == Order::Attack && self.unit(id).target.is_none() {
            self.forget_target(id);
        }
    }

    /// Sets off the first of the unit's spells that waits for this occasion, and says if there was one.
    pub(super) fn trigger(&mut self, id: UnitId, trigger: Trigger) -> bool {
        let mut powers = self.world.records[id].spells.iter().map(|readied| readied.power);
        let power = powers.find(|&power| {
            self.spell(power).trigger == Some(trigger) && self.hindrance(id, power).is_none()
        });
        power.inspect(|&power| self.cast(id, power, Aimed::Caster)).is_some()
    }

    /// Pays for a spell and lets it go.
    pub(super) fn cast(&mut self, id: UnitId, power: PowerId, at: Aimed) {
        let (spell, talent, now) =
            (self.spell(power), self.setup.book.powers[power].talent, self.now());
        let (target, point) =
            self.locate(id, if spell.aim == Aim::Caster { Aimed::Caster } else { at });
        self.tell(|engine| What::Cast {
            unit: id,
            ability: engine.setup.book.talents[talent].name.clone(),
            target,
            at: point,
        });
        let mut spent = 0.0;
        if !self.is_toggled(id, spell) {
            spent = -self.add_mana(id, -self.cost(spell, target));
            let readied =
                self.world.records[id].spells.iter_mut().find(|readied| readied.power == power);
            let item = readied.and_then(|readied| {
                readied.ready_at = now + ticks(spell.cooldown);
                readied.item
            });
            item.into_iter().for_each(|item| self.use_charge(id, item));
        }
        if spell.trigger.is_none() {
            self.end_buffs(id, Ends::CAST);
        }
        let target = target.filter(|_| spell.aim != Aim::Point);
        self.together(|engine| {
            if !target.is_some_and(|target| {
                engine.are_enemies(id, target) && engine.trigger(target, Trigger::Spell)
            }) {
                engine.release(spell, Cause::new(id, talent, target, point));
            }
            engine.answer_cast(id, spent);
        });
    }

    /// Sets off the buffs that wait for their bearer to spend mana.
    fn answer_cast(&mut self, id: UnitId, spent: f64) {
        let worn = self.world.records[id].worn(&self.setup.book);
        let waiting: Vec<_> = (worn.filter(|(_, buff)| buff.on_cast.is_some() && spent > 0.0))
            .map(|(worn, buff)| {
                (buff.on_cast, Cause::new(worn.source, buff.talent, Some(id), self.position(id)))
            })
            .collect();
        waiting.into_iter().for_each(|(script, cause)| self.run(script, cause.scaled(spent)));
    }

    pub(super) fn stop_channelling(&mut self, id: UnitId) {
        if self.stats(id).status.contains(Status::CHANNELING) {
            self.take_off(id, |worn, _| worn.status.contains(Status::CHANNELING));
        }
    }

    pub(super) fn release(&mut self, spell: &Spell, cause: Cause) {
        match spell.toggle {
            Some(toggle) if self.is_toggled(cause.caster, spell) => {
                self.take_off(cause.caster, |worn, _| worn.buff == toggle);
                return;
            }
            Some(toggle) => self.put_on(cause.caster, Worn::new(toggle, cause.caster, NEVER)),
            None => {}
        }
        self.run(spell.effects, Cause { pierces_immunity: spell.pierces_immunity, ..cause });
    }

    fn use_charge(&mut self, id: UnitId, item: crate::id::ItemId) {
        let items = &mut self.world.records[id].items;
        match items
            .iter()
            .position(|carried| carried.item == item)
            .map(|slot| (slot, items[slot].charges))
        {
            Some((slot, 1)) => {
                items.remove(slot);
                self.re_equip(id, Resize::Scale);
            }
            Some((slot, 2..)) => items[slot].charges -= 1,
            _ => {}
        }
    }
}
