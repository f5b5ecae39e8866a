//! Life and mana above a unit's maximum, which a drain gives and which ebbs away.

use warmath_core::Real;

use super::Resize;
use crate::definition::LARGEST;
use crate::engine::{Engine, Observer};
use crate::id::UnitId;
use crate::spellbook::Overfill;
use crate::state::Plan;
use crate::time::SECOND;

impl<W: Observer> Engine<'_, W> {
    pub(super) fn overfill(&mut self, overfill: Overfill, scale: f64, id: UnitId) {
        let (gains, room) = ([overfill.life * scale, overfill.mana * scale], self.room(id));
        let before = self.world.records[id].surplus;
        let surplus = [0, 1]
            .map(|pool| (before[pool] + (gains[pool] - room[pool]).greater(0.0)).lesser(LARGEST));
        if self.unit(id).is_present() && surplus != before {
            self.world.records[id].surplus = surplus;
            self.refresh(id, Resize::Keep);
            if before == [0.0; 2] {
                self.plan(SECOND, Plan::Ebb(id, [overfill.life_decay, overfill.mana_decay]));
            }
        }
    }

    pub fn ebb(&mut self, id: UnitId, decay: [f64; 2]) {
        let (room, before) = (self.room(id), self.world.records[id].surplus);
        let left = |pool: usize| (before[pool] - room[pool] - decay[pool]).greater(0.0);
        let surplus = if self.unit(id).is_present() { [0, 1].map(left) } else { [0.0; 2] };
        self.world.records[id].surplus = surplus;
        self.refresh(id, Resize::Keep);
        if surplus != [0.0; 2] {
            self.plan(SECOND, Plan::Ebb(id, decay));
        }
    }

    /// The life and the mana that it lacks.
    fn room(&self, id: UnitId) -> [f64; 2] {
        let stats = self.stats(id);
        [stats.max_life - self.world.life_of(id), stats.max_mana - self.world.mana_of(id)]
    }
}
