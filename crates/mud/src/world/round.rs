//! Engaging, rounds, swings, strikes and damage (M34 to M59).

use warmath_core::ledger::Ledger;

use super::timers::TimerKind;
use super::{World, formulas};
use crate::book::{HitFigures, SkillId, Word};
use crate::events::{Blow, notes};
use crate::fighter::{Attack, FighterId, Life, SkillGain};
use crate::roll::Rolls;
use crate::{Event, Sink, ThreatRule, Vital};

impl<S: Sink> World<S> {
    /// Starts a fight, without the permission check (M35).
    pub fn engage(&mut self, attacker: FighterId, defender: FighterId) {
        let can_fight = |id| self[id].life == Life::Alive;
        let is_possible = attacker != defender && can_fight(attacker) && can_fight(defender);
        if is_possible && self.add_enemy(attacker, defender) {
            self.add_enemy(defender, attacker);
            self.emit(Event::Engaged { attacker, defender });
        }
    }

    /// False if it is an enemy already.
    fn add_enemy(&mut self, id: FighterId, enemy: FighterId) -> bool {
        let (foe, name) = (self[enemy].as_enemy(), self[enemy].name);
        let (is_remembered, is_later) = (!self.is_outcome_only, self.book.settings.is_later());
        let fighter = &mut self.state[id];
        if !fighter.enemies.enter(foe) {
            return false;
        }
        fighter.cleaned_at = None;
        if is_remembered {
            fighter.seen.enter(foe);
            if !fighter.is_player && !fighter.memory.contains(&name) {
                fighter.memory.push(name);
            }
        }
        let delay = fighter.attack_speed;
        if is_later {
            self.plan_next_round(id)
        } else {
            self.set_round_timer(id, delay)
        }
        true
    }

    /// Unless one is waiting (M39).
    #[inline(always)]
    fn plan_next_round(&mut self, id: FighterId) {
        let fighter = self.state.at_mut(id);
        if fighter.round_timer.is_none() {
            let delay = fighter.attack_speed + fighter.luck.pace.real(1.5);
            self.set_round_timer(id, delay);
        }
    }

    #[inline(always)]
    fn set_round_timer(&mut self, id: FighterId, delay: f64) {
        let timer = self.state.timers.set(self.state.now, delay, TimerKind::Round(id));
        self.state.at_mut(id).round_timer = Some(timer);
    }

    /// Drops enemies that are dead or elsewhere (M37).
    #[inline(always)]
    pub(super) fn clean_up(&mut self, id: FighterId) {
        let now = Some(self.departures);
        if std::mem::replace(&mut self.state.at_mut(id).cleaned_at, now) == now {
            return;
        }
        let fighter = self.at(id);
        if !fighter.enemies.iter().all(|foe| self.is_valid(foe, fighter.room)) {
            self.drop_lost_enemies(id);
        }
    }

    #[cold]
    fn drop_lost_enemies(&mut self, id: FighterId) {
        let mut enemies = std::mem::take(&mut self.state[id].enemies);
        enemies.retain(|foe| self.is_valid(foe, self[id].room));
        self.state[id].enemies = enemies;
        if !self[id].is_in_combat() {
            if self[id].vital(Vital::Hp) > 0.0 {
                self.emit(Event::CombatEnded { fighter: id });
            }
            self.emit(Event::StatusCleared { fighter: id });
        }
    }

    /// One-sided: its enemies carry on (M38).
    pub fn stop_all_attacks(&mut self, id: FighterId) {
        let next_timer = self.timers.next_number();
        let fighter = &mut self.state[id];
        (fighter.round_timer, fighter.first_round_timer) = (None, next_timer);
        fighter.enemies.retain(|_| false);
        self.emit(Event::StatusCleared { fighter: id });
    }

    /// One-sided: the enemy carries on (M38).
    pub fn stop_attack(&mut self, id: FighterId, enemy: FighterId) {
        self.state[id].enemies.retain(|foe| foe.id != enemy);
    }

    /// M41. Inlined into the loop that fires timers, it is slower.
    #[inline(never)]
    pub(super) fn round_due(&mut self, id: FighterId, timer: u64) {
        let fighter = &mut self.state.fighters[id.slot as usize];
        if fighter.id != id || fighter.life != Life::Alive || timer < fighter.first_round_timer {
            return;
        }
        if fighter.round_timer == Some(timer) {
            fighter.round_timer = None;
        }
        if fighter.vital(Vital::Hp) <= 0.0 {
            return self.stop_all_attacks(id);
        }
        self.clean_up(id);
        let Some(target) = self.state.at_mut(id).enemies.find_highest().map(|foe| foe.id) else {
            return;
        };
        if self.at(id).flee_below > 0.0 && self.tries_to_flee(id) {
            self.plan_next_round(id);
            return self.die_if_due(id);
        }

        let attack = self.at(id).gear.main;
        if self.swing_at(id, target, attack) && self.book.settings.off_hand_swing {
            self.extra_swing(id, target);
        }
        self.emit(Event::RoundEnded { fighter: id, target });
        self.plan_next_round(id);
        self.die_if_due(target);
        if self.at(id).has_habits {
            self.use_first_ability(id);
        }
    }

    /// The `off_hand_swing` setting.
    fn extra_swing(&mut self, id: FighterId, target: FighterId) {
        if let Some(attack) = self[id].gear.off_hand
            && self.roll_off_hand(id)
            && self[target].vital(Vital::Hp) > 0.0
        {
            self.swing_at(id, target, attack);
        }
    }

    /// M44. It has its own stream, so leaving it out where it cannot matter changes nothing.
    fn roll_off_hand(&mut self, id: FighterId) -> bool {
        let (book, fighter) = self.state.with_book(id);
        let skill = match book.settings.is_later() {
            true => fighter.skill_level(SkillId::MELEE),
            false => fighter.skill_rating(SkillId::MELEE),
        };
        fighter.luck.flourish.whole(100.0) < 5.0 + skill
    }

    /// Swings `count` times in a row at the enemy with the highest threat (M43 to M45).
    pub fn swing(&mut self, id: FighterId, count: u32) {
        let mut is_off_hand = false;
        for _ in 0..count {
            let (fighter, Some(target)) = (&self[id], self.target_of(id)) else { return };
            let attack = fighter.gear.off_hand.filter(|_| is_off_hand).unwrap_or(fighter.gear.main);
            if !self.swing_at(id, target, attack) {
                return;
            }
            is_off_hand = self.roll_off_hand(id);
            self.die_if_due(target);
        }
    }

    /// False if the attacker is too exhausted.
    #[inline(always)]
    fn swing_at(&mut self, attacker: FighterId, defender: FighterId, attack: Attack) -> bool {
        if self.at(attacker).is_exhausted(&self.book.settings) {
            self.emit(Event::Exhausted { fighter: attacker });
            return false;
        }
        if self.roll_to_hit(attacker, defender, HitFigures::melee(attack.skill)) {
            self.land(attacker, defender, attack);
        } else {
            self.use_skill(defender, SkillId::DODGE);
            self.emit(Event::Missed(Blow { attacker, defender, attack, raw: 0.0 }));
        }
        true
    }

    /// M48.
    pub fn hit_roll(
        &mut self,
        attacker: FighterId,
        defender: FighterId,
        route: HitFigures,
    ) -> bool {
        self.roll_to_hit(self[attacker].id, self[defender].id, route)
    }

    /// The same, for ids that have just been checked.
    #[inline(always)]
    pub(super) fn roll_to_hit(
        &mut self,
        attacker: FighterId,
        defender: FighterId,
        route: HitFigures,
    ) -> bool {
        let (state, ledger) = (&mut self.state, &mut notes(&mut self.sink));
        let chance = formulas::hit_chance(
            &state.book,
            state.at(attacker),
            state.at(defender),
            route,
            ledger,
        );
        let roll = state.at_mut(attacker).luck.aim.percent();
        ledger.note(|| "roll, hits if below that".into(), roll);
        self.use_skill(defender, route.avoidance);
        roll < chance
    }

    /// Strikes without a hit roll, if the defender is a valid enemy of the attacker (M50).
    pub fn strike(&mut self, attacker: FighterId, defender: FighterId, attack: Attack) {
        let foe = self[defender].as_enemy();
        if self[attacker].enemies.holds(foe.body) && self.is_valid(&foe, self[attacker].room) {
            self.land(attacker, defender, attack);
            self.die_if_due(defender);
        }
    }

    /// M52.
    #[inline(always)]
    fn land(&mut self, attacker: FighterId, defender: FighterId, attack: Attack) {
        let state = &mut self.state;
        let luck = &state.at(attacker).luck;
        let (mut force, mut flourish) = (luck.force.clone(), luck.flourish.clone());
        let raw = formulas::raw_damage(
            &state.book,
            (state.at(attacker), state.at(defender)),
            attack,
            (&mut force, &mut flourish),
            &mut notes(&mut self.sink),
        );
        let effort = force.real(5.0);
        let luck = &mut state.at_mut(attacker).luck;
        (luck.force, luck.flourish) = (force, flourish);

        self.use_skill(attacker, attack.skill);
        self.emit(Event::Struck(Blow { attacker, defender, attack, raw }));
        self.hurt(attacker, defender, raw, attack.damage_type);
        self.adjust(attacker, Vital::Mp, -effort);
        let (holder, enemy) = match self.book.settings.threat {
            ThreatRule::Received => (defender, attacker),
            ThreatRule::Dealt => (attacker, defender),
        };
        let foe = self.at(enemy).as_enemy();
        self.state.at_mut(holder).enemies.raise(&foe, raw);
        if !self.is_outcome_only {
            self.state.at_mut(holder).seen.credit(foe, raw);
        }
        if let Some(weapon) = attack.weapon {
            self.check_procs(attacker, defender, weapon);
        }
        if !self.book[self.at(attacker).kind].procs.is_empty() {
            self.fire_mob_proc(attacker);
        }
    }

    /// Delivers damage, and returns what is taken, overkill included (M54 to M57).
    pub fn deliver(
        &mut self,
        source: FighterId,
        victim: FighterId,
        amount: f64,
        kind: Word,
    ) -> f64 {
        let (source, victim) = (self[source].id, self[victim].id);
        let taken = if amount >= 0.0 { self.hurt(source, victim, amount, kind) } else { 0.0 };
        self.die_if_due(victim);
        taken
    }

    #[inline(always)]
    pub(super) fn hurt(
        &mut self,
        source: FighterId,
        victim: FighterId,
        amount: f64,
        kind: Word,
    ) -> f64 {
        let (state, ledger) = (&self.state, &mut notes(&mut self.sink));
        let before = state.at(victim).vital(Vital::Hp);
        if before <= 0.0 {
            return 0.0;
        }
        let taken = formulas::taken(
            &state.book,
            (state.at(source), state.at(victim)),
            amount,
            kind,
            ledger,
        );
        let fighter = self.state.at_mut(victim);
        fighter.adjust(Vital::Hp, -taken);
        fighter.last_damaged_by = Some(source);
        let after = fighter.vital(Vital::Hp);
        if after <= 0.0 {
            self.state[victim].killed_by = Some((source, self[source].name));
        }
        self.emit(Event::VitalChanged { fighter: victim, vital: Vital::Hp });
        self.emit(Event::Damaged { source, victim, taken, lost: before - after });
        taken
    }

    #[inline(always)]
    pub(super) fn adjust(&mut self, id: FighterId, vital: Vital, amount: f64) {
        self.state.at_mut(id).adjust(vital, amount);
        self.emit(Event::VitalChanged { fighter: id, vital });
    }

    /// M23.
    #[inline(always)]
    pub fn use_skill(&mut self, id: FighterId, skill: SkillId) {
        let (book, fighter) = self.state.with_book(id);
        match fighter.train(book, skill) {
            Some(SkillGain::Learned) => self.emit(Event::SkillLearned { fighter: id, skill }),
            Some(SkillGain::Rose(skill)) => self.emit(Event::SkillRose { fighter: id, skill }),
            None => {}
        }
    }
}
