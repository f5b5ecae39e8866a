//! Buffs that a unit gives to those around it (W87).

use smallvec::SmallVec;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::id::UnitId;
use crate::spellbook::{Aura, Buff, Status};
use crate::state::{ActiveBuff, Plan};
use crate::time::{SECOND, Time};

/// An aura is granted at checks this far apart, and lost at the second of the slower checks after leaving (W87).
const AURA_PERIOD: Time = SECOND / 2;
const AURA_LOSS_PERIOD: Time = 2 * SECOND;

impl<W: Observer> Engine<'_, W> {
    pub fn radiate(&mut self, unit: UnitId, serial: u32) {
        let Some((_, Buff { aura: Some(aura), .. })) = self.find_buff(unit, serial) else { return };
        self.plan(AURA_PERIOD, Plan::Aura { unit, serial });
        if aura.always || self.bestows_auras(unit) {
            self.grant(unit, aura);
        }
    }

    fn grant(&mut self, owner: UnitId, aura: &Aura) {
        let mut unreached = Targets::empty();
        unreached.set(Targets::MELEE, !aura.melee);
        unreached.set(Targets::RANGED, !aura.ranged);
        let until = (self.now() / AURA_LOSS_PERIOD + 2) * AURA_LOSS_PERIOD;
        let (filter, here) = (aura.targets.filter().barring(unreached), self.position(owner));
        let (now, radius, mut near) = (self.now(), aura.radius as f32, SmallVec::<[_; 32]>::new());
        let (living, stacks) =
            (self.living(owner, filter), self.setup.book.buffs[aura.buff].stacks);
        // Most were given it at the last check, until the same time.
        let lacking = self.lacking(aura.buff, living, until);
        let among = if stacks || !self.takes_shortcuts { living } else { lacking };
        self.world.bodies().near(here, radius, among, now, |id| near.push(id));
        near.retain(|&mut id| {
            filter.allows(self.description(owner, id))
                && self.unit(id).distance_from(here, now) <= radius
        });
        let is_fresh = |active: &ActiveBuff| active.buff == aura.buff && active.until >= until;
        let wears_it = |engine: &Self, id| engine.world.records[id].buffs.iter().any(is_fresh);
        for id in near {
            if stacks || !wears_it(self, id) {
                self.put_on(id, ActiveBuff::new(aura.buff, owner, until));
            }
            if wears_it(self, id) {
                self.note_worn(lacking, id);
            }
        }
    }

    fn bestows_auras(&self, id: UnitId) -> bool {
        let (settings, stats, record) =
            (&self.setup.settings, self.stats(id), &self.world.records[id]);
        let is_burrowed = stats.status.contains(Status::BURROWED);
        let states = [
            (record.is_illusion, settings.illusions_bestow_auras),
            (record.is_copy && !record.is_illusion, settings.animated_units_bestow_auras),
            (is_burrowed, settings.burrowed_units_bestow_auras),
            (stats.is(Targets::INVISIBLE) && !is_burrowed, settings.invisible_units_bestow_auras),
            (stats.status.contains(Status::POLYMORPHED), settings.polymorphed_units_bestow_auras),
            (stats.flies && stats.is(Targets::HERO), settings.flying_heroes_bestow_auras),
        ];
        states.into_iter().all(|(is_in_it, bestows)| bestows || !is_in_it)
    }
}
