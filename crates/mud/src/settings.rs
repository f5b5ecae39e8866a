//! The constants and switches of the rules (M7).

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use warmath_core::table::merge;
use warmath_core::{Checker, Path, Problem, Problems, read};

/// The constants and switches of the MUD rules. The defaults are Oxidus as documented.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "MudSettings")]
pub struct Settings {
    /// The starting values of the switches.
    pub preset: Preset,
    /// The commit of Oxidus whose combat is played.
    pub revision: Revision,

    /// A fighter with a second weapon swings it too, when the off-hand roll succeeds.
    pub off_hand_swing: bool,
    /// A strike adds the weapon's `dc`, or the natural roll.
    pub weapon_damage: bool,
    /// A strike's base is that of a 100 HP victim, and not a share of the victim's maximum.
    pub flat_damage: bool,
    /// A weapon's `proc_chance` is rolled on each hit.
    pub roll_proc_chance: bool,
    /// Death comes with the blow, and not at the next heartbeat. Always so in a simulation.
    pub instant_death: bool,
    /// The dead revive in the world's safe room, and not where they fell.
    pub safe_revival: bool,
    /// `level = [1, 3]` can give 3.
    pub inclusive_levels: bool,
    /// Mob files may give `hp`, `sp`, `mp`, `attack speed` and `skills`.
    pub mob_file_stats: bool,
    /// Whom a fighter turns on.
    pub threat: ThreatRule,
    /// The experience of a kill is divided among the killer's allies in the room.
    pub share_experience: bool,

    /// The percent chance to hit between equals.
    pub default_hit_chance: f64,
    /// The most that a strike's base can be, against 100 HP or with `flat_damage`.
    pub base_damage: f64,
    /// The percentage of that which is rolled.
    pub damage_variance: f64,
    /// A mob has every skill at this many times its level, or higher if its own is.
    pub npc_skill_multiplier: f64,
    /// The percent chance, each round, that a fighter under its `flee_below` gets away.
    pub flee_chance: f64,
    /// The percentage of damage added for each level that the attacker is higher.
    pub damage_level_modifier: f64,
    /// The experience needed to leave level 1.
    pub base_tnl: f64,
    /// What each level multiplies that by.
    pub tnl_rate: f64,
    /// The levels by which a killer may be higher and still earn in full.
    pub overlevel_threshold: f64,
    /// The share of experience lost for each level past that.
    pub overlevel_xp_punish: f64,
    /// The level gap below which a killer earns a bonus.
    pub underlevel_threshold: f64,
    /// The share of experience added for each level that the killer is lower.
    pub underlevel_xp_bonus: f64,
    /// An award of experience is followed by one attempt to advance.
    pub player_autolevel: bool,
    /// Milliseconds. Only the regeneration interval reads it.
    pub heart_pulse: f64,
    /// Times `heart_pulse` in seconds, this is the heartbeats between regeneration steps.
    pub heartbeats_to_regen: f64,
    /// Server pulses between heartbeats, from 5 to 100.
    pub default_heart_rate: u32,
    /// Milliseconds between the server's pulses.
    pub server_pulse: f64,
    /// The race of a player who is given none.
    pub default_race: String,
    /// What each race regains at a regeneration step. Other races regain nothing.
    pub races: BTreeMap<String, Rates>,
    /// The price, in copper, of automatically priced loot for each level of the victim.
    pub coin_value_per_level: f64,
    /// The spread of that price, as a share of it.
    pub coin_variance: f64,
    /// Each coin's worth in copper.
    pub currency: BTreeMap<String, u32>,
    /// Fighters and corpses hold at most 1000 mass.
    pub use_mass: bool,
    /// Seconds until a ghost revives by itself.
    pub revive_after: f64,
    /// Seconds after which a simulated fight, or each fight of a series, is a draw.
    pub time_limit: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "MudPreset")]
pub enum Preset {
    /// Every switch off.
    #[default]
    Oxidus,
    /// Every switch on.
    NewMud,
}

/// A commit of the Oxidus mudlib.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MudRevision")]
pub enum Revision {
    /// A linear hit chance, and damage as a share of the victim's health.
    #[default]
    #[serde(rename = "11df6031")]
    Earlier,
    /// A sigmoid hit chance, damage from weapons and skills, and mobs that never tire.
    #[serde(rename = "1d68ba26")]
    Later,
}

impl Revision {
    pub fn commit(self) -> &'static str {
        ["11df6031", "1d68ba26"][self as usize]
    }
}

/// How many of a mob file's keys count. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MobKeys {
    Plain,
    Speed,
    Stats,
}

impl MobKeys {
    /// For a field of a unit that not every setting reads from a mob file.
    pub fn needed_for(field: &str) -> Self {
        if field == "attack_speed" { Self::Speed } else { Self::Stats }
    }
}

/// The two readings of M59.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ThreatRule {
    /// A fighter turns on whoever has hurt it most, as Oxidus's documentation says.
    #[default]
    Received,
    /// A fighter stays on whoever it has hurt most, as Oxidus's code does.
    Dealt,
}

/// An amount of each vital.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rates {
    /// Health.
    pub hp: f64,
    /// Spell energy.
    pub sp: f64,
    /// Stamina.
    pub mp: f64,
}

impl Rates {
    /// In the order of [`Vital::ALL`](crate::Vital::ALL).
    pub fn each(self) -> [f64; 3] {
        [self.hp, self.sp, self.mp]
    }

    pub(crate) fn check(self, path: &Path, checker: &mut Checker) {
        for vital in crate::Vital::ALL {
            checker.within(path, vital.key(), self.each()[vital as usize], 0.0..=1e9);
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(Preset::Oxidus)
    }
}

impl Settings {
    pub fn of(preset: Preset) -> Self {
        let is_new = preset == Preset::NewMud;
        let races = [("human", Rates { hp: 2.0, sp: 2.0, mp: 4.0 }), ("ghost", Rates::default())];
        let currency = [("copper", 1), ("silver", 10), ("gold", 100), ("platinum", 1000)];
        Self {
            preset,
            revision: Revision::Earlier,
            off_hand_swing: is_new,
            weapon_damage: is_new,
            flat_damage: is_new,
            roll_proc_chance: is_new,
            instant_death: is_new,
            safe_revival: is_new,
            inclusive_levels: is_new,
            mob_file_stats: is_new,
            threat: ThreatRule::Received,
            share_experience: false,
            default_hit_chance: 65.0,
            base_damage: 5.0,
            damage_variance: 25.0,
            npc_skill_multiplier: 0.0,
            flee_chance: 100.0,
            damage_level_modifier: 25.0,
            base_tnl: 100.0,
            tnl_rate: 1.25,
            overlevel_threshold: 5.0,
            overlevel_xp_punish: 0.05,
            underlevel_threshold: 0.0,
            underlevel_xp_bonus: 0.05,
            player_autolevel: true,
            heart_pulse: 2000.0,
            heartbeats_to_regen: 5.0,
            default_heart_rate: 10,
            server_pulse: 2000.0,
            default_race: "human".into(),
            races: races.map(|(name, rates)| (name.into(), rates)).into(),
            coin_value_per_level: 15.0,
            coin_variance: 0.25,
            currency: currency.map(|(name, worth)| (name.into(), worth)).into(),
            use_mass: true,
            revive_after: 1.0,
            time_limit: 3600.0,
        }
    }

    /// Lays a document's `settings` over a mudlib's own, and both over the preset and revision that they name.
    pub(crate) fn read(table: &Value, mudlib: &Map<String, Value>) -> Result<Self, Problems> {
        let (path, mut given) = (Path::from("settings"), Value::Object(mudlib.clone()));
        merge(&mut given, table.clone());
        let preset: Option<Preset> = read(&given["preset"], &path.join("preset"))?;
        let revision: Option<Revision> = read(&given["revision"], &path.join("revision"))?;
        let mut start = Self::of(preset.unwrap_or_default());
        if revision == Some(Revision::Later) {
            (start.weapon_damage, start.flat_damage, start.roll_proc_chance) = (true, true, true);
        }
        let mut fields = json!(start);
        merge(&mut fields, given);
        let settings: Self = read(&fields, &path)?;
        settings.verdict().map(|()| settings)
    }

    pub(crate) fn verdict(&self) -> Result<(), Problems> {
        let mut checker = Checker::default();
        self.check(&mut checker);
        checker.verdict()
    }

    pub(crate) fn check(&self, checker: &mut Checker) {
        let path = &Path::from("settings");
        for (field, value, range) in [
            ("default_hit_chance", self.default_hit_chance, -1000.0..=1000.0),
            ("damage_level_modifier", self.damage_level_modifier, -1000.0..=1000.0),
            ("base_damage", self.base_damage, 0.0..=1e6),
            ("damage_variance", self.damage_variance, 0.0..=100.0),
            ("npc_skill_multiplier", self.npc_skill_multiplier, 0.0..=1000.0),
            ("flee_chance", self.flee_chance, 0.0..=100.0),
            ("base_tnl", self.base_tnl, 1.0..=1e9),
            ("tnl_rate", self.tnl_rate, 1.0..=10.0),
            ("overlevel_threshold", self.overlevel_threshold, -1000.0..=1000.0),
            ("overlevel_xp_punish", self.overlevel_xp_punish, 0.0..=10.0),
            ("underlevel_threshold", self.underlevel_threshold, -1000.0..=1000.0),
            ("underlevel_xp_bonus", self.underlevel_xp_bonus, 0.0..=10.0),
            ("heart_pulse", self.heart_pulse, 1.0..=1e6),
            ("heartbeats_to_regen", self.heartbeats_to_regen, 0.0..=1e6),
            ("default_heart_rate", self.default_heart_rate.into(), 5.0..=100.0),
            ("server_pulse", self.server_pulse, 10.0..=60_000.0),
            ("coin_value_per_level", self.coin_value_per_level, 0.0..=1e6),
            ("coin_variance", self.coin_variance, 0.0..=2.0),
            ("revive_after", self.revive_after, 0.0..=86_400.0),
            ("time_limit", self.time_limit, 0.0..=86_400.0),
        ] {
            checker.within(path, field, value, range);
        }
        for (race, rates) in &self.races {
            rates.check(&path.join("races").join(race), checker);
        }
        if self.currency.len() > 64 {
            checker.report(Problem::new("more than 64 currencies").at(path.join("currency")));
        }
    }

    #[inline(always)]
    pub fn is_later(&self) -> bool {
        self.revision == Revision::Later
    }

    pub fn mob_keys(&self) -> MobKeys {
        match self.revision {
            _ if self.mob_file_stats => MobKeys::Stats,
            Revision::Later => MobKeys::Speed,
            Revision::Earlier => MobKeys::Plain,
        }
    }

    /// What setting an attack speed makes of it (M40, M121).
    pub(crate) fn attack_speed(&self, seconds: f64) -> f64 {
        if self.is_later() { seconds.clamp(0.5, 10.0) } else { seconds }
    }

    /// Heartbeats between regeneration steps (M77).
    pub fn regeneration_interval(&self) -> u32 {
        (self.heart_pulse * self.heartbeats_to_regen / 1000.0) as u32
    }

    /// The experience needed to leave `level` (M92).
    pub fn to_next_level(&self, level: f64) -> i64 {
        let growth = if level > 1.0 { libm::pow(self.tnl_rate, level - 1.0) } else { 1.0 };
        (self.base_tnl * growth) as i64
    }
}
