//! The exact odds of a stand-up duel (L45), found by moving probability across both units' states.
//!
//! Strength never rises, so once rage and preparation are spent one pass from the highest states down
//! settles everything. The two attacks of a round are independent, and depend on the attacker only
//! through its casualty and morale states, so they are applied one after the other.

use warmath_core::{Draw, Exact, Problem};

use crate::attack::{Fighter, Situation, Strike};
use crate::morale::{MoraleFactors, after_attacking, check_after};
use crate::odds::Rolled;
use crate::settings::Rules;
use crate::setup::Setup;
use crate::{CasualtyState, Formation, Morale};

const LARGEST_SOLVED: u32 = 200;
const MORALES: usize = Morale::ALL.len();
/// The combinations of casualty state and morale state.
const CONDITIONS: usize = CasualtyState::ALL.len() * MORALES;

const DESTROYED: usize = 0;

/// A round only ever leads to the same index or a lower one.
fn state(strength: u32, morale: Morale) -> usize {
    strength as usize * MORALES + morale as usize
}

fn is_standing(state: usize) -> bool {
    state >= MORALES && state % MORALES != Morale::Routed as usize
}

/// One of the two units, and what the other's attacks do to it in one round.
struct Duelist<'a> {
    rules: &'a Rules,
    /// In each of its states.
    fighters: Vec<Fighter<'a>>,
    /// By the attacker's condition: the chance of each number of casualties, if it were at full strength.
    casualties: [Vec<f64>; CONDITIONS],
    /// By its state, then casualties: the results of its morale roll. Filled as needed.
    morale: Vec<Vec<[(Morale, f64); 3]>>,
    pressure: MoraleFactors,
    /// Against an enemy in retreat formation: itself in a round that destroys that enemy, and so does not
    /// count it as withdrawing (L42).
    alone: Option<Box<Self>>,
}

impl<'a> Duelist<'a> {
    fn new(setup: &'a Setup, side: usize, round: u32) -> Self {
        let mut duelist = Self::without_morale_odds(setup, side, round);
        if setup.troops[setup.musters[1 - side].group].unit.formation == Formation::Retreat {
            duelist.pressure.withdrawing = 1;
            duelist.alone = Some(Box::new(Self::without_morale_odds(setup, side, round)));
        }
        duelist
    }

    fn without_morale_odds(setup: &'a Setup, side: usize, round: u32) -> Self {
        let (rules, troops) = (&setup.rules, &setup.troops[setup.musters[side].group]);
        let mut unit = Fighter::new(troops, rules);
        unit.posture.raging = round < troops.rages;
        let fighters: Vec<_> = (0..=unit.strength)
            .map(|strength| unit.with_strength(strength, rules))
            .flat_map(|unit| Morale::ALL.iter().map(move |&morale| Fighter { morale, ..unit }))
            .collect();
        let morale = vec![Vec::new(); fighters.len()];
        let pressure = MoraleFactors::default().with_attacker(0);
        Self { rules, fighters, casualties: Default::default(), morale, pressure, alone: None }
    }

    fn condition(&self, state: usize) -> usize {
        self.fighters[state].casualty_state as usize * MORALES + state % MORALES
    }

    /// Lists the states that `attacker`, in its `condition`, leaves this unit in, with their chances.
    fn list_results(
        &mut self,
        from: usize,
        (attacker, condition): (&Fighter, usize),
        situation: &Situation,
        results: &mut Vec<(usize, f64)>,
    ) {
        let (rules, unit) = (self.rules, &self.fighters[from]);
        let casualties = &mut self.casualties[condition];
        if casualties.is_empty() {
            let strike = Strike::new(rules, attacker, unit, situation, &mut ());
            *casualties = strike.totals(unit.troops.starting_strength, &Rolled::default());
            while casualties.pop_if(|chance| *chance == 0.0).is_some() {}
        }
        let (survived, fatal) = casualties.split_at(casualties.len().min(unit.strength as usize));
        let (checks, pressure) = (&mut self.morale[from], self.pressure);
        checks.extend((checks.len() as u32..survived.len() as u32).map(|lost| match lost {
            0 => [1.0, 0.0, 0.0].map(|chance| (unit.morale, chance)),
            _ => check_after(rules, unit, pressure, lost, &mut ()).odds(),
        }));
        results.clear();
        for ((lost, &chance), check) in (0..).zip(survived).zip(checks) {
            for (morale, share) in *check {
                if chance * share > 0.0 {
                    results.push((
                        state(unit.strength - lost, after_attacking(morale)),
                        chance * share,
                    ));
                }
            }
        }
        if !fatal.is_empty() {
            results.push((DESTROYED, fatal.iter().sum()));
        }
    }

    /// What to add to the chances of its `results`, in the part of the round that destroys the attacker.
    fn corrections(
        &mut self,
        from: usize,
        attacker: (&Fighter, usize),
        situation: &Situation,
        results: &[(usize, f64)],
        attackers_results: &[(usize, f64)],
    ) -> Vec<(usize, f64)> {
        let mut changes = Vec::new();
        if let (Some(alone), Some(&(DESTROYED, fatal))) =
            (&mut self.alone, attackers_results.last())
        {
            alone.list_results(from, attacker, situation, &mut changes);
            changes.extend(results.iter().map(|&(to, chance)| (to, -chance)));
            changes.iter_mut().for_each(|(_, chance)| *chance *= fatal);
        }
        changes
    }
}

/// The chance of being in each pair of states: a row for each of the first unit's.
struct Grid {
    chances: Vec<f64>,
    columns: usize,
    rounds_played: f64,
    /// The chance of the positions that can never change.
    frozen: f64,
}

impl Grid {
    /// Plays one round or, if `to_the_end`, repeats that same round until every duel is over.
    ///
    /// A single round goes up through the states, so that nothing moves twice. Going down, whatever
    /// moves is met again.
    fn play(
        &mut self,
        [mut first, mut second]: [Duelist; 2],
        situation: &Situation,
        to_the_end: bool,
    ) {
        let columns = self.columns;
        let in_order = |count: usize| {
            (0..count)
                .map(move |index| if to_the_end { count - 1 - index } else { index })
                .filter(|&state| is_standing(state))
        };
        // Within one row, by the second unit's condition: where its states went, and the first unit's fate.
        let mut moved = vec![0.0; CONDITIONS * columns];
        let mut fates: [Vec<(usize, f64)>; CONDITIONS] = Default::default();
        // By the first unit's condition, then the second's state.
        let mut blows = vec![Vec::new(); CONDITIONS * columns];
        let mut amendments = Vec::new();
        for row in in_order(first.fighters.len()) {
            let (lower_rows, rest) = self.chances.split_at_mut(row * columns);
            let row_condition = first.condition(row);
            for column in in_order(columns) {
                let mut visits = std::mem::take(&mut rest[column]);
                if visits == 0.0 {
                    continue;
                }
                let condition = second.condition(column);
                let fate = &mut fates[condition];
                if fate.is_empty() {
                    first.list_results(row, (&second.fighters[column], condition), situation, fate);
                }
                let blow = &mut blows[row_condition * columns + column];
                if blow.is_empty() {
                    second.list_results(
                        column,
                        (&first.fighters[row], row_condition),
                        situation,
                        blow,
                    );
                }
                let stays = |results: &[(usize, f64)], from| match results[0] {
                    (to, chance) if to == from => chance,
                    _ => 0.0,
                };
                let (row_stays, column_stays) = (stays(fate, row), stays(blow, column));
                if to_the_end && row_stays > 0.0 && column_stays > 0.0 {
                    if fate.len() + blow.len() == 2 {
                        self.frozen += visits;
                    } else {
                        visits /= 1.0 - row_stays * column_stays;
                    }
                }
                self.rounds_played += visits;
                if first.alone.is_some() || second.alone.is_some() {
                    let attackers = [
                        (&{ second.fighters[column] }, condition),
                        (&{ first.fighters[row] }, row_condition),
                    ];
                    let rows = first.corrections(row, attackers[0], situation, fate, blow);
                    amendments.extend(
                        rows.into_iter().map(|(to, chance)| (to * columns, visits * chance)),
                    );
                    let columns = second.corrections(column, attackers[1], situation, blow, fate);
                    amendments
                        .extend(columns.into_iter().map(|(to, chance)| (to, visits * chance)));
                }
                let moved = &mut moved[condition * columns..][..columns];
                for &(to, chance) in blow.iter() {
                    moved[to] += visits * chance;
                    rest[to] += visits * chance * row_stays;
                }
                // The returns to this position are already counted among its visits.
                if to_the_end && fate.len() + blow.len() > 2 {
                    rest[column] = 0.0;
                }
            }
            for (fate, moved) in fates.iter_mut().zip(moved.chunks_mut(columns)) {
                let Some(last) = moved.iter().rposition(|&chance| chance > 0.0) else {
                    fate.clear();
                    continue;
                };
                for (to, chance) in fate.drain(..).filter(|&(to, _)| to != row) {
                    for (cell, moved) in lower_rows[to * columns..].iter_mut().zip(&moved[..=last])
                    {
                        *cell += chance * moved;
                    }
                }
                moved.fill(0.0);
            }
        }
        for (index, change) in amendments {
            self.chances[index] += change;
        }
    }
}

pub fn solve(setup: &Setup) -> Result<Exact, Problem> {
    if !setup.is_duel {
        return Err(Problem::new("only a stand-up duel can be solved exactly (L45)").help(
            "give each side one unit and set `duel = true` in [field], or leave out `--exact`",
        ));
    }
    let groups = [0, 1].map(|side| setup.musters[side].group);
    let troops = groups.map(|group| &setup.troops[group]);
    let strengths = troops.map(|troops| troops.starting_strength);
    if strengths.iter().any(|&strength| strength > LARGEST_SOLVED) {
        return Err(Problem::new(format!(
            "a strength above {LARGEST_SOLVED} is too much to solve"
        ))
        .help("leave out `--exact` to sample duels"));
    }
    let [rows, columns] = strengths.map(|strength| (strength as usize + 1) * MORALES);
    let [row, column] =
        troops.map(|troops| state(troops.starting_strength, troops.unit.morale_state));
    let mut grid =
        Grid { chances: vec![0.0; rows * columns], columns, rounds_played: 0.0, frozen: 0.0 };
    grid.chances[row * columns + column] = 1.0;

    let situation = Situation { poor_visibility: setup.poor_visibility, ..Situation::FRONTAL };
    let unsettled = setup.unsettled_duel_rounds();
    for round in 0..=unsettled {
        grid.play(
            [0, 1].map(|side| Duelist::new(setup, side, round)),
            &situation,
            round == unsettled,
        );
    }

    let by_group = vec![0.0; setup.troops.len()];
    let mut exact = Exact {
        win_rates: vec![0.0; 2],
        draws: vec![(Draw::AllFell, 0.0), (Draw::CannotHurt, grid.frozen)],
        mean_duration: grid.rounds_played,
        survivors: by_group.clone(),
        health: by_group.clone(),
        damage_dealt: by_group,
    };
    for (row, chances) in grid.chances.chunks(columns).enumerate() {
        for (column, &chance) in chances.iter().enumerate().filter(|&(_, &chance)| chance > 0.0) {
            let states = [row, column];
            match states.map(is_standing) {
                [true, false] => exact.win_rates[0] += chance,
                [false, true] => exact.win_rates[1] += chance,
                [false, false] => exact.draws[0].1 += chance,
                [true, true] => {}
            }
            for side in 0..2 {
                let strength = (states[side] / MORALES) as f64;
                exact.damage_dealt[groups[1 - side]] +=
                    chance * (f64::from(strengths[side]) - strength);
                if is_standing(states[side]) {
                    exact.survivors[groups[side]] += chance;
                    exact.health[groups[side]] += chance * strength / f64::from(troops[side].size);
                }
            }
        }
    }
    exact.draws.retain(|&(_, chance)| chance > 0.0);
    Ok(exact)
}
