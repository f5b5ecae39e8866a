//! Upgrades and their effects (W18).

use warmath_wc3::definition::{Improvement, Improves, Upgrade};

use super::fields::{Fields, enumerated};
use crate::wc3::field::*;

/// Effects on harvesting, sight and what may be trained.
const NO_BEARING: [&str; 6] = ["rlum", "rmin", "rent", "rsig", "rauv", "rtma"];

pub fn upgrade(fields: &Fields) -> Upgrade {
    let levels = (fields.amount_up_to(1000.0, UPGRADE_LEVELS) as u32).max(1);
    let mut upgrade = Upgrade { levels, ..Upgrade::default() };
    for slot in 0..4 {
        let cell = |field: Field| fields.object.get(field.of(slot));
        let Some(code) = cell(EFFECT).items().next() else { continue };
        let (base, step) = (cell(EFFECT_BASE), cell(EFFECT_STEP));
        match enumerated(code) {
            // The game's own tables have a weapon switch with an id for its figure, which does nothing.
            Some(Improves::Weapons) if base.as_number().is_none() => {}
            Some(improves) => upgrade.effects.push(Improvement {
                improves,
                base: fields.number_in(base, EFFECT_BASE.of(slot)),
                step: fields.number_in(step, EFFECT_STEP.of(slot)),
                ability: fields.text(cell(EFFECT_ABILITY)),
            }),
            None if NO_BEARING.contains(&code) => {}
            None => upgrade.unsimulated.push(code.chars().take(4).collect()),
        }
    }
    upgrade
}
