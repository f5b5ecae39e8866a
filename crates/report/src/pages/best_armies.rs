//! What the search for the best armies found, for `prices` and `balance`.

use warmath::lab::prices::{ArmySearch, BestArmy, Priced};

use crate::Style::Percent;
use crate::wording::listed;
use crate::{Cell, Chart, Page, Plot, Table};

pub(super) fn tables(priced: &Priced, page: &mut Page) {
    let Some(search) = &priced.search else { return };
    let rows = priced.best_armies.iter().map(|it| {
        let share = Cell::given((it.share * 100.0).round());
        [Cell::text(&it.name), Cell::text(&it.faction), Cell::given(it.price), share, as_typed(it)]
    });
    page.table(Table::new(
        "Best armies",
        ["Best armies", "Faction", "Price", "% played", "As typed"],
        rows,
    ));
    if let Some(reply) = search.factions.first() {
        let BestArmy { name: army, win_rate, .. } = &reply.best;
        let doubt = if search.is_settled {
            ""
        } else {
            " Replies were still gaining when the search ended, so there is more to find."
        };
        // What an army of the mix scores against the mix is only noise about a half.
        page.note(match priced.best_armies.iter().any(|it| it.name == *army) {
            true => format!(
                "The best reply that was found is {army}, which is itself one of these.{doubt}"
            ),
            false => format!(
                "The best reply that was found to these is {army}, which scores {}.{doubt}",
                Percent.write_estimate(win_rate)
            ),
        });
    }
    for pick in &search.must_picks {
        page.note(format!(
            "{} is a must-pick: with a tenth more gold, the best army without it ({}) scores {}.",
            pick.name,
            pick.without.name,
            Percent.write_estimate(&pick.without.win_rate)
        ));
    }
    if !search.never_worth_buying.is_empty() {
        page.note(format!(
            "These are never worth buying: {}.",
            listed(&search.never_worth_buying, 10)
        ));
    }
    factions(search, page);
}

fn as_typed(army: &BestArmy) -> Cell {
    (army.army != army.name).then(|| Cell::text(&army.army)).into()
}

fn factions(search: &ArmySearch, page: &mut Page) {
    if search.factions.len() < 2 {
        return;
    }
    let rows = search.factions.iter().map(|it| {
        [
            Cell::text(&it.best.faction),
            Cell::text(&it.best.name),
            Cell::rate(it.best.win_rate),
            as_typed(&it.best),
        ]
    });
    page.long_table(
        Table::new(
            "Factions",
            ["Faction", "At its best", "Against the best armies", "As typed"],
            rows,
        ),
        10,
    );
    let crossed = || search.factions.iter().filter(|it| !it.against.is_empty());
    let names: Vec<_> = crossed().map(|it| it.best.faction.clone()).collect();
    let rows = crossed().map(|it| {
        let rates = it.against.iter().map(|rate| rate.map(Cell::rate).into());
        [Cell::text(&it.best.faction)].into_iter().chain(rates).collect::<Vec<_>>()
    });
    page.details(Table::new(
        "Faction against faction",
        [vec!["Faction".into()], names.clone()].concat(),
        rows,
    ));
    let cells = crossed().map(|it| it.against.iter().map(|rate| rate.map(|it| it.mean)).collect());
    let plot = Plot::Heat {
        rows: names.clone(),
        columns: names,
        cells: cells.collect(),
        centre: Some(0.5),
    };
    page.chart(Chart::new("How often each row's best army beats each column's", Percent, plot));
}
