use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Path};

use super::{AttackType, LARGEST, Roll, Targets, WeaponClass};

/// One of a unit's two attacks (W2). Times are seconds and lengths world units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    /// Off for a weapon that research, an orb or a change of form switches on.
    pub enabled: bool,
    pub class: WeaponClass,
    pub attack: AttackType,
    /// As in `1d2+11`.
    pub damage: Roll,
    /// From the start of one swing to the start of the next.
    pub cooldown: f64,
    /// From the start of a swing to the hit or launch.
    pub damage_point: f64,
    /// How long the unit stands after the damage point.
    pub backswing: f64,
    /// Between collision edges.
    pub range: f64,
    /// How far past `range` the target may get during the swing.
    pub range_buffer: f64,
    /// What it may attack. An empty list allows nothing.
    pub targets: Targets,
    /// 0 hits at once.
    pub missile_speed: f64,
    pub missile_homing: bool,
    /// The height of the flight as a share of its length. It changes no result.
    pub missile_arc: f64,
    /// The model that a host draws.
    pub missile_art: String,
    /// The radius of full splash damage, or how far a bounce jumps.
    pub full_area: f64,
    pub half_area: f64,
    pub quarter_area: f64,
    /// The share of the damage dealt within `half_area`.
    pub half_factor: f64,
    /// The share of the damage dealt within `quarter_area`.
    pub quarter_factor: f64,
    /// What splash, bounces and lines may hit. Unless given, the same as `targets`.
    pub splash_targets: Option<Targets>,
    /// Hits in all for a bouncing missile.
    pub target_count: u32,
    /// The share lost at each bounce, or to each victim on a line.
    pub damage_loss: f64,
    /// The length of a line attack behind its target.
    pub spill_distance: f64,
    /// Half the width of a line attack.
    pub spill_radius: f64,
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            enabled: true,
            class: WeaponClass::Normal,
            attack: AttackType::Normal,
            damage: Roll { dice: 1, sides: 2, plus: 9.0 },
            cooldown: 1.5,
            damage_point: 0.3,
            backswing: 0.3,
            range: 100.0,
            range_buffer: 250.0,
            targets: Targets::GROUND
                | Targets::STRUCTURE
                | Targets::DEBRIS
                | Targets::ITEM
                | Targets::WARD,
            missile_speed: 900.0,
            missile_homing: false,
            missile_arc: 0.0,
            missile_art: String::new(),
            full_area: 0.0,
            half_area: 0.0,
            quarter_area: 0.0,
            half_factor: 0.0,
            quarter_factor: 0.0,
            splash_targets: None,
            target_count: 1,
            damage_loss: 0.0,
            spill_distance: 0.0,
            spill_radius: 0.0,
        }
    }
}

impl Weapon {
    pub(super) fn check(&self, path: &Path, checker: &mut Checker) {
        for (field, value) in [
            ("cooldown", self.cooldown),
            ("damage_point", self.damage_point),
            ("backswing", self.backswing),
            ("range", self.range),
            ("range_buffer", self.range_buffer),
            ("missile_speed", self.missile_speed),
            ("full_area", self.full_area),
            ("half_area", self.half_area),
            ("quarter_area", self.quarter_area),
            ("half_factor", self.half_factor),
            ("quarter_factor", self.quarter_factor),
            ("spill_distance", self.spill_distance),
            ("spill_radius", self.spill_radius),
        ] {
            checker.within(path, field, value, 0.0..=LARGEST);
        }
        checker.within(path, "missile_arc", self.missile_arc, -100.0..=100.0);
        checker.within(path, "damage_loss", self.damage_loss, -10.0..=1.0);
        checker.within(path, "target_count", self.target_count, 0..=1000);
    }
}
