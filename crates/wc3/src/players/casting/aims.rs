//! Finds the best aim for one spell.

use smallvec::SmallVec;
use warmath_core::Real;
use warmath_core::dice::Dice;

use super::body::Worth;
use super::crowds::FAR_OFF;
use super::effects::Appraiser;
use super::limits::{LONGEST_REACH, allows_aim, rival_aims};
use crate::command::Aimed;
use crate::definition::Targets;
use crate::geometry::Point;
use crate::id::{BehaviourId, UnitId};
use crate::magic::Viewpoint;
use crate::spellbook::{Aim, Effect, Pick, Policy, Spell, Status};
use crate::state::{Cause, KnownSpell, State};
use crate::time::SECOND;

/// A hero compares this many aims, and another caster this many. With nothing found by then, it looks on.
const HERO_AIMS: usize = 24;
const AIMS: usize = 5;
/// A buff that costs less than this share of the caster's mana, with a cooldown of fewer seconds than this, goes
/// to the first unit on which it is nearly as good as the best of the last look.
const CHEAP: f64 = 0.3;
const CHEAP_COOLDOWN: f64 = 4.0;
const GOOD_ENOUGH: f64 = 0.85;

type Aims<T> = SmallVec<[T; 32]>;

/// The outcome of a search.
#[derive(Default)]
pub struct Prospect {
    /// The best aim, and its worth after the caster's time.
    pub best: Option<(Aimed, Worth)>,
    /// The most that a cast is likely to be worth before long.
    pub promise: f64,
    /// A bit for the slot of each spell that the caster could no longer cast.
    pub lost_spells: u64,
}

/// How far from its edge a unit looks for an aim. It walks to one within its acquisition range.
pub fn reach(state: &State, id: UnitId, spell: &Spell) -> f32 {
    let (stats, range) = (state.stats(id), spell.range as f32);
    let is_stuck = state.holds_ground(id)
        || stats.status.intersects(Status::PINNED)
        || state.unit(id).detour.is_under_way();
    match spell.aim {
        Aim::Caster => 0.0,
        _ if is_stuck => range.lesser(LONGEST_REACH),
        _ => range.greater(stats.acquire).lesser(LONGEST_REACH),
    }
}

struct Search<'s, 'a> {
    appraiser: &'s mut Appraiser<'a>,
    viewpoint: Viewpoint,
    spell: &'a Spell,
    policy: &'a Policy,
    /// What the caster's weapon would do in a second.
    attack: f64,
    /// An aim that is worth this much ends the search.
    enough: f64,
    /// So does any aim, once this many more have been tried.
    aims_left: usize,
    prospect: Prospect,
    /// Of the best aim so far. The greater comes first.
    merit: (f64, f32, u16),
}

pub fn search<'a>(
    appraiser: &mut Appraiser<'a>,
    known: &KnownSpell,
    policy: &'a Policy,
) -> Prospect {
    let (state, id) = (appraiser.state, appraiser.caster);
    let (behaviour, last_promise) = (known.behaviour, known.opinion.promise);
    let (spell, viewpoint) = (state.spell(behaviour), state.viewpoint(id, behaviour));
    let is_busy = state.unit(id).target().is_some() && !spell.instant;
    let attack = if is_busy { appraiser.body(id).attack() } else { 0.0 };
    let (prospect, merit) = (Prospect::default(), (f64::MIN, 0.0, 0));
    let is_cheap = spell.cost < CHEAP * state.stats(id).max_mana && spell.cooldown < CHEAP_COOLDOWN;
    let is_buff = state.setup.book.abilities[viewpoint.ability].is_exclusive;
    let is_routine = is_cheap && is_buff && last_promise > 0.0 && policy.pick.is_none();
    let enough = if is_routine { GOOD_ENOUGH * last_promise } else { f64::MAX };
    let aims_left = match policy.pick {
        Some(_) => usize::MAX,
        None if state.stats(id).is(Targets::HERO) => HERO_AIMS,
        None => AIMS,
    };
    if aims_left == AIMS && spell.aim != Aim::Caster && !policy.regardless {
        appraiser.focus(spell.targets, spell.effects);
    }
    let mut search =
        Search { appraiser, viewpoint, spell, policy, attack, enough, aims_left, prospect, merit };
    let here = state.position(id);
    match spell.aim {
        Aim::Unit if aims_left == AIMS && is_cheap && search.tend_the_weakest() => {}
        Aim::Unit => search.try_units(spell.targets),
        Aim::Point if !policy.target.targets.is_empty() => search.try_units(policy.target.targets),
        Aim::Point => search.try_points(behaviour),
        Aim::Caster => {
            search.try_aim(id, here);
            if search.prospect.best.is_some()
                && search.rivals(behaviour).into_iter().any(|rival| search.overlaps(rival, here))
            {
                return Prospect::default();
            }
        }
    }
    Prospect { lost_spells: search.appraiser.lost_spells, ..search.prospect }
}

impl Search<'_, '_> {
    /// Hands `aims` to `try_one` in no set order, until the search has found enough.
    fn sample<T>(&mut self, mut aims: Aims<T>, mut try_one: impl FnMut(&mut Self, T)) {
        let mut dice = self.appraiser.glances();
        let is_enough =
            |search: &Self, worth: Worth| search.aims_left == 0 || worth.now >= search.enough;
        while !aims.is_empty() && !self.prospect.best.is_some_and(|(_, it)| is_enough(self, it)) {
            try_one(self, aims.swap_remove(dice.roll(aims.len() as u32) as usize - 1));
        }
    }

    /// A spell that only heals goes to the unit with the least of its life left, if that is worth a cast.
    fn tend_the_weakest(&mut self) -> bool {
        let (state, spell, id) = (self.appraiser.state, self.spell, self.viewpoint.caster);
        let heals = |list| {
            state.setup.book.effect_lists[list].iter().all(|it| matches!(it, Effect::Heal { .. }))
        };
        if spell.effects.is_some_and(heals)
            && let Some(weakest) =
                state.pick_near(id, self.appraiser.scope, spell.targets, Pick::Weakest, |_| true)
        {
            self.try_aim(weakest, state.position(weakest));
        }
        self.prospect.best.is_some()
    }

    fn try_some_units(&mut self, near: Aims<UnitId>) {
        let (state, spell, viewpoint) = (self.appraiser.state, self.spell, self.viewpoint);
        let only = spell.only.as_ref().filter(|_| spell.aim == Aim::Unit);
        let is_allowed = |id| only.is_none_or(|only| state.holds(only, viewpoint, id));
        let is_triaged = spell.aim == Aim::Unit && !self.policy.regardless;
        let (mut spare, untried) = (None, self.aims_left);
        self.sample(near, |search, id| {
            if is_triaged && !search.appraiser.may_matter(spell.effects, id) {
                spare = spare.or_else(|| is_allowed(id).then_some(id));
            } else if is_allowed(id) {
                search.try_aim(id, state.position(id));
            }
        });
        // One who needs nothing now still shows what a cast may be worth later. A hero's spell that harms may heal too.
        let is_hero = state.stats(viewpoint.caster).is(Targets::HERO);
        if let Some(id) = spare.filter(|_| is_hero || self.aims_left == untried) {
            self.appraiser.skips_unhurt = false;
            self.try_aim(id, state.position(id));
        }
    }

    fn try_units(&mut self, targets: Targets) {
        let (state, id) = (self.appraiser.state, self.viewpoint.caster);
        let (here, reach) = self.appraiser.scope;
        let mut near = Aims::new();
        state.for_near(id, here, reach, targets, |other, _| near.push(other));
        if !near.is_empty() {
            return self.try_some_units(near);
        }
        // Mana is kept for the corpses that will fall, and for those who are still far off.
        if targets.contains(Targets::DEAD) {
            let cause = Cause::new(id, self.viewpoint.ability, None, here);
            self.prospect.promise = self.appraiser.spell(self.spell, cause).now;
        } else if let Some(far) =
            state.pick_near(id, (here, reach + FAR_OFF), targets, Pick::Nearest, |_| true)
        {
            self.try_aim(far, state.position(far));
            self.prospect.best = None;
        }
    }

    /// Tries the places of those for whom the spell would be good, and the caster's own if it has no area.
    fn try_points(&mut self, behaviour: BehaviourId) {
        let (id, (here, reach)) = (self.viewpoint.caster, self.appraiser.scope);
        let worth =
            self.appraiser.spell(self.spell, Cause::new(id, self.viewpoint.ability, None, here));
        let Some(crowd) = self.appraiser.crowds.iter().find(|crowd| !crowd.members.is_empty())
        else {
            // An area that finds nobody was worth nothing just now, and would be again.
            if worth.full != 0.0 || self.policy.regardless || self.appraiser.is_unpriced {
                self.try_aim(id, here);
            }
            return;
        };
        self.prospect.promise = crowd.usual;
        let is_wanted = |place: Point| (place - here).length_squared() <= reach * reach;
        let good = crowd.members.iter().filter(|it| it.worth.full > 0.0 && is_wanted(it.place));
        let points: Aims<_> = good.map(|member| (member.id, member.place)).collect();
        let rivals = if points.is_empty() { Vec::new() } else { self.rivals(behaviour) };
        let mut points_left = HERO_AIMS;
        self.sample(points, |search, (unit, place)| {
            if points_left > 0 && !rivals.iter().any(|&rival| search.overlaps(rival, place)) {
                points_left -= 1;
                search.try_aim(unit, place);
            }
        });
    }

    /// Where friends are casting it, if it has an area in which a second cast would add nothing.
    fn rivals(&self, behaviour: BehaviourId) -> Vec<Point> {
        let (state, id) = (self.appraiser.state, self.viewpoint.caster);
        let ability = &state.setup.book.abilities[self.viewpoint.ability];
        let crowd = self.appraiser.crowds.iter().find(|crowd| !crowd.members.is_empty());
        match crowd.filter(|_| ability.is_exclusive || !ability.summons.is_empty()) {
            Some(crowd) => {
                let reach = reach(state, id, self.spell) + state.unit(id).radius();
                rival_aims(state, id, behaviour, 2.0 * (crowd.radius + reach))
            }
            None => Vec::new(),
        }
    }

    fn overlaps(&self, one: Point, other: Point) -> bool {
        self.appraiser.crowds.iter().any(|crowd| (one - other).length() < 2.0 * crowd.radius)
    }

    /// On `unit`, or at the `place` where it is expected.
    fn try_aim(&mut self, unit: UnitId, place: Point) {
        let (state, spell, Viewpoint { caster, ability }) =
            (self.appraiser.state, self.spell, self.viewpoint);
        let target = (spell.aim != Aim::Point).then_some(unit);
        self.aims_left = self.aims_left.saturating_sub(1);
        let gross = self.appraiser.spell(spell, Cause::new(caster, ability, target, place));
        let is_blind = self.policy.regardless || self.appraiser.is_unpriced && gross.now >= 0.0;
        if gross.now <= 0.0 && gross.full <= self.prospect.promise && !is_blind {
            return;
        }
        let distance = (place - state.position(caster)).length();
        let mut worth = gross + Worth::of(-self.time_cost(unit));
        if is_blind {
            let is_worn =
                spell.toggle.is_none() && target.is_some_and(|it| state.wears(it, ability));
            worth = Worth::of(if is_worn { 0.0 } else { worth.now.greater(f64::MIN_POSITIVE) });
        }
        let promise = match spell.aim {
            Aim::Unit if worth.full > worth.now.greater(self.prospect.promise) => {
                worth.full.lesser(
                    worth.now + self.appraiser.hope * self.appraiser.body(unit).coming_damage(),
                )
            }
            Aim::Unit => worth.now,
            _ => worth.full,
        };
        let merit = match self.policy.pick {
            Some(pick) => state.appeal(pick, (unit, distance)),
            None => {
                let (_, nearness, rank) = state.appeal(Pick::Nearest, (unit, distance));
                (worth.now - (worth.full - worth.now) / 2.0, nearness, rank)
            }
        };
        let is_best = worth.now > 0.0 && merit > self.merit;
        if (is_best || promise > self.prospect.promise)
            && allows_aim(state, self.viewpoint, spell, self.policy, unit)
        {
            self.prospect.promise = self.prospect.promise.greater(promise);
            self.appraiser.skips_unhurt = true;
            if is_best {
                let at = match spell.aim {
                    Aim::Caster => Aimed::Caster,
                    Aim::Point if place != state.position(unit) => Aimed::Point(place),
                    _ => Aimed::Unit(unit),
                };
                (self.prospect.best, self.merit) = (Some((at, worth)), merit);
            }
        }
    }

    /// The damage that the caster forgoes while it walks there and back, and casts.
    fn time_cost(&self, unit: UnitId) -> f64 {
        let (state, spell, id) = (self.appraiser.state, self.spell, self.viewpoint.caster);
        if self.attack == 0.0 {
            return 0.0;
        }
        let (kind, speed) = (&state.setup.kinds[state.unit(id).kind].unit, state.stats(id).speed);
        let to_go = (f64::from(state.gap(id, unit)) - spell.range).greater(0.0);
        let walk = 2.0 * to_go / f64::from(speed * SECOND as f32).greater(1.0);
        let animation = spell.cast_point.unwrap_or(kind.cast_point)
            + spell.backswing.unwrap_or(kind.cast_backswing);
        // Its weapon cools down meanwhile, which makes up for about half of a short pause.
        self.attack * (walk + spell.cast_time + animation / 2.0)
    }
}
