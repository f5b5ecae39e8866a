//! The same fight under every pairing of tactics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warmath_core::{Model, Path, Problem, Problems, Unsimulated};

use crate::sim::Odds;
use crate::sweep::combinations;
use crate::{Estimate, Lab};

const MOST_PAIRINGS: f64 = 20_000.0;
/// The tactic of this name plays ahead, so one of its pairings would take longer than all the others.
const SEARCH: &str = "search";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Crossed {
    pub sides: Vec<String>,
    pub tactics: Vec<String>,
    /// The tactics that are too slow to be tried with the rest.
    pub left_out: Vec<String>,
    /// The last side's tactics change fastest.
    pub pairings: Vec<Pairing>,
    /// Whether different pairings have different clear winners.
    pub winner_depends: bool,
    /// How many pairings a stop or a shard left unplayed.
    pub unplayed: usize,
    pub battles: u64,
    pub unsimulated: Vec<Unsimulated>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pairing {
    /// One for each side.
    pub tactics: Vec<String>,
    /// One for each side.
    pub win_rates: Vec<Estimate>,
    pub draw_rate: Estimate,
    /// The side that wins most often, if that is clear.
    pub winner: Option<usize>,
    pub battles: u64,
}

pub fn cross(model: &Model, lab: &Lab) -> Result<Crossed, Problems> {
    let cast = model.scenario()?.cast().clone();
    let (left_out, words): (Vec<&str>, Vec<&str>) =
        model.ruleset().tactics().iter().partition(|&&word| word == SEARCH);
    if words.len() < 2 {
        return Err(Problem::new("these rules have no choice of tactics").into());
    }
    if (words.len() as f64).powi(cast.sides.len() as i32) > MOST_PAIRINGS {
        return Err(Problem::new(format!(
            "there are more than {MOST_PAIRINGS} pairings of tactics"
        ))
        .into());
    }
    let choices = combinations(cast.sides.iter().map(|_| &words[..]));
    let prepare = |index: usize| {
        let path = |side| Path::from("sides").join(side).join("tactics");
        let changes =
            choices[index].iter().enumerate().map(|(side, &word)| (path(side), word.into()));
        model.with(changes)?.scenario()
    };
    let owned = |words: &[&str]| words.iter().copied().map(String::from).collect();
    let (goal, mut pairings) = (lab.goal(2.0), Vec::new());
    lab.survey(
        choices.len(),
        prepare,
        |it| goal.next_for_endings(&it.tally),
        |index, trial| {
            let odds = Odds::of(trial);
            let rates =
                odds.sides.iter().map(|it| Estimate { mean: it.win_rate, interval: it.interval });
            pairings.push(Pairing {
                tactics: owned(&choices[index]),
                win_rates: rates.collect(),
                draw_rate: Estimate { mean: odds.draw_rate, interval: odds.draw_interval },
                winner: odds.favourite(),
                battles: odds.battles,
            });
        },
    )?;
    let winners = || pairings.iter().filter_map(|pairing| pairing.winner);
    Ok(Crossed {
        sides: cast.sides.into_iter().map(|side| side.name).collect(),
        tactics: owned(&words),
        left_out: owned(&left_out),
        winner_depends: winners().min() != winners().max(),
        unplayed: choices.len() - pairings.len(),
        battles: pairings.iter().map(|pairing| pairing.battles).sum(),
        pairings,
        unsimulated: cast.unsimulated,
    })
}
