use warmath::FightReport;
use warmath::core::{Clock, Ending};
use warmath::lab::Estimate;

use super::clock_unit;
use crate::Style::{Percent, Rounded};
use crate::{Block, Cell, Chart, Page, Plot, Series, Table};

pub(super) fn page(FightReport { battle, cast, locked, fight }: &FightReport) -> Page {
    let outcome = &fight.outcome;
    let length = format!("{} {}", Rounded.write(outcome.duration), clock_unit(cast.clock));
    let verdict = match outcome.ending {
        Ending::Victory(side) => {
            format!("{} won battle {battle} after {length}.", cast.sides[side].name)
        }
        Ending::Draw(why) => format!("Battle {battle} is drawn after {length}: {}.", why.reason()),
    };
    let mut page = Page::new(format!("Battle {battle}"), &verdict);

    let decimals = if cast.clock == Clock::Seconds { 2 } else { 0 };
    let log = fight.log.iter().flat_map(|line| {
        let steps = line.steps.iter();
        let steps =
            steps.map(|step| format!("{:12}{}: {}", "", step.label, Rounded.write(step.value)));
        [format!("{:8.decimals$}  {}", line.time, line.text)].into_iter().chain(steps)
    });
    page.blocks.push(Block::Listing(log.collect()));
    // A long log scrolls the verdict out of sight.
    page.note(verdict);

    let rows = cast.groups.iter().zip(&outcome.groups).map(|(group, losses)| {
        [
            Cell::text(&cast.sides[group.side].name),
            Cell::text(&group.name),
            Cell::given(group.count),
            Cell::given(losses.survivors),
            Cell::Number(losses.damage_dealt, Rounded),
            Cell::given(losses.kills),
        ]
    });
    let header = ["Side", "Unit", "Count", "Survivors", "Damage dealt", "Kills"];
    page.table(Table::new("Units", header, rows));

    let series = cast.sides.iter().enumerate().map(|(index, side)| {
        let points =
            fight.strength.iter().map(|(time, left)| (*time, Estimate::exactly(left[index])));
        Series { name: side.name.clone(), points: points.collect() }
    });
    let plot = Plot::Lines { series: series.collect(), mark: None };
    let chart = Chart::new("Army strength over time", Percent, plot);
    page.chart(chart.axes(clock_unit(cast.clock), "strength left"));
    page.locked(locked);
    page
}
