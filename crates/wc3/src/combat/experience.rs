//! Heroes' experience and levels (W22).

use warmath_core::Real;

use crate::definition::{LARGEST, Targets};
use crate::engine::{Engine, Observer};
use crate::event::What;
use crate::id::UnitId;
use crate::magic::Resize;

/// The value for `level` of a table that starts at `first_level` and goes on by `a * previous + b * level + c`.
fn progression(table: &[f64], first_level: u32, [a, b, c]: [f64; 3], level: u32) -> f64 {
    (first_level..=level).fold(0.0, |previous, level| {
        let listed = table.get((level - first_level) as usize).copied();
        listed.unwrap_or((a * previous + b * f64::from(level) + c).clamp(0.0, LARGEST))
    })
}

impl<W: Observer> Engine<'_, W> {
    /// The total experience at which a hero reaches `level`.
    pub fn experience_for(&self, level: u32) -> f64 {
        let settings = &self.setup.settings;
        let formula = [
            settings.need_hero_xp_formula_a,
            settings.need_hero_xp_formula_b,
            settings.need_hero_xp_formula_c,
        ];
        progression(&settings.need_hero_xp, 2, formula, level)
    }

    fn experience_from(&self, victim: UnitId) -> f64 {
        let (settings, stats) = (&self.setup.settings, self.stats(victim));
        let (table, formula) = if stats.is(Targets::HERO) {
            (
                &settings.grant_hero_xp,
                [
                    settings.grant_hero_xp_formula_a,
                    settings.grant_hero_xp_formula_b,
                    settings.grant_hero_xp_formula_c,
                ],
            )
        } else {
            (
                &settings.grant_normal_xp,
                [
                    settings.grant_normal_xp_formula_a,
                    settings.grant_normal_xp_formula_b,
                    settings.grant_normal_xp_formula_c,
                ],
            )
        };
        let worth = progression(table, 1, formula, self.world.records[victim].level.min(1000));
        if stats.is(Targets::SUMMONED) { worth * settings.summoned_kill_factor } else { worth }
    }

    pub(super) fn share_experience(&mut self, victim: UnitId, killer: UnitId) {
        let (settings, side) = (&self.setup.settings, self.unit(killer).side());
        let is_illusion =
            self.world.records[victim].is_copy && self.stats(victim).is(Targets::HERO);
        if is_illusion
            || self.stats(killer).is(Targets::STRUCTURE) && !settings.building_kills_give_exp
        {
            return;
        }
        let takes_a_share = |&mut (id, _): &mut (UnitId, f32)| {
            let record = &self.world.records[id];
            self.unit(id).side() == side
                && record.summoner.is_none()
                && (settings.max_level_heroes_drain_exp || record.level < settings.max_hero_level)
        };
        let heroes = (Targets::HERO | Targets::VULNERABLE | Targets::INVULNERABLE).filter();
        let within = |radius| {
            let mut found = self.within(killer, self.position(victim), radius, false, heroes);
            found.retain(takes_a_share);
            found
        };
        let mut heroes = within(settings.hero_exp_range as f32);
        if heroes.is_empty() && settings.global_experience {
            heroes = within(f32::MAX);
        }
        let share = self.experience_from(victim) / heroes.len() as f64;
        for (hero, _) in heroes {
            let factors = &settings.hero_factor_xp;
            let for_level =
                factors.get(self.world.records[hero].level as usize - 1).or(factors.last());
            let percent = for_level.filter(|_| self.is_creep(victim));
            self.gain_experience(hero, (share * percent.unwrap_or(&100.0) / 100.0).round());
        }
    }

    pub fn gain_experience(&mut self, id: UnitId, experience: f64) {
        let (setup, before) = (self.setup, self.world.records[id].level);
        let total = (self.world.records[id].experience + experience.greater(0.0)).lesser(LARGEST);
        let level = (before + 1..=setup.settings.max_hero_level)
            .take_while(|&level| total >= self.experience_for(level))
            .last();
        let kind = &setup.kinds[self.unit(id).kind];
        let record = &mut self.world.records[id];
        record.experience = total;
        if let Some(level) = level {
            record.level = level;
            record.learn_skills(setup, kind, before);
            self.re_equip(id, Resize::Shift);
            self.tell(|_| What::LevelUp { unit: id, level });
        }
    }
}
