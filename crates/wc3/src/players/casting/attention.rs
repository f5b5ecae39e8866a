//! Whom a caster looks at. An appraisal costs as much as a few attacks, so it passes over those whom its spell could
//! not change, and in a large battle it looks at one spot at a time.

use warmath_core::BattleId;
use warmath_core::dice::{Stream, mix};

use super::effects::Appraiser;
use crate::definition::Targets;
use crate::id::{EffectsId, UnitId};
use crate::spellbook::{Effect, Status};
use crate::state::Set;

/// With more units than this in its reach, a caster looks only at a spot of this radius.
const THRONG: usize = 40;
const SPOT: f32 = 100.0;

impl Appraiser<'_> {
    /// False only if the effects are sure to be worth nothing on this unit.
    pub fn may_matter(&self, effects: Option<EffectsId>, id: UnitId) -> bool {
        let Some(effects) = effects else { return false };
        let (state, stats) = (self.state, self.state.stats(id));
        state.setup.book.effect_lists[effects].iter().any(|effect| match effect {
            Effect::Heal { .. } => {
                state.world.life_of(id) < stats.max_life || state.unit(id).is_attacked()
            }
            Effect::Mana { amount, .. } => *amount != 0.0 && stats.max_mana > 0.0,
            Effect::Dispel(dispel) => {
                let mut buffs = state.world.records[id].buffs.iter();
                buffs.any(|active| state.is_dispelled(dispel, self.caster, active))
                    || stats.is(Targets::SUMMONED) && state.are_enemies(self.caster, id)
            }
            Effect::Apply(timed) => {
                !self.is_worn(timed.buff, id) || stats.status.intersects(Status::HARMLESS)
            }
            Effect::Missile { effects, .. } => self.may_matter(Some(*effects), id),
            Effect::If { target, effects, otherwise } => {
                let holds = state.holds(target, self.viewpoint(), id);
                self.may_matter(if holds { *effects } else { *otherwise }, id)
            }
            _ => true,
        })
    }

    /// Dice for where to look. They follow from the caster's rank and the time, so they favour no side or place in
    /// an army, and a look changes no stream of the battle.
    pub fn glances(&self) -> Stream {
        Stream::new(BattleId { seed: self.glance(), index: 0 }, 0, 0)
    }

    fn glance(&self) -> u64 {
        u64::from(self.state.now()) << 32 | u64::from(self.state.unit(self.caster).rank) << 16
    }

    /// In a throng, narrows the scope to the spot round one of the `targets` who are fighting.
    pub fn focus(&mut self, targets: Targets, effects: Option<EffectsId>) {
        let (state, (here, reach)) = (self.state, self.scope);
        if state.world.units.len() <= THRONG {
            return;
        }
        let (filter, glance) = (targets.filter(), self.glance());
        let (mut count, mut least, mut chosen) = (0, u64::MAX, None);
        state.world.bodies().near(here, reach, Set::PRESENT, state.now(), |id| {
            let (unit, lot) = (state.unit(id), mix(glance | u64::from(state.unit(id).rank)));
            count += 1;
            if lot < least
                && (unit.target().is_some() || unit.is_attacked())
                && filter.allows(state.description(self.caster, id))
                && self.may_matter(effects, id)
            {
                (least, chosen) = (lot, Some(id));
            }
        });
        if let Some(id) = chosen.filter(|_| count > THRONG) {
            self.scope = (state.position(id), SPOT);
        }
    }
}
