//! What a builder wrote that has no effect under the settings in force, and what would change that.

use warmath_core::roster::{Entry, Origin};
use warmath_core::{Path, Problem, Unsimulated};

use super::document::Side;
use crate::Catalog;
use crate::book::skill_path;
use crate::definition::{Boon, BoonClass, Effect, Level, MobProc, NameOr, Role, Unit, Weapon};

/// The warnings of a battle, and what it leaves out.
pub fn on_battle(
    catalog: &Catalog,
    sides: &[Side],
    fielded: &[&Entry<Unit>],
) -> (Vec<Problem>, Vec<Unsimulated>) {
    let (mut warnings, mut left_out) = (Vec::new(), Vec::new());
    let is_fielded = |unit: &Entry<Unit>| fielded.iter().any(|it| it.id == unit.id);
    for unit in catalog.units.iter().filter(|it| it.origin == Origin::Scenario || is_fielded(it)) {
        warnings.extend(on_unit(catalog, unit));
        if is_fielded(unit) {
            left_out.extend(missing_loot(catalog, unit));
            if unit.definition.peaceful || unit.definition.no_combat {
                let text =
                    "cannot be attacked in a live world, but a simulation starts the fight anyway";
                warnings.push(Problem::new(format!("{} {text}", unit.name)).at(path_of(unit)));
            }
        }
    }
    let mut units = fielded.iter();
    let rest = sides.iter().find_map(|side| side.series).map_or(0.0, |series| series.rest);
    for side in sides {
        for (_, unit) in side.army.0.iter().zip(&mut units) {
            let warning =
                on_rest(catalog, unit, rest).filter(|_| rest > 0.0 && side.series.is_none());
            warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
        }
    }
    (warnings, left_out)
}

fn path_of(unit: &Entry<Unit>) -> Path {
    Path::from("units").join(&unit.id)
}

fn on_rest(catalog: &Catalog, unit: &Entry<Unit>, rest: f64) -> Option<Problem> {
    let (settings, Unit { race, kind, .. }) = (&catalog.settings, &unit.definition);
    let race = race.as_ref().or((*kind == Role::Player).then_some(&settings.default_race));
    let beat = f64::from(settings.default_heart_rate) * settings.server_pulse / 1000.0;
    if race.is_none_or(|race| !settings.races.contains_key(race)) {
        let problem = Problem::new(format!("{} regains nothing by resting", unit.name));
        Some(
            problem
                .at(path_of(unit).join("race"))
                .help("give it a race that `settings.races` lists"),
        )
    } else {
        let text = format!("rests of {rest} s may hold no heartbeat, which comes every {beat} s");
        (rest < beat).then(|| Problem::new(text).at("sides").help("lower `settings.server_pulse`"))
    }
}

/// The loot files that a unit names and that were not read.
pub fn missing_loot(catalog: &Catalog, unit: &Entry<Unit>) -> Vec<Unsimulated> {
    let references = unit.definition.loot.iter().flat_map(|drop| drop.item.weights());
    let mut missing: Vec<_> = references
        .filter(|(reference, _)| matches!(catalog.loot(reference), Ok(None)))
        .map(|(reference, _)| Unsimulated {
            is_trigger: false,
            unit: unit.name.clone(),
            id: reference.into(),
            name: format!("loot {}", reference.rsplit('/').next().unwrap_or(reference)),
        })
        .collect();
    missing.dedup();
    missing
}

/// Nothing for a built-in unit, which the builder did not write.
pub fn on_unit(catalog: &Catalog, entry: &Entry<Unit>) -> Vec<Problem> {
    if entry.origin == Origin::Stock {
        return Vec::new();
    }
    let remarks = catalog.remarks.get(&entry.id).into_iter().flatten();
    let remarks = remarks
        .filter(|remark| remark.counts_from.is_none_or(|keys| catalog.settings.mob_keys() < keys));
    let warnings = remarks.map(|remark| remark.problem.clone()).collect();
    let mut advisor = Advisor { catalog, entry, unit: &entry.definition, warnings };
    advisor.body();
    advisor.arms();
    advisor.revision();
    advisor.skills();
    advisor.loot();
    advisor.warnings
}

struct Advisor<'a> {
    catalog: &'a Catalog,
    entry: &'a Entry<Unit>,
    unit: &'a Unit,
    warnings: Vec<Problem>,
}

fn turn_on(setting: &str) -> String {
    format!("`settings.{setting} = true` changes that")
}

impl<'a> Advisor<'a> {
    fn warn(&mut self, field: &str, text: impl AsRef<str>, help: impl AsRef<str>) {
        let problem = Problem::new(format!("{}: {}", self.entry.name, text.as_ref()));
        self.warnings.push(problem.at(path_of(self.entry).join(field)).help(help.as_ref()));
    }

    fn weapon(&self, written: &'a Option<NameOr<Weapon>>) -> Option<&'a Weapon> {
        match written.as_ref()? {
            NameOr::Table(weapon) => Some(weapon),
            NameOr::Name(name) => self.catalog.items.find(name).ok()?.definition.weapon.as_ref(),
        }
    }

    /// The effects of its abilities.
    fn effects(&self) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let abilities = &self.catalog.abilities;
        self.unit
            .abilities
            .iter()
            .filter_map(|name| Some(&abilities.find(name).ok()?.definition.effect))
    }

    fn body(&mut self) {
        let (unit, settings) = (self.unit, &self.catalog.settings);
        if let Level::Range(low, high) = unit.level {
            let level = format!("level [{low}, {high}]");
            if high < low {
                self.warn(
                    "level",
                    format!("{level} is always {low}"),
                    "write the lower level first",
                );
            } else if high > low && !settings.inclusive_levels {
                let range = match high - low {
                    1 => format!("always {low}"),
                    _ => format!("{low} to {}", high - 1),
                };
                let text = format!("{level} is {range}, never {high}");
                self.warn("level", text, turn_on("inclusive_levels"));
            }
        }
        if unit.max_hp != 100.0 && !settings.flat_damage {
            let text =
                "strikes grow with the victim's `max_hp`, so it hardly changes the hits to kill";
            self.warn("max_hp", text, turn_on("flat_damage"));
        }
        let is_natural = unit.natural_type != "bludgeoning" || unit.natural_name != "fist";
        if unit.kind == Role::Player && is_natural {
            let text = "a player without a weapon always strikes with a bludgeoning fist";
            self.warn("natural_type", text, "give it a `weapon`");
        }
        if unit.boons.iter().any(|boon| boon.class == BoonClass::Attribute) {
            self.warn(
                "boons",
                "no combat rule reads attributes",
                "aim the boon at a skill or a vital",
            );
        }
    }

    fn arms(&mut self) {
        let (unit, settings) = (self.unit, &self.catalog.settings);
        if unit.off_hand.is_some() && !settings.off_hand_swing {
            self.warn("off_hand", "its second weapon is never swung", turn_on("off_hand_swing"));
        }
        for (field, written) in [("weapon", &unit.weapon), ("off_hand", &unit.off_hand)] {
            let Some(weapon) = self.weapon(written) else { continue };
            if weapon.dc != 1.0 && !settings.weapon_damage {
                let text = format!("strikes ignore the weapon's `dc` of {}", weapon.dc);
                self.warn(field, text, turn_on("weapon_damage"));
            }
            let is_partial = weapon.proc_chance > 0.0 && weapon.proc_chance < 100.0;
            if is_partial && !weapon.procs.is_empty() && !settings.roll_proc_chance {
                let text = format!("procs fire on every hit, not on {}%", weapon.proc_chance);
                self.warn(field, text, turn_on("roll_proc_chance"));
            }
        }
        if unit.damage > 0.0 && !settings.weapon_damage && self.effects().all(|it| it.scale == 0.0)
        {
            self.warn("damage", "strikes ignore its `damage`", turn_on("weapon_damage"));
        }
    }

    fn revision(&mut self) {
        let (unit, settings) = (self.unit, &self.catalog.settings);
        if !unit.procs.is_empty() && unit.kind == Role::Player {
            self.warn("procs", "only a mob has procs of its own", "put them on its `weapon`");
        } else if !unit.procs.is_empty() && !settings.is_later() {
            let text = "mobs' procs came with a later revision of Oxidus than the one played here";
            self.warn("procs", text, "`settings.revision = \"1d68ba26\"` plays that one");
        }
        if settings.attack_speed(unit.attack_speed) != unit.attack_speed {
            self.warn("attack_speed", "this revision clamps its `attack_speed`", "use 0.5 to 10");
        }
        let protection = [("armor", unit.armor.is_empty()), ("defense", unit.defense.is_empty())];
        for (field, _) in protection.into_iter().filter(|(_, is_empty)| !is_empty) {
            if settings.is_later() && unit.kind == Role::Npc {
                let text = format!("this revision ignores a mob's `{field}`");
                self.warn(field, text, "its armour class and defense come from its level");
            }
        }
    }

    fn skills(&mut self) {
        let (unit, settings) = (self.unit, &self.catalog.settings);
        let weapons = [&unit.weapon, &unit.off_hand].map(|written| self.weapon(written));
        let procs = weapons.iter().flatten().flat_map(|weapon| &weapon.procs);
        let effects = self.effects().chain(procs.filter_map(|proc| match &proc.effect {
            NameOr::Table(effect) => Some(effect),
            NameOr::Name(_) => None,
        }));
        let mut read: Vec<_> = effects.filter_map(|effect| effect.skill.clone()).collect();
        read.extend(weapons.iter().flatten().map(|it| format!("combat.melee.{}", it.damage_type)));
        read.extend(
            ["combat.melee.unarmed", "combat.defense.dodge", "combat.defense.evade"]
                .map(String::from),
        );
        read.extend(unit.procs.iter().map(MobProc::skill));
        read.push(if settings.is_later() { "combat" } else { "combat.defense" }.into());
        let held = || {
            unit.skills
                .0
                .iter()
                .filter(|&(_, &level)| level > 0.0)
                .map(|(path, _)| skill_path(path))
        };
        for path in held().filter(|path| !read.contains(path)) {
            if path != "combat.melee" {
                let text = format!("nothing that it does reads the skill `{path}`");
                let help = format!("its attacks and defences read {}", read.join(", "));
                self.warn("skills", text, help);
            } else if unit.kind == Role::Npc && !settings.is_later() {
                let help = "a mob's off-hand roll reads 3 times its level";
                self.warn("skills", "nothing reads a mob's `combat.melee`", help);
            } else if !settings.off_hand_swing {
                let text = "`combat.melee` only decides off-hand swings, and there are none";
                self.warn("skills", text, turn_on("off_hand_swing"));
            }
        }
        for Boon { class, target, .. } in &unit.boons {
            let start = format!("{}.", skill_path(target));
            let is_held = settings.is_later()
                || settings.npc_skill_multiplier > 0.0
                || held().any(|path| format!("{path}.").starts_with(&start));
            if *class == BoonClass::Skill && !is_held && unit.kind == Role::Npc {
                let text = format!("a boon on `{target}` is ignored, since it lacks that skill");
                self.warn("boons", text, "add the skill to its `skills`");
            }
        }
    }

    fn loot(&mut self) {
        let unit = self.unit;
        let missing: Vec<_> =
            missing_loot(self.catalog, self.entry).into_iter().map(|it| it.id).collect();
        if !missing.is_empty() {
            let text =
                format!("no file was read for {}, so that loot never drops", missing.join(", "));
            self.warn("loot", text, "`include` the loot and food files, or the folder above them");
        }
        for currency in
            unit.coins.keys().filter(|it| !self.catalog.settings.currency.contains_key(*it))
        {
            let text = format!("`{currency}` is no currency, so it never drops");
            self.warn("coins", text, "add it to `settings.currency`");
        }
        if unit.kind == Role::Player && !(unit.loot.is_empty() && unit.coins.is_empty()) {
            self.warn("loot", "a player's loot and coin tables are never rolled", "use `carries`");
        }
    }
}
