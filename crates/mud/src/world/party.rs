//! Allies, the abilities that help them, and when a fighter uses an ability unprompted (M125 to M127).

use warmath_core::Real;

use super::{CommandProblem, State, World};
use crate::book::{Ability, AbilityId, Effect};
use crate::definition::Target;
use crate::fighter::{Fighter, FighterId, Life};
use crate::{Event, Sink, Vital};

impl State {
    /// The living members of its party who are in its room, itself among them.
    pub fn allies(&self, id: FighterId) -> impl Iterator<Item = &Fighter> {
        let party = self[id].party;
        let here = self.room(self[id].room).occupants.iter().map(|&other| self.at(other));
        here.filter(move |it| {
            it.life == Life::Alive && (it.id == id || party != 0 && it.party == party)
        })
    }

    /// Whom a helpful ability is begun on. Anyone in the room can be named, ally or not.
    pub(super) fn beneficiary(
        &self,
        id: FighterId,
        ability: &Ability,
        named: Option<FighterId>,
    ) -> Result<FighterId, CommandProblem> {
        let Some(named) = named.filter(|&named| named != id) else {
            let neediest = || self.neediest(id, ability).filter(|_| ability.target == Target::Ally);
            return Ok(named.or_else(neediest).unwrap_or(id));
        };
        match self.fighter(named).filter(|it| it.room == self[id].room) {
            None => Err(CommandProblem::NotHere),
            Some(_) if ability.target != Target::Ally => Err(CommandProblem::TakesNoTarget),
            Some(it) if it.life != Life::Alive => Err(CommandProblem::TargetDead),
            Some(_) => Ok(named),
        }
    }

    /// The most hurt of those whom the ability can reach and would help.
    fn neediest(&self, id: FighterId, ability: &Ability) -> Option<FighterId> {
        let reached = self.allies(id).filter(|it| ability.target != Target::User || it.id == id);
        let needy = reached.filter(|it| it.has_need_of(ability, &self[id]));
        needy.min_by(|a, b| a.ratio(Vital::Hp).total_cmp(&b.ratio(Vital::Hp))).map(|it| it.id)
    }

    /// Whom a fighter would use an ability on unprompted, if anyone.
    pub(super) fn occasion_for(&self, id: FighterId, ability: AbilityId) -> Option<FighterId> {
        let ability = &self.book[ability];
        let effect = &ability.effect;
        match ability.target {
            Target::Enemy => self
                .target_of(id)
                .filter(|&foe| effect.is_blow() || !self[foe].is_under(effect, id)),
            Target::Ally => self.neediest(id, ability),
            Target::User | Target::Party => self.neediest(id, ability).map(|_| id),
        }
    }
}

impl Fighter {
    /// The effect's part over time is running on it, from this source.
    fn is_under(&self, effect: &Effect, source: FighterId) -> bool {
        let name = effect.over_time.as_ref().map(|it| it.name);
        self.lingering.iter().any(|it| Some(it.name) == name && it.source == source)
    }

    fn has_need_of(&self, ability: &Ability, user: &Self) -> bool {
        let (effect, health) = (&ability.effect, self.vitals[Vital::Hp as usize]);
        let over_time = effect.over_time.as_ref().filter(|_| !self.is_under(effect, user.id));
        let healing = effect.heal + over_time.map_or(0.0, |it| it.heal * f64::from(it.ticks));
        let is_hurt = match ability.use_below {
            Some(percent) => self.ratio(Vital::Hp) < percent,
            None => health.base - health.current >= healing.lesser(health.base / 2.0),
        };
        let lacks = |boon| !self.boons.held.iter().any(|held| held.charm.is_like(boon));
        let wants_boons = user.is_in_combat() && effect.charms.iter().any(lacks);
        healing > 0.0 && is_hurt || wants_boons && (is_hurt || ability.use_below.is_none())
    }
}

impl<S: Sink> World<S> {
    /// Fighters with the same number are allies. 0 is no party.
    pub fn set_party(&mut self, id: FighterId, party: u32) {
        self.state[id].party = party;
    }

    /// A helpful ability lands. It needs no hit roll, and starts no fight.
    pub(super) fn aid(
        &mut self,
        user: FighterId,
        target: FighterId,
        id: AbilityId,
        ability: &Ability,
    ) {
        let targets = match ability.target {
            Target::Party => self.allies(user).map(|it| it.id).collect(),
            _ => vec![target],
        };
        for target in targets {
            let before = self[target].vital(Vital::Hp);
            self.benefit(user, target, &ability.effect);
            let healed = self[target].vital(Vital::Hp) - before;
            self.emit(Event::Aided { user, target, ability: id, healed });
        }
        ability.effect.trains.into_iter().for_each(|skill| self.use_skill(user, skill));
    }
}
