//! How often each skilled player beats the one below it in mixed mirrors, and what `search` costs.
//!
//! The players' constants were chosen on armies with seeds under 1,000, so these are others. A draw is no win.

#[path = "../tests/battles/skill/mirrors.rs"]
mod mirrors;

use std::time::Duration;

use warmath_bench::{is_wanted, print_row, rate};
use warmath_core::{BattleId, Ending};
use warmath_wc3::{Patch, Profile, Stock, Wc3};

const FIRST_SEED: u64 = 1_000_000;

#[derive(Default)]
struct Score {
    wins: u32,
    draws: u32,
    battles: u32,
    seconds: f64,
}

fn main() {
    let name = "skill: micro against attack-move";
    if is_wanted(name) {
        let [micro] = play([["micro", "attack-move"]], 1000);
        print_win_rate(name, &micro, 80.0);
    }
    let name = "skill: search against micro";
    if is_wanted(name) {
        let [search, micro] = play([["search", "micro"], ["micro", "micro"]], 200);
        print_win_rate(name, &search, 70.0);
        let (ratio, each) = (search.seconds / micro.seconds, 1000.0 / f64::from(micro.battles));
        let figure = format!(
            "{ratio:.0}x: {:.0} and {:.1} ms a battle",
            search.seconds * each,
            micro.seconds * each
        );
        print_row(
            "skill: search against micro, cost",
            &figure,
            Some(("300x at most", ratio <= 300.0)),
        );
    }
}

fn print_win_rate(name: &str, score: &Score, target: f64) {
    let [wins, draws] =
        [score.wins, score.draws].map(|it| 100.0 * f64::from(it) / f64::from(score.battles));
    let figure = format!("{wins:.1}% won, {draws:.1}% drawn, of {}", score.battles);
    print_row(name, &figure, Some((&format!("{target}%"), wins >= target)));
}

/// One battle of each army under each pairing. The pairings take turns, so that the machine's load slows them alike.
fn play<const N: usize>(pairings: [[&str; 2]; N], armies: u64) -> [Score; N] {
    let rules = Wc3::new(Stock::builtin(Patch::default()), Profile::Retail);
    let mut scores = pairings.map(|_| Score::default());
    for seed in FIRST_SEED..FIRST_SEED + armies {
        for (tactics, score) in pairings.into_iter().zip(&mut scores) {
            let scenario = rules.scenario(&mirrors::mirror(seed, tactics)).expect("it is valid");
            let battle = || {
                let ending = scenario.battle(BattleId { seed, index: 0 }).finish().ending;
                score.wins += u32::from(ending == Ending::Victory(0));
                score.draws += u32::from(matches!(ending, Ending::Draw(_)));
                score.battles += 1;
                1
            };
            score.seconds += 1.0 / rate(Duration::ZERO, battle);
        }
    }
    scores
}
