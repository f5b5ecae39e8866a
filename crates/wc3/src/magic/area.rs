//! Effects that reach several units: circles, lines, waves and chains.

use warmath_core::Real;
use warmath_core::dice::Dice;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::geometry::Point;
use crate::id::{EffectsId, UnitId};
use crate::spellbook::{Area, Centre, Chain, Effect};
use crate::state::{Cause, Nearby, Plan, State, Travel};
use crate::time::ticks;

/// A wave that would take more steps than this takes longer ones.
const MOST_STEPS: u32 = 1000;

/// A strip that may widen into a cone.
pub(crate) struct Line {
    pub from: Point,
    pub toward: Point,
    pub length: f32,
    /// Half its width at its start and at its end.
    pub radii: [f32; 2],
}

impl Line {
    /// Whether it reaches a body of `radius` at `point`.
    pub fn covers(&self, point: Point, radius: f32) -> bool {
        let (direction, offset) = ((self.toward - self.from).direction(), point - self.from);
        let (along, [start, end]) = (offset.dot(direction), self.radii);
        (0.0..=self.length + end + radius).contains(&along)
            && offset.cross(direction).abs()
                <= start + (end - start) * (along / self.length).lesser(1.0) + radius
    }

    /// It covers nothing further than this from its start.
    pub fn reach(&self) -> f32 {
        self.length + 2.0 * self.radii[0].greater(self.radii[1])
    }
}

impl Area {
    pub fn is_wave(&self) -> bool {
        self.length > 0.0 && self.speed > 0.0
    }

    /// Its radius at the caster and at its far end.
    pub fn radii(&self) -> [f32; 2] {
        let radius = self.bands.iter().fold(self.radius, |widest, band| widest.greater(band.0));
        [radius as f32, self.end_radius.unwrap_or(radius) as f32]
    }
}

impl State<'_> {
    /// Those whom the area takes within a circle, with the distances of their centres.
    pub fn covered(&self, area: &Area, cause: Cause, centre: Point, radius: f32) -> Nearby {
        let targets = match area.hostile && !area.targets.contains(Targets::FRIEND) {
            true => (area.targets - Targets::SELF) | Targets::ENEMY,
            false => area.targets,
        };
        let mut found = Nearby::new();
        self.for_near(cause.caster, centre, radius, targets, |id, distance| {
            if !(area.others && Some(id) == cause.target)
                && area.only.as_ref().is_none_or(|only| self.holds(only, cause.viewpoint(), id))
            {
                found.push((id, distance));
            }
        });
        found
    }
}

impl<W: Observer> Engine<'_, W> {
    pub(super) fn cover(&mut self, area: &Area, cause: Cause) {
        let (here, radii @ [radius, _]) = (self.position(cause.caster), area.radii());
        let line = Line { from: here, toward: cause.point, length: area.length as f32, radii };
        let (centre, radius) = match area.around {
            _ if area.length > 0.0 => (here, line.reach()),
            Centre::Caster => (here, radius),
            Centre::Ahead if !self.setup.settings.armor_first => {
                (here + (cause.point - here).direction() * radius, radius)
            }
            Centre::Point | Centre::Ahead => (cause.point, radius),
        };
        let mut found = self.covered(area, cause, centre, radius);
        if area.length > 0.0 {
            found.retain(|&mut (id, _)| line.covers(self.position(id), self.unit(id).radius()));
        }
        if area.most > 0.0 {
            self.keep_best(&mut found, area.pick, (area.most as usize).max(1));
        }
        let share = if area.full_for > 0.0 {
            (area.full_for / found.len() as f64).lesser(1.0)
        } else {
            1.0
        };
        found.into_iter().for_each(|(id, _)| self.reach(area, cause, centre, id, share));
    }

    /// Does the area's effects to one unit, by the band that its edge is in.
    fn reach(&mut self, area: &Area, cause: Cause, centre: Point, id: UnitId, share: f64) {
        let distance = || f64::from(self.unit(id).distance_from(centre, self.now()));
        let band = area.bands.iter().find(|&&(radius, _)| distance() <= radius);
        let factor = share * band.map_or(f64::from(area.bands.is_empty()), |&(_, factor)| factor);
        if factor != 0.0 {
            self.run(area.effects, self.on(cause, id).scaled(cause.scale * factor));
        }
    }

    pub(super) fn send_wave(&mut self, area: &Area, effect: (EffectsId, usize), mut cause: Cause) {
        let mut from = self.position(cause.caster);
        if area.scatter > 0.0 {
            let aside = area.scatter * (2.0 * self.unit_mut(cause.caster).choices.uniform() - 1.0);
            let shift = (cause.point - from).direction().left() * aside as f32;
            (from, cause.point) = (from + shift, cause.point + shift);
        }
        self.send_out(effect, cause, from, 0.0);
    }

    /// Sets off the chain or the wave at this place in a list, after `delay` seconds.
    pub(super) fn send_out(
        &mut self,
        effect: (EffectsId, usize),
        cause: Cause,
        from: Point,
        delay: f64,
    ) {
        let travel = Travel { effect, cause, number: self.next_serial(), from, steps: 0 };
        self.world.course.missiles += 1;
        match ticks(delay) {
            0 => self.travel_on(travel),
            delay => self.plan(delay, Plan::Travel(travel)),
        }
    }

    /// Takes every step that is due. Like a missile, it keeps the battle from ending until its last.
    pub fn travel_on(&mut self, mut travel: Travel) {
        let (list, place) = travel.effect;
        let mut reached = self.world.bounces.remove(&travel.number).unwrap_or_default();
        loop {
            let wait = match self.setup.book.effect_lists[list].get(place) {
                Some(Effect::Area(area)) => self.roll_on(area, &travel, &mut reached),
                Some(Effect::Chain(chain)) => self.jump(chain, &mut travel.cause, &mut reached),
                _ => None,
            };
            travel.steps = travel.steps.saturating_add(1);
            match wait.map(ticks) {
                None => break,
                Some(0) => {}
                Some(wait) => {
                    self.world.bounces.insert(travel.number, reached);
                    return self.plan(wait, Plan::Travel(travel));
                }
            }
        }
        self.missile_done();
    }

    /// One step of a wave. Returns the seconds until the next, if there is one.
    fn roll_on(&mut self, area: &Area, travel: &Travel, reached: &mut Vec<UnitId>) -> Option<f64> {
        let (Travel { cause, from, steps, .. }, [start, end]) = (*travel, area.radii());
        let stride = (area.speed * area.every.unwrap_or(0.1))
            .greater(area.length / f64::from(MOST_STEPS - 1));
        let gone = (stride * f64::from(steps)).lesser(area.length);
        let centre = from + (cause.point - from).direction() * (start + gone as f32);
        let mut found =
            self.covered(area, cause, centre, start + (end - start) * (gone / area.length) as f32);
        found.retain(|(id, _)| !reached.contains(id));
        found
            .iter_mut()
            .for_each(|(id, distance)| *distance = (self.position(*id) - from).length());
        found.sort_by(|a, b| self.by_distance(a, b));
        let limits = [area.most, area.full_for].into_iter().filter(|&limit| limit > 0.0);
        let limit = limits.fold(f64::MAX, f64::lesser);
        for (id, _) in found {
            self.reach(area, cause, centre, id, (limit - reached.len() as f64).clamp(0.0, 1.0));
            reached.push(id);
        }
        (gone < area.length).then(|| stride.lesser(area.length - gone) / area.speed)
    }

    /// A chain reaches the target of `cause`, which becomes the next unit. Returns the seconds until then.
    fn jump(&mut self, chain: &Chain, cause: &mut Cause, reached: &mut Vec<UnitId>) -> Option<f64> {
        let (id, count) = (cause.target?, chain.count as usize);
        reached.push(id);
        self.run(chain.effects.filter(|_| reached.len() <= count), self.on(*cause, id));
        let is_wanted = |id| {
            reached.len() < count
                && !reached.contains(&id)
                && !self.is_immune(*cause, id)
                && chain.only.as_ref().is_none_or(|only| self.holds(only, cause.viewpoint(), id))
        };
        let around = (self.position(id), chain.radius as f32);
        let next = self.pick_near(cause.caster, around, chain.targets, chain.pick, is_wanted)?;
        *cause = self.on(*cause, next).scaled(cause.scale * (1.0 - chain.loss));
        Some(chain.delay)
    }
}
