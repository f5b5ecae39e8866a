//! Commands from a script or a host: checked first, so that a refused one changes nothing.

use warmath_core::Problem;

use super::{Engine, Observer};
use crate::combat::Damage;
use crate::command::{Aimed, Command};
use crate::definition::{DamageType, LARGEST, Targets};
use crate::geometry::Point;
use crate::id::{AbilityId, BehaviourId, Id, Table, UnitId};
use crate::magic::Resize;
use crate::spellbook::{Aim, Spellbook, Status};
use crate::state::{ActiveBuff, CarriedItem, Cause, Order, Plan, Record, Set, standing_order};
use crate::time::ticks;

#[inline(always)]
fn require(holds: bool, otherwise: &str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(otherwise)) }
}

/// Finds a row of the scenario by its id or name.
fn find<I: Id, T>(
    kind: &str,
    wanted: &str,
    table: &Table<I, T>,
    names: impl Fn(&T) -> [&str; 2],
) -> Result<I, Problem> {
    let by_name =
        || table.find(|row| names(row).iter().any(|name| name.eq_ignore_ascii_case(wanted)));
    (table.find(|row| names(row)[0] == wanted).or_else(by_name)).ok_or_else(|| {
        Problem::unknown(
            &format!("{kind} in this scenario"),
            wanted,
            table.iter().map(|(_, row)| names(row)[1]),
        )
    })
}

impl<W: Observer> Engine<'_, W> {
    #[inline]
    pub fn command(&mut self, id: UnitId, command: &Command) -> Result<(), Problem> {
        self.check_unit(id)?;
        let (setup, side) = (self.setup, self.unit(id).side());
        let is_done_to_it = matches!(command, Command::Damage(_) | Command::Remove);
        require(side != setup.neutral() || is_done_to_it, "an obstacle takes no orders")?;
        require(
            !self.stats(id).status.contains(Status::SWARMING) || is_done_to_it,
            "one of a swarm takes no orders",
        )?;
        let find_ability = |name: &str| {
            find("ability", name, &setup.book.abilities, |ability| [&ability.id, &ability.name])
        };
        let item = |name: &str| find("item", name, &setup.items, |item| [&item.id, &item.name]);
        let figure = |number: f64| {
            require((0.0..=LARGEST).contains(&number), "the figure must be a number from 0 up")
        };
        let is_hero = || require(self.stats(id).is(Targets::HERO), "the unit is not a hero");
        match *command {
            Command::Stop => self.order(id, Order::Stop, None),
            Command::Hold => self.order(id, Order::Hold, None),
            Command::Resume => self.order(id, standing_order(setup, side), None),
            Command::Move(point) => self.order(id, Order::Move(self.destination(id, point)?), None),
            Command::AttackMove(point) => {
                self.order(id, Order::AttackMove(self.destination(id, point)?), None)
            }
            Command::Patrol(point) if matches!(self.unit(id).order, Order::Patrol { to, from } if [to, from].contains(&point)) =>
                {}
            Command::Patrol(point) => self.order(
                id,
                Order::Patrol { to: self.destination(id, point)?, from: self.position(id) },
                None,
            ),
            Command::Attack(target) => {
                self.check_unit(target)?;
                require(
                    self.weapon_against(id, target).is_some(),
                    "no weapon of the unit may attack that target (W38)",
                )
                .map_err(|problem| problem.help(self.why_not_attacked(id, target)))?;
                self.order(id, Order::Attack, Some(target));
            }
            Command::AttackGround(point) => {
                require(point.is_on_field(), "the point is off the field")?;
                require(
                    self.ground_weapon(id).is_some(),
                    "no weapon of the unit can attack the ground (W68)",
                )?;
                self.order(id, Order::AttackGround(point), None);
            }
            Command::Smart(other) => {
                self.check_unit(other)?;
                let is_fair_game =
                    self.are_enemies(id, other) || self.stats(other).is(Targets::DEBRIS);
                if is_fair_game && self.weapon_against(id, other).is_some() {
                    self.order(id, Order::Attack, Some(other));
                } else {
                    self.order(id, Order::Follow(other), None);
                }
            }
            Command::Cast { ref ability, at } => self.order_cast(id, find_ability(ability)?, at)?,
            Command::Invoke { ref ability, level, at } => {
                self.check_aim(at)?;
                let (ability, (target, point)) = (find_ability(ability)?, self.locate(id, at));
                let known = &setup.book.abilities[ability];
                let acts =
                    known.behaviours.iter().map(|&it| &setup.book.behaviours[it]).any(|it| {
                        it.cast.is_some()
                            || it.passive.is_some_and(|it| setup.book.buffs[it].strike.is_some())
                    });
                require(
                    !known.behaviours.is_empty(),
                    "the ability is not simulated, or is switched off",
                )?;
                require(acts, "the ability is neither cast nor set off by a hit")?;
                self.world.records[id].chosen = None;
                self.invoke(ability, level.max(1), Cause::new(id, ability, target, point));
            }
            Command::Afflict { status, seconds } => {
                figure(seconds)?;
                self.put_on(
                    id,
                    ActiveBuff {
                        status,
                        ..ActiveBuff::new(Spellbook::BARE_BUFF, id, self.now() + ticks(seconds))
                    },
                );
            }
            Command::Damage(amount) => {
                figure(amount)?;
                self.hurt_untyped(
                    Damage::spell(id, Spellbook::NO_ABILITY, amount, DamageType::Universal),
                    id,
                );
            }
            Command::Research { ref upgrade, level } => {
                let upgrade = find("upgrade", upgrade, &setup.upgrades, |upgrade| {
                    [&upgrade.id, &upgrade.name]
                })?;
                require(level <= setup.upgrades[upgrade].levels, "the upgrade has no such level")?;
                self.world.sides[usize::from(side)].research[upgrade] = level;
                for unit in self.world.units.ids() {
                    if self.world.records[unit].first_side == side {
                        self.re_equip(unit, Resize::Shift);
                    }
                }
            }
            Command::GiveItem(ref name) => {
                let (item, items) = (item(name)?, &mut self.world.records[id].items);
                require(items.len() < Record::MOST_ITEMS, "the unit carries six items already")?;
                items.push(CarriedItem { item, charges: setup.items[item].charges });
                self.re_equip(id, Resize::Scale);
            }
            Command::DropItem(ref name) => {
                let (item, items) = (item(name)?, &mut self.world.records[id].items);
                let slot = items.iter().position(|carried| carried.item == item);
                items
                    .remove(slot.ok_or_else(|| Problem::new("the unit does not carry that item"))?);
                self.re_equip(id, Resize::Scale);
            }
            Command::GainExperience(experience) => {
                is_hero().and(figure(experience))?;
                self.gain_experience(id, experience);
            }
            Command::Tome { attribute, amount } => {
                is_hero().and(figure(amount))?;
                self.world.records[id].tomes[attribute as usize] += amount;
                self.refresh(id, Resize::Scale);
            }
            Command::Place(point) => {
                require(point.is_on_field(), "the point is off the field")?;
                let is_held = self.stats(id).status.contains(Status::HELD);
                require(!is_held, "the unit is inside another")?;
                self.place(id, point);
            }
            Command::Remove => self.take_off_the_field(id),
            Command::Autocast(is_on) => self.set_autocast(id, is_on),
        }
        Ok(())
    }

    pub fn set_autocast(&mut self, id: UnitId, is_on: bool) {
        self.world.records[id].is_bidden = !is_on;
        self.refresh(id, Resize::Shift);
    }

    #[inline(always)]
    fn check_unit(&self, id: UnitId) -> Result<(), Problem> {
        match self.world.units.get(id) {
            Some(unit) if unit.is_present() => Ok(()),
            _ => Err(Problem::new(format!("unit {} is not on the field", id.0))),
        }
    }

    fn check_aim(&self, at: Aimed) -> Result<(), Problem> {
        match at {
            Aimed::Caster => Ok(()),
            Aimed::Unit(target)
                if self.world.units.get(target).is_some() && self.is_corpse(target) =>
            {
                Ok(())
            }
            Aimed::Unit(target) => self.check_unit(target).map_err(|problem| {
                problem.help("a corpse can be used once the unit's `death_time` has passed")
            }),
            Aimed::Point(point) => require(point.is_on_field(), "the point is off the field"),
        }
    }

    #[inline(always)]
    fn destination(&self, id: UnitId, point: Point) -> Result<Point, Problem> {
        require(point.is_on_field(), "the point is off the field")?;
        require(self.stats(id).speed > 0.0, "the unit cannot move").map(|()| point)
    }

    fn order_cast(&mut self, id: UnitId, ability: AbilityId, at: Aimed) -> Result<(), Problem> {
        self.check_aim(at)?;
        let behaviour = self.known_spell(id, ability).ok_or_else(|| {
            Problem::new("the unit has no such spell, or lacks the research for it")
        })?;
        self.hindrance(id, behaviour).map_or(Ok(()), |reason| {
            let problem = Problem::new(format!("the unit cannot cast: {reason}"));
            Err(problem.help(self.why_hindered(id, behaviour)))
        })?;
        let spell = self.spell(behaviour);
        require(spell.trigger.is_none(), "that spell goes off by itself")?;
        let at = self.settle_aim(id, behaviour, at).ok_or_else(|| {
            Problem::new("the spell cannot be cast on that target")
                .help(self.why_not_aimed(id, behaviour, at))
        })?;
        if spell.instant && spell.aim == Aim::Caster {
            self.cast(id, behaviour, at);
        } else {
            self.order(id, Order::Cast { behaviour, at }, None);
            self.world.records[id].order_before_cast = None;
        }
        Ok(())
    }

    /// Whether [`Self::order_cast`] would take it, without the cost of saying why not.
    pub fn can_order_cast(&self, id: UnitId, ability: AbilityId, at: Aimed) -> bool {
        let takes_it = |behaviour| {
            self.hindrance(id, behaviour).is_none()
                && self.spell(behaviour).trigger.is_none()
                && self.check_aim(at).is_ok()
                && self.settle_aim(id, behaviour, at).is_some()
        };
        self.check_unit(id).is_ok() && self.known_spell(id, ability).is_some_and(takes_it)
    }

    fn known_spell(&self, id: UnitId, ability: AbilityId) -> Option<BehaviourId> {
        let mut behaviours = self.world.records[id].spells.iter().map(|known| known.behaviour);
        behaviours.find(|&behaviour| self.setup.book.behaviours[behaviour].ability == ability)
    }

    /// Where the spell goes, if it may be cast there.
    fn settle_aim(&self, id: UnitId, behaviour: BehaviourId, mut at: Aimed) -> Option<Aimed> {
        let (spell, viewpoint) = (self.spell(behaviour), self.viewpoint(id, behaviour));
        // A script cannot name a corpse, so a spell that needs one takes the nearest.
        if at == Aimed::Caster && spell.aim == Aim::Unit && spell.targets.contains(Targets::DEAD) {
            let corpses = self
                .world
                .bodies()
                .all(Set::FALLEN)
                .into_iter()
                .filter(|&corpse| self.can_aim(viewpoint, spell, Aimed::Unit(corpse)));
            at = self
                .nearest(corpses.map(|corpse| (corpse, self.gap(id, corpse))))
                .map_or(at, Aimed::Unit);
        }
        self.can_aim(viewpoint, spell, at).then_some(at)
    }

    pub(super) fn plan_script(&mut self) {
        if let Some(entry) = self.setup.script.get(self.world.course.script_done) {
            self.state.world.agenda.push(entry.time.max(self.state.now()), 0, Plan::ScriptEntry);
        }
    }

    /// An entry that its actor cannot take just then is passed over.
    pub(super) fn follow_script(&mut self) {
        let Some(entry) = self.setup.script.get(self.world.course.script_done) else { return };
        self.world.course.script_done += 1;
        self.plan_script();
        for &actor in &entry.actors {
            let present = entry.targets.iter().filter(|&&target| self.unit(target).is_present());
            let nearest = self.nearest(present.map(|&target| (target, self.gap(actor, target))));
            let command = match (entry.command.clone(), nearest) {
                (command, None) if entry.targets.is_empty() => command,
                (Command::Attack(_), Some(target)) => Command::Attack(target),
                (Command::Smart(_), Some(target)) => Command::Smart(target),
                (Command::Cast { ability, .. }, Some(target)) => {
                    Command::Cast { ability, at: Aimed::Unit(target) }
                }
                (Command::Invoke { ability, level, .. }, Some(target)) => {
                    Command::Invoke { ability, level, at: Aimed::Unit(target) }
                }
                _ => continue,
            };
            match self.command(actor, &command) {
                Ok(()) if matches!(command, Command::Research { .. }) => break,
                Err(problem) if self.unit(actor).is_present() => self
                    .tell(|_| crate::event::What::Refusal { unit: actor, reason: problem.message }),
                _ => {}
            }
        }
    }
}
