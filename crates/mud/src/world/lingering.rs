//! Damage and healing over time (M128).

use super::timers::TimerKind;
use super::{World, formulas};
use crate::book::{OverTime, Word};
use crate::fighter::{FighterId, Lingering};
use crate::{Event, Sink, Vital};

impl<S: Sink> World<S> {
    /// The damage is worked out now, since its source may be gone before it ends.
    pub(super) fn afflict(
        &mut self,
        source: FighterId,
        victim: FighterId,
        effect: &OverTime,
        kind: Word,
    ) {
        let pair = (&self[source], &self[victim]);
        let taken = formulas::taken(&self.book, pair, effect.damage, kind, &mut ());
        self.linger(source, victim, effect, -taken);
    }

    /// Starts the effect, or renews it if this source has it running.
    pub(super) fn linger(
        &mut self,
        source: FighterId,
        id: FighterId,
        effect: &OverTime,
        change: f64,
    ) {
        if change == 0.0 {
            return;
        }
        let &OverTime { name, every, ticks, .. } = effect;
        let is_same = |it: &&mut Lingering| {
            (it.name, it.source, it.change < 0.0) == (name, source, change < 0.0)
        };
        if let Some(running) = self.state[id].lingering.iter_mut().find(is_same) {
            return (running.change, running.ticks) = (change, ticks);
        }
        let timer = self.state.timers.set(self.state.now, every, TimerKind::Tick(id));
        let (source_name, source_tag) = (self[source].name, self[source].tag);
        let started =
            Lingering { name, change, every, ticks, source, source_name, source_tag, timer };
        self.state[id].lingering.push(started);
    }

    #[cold]
    pub(super) fn tick_due(&mut self, id: FighterId, timer: u64) {
        let running = self.fighter(id).map(|fighter| &fighter.lingering);
        let Some(index) = running.and_then(|all| all.iter().position(|it| it.timer == timer))
        else {
            return;
        };
        let effect = self[id].lingering[index];
        if effect.ticks > 1 {
            let timer = self.state.timers.set(self.state.now, effect.every, TimerKind::Tick(id));
            self.state[id].lingering[index] =
                Lingering { ticks: effect.ticks - 1, timer, ..effect };
        } else {
            self.state[id].lingering.remove(index);
        }
        let before = self[id].vital(Vital::Hp);
        if before <= 0.0 {
            return;
        }
        self.adjust(id, Vital::Hp, effect.change);
        let fighter = &mut self.state[id];
        let after = fighter.vital(Vital::Hp);
        if effect.change < 0.0 {
            fighter.last_damaged_by = Some(effect.source);
        }
        if after <= 0.0 {
            fighter.killed_by = Some((effect.source, effect.source_name));
        }
        let Lingering { name, source_tag, .. } = effect;
        self.emit(Event::Ticked { fighter: id, name, change: after - before, source_tag });
        self.die_if_due(id);
    }
}
