//! When a creep casts a spell on an area (W47). The game decides that, and no player.

use crate::command::Aimed;
use crate::definition::Targets;
use crate::id::{BehaviourId, UnitId};
use crate::spellbook::{Aim, Spell};
use crate::state::{Order, State, Unit};

/// The enemies that a creep waits for, and those that will do for one that is attacked and short of life.
const CROWD: usize = 3;
const DESPERATE_CROWD: usize = 2;
const DESPERATE_LIFE: f64 = 400.0;

impl State<'_> {
    pub fn is_cast_by_creep_rule(&self, id: UnitId, spell: &Spell) -> bool {
        spell.creep_crowd.is_some() && self.is_creep(id)
    }

    /// The first such spell that finds a crowd. A side's creeps cast one at a time.
    pub fn creep_spell(&self, id: UnitId) -> Option<(BehaviourId, Aimed)> {
        if !self.is_creep(id) {
            return None;
        }
        let (unit, is_weak) = (self.unit(id), self.world.life_of(id) < DESPERATE_LIFE);
        let chosen = self.world.records[id].spells.iter().find_map(|known| {
            let (behaviour, spell) = (known.behaviour, self.spell(known.behaviour));
            let is_ready = spell.auto.is_some() && self.hindrance(id, behaviour).is_none();
            let radius = spell.creep_crowd.filter(|_| is_ready)? as f32;
            let attackers =
                self.attackers(id).map(|it| (it, if is_weak { DESPERATE_CROWD } else { CROWD }));
            attackers.chain(unit.target().map(|it| (it, CROWD))).find_map(|(enemy, least)| {
                let at = if spell.aim == Aim::Caster { Aimed::Caster } else { Aimed::Unit(enemy) };
                let (mut crowd, (_, centre)) = (0, self.locate(id, at));
                self.for_near(id, centre, radius, Targets::ENEMY, |_, _| crowd += 1);
                let can_aim = self.can_aim(self.viewpoint(id, behaviour), spell, at);
                (crowd >= least && can_aim).then_some((behaviour, at))
            })
        });
        let is_casting = |other: &Unit| {
            other.is_present()
                && other.side() == unit.side()
                && matches!(other.order, Order::Cast { .. })
        };
        chosen.filter(|_| !self.world.units.iter().any(|(_, other)| is_casting(other)))
    }
}
