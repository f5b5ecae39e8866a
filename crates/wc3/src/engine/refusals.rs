//! Which condition a refused cast or attack failed. They are worked out only once it has been refused.

use super::{Engine, Observer};
use crate::command::Aimed;
use crate::definition::Targets;
use crate::id::{BehaviourId, UnitId};
use crate::spellbook::{Aim, Status};
use crate::time::seconds;

/// As a scenario writes them, but for the likes of `nonhero` that describe nearly everyone.
fn description_of(unit: Targets) -> String {
    let mut words = unit.words();
    words.retain(|word| !word.starts_with("non"));
    words.join(", ")
}

impl<W: Observer> Engine<'_, W> {
    #[cold]
    pub(super) fn why_hindered(&self, id: UnitId, behaviour: BehaviourId) -> String {
        let known = self.world.records[id].spells.iter().find(|it| it.behaviour == behaviour);
        let wait = known.map_or(0, |known| known.ready_at.saturating_sub(self.now()));
        let (cost, mana) = (self.spell(behaviour).cost, self.world.mana_of(id).floor());
        match self.stats(id).status & Status::MUTE {
            mute if !mute.is_empty() => format!("it is {}", mute.words().join(", ")),
            _ if wait > 0 => format!("the spell is ready in {:.2} s", seconds(wait)),
            _ if cost > mana => format!("the spell costs {cost} mana, and it has {mana}"),
            _ => "the spell's `needs` does not hold for the caster".into(),
        }
    }

    #[cold]
    pub(super) fn why_not_aimed(&self, id: UnitId, behaviour: BehaviourId, at: Aimed) -> String {
        let (spell, (target, _)) = (self.spell(behaviour), self.locate(id, at));
        let is_aimed_at_unit = spell.aim == Aim::Unit;
        let Some(target) = target.filter(|_| is_aimed_at_unit) else {
            return match (is_aimed_at_unit, &spell.near) {
                (false, Some(near)) => {
                    format!(
                        "it needs one of {} within {}",
                        near.of.targets.words().join(", "),
                        near.radius
                    )
                }
                _ => "it is cast on a unit, as in `at`: {\"unit\": 1}".into(),
            };
        };
        let description = self.perceive(id, target).unwrap_or_default();
        let is_enemy = |state| description.contains(Targets::ENEMY | state);
        let cost = self.cost(spell, Some(target));
        if !spell.targets.filter().allows(description) {
            format!(
                "its targets are {}, and unit {} is {}",
                spell.targets.words().join(", "),
                target.0,
                description_of(description)
            )
        } else if is_enemy(Targets::UNSEEN) {
            format!("unit {} cannot be seen", target.0)
        } else if is_enemy(Targets::SPELL_IMMUNE) && !spell.pierces_immunity {
            format!("unit {} is immune to spells", target.0)
        } else if cost > self.world.mana_of(id) {
            format!("on unit {} it costs {cost:.0} mana", target.0)
        } else {
            format!("unit {} resists it as a hero does, or fails its `only` or `near`", target.0)
        }
    }

    #[cold]
    pub(super) fn why_not_attacked(&self, id: UnitId, target: UnitId) -> String {
        let weapons = self.setup.kinds[self.unit(id).kind].unit.weapons();
        let on = weapons.iter().zip(&self.stats(id).weapons).filter(|(_, stats)| stats.is_on());
        let lists: Vec<_> = on
            .filter_map(|(weapon, _)| Some(weapon.as_ref()?.targets.words().join(", ")))
            .collect();
        if lists.is_empty() {
            return "it has no weapon that it can use now".into();
        }
        let (state, description) = (self.stats(target).status, self.description(id, target));
        let state = if state.is_empty() {
            String::new()
        } else {
            format!(" ({})", state.words().join(", "))
        };
        format!(
            "it attacks {}, and unit {} is {}{state}",
            lists.join(" or "),
            target.0,
            description_of(description)
        )
    }
}
