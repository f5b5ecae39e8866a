//! Mixed armies drawn at random, to be played against themselves. The benchmark of skill shares this file.

use serde_json::{Value, json};
use warmath_core::BattleId;
use warmath_core::dice::{Dice, Stream};
use warmath_wc3::definition::Targets;
use warmath_wc3::{Patch, Stock};

/// Three to five kinds of one race for 2,000 to 3,800 gold and lumber, and up to two heroes of levels 1 to 6.
/// Half of the armies have all research.
pub fn mirror(seed: u64, tactics: [&str; 2]) -> Value {
    let (stock, dice) =
        (Stock::builtin(Patch::default()), &mut Stream::new(BattleId { seed, index: 0 }, 0, 0));
    let race = ["human", "orc", "undead", "nightelf"][dice.roll(4) as usize - 1];
    let mut units: Vec<_> = stock.units.iter().map(|unit| (&unit.id, &unit.definition)).collect();
    units.retain(|(_, unit)| {
        let is_soldier = unit.weapon.is_some() && !unit.counts_as.contains(Targets::WORKER);
        unit.race == race && unit.gold > 0.0 && unit.food > 0.0 && unit.speed > 0.0 && is_soldier
    });
    dice.shuffle(&mut units);
    let (heroes, troops): (Vec<_>, Vec<_>) =
        units.into_iter().partition(|(_, unit)| unit.hero.is_some());
    let (kinds, budget) = (2 + dice.roll(3), 2000.0 + 1800.0 * dice.uniform());
    let mut army = Vec::new();
    for (id, _) in heroes.into_iter().take(dice.roll(3) as usize - 1) {
        army.push(json!({ "unit": id, "level": dice.roll(6) }));
    }
    for (id, unit) in troops.into_iter().take(kinds as usize) {
        let count = (budget / f64::from(kinds) / (unit.gold + unit.lumber)).round() as u32;
        army.push(json!({ "unit": id, "count": count.max(1) }));
    }
    json!({
        "research": if dice.chance(0.5) { "all" } else { "none" },
        "field": { "drawn": true },
        "sides": tactics.map(|tactics| json!({ "army": army, "tactics": tactics })),
    })
}
