//! Definitions with their names resolved: what a world reads and its battles share.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::definition::{self, BoonClass, BoonKind, NameOr, Slot, Target};
use crate::fighter::{ATTRIBUTES, Attack, BoonTarget, Fighter, Gender, ResolvedBoon};
use crate::{Rates, Settings, Vital};

/// Declares the position of an entry in one of the book's lists.
macro_rules! ids {
    ($($id:ident: $list:ident of $entry:ty;)*) => {
        impl Book {
            /// The length of the list that the id of this name finds its entry in.
            pub(crate) fn count_of(&self, id: &str) -> Option<usize> {
                match id {
                    $(stringify!($id) => Some(self.$list.len()),)*
                    _ => None,
                }
            }
        }
    $(
        #[doc = concat!("Finds a [`", stringify!($entry), "`] in a [`Book`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $id(pub(crate) u32);

        impl Index<$id> for Book {
            type Output = $entry;

            #[inline(always)]
            fn index(&self, id: $id) -> &$entry {
                &self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    Word: words of String;
    SkillId: skills of Skill;
    KindId: kinds of Kind;
    ItemId: items of Item;
    AbilityId: abilities of Ability;
}

/// Everything that a world looks up and its rules never change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Book {
    pub settings: Settings,
    words: Vec<String>,
    #[serde(skip)]
    word_ids: BTreeMap<String, Word>,
    pub(crate) skills: Vec<Skill>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) items: Vec<Item>,
    pub(crate) abilities: Vec<Ability>,
}

/// A node of the skill tree (M19).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skill {
    pub path: String,
    /// From the root down to itself.
    pub(crate) lineage: Vec<SkillId>,
}

/// A kind of fighter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kind {
    pub id: String,
    pub name: String,
    pub ids: Vec<String>,
    pub short: Option<String>,
    pub long: Option<String>,
    pub abilities: Vec<AbilityId>,
    #[serde(default)]
    pub procs: Vec<MobProc>,
    /// Percent.
    #[serde(default)]
    pub proc_chance: f64,
    /// One as it spawns, at its lowest level.
    pub(crate) model: Fighter,
    /// How many levels it can spawn at.
    pub(crate) levels: u32,
    pub(crate) genders: Vec<(Gender, u32)>,
    pub(crate) loot: Vec<Loot>,
    /// Currency, count and chance.
    pub(crate) coins: Vec<(Word, u32, f64)>,
}

/// One entry of a loot table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loot {
    /// With their weights; `None` where one failed to load.
    pub items: Vec<(Option<ItemId>, u32)>,
    pub chance: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub name: String,
    pub ids: Vec<String>,
    pub long: Option<String>,
    pub mass: u32,
    pub value: u32,
    pub autovalue: bool,
    pub uses: u32,
    pub restores: Rates,
    pub weapon: Option<Weapon>,
    pub armor: Option<Armor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weapon {
    pub damage_type: Word,
    pub skill: SkillId,
    pub hands: u8,
    pub dc: f64,
    pub proc_chance: f64,
    pub procs: Vec<Proc>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Armor {
    pub slot: Slot,
    pub ac: f64,
    pub defense: Vec<(Word, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proc {
    pub name: Word,
    pub cooldown: i64,
    pub weight: u32,
    pub effect: Effect,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ability {
    pub id: String,
    pub name: String,
    pub cost: Rates,
    pub wind_up: f64,
    pub cooldown: f64,
    #[serde(default)]
    pub target: Target,
    #[serde(default)]
    pub use_below: Option<f64>,
    pub effect: Effect,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MobProc {
    pub name: Word,
    pub cooldown: i64,
    pub weight: u32,
    pub route: HitFigures,
    pub damage_type: Word,
    pub severity: f64,
}

impl MobProc {
    /// It is made without a weapon, even by a mob that wields one.
    pub fn attack(&self) -> Attack {
        Attack { weapon: None, skill: self.route.skill, damage_type: self.damage_type }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    /// `None` if it always hits.
    pub route: Option<HitFigures>,
    pub trains: Option<SkillId>,
    pub damage_type: Word,
    pub flat: f64,
    pub scale: f64,
    pub heal: f64,
    pub charms: Vec<ResolvedBoon>,
    #[serde(default)]
    pub over_time: Option<OverTime>,
}

impl Effect {
    /// It does damage at once.
    pub fn is_blow(&self) -> bool {
        self.flat > 0.0 || self.scale > 0.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OverTime {
    pub name: Word,
    pub damage: f64,
    pub heal: f64,
    pub every: f64,
    pub ticks: u32,
}

/// Which figures a hit roll reads (M46).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HitFigures {
    pub skill: SkillId,
    pub avoidance: SkillId,
    /// Spell AC counts, in place of armour.
    pub is_named: bool,
}

impl HitFigures {
    /// A weapon's or a fist's.
    #[inline(always)]
    pub const fn melee(skill: SkillId) -> Self {
        Self { skill, avoidance: SkillId::DODGE, is_named: false }
    }
}

/// The skills that the rules name, as every book enters them first.
impl SkillId {
    pub const COMBAT: Self = Self(0);
    pub const MELEE: Self = Self(1);
    pub const UNARMED: Self = Self(2);
    pub const DEFENSE: Self = Self(3);
    pub const DODGE: Self = Self(4);
    pub const EVADE: Self = Self(5);
}

/// Later revisions of Oxidus spell `combat.defense` with a c, and both are one skill.
pub(crate) fn skill_path(written: &str) -> String {
    let is_defence = |rest: &&str| rest.is_empty() || rest.starts_with('.');
    let rest = written.strip_prefix("combat.defence").filter(is_defence);
    rest.map_or_else(|| written.into(), |rest| format!("combat.defense{rest}"))
}

impl Word {
    /// The race of the dead, which every book enters first.
    pub(crate) const GHOST: Self = Self(0);
}

impl Book {
    pub(crate) fn new(settings: Settings) -> Self {
        let mut book = Self {
            settings,
            words: Vec::new(),
            word_ids: BTreeMap::new(),
            skills: Vec::new(),
            kinds: Vec::new(),
            items: Vec::new(),
            abilities: Vec::new(),
        };
        for path in ["combat.melee.unarmed", "combat.defense.dodge", "combat.defense.evade"] {
            book.enter_skill(path);
        }
        book.enter_word("ghost");
        book
    }

    /// The kind with exactly this id.
    pub fn kind(&self, id: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.id == id).map(|index| KindId(index as u32))
    }

    /// The item with exactly this id.
    pub fn item(&self, id: &str) -> Option<ItemId> {
        self.items.iter().position(|item| item.id == id).map(|index| ItemId(index as u32))
    }

    /// The ability with exactly this id.
    pub fn ability(&self, id: &str) -> Option<AbilityId> {
        self.abilities.iter().position(|known| known.id == id).map(|index| AbilityId(index as u32))
    }

    pub fn skill(&self, path: &str) -> Option<SkillId> {
        let path = skill_path(path);
        self.skills.iter().position(|skill| skill.path == path).map(|index| SkillId(index as u32))
    }

    /// What so many coins of a currency are worth in copper.
    pub fn worth(&self, currency: Word, count: u64) -> f64 {
        count as f64
            * self.settings.currency.get(&self[currency]).map_or(0.0, |&worth| worth.into())
    }

    /// Finds a name, damage type or currency, adding it if it is new.
    pub fn enter_word(&mut self, word: &str) -> Word {
        // A book that was saved has lost its index.
        if self.word_ids.is_empty() {
            self.word_ids.extend(self.words.iter().cloned().zip((0..).map(Word)));
        }
        if let Some(&id) = self.word_ids.get(word) {
            return id;
        }
        let id = Word(self.words.len() as u32);
        self.words.push(word.into());
        self.word_ids.insert(word.into(), id);
        id
    }

    /// Finds a skill, adding it and its ancestors if it is new.
    pub fn enter_skill(&mut self, path: &str) -> SkillId {
        self.skill(path).unwrap_or_else(|| {
            let parent = path.rsplit_once('.').map(|(parent, _)| self.enter_skill(parent));
            let mut lineage = parent.map(|parent| self[parent].lineage.clone()).unwrap_or_default();
            let id = SkillId(self.skills.len() as u32);
            lineage.push(id);
            self.skills.push(Skill { path: skill_path(path), lineage });
            id
        })
    }

    /// The hit roll of a named skill (M46, M116).
    pub fn enter_route(&mut self, skill: &str) -> HitFigures {
        let is_later = self.settings.is_later();
        let is_spell =
            if is_later { skill.starts_with("arcane.") } else { skill.contains(".spell.") };
        let avoidance = if is_spell { SkillId::EVADE } else { SkillId::DODGE };
        HitFigures { skill: self.enter_skill(skill), avoidance, is_named: true }
    }

    pub(crate) fn enter_item(&mut self, id: &str, name: &str, item: &definition::Item) -> ItemId {
        let item = Item {
            id: id.into(),
            name: name.into(),
            ids: item.ids.clone(),
            long: item.long.clone(),
            mass: item.mass,
            value: item.value,
            autovalue: item.autovalue,
            uses: item.uses,
            restores: item.restores,
            weapon: item.weapon.as_ref().map(|weapon| self.weapon(weapon)),
            armor: item.armor.as_ref().map(|armor| self.armor(armor)),
        };
        self.items.push(item);
        ItemId(self.items.len() as u32 - 1)
    }

    fn weapon(&mut self, weapon: &definition::Weapon) -> Weapon {
        Weapon {
            damage_type: self.enter_word(&weapon.damage_type),
            skill: self.enter_skill(&format!("combat.melee.{}", weapon.damage_type)),
            hands: weapon.hands,
            dc: weapon.dc,
            proc_chance: weapon.proc_chance,
            procs: weapon.procs.iter().map(|proc| self.proc(proc)).collect(),
        }
    }

    fn armor(&mut self, armor: &definition::Armor) -> Armor {
        let defense = match &armor.defense {
            Some(table) => self.defense(table),
            None => ["bludgeoning", "piercing", "slashing"]
                .map(|damage_type| (self.enter_word(damage_type), 1.0))
                .into(),
        };
        Armor { slot: armor.slot, ac: armor.ac, defense }
    }

    pub(crate) fn defense(&mut self, table: &BTreeMap<String, f64>) -> Vec<(Word, f64)> {
        table.iter().map(|(damage_type, &value)| (self.enter_word(damage_type), value)).collect()
    }

    pub(crate) fn proc(&mut self, proc: &definition::Proc) -> Proc {
        Proc {
            name: self.enter_word(&proc.name),
            cooldown: proc.cooldown.into(),
            weight: if proc.chance == 0 { proc.weight } else { proc.chance },
            effect: match &proc.effect {
                NameOr::Table(effect) => self.effect(effect, &proc.name),
                NameOr::Name(_) => self.effect(&definition::Effect::bite(), &proc.name),
            },
        }
    }

    pub(crate) fn mob_proc(&mut self, proc: &definition::MobProc) -> MobProc {
        MobProc {
            name: self.enter_word(&proc.name),
            cooldown: proc.cooldown.into(),
            weight: proc.weight,
            route: self.enter_route(&proc.skill()),
            damage_type: self.enter_word(&proc.damage_type),
            severity: proc.severity.factor(),
        }
    }

    pub(crate) fn enter_ability(
        &mut self,
        id: &str,
        name: &str,
        ability: &definition::Ability,
    ) -> AbilityId {
        let &definition::Ability { cost, wind_up, cooldown, use_below, .. } = ability;
        let (target, mut effect) = (ability.aim(), ability.effect.clone());
        if target != Target::Enemy {
            (effect.always_hits, effect.trains) = (true, effect.trains.or(effect.skill.take()));
        }
        let (id, effect, name) = (id.into(), self.effect(&effect, name), name.into());
        self.abilities.push(Ability {
            id,
            name,
            cost,
            wind_up,
            cooldown,
            target,
            use_below,
            effect,
        });
        AbilityId(self.abilities.len() as u32 - 1)
    }

    /// `owner` names the ability or proc.
    fn effect(&mut self, effect: &definition::Effect, owner: &str) -> Effect {
        let route = match &effect.skill {
            Some(skill) => self.enter_route(skill),
            None => HitFigures::melee(SkillId::UNARMED),
        };
        let route = (!effect.always_hits).then_some(route);
        let trains = effect.trains.as_ref().map(|skill| self.enter_skill(skill));
        Effect {
            route,
            trains: trains.or(route.map(|route| route.skill)),
            damage_type: self.enter_word(&effect.damage_type),
            flat: effect.flat,
            scale: effect.scale,
            heal: effect.heal,
            charms: effect.boons.iter().map(|boon| self.resolve_boon(boon)).collect(),
            over_time: effect.over_time.as_ref().map(|it| OverTime {
                name: self.enter_word(it.name.as_deref().unwrap_or(owner)),
                damage: it.damage,
                heal: it.heal,
                every: it.every,
                ticks: it.ticks(),
            }),
        }
    }

    /// `boon` has passed its check.
    pub(crate) fn resolve_boon(&mut self, boon: &definition::Boon) -> ResolvedBoon {
        let among =
            |known: &[&str]| known.iter().position(|&name| name == boon.target).unwrap_or(0);
        let is_curse = boon.kind == BoonKind::Curse;
        let unnamed = if is_curse { "a curse" } else { "a boon" };
        ResolvedBoon {
            name: self.enter_word(boon.name.as_deref().unwrap_or(unnamed)),
            is_curse,
            aim: match boon.class {
                BoonClass::Skill => BoonTarget::Skill(self.enter_skill(&boon.target)),
                BoonClass::Vital => {
                    BoonTarget::Vital(Vital::ALL[among(&Vital::ALL.map(Vital::maximum_key))])
                }
                BoonClass::Attribute => BoonTarget::Attribute(among(&ATTRIBUTES) as u8),
            },
            amount: boon.amount,
            duration: boon.duration,
        }
    }
}
