//! What a unit's card and the choice of a replay need to know.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use warmath_core::{BattleId, Ending, Outcome, Real, table};

use crate::definition::Targets;
use crate::scenario::{RealTime, derived};
use crate::setup::{Measure, Setup};

/// The figures of a group's first unit as a battle starts: at its level, with its items, skills and research.
pub(crate) fn figures(scenario: &RealTime, group: usize) -> Option<Map<String, Value>> {
    let battle = scenario.battle(BattleId { seed: 0, index: 0 });
    let unit = battle.units().find(|unit| unit.group() == Some(group))?;
    let mut figures = Map::new();
    if unit.stats.is(Targets::HERO) {
        let mut levels = BTreeMap::<_, u32>::new();
        for &skill in &battle.world.records[unit.id()].skills {
            *levels.entry(&scenario.setup.book.abilities[skill].name).or_default() += 1;
        }
        let skills: Vec<_> = levels.iter().map(|(name, level)| format!("{name} {level}")).collect();
        let [strength, agility, intelligence] = unit.attributes();
        figures = table::written(&json!({
            "level": unit.level(),
            "strength": strength,
            "agility": agility,
            "intelligence": intelligence,
            "skills": skills.join(", "),
        }));
    }
    Some(derived(unit.stats).into_iter().chain(figures).collect())
}

/// Where leaks decided a battle: how many it was from the other result, as a share of the wave.
pub(crate) fn lead(setup: &Setup, outcome: &Outcome) -> Option<f64> {
    let Ending::Victory(winner) = outcome.ending else { return None };
    let leads = setup.measures.iter().zip(&outcome.metrics).filter_map(|(measure, &leaks)| {
        let Measure::Leaks { side } = *measure else { return None };
        let excess = leaks? - f64::from(setup.sides[side].leaks_allowed);
        let wave = setup.cast.groups.iter().filter(|it| it.side == side).map(|it| it.count);
        let lead = (excess - 0.5).abs() / f64::from(wave.sum::<u32>().max(1));
        // A wave that won within its allowance did so by fighting.
        ((winner == side) == (excess > 0.0)).then_some(lead.lesser(1.0))
    });
    leads.reduce(Real::lesser)
}
