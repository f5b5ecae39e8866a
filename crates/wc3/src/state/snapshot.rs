//! A battle's state without its caches, and their rebuilding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use warmath_core::Problem;
use warmath_core::save::{self, sound};

use super::unit::body;
use super::{Phase, State, World};
use crate::id::{Id, StatsId, UnitId};
use crate::setup::Setup;
use crate::stats::Stats;

/// A battle as it would stand had the engine taken no shortcut.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    world: World,
    /// Those who have a target. Of two with the same one, the first took it first.
    attackers: Vec<UnitId>,
    /// Figures that no longer follow from a unit's record, as those of the dead, who keep what they fell with.
    frozen_stats: BTreeMap<UnitId, Stats>,
}

impl Snapshot {
    /// No unit may be settled.
    pub fn of(state: State) -> Self {
        let attackers = state.world.units.ids().flat_map(|id| state.attackers(id));
        let (mut attackers, State { setup, world }) = (attackers.collect::<Vec<_>>(), state);
        attackers.reverse();
        let stats = world.units.ids().map(|id| (id, *world.stats_of(id)));
        let frozen_stats = stats.filter(|&(id, stats)| stats != world.work_out_stats(id, setup));
        Self { attackers, frozen_stats: frozen_stats.collect(), world }
    }

    pub fn hash(mut self) -> u64 {
        // One who fell while settled was never caught up, and nothing reads these again.
        for id in self.world.units.ids() {
            let unit = &mut self.world.units[id];
            if unit.phase == Phase::Dead {
                (unit.swung_at, unit.ready_at, unit.busy_until, unit.next_scan) = (0, 0, 0, 0);
            }
        }
        save::hash(&self)
    }

    /// `start` is the world from which the battles of `setup` begin.
    pub fn into_world(self, setup: &Setup, start: &World) -> Result<World, Problem> {
        let Self { mut world, attackers, frozen_stats } = sound(self, |it| {
            let mut attackers = it.attackers.clone();
            attackers.sort_unstable();
            let aiming = it.world.units.iter().filter(|(_, unit)| unit.target.is_some());
            it.world.is_sound(setup) && aiming.map(|(id, _)| id).eq(attackers)
        })?;

        // The members of a squad share its row for as long as their figures are the same.
        for row in (0..setup.squads.len()).map(StatsId::new) {
            world.stats.push(start.stats[row]);
        }
        for id in world.units.ids() {
            let stats = frozen_stats.get(&id).copied();
            let stats = stats.unwrap_or_else(|| world.work_out_stats(id, setup));
            let first_row = start.units.get(id).map(|unit| unit.stats);
            let shared = first_row
                .filter(|&row| row.index() < setup.squads.len() && world.stats[row] == stats);
            let unit = &mut world.units[id];
            unit.stats = shared.unwrap_or_else(|| world.stats.push(stats));
            (unit.radius, unit.extent) = body(unit.kind, setup);
        }
        for id in attackers {
            let target = world.units[id].target.expect("it is sound");
            let next = world.units[target].first_attacker.replace(id);
            world.units[id].next_attacker = next;
            next.into_iter().for_each(|next| world.units[next].previous_attacker = Some(id));
        }
        let mut world = sound(world, |world| world.has_sound_stats(setup))?;
        world.course.extent = start.course.extent;
        world.rebuild(setup);
        Ok(world)
    }
}
