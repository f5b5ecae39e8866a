//! What is due that is not a unit's own action.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::{Cause, Missile, Revival, Travel};
use crate::id::{EffectsId, UnitId};
use crate::time::{NEVER, Time};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Plan {
    Missile(Missile),
    /// A spell's missile reaches its mark.
    SpellMissile {
        script: EffectsId,
        cause: Cause,
        number: u32,
        launched: Time,
    },
    /// A buff's time may have run out.
    Expiry {
        unit: UnitId,
        serial: u32,
    },
    Pulse {
        unit: UnitId,
        serial: u32,
    },
    /// Sets the beat of a passive's pulse, once the unit's rank is known.
    FirstPulse {
        unit: UnitId,
        serial: u32,
    },
    /// One beat of a `repeat`.
    Beat {
        script: Option<EffectsId>,
        cause: Cause,
        every: Time,
        until: Time,
    },
    Revival(UnitId, Revival),
    Aura {
        unit: UnitId,
        serial: u32,
    },
    Fade {
        unit: UnitId,
        serial: u32,
        every: Time,
    },
    /// A summoned unit's time is up.
    Dismissal(UnitId),
    /// A unit that loses life by itself may have run out.
    Wasting(UnitId),
    ScriptEntry,
    /// The `micro` and `search` players give their orders.
    Micro,
    /// The `search` players choose their styles.
    Search,
    /// Dawn or dusk.
    DawnOrDusk,
    /// Looks for a stalemate.
    StalemateCheck,
    Travel(Travel),
    /// Looks whether a creep has been drawn out of its zone.
    LeashCheck(UnitId),
    /// A creep gives up its chase.
    Homecoming(UnitId),
    /// A unit's surplus shrinks by this much life and mana.
    Ebb(UnitId, [f64; 2]),
    /// Effects that were nested too deep to run at once.
    PutOff(EffectsId, Cause),
}

/// Plans in order of time, and then of serial number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Entry>", into = "Vec<Entry>")]
pub(crate) struct Agenda {
    /// Each is a time, a serial number and a place in `plans`. Plans are large, so they stay put.
    due: BinaryHeap<Reverse<u128>>,
    plans: Vec<Plan>,
    free_places: Vec<u32>,
}

/// A plan as it is stored.
#[derive(Serialize, Deserialize)]
struct Entry {
    time: Time,
    serial: u32,
    plan: Plan,
}

impl From<Agenda> for Vec<Entry> {
    fn from(Agenda { due, plans, .. }: Agenda) -> Self {
        let entry = |Reverse(key): Reverse<u128>| Entry {
            time: (key >> 64) as Time,
            serial: (key >> 32) as u32,
            plan: plans[key as u32 as usize],
        };
        due.into_sorted_vec().into_iter().rev().map(entry).collect()
    }
}

impl From<Vec<Entry>> for Agenda {
    fn from(entries: Vec<Entry>) -> Self {
        let mut agenda = Self::default();
        entries.into_iter().for_each(|it| agenda.push(it.time, it.serial, it.plan));
        agenda
    }
}

impl Agenda {
    pub fn reset_to(&mut self, start: &Self) {
        self.due.clone_from(&start.due);
        self.plans.clone_from(&start.plans);
        self.free_places.clone_from(&start.free_places);
    }

    pub fn len(&self) -> usize {
        self.due.len()
    }

    #[inline(always)]
    pub fn next_time(&self) -> Time {
        self.due.peek().map_or(NEVER, |&Reverse(key)| (key >> 64) as Time)
    }

    #[inline]
    pub fn push(&mut self, time: Time, serial: u32, plan: Plan) {
        let place = self.free_places.pop().unwrap_or(self.plans.len() as u32);
        match self.plans.get_mut(place as usize) {
            Some(old) => *old = plan,
            None => self.plans.push(plan),
        }
        self.due
            .push(Reverse(u128::from(time) << 64 | u128::from(serial) << 32 | u128::from(place)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Plan> {
        let place = self.due.pop()?.0 as u32;
        self.free_places.push(place);
        Some(self.plans[place as usize])
    }

    /// What is due and when, in no particular order.
    pub fn plans(&self) -> impl Iterator<Item = (Time, &Plan)> {
        self.due.iter().map(|&Reverse(key)| ((key >> 64) as Time, &self.plans[key as u32 as usize]))
    }

    /// The weapon missiles in flight.
    pub fn missiles(&self) -> impl Iterator<Item = &Missile> {
        self.plans().filter_map(|(_, plan)| match plan {
            Plan::Missile(missile) => Some(missile),
            _ => None,
        })
    }
}
