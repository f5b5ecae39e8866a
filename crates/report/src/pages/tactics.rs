use warmath::lab::tactics::Crossed;

use crate::Style::Percent;
use crate::{Bar, Cell, Chart, Page, Plot, Table};

pub(super) fn page(crossed: &Crossed) -> Page {
    let Crossed { sides, tactics, pairings, .. } = crossed;
    let won_by = |side| pairings.iter().filter(|it| it.winner == Some(side)).count();
    let mut winners = (0..sides.len()).filter(|&side| won_by(side) > 0);
    let verdict = match winners.next() {
        _ if crossed.winner_depends => {
            let shares =
                (0..sides.len()).map(|side| format!("{} won {}", sides[side], won_by(side)));
            let shares = shares.collect::<Vec<_>>().join(", ");
            format!("The winner depends on tactics: of {} pairings, {shares}.", pairings.len())
        }
        _ if crossed.unplayed > 0 => {
            let all = pairings.len() + crossed.unplayed;
            format!("Only {} of the {all} pairings of tactics were played.", pairings.len())
        }
        Some(side) if won_by(side) == pairings.len() => {
            format!("{} won whatever the tactics.", sides[side])
        }
        Some(side) => {
            format!(
                "{} won {} of {} pairings of tactics, and no side clearly won the rest.",
                sides[side],
                won_by(side),
                pairings.len()
            )
        }
        None => "No side is clearly ahead under any tactics.".into(),
    };
    let mut page = Page::new(format!("{} under all tactics", sides.join(" against ")), verdict);
    let header = sides.iter().cloned().chain(sides.iter().map(|side| format!("Won by {side}")));
    let has_draws = pairings.iter().any(|it| it.draw_rate.mean > 0.0);
    let rows = pairings.iter().map(|it| {
        let cells =
            it.tactics.iter().map(Cell::text).chain(it.win_rates.iter().copied().map(Cell::rate));
        cells.chain([
            has_draws.then(|| Cell::rate(it.draw_rate)).into(),
            it.winner.map(|side| Cell::text(&sides[side])).into(),
        ])
    });
    page.long_table(
        Table::new("Pairings", header.chain(["Draws".into(), "Winner".into()]), rows),
        64,
    );
    for tactic in &crossed.left_out {
        page.note(format!("Not tried, because it is slow: {tactic}."));
        page.usage(format!("Play it with --tactics {tactic} and a small -n."));
    }

    let title = format!("{} win rate", sides[0]);
    page.chart(match &sides[..] {
        [first, second] => {
            let rate = |pair: [&String; 2]| {
                pairings.iter().find(|it| it.tactics.iter().eq(pair)).map(|it| it.win_rates[0].mean)
            };
            let cells =
                tactics.iter().map(|a| tactics.iter().map(|b| rate([a, b])).collect()).collect();
            let plot = Plot::Heat {
                rows: tactics.clone(),
                columns: tactics.clone(),
                cells,
                centre: Some(0.5),
            };
            Chart::new(title, Percent, plot).axes(second, first)
        }
        _ => {
            let bars = pairings
                .iter()
                .map(|it| Bar::new(it.tactics.join(", "), it.win_rates[0], it.winner));
            Chart::new(title, Percent, Plot::Bars { bars: bars.collect(), mark: None })
        }
    });
    page
}
