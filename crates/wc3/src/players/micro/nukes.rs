//! Combining the heroes' spells that hurt one enemy, so that it falls before it can be healed or pulled back.

use warmath_core::Real;

use super::Micro;
use crate::command::{Aimed, Command};
use crate::definition::Targets;
use crate::id::{AbilityId, UnitId};
use crate::players::casting::spell_harm;
use crate::spellbook::Aim;
use crate::state::{Order, Phase, Plan};

/// No volley is fired at an enemy with less life left than this share of its damage.
const LEAST_USED: f32 = 0.4;

/// A spell that a hero could cast on an enemy from where it stands.
#[derive(Clone, Copy)]
struct Nuke {
    caster: UnitId,
    ability: AbilityId,
    target: UnitId,
    harm: f32,
}

impl Micro<'_> {
    /// The orders for the volley that takes away the most threat. A lone spell that would not kill is left to
    /// its caster's own judgement.
    pub(super) fn combine_nukes(&mut self, army: &[UnitId]) -> Vec<(UnitId, Command)> {
        let (state, mut nukes, mut marked) = (self.state, Vec::new(), Vec::new());
        let is_casting_hero =
            |&&id: &&UnitId| state.stats(id).has_autocast && state.stats(id).is(Targets::HERO);
        for &caster in army.iter().filter(is_casting_hero) {
            let unit = state.unit(caster);
            if unit.phase != Phase::Casting {
                self.list_nukes(caster, &mut nukes);
            } else if let Order::Cast { behaviour, at: Aimed::Unit(target) } = unit.order {
                let viewpoint = state.viewpoint(caster, behaviour);
                let harm = spell_harm(state, state.spell(behaviour).effects, viewpoint, target);
                self.sightings[target].life -= harm;
                marked.extend((harm > 0.0).then_some(target));
            }
        }
        nukes.sort_by(|a, b| a.target.cmp(&b.target).then(b.harm.total_cmp(&a.harm)));
        let volleys = nukes.chunk_by(|a, b| a.target == b.target).filter_map(|nukes| {
            let (target, volley) = (nukes[0].target, self.volley(nukes));
            let (seen, harm) =
                (self.sightings[target], volley.iter().map(|it| it.harm).sum::<f32>());
            let is_joint = volley.len() + usize::from(marked.contains(&target)) > 1;
            let gain = seen.threat * (harm / seen.life).lesser(1.0);
            ((is_joint || harm >= seen.life) && seen.life > LEAST_USED * harm).then_some((
                gain,
                state.unit(target).rank,
                volley,
            ))
        });
        let best = volleys.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let order = |Nuke { caster, ability, target, harm }| {
            self.sightings[target].life -= harm;
            let ability = state.setup.book.abilities[ability].id.clone();
            (caster, Command::Cast { ability, at: Aimed::Unit(target) })
        };
        best.into_iter().flat_map(|(.., volley)| volley).map(order).collect()
    }

    /// Of the nukes for one target, strongest first, one for each caster until they are enough to kill.
    fn volley(&self, nukes: &[Nuke]) -> Vec<Nuke> {
        let (mut life, mut volley) = (self.sightings[nukes[0].target].life, Vec::<Nuke>::new());
        for &nuke in nukes {
            if life > 0.0 && volley.iter().all(|other| other.caster != nuke.caster) {
                life -= nuke.harm;
                volley.push(nuke);
            }
        }
        volley
    }

    fn list_nukes(&self, caster: UnitId, nukes: &mut Vec<Nuke>) {
        let (state, here) = (self.state, self.sightings[caster].place);
        for behaviour in state.world.records[caster].spells.iter().map(|known| known.behaviour) {
            let (spell, viewpoint) = (state.spell(behaviour), state.viewpoint(caster, behaviour));
            let is_ready = spell.auto.is_some() && state.hindrance(caster, behaviour).is_none();
            if spell.aim != Aim::Unit || !is_ready {
                continue;
            }
            let reach = spell.range as f32 + state.unit(caster).radius();
            for (target, _) in state.within(caster, here, reach, true, Targets::ENEMY.filter()) {
                let harm = spell_harm(state, spell.effects, viewpoint, target);
                if harm > 0.0 && state.can_aim(viewpoint, spell, Aimed::Unit(target)) {
                    nukes.push(Nuke { caster, ability: viewpoint.ability, target, harm });
                }
            }
        }
    }

    /// Takes the spells in the air off their targets' life.
    pub(super) fn count_spells_under_way(&mut self) {
        let state = self.state;
        let in_flight = |(_, plan): (_, &Plan)| match *plan {
            Plan::SpellMissile { script, cause, number, .. } => {
                Some((number, script, cause.viewpoint(), cause.target?))
            }
            _ => None,
        };
        let mut spells: Vec<_> = state.world.agenda.plans().filter_map(in_flight).collect();
        spells.sort_unstable_by_key(|&(number, ..)| number);
        for (_, effects, viewpoint, target) in spells {
            self.sightings[target].life -= spell_harm(state, Some(effects), viewpoint, target);
        }
    }
}
