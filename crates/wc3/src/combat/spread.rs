//! The victims of a missile beyond its first: splash, bounces and lines (W65 to W71).

use warmath_core::Real;

use super::hit::Landed;
use crate::definition::{Filter, Targets, Weapon, WeaponClass};
use crate::engine::{Engine, Observer};
use crate::geometry::Point;
use crate::id::UnitId;
use crate::state::{Blow, Jump, Missile};

/// The share of a splash dealt at `distance` from its centre.
pub(crate) fn band(weapon: &Weapon, distance: f32) -> f64 {
    let bands = [
        (weapon.full_area, 1.0),
        (weapon.half_area, weapon.half_factor),
        (weapon.quarter_area, weapon.quarter_factor),
    ];
    bands
        .into_iter()
        .find(|&(radius, _)| f64::from(distance) <= radius)
        .map_or(0.0, |(_, factor)| factor)
}

impl<W: Observer> Engine<'_, W> {
    pub(super) fn splash_radius(&self, blow: &Blow) -> f32 {
        let weapon = self.weapon_of(blow);
        let splashes = blow.class == WeaponClass::Msplash || blow.class.is_shell();
        if splashes {
            weapon.full_area.greater(weapon.half_area).greater(weapon.quarter_area) as f32
        } else {
            0.0
        }
    }

    /// Whom splash, bounces and lines may hit. The attacker is always spared.
    fn bystanders(&self, blow: &Blow) -> Filter {
        let weapon = self.weapon_of(blow);
        let listed = weapon
            .splash_targets
            .filter(|listed| !listed.is_empty() || !self.setup.settings.splash_to_edge);
        listed.unwrap_or(weapon.targets).filter().barring(Targets::SELF)
    }

    pub(super) fn hit_bystander(
        &mut self,
        blow: &Blow,
        landed: Landed,
        victim: UnitId,
        share: f64,
    ) {
        self.aside(|engine| {
            if share != 1.0 {
                engine.observer.note(|| "share for a further victim".into(), share);
            }
            let arithmetic = &engine.setup.arithmetic;
            match landed {
                Landed::Raw => {
                    _ = engine.hurt(blow.damage(arithmetic.share(blow.amount, share)), victim)
                }
                Landed::Mitigated(dealt) if engine.can_touch(blow.attack, victim) => {
                    engine.observer.note(|| "of the first victim's damage".into(), dealt);
                    engine.hurt_untyped(blow.damage(arithmetic.share(dealt, share)), victim);
                }
                Landed::Mitigated(_) => {}
            }
        });
    }

    /// What follows a missile's hit on `target`.
    pub(super) fn spread(
        &mut self,
        missile: &Missile,
        landed: Landed,
        target: UnitId,
        earlier_victims: Vec<UnitId>,
    ) {
        match missile.blow.class {
            WeaponClass::Msplash => {
                for (victim, share) in
                    self.splashed(missile).into_iter().filter(|&(victim, _)| victim != target)
                {
                    self.hit_bystander(&missile.blow, landed, victim, share);
                }
            }
            WeaponClass::Mbounce => self.bounce(missile, landed, target, earlier_victims),
            WeaponClass::Mline => self.spill(missile, landed, &[target]),
            _ => {}
        }
    }

    /// A shell lands. Its target is the first victim only if it still stands in a band (W67).
    pub(super) fn burst(&mut self, missile: &Missile) {
        let (blow, victims) = (missile.blow, self.splashed(missile));
        for &(victim, share) in &victims {
            if missile.target == Some(victim) {
                self.aside(|engine| {
                    engine.observer.note(|| "splash band".into(), share);
                    engine.land(
                        &Blow { amount: engine.setup.arithmetic.share(blow.amount, share), ..blow },
                        victim,
                    )
                });
            } else {
                self.hit_bystander(&blow, Landed::Raw, victim, share);
            }
            self.world.records[victim].is_blown_apart = !self.unit(victim).is_present();
        }
        if blow.class == WeaponClass::Aline {
            self.spill(
                missile,
                Landed::Raw,
                &victims.iter().map(|&(victim, _)| victim).collect::<Vec<_>>(),
            );
        }
    }

    /// Those in a band, with their shares.
    fn splashed(&self, missile: &Missile) -> Vec<(UnitId, f64)> {
        let (blow, to_edge) = (&missile.blow, self.setup.settings.splash_to_edge);
        let found = self.within(
            blow.source,
            missile.at,
            self.splash_radius(blow),
            to_edge,
            self.bystanders(blow),
        );
        let shares = found
            .into_iter()
            .map(|(victim, distance)| (victim, band(self.weapon_of(blow), distance)));
        shares.filter(|&(_, share)| share > 0.0).collect()
    }

    /// The missile jumps on to the nearest unit (W69). `spared` are its earlier victims.
    fn bounce(
        &mut self,
        missile: &Missile,
        landed: Landed,
        victim: UnitId,
        mut spared: Vec<UnitId>,
    ) {
        if missile.reach.hits_left <= 1 {
            return;
        }
        let (blow, weapon) = (missile.blow, self.weapon_of(&missile.blow));
        if self.setup.settings.allow_multi_bounce {
            spared.clear();
        }
        spared.push(victim);
        let mut found = self.within(
            blow.source,
            missile.at,
            weapon.full_area as f32,
            false,
            self.bystanders(&blow).barring(Targets::UNSEEN),
        );
        found.retain(|(other, _)| !spared.contains(other));
        let Some(next) = self.nearest(found) else { return };
        let (amount, is_mitigated) = match landed {
            Landed::Raw => (blow.amount, false),
            Landed::Mitigated(dealt) => (dealt, true),
        };
        self.observer.note(|| "bounce".into(), 1.0 - weapon.damage_loss);
        let amount = self
            .setup
            .arithmetic
            .share(amount, 1.0 - weapon.damage_loss)
            .lesser(crate::definition::LARGEST);
        let mut jumping = *missile;
        (jumping.blow.amount, jumping.jump) = (amount, Some(Jump { is_mitigated }));
        jumping.reach.hits_left -= 1;
        self.world.bounces.insert(missile.number, spared);
        self.redirect(jumping, next);
    }

    /// The corridor behind the point of impact, nearest first (W70).
    fn spill(&mut self, missile: &Missile, landed: Landed, spared: &[UnitId]) {
        let (blow, length, width) =
            (missile.blow, missile.reach.spill_distance, missile.reach.spill_radius);
        if length <= 0.0 {
            return;
        }
        let line = (missile.at - missile.from).direction();
        let mut victims = self.within(
            blow.source,
            missile.at,
            length + 2.0 * width,
            false,
            self.bystanders(&blow),
        );
        victims.retain_mut(|(victim, along)| {
            let offset: Point = self.position(*victim) - missile.at;
            *along = offset.dot(line);
            (width..=length + width).contains(along)
                && offset.cross(line).abs() <= width
                && !spared.contains(victim)
        });
        victims.sort_by(|a, b| self.by_distance(a, b));
        let mut share = 1.0;
        for (victim, _) in victims {
            share = (share * (1.0 - self.weapon_of(&blow).damage_loss)).lesser(1e6);
            self.hit_bystander(&blow, landed, victim, share);
        }
    }
}
