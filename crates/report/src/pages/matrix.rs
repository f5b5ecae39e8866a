use std::collections::BTreeMap;

use warmath::lab::matrix::{Equal, Flag, Ranking};

use crate::Style::{Percent, Points};
use crate::wording::{counted, listed};
use crate::{Bar, Cell, Chart, Page, Plot, Table};

pub(super) fn page(ranking: &Ranking) -> Page {
    let (terms, price) = match ranking.equal {
        Equal::Gold if ranking.lumber.is_some_and(|rate| rate > 0.0) => {
            (format!("{} gold and lumber", ranking.amount), "Price")
        }
        Equal::Gold => (format!("{} gold", ranking.amount), "Gold"),
        Equal::Food => (format!("{} food", ranking.amount), "Food"),
        Equal::Count => (format!("{0} against {0}", ranking.amount), ""),
    };
    let mut page =
        Page::new(format!("Every unit against every unit, at {terms}"), verdict(ranking, &terms));
    let name = |id: &String| ranking.names[id].as_str();
    let rows = ranking.units.iter().zip(1..).map(|(unit, rank)| {
        [
            (ranking.unplayed == 0).then(|| Cell::count(rank)).into(),
            Cell::text(&unit.name),
            (ranking.equal != Equal::Count).then(|| Cell::given(unit.price)).into(),
            Cell::rate(unit.score),
            Cell::text(match unit.flag {
                Some(Flag::Strong) => "wins most",
                Some(Flag::Weak) => "loses most",
                Some(Flag::Unjudged) => "not all simulated",
                None => "",
            }),
            Cell::text(listed(
                [(unit.inherits_price, "base's price"), (unit.scripted, "triggers")]
                    .iter()
                    .filter(|it| it.0)
                    .map(|it| it.1),
                2,
            )),
            Cell::count(unit.beats.len() as u64),
            Cell::text(listed(unit.countered_by.iter().map(name), 3)),
        ]
    });
    let header = ["Rank", "Unit", price, "Score", "On its own", "Caveat", "Beats", "Countered by"];
    page.table(Table::new("Ranking", header, rows));
    page.note("A unit's score is its mean win rate over its opponents, with a draw as half a win. Each army is of one kind, so this is no verdict on price: healers, auras and counters earn their keep in mixed armies, which `prices` plays.");
    let researched = ranking.sides.values().filter(|side| {
        side.get("upgrades").and_then(|it| it.as_object()).is_some_and(|it| !it.is_empty())
    });
    let researched: Vec<_> = researched.filter_map(|side| side["name"].as_str()).collect();
    if !researched.is_empty() {
        page.note(format!(
            "With their research, which is not paid for: {}.",
            listed(researched, 5)
        ));
    }
    if let Some(level) = ranking.hero_level {
        page.note(format!("Heroes are of level {level}."));
    }
    if ranking.both_ways {
        page.note("The two sides' ground differs, so each pair fought from both, and its figures are the mean.");
    }
    if let Some(rate) = ranking.lumber.filter(|&rate| rate != 1.0) {
        page.note(format!("One lumber counts as {rate} gold."));
    }
    let inheriting: Vec<_> =
        ranking.units.iter().filter(|it| it.inherits_price).map(|it| &it.name).collect();
    if !inheriting.is_empty() && ranking.equal != Equal::Count {
        page.note(format!(
            "These merely keep the price of the unit that they were made from: {}. If a player buys another object to field them, give each a `priced_as`, or set `pricing.same_name` to true.",
            listed(inheriting, 5)
        ));
    }
    super::left_out::tables(&ranking.left_out, &mut page);
    if !ranking.unpriced.is_empty() {
        page.note(format!("Unpriced, so left out: {}.", listed(&ranking.unpriced, 20)));
    }
    if ranking.unmatched > 0 {
        let pairs = counted(ranking.unmatched, "pair");
        page.note(format!("Left out because their prices are too far apart: {pairs}."));
    }
    let rows = ranking.cells.iter().map(|cell| {
        [
            Cell::text(name(&cell.unit)),
            Cell::given(cell.counts[0]),
            Cell::text(name(&cell.against)),
            Cell::given(cell.counts[1]),
            Cell::rate(cell.score),
            Cell::Estimate(cell.margin, Points),
            Cell::count(cell.battles),
        ]
    });
    let header =
        ["Unit", "Count", "Opponent", "Opponent count", "Score", "Lead in health", "Battles"];
    page.details(Table::new("Matchups", header, rows));
    charts(ranking, &mut page);
    page
}

fn verdict(ranking: &Ranking, terms: &str) -> String {
    let (Some(first), Some(last)) = (ranking.units.first(), ranking.units.last()) else {
        return "No matchup was played.".into();
    };
    if ranking.unplayed > 0 {
        let unplayed = counted(ranking.unplayed, "matchup");
        return format!(
            "With {unplayed} still to play, the units cannot be ranked. Only those that have met every opponent are judged."
        );
    }
    let flagged = |flag| {
        ranking.units.iter().filter(move |unit| unit.flag == Some(flag)).map(|unit| &unit.name)
    };
    let findings = [
        ("Winning", listed(flagged(Flag::Strong), 3)),
        ("Losing", listed(flagged(Flag::Weak).rev(), 3)),
    ];
    let findings = findings.iter().filter(|(_, names)| !names.is_empty());
    let findings: Vec<_> =
        findings.map(|(how, names)| format!(" {how} most matchups: {names}.")).collect();
    if !findings.is_empty() {
        return format!("One kind against another, at {terms}.{}", findings.concat());
    }
    let [best, worst] =
        [first, last].map(|unit| format!("{} ({})", unit.name, Percent.write(unit.score.mean)));
    match ranking.units.len() {
        1 => format!("At {terms}, {} scores {}.", first.name, Percent.write_estimate(&first.score)),
        _ if first.score.mean == last.score.mean => {
            format!("At {terms}, every unit scores {}.", Percent.write(first.score.mean))
        }
        _ => format!("At {terms}, {best} scores highest and {worst} lowest."),
    }
}

fn charts(ranking: &Ranking, page: &mut Page) {
    /// Past this, a chart shows only the best and the worst.
    const MOST_SHOWN: usize = 80;
    fn ends<T>(all: &[T]) -> impl Iterator<Item = &T> + Clone {
        let cut = (MOST_SHOWN / 2).min(all.len());
        all[..cut].iter().chain(&all[all.len().saturating_sub(MOST_SHOWN / 2).max(cut)..])
    }
    let (units, opponents) = (ends(&ranking.units), ends(&ranking.opponents));
    let is_cut = ranking.units.len().max(ranking.opponents.len()) > MOST_SHOWN;
    let which = if is_cut { " (the top and bottom of the ranking)" } else { "" };
    let bars = units.clone().map(|unit| {
        let colour = match unit.flag {
            Some(Flag::Strong) => Some(0),
            Some(Flag::Weak) => Some(1),
            _ => None,
        };
        Bar::new(&unit.name, unit.score, colour)
    });
    let plot = Plot::Bars { bars: bars.collect(), mark: Some(0.5) };
    page.chart(Chart::new(format!("Score{which}"), Percent, plot));

    let scores: BTreeMap<_, _> =
        ranking.cells.iter().map(|it| ((&it.unit, &it.against), it.score.mean)).collect();
    let plot = Plot::Heat {
        rows: units.clone().map(|unit| unit.name.clone()).collect(),
        columns: opponents.clone().map(|id| ranking.names[id].clone()).collect(),
        cells: units
            .map(|unit| opponents.clone().map(|id| scores.get(&(&unit.id, id)).copied()).collect())
            .collect(),
        centre: Some(0.5),
    };
    page.chart(Chart::new(format!("Each row's score against each column{which}"), Percent, plot));
}
