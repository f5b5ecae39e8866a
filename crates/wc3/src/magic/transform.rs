//! Effects that change a unit's form, side or orders, or take it inside another.

use super::Resize;
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::id::{BuffId, KindId, UnitId};
use crate::spellbook::{ForcedOrder, Status};
use crate::state::{ActiveBuff, Order, standing_order};
use crate::time::NEVER;

impl<W: Observer> Engine<'_, W> {
    /// It keeps its buffs, its cooldowns and its shares of life and mana.
    pub(super) fn morph(&mut self, id: UnitId, kind: KindId) {
        if self.unit(id).kind == kind {
            return;
        }
        self.interrupt(id);
        self.for_attackers(id, Self::unsettle);
        let setup = self.setup;
        self.set_kind(id, kind);
        if setup.kinds[kind].unit.hero.is_some() {
            self.world.records[id].level = self.world.records[id].level.max(1);
        }
        self.equip(id, Resize::Scale);
        if self.unit(id).is_present() {
            self.displace(id, self.position(id));
        }
        self.tell(|_| What::Morph { unit: id, name: setup.kinds[kind].name.clone() });
    }

    /// `id` joins the side of `master`. It keeps the research that it had.
    pub(super) fn convert(&mut self, id: UnitId, master: UnitId) {
        let (side, group) = (self.unit(master).side(), self.unit(master).group);
        if !self.unit(id).is_present()
            || !self.are_enemies(master, id)
            || side == self.setup.neutral()
        {
            return;
        }
        self.order(id, Order::Stop, None);
        self.lose_target(id);
        self.for_attackers(id, Self::lose_target);
        self.strike_off(id);
        let order = standing_order(self.setup, side);
        let unit = self.unit_mut(id);
        (unit.group, unit.order, unit.lead) = (group, order, None);
        self.set_side(id, side);
        self.side_of(id).fighters += u32::from(self.world.records[id].is_fighter);

        for other in self.world.units.ids() {
            self.unit_mut(other).lead.take_if(|lead| *lead == id);
        }
        self.tell(|_| What::ChangeSides { unit: id, side: side.into() });
    }

    pub(super) fn hold(&mut self, holder: UnitId, id: UnitId, buff: BuffId) {
        let is_free =
            |id| self.unit(id).is_present() && !self.stats(id).status.contains(Status::HELD);
        if holder != id && is_free(holder) && is_free(id) && self.has_room(holder) {
            self.world.records[holder].held.push(id);
            let status = Status::HELD | Status::PHASED;
            self.wear(id, ActiveBuff { status, ..ActiveBuff::new(buff, holder, NEVER) });
            self.refresh(holder, Resize::Shift);
            self.count_swallowed(id);
            self.judge_side(self.unit(id).side());
        }
    }

    /// Counts afresh for the side of `id`.
    fn count_swallowed(&mut self, id: UnitId) {
        let side = self.unit(id).side();
        let count = self.swallowed().filter(|&(other, _)| self.unit(other).side() == side).count();
        self.side_of(id).swallowed = count as u32;
    }

    pub fn let_out(&mut self, holder: UnitId) {
        for id in self.world.records[holder].held.clone() {
            self.take_off(id, |active, _| active.status.contains(Status::HELD));
        }
    }

    /// What follows when a unit is no longer held, dead or alive.
    pub(super) fn come_out(&mut self, id: UnitId, holder: UnitId) {
        self.world.records[holder].held.retain(|&held| held != id);
        self.count_swallowed(id);
        self.refresh(holder, Resize::Shift);
        if self.unit(id).is_present() {
            self.displace(id, self.position(holder));
        }
    }

    pub(super) fn force_order(&mut self, id: UnitId, forced: ForcedOrder, giver: UnitId) {
        let stats = self.stats(id);
        match forced {
            _ if !self.unit(id).is_present() || stats.status.intersects(Status::HELPLESS) => {}
            _ if self.unit(id).side() == self.setup.neutral() => {}
            ForcedOrder::Attack if self.weapon_against(id, giver).is_some() => {
                self.order(id, Order::Attack, Some(giver))
            }
            ForcedOrder::Come if stats.speed > 0.0 => {
                self.order(id, Order::Move(self.position(giver)), None)
            }
            _ => {}
        }
    }
}
