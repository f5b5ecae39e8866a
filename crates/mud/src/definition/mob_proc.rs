use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Checker, Path};

use super::effect::check_skill_path;

/// A second blow that may follow a mob's hit: one of a mob file's `simple procs` (M122).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudMobProc")]
pub struct MobProc {
    /// Its name in messages, unique on its mob.
    pub name: String,
    /// The damage type.
    #[serde(rename = "type")]
    pub damage_type: String,
    /// It uses the skill `combat.ATTACK_TYPE.TYPE`.
    pub attack_type: String,
    /// Scales the damage of a strike.
    pub severity: Severity,
    /// Whole seconds, from when it last hit.
    pub cooldown: u32,
    /// Its share of the pick among the procs that are ready, up to 100.
    pub weight: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "MudSeverity")]
pub enum Severity {
    Weak,
    Moderate,
    Normal,
    Heavy,
    High,
    Brutal,
}

impl Severity {
    pub fn factor(self) -> f64 {
        [0.25, 0.75, 1.0, 1.5, 1.75, 2.0][self as usize]
    }
}

impl Default for MobProc {
    fn default() -> Self {
        Self {
            name: "second blow".into(),
            damage_type: "bludgeoning".into(),
            attack_type: "melee".into(),
            severity: Severity::Normal,
            cooldown: 0,
            weight: 100,
        }
    }
}

impl MobProc {
    pub fn skill(&self) -> String {
        format!("combat.{}.{}", self.attack_type, self.damage_type)
    }

    pub(super) fn check(&self, path: &Path, checker: &mut Checker) {
        check_skill_path(&self.skill(), &path.join("type"), checker);
        checker.within(path, "weight", self.weight, 0..=100);
    }
}
