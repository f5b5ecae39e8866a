//! Upgrades and their effects (W18).

use warmath_wc3::definition::{Improvement, Improves, Upgrade};

use super::fields::{Fields, enumerated};
use crate::wc3::catalog::Object;
use crate::wc3::field::*;

/// Effects on harvesting, sight and what may be trained.
const NO_BEARING: [&str; 6] = ["rlum", "rmin", "rent", "rsig", "rauv", "rtma"];

pub fn upgrade(fields: &Fields) -> Upgrade {
    let levels = (fields.amount_up_to(1000.0, UPGRADE_LEVELS) as u32).max(1);
    let mut upgrade = Upgrade {
        levels,
        gold: fields.amount(UPGRADE_GOLD),
        lumber: fields.amount(UPGRADE_LUMBER),
        gold_step: fields.number(UPGRADE_GOLD_STEP),
        lumber_step: fields.number(UPGRADE_LUMBER_STEP),
        ..Upgrade::default()
    };
    for slot in 0..4 {
        let cell = |field: Field| fields.object.get(field.of(slot));
        let Some(code) = cell(EFFECT).items().next() else { continue };
        let (base, step) = (cell(EFFECT_BASE), cell(EFFECT_STEP));
        match improves(&fields.object, slot) {
            Some(improves) => upgrade.effects.push(Improvement {
                improves,
                base: fields.number_in(base, EFFECT_BASE.of(slot)),
                step: fields.number_in(step, EFFECT_STEP.of(slot)),
                ability: fields.text(cell(EFFECT_ABILITY)),
            }),
            None if NO_BEARING.contains(&code) || enumerated::<Improves>(code).is_some() => {}
            None => upgrade.unsimulated.push(code.chars().take(4).collect()),
        }
    }
    upgrade
}

/// What the effect in a slot changes, if it is simulated.
pub fn improves(upgrade: &Object, slot: usize) -> Option<Improves> {
    let improves = enumerated(upgrade.get(EFFECT.of(slot)).items().next()?)?;
    // The game's own tables have a weapon switch with an id for its figure, which does nothing.
    let has_figure = upgrade.get(EFFECT_BASE.of(slot)).as_number().is_some();
    (improves != Improves::Weapons || has_figure).then_some(improves)
}
