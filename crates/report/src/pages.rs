//! The layout of each kind of answer.

mod apply;
mod balance;
mod best_armies;
mod diff;
mod fight;
mod hit;
mod left_out;
mod matrix;
mod prices;
mod sim;
mod solve;
mod sweep;
mod tactics;
pub(crate) mod test;
mod units;
mod waves;
mod weights;
mod zone;

use std::collections::{BTreeMap, BTreeSet};

use warmath::core::{Clock, Unsimulated};
use warmath::{Answer, Finding};

use crate::Page;
use crate::wording::{counted, listed};

impl Page {
    pub fn of(answer: &Answer) -> Self {
        let of_units: Vec<_>;
        let (mut page, battles, unsimulated): (_, _, &[_]) = match &answer.finding {
            Finding::Sim(odds) => (sim::page(odds), odds.battles, &odds.unsimulated),
            Finding::Fight(told) => (fight::page(told), 1, &told.cast.unsimulated),
            Finding::Hit { hit, unsimulated } => (hit::page(hit), 0, unsimulated),
            Finding::Units { units } => {
                of_units = units.iter().flat_map(|unit| unit.unsimulated.clone()).collect();
                (units::page(units), 0, &of_units)
            }
            Finding::Definitions(it) => (units::definitions(it), 0, &[]),
            Finding::Tactics(it) => (tactics::page(it), it.battles, &it.unsimulated),
            Finding::Matrix(it) => (matrix::page(it), it.battles, &it.unsimulated),
            Finding::Prices(it) => (prices::page(it), it.battles, &it.unsimulated),
            Finding::Balance(it) => (balance::page(it), it.battles, &it.unsimulated),
            Finding::Sweep(it) => (sweep::page(it), it.battles, &it.unsimulated),
            Finding::Solve(it) => (solve::page(it), it.battles, &it.unsimulated),
            Finding::Weights(it) => (weights::page(it), it.battles, &it.unsimulated),
            Finding::Waves(it) => (waves::page(it), it.battles, &it.unsimulated),
            Finding::Diff(it) => (diff::page(it), it.battles, &it.unsimulated),
            Finding::Test(tested) => {
                of_units =
                    tested.tests.iter().flat_map(|it| it.judgement.unsimulated.clone()).collect();
                (test::page(tested), tested.battles, &of_units)
            }
            Finding::Zone(it) => (zone::page(it), it.battles, &it.unsimulated),
            Finding::Apply(applied) => (apply::page(applied), 0, &[]),
            Finding::Check(checked) => {
                let unsimulated = checked.cast.as_ref().map(|cast| &cast.unsimulated[..]);
                (units::checked(checked), 0, unsimulated.unwrap_or_default())
            }
        };
        page.unsimulated = unsimulated_lines(unsimulated);
        let mut basis = vec![format!("{} rules", answer.rules), answer.data.clone()];
        if battles > 0 {
            basis.extend([counted(battles, "battle"), format!("seed {}", answer.seed)]);
        }
        page.basis = basis.join(" · ");
        if let Some(shard) = answer.shard {
            page.verdict =
                format!("In shard {}/{} alone: {}", shard.number, shard.of, page.verdict);
        }
        if answer.interrupted {
            page.verdict = format!("Stopped early. So far: {}", page.verdict);
        }
        page
    }

    fn locked(&mut self, locked: &[Unsimulated]) {
        if !locked.is_empty() {
            let locked = by_unit(locked).join("; ");
            self.note(format!("Not researched, so never used: {locked}. Setting `research` to `abilities` unlocks them."));
        }
    }
}

/// One line for all that a map's triggers touch, and then one for each unit.
pub fn unsimulated_lines(unsimulated: &[Unsimulated]) -> Vec<String> {
    let (triggers, others): (Vec<_>, Vec<_>) =
        unsimulated.iter().cloned().partition(|it| it.is_trigger);
    let scripted: BTreeSet<_> = triggers.iter().map(|it| &it.name).collect();
    let scripted =
        (!scripted.is_empty()).then(|| format!("The map's triggers on {}", listed(scripted, 12)));
    scripted.into_iter().chain(by_unit(&others)).collect()
}

fn by_unit(unsimulated: &[Unsimulated]) -> Vec<String> {
    let mut units = BTreeMap::<_, Vec<_>>::new();
    for Unsimulated { unit, name, .. } in unsimulated {
        let names = units.entry(unit).or_default();
        if !names.contains(&name.as_str()) {
            names.push(name.as_str());
        }
    }
    units.into_iter().map(|(unit, names)| format!("{unit}: {}", names.join(", "))).collect()
}

fn clock_unit(clock: Clock) -> &'static str {
    match clock {
        Clock::Seconds => "seconds",
        Clock::Rounds => "rounds",
    }
}
