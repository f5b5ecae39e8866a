//! One fighter's state, and the rules that concern nobody else.

mod boons;
mod equipment;
mod skills;
mod threat;
mod vitals;

pub use boons::{ActiveBoon, BoonTarget, Boons, ResolvedBoon};
pub use equipment::{Attack, CAPACITY, Gear, Goods, Thing};
use serde::{Deserialize, Serialize};
pub(crate) use skills::SkillGain;
pub use skills::SkillLevels;
pub use threat::{Enemy, Threats};
pub use vitals::{Pool, Vital};

use crate::book::{AbilityId, KindId, Word};
use crate::roll::RandomStreams;
use crate::{RoomId, Settings};

/// They exist, at 5 each, and no combat rule reads them (M10).
pub const ATTRIBUTES: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

/// Names one fighter of one world. A player keeps theirs through death and revival.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FighterId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl FighterId {
    /// Takes it out of a list, and keeps the order of the rest.
    pub(crate) fn strike_from(self, list: &mut Vec<Self>) {
        // A crowd that was spawned together is in order, and one that has mingled is small.
        let position = list.binary_search(&self).ok();
        if let Some(position) = position.or_else(|| list.iter().position(|&id| id == self)) {
            list.remove(position);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Life {
    /// Perhaps at 0 HP, but not yet flagged dead (M80).
    #[default]
    Alive,
    /// Part-way through the death sequence.
    Dead,
    Ghost,
    /// No longer in the world.
    Gone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gender {
    Male,
    Female,
    #[default]
    Neuter,
    Other,
}

impl Gender {
    pub(crate) fn named(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "male" => Self::Male,
            "female" => Self::Female,
            "neuter" | "none" => Self::Neuter,
            _ => Self::Other,
        }
    }
}

/// A player or a mob. Its [`World`](crate::World) changes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fighter {
    pub id: FighterId,
    pub kind: KindId,
    pub name: Word,
    pub is_player: bool,
    pub gender: Gender,
    pub race: Option<Word>,
    pub life: Life,
    pub room: RoomId,
    pub level: f64,
    pub level_mod: f64,
    pub xp: i64,
    /// In the order of [`Vital::ALL`].
    pub vitals: [Pool; 3],
    pub attack_speed: f64,
    /// The top of the natural roll, if above 0 (M33).
    pub damage: f64,
    pub spell_ac: f64,
    pub is_peaceful: bool,
    pub is_no_combat: bool,
    pub natural_name: Word,
    pub natural: Attack,
    pub skills: SkillLevels,
    pub boons: Boons,
    pub goods: Goods,
    pub gear: Gear,
    /// The *current* table (M34).
    pub enemies: Threats,
    pub seen: Threats,
    /// The names of all whom a mob has engaged (M97).
    pub memory: Vec<Word>,
    pub last_damaged_by: Option<FighterId>,
    /// With the killer's name, which outlasts the killer.
    pub killed_by: Option<(FighterId, Word)>,
    /// The host's own label, such as a team.
    pub tag: u32,
    /// It uses its kind's abilities unprompted.
    pub has_habits: bool,
    /// Fighters with the same number are allies. 0 is no party.
    #[serde(default)]
    pub party: u32,
    /// It flees once its health is under this percentage.
    #[serde(default)]
    pub flee_below: f64,
    #[serde(default)]
    pub lingering: Vec<Lingering>,

    /// Unique to one life of one fighter, so that enemies lose track of it at death. 0 when not alive.
    pub(crate) body: u64,
    /// Its enemies were all valid when the world had seen this many departures.
    #[serde(skip)]
    pub(crate) cleaned_at: Option<u64>,
    pub(crate) luck: RandomStreams,
    /// The round timer set most recently, while it waits (M41).
    pub(crate) round_timer: Option<u64>,
    /// Round timers set before this one are cancelled.
    pub(crate) first_round_timer: u64,
    pub(crate) heart: Heart,
    pub(crate) wind_up: Option<WindUp>,
    /// When each ability is ready again.
    pub(crate) cooldowns: Vec<(AbilityId, f64)>,
    /// The whole second at which each of its kind's procs last hit.
    #[serde(default)]
    pub(crate) fired: Vec<(Word, i64)>,
    /// The staff member who has taken over this body.
    pub(crate) possessor: Option<FighterId>,
    pub(crate) afterlife: Option<RevivalState>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heart {
    /// In pulses.
    pub rate: u32,
    /// The pulse of the next beat; `None` when stopped.
    pub next: Option<u64>,
    pub beats: u64,
    pub regeneration: u32,
    /// The beats between runs of each of the host's hooks.
    pub hooks: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WindUp {
    pub ability: AbilityId,
    pub target: Enemy,
    pub timer: u64,
}

/// Damage or healing over time that is running on a fighter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lingering {
    pub name: Word,
    /// To its health, at each tick.
    pub change: f64,
    /// Seconds between ticks.
    pub every: f64,
    /// How many are still to come.
    pub ticks: u32,
    /// It may have left the world, so its name and tag are kept too.
    pub source: FighterId,
    pub(crate) source_name: Word,
    pub(crate) source_tag: u32,
    pub(crate) timer: u64,
}

/// What a ghost gets back on revival.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RevivalState {
    pub level: f64,
    pub race: Option<Word>,
    pub timer: u64,
}

/// A copy of `items` in the memory of `old`.
#[inline]
fn clone_reusing<T: Clone>(items: &[T], old: &mut Vec<T>) -> Vec<T> {
    let mut copy = std::mem::take(old);
    copy.clear();
    if !items.is_empty() {
        copy.extend_from_slice(items);
    }
    copy
}

impl Fighter {
    /// Becomes a copy of `model`, without allocating where it has the room.
    pub(crate) fn renew(&mut self, model: &Self) {
        let (goods, gear, heart) = (&model.goods, &model.gear, &model.heart);
        *self = Self {
            skills: model.skills.clone_reusing(&mut self.skills),
            boons: model.boons.clone_reusing(&mut self.boons),
            goods: Goods {
                things: clone_reusing(&goods.things, &mut self.goods.things),
                coins: clone_reusing(&goods.coins, &mut self.goods.coins),
            },
            gear: Gear {
                defenses: clone_reusing(&gear.defenses, &mut self.gear.defenses),
                ..*gear
            },
            enemies: model.enemies.clone_reusing(&mut self.enemies),
            seen: model.seen.clone_reusing(&mut self.seen),
            memory: clone_reusing(&model.memory, &mut self.memory),
            luck: model.luck.clone(),
            heart: Heart { hooks: clone_reusing(&heart.hooks, &mut self.heart.hooks), ..*heart },
            cooldowns: clone_reusing(&model.cooldowns, &mut self.cooldowns),
            lingering: clone_reusing(&[], &mut self.lingering),
            fired: clone_reusing(&[], &mut self.fired),
            ..*model
        };
    }

    /// M9.
    #[inline(always)]
    pub fn effective_level(&self) -> f64 {
        self.level + self.level_mod
    }

    #[inline(always)]
    pub fn is_in_combat(&self) -> bool {
        !self.enemies.is_empty()
    }

    /// It has too little stamina to swing (M43, M119).
    #[inline(always)]
    pub fn is_exhausted(&self, settings: &Settings) -> bool {
        let stamina = self.vital(Vital::Mp);
        stamina < 1.0 && if settings.is_later() { self.is_player } else { stamina <= 0.0 }
    }

    /// Damage over time is running on it.
    pub fn is_afflicted(&self) -> bool {
        self.lingering.iter().any(|it| it.change < 0.0)
    }

    /// The attribute at this position of [`ATTRIBUTES`], with its boons.
    pub fn attribute(&self, index: u8) -> f64 {
        5.0 + self.boons.net(BoonTarget::Attribute(index))
    }

    /// The time at which an ability's cooldown ends; in the past if it is not running.
    pub fn ready_at(&self, ability: AbilityId) -> f64 {
        self.cooldowns.iter().find(|(known, _)| *known == ability).map_or(0.0, |&(_, time)| time)
    }

    /// As it enters another's table.
    pub(crate) fn as_enemy(&self) -> Enemy {
        Enemy { id: self.id, body: self.body, threat: 1.0 }
    }
}
