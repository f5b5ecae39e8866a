//! What a host does to the field itself: it brings units on, takes them off, and adds to the setup.

use warmath_core::dice::Stream;
use warmath_core::{Losses, Problem};

use super::{Engine, Observer};
use crate::angle::Angle;
use crate::event::What;
use crate::geometry::Point;
use crate::id::{Id, StatsId, Table, UnitId};
use crate::setup::{Setup, Squad};
use crate::state::{Phase, Unit};
use crate::time::{NEVER, Time};

impl<W: Observer> Engine<'_, W> {
    /// Makes a world that was played on `old` fit this setup, which only adds rows to it.
    pub fn catch_up_with(&mut self, old: &Setup) {
        let (setup, now) = (self.setup, self.now());
        for side in &mut self.state.world.sides {
            (old.upgrades.len()..setup.upgrades.len()).for_each(|_| _ = side.research.push(0));
        }
        // The group of obstacles stays the last.
        let (before, after) = (old.cast.groups.len(), setup.cast.groups.len());
        self.world.losses.splice(before..before, vec![Losses::default(); after - before]);
        for id in self.world.units.ids() {
            if usize::from(self.unit(id).group) == before {
                self.unit_mut(id).group = after as u16;
            }
            // Corpses were not kept while nothing could use them.
            if !old.book.uses_corpses
                && self.unit(id).phase == Phase::Dead
                && self.leaves_a_corpse(id)
            {
                self.leave_corpse(id);
                let dead_for = now - self.unit(id).life_at;
                let decays_at = &mut self.world.records[id].decays_at;
                *decays_at = decays_at.saturating_sub(dead_for);
            }
        }
        self.world.rebuild(setup);
    }

    /// The squad's units, each as near to its place as there is room. Its kind has a group on its side.
    pub fn spawn(&mut self, squad: &Squad) -> Result<Vec<UnitId>, Problem> {
        let rows = self.world.units.len().max(self.world.stats.len());
        if rows + squad.places.len() > Table::<UnitId, ()>::CAPACITY {
            let most = Table::<UnitId, ()>::CAPACITY;
            return Err(Problem::new(format!("a battle has room for {most} units, dead or alive")));
        }
        let (setup, side, now) = (self.setup, usize::from(squad.side), self.now());
        let battle = self.world.course.id.expect("the battle has begun");
        let group = setup.sides[side].summons.iter().find(|&&(kind, _)| kind == squad.kind);
        let &(_, group) = group.expect("the supply gave it one");
        let (form, record) = self.recruit(squad);
        let spawn =
            |(member, &place): (usize, &Point)| {
                let wait = squad.start.saturating_add(squad.every.saturating_mul(member as Time));
                let arrival = now.saturating_add(wait.max(1)).min(NEVER / 2);
                let mut unit = Unit::new(form, setup, squad.side, place, Angle::of(-place))
                    .joining(group, StatsId::new(self.world.stats.len()), arrival);
                // It gets its dice as a summon does.
                let state = &mut self.world.sides[side];
                (state.summoned, state.fighters) = (state.summoned + 1, state.fighters + 1);
                unit.deal(battle, Stream::owner(side, u16::MAX.into(), state.summoned as usize));
                let id = self.add(unit, record.clone(), squad.health);
                let place = self.room_near(id, place);
                self.world.records[id].home = place;
                self.put_down(id, place);
                if wait == 0 {
                    self.arrive(id)
                } else {
                    self.set_timer(id, arrival)
                }
                id
            };
        let ids = squad.places.iter().enumerate().map(spawn).collect();
        self.world.course.last_change = now;
        Ok(ids)
    }

    /// It leaves without dying, and so do the summons that would die with it.
    pub(super) fn take_off_the_field(&mut self, id: UnitId) {
        self.stop_channelling(id);
        for summoned in self.world.records[id].summons.clone() {
            if summoned.is_bound && self.unit(summoned.unit).is_present() {
                self.take_off_the_field(summoned.unit);
            }
        }
        if self.unit(id).is_present() {
            self.withdraw(id);
            self.tell(|_| What::Leave { unit: id });
            self.strike_off(id);
        }
    }

    /// As a blink does, it makes the missiles that are on their way miss.
    pub(super) fn place(&mut self, id: UnitId, place: Point) {
        (self.world.records[id].vanished_at, self.world.course.last_change) =
            (self.now(), self.now());
        self.displace(id, place);
        self.world.records[id].home = self.position(id);
    }
}
