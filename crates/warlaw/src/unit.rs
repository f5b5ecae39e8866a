//! A unit as a scenario defines it (L1).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Path, Problem};

use crate::{Armor, CasualtyState, Class, Formation, Morale, Posture, Shield, Terrain, Weapon};

pub const LARGEST_SIZE: u32 = 1000;

/// A body of soldiers that fights as one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Unit {
    /// Fighters gain feats; barbarians gain rage, uncanny dodge and damage reduction.
    pub class: Class,
    /// From 1 to 20.
    pub level: u32,
    /// The Strength bonus, not the score.
    pub str: i32,
    /// The Dexterity bonus, not the score.
    pub dex: i32,
    /// Picks the column of the casualty tables.
    pub armor: Armor,
    /// Magic, natural and size bonuses to defense; never worn armor or a shield.
    pub ac_bonus: i32,
    /// Adds to defense. A two-handed weapon excludes it.
    pub shield: Option<Shield>,
    /// Picks the casualty table in melee.
    pub weapon: Weapon,
    /// A weapon of the `missile_range` chart, such as `long_bow`, or `none`.
    pub missile: Option<String>,
    /// A ranged elemental attack.
    pub spell: Option<Spell>,
    /// True for cavalry.
    pub mounted: bool,
    /// Built-in feats, and those of the scenario's `[feats]`.
    pub feats: Vec<String>,
    /// Added to morale rolls.
    pub morale_stat: i32,
    /// The officer, who never leaves the unit.
    pub leader: Leader,
    /// The casualties that it can take when whole. The default is the setting `unit_size`.
    pub size: Option<u32>,
    /// Its price, for comparing armies at equal cost.
    pub cost: f64,
    /// The formation that it starts in.
    pub formation: Formation,
    /// The morale state that it starts in.
    pub morale_state: Morale,
    /// The strength that it starts with. The default is its size.
    pub strength: Option<u32>,
    /// The casualty state that it starts in. Without `strength`, it has the most that this allows.
    pub casualty_state: Option<CasualtyState>,
    /// The ground under it in a duel or a single attack.
    pub terrain: Terrain,
    /// Standing order: take the defensive stance when it may.
    pub stance: bool,
    /// Standing order: attack traded for defense. Needs the feat.
    pub expertise: u8,
    /// Standing order: melee attack traded for casualties. Needs the feat.
    pub power_attack: u8,
    /// It is raging in a single attack. In a duel a barbarian always rages while it can.
    pub raging: bool,
}

/// A unit's officer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Leader {
    /// Added to morale and maneuver rolls.
    pub soldier_ranks: i32,
    /// The Wisdom bonus, not the score.
    pub wis: i32,
    /// With it, `wis` is added to attacks and morale rolls.
    pub leadership: bool,
}

/// A ranged attack on the elemental table (L39).
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Spell {
    /// Its attack total, before the caster's states.
    pub power: i32,
    /// In hexes.
    pub range: u32,
    /// How often it can be cast in a battle.
    pub uses: u32,
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            class: Class::Fighter,
            level: 1,
            str: 0,
            dex: 0,
            armor: Armor::None,
            ac_bonus: 0,
            shield: None,
            weapon: Weapon::Slashing,
            missile: None,
            spell: None,
            mounted: false,
            feats: Vec::new(),
            morale_stat: 0,
            leader: Leader::default(),
            size: None,
            cost: 0.0,
            formation: Formation::Line,
            morale_state: Morale::Normal,
            strength: None,
            casualty_state: None,
            terrain: Terrain::Clear,
            stance: false,
            expertise: 0,
            power_attack: 0,
            raging: false,
        }
    }
}

impl Default for Leader {
    fn default() -> Self {
        Self { soldier_ranks: 4, wis: 0, leadership: false }
    }
}

impl Default for Spell {
    fn default() -> Self {
        Self { power: 0, range: 5, uses: 1 }
    }
}

impl Unit {
    pub fn standing_orders(&self) -> Posture {
        let Self { stance, expertise, power_attack, raging, .. } = *self;
        Posture { stance, expertise, power_attack, raging }
    }
}

impl Leader {
    #[inline]
    pub fn bonus(&self) -> i32 {
        if self.leadership { self.wis } else { 0 }
    }
}

impl Definition for Unit {
    const KIND: &'static str = "unit";
    const PRICES: &'static [&'static str] = &["cost"];

    fn check(&self, path: &Path, checker: &mut Checker) {
        let leader = path.join("leader");
        checker.within(path, "level", self.level, 1..=20);
        check_bonus(path, "str", self.str, checker);
        check_bonus(path, "dex", self.dex, checker);
        check_bonus(&leader, "wis", self.leader.wis, checker);
        checker.within(&leader, "soldier_ranks", self.leader.soldier_ranks, 0..=100);
        checker.within(path, "ac_bonus", self.ac_bonus, -100..=100);
        checker.within(path, "morale_stat", self.morale_stat, -100..=100);
        checker.within(path, "size", self.size.unwrap_or(1), 1..=LARGEST_SIZE);
        checker.within(path, "cost", self.cost, 0.0..=1e9);
        if let Some(spell) = self.spell {
            let path = path.join("spell");
            checker.within(&path, "power", spell.power, -100..=100);
            checker.within(&path, "range", spell.range, 1..=50);
            checker.within(&path, "uses", spell.uses, 0..=1000);
        }
        if self.weapon == Weapon::TwoHanded && self.shield.is_some_and(|held| held != Shield::None)
        {
            let problem = Problem::new("a two-handed weapon leaves no hand for a shield (L27)");
            checker.report(
                problem.at(path.join("shield")).help("set `shield = \"none\"`, or change `weapon`"),
            );
        }
    }
}

/// Ordinary ability scores start at 8, so a number that high is taken for one.
fn check_bonus(table: &Path, field: &str, value: i32, checker: &mut Checker) {
    const BONUSES: std::ops::RangeInclusive<i32> = -5..=7;
    if value > *BONUSES.end() {
        let bonus = (value - 10).div_euclid(2);
        checker.report(
            Problem::new(format!(
                "`{field} = {value}` is an ability score, and a bonus belongs here"
            ))
            .at(table.join(field))
            .help(format!("a score of {value} gives {bonus:+}: write `{field} = {bonus}`")),
        );
    } else {
        checker.within(table, field, value, BONUSES);
    }
}
