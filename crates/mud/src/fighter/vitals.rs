//! Health, spell energy and stamina (M11 to M15).

use serde::{Deserialize, Serialize};
use warmath_core::Real;

use super::{BoonTarget, Fighter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Vital {
    /// Health.
    Hp,
    /// Spell energy.
    Sp,
    /// Stamina.
    Mp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub current: f64,
    /// The maximum without boons.
    pub base: f64,
}

impl Vital {
    pub const ALL: [Self; 3] = [Self::Hp, Self::Sp, Self::Mp];

    pub fn key(self) -> &'static str {
        ["hp", "sp", "mp"][self as usize]
    }

    pub fn maximum_key(self) -> &'static str {
        ["max_hp", "max_sp", "max_mp"][self as usize]
    }

    /// The condition label of a ratio, in percent (M15).
    #[rustfmt::skip]
    pub fn label(self, ratio: f64) -> &'static str {
        let (bounds, labels) = match self {
            Self::Hp => ([0.0, 10.0, 30.0, 45.0, 60.0, 75.0, 90.0], [
                "dead", "critical", "severely injured", "moderately injured", "injured", "hurt",
                "wounded", "bruised and nicked", "healthy",
            ]),
            Self::Sp => ([5.0, 15.5, 30.0, 45.0, 60.0, 75.0, 90.0], [
                "brain dead", "depleted", "unfocused", "mentally fuzzy", "losing focus",
                "clear-headed", "sharp", "focused", "fully charged",
            ]),
            Self::Mp => ([5.0, 15.5, 30.0, 45.0, 60.0, 75.0, 90.0], [
                "exhausted", "sluggish", "fatigued", "tired", "somewhat tired", "lively",
                "energetic", "very lively", "full of stamina",
            ]),
        };
        labels[bounds.iter().filter(|&&bound| ratio > bound).count() + usize::from(ratio >= 100.0)]
    }
}

impl Fighter {
    #[inline(always)]
    pub fn vital(&self, vital: Vital) -> f64 {
        self.vitals[vital as usize].current
    }

    /// The effective maximum (M11).
    #[inline(always)]
    pub fn maximum(&self, vital: Vital) -> f64 {
        self.vitals[vital as usize].base + self.boons.net(BoonTarget::Vital(vital))
    }

    /// In percent of the effective maximum (M14); 0 if there is no maximum.
    pub fn ratio(&self, vital: Vital) -> f64 {
        let maximum = self.maximum(vital);
        if maximum > 0.0 { self.vital(vital) / maximum * 100.0 } else { 0.0 }
    }

    pub fn condition(&self, vital: Vital) -> &'static str {
        vital.label(self.ratio(vital))
    }

    /// M12.
    #[inline(always)]
    pub(crate) fn adjust(&mut self, vital: Vital, amount: f64) {
        let pool = &mut self.vitals[vital as usize];
        let adjusted = (pool.current + amount).lesser(pool.base);
        pool.current = if vital == Vital::Hp { adjusted.greater(0.0) } else { adjusted };
    }
}
