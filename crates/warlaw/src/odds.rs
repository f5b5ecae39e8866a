//! The exact odds of an attack, from the arithmetic that the dice drive.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::Distribution;
use warmath_core::ledger::Ledger;

use crate::Morale;
use crate::attack::{Fighter, Situation, Strike};
use crate::morale::{MoraleFactors, chance_of_at_least, check_after};
use crate::settings::Rules;

/// What one attack may do, with the morale roll that would follow it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Odds {
    /// Over all its rolls.
    pub casualties: Distribution,
    /// The chance that the defender, in good order before, ends disordered.
    pub disorder: f64,
    /// The chance that the defender, unrouted before, ends routed.
    pub rout: f64,
    /// The chance that the defender is destroyed.
    pub elimination: f64,
}

/// The d20s that have already been rolled.
#[derive(Clone, Debug, Default)]
pub struct Rolled {
    /// For the first luck rolls, in order.
    pub luck: Vec<u32>,
    pub save: Option<u32>,
    pub morale: Option<u32>,
}

/// The chance that the highest of so many d20 is `face`.
#[inline]
pub fn chance_of_face(face: u32, dice: u32) -> f64 {
    f64::from(face.pow(dice) - (face - 1).pow(dice)) / f64::from(20u32.pow(dice))
}

impl Strike<'_> {
    /// The casualties that the `roll`th roll can cause, with their chances.
    fn roll_odds(&self, roll: u32, rolled: &Rolled) -> Vec<(u32, f64)> {
        let saves = match (self.save, rolled.save) {
            (None, _) => 0.0,
            (Some(least), None) => chance_of_at_least(least),
            (Some(least), Some(face)) => f64::from(face as i32 >= least),
        };
        let known = rolled.luck.get(roll as usize);
        let mut odds: Vec<(u32, f64)> = Vec::with_capacity(20);
        for face in known.map_or(1..=20, |&face| face..=face) {
            let chance = known.map_or_else(|| chance_of_face(face, self.luck_dice), |_| 1.0);
            let cell = self.cell(roll, face, &mut ());
            for (is_saved, share) in [(false, 1.0 - saves), (true, saves)] {
                let casualties = self.casualties(cell, is_saved);
                match odds.iter_mut().find(|(seen, _)| *seen == casualties) {
                    _ if share == 0.0 => {}
                    Some((_, sum)) => *sum += chance * share,
                    None => odds.push((casualties, chance * share)),
                }
            }
        }
        odds
    }

    /// The chance of each total from 0 to `strength`, over all the rolls of the attack.
    pub fn totals(&self, strength: u32, rolled: &Rolled) -> Vec<f64> {
        let most = strength as usize;
        let mut ended = vec![0.0; most + 1];
        let mut rolling = vec![1.0];
        let mut odds = Vec::new();
        for roll in 0.. {
            // Rolls differ only while the first is guarded or their faces are known.
            if roll as usize <= rolled.luck.len().max(1) {
                odds = self.roll_odds(roll, rolled);
            }
            let mut next = Vec::new();
            for (so_far, reached) in rolling.into_iter().enumerate().filter(|&(_, p)| p > 0.0) {
                for &(casualties, chance) in &odds {
                    let total = most.min(so_far + casualties as usize);
                    if total < most && self.goes_on(roll, casualties) {
                        next.resize(most, 0.0);
                        next[total] += reached * chance;
                    } else {
                        ended[total] += reached * chance;
                    }
                }
            }
            if next.is_empty() {
                break;
            }
            rolling = next;
        }
        ended
    }

    /// Whether any fall of the dice causes a casualty.
    pub fn can_hurt(&self) -> bool {
        self.totals(1, &Rolled::default())[1] > 0.0
    }

    /// Notes the cell of each known roll or, with none, the faces that lead to each cell.
    fn note_cells(&self, rolled: &Rolled, steps: &mut impl Ledger) {
        for (roll, &face) in (0..).zip(&rolled.luck) {
            let cell = self.cell(roll, face, steps);
            if !self.goes_on(roll, self.casualties(cell, false)) {
                break;
            }
        }
        if rolled.luck.is_empty() {
            let faces: [u32; 20] = std::array::from_fn(|index| index as u32 + 1);
            for run in faces.chunk_by(|&a, &b| self.row(self.net(0, a)) == self.row(self.net(0, b)))
            {
                let (first, last) = (run[0], run[run.len() - 1]);
                let label = || {
                    let faces =
                        if first == last { last.to_string() } else { format!("{first}-{last}") };
                    format!("d20 {faces}: {}", self.cell_name(self.net(0, last)))
                };
                steps.note(label, self.cell(0, last, &mut ()).into());
            }
        }
        if let Some(least) = self.save {
            steps.note(|| "a save halves the cell, on a d20 of at least".into(), least.into());
        }
    }
}

impl Odds {
    /// `pressure` is what the defender has been through, counting this attacker but not its casualties.
    pub(crate) fn new(
        rules: &Rules,
        [attacker, defender]: [&Fighter; 2],
        situation: &Situation,
        pressure: MoraleFactors,
        rolled: &Rolled,
        steps: &mut impl Ledger,
    ) -> Self {
        let strike = Strike::new(rules, attacker, defender, situation, steps);
        strike.note_cells(rolled, steps);
        let totals = strike.totals(defender.strength, rolled);
        let casualties: Distribution = (0..).map(f64::from).zip(totals.iter().copied()).collect();
        let elimination = totals[defender.strength as usize];
        let (mut disorder, mut rout) = (0.0, 0.0);
        for (lost, &chance) in (0..defender.strength).zip(&totals) {
            if chance == 0.0 || lost + pressure.casualties == 0 || defender.morale == Morale::Routed
            {
                continue;
            }
            let check = if casualties.min == casualties.max {
                steps.note(|| "casualties".into(), lost.into());
                let check = check_after(rules, defender, pressure, lost, steps);
                steps.note(|| "morale holds on a d20 of at least".into(), check.passes_on.into());
                check
            } else {
                check_after(rules, defender, pressure, lost, &mut ())
            };
            let known = rolled.morale.map(|face| vec![(check.result(face), 1.0)]);
            for (morale, share) in known.unwrap_or_else(|| check.odds().into()) {
                match morale {
                    Morale::Routed => rout += chance * share,
                    Morale::Disordered if morale != defender.morale => disorder += chance * share,
                    _ => {}
                }
            }
        }
        Self { casualties, disorder, rout, elimination }
    }
}
