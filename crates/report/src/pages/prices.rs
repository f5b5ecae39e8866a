use warmath::core::ExtraKind;
use warmath::lab::Estimate;
use warmath::lab::prices::{ArmySearch, BestArmy, PriceFlag, Priced, PricedExtra, PricedUnit};

use super::left_out;
use crate::Style::{Percent, Rounded};
use crate::page::listed;
use crate::{Bar, Cell, Chart, Page, Plot, Table};

/// Past this many units, a terminal and a chart show only those that are furthest from their price.
const MOST_SHOWN: usize = 50;

pub(super) fn page(priced: &Priced) -> Page {
    let mut page = Page::new("What each unit is worth in mixed armies", verdict(priced));
    let table = |title, units: Vec<&PricedUnit>| units_table(title, priced, units);
    page.abridged_table(
        table("Prices", extremes(priced)),
        table("Prices", priced.units.iter().collect()),
    );
    notes(priced, &mut page);
    best_armies(priced, &mut page);
    extras(&priced.extras, &mut page);
    left_out::tables(&priced.left_out, &mut page);
    let rows = priced.units.iter().map(|unit| {
        [
            Cell::text(&unit.id),
            Cell::text(&unit.name),
            Cell::given(unit.price),
            Cell::mean(unit.worth),
            Cell::text(flag_words(unit.flag)),
            Cell::text(listed(&unit.counters, 3)),
            Cell::text(listed(&unit.countered_by, 3)),
        ]
    });
    let header = ["id", "Unit", "Price", "Worth", "Verdict", "Does well against", "Countered by"];
    page.details(Table::new("Units and their counters", header, rows));
    page.chart(chart("Worth for its price", priced));
    page
}

/// Those furthest above and below their price.
fn extremes(priced: &Priced) -> Vec<&PricedUnit> {
    let is_shown = |at: usize| at.min(priced.units.len() - 1 - at) < MOST_SHOWN / 2;
    priced.units.iter().enumerate().filter(|(at, _)| is_shown(*at)).map(|it| it.1).collect()
}

pub(super) fn value(unit: &PricedUnit) -> Estimate {
    unit.worth.scaled(1.0 / unit.price)
}

pub(super) fn flag_words(flag: Option<PriceFlag>) -> &'static str {
    match flag {
        Some(PriceFlag::Strong) => "too cheap",
        Some(PriceFlag::Weak) => "too dear",
        Some(PriceFlag::Unjudged) => "not all simulated",
        None => "",
    }
}

fn units_table(title: &str, priced: &Priced, units: Vec<&PricedUnit>) -> Table {
    let has_tiers = priced.tiers.len() > 1;
    let rows = units.into_iter().map(|unit| {
        let is_fair_otherwise = |other: Estimate| {
            let value = other.mean / unit.price;
            unit.other_flag != unit.flag && value.max(1.0 / value) <= 1.0 + priced.tolerance
        };
        let verdict = match (&unit.answer_to, unit.flag, unit.other_worth) {
            (Some(enemy), ..) => format!("a counter to {enemy}"),
            (_, Some(PriceFlag::Strong | PriceFlag::Weak), Some(other))
                if is_fair_otherwise(other) =>
            {
                format!("{} at this skill", flag_words(unit.flag))
            }
            (_, None, _) if unit.is_used() && unit.value() * (1.0 + priced.tolerance) < 1.0 => {
                "but in the best armies".into()
            }
            _ => flag_words(unit.flag).into(),
        };
        [
            Cell::text(&unit.name),
            Cell::text(listed(&unit.factions, 1)),
            unit.tier.filter(|_| has_tiers).map(Cell::given).into(),
            Cell::given(unit.price),
            Cell::mean(unit.worth),
            Cell::given((unit.value() * 100.0).round()),
            Cell::text(verdict),
            unit.other_worth.map(Cell::mean).into(),
            Cell::text(unit.countered_by.first().cloned().unwrap_or_default()),
        ]
    });
    let other = format!("With {}", priced.other_tactics.as_deref().unwrap_or_default());
    Table::new(
        title,
        [
            "Unit",
            "Faction",
            "Tier",
            "Price",
            "Worth",
            "% of price",
            "Verdict",
            &other,
            "Countered by",
        ],
        rows,
    )
}

pub(super) fn chart(title: &str, priced: &Priced) -> Chart {
    let bars = extremes(priced).into_iter().map(|unit| {
        let colour =
            [PriceFlag::Strong, PriceFlag::Weak].iter().position(|&it| Some(it) == unit.flag);
        Bar::new(&unit.name, value(unit), colour)
    });
    let which =
        if priced.units.len() > MOST_SHOWN { " (the top and bottom of the list)" } else { "" };
    Chart::new(
        format!("{title}{which}"),
        Percent,
        Plot::Bars { bars: bars.collect(), mark: Some(1.0) },
    )
}

/// As in "too cheap: Tauren; too dear: Shaman", and empty if nothing is out of line.
pub(super) fn findings(priced: &Priced) -> String {
    let flagged =
        |flag| priced.units.iter().filter(move |it| it.flag == Some(flag)).map(|it| &it.name);
    let must_picks = priced.search.iter().flat_map(|it| &it.must_picks).map(|it| &it.name);
    let findings = [
        ("too cheap", listed(flagged(PriceFlag::Strong), 3)),
        ("too dear", listed(flagged(PriceFlag::Weak).rev(), 3)),
        ("no army can do without", listed(must_picks, 3)),
        ("weak, but not all simulated", listed(flagged(PriceFlag::Unjudged).rev(), 2)),
    ];
    let findings = findings.iter().filter(|(_, names)| !names.is_empty());
    findings.map(|(words, names)| format!("{words}: {names}")).collect::<Vec<_>>().join("; ")
}

fn verdict(priced: &Priced) -> String {
    let (findings, units) = (findings(priced), priced.units.len());
    match findings.is_empty() {
        false => format!("Of {units} units, {findings}."),
        true if priced.error > priced.tolerance => {
            format!(
                "No price is surely wrong, but worths are only known to within {:.0}%.",
                priced.error * 100.0
            )
        }
        true => format!(
            "None of the {units} units is surely more than {:.0}% from its price.",
            priced.tolerance * 100.0
        ),
    }
}

pub(super) fn terms(priced: &Priced) -> String {
    let currency =
        if priced.lumber.is_some_and(|rate| rate > 0.0) { " gold and lumber" } else { "" };
    let tactics =
        Some(&priced.tactics).filter(|it| !it.is_empty()).map(|it| format!(", playing {it}"));
    let rates = [("lumber", priced.lumber.filter(|&it| it != 1.0)), ("food", priced.food)];
    let rates = rates.into_iter().filter_map(|(what, rate)| {
        Some(format!(" One {what} counts as {} gold.", Rounded.write(rate?)))
    });
    format!(
        "Armies cost about {}{currency}{}.{}",
        priced.budget.round(),
        tactics.unwrap_or_default(),
        rates.collect::<String>()
    )
}

fn notes(priced: &Priced, page: &mut Page) {
    let peers = if priced.tiers.len() > 1 { "units of its tier" } else { "units" };
    page.note(format!(
        "A unit's worth is the price at which it is as good a buy as the middling {peers}. {}",
        terms(priced)
    ));
    let tiers = priced.tiers.iter().skip(1).map(|tier| {
        format!("tier {} gives {:.2}", listed(tier.tiers.iter().map(u32::to_string), 9), tier.value)
    });
    if priced.tiers.len() > 1 {
        page.note(format!("Where the first tier gives 1 for its price, {}.", listed(tiers, 9)));
    }
    let moves = |unit: &PricedUnit| {
        let other = unit.other_worth?;
        let shift = other.mean - unit.worth.mean;
        let is_sure = shift.abs() > other.error().hypot(unit.worth.error()).max(unit.price / 10.0);
        is_sure.then(|| (shift / unit.price, unit.name.clone()))
    };
    let mut moves: Vec<_> = priced.units.iter().filter_map(moves).collect();
    moves.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let moves =
        listed(moves.iter().map(|(shift, name)| format!("{name} {:+.0}%", shift * 100.0)), 6);
    match &priced.other_tactics {
        Some(other) if moves.is_empty() => {
            page.note(format!("With {other}, no worth surely moves by a tenth of its price."))
        }
        Some(other) => page
            .note(format!("With {other}, these worths move most, against their price: {moves}.")),
        None => {}
    }
    let inheriting =
        listed(priced.units.iter().filter(|it| it.inherits_price).map(|it| &it.name), 5);
    if !inheriting.is_empty() {
        page.note(format!(
            "These merely keep the price of the unit that they were made from: {inheriting}. If a player buys another object to field them, give each a `priced_as`."
        ));
    }
}

pub(super) fn best_armies(priced: &Priced, page: &mut Page) {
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
        page.note(format!(
            "The best reply found to that mix is {army}, which scores {}.{doubt}",
            Percent.write_estimate(win_rate)
        ));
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
        page.note(format!("Never worth buying: {}.", listed(&search.never_worth_buying, 10)));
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
        Table::new("Factions", ["Faction", "At its best", "Against the mix", "As typed"], rows),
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
    page.chart(Chart::new("Each row's best army against each column's", Percent, plot));
}

fn extras(extras: &[PricedExtra], page: &mut Page) {
    let kinds =
        [(ExtraKind::Item, "Items"), (ExtraKind::Upgrade, "Upgrades"), (ExtraKind::Hero, "Heroes")];
    for (kind, title) in kinds {
        let rows = extras.iter().filter(|it| it.kind == kind).map(|it| {
            [
                Cell::text(&it.name),
                it.level.map(Cell::given).into(),
                it.price.map(Cell::given).into(),
                Cell::mean(it.worth),
                Cell::text(flag_words(it.flag)),
            ]
        });
        page.table(Table::new(
            title,
            [title, "Level", "Price", "Worth", "Beside the others"],
            rows,
        ));
    }
    if !extras.is_empty() {
        page.note("These are worth the gold in soldiers that makes up for them in one battle: an upgrade to an army with its users in it, and an item or a hero to one of half the budget.");
    }
}
