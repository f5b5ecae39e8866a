//! Casting a spell: getting in range, the cast point, and paying for it.

use warmath_core::Real;

use super::{Resize, Viewpoint};
use crate::angle::{Angle, span};
use crate::combat::SECOND_THOUGHT;
use crate::command::Aimed;
use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::id::{AbilityId, BehaviourId, UnitId};
use crate::movement::{LOOK_PERIOD, MARGIN};
use crate::spellbook::{Aim, Ends, Spell, Status, Trigger};
use crate::state::{ActiveBuff, Cause, Claim, Order, Phase, State};
use crate::time::{NEVER, SECOND, Time, ticks};

/// A unit looks for a spell to cast this often.
pub const CAST_PERIOD: Time = SECOND / 2;

impl<'a> State<'a> {
    pub fn spell(&self, behaviour: BehaviourId) -> &'a Spell {
        self.setup.book.behaviours[behaviour].cast.as_ref().expect("only spells are known")
    }

    /// Why the unit cannot cast this now, if it cannot.
    pub fn hindrance(&self, id: UnitId, behaviour: BehaviourId) -> Option<&'static str> {
        let spell = self.spell(behaviour);
        match self.world.records[id].spells.iter().find(|known| known.behaviour == behaviour) {
            None => Some("it does not have that spell"),
            Some(_)
                if spell.trigger.is_none() && self.stats(id).status.intersects(Status::MUTE) =>
            {
                Some("it cannot cast in its present state")
            }
            Some(_) if self.is_toggled(id, spell) => None,
            Some(known) if known.ready_at > self.now() => Some("the spell's cooldown is running"),
            Some(_) if spell.cost > self.world.mana_of(id) => Some("it lacks the mana"),
            Some(_) => (spell.needs.as_ref())
                .filter(|needs| !self.holds(needs, self.viewpoint(id, behaviour), id))
                .map(|_| "something that the spell needs is missing"),
        }
    }

    pub fn viewpoint(&self, caster: UnitId, behaviour: BehaviourId) -> Viewpoint {
        Viewpoint { caster, ability: self.setup.book.behaviours[behaviour].ability }
    }

    pub fn is_toggled(&self, id: UnitId, spell: &Spell) -> bool {
        spell.toggle.is_some_and(|toggle| {
            self.world.records[id].buffs.iter().any(|active| active.buff == toggle)
        })
    }

    pub fn can_aim(&self, viewpoint: Viewpoint, spell: &Spell, at: Aimed) -> bool {
        let id = viewpoint.caster;
        let (target, point) = self.locate(id, at);
        if spell.near.as_ref().is_some_and(|near| {
            self.find(viewpoint, point, near.radius as f32, &near.of).is_empty()
        }) {
            return false;
        }
        let Some(target) = target.filter(|_| spell.aim == Aim::Unit) else {
            return spell.aim != Aim::Unit;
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
            && spell.only.as_ref().is_none_or(|only| self.holds(only, viewpoint, target))
            && (spell.cost_per_life == 0.0
                || self.cost(spell, Some(target)) <= self.world.mana_of(id))
    }

    /// Whether its friends cast on it unbidden.
    pub fn takes_autocast(&self, id: UnitId) -> bool {
        self.gets(id, self.setup.settings.illusions_get_autocast)
    }

    pub fn cost(&self, spell: &Spell, target: Option<UnitId>) -> f64 {
        spell.cost + target.map_or(0.0, |target| spell.cost_per_life * self.world.life_of(target))
    }
}

impl<W: Observer> Engine<'_, W> {
    /// Tells other casters that a spell is on its way to `id`.
    pub fn claim(&mut self, id: UnitId, caster: UnitId, ability: AbilityId, until: Time) {
        if self.setup.book.abilities[ability].is_exclusive {
            self.world.records[id].claim = Claim { caster, ability, until };
        }
    }

    /// The decision of a unit that means to cast.
    pub fn approach_to_cast(&mut self, id: UnitId, behaviour: BehaviourId, at: Aimed) {
        let (spell, now, here) = (self.spell(behaviour), self.now(), self.position(id));
        if self.hindrance(id, behaviour).is_some()
            || !self.can_aim(self.viewpoint(id, behaviour), spell, at)
        {
            return self.end_cast(id);
        }
        let (target, point) = self.locate(id, at);
        let gap = target.map_or((point - here).length() - self.unit(id).radius(), |target| {
            self.gap(id, target)
        });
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
        let cast_point =
            spell.cast_point.unwrap_or(self.setup.kinds[self.unit(id).kind].unit.cast_point);
        let unit = self.unit_mut(id);
        (unit.phase, unit.is_pausing) = (Phase::Casting, false);
        self.set_timer(id, now + ticks(spell.cast_time + cast_point));
    }

    pub fn reach_cast_point(&mut self, id: UnitId, is_called_off: bool) {
        let Order::Cast { behaviour, at } = self.unit(id).order else {
            unreachable!("a new order interrupts a cast")
        };
        let (spell, viewpoint) = (self.spell(behaviour), self.viewpoint(id, behaviour));
        let is_unbidden = self.world.records[id].order_before_cast.is_some();
        let can_cast = !is_called_off
            && self.hindrance(id, behaviour).is_none()
            && self.can_aim(viewpoint, spell, at);
        let backswing =
            spell.backswing.unwrap_or(self.setup.kinds[self.unit(id).kind].unit.cast_backswing);
        let (now, reach) = (self.now(), spell.range + self.setup.settings.spell_cast_range_buffer);
        // From a target that has got too far away meanwhile, it starts again.
        if let (Aim::Unit, Aimed::Unit(target)) = (spell.aim, at)
            && f64::from(self.gap(id, target)) > reach.greater(f64::from(4.0 * MARGIN))
        {
            self.unit_mut(id).phase = Phase::Free;
            return self.stand(id, now + SECOND_THOUGHT);
        }
        let unit = self.unit_mut(id);
        (unit.phase, unit.busy_until) =
            (Phase::Free, if can_cast { now + ticks(backswing) } else { now });
        self.end_cast(id);
        if can_cast {
            self.world.records[id].chosen = is_unbidden.then_some(behaviour);
            self.cast(id, behaviour, at);
        }
    }

    /// Goes back to what it was doing.
    fn end_cast(&mut self, id: UnitId) {
        match self.world.records[id].order_before_cast.take() {
            Some(order) => {
                self.resume(id, order);
                self.stand(id, self.now() + SECOND_THOUGHT);
            }
            None => self.finish_order(id),
        }
    }

    /// Sets off the first of the unit's spells that waits for this occasion, and says if there was one.
    pub fn trigger(&mut self, id: UnitId, trigger: Trigger) -> bool {
        let mut behaviours = self.world.records[id].spells.iter().map(|known| known.behaviour);
        let behaviour = behaviours.find(|&behaviour| {
            self.spell(behaviour).trigger == Some(trigger)
                && self.hindrance(id, behaviour).is_none()
        });
        behaviour.inspect(|&behaviour| self.cast(id, behaviour, Aimed::Caster)).is_some()
    }

    /// Pays for a spell and lets it go.
    pub fn cast(&mut self, id: UnitId, behaviour: BehaviourId, at: Aimed) {
        let (spell, ability, now) =
            (self.spell(behaviour), self.setup.book.behaviours[behaviour].ability, self.now());
        let (target, point) =
            self.locate(id, if spell.aim == Aim::Caster { Aimed::Caster } else { at });
        self.tell(|engine| What::Cast {
            unit: id,
            ability: engine.setup.book.abilities[ability].name.clone(),
            target,
            at: point,
        });
        let mut spent = 0.0;
        if !self.is_toggled(id, spell) {
            spent = -self.add_mana(id, -self.cost(spell, target));
            let known =
                self.world.records[id].spells.iter_mut().find(|known| known.behaviour == behaviour);
            let item = known.and_then(|known| {
                known.ready_at = now + ticks(spell.cooldown);
                known.item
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
                engine.release(spell, Cause::new(id, ability, target, point));
            }
            engine.answer_cast(id, spent);
        });
    }

    /// Sets off the buffs that wait for their bearer to spend mana.
    fn answer_cast(&mut self, id: UnitId, spent: f64) {
        let active = self.world.records[id].active_buffs(&self.setup.book);
        let waiting: Vec<_> = (active.filter(|(_, buff)| buff.on_cast.is_some() && spent > 0.0))
            .map(|(active, buff)| {
                (buff.on_cast, Cause::new(active.source, buff.ability, Some(id), self.position(id)))
            })
            .collect();
        waiting.into_iter().for_each(|(effects, cause)| self.run(effects, cause.scaled(spent)));
    }

    pub fn stop_channelling(&mut self, id: UnitId) {
        if self.stats(id).status.contains(Status::CHANNELING) {
            self.take_off(id, |active, _| active.status.contains(Status::CHANNELING));
        }
    }

    pub(super) fn release(&mut self, spell: &Spell, cause: Cause) {
        match spell.toggle {
            Some(toggle) if self.is_toggled(cause.caster, spell) => {
                self.take_off(cause.caster, |active, _| active.buff == toggle);
                return;
            }
            Some(toggle) => self.put_on(cause.caster, ActiveBuff::new(toggle, cause.caster, NEVER)),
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
