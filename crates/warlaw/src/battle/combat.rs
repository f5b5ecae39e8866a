//! The combat phase (L41).

use warmath_core::ledger::Ledger;

use super::{Battle, Event, Observer, Phase, Purpose, Ranged, Status};
use crate::Mode;
use crate::attack::{Fighter, Situation, Strike};

impl Battle {
    /// Makes the next attack, ranged ones first, or ends the phase if none is left.
    pub fn fight_next<W: Observer>(&mut self, observer: &mut W) {
        let count = self.units.len();
        while self.cursor < 2 * count {
            let is_ranged = self.cursor < count;
            let unit = self.in_order(if is_ranged { self.cursor } else { self.cursor - count });
            self.cursor += 1;
            let orders = &self.units[unit].round.orders;
            let attack = match is_ranged {
                true => orders.ranged.map(Ranged::attack),
                false => orders.melee.map(|target| (Mode::Melee, target)),
            };
            if let Some((mode, target)) = attack {
                return self.attack(unit, mode, target, observer);
            }
        }
        for unit in 0..count {
            let state = &self.units[unit];
            if state.round.pressure.casualties == 0 || state.status != Status::Present {
                continue;
            }
            let settings = &self.setup.rules.settings;
            self.units[unit].casualty_state =
                settings.casualty_state(state.strength, self.troops(unit).size);
            if self.units[unit].strength == 0 {
                self.leave(unit, Status::Eliminated);
                observer
                    .tell_of(self, unit, "death", W::Notes::default(), || "is eliminated".into());
            }
        }
        self.phase = Phase::Morale;
    }

    /// Takes away the attacks still to come in this phase that a ruling has made impossible.
    pub fn drop_impossible_attacks<W: Observer>(&mut self, observer: &mut W) {
        let count = self.units.len();
        for turn in self.cursor..2 * count {
            let unit = self.in_order(turn % count);
            let mut orders = self.units[unit].round.orders;
            let attack = match turn < count {
                true => orders.ranged.take().map(Ranged::attack),
                false => orders.melee.take().map(|target| (Mode::Melee, target)),
            };
            let Some((mode, target)) = attack else { continue };
            // A spell's use was spent as the orders were revealed.
            let lent = u32::from(mode == Mode::Spell && self.units[unit].spells == 0);
            self.units[unit].spells += lent;
            let problem = match self.units[unit].is_standing() {
                true => self.attack_problem(unit, mode, target),
                false => Some("it is routed or off the map (L37)"),
            };
            self.units[unit].spells -= lent;
            if let Some(why) = problem {
                self.units[unit].round.orders = orders;
                observer.tell_of(self, unit, "ruling", W::Notes::default(), || {
                    format!("loses its {mode} attack: {why}")
                });
            }
        }
    }

    /// The two units of an attack, under their orders, and its situation.
    #[inline]
    pub fn combatants(
        &self,
        unit: usize,
        mode: Mode,
        target: usize,
    ) -> ([Fighter<'_>; 2], Situation) {
        let state = &self.units[unit];
        let fighters =
            [unit, target].map(|unit| self.fighter(unit, self.units[unit].round.orders.posture));
        (
            fighters,
            Situation {
                is_charge: state.round.is_charging,
                ..self.situation(unit, state.hex, mode, target)
            },
        )
    }

    fn attack<W: Observer>(&mut self, unit: usize, mode: Mode, target: usize, observer: &mut W) {
        let ([attacker, defender], situation) = self.combatants(unit, mode, target);
        let (rules, side) = (&self.setup.rules, self.side(unit));
        let (name, target_name) = (|| self.name(unit), || self.name(target));
        let mut stream = self
            .unit_stream(unit, if mode == Mode::Melee { Purpose::Melee } else { Purpose::Ranged });
        let mut notes = W::Notes::default();
        let strike = Strike::new(rules, &attacker, &defender, &situation, &mut notes);
        let mut strength = defender.strength;
        let mut roll = 0;
        while strength > 0 {
            let luck_dice = (0..strike.luck_dice).map(|_| {
                observer.roll(&mut stream, 20, side, || {
                    format!("{mode} luck of {} against {}", name(), target_name())
                })
            });
            let face = luck_dice.max().unwrap_or(1);
            if roll > 0 {
                notes.note(|| "attack total".into(), strike.attack.into());
                notes.note(|| "defense total".into(), strike.defense(roll).into());
            }
            let cell = strike.cell(roll, face, &mut notes);
            let is_saved = cell > 0
                && strike.save.is_some_and(|needs| {
                    let purpose = || format!("magic save of {}, on {needs} or more", target_name());
                    let face = observer.roll(&mut stream, 20, 1 - side, purpose);
                    notes.note(|| format!("save d20, halving on {needs} or more"), face.into());
                    face as i32 >= needs
                });
            let casualties = strike.casualties(cell, is_saved).min(strength);
            strength -= casualties;
            notes.note(|| "casualties".into(), casualties.into());
            let kind = match mode {
                Mode::Spell => "cast",
                _ if casualties == 0 => "miss",
                _ => "hit",
            };
            observer.tell(self, Some(side), kind, std::mem::take(&mut notes), || {
                let verb = match (mode, roll) {
                    (Mode::Melee, 0) => "attacks",
                    (Mode::Melee, _) => "cleaves into",
                    (Mode::Missile, 0) => "shoots at",
                    (Mode::Missile, _) => "shoots again at",
                    (Mode::Spell, _) => "casts at",
                };
                let toll = match casualties {
                    0 => "no casualties".into(),
                    1 => format!("1 casualty, {strength} left"),
                    _ => format!("{casualties} casualties, {strength} left"),
                };
                let text = format!("{} {verb} {}, rolling {face}: {toll}", name(), target_name());
                (
                    text,
                    Event { target: Some(target), casualties: Some(casualties), ..Event::by(unit) },
                )
            });
            if !strike.goes_on(roll, casualties) {
                break;
            }
            roll += 1;
        }

        let (casualties, crossing_morale) =
            (defender.strength - strength, situation.crossings.morale(rules));
        let state = &mut self.units[unit];
        if casualties > 0 {
            state.dealt += casualties;
            state.kills += u32::from(strength == 0);
            state.last_busy = self.round;
        }
        // One that both shoots and fights counts once, with its melee crossings (L42).
        let counts_later = mode != Mode::Melee && state.round.orders.melee == Some(target);
        let state = &mut self.units[target];
        state.strength = strength;
        state.round.pressure.casualties += casualties;
        if !counts_later {
            state.round.pressure = state.round.pressure.with_attacker(crossing_morale);
        }
        if let Some(is_spent) = state.round.guards_spent.get_mut(mode as usize) {
            *is_spent = true;
        }
    }
}
