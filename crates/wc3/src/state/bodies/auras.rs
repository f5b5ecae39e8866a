//! Those whom an aura may not have reached yet. Most of its checks find that everyone near has it already.

use super::{Bodies, Set};
use crate::id::{BuffId, UnitId};
use crate::time::Time;

/// The members of `among` that are not known to wear `buff` until `until`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lacking {
    buff: BuffId,
    among: Set,
    until: Time,
    set: Set,
}

impl Bodies {
    pub fn lacking(&mut self, buff: BuffId, among: Set, until: Time) -> Set {
        let members = among.0 * self.chunks..(among.0 + 1) * self.chunks;
        let Some(known) = self.lacking.iter_mut().find(|it| (it.buff, it.among) == (buff, among))
        else {
            let set = Set(self.sets.len() / self.chunks);
            self.sets.extend_from_within(members);
            self.lacking.push(Lacking { buff, among, until, set });
            return set;
        };
        if std::mem::replace(&mut known.until, until) != until {
            self.sets.copy_within(members, known.set.0 * self.chunks);
        }
        known.set
    }

    /// The unit's buffs have changed, or the sets that it is in.
    #[inline]
    pub fn doubt_auras(&mut self, id: UnitId) {
        for place in 0..self.lacking.len() {
            let Lacking { among, set, .. } = self.lacking[place];
            self.mark(set, id, self.has(among, id));
        }
    }
}
