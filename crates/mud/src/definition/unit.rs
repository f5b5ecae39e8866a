use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Path, Problem};

use super::effect::check_skill_path;
use super::item::check_defense;
use super::{Armor, Boon, Choice, HIGHEST_LEVEL, LARGEST, Level, MobProc, NameOr, Skills, Weapon};

/// A player or a mob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudUnit")]
pub struct Unit {
    /// Players learn skills by using them, and are worth no experience.
    pub kind: Role,
    /// A number, or `[low, high]`, where `high` is left out unless `inclusive_levels` is on.
    pub level: Level,
    /// Added to the level in combat.
    pub level_mod: f64,
    /// Experience towards the next level.
    pub xp: u32,
    /// Maximum health.
    pub max_hp: f64,
    /// Maximum spell energy.
    pub max_sp: f64,
    /// Maximum stamina.
    pub max_mp: f64,
    /// Health at the start, if not the maximum.
    pub hp: Option<f64>,
    /// Spell energy at the start, if not the maximum.
    pub sp: Option<f64>,
    /// Stamina at the start, if not the maximum.
    pub mp: Option<f64>,
    /// Seconds between rounds, before up to 1.5 more are added at random.
    pub attack_speed: f64,
    /// Levels by path, as in `"combat.melee.slashing" = 3`. 0 means not held.
    pub skills: Skills,
    /// Boons and curses held at the start.
    pub boons: Vec<Boon>,
    /// What it wears: items' names, or tables.
    #[schemars(extend("x-names" = "items.armor"))]
    pub armor: Vec<NameOr<Armor>>,
    /// What it wields in its right hand: an item's name, or a table.
    #[schemars(extend("x-names" = "items.weapon"))]
    pub weapon: Option<NameOr<Weapon>>,
    /// What it wields in its left hand. It is only swung if `off_hand_swing` is on.
    #[schemars(extend("x-names" = "items.weapon"))]
    pub off_hand: Option<NameOr<Weapon>>,
    /// What a mob without a weapon strikes with, such as "tusks".
    pub natural_name: String,
    /// The damage type of that.
    pub natural_type: String,
    /// The top of the natural roll; twice the level if 0.
    pub damage: f64,
    /// Defense by damage type, in place of its armour's, until its equipment changes.
    pub defense: BTreeMap<String, f64>,
    /// Armour class against spells and named skills.
    pub spell_ac: f64,
    /// Abilities that it knows. Mobs and simulated players use the first that is ready and wanted after each round.
    pub abilities: Vec<String>,
    /// Second blows that may follow a mob's hit.
    pub procs: Vec<MobProc>,
    /// The percent chance, on each hit, that one of its `procs` is tried.
    pub proc_chance: f64,
    /// It flees once its health is under this percentage.
    pub flee_below: f64,
    /// Decides regeneration: see the `races` setting.
    pub race: Option<String>,
    /// Decides pronouns: `male`, `female`, `neuter` or `other`.
    pub gender: Option<Choice>,
    /// It cannot be attacked.
    pub peaceful: bool,
    /// It is marked as outside combat, and cannot be attacked.
    pub no_combat: bool,
    /// What its corpse may hold.
    pub loot: Vec<LootDrop>,
    /// Coins that its corpse may hold, by currency.
    pub coins: BTreeMap<String, CoinDrop>,
    /// Names of the items that it carries besides its equipment.
    #[schemars(extend("x-names" = "items"))]
    pub carries: Vec<String>,
    /// Words that players can call it by, besides those of its name.
    pub ids: Vec<String>,
    /// Its line in a room.
    pub short: Option<String>,
    /// What a player sees who looks at it.
    pub long: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "MudRole")]
pub enum Role {
    /// A mob.
    #[default]
    #[serde(alias = "mob")]
    Npc,
    /// A player's character.
    Player,
}

/// One entry of a loot table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LootDrop {
    /// An item's name or a reference such as `/obj/loot/fang.loot`, or several to pick one from.
    pub item: Choice,
    /// Percent.
    #[serde(default = "certain")]
    pub chance: f64,
}

/// One entry of a coin table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CoinDrop {
    /// How many coins.
    pub count: u32,
    /// Percent.
    #[serde(default = "certain")]
    pub chance: f64,
}

fn certain() -> f64 {
    100.0
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            kind: Role::Npc,
            level: Level::Fixed(1.0),
            level_mod: 0.0,
            xp: 0,
            max_hp: 100.0,
            max_sp: 100.0,
            max_mp: 100.0,
            hp: None,
            sp: None,
            mp: None,
            attack_speed: 2.0,
            skills: Skills::default(),
            boons: Vec::new(),
            armor: Vec::new(),
            weapon: None,
            off_hand: None,
            natural_name: "fist".into(),
            natural_type: "bludgeoning".into(),
            damage: 0.0,
            defense: BTreeMap::new(),
            spell_ac: 0.0,
            abilities: Vec::new(),
            procs: Vec::new(),
            proc_chance: 12.0,
            flee_below: 0.0,
            race: None,
            gender: None,
            peaceful: false,
            no_combat: false,
            loot: Vec::new(),
            coins: BTreeMap::new(),
            carries: Vec::new(),
            ids: Vec::new(),
            short: None,
            long: None,
        }
    }
}

impl Definition for Unit {
    const KIND: &'static str = "unit";

    fn check(&self, path: &Path, checker: &mut Checker) {
        let (low, high) = match self.level {
            Level::Fixed(level) => (level, level),
            Level::Range(low, high) => (low.into(), high.into()),
        };
        for (field, value, range) in [
            ("level", low, 0.0..=HIGHEST_LEVEL),
            ("level", high, 0.0..=HIGHEST_LEVEL),
            ("level_mod", self.level_mod, -HIGHEST_LEVEL..=HIGHEST_LEVEL),
            ("max_hp", self.max_hp, 0.01..=LARGEST),
            ("max_sp", self.max_sp, 0.0..=LARGEST),
            ("max_mp", self.max_mp, 0.0..=LARGEST),
            ("attack_speed", self.attack_speed, 0.0..=3600.0),
            ("damage", self.damage, 0.0..=LARGEST),
            ("proc_chance", self.proc_chance, 0.0..=100.0),
            ("flee_below", self.flee_below, 0.0..=100.0),
            ("spell_ac", self.spell_ac, -LARGEST..=LARGEST),
        ] {
            checker.within(path, field, value, range);
        }
        for (field, value, least, maximum) in [
            ("hp", self.hp, 0.01, self.max_hp),
            ("sp", self.sp, -LARGEST, self.max_sp),
            ("mp", self.mp, -LARGEST, self.max_mp),
        ] {
            match value {
                Some(value) if value > maximum => checker.report(
                    Problem::new(format!("`{field}` is above the maximum of {maximum}"))
                        .at(path.join(field))
                        .help(format!("`{field}` is the value at the start: set `max_{field}`")),
                ),
                Some(value) => checker.within(path, field, value, least..=maximum),
                None => {}
            }
        }
        for (skill, &level) in self.skills.0.iter().filter(|&(_, &level)| level != 0.0) {
            check_skill_path(skill, &path.join("skills").join(skill), checker);
            checker.within(&path.join("skills"), skill, level, 1.0..=LARGEST);
        }
        for (index, boon) in self.boons.iter().enumerate() {
            boon.check(&path.join("boons").join(index), checker);
        }
        for (index, proc) in self.procs.iter().enumerate() {
            let path = path.join("procs").join(index);
            proc.check(&path, checker);
            if self.procs[..index].iter().any(|earlier| earlier.name == proc.name) {
                let problem = Problem::new(format!("two procs are named `{}`", proc.name));
                checker.report(problem.at(path.join("name")).help("rename one of them"));
            }
        }
        for (index, armor) in self.armor.iter().enumerate() {
            if let NameOr::Table(armor) = armor {
                armor.check(&path.join("armor").join(index), checker);
            }
        }
        for (field, weapon) in [("weapon", &self.weapon), ("off_hand", &self.off_hand)] {
            if let Some(NameOr::Table(weapon)) = weapon {
                weapon.check(&path.join(field), checker);
            }
        }
        check_defense(&self.defense, path, checker);
    }
}
