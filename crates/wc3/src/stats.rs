//! A unit's figures as they stand.

mod sources;
pub(crate) mod worth;

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
pub(crate) use sources::Sources;
use warmath_core::Real;
use warmath_core::dice::Dice;

use crate::damage::Protection;
use crate::definition::{AttackType, Filter, Targets, WeaponClass};
use crate::spellbook::Status;
use crate::time::{SECOND, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stats {
    pub weapons: [WeaponStats; 2],
    pub max_life: f64,
    /// Life a tick.
    pub regen: f64,
    pub max_mana: f64,
    /// Mana a tick.
    pub mana_regen: f64,
    pub protection: Protection,
    /// What target lists see, apart from its allegiance.
    #[serde(with = "crate::definition::with_states")]
    pub description: Targets,
    pub status: Status,
    /// World units a tick; 0 for a unit that can never move.
    pub speed: f32,
    /// Ticks a world unit.
    pub pace: f32,
    /// A span of angle for each step of turning; none for a unit that turns at once.
    pub turn_rate: Option<NonZeroU32>,
    /// A span of angle.
    pub walk_window: u32,
    pub acquire: f32,
    pub min_range: f32,
    /// The range of its longest weapon.
    pub reach: f32,
    pub flies: bool,
    /// How it ranks as a target, whoever looks (W46).
    pub worth: u32,
    /// Strength, agility and intelligence, bonuses included.
    pub attributes: [f64; 3],
    /// The factor on its attack speed (W19).
    pub haste: f64,
    pub evasion: f64,
    pub miss: f64,
    pub lifesteal: f64,
    /// Flat damage that research returns to melee attackers.
    pub spikes: f64,
    /// The share of a melee hit that research returns.
    pub spike_share: f64,
    /// Seconds that research adds to the lives of its summons.
    pub summon_time: f64,
    /// Its attacks are more than a roll.
    pub has_strikes: bool,
    /// Damage to it meets more than armor.
    pub has_guards: bool,
    /// It may cast unbidden.
    pub has_autocast: bool,
}

/// A weapon with all its bonuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WeaponStats {
    /// Allows nothing if the weapon is absent or off.
    pub filter: Filter,
    pub class: WeaponClass,
    pub attack: AttackType,
    pub dice: u32,
    pub sides: u32,
    /// Added to the dice, and part of the shown range (W13).
    pub base: f64,
    /// From items and buffs, and shown apart (W13).
    pub bonus: f64,
    /// From one swing to the next.
    pub interval: Time,
    pub damage_point: Time,
    pub backswing: Time,
    pub range: f32,
    pub range_buffer: f32,
    pub target_count: u32,
    pub spill_distance: f32,
    pub spill_radius: f32,
}

impl WeaponStats {
    pub fn is_on(&self) -> bool {
        !self.filter.categories.is_empty()
    }

    /// The sum of its dice (W24).
    #[inline(always)]
    pub fn roll(&self, dice: &mut impl Dice) -> f64 {
        roll(self.dice, self.sides, dice)
    }

    /// The lowest and highest rolls without the temporary bonus (W14).
    pub fn shown_range(&self) -> (f64, f64) {
        let dice = f64::from(self.dice);
        (
            (self.base + dice).greater(0.0),
            (self.base + dice * f64::from(self.sides.max(1))).greater(0.0),
        )
    }

    /// As the game shows it: `12 - 18 +3`.
    pub fn shown(&self) -> String {
        let (low, high) = self.shown_range();
        if self.bonus == 0.0 {
            format!("{low} - {high}")
        } else {
            format!("{low} - {high} {:+}", self.bonus)
        }
    }

    pub fn mean_damage(&self) -> f64 {
        let (low, high) = self.shown_range();
        ((low + high) / 2.0 + self.bonus).greater(0.0)
    }

    pub fn damage_per_second(&self) -> f64 {
        if self.is_on() {
            self.mean_damage() * f64::from(SECOND) / f64::from(self.interval)
        } else {
            0.0
        }
    }
}

#[inline(always)]
pub(crate) fn roll(count: u32, sides: u32, dice: &mut impl Dice) -> f64 {
    #[inline(never)]
    fn several(count: u32, sides: u32, dice: &mut impl Dice) -> f64 {
        if sides <= 1 {
            count.into()
        } else {
            (0..count).map(|_| i64::from(dice.roll(sides))).sum::<i64>() as f64
        }
    }
    if count == 1 && sides > 1 { dice.roll(sides).into() } else { several(count, sides, dice) }
}

impl Stats {
    /// The weapon for a target: the first that may attack it (W39).
    #[inline]
    pub fn weapon_for(&self, description: Targets) -> Option<u8> {
        if self.weapons[0].filter.allows(description) {
            Some(0)
        } else {
            self.weapons[1].filter.allows(description).then_some(1)
        }
    }

    /// The same for an order, under which any armed unit may also attack a tree (W44).
    #[inline(always)]
    pub fn weapon_against(&self, description: Targets) -> Option<u8> {
        let fells = || description.contains(Targets::TREE) && self.weapons[0].is_on();
        self.weapon_for(description).or_else(|| fells().then_some(0))
    }

    #[inline]
    pub fn weapon(&self, slot: u8) -> &WeaponStats {
        &self.weapons[usize::from(slot & 1)]
    }

    pub fn is_armed(&self) -> bool {
        self.weapons.iter().any(WeaponStats::is_on)
    }

    pub fn is(&self, what: Targets) -> bool {
        self.description.intersects(what)
    }

    pub fn damage_per_second(&self) -> f64 {
        self.weapons[0].damage_per_second().greater(self.weapons[1].damage_per_second())
    }
}
