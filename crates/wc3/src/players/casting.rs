//! When a unit casts unbidden, and on whom: the cast that is worth the most, unless its mana or its cooldown is
//! better kept for another.

mod aims;
mod body;
mod buffs;
mod crowds;
mod effects;
mod forms;
mod limits;
mod price;
mod survey;

use aims::Prospect;
use body::Worth;
use effects::{Appraiser, Run};
pub use survey::resurvey;
use warmath_core::Real;

use crate::command::Aimed;
use crate::definition::{LARGEST, Targets};
use crate::id::{BehaviourId, UnitId};
use crate::magic::CAST_PERIOD;
use crate::spellbook::{Aim, Ends, Spell, Status};
use crate::state::{ActiveBuff, Cause, KnownSpell, Opinion, Order, State};
use crate::time::{NEVER, SECOND, Time, seconds};

/// After this many seconds' wait, half the hope of a better chance is gone.
const HOPE_TIME: f64 = 10.0;
/// The usual time between looks at a spell, and the longest.
const IDLE_PERIOD: Time = SECOND;
const UNREADY_PERIOD: Time = 4 * SECOND;

/// What a caster makes of the spell in one of its slots.
pub struct Appraisal {
    pub slot: usize,
    pub opinion: Opinion,
    /// The cast that it could make now.
    cast: Option<(Aimed, Worth)>,
    lost_spells: u64,
}

impl Appraisal {
    /// Whether the cast would cost the caster the spell in this slot.
    fn loses(&self, slot: usize) -> bool {
        slot < 64 && self.lost_spells >> slot & 1 == 1
    }
}

fn time_to_afford(state: &State, id: UnitId, spell: &Spell) -> Time {
    match spell.cost - state.world.mana_of(id) {
        lack if lack <= 0.0 => 0,
        // Mana may also come as a gift.
        lack => {
            1 + (lack / state.stats(id).mana_regen.greater(1e-12)).lesser(UNREADY_PERIOD.into())
                as Time
        }
    }
}

/// When the unit next has cause to think of a spell.
pub fn next_spell_at(state: &State, id: UnitId) -> Time {
    let next_look = |known: &KnownSpell| {
        let (spell, look) = (state.spell(known.behaviour), known.opinion.next_look);
        match spell.auto {
            None => NEVER,
            Some(_) if state.is_toggled(id, spell) => look,
            Some(_) => look.max(known.ready_at).max(state.now() + time_to_afford(state, id, spell)),
        }
    };
    state.world.records[id].spells.iter().map(next_look).min().unwrap_or(NEVER)
}

/// Appraises the spells that are due for a look. The survey must be up to date.
pub fn appraise_spells(state: &State, id: UnitId) -> Vec<Appraisal> {
    let is_due = |&(_, known): &(usize, &KnownSpell)| {
        let spell = state.spell(known.behaviour);
        state.now() >= known.opinion.next_look
            && spell.auto.is_some()
            && (state.now() >= known.ready_at || state.is_toggled(id, spell))
            && !state.is_cast_by_creep_rule(id, spell)
    };
    let due = state.world.records[id].spells.iter().enumerate().filter(is_due);
    due.map(|(slot, known)| appraise(state, id, slot, known)).collect()
}

fn appraise(state: &State, id: UnitId, slot: usize, known: &KnownSpell) -> Appraisal {
    let (spell, now) = (state.spell(known.behaviour), state.now());
    let (is_on, is_ready) =
        (state.is_toggled(id, spell), state.hindrance(id, known.behaviour).is_none());
    // One that it cannot afford is looked at only to learn whether to keep mana for it.
    let saving_time = if is_on { 0 } else { time_to_afford(state, id, spell) };
    let Prospect { best, promise, lost_spells } =
        if is_ready || saving_time > 0 { prospect(state, id, known) } else { Prospect::default() };
    let cast = match best {
        None if is_on => Some((Aimed::Caster, Worth::of(LARGEST))),
        best => best.filter(|_| !is_on),
    };
    let (worth, unit) = (cast.map_or(0.0, |(_, worth)| worth.now), state.unit(id));
    // A player watches heroes more closely than the rest.
    let attention = if state.stats(id).is(Targets::HERO) { CAST_PERIOD } else { IDLE_PERIOD };
    let period = match saving_time {
        0 if is_on => 2 * IDLE_PERIOD,
        0 if worth < promise && 2.0 * worth > promise => attention,
        0 if worth < promise => 2 * attention,
        0 if spell.instant => IDLE_PERIOD,
        // It was of use at the last look too, and was not worth its mana.
        0 if cast.is_some() && known.opinion.waiting_since.is_some() => UNREADY_PERIOD,
        0 if unit.target().is_none() => IDLE_PERIOD,
        0 => 2 * IDLE_PERIOD,
        saving_time => saving_time,
    };
    let is_waiting = promise > 0.0 && (unit.target().is_some() || unit.is_attacked());
    let opinion = Opinion {
        promise: 0.0.greater(promise).lesser(LARGEST),
        waiting_since: known
            .opinion
            .waiting_since
            .or(is_waiting.then_some(now))
            .filter(|_| promise > 0.0),
        next_look: now + period,
    };
    Appraisal { slot, opinion, cast: cast.filter(|_| is_ready), lost_spells }
}

/// The first of the spell's policies that finds an aim decides.
fn prospect(state: &State, id: UnitId, known: &KnownSpell) -> Prospect {
    let (spell, viewpoint) = (state.spell(known.behaviour), state.viewpoint(id, known.behaviour));
    let waited = known.opinion.waiting_since.map_or(0, |since| state.now().saturating_sub(since));
    let mut found = Prospect::default();
    for policy in spell.auto.iter().flat_map(|policy| policy.in_turn()) {
        if found.best.is_none() && limits::allows_caster(state, viewpoint, spell, policy) {
            let mut appraiser =
                Appraiser::new(state, &state.world.survey.sides, id, known.behaviour);
            appraiser.scope.1 = aims::reach(state, id, spell) + state.unit(id).radius();
            appraiser.hope = HOPE_TIME / (HOPE_TIME + seconds(waited));
            appraiser.is_under_way = state.is_toggled(id, spell);
            found = aims::search(&mut appraiser, policy, known.opinion.promise);
        }
    }
    found
}

/// The slot of the spell to cast, and its aim. The caster's opinions must be those of the appraisals.
pub fn choose_spell(state: &State, id: UnitId, appraisals: &[Appraisal]) -> Option<(usize, Aimed)> {
    let mut best = None;
    for appraisal in appraisals {
        let Some((at, worth)) = appraisal.cast else { continue };
        let gain = worth.now - price::price(state, id, appraisal, at, worth);
        if gain > best.map_or(0.0, |(most, _)| most) {
            best = Some((gain, (appraisal, at)));
        }
    }
    let (_, (chosen, at)) = best?;
    // What a change of form would put an end to is cast first.
    let mut lost = appraisals.iter().filter(|other| chosen.loses(other.slot));
    let first = lost.find_map(|other| {
        other.cast.filter(|(_, worth)| 1.5 * worth.now > worth.full).map(|(at, _)| (other.slot, at))
    });
    first.or(Some((chosen.slot, at)))
}

/// What the unit's side would gain by this cast, in points of weapon damage, whatever it costs. `None` if that
/// cannot be put in figures.
pub fn cast_worth(state: &State, id: UnitId, behaviour: BehaviourId, at: Aimed) -> Option<f64> {
    let (spell, fresh) = (state.spell(behaviour), resurvey(state));
    let mut appraiser =
        Appraiser::new(state, &fresh.as_ref().unwrap_or(&state.world.survey).sides, id, behaviour);
    let (target, point) = state.locate(id, at);
    appraiser.scope.0 = point;
    let (ability, target) =
        (state.viewpoint(id, behaviour).ability, target.filter(|_| spell.aim != Aim::Point));
    let worth = appraiser.spell(spell, Cause::new(id, ability, target, point));
    (!appraiser.is_unpriced).then_some(worth.now)
}

/// Whether a unit at the cast point of a spell that it chose finds that it is of no use any more.
pub fn calls_off_cast(state: &State, id: UnitId) -> bool {
    let Order::Cast { behaviour, at } = state.unit(id).order else { return false };
    let (spell, ability) = (state.spell(behaviour), state.viewpoint(id, behaviour).ability);
    state.world.records[id].order_before_cast.is_some()
        && (state.setup.book.abilities[ability].is_exclusive || spell.aim == Aim::Unit)
        && spell.toggle.is_none()
        && spell.auto.as_ref().is_some_and(|policy| !policy.regardless)
        && !state.is_cast_by_creep_rule(id, spell)
        && cast_worth(state, id, behaviour, at).is_some_and(|worth| worth <= 0.0)
}

/// Whether the buff with this serial number is a channel that the unit chose, and whose next two seconds would do
/// less than half of what its weapon would.
pub fn leaves_channel(state: &State, id: UnitId, serial: u32) -> bool {
    let (record, book) = (&state.world.records[id], &state.setup.book);
    let is_it = |it: &&ActiveBuff| it.serial == serial && it.status.contains(Status::CHANNELING);
    let Some((behaviour, channel)) = record.chosen.zip(record.buffs.iter().find(is_it)) else {
        return false;
    };
    let (buff, viewpoint) = (&book.buffs[channel.buff], state.viewpoint(id, behaviour));
    let (Some(policy), Some(pulse)) = (&state.spell(behaviour).auto, &buff.pulse) else {
        return false;
    };
    let (target, point) = state.locate(id, channel.mark);
    if let Some(crowd) = &policy.crowd {
        let (members, spared) = limits::count_crowd(state, viewpoint, crowd, point);
        return members <= spared;
    }
    let binds =
        |it| state.world.records[it].active_buffs(book).any(|it| it.1.ends.contains(Ends::CHANNEL));
    if policy.regardless || buff.on_end.is_some() || target.is_some_and(binds) {
        return false;
    }
    let fresh = resurvey(state);
    let mut appraiser =
        Appraiser::new(state, &fresh.as_ref().unwrap_or(&state.world.survey).sides, id, behaviour);
    (appraiser.scope.0, appraiser.is_under_way) = (point, true);
    let run =
        Run::new(Cause::new(id, viewpoint.ability, target, point)).beating(pulse.period(), 2.0);
    let worth = appraiser.effects(pulse.effects, target.map(|it| appraiser.body(it)).as_mut(), run);
    worth.now <= appraiser.body(id).attack() && !appraiser.is_unpriced
}
