//! The definitions that one document can use, and how they are entered in a [`Book`].

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value};
use warmath_core::roster::{Entry, Origin, Roster};
use warmath_core::{Checker, Path, Problem, Problems};

use crate::book::{self, AbilityId, Book, ItemId, Kind, KindId, SkillId};
use crate::definition::{Ability, Item, NameOr, Role, Slot, Unit};
use crate::fighter::{Attack, Fighter, Gender, Pool, Thing};
use crate::{MobKeys, Settings, Vital};

/// Definitions read from a builder's own files, as tables of the kind that a scenario holds.
#[derive(Clone, Debug, Default)]
pub struct Library {
    pub units: Map<String, Value>,
    /// For each unit, the further fields that count only under some settings: see [`MobKeys`].
    pub stats: Map<String, Value>,
    pub items: Map<String, Value>,
    /// What the mudlib's configuration sets. A scenario's own settings win.
    pub settings: Map<String, Value>,
    /// By the id of their unit.
    pub remarks: BTreeMap<String, Vec<Remark>>,
}

impl Library {
    /// The extensions by which a loot table names an item's file, and the folders of `obj` that hold them.
    pub const ITEM_KINDS: [&str; 6] = ["loot", "food", "drink", "weapon", "armour", "clothing"];
}

/// Something in a unit's file that has no effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub problem: Problem,
    /// It has its effect if this many keys count.
    pub counts_from: Option<MobKeys>,
}

/// A document's settings, and the stock definitions with its own laid over them.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub settings: Settings,
    pub units: Roster<Unit>,
    pub items: Roster<Item>,
    pub abilities: Roster<Ability>,
    pub(crate) remarks: Arc<BTreeMap<String, Vec<Remark>>>,
    pub(crate) mudlib_settings: Arc<Map<String, Value>>,
    /// The document is an arena's world, whose players are simulated wearing and wielding what they carry.
    pub(crate) is_world: bool,
}

impl Catalog {
    /// A book of every definition, for a live world.
    pub fn book(&self) -> Result<Book, Problems> {
        self.book_of(self.units.iter(), true)
    }

    /// A book of these units and what they use; with every other item and ability too if `is_whole`.
    pub(crate) fn book_of<'a>(
        &self,
        units: impl Iterator<Item = &'a Entry<Unit>>,
        is_whole: bool,
    ) -> Result<Book, Problems> {
        let book = Book::new(self.settings.clone());
        let mut builder = BookBuilder { catalog: self, book, checker: Checker::default() };
        units.for_each(|unit| builder.unit(unit));
        if is_whole {
            self.items.iter().for_each(|item| _ = builder.item(item));
            self.abilities.iter().for_each(|ability| _ = builder.ability(ability));
        }
        builder.checker.verdict().map(|()| builder.book)
    }

    /// The item that a loot table names. `None` is a file that was not read (M85, M110).
    pub(crate) fn loot(&self, reference: &str) -> Result<Option<&Entry<Item>>, Problem> {
        let file = reference.rsplit('/').next().unwrap_or(reference);
        match file.rsplit_once('.').filter(|(_, kind)| Library::ITEM_KINDS.contains(kind)) {
            Some((stem, _)) => {
                let own = self.items.get(stem).filter(|item| item.origin != Origin::Stock);
                Ok(self.items.get(file).or(own))
            }
            None if file != reference => Ok(None),
            None => self.items.find(reference).map(Some),
        }
    }
}

/// Enters definitions in a book, reporting the names that do not resolve.
struct BookBuilder<'a> {
    catalog: &'a Catalog,
    book: Book,
    checker: Checker,
}

impl BookBuilder<'_> {
    fn unit(&mut self, entry: &Entry<Unit>) {
        if self.book.kind(&entry.id).is_some() {
            return;
        }
        let (unit, path) = (&entry.definition, Path::from("units").join(&entry.id));
        let catalog = self.catalog;
        let mut abilities = Vec::new();
        for (index, name) in unit.abilities.iter().enumerate() {
            let found = self.keep(catalog.abilities.find(name), path.join("abilities").join(index));
            abilities.extend(found.map(|ability| self.ability(ability)));
        }
        let mut loot = Vec::new();
        for (index, drop) in unit.loot.iter().enumerate() {
            let choices = drop.item.weights().into_iter().map(|(reference, weight)| {
                let found = self.keep(catalog.loot(reference), path.join("loot").join(index));
                (found.flatten().map(|item| self.item(item)), weight)
            });
            loot.push(book::Loot { items: choices.collect(), chance: drop.chance });
        }
        let mut coins = Vec::new();
        for (currency, drop) in &unit.coins {
            let known = &catalog.settings.currency;
            if known.contains_key(currency) {
                coins.push((self.book.enter_word(currency), drop.count, drop.chance));
            } else if entry.origin != Origin::Map {
                let problem =
                    Problem::unknown("currency", currency, known.keys().map(|key| &**key));
                self.checker.report(problem.at(path.join("coins").join(currency)));
            }
        }
        let genders = unit.gender.iter().flat_map(|choice| choice.weights());
        let procs = unit.procs.iter().filter(|_| unit.kind == Role::Npc);
        let kind = Kind {
            id: entry.id.clone(),
            name: entry.name.clone(),
            ids: unit.ids.clone(),
            short: unit.short.clone(),
            long: unit.long.clone(),
            abilities,
            procs: procs.map(|proc| self.book.mob_proc(proc)).collect(),
            proc_chance: unit.proc_chance,
            model: self.model(entry, &path),
            levels: unit.level.span(catalog.settings.inclusive_levels).1,
            genders: genders.map(|(word, weight)| (Gender::named(word), weight)).collect(),
            loot,
            coins,
        };
        self.book.kinds.push(kind);
    }

    fn model(&mut self, entry: &Entry<Unit>, path: &Path) -> Fighter {
        let (unit, settings) = (&entry.definition, &self.catalog.settings);
        let is_player = unit.kind == Role::Player;
        let race = unit.race.as_ref().or(is_player.then_some(&settings.default_race));
        let (natural_name, natural_type) = match unit.kind {
            Role::Player => ("fist", "bludgeoning"),
            Role::Npc => (&*unit.natural_name, &*unit.natural_type),
        };
        let vitals = [(unit.hp, unit.max_hp), (unit.sp, unit.max_sp), (unit.mp, unit.max_mp)];
        let mut fighter = Fighter {
            kind: KindId(self.book.kinds.len() as u32),
            name: self.book.enter_word(&entry.name),
            is_player,
            gender: if is_player { Gender::Other } else { Gender::Neuter },
            race: race.map(|race| self.book.enter_word(race)),
            level: unit.level.span(settings.inclusive_levels).0,
            level_mod: unit.level_mod,
            xp: unit.xp.into(),
            vitals: vitals.map(|(current, base)| Pool { current: current.unwrap_or(base), base }),
            attack_speed: settings.attack_speed(unit.attack_speed),
            flee_below: unit.flee_below,
            damage: unit.damage,
            spell_ac: unit.spell_ac,
            is_peaceful: unit.peaceful,
            is_no_combat: unit.no_combat,
            natural_name: self.book.enter_word(natural_name),
            natural: Attack {
                weapon: None,
                skill: SkillId::UNARMED,
                damage_type: self.book.enter_word(natural_type),
            },
            ..Fighter::default()
        };
        for (skill, &level) in unit.skills.0.iter().filter(|&(_, &level)| level != 0.0) {
            let skill = self.book.enter_skill(skill);
            fighter.skills.add(&self.book, skill, level);
        }
        for boon in &unit.boons {
            fighter.boons.apply(self.book.resolve_boon(boon), 0);
        }
        if fighter.maximum(Vital::Hp) <= 0.0 {
            let problem = Problem::new("its curses leave it no health at all");
            self.checker.report(problem.at(path.join("boons")).help("make them smaller"));
        }
        self.outfit(&mut fighter, entry, path);
        for (damage_type, value) in self.book.defense(&unit.defense) {
            fighter.gear.set_defense(damage_type, value);
        }
        fighter
    }

    fn outfit(&mut self, fighter: &mut Fighter, entry: &Entry<Unit>, path: &Path) {
        let unit = &entry.definition;
        let hands = [("weapon", &unit.weapon), ("off_hand", &unit.off_hand)];
        for ((field, weapon), hand) in hands.into_iter().zip([Slot::RightHand, Slot::LeftHand]) {
            let Some(weapon) = weapon else { continue };
            let item = self.equipment(weapon, &path.join(field), |weapon| {
                let name = weapon.name.clone().unwrap_or(format!("{} weapon", weapon.damage_type));
                (name, Item { weapon: Some(weapon.clone()), ..Item::default() })
            });
            let Some(item) = item else { continue };
            let fills =
                |weapon: &book::Weapon| if weapon.hands == 2 { Slot::BothHands } else { hand };
            let slot = self.book[item].weapon.as_ref().map(fills).ok_or("a weapon");
            self.put_on(fighter, item, slot, path.join(field));
        }
        for (index, armor) in unit.armor.iter().enumerate() {
            let path = path.join("armor").join(index);
            let item = self.equipment(armor, &path, |armor| {
                let name = armor.name.clone().unwrap_or(format!("{} armour", armor.slot.name()));
                (name, Item { armor: Some(armor.clone()), ..Item::default() })
            });
            let Some(item) = item else { continue };
            let slot = self.book[item].armor.as_ref().map(|armor| armor.slot).ok_or("armour");
            self.put_on(fighter, item, slot, path);
        }
        for (index, name) in unit.carries.iter().enumerate() {
            let found = self.keep(self.catalog.items.find(name), path.join("carries").join(index));
            let Some(item) = found.map(|item| self.item(item)) else { continue };
            let is_put_on = self.catalog.is_world && fighter.is_player;
            let slot = fighter.goods.slot_for(&self.book[item]).ok().filter(|_| is_put_on);
            fighter.goods.things.push(Thing { slot, ..Thing::new(&self.book, item) });
        }
        fighter.rebuild_gear(&self.book);
    }

    /// An item defined in place takes its `path` as its id.
    fn equipment<T>(
        &mut self,
        written: &NameOr<T>,
        path: &Path,
        as_item: impl FnOnce(&T) -> (String, Item),
    ) -> Option<ItemId> {
        match written {
            NameOr::Name(name) => {
                self.keep(self.catalog.items.find(name), path.clone()).map(|item| self.item(item))
            }
            NameOr::Table(table) => {
                let (name, item) = as_item(table);
                Some(self.book.enter_item(&path.to_string(), &name, &item))
            }
        }
    }

    /// `slot` is where the item goes, or what it should have been.
    fn put_on(&mut self, fighter: &mut Fighter, item: ItemId, slot: Result<Slot, &str>, at: Path) {
        let name = &self.book[item].name;
        let problem = match slot.map(|slot| (slot, fighter.goods.thing_in_slot(slot))) {
            Ok((slot, None)) => {
                let thing = Thing { slot: Some(slot), ..Thing::new(&self.book, item) };
                return fighter.goods.things.push(thing);
            }
            Ok((slot, Some(other))) => {
                let other = &self.book[other.item].name;
                Problem::new(format!("the {name} and the {other} both need the {}", slot.name()))
                    .help("leave one of them out")
            }
            Err(wanted) => Problem::new(format!("the {name} is not {wanted}")),
        };
        self.checker.report(problem.at(at));
    }

    fn item(&mut self, entry: &Entry<Item>) -> ItemId {
        let known = self.book.item(&entry.id);
        known.unwrap_or_else(|| self.book.enter_item(&entry.id, &entry.name, &entry.definition))
    }

    fn ability(&mut self, entry: &Entry<Ability>) -> AbilityId {
        let known = self.book.ability(&entry.id);
        known.unwrap_or_else(|| self.book.enter_ability(&entry.id, &entry.name, &entry.definition))
    }

    fn keep<T>(&mut self, found: Result<T, Problem>, path: Path) -> Option<T> {
        self.checker.keep(found.map_err(|problem| problem.at(path)))
    }
}
