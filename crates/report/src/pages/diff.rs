use warmath::lab::diff::{Difference, Shift, TriedChange};

use crate::Style::{Change, Points};
use crate::wording::{counted, listed};
use crate::{Bar, Cell, Chart, Page, Plot, Style, Table};

pub(super) fn page(difference: &Difference) -> Page {
    const MOST_SHOWN: usize = 30;
    let Difference { changes, outcomes, .. } = difference;
    let moved: Vec<_> = outcomes.iter().filter(|shift| shift.moved).collect();
    let changed = match changes.len() {
        0 => "No value differs".into(),
        count => format!("{} changed", counted(count, "value")),
    };
    let idle: Vec<_> = changes.iter().filter(|it| it.exercised == Some(false)).collect();
    let verdict = match moved.first() {
        None if difference.unplayed > 0 => {
            let (played, fights) =
                (difference.fights - difference.unplayed, counted(difference.fights, "fight"));
            format!(
                "{changed}. Only {played} of {fights} to compare were played, too few to say whether an outcome moved."
            )
        }
        None if !changes.is_empty() && idle.len() == changes.len() => {
            format!(
                "{changed}, but no fight exercised {}, so the effect is not known.",
                if idle.len() == 1 { "it" } else { "them" }
            )
        }
        None if outcomes.is_empty() => {
            format!("{changed}, and every fight is the same in both versions.")
        }
        None => format!("{changed}, and no outcome moved by more than noise."),
        Some(first) => {
            let [before, after] = [first.before, first.after]
                .map(|it| Style::of(first.measured.is_rate).write(it.mean));
            let share = format!("{} of {}", moved.len(), counted(outcomes.len(), "outcome"));
            format!("{changed}, and {share} moved. {} went from {before} to {after}.", name(first))
        }
    };
    let mut page = Page::new("Two versions compared", verdict);
    let rows = changes.iter().map(|TriedChange { change, exercised }| {
        let exercised = exercised.map(|it| Cell::text(if it { "yes" } else { "no" })).into();
        let values = [&change.before, &change.after].map(Cell::value);
        [Cell::text(&change.label)]
            .into_iter()
            .chain(values)
            .chain([exercised, Cell::text(&change.path)])
    });
    page.long_table(
        Table::new("Changes", ["Value", "Before", "After", "Exercised", "Path"], rows),
        MOST_SHOWN,
    );
    if !idle.is_empty() {
        let labels = listed(idle.iter().map(|it| &it.change.label), 8);
        page.note(format!("No fight exercised {labels}. To judge a value, compare the versions on armies that use it."));
    }

    let row = |shift: &Shift| {
        let style = Style::of(shift.measured.is_rate);
        [
            shift.fight.as_ref().map(Cell::text).into(),
            Cell::text(&shift.measured.label),
            Cell::Estimate(shift.before, style),
            Cell::Estimate(shift.after, style),
            Cell::Estimate(shift.change, if shift.measured.is_rate { Points } else { Change }),
        ]
    };
    let header = ["Fight", "Figure", "Before", "After", "Change"];
    page.long_table(Table::new("Moved", header, moved.iter().map(|shift| row(shift))), MOST_SHOWN);
    if !outcomes.is_empty() {
        let comparisons = counted(outcomes.len(), "comparison");
        page.note(format!("The intervals of the changes allow for {comparisons}. Rates change in percentage points."));
    }
    let all = outcomes
        .iter()
        .map(|it| row(it).into_iter().chain([Cell::text(if it.moved { "yes" } else { "no" })]));
    page.details(Table::new("All outcomes", header.into_iter().chain(["Moved"]), all));

    let rates = outcomes.iter().filter(|shift| shift.measured.is_rate).take(MOST_SHOWN);
    let bar = |it: &Shift| {
        Bar::new(name(it), it.change, it.moved.then_some(usize::from(it.change.mean < 0.0)))
    };
    let bars: Vec<_> = rates.map(bar).collect();
    if !bars.is_empty() {
        page.chart(Chart::new(
            "Change in percentage points",
            Points,
            Plot::Bars { bars, mark: Some(0.0) },
        ));
    }
    page
}

fn name(shift: &Shift) -> String {
    let label = &shift.measured.label;
    shift.fight.as_ref().map_or(label.clone(), |fight| format!("{fight}: {label}"))
}
