//! An ability's base code and its figures at each level (W4).

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use warmath_core::roster::{Entry, Origin, Roster};
use warmath_wc3::definition::{Ability, Cell, PerLevel};

use super::fields::Fields;
use crate::wc3::catalog;
use crate::wc3::field::*;

/// The code of an ability that no table describes. No spellbook has it.
const MISSING: &str = "missing";

pub fn missing(id: String) -> Entry<Ability> {
    let definition = Ability { code: MISSING.into(), ..Ability::default() };
    Entry { name: catalog::displayed(&id), id, origin: Origin::Map, definition }
}

/// A name for an ability that the tables give none, as when they were extracted without its texts. It is the
/// built-in `roster`'s, or the designers' comment in its row, or else that of an ability of the same base code.
pub fn other_name(fields: &Fields, ability: &Ability, roster: &Roster<Ability>) -> Option<String> {
    let object = &fields.object;
    let name = |entry: &Entry<Ability>| entry.name.clone();
    let comment = || {
        let comment = object.table_cell("comments")?.as_text();
        // A hero's skill is written as in "Sea Witch - Tornado".
        let is_skill = object.table_cell("hero").and_then(|it| it.as_number()) == Some(1.0);
        let skill = comment.split_once(" - ").filter(|_| is_skill).map(|it| it.1);
        Some(catalog::displayed(skill.unwrap_or(comment).trim())).filter(|it| !it.is_empty())
    };
    let of_code = || {
        let alike = || roster.iter().find(|it| it.definition.code == ability.code);
        roster.get(&ability.code).or_else(alike).map(name)
    };
    roster.get(object.base).map(name).or_else(comment).or_else(of_code)
}

pub fn ability(fields: &Fields, upgrades: &FxHashSet<String>) -> Ability {
    let object = &fields.object;
    let levels = (fields.amount_up_to(1000.0, LEVELS) as u32).max(1);
    let cells = |field| fields.levels(field, levels).into_iter();
    let amounts = |field| cells(field).map(|cell| fields.amount_in(cell, field)).collect();
    let data = |field| -> PerLevel<Cell> {
        let datum = |cell: catalog::Cell| match cell.as_number() {
            Some(_) => Cell::Number(fields.number_in(cell, field)),
            None => Cell::Text(fields.text(cell)),
        };
        cells(field).map(datum).collect()
    };
    // Stock Mana Burn rows keep an id under Area.
    let area = |cell: catalog::Cell| cell.as_number().map_or(0.0, |_| fields.number_in(cell, AREA));
    let code = object.table_cell("code").and_then(|code| code.items().next());
    Ability {
        code: code.unwrap_or(MISSING).into(),
        levels,
        hero_level: (fields.amount(HERO_LEVEL) as u32).max(1),
        level_skip: fields.amount(LEVEL_SKIP) as u32,
        requires: requirements(fields, upgrades),
        cost: amounts(MANA_COST),
        cooldown: amounts(SPELL_COOLDOWN),
        cast_time: amounts(CAST_TIME),
        range: amounts(CAST_RANGE),
        area: cells(AREA).map(area).collect(),
        duration: amounts(DURATION),
        hero_duration: amounts(HERO_DURATION),
        targets: targets(fields, cells(SPELL_TARGETS)),
        unit: cells(UNIT).map(|cell| fields.text(cell)).collect(),
        buff: cells(BUFFS).take(1).flat_map(catalog::Cell::items).take(1).collect(),
        data_a: data(DATA_A),
        data_b: data(DATA_B),
        data_c: data(DATA_C),
        data_d: data(DATA_D),
        data_e: data(DATA_E),
        data_f: data(DATA_F),
        data_g: data(DATA_G),
        data_h: data(DATA_H),
        data_i: data(DATA_I),
        data_j: data(DATA_J),
        missile_speed: fields.amount(SPELL_SPEED),
        missile_arc: fields.number(SPELL_ARC),
        missile_art: fields.text(object.get(SPELL_ART)),
        ..Ability::default()
    }
}

fn targets<'a>(
    fields: &Fields,
    cells: impl Iterator<Item = catalog::Cell<'a>>,
) -> PerLevel<String> {
    let sets: PerLevel<_> = cells.map(|cell| fields.targets(cell)).collect();
    let words = sets.all().iter().map(|targets| targets.words().join(","));
    words.map(|words| fields.text(catalog::Cell::text(&words))).collect()
}

/// The research that it waits for. Buildings are taken to stand.
fn requirements(fields: &Fields, upgrades: &FxHashSet<String>) -> BTreeMap<String, u32> {
    if fields.amount(CHECKS_REQUIRES) == 0.0 {
        return BTreeMap::new();
    }
    let amounts = fields.object.list(REQUIRED_LEVELS);
    let levels = amounts.map(|level| level.parse().unwrap_or(1)).chain(std::iter::repeat(1));
    (fields.list(REQUIRES).into_iter().zip(levels))
        .filter(|(id, level)| upgrades.contains(id) && *level > 0)
        .collect()
}
