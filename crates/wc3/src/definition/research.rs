use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Path, Price};

use super::LARGEST;

/// A research (W18). It may have no effects, and only unlock abilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Upgrade {
    pub levels: u32,
    /// The price of the first level.
    pub gold: f64,
    pub lumber: f64,
    /// What each level costs more than the one before.
    pub gold_step: f64,
    pub lumber_step: f64,
    pub effects: Vec<Improvement>,
    /// Codes of further effects that bear on a fight and are not simulated.
    pub unsimulated: Vec<String>,
}

impl Default for Upgrade {
    fn default() -> Self {
        let (gold, lumber, gold_step, lumber_step, effects, unsimulated) = Default::default();
        Self { levels: 1, gold, lumber, gold_step, lumber_step, effects, unsimulated }
    }
}

impl Upgrade {
    /// Of that level alone.
    pub fn price(&self, level: u32) -> Price {
        let steps = f64::from(level.saturating_sub(1));
        let (gold, lumber) =
            (self.gold + steps * self.gold_step, self.lumber + steps * self.lumber_step);
        Price { gold, lumber, food: 0.0 }
    }
}

impl Definition for Upgrade {
    const KIND: &'static str = "upgrade";
    const PRICES: &'static [&'static str] = &["gold", "lumber", "gold_step", "lumber_step"];

    fn check(&self, path: &Path, checker: &mut Checker) {
        checker.within(path, "levels", self.levels, 1..=1000);
        checker.within(path, "gold", self.gold, 0.0..=LARGEST);
        checker.within(path, "lumber", self.lumber, 0.0..=LARGEST);
        checker.within(path, "gold_step", self.gold_step, -LARGEST..=LARGEST);
        checker.within(path, "lumber_step", self.lumber_step, -LARGEST..=LARGEST);
        for (index, effect) in self.effects.iter().enumerate() {
            checker.within(
                &path.join("effects").join(index),
                "base",
                effect.base,
                -LARGEST..=LARGEST,
            );
            checker.within(
                &path.join("effects").join(index),
                "step",
                effect.step,
                -LARGEST..=LARGEST,
            );
        }
    }
}

/// One effect of an upgrade, worth `base` at level 1 and `step` more at each further level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Improvement {
    pub improves: Improves,
    #[serde(default)]
    pub base: f64,
    #[serde(default)]
    pub step: f64,
    /// The id of the ability that `ability_level` and `aura` act on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub ability: String,
}

impl Improvement {
    pub fn at(&self, level: u32) -> f64 {
        if level == 0 { 0.0 } else { self.base + self.step * f64::from(level - 1) }
    }
}

/// What an upgrade changes. Each also accepts the game's effect code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Improves {
    #[serde(alias = "ratx")]
    Damage,
    #[serde(alias = "ratd")]
    Dice,
    /// By the unit's own `armor_per_upgrade` for each level.
    #[serde(alias = "rarm")]
    Armor,
    /// Sets the defense type, by its position in the matrix.
    #[serde(alias = "rart")]
    Defense,
    #[serde(alias = "rhpx")]
    Hp,
    #[serde(alias = "rhpo")]
    HpShare,
    #[serde(alias = "rhpr")]
    Regen,
    #[serde(alias = "rmnx")]
    Mana,
    #[serde(alias = "rman")]
    ManaShare,
    #[serde(alias = "rmnr")]
    ManaRegen,
    #[serde(alias = "rmvx")]
    Speed,
    #[serde(alias = "rmov")]
    SpeedShare,
    #[serde(alias = "rats")]
    AttackSpeed,
    #[serde(alias = "ratr")]
    Range,
    #[serde(alias = "ratc")]
    TargetCount,
    #[serde(alias = "rasd")]
    SpillDistance,
    #[serde(alias = "rasr")]
    SpillRadius,
    /// Sets which weapons are on: 1, 2, or 3 for both.
    #[serde(alias = "renw")]
    Weapons,
    #[serde(alias = "rlev")]
    AbilityLevel,
    /// Adds to the `data_a` of an aura.
    #[serde(alias = "raud")]
    Aura,
    /// Flat damage returned to melee attackers.
    #[serde(alias = "rspi")]
    Spikes,
    /// The share of a melee hit that is returned.
    #[serde(alias = "rspp")]
    SpikeShare,
    /// Seconds more for the units that it raises.
    #[serde(alias = "rrai")]
    SummonTime,
}

impl Improves {
    pub(crate) const COUNT: usize = Self::SummonTime as usize + 1;
}
