//! Abilities, and the effects that they and procs have (M66 to M71).

use std::sync::Arc;

use super::timers::TimerKind;
use super::{CommandProblem, State, World, formulas};
use crate::book::{AbilityId, Effect};
use crate::definition::Target;
use crate::events::notes;
use crate::fighter::{FighterId, Life, WindUp};
use crate::{Event, Sink, Vital};

impl State {
    /// M67.
    pub fn can_use(&self, id: FighterId, ability: AbilityId) -> Result<(), CommandProblem> {
        let fighter = &self[id];
        if fighter.wind_up.is_some() {
            return Err(CommandProblem::Busy);
        }
        if fighter.ready_at(ability) > self.now {
            return Err(CommandProblem::CoolingDown);
        }
        self.can_pay(id, ability)
    }

    pub(crate) fn can_pay(&self, id: FighterId, ability: AbilityId) -> Result<(), CommandProblem> {
        let mut costs = Vital::ALL.into_iter().zip(self.book[ability].cost.each());
        let lacking = costs.find(|&(vital, cost)| cost > 0.0 && self[id].vital(vital) < cost);
        lacking.map_or(Ok(()), |(vital, _)| Err(CommandProblem::TooLow(vital)))
    }
}

impl<S: Sink> World<S> {
    /// M66, M70.
    pub(super) fn resolve(
        &mut self,
        user: FighterId,
        target: FighterId,
        effect: &Effect,
        figure: f64,
        event: impl FnOnce(bool) -> Event,
    ) {
        if let Some(route) = effect.route
            && !self.roll_to_hit(user, target, route)
        {
            self.use_skill(target, route.avoidance);
            return self.emit(event(false));
        }
        let amount = effect
            .is_blow()
            .then(|| formulas::effect_damage(effect, figure, &mut notes(&mut self.sink)));
        self.emit(event(true));
        if let Some(amount) = amount {
            self.hurt(user, target, amount, effect.damage_type);
        }
        if let Some(over_time) = &effect.over_time {
            self.afflict(user, target, over_time, effect.damage_type);
        }
        let second = self.second();
        for &curse in effect.charms.iter().filter(|charm| charm.is_curse) {
            self.state[target].boons.apply(curse, second);
        }
        self.benefit(user, user, effect);
        effect.trains.into_iter().for_each(|skill| self.use_skill(user, skill));
    }

    /// Gives an effect's healing and its boons.
    #[inline(always)]
    pub(super) fn benefit(&mut self, user: FighterId, target: FighterId, effect: &Effect) {
        if effect.heal > 0.0 {
            self.adjust(target, Vital::Hp, effect.heal);
        }
        if let Some(over_time) = &effect.over_time {
            self.linger(user, target, over_time, over_time.heal);
        }
        let second = self.second();
        for &boon in effect.charms.iter().filter(|charm| !charm.is_curse) {
            self.state[target].boons.apply(boon, second);
        }
    }

    /// M67, M68.
    pub(super) fn begin_ability(
        &mut self,
        id: FighterId,
        ability: AbilityId,
        named: Option<FighterId>,
    ) -> Result<(), CommandProblem> {
        self.can_use(id, ability)?;
        let row = &self.book[ability];
        let target = if row.target == Target::Enemy {
            let target = named.or(self.target_of(id)).ok_or(CommandProblem::NoTarget)?;
            self.may_attack(id, target).map(|()| target)?
        } else {
            self.beneficiary(id, row, named)?
        };

        let (cost, wind_up, ready_at) = (row.cost, row.wind_up, self.now + row.cooldown);
        let timer = self.state.timers.set(self.state.now, wind_up, TimerKind::Ability(id));
        let foe = self[target].as_enemy();
        let fighter = &mut self.state[id];
        fighter.wind_up = Some(WindUp { ability, target: foe, timer });
        fighter.cooldowns.retain(|(known, _)| *known != ability);
        fighter.cooldowns.push((ability, ready_at));
        for (vital, cost) in Vital::ALL.into_iter().zip(cost.each()).filter(|(_, cost)| *cost > 0.0)
        {
            self.adjust(id, vital, -cost);
        }
        self.emit(Event::AbilityBegun { user: id, target, ability });
        self.die_if_due(id);
        Ok(())
    }

    /// Begins the first of its kind's abilities that it can use and has occasion for (M127).
    pub(super) fn use_first_ability(&mut self, id: FighterId) {
        let known = self.book[self.at(id).kind].abilities.iter().copied();
        let mut ready = known.filter(|&ability| self.can_use(id, ability).is_ok());
        if let Some((ability, target)) = ready.find_map(|it| Some((it, self.occasion_for(id, it)?)))
        {
            // It is refused only if the target may not be attacked, and then there is nothing to do.
            _ = self.begin_ability(id, ability, Some(target));
        }
    }

    /// M69, M70.
    pub(super) fn ability_due(&mut self, id: FighterId, timer: u64) {
        let wind_up = self.fighter(id).and_then(|fighter| fighter.wind_up);
        let Some(WindUp { ability, target, .. }) = wind_up.filter(|wind_up| wind_up.timer == timer)
        else {
            return;
        };
        if !self.is_valid(&target, self[id].room) || self[id].vital(Vital::Hp) <= 0.0 {
            return self.lose_ability(id);
        }
        let (book, target) = (Arc::clone(&self.book), target.id);
        self.state[id].wind_up = None;
        if book[ability].target != Target::Enemy {
            return self.aid(id, target, ability, &book[ability]);
        }
        let mut dice = self[id].luck.flourish.clone();
        let figure = self[id].natural_roll(&book.settings, &mut dice);
        self.state[id].luck.flourish = dice;
        let event = |hit| Event::AbilityEnded { user: id, target, ability, hit };
        self.resolve(id, target, &book[ability].effect, figure, event);
        self.die_if_due(target);
        if self[target].life == Life::Alive {
            self.engage(target, id);
        }
    }

    pub(super) fn lose_ability(&mut self, id: FighterId) {
        if let Some(WindUp { ability, .. }) = self.state[id].wind_up.take() {
            self.emit(Event::AbilityLost { user: id, ability });
        }
    }
}
