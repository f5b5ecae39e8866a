//! The spells that a host can have a unit cast.

use super::{Battle, UnitView, drive};
use crate::command::Aimed;
use crate::definition::Targets;
use crate::engine::Engine;
use crate::geometry::Point;
use crate::id::{AbilityId, UnitId};
use crate::spellbook::Aim;

/// A spell that takes an order.
#[derive(Clone, Debug, PartialEq)]
pub struct SpellView {
    pub id: String,
    pub name: String,
    ability: AbilityId,
    aim: Aim,
    is_for_corpses: bool,
}

impl SpellView {
    /// How to aim it at a unit that stands at `place`. One that takes no target, or the nearest
    /// corpse, is aimed at its caster alone.
    pub fn aimed_at(&self, caster: UnitId, unit: UnitId, place: Point) -> Option<Aimed> {
        match self.aim {
            Aim::Point => Some(Aimed::Point(place)),
            Aim::Unit if !self.is_for_corpses => Some(Aimed::Unit(unit)),
            Aim::Unit | Aim::Caster => (unit == caster).then_some(Aimed::Caster),
        }
    }
}

impl UnitView<'_> {
    /// Those of its abilities, of the skills that it has or may learn, and of its items.
    pub fn spells(self) -> Vec<SpellView> {
        let (setup, kind) = (self.setup(), self.kind());
        let carried = self.record().items.iter().flat_map(|it| &setup.items[it.item].abilities);
        let mut spells: Vec<SpellView> = Vec::new();
        for &ability in kind.abilities.iter().chain(&kind.skills).chain(carried) {
            let known = &setup.book.abilities[ability];
            let spell =
                known.behaviours.iter().find_map(|&it| setup.book.behaviours[it].cast.as_ref());
            if let Some(spell) = spell.filter(|spell| spell.trigger.is_none())
                && spells.iter().all(|listed| listed.ability != ability)
            {
                let (id, name) = (known.id.clone(), known.name.clone());
                let is_for_corpses = spell.targets.contains(Targets::DEAD);
                spells.push(SpellView { id, name, ability, aim: spell.aim, is_for_corpses });
            }
        }
        spells
    }
}

impl Battle {
    /// As [`Command::Autocast`](crate::Command::Autocast) switches it off, also for a unit that is yet to arrive.
    pub fn leave_casting_to_host(&mut self, unit: UnitId) {
        if self.unit(unit).is_some_and(|unit| !unit.spells().is_empty()) {
            drive!(self, engine => engine.set_autocast(unit, false));
        }
    }

    /// Whether [`Command::Cast`](crate::Command::Cast) would be taken now. The spell is one of this battle's.
    pub fn can_cast(&mut self, unit: UnitId, spell: &SpellView, at: Aimed) -> bool {
        self.ending().is_none()
            && drive!(self, engine => engine.can_order_cast(unit, spell.ability, at))
    }
}
