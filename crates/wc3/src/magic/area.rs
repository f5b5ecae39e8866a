//! Effects that reach several units: circles, lines and chains.

use warmath_core::Real;

use crate::definition::Targets;
use crate::engine::{Engine, Observer};
use crate::geometry::Point;
use crate::id::UnitId;
use crate::spellbook::{Area, Centre, Chain};
use crate::state::Cause;

/// A strip that may widen into a cone.
pub(crate) struct Line {
    pub from: Point,
    pub toward: Point,
    pub length: f32,
    /// Half its width at its start and at its end.
    pub radii: [f32; 2],
}

impl Line {
    pub fn covers(&self, point: Point) -> bool {
        let (direction, offset) = ((self.toward - self.from).direction(), point - self.from);
        let (along, [start, end]) = (offset.dot(direction), self.radii);
        (0.0..=self.length + end).contains(&along)
            && offset.cross(direction).abs()
                <= start + (end - start) * (along / self.length).lesser(1.0)
    }

    /// It covers nothing further than this from its start.
    pub fn reach(&self) -> f32 {
        self.length + 2.0 * self.radii[0].greater(self.radii[1])
    }
}

impl<W: Observer> Engine<'_, W> {
    pub(super) fn cover(&mut self, area: &Area, cause: Cause) {
        let mut found = self.covered(area, cause);
        if area.most >= 1.0 {
            self.keep_best(&mut found, area.pick, area.most as usize);
        }
        let share = if area.full_for > 0.0 {
            (area.full_for / found.len() as f64).lesser(1.0)
        } else {
            1.0
        };
        for (id, distance) in found {
            let band = area.bands.iter().find(|&&(radius, _)| f64::from(distance) <= radius);
            let factor = band.map_or(f64::from(area.bands.is_empty()), |&(_, factor)| factor);
            if factor != 0.0 {
                self.run(area.effects, self.on(cause, id).scaled(cause.scale * factor * share));
            }
        }
    }

    fn covered(&self, area: &Area, cause: Cause) -> Vec<(UnitId, f32)> {
        let here = self.position(cause.caster);
        let radius =
            area.bands.iter().fold(area.radius, |widest, band| widest.greater(band.0)) as f32;
        let line = (area.length > 0.0).then(|| Line {
            from: here,
            toward: cause.point,
            length: area.length as f32,
            radii: [radius, area.end_radius.map_or(radius, |radius| radius as f32)],
        });
        let (centre, radius) = match (&line, area.around) {
            (Some(line), _) => (here, line.reach()),
            (None, Centre::Caster) => (here, radius),
            (None, Centre::Ahead) if !self.setup.settings.armor_first => {
                (here + (cause.point - here).direction() * radius, radius)
            }
            (None, Centre::Point | Centre::Ahead) => (cause.point, radius),
        };
        let targets = match area.hostile && !area.targets.contains(Targets::FRIEND) {
            true => (area.targets - Targets::SELF) | Targets::ENEMY,
            false => area.targets,
        };
        let mut found = Vec::new();
        self.for_near(cause.caster, centre, radius, targets, |id, distance| {
            if !(area.others && Some(id) == cause.target)
                && line.as_ref().is_none_or(|line| line.covers(self.position(id)))
                && area.only.as_ref().is_none_or(|only| self.holds(only, cause.viewpoint(), id))
            {
                found.push((id, distance));
            }
        });
        found
    }

    pub(super) fn chain(&mut self, chain: &Chain, mut cause: Cause, first: UnitId) {
        let (mut reached, mut next) = (Vec::new(), Some(first));
        while let Some(id) = next.filter(|_| reached.len() < (chain.count as usize).min(1000)) {
            reached.push(id);
            self.run(chain.effects, self.on(cause, id));
            cause = cause.scaled(cause.scale * (1.0 - chain.loss));
            let around = (self.position(id), chain.radius as f32);
            next = self.pick_near(cause.caster, around, chain.targets, chain.pick, |id| {
                !reached.contains(&id) && !self.is_immune(cause, id)
            });
        }
    }
}
