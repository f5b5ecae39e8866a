//! The morale phase and the end of a round (L42, L43).

use warmath_core::ledger::Ledger;

use super::{Battle, Observer, Phase, Purpose, Status};
use crate::morale::{Check, MoraleFactors, after_attacking, modifier};
use crate::{Formation, Morale};

impl Battle {
    /// What a unit has been through so far this round.
    #[inline]
    pub fn morale_factors(&self, unit: usize) -> MoraleFactors {
        let round = &self.units[unit].round;
        let enemies = round.engaged_by.iter().filter_map(|slot| Some(&self.units[slot.get()?]));
        let withdrawing = enemies.filter(|enemy| {
            enemy.status == Status::Present
                && (enemy.morale == Morale::Routed || enemy.formation == Formation::Retreat)
        });
        MoraleFactors { withdrawing: withdrawing.count() as u32, ..round.pressure }
    }

    /// Rolls morale for every unit that must or may, and looks for a winner.
    pub fn end_round<W: Observer>(&mut self, observer: &mut W) {
        for position in 0..self.units.len() {
            let unit = self.in_order(position);
            self.units[unit].round.next_morale = self.roll_morale(unit, observer);
        }
        for unit in 0..self.units.len() {
            let state = &self.units[unit];
            let morale = state.round.next_morale.unwrap_or(state.morale);
            let attacked = state.round.orders.attacks().next().is_some();
            if state.status == Status::Present {
                self.set_morale(unit, if attacked { after_attacking(morale) } else { morale });
            }
        }
        self.phase = Phase::Initiative;
        if let Some((ending, cause)) = self.verdict() {
            self.phase = Phase::Over(ending);
            self.tell_ending(ending, cause, observer);
        }
    }

    fn set_morale(&mut self, unit: usize, morale: Morale) {
        let was_routed = self.units[unit].morale == Morale::Routed;
        if was_routed == (morale == Morale::Routed) {
            self.units[unit].morale = morale;
            return;
        }
        self.take_off_board(unit);
        self.units[unit].morale = morale;
        if was_routed {
            self.units[unit].formation = Formation::OpenHorde;
        }
        self.put_on_board(unit);
    }

    fn roll_morale<W: Observer>(&self, unit: usize, observer: &mut W) -> Option<Morale> {
        let (rules, state) = (&self.setup.rules, &self.units[unit]);
        let (round, morale) = (&state.round, state.morale);
        let is_hurt = round.pressure.casualties > 0;
        let rolls = match morale {
            _ if state.status != Status::Present => false,
            _ if is_hurt => morale != Morale::Routed,
            Morale::Routed | Morale::Disordered => !self.is_engaged(unit),
            Morale::Normal => {
                let has_rested = !round.has_moved && round.orders.attacks().next().is_none();
                rules.settings.allow_prepared && has_rested && !self.is_engaged(unit)
            }
            Morale::Prepared => false,
        };
        if !rolls {
            return None;
        }
        let mut notes = W::Notes::default();
        let modifier = modifier(
            rules,
            &self.fighter(unit, round.orders.posture),
            self.morale_factors(unit),
            &mut notes,
        );
        let check =
            if is_hurt { Check::to_hold } else { Check::to_recover }(rules, morale, modifier);
        let needs = check.passes_on;
        let face = observer.roll(
            &mut self.unit_stream(unit, Purpose::Morale),
            20,
            self.side(unit),
            || format!("morale of {}, passing on {needs} or more", self.name(unit)),
        );
        notes.note(|| format!("d20, passing on {needs} or more"), face.into());
        let result = check.result(face);
        let (kind, deed) = match (morale, result) {
            (Morale::Routed, Morale::Routed) => ("morale", "fails to rally"),
            (Morale::Routed, _) => ("rally", "rallies, disordered and in open horde"),
            (_, Morale::Routed) => ("rout", "routs"),
            _ if result < morale => ("disorder", "is disordered"),
            _ if is_hurt => ("morale", "holds"),
            (Morale::Disordered, Morale::Disordered) => ("morale", "stays disordered"),
            (Morale::Disordered, _) => ("rally", "regains its order"),
            (_, Morale::Prepared) => ("rally", "is prepared"),
            _ => ("morale", "fails to prepare"),
        };
        observer
            .tell_of(self, unit, kind, notes, || format!("{deed}, rolling {face} against {needs}"));
        Some(result)
    }
}
