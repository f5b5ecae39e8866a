use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::roster::Definition;
use warmath_core::{Checker, Path, Problem, Real};

use super::{LARGEST, NameOr};
use crate::fighter::ATTRIBUTES;
use crate::{Rates, Vital};

/// What an ability or a proc does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudEffect")]
pub struct Effect {
    /// The skill of the hit roll, such as `combat.spell.light`. Without it the roll is an unarmed one.
    pub skill: Option<String>,
    /// There is no hit roll.
    pub always_hits: bool,
    /// The skill that a hit trains, if not that of the roll.
    pub trains: Option<String>,
    /// The damage type.
    #[serde(rename = "type")]
    pub damage_type: String,
    /// Damage that does not vary.
    pub flat: f64,
    /// Damage as a multiple of the weapon's `dc` for a proc, or of the natural roll for an ability.
    pub scale: f64,
    /// Health for the user, or for the ally that an ability is aimed at.
    pub heal: f64,
    /// Boons go where `heal` does, and curses to the victim.
    pub boons: Vec<Boon>,
    /// Damage or healing that goes on afterwards.
    pub over_time: Option<OverTime>,
}

/// Damage to the victim, or health for whoever an effect heals, at every tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudOverTime")]
pub struct OverTime {
    /// Its name in messages, if not that of the ability or proc.
    pub name: Option<String>,
    /// For each tick, of the effect's type.
    pub damage: f64,
    /// For each tick.
    pub heal: f64,
    /// Seconds between ticks.
    pub every: f64,
    /// Seconds.
    pub duration: f64,
}

/// Whom an ability is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "MudTarget")]
pub enum Target {
    #[default]
    Enemy,
    /// The user alone.
    #[serde(rename = "self")]
    User,
    /// The user or one ally.
    Ally,
    /// The user and every ally in the room.
    Party,
}

/// Something that a fighter does on purpose, besides its rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudAbility")]
pub struct Ability {
    /// Paid at the start.
    pub cost: Rates,
    /// Seconds until it lands.
    pub wind_up: f64,
    /// Seconds from its start until it can be used again.
    pub cooldown: f64,
    /// By default an ally if it only heals, the user if it only gives boons, and otherwise an enemy.
    pub target: Option<Target>,
    /// Unprompted, it helps only those under this percentage of their health. By default a heal waits until none of it is wasted.
    pub use_below: Option<f64>,
    /// What it does.
    pub effect: Effect,
}

/// Something that may follow a weapon's hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MudProc")]
pub struct Proc {
    /// Unique on its weapon.
    pub name: String,
    /// `"bite"`, or a table.
    pub effect: NameOr<Effect>,
    /// Whole seconds.
    #[serde(default = "one")]
    pub cooldown: i32,
    /// Its share of the pick among the procs that are ready.
    #[serde(default = "hundred")]
    pub weight: u32,
    /// Replaces `weight` if it is not 0.
    #[serde(default)]
    pub chance: u32,
}

/// A boon or a curse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Boon {
    /// Its name in messages.
    #[serde(default)]
    pub name: Option<String>,
    /// A boon adds its amount, and a curse takes it away.
    #[serde(default)]
    pub kind: BoonKind,
    /// The sort of thing that it changes.
    pub class: BoonClass,
    /// `max_hp`, `max_sp` or `max_mp`; a skill's path; or an attribute.
    #[serde(rename = "type")]
    pub target: String,
    /// A whole number.
    pub amount: i32,
    /// Whole seconds; for ever if left out.
    #[serde(default)]
    pub duration: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BoonKind {
    #[default]
    Boon,
    Curse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BoonClass {
    Vital,
    Skill,
    Attribute,
}

fn one() -> i32 {
    1
}

fn hundred() -> u32 {
    100
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            skill: None,
            always_hits: false,
            trains: None,
            damage_type: "bludgeoning".into(),
            flat: 0.0,
            scale: 0.0,
            heal: 0.0,
            boons: Vec::new(),
            over_time: None,
        }
    }
}

impl Default for OverTime {
    fn default() -> Self {
        Self { name: None, damage: 0.0, heal: 0.0, every: 2.0, duration: 10.0 }
    }
}

impl OverTime {
    /// The shortest time between ticks, in seconds.
    pub(crate) const QUICKEST: f64 = 0.1;
    /// In seconds.
    pub(crate) const LONGEST: f64 = 3600.0;

    pub(crate) fn ticks(&self) -> u32 {
        // Otherwise 0.6 seconds would hold only two of 0.2.
        (self.duration / self.every + 1e-9) as u32
    }

    fn check(&self, path: &Path, checker: &mut Checker) {
        checker.within(path, "damage", self.damage, 0.0..=LARGEST);
        checker.within(path, "heal", self.heal, 0.0..=LARGEST);
        checker.within(path, "every", self.every, Self::QUICKEST..=Self::LONGEST);
        checker.within(
            path,
            "duration",
            self.duration,
            self.every.lesser(Self::LONGEST)..=Self::LONGEST,
        );
    }
}

impl Default for Ability {
    fn default() -> Self {
        Self {
            cost: Rates::default(),
            wind_up: 2.0,
            cooldown: 10.0,
            target: None,
            use_below: None,
            effect: Effect::default(),
        }
    }
}

impl Effect {
    /// The one stock effect (M66).
    pub(crate) fn bite() -> Self {
        let trains = Some("combat.melee.piercing".into());
        Self { trains, damage_type: "piercing".into(), scale: 0.25, ..Self::default() }
    }

    fn is_harmful(&self) -> bool {
        self.flat + self.scale > 0.0
            || self.over_time.as_ref().is_some_and(|it| it.damage > 0.0)
            || self.boons.iter().any(|boon| boon.kind == BoonKind::Curse)
    }

    fn check(&self, path: &Path, checker: &mut Checker) {
        self.over_time.iter().for_each(|it| it.check(&path.join("over_time"), checker));
        for (field, value) in [("flat", self.flat), ("scale", self.scale), ("heal", self.heal)] {
            checker.within(path, field, value, 0.0..=LARGEST);
        }
        for (field, skill) in [("skill", &self.skill), ("trains", &self.trains)] {
            skill.iter().for_each(|skill| check_skill_path(skill, &path.join(field), checker));
        }
        for (index, boon) in self.boons.iter().enumerate() {
            let path = path.join("boons").join(index);
            boon.check(&path, checker);
            if boon.duration.is_none() {
                let problem = Problem::new("an effect's boon would pile up for ever");
                checker.report(problem.at(path).help("give it a `duration`"));
            }
        }
    }
}

impl Ability {
    /// Its `target`, or the one that suits its effect (M126).
    pub fn aim(&self) -> Target {
        let effect = &self.effect;
        self.target.unwrap_or(match &effect.over_time {
            _ if effect.is_harmful() => Target::Enemy,
            over_time if effect.heal + over_time.as_ref().map_or(0.0, |it| it.heal) > 0.0 => {
                Target::Ally
            }
            _ if !effect.boons.is_empty() => Target::User,
            _ => Target::Enemy,
        })
    }
}

impl Definition for Ability {
    const KIND: &'static str = "ability";

    fn check(&self, path: &Path, checker: &mut Checker) {
        self.cost.check(&path.join("cost"), checker);
        checker.within(path, "wind_up", self.wind_up, 0.0..=3600.0);
        checker.within(path, "cooldown", self.cooldown, 0.0..=86_400.0);
        self.use_below
            .into_iter()
            .for_each(|it| checker.within(path, "use_below", it, 0.0..=100.0));
        self.effect.check(&path.join("effect"), checker);
        if self.aim() == Target::Enemy && self.use_below.is_some() {
            let problem = Problem::new("`use_below` is for an ability that helps its own side");
            checker.report(problem.at(path.join("use_below")).help("leave it out"));
        } else if self.aim() != Target::Enemy && self.effect.is_harmful() {
            let problem = Problem::new("its damage or its curses would fall on its own side");
            checker.report(problem.at(path.join("target")).help("aim it at an `enemy`"));
        }
    }
}

impl Proc {
    pub(crate) fn check(&self, path: &Path, checker: &mut Checker) {
        match &self.effect {
            NameOr::Table(effect) => effect.check(&path.join("effect"), checker),
            NameOr::Name(name) if name.eq_ignore_ascii_case("bite") => {}
            NameOr::Name(name) => {
                checker.report(Problem::unknown("effect", name, ["bite"]).at(path.join("effect")))
            }
        }
    }
}

impl Boon {
    pub(crate) fn check(&self, path: &Path, checker: &mut Checker) {
        let (path, target) = (path.join("type"), self.target.as_str());
        let known = match self.class {
            BoonClass::Skill => return check_skill_path(target, &path, checker),
            BoonClass::Vital => &Vital::ALL.map(Vital::maximum_key)[..],
            BoonClass::Attribute => &ATTRIBUTES[..],
        };
        if !known.contains(&target) {
            checker.report(Problem::unknown("type", target, known.iter().copied()).at(path));
        }
    }
}

pub(super) fn check_skill_path(skill: &str, path: &Path, checker: &mut Checker) {
    const DEEPEST: usize = 16;
    if skill.split('.').any(str::is_empty) || skill.split('.').count() > DEEPEST {
        let help = format!("join up to {DEEPEST} words with dots, as in `combat.melee.slashing`");
        checker
            .report(Problem::new(format!("`{skill}` names no skill")).at(path.clone()).help(help));
    }
}
