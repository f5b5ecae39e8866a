use warmath::Tested;
use warmath::lab::expect::{Judgement, Verdict};

use crate::wording::{counted, listed};
use crate::{Bar, Cell, Chart, Page, Plot, Style, Table};

pub(super) fn page(tested: &Tested) -> Page {
    let counts = [(tested.failed, "failed"), (tested.too_close, "too close to call")];
    let others = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!(", {count} {what}"));
    let total = counted(tested.tests.len(), "expectation");
    let mut page = Page::new(
        "Expectations",
        format!("Of {total}, {} passed{}.", tested.passed, others.collect::<String>()),
    );
    let rows = tested.tests.iter().map(|test| {
        let it = &test.judgement;
        [
            Cell::text(word(it.verdict)),
            Cell::text(&test.name),
            (it.measured.label != test.name).then(|| Cell::text(&it.measured.label)).into(),
            it.estimate.map(|found| Cell::Estimate(found, Style::of(it.measured.is_rate))).into(),
            Cell::text(range(it)),
            test.file
                .as_ref()
                .zip(test.line)
                .map(|(file, line)| Cell::text(format!("{file}:{line}")))
                .into(),
        ]
    });
    page.table(Table::new(
        "Tests",
        ["Verdict", "Test", "Figure", "Found", "Expected", "Place"],
        rows,
    ));
    if tested.too_close > 0 {
        page.note("A result too close to call lies within noise of a limit. Widen the range, or lower --error.");
    }
    if !tested.skipped.is_empty() {
        page.note(format!("No expectations were found in {}.", listed(&tested.skipped, 10)));
    }
    let rates =
        tested.tests.iter().filter(|test| test.judgement.measured.is_rate).filter_map(|test| {
            let colour = [Verdict::Passed, Verdict::Failed]
                .iter()
                .position(|it| *it == test.judgement.verdict);
            Some(Bar::new(&test.name, test.judgement.estimate?, colour))
        });
    let bars: Vec<_> = rates.collect();
    if !bars.is_empty() {
        page.chart(Chart::new("Rates found", Style::Percent, Plot::Bars { bars, mark: None }));
    }
    page
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "FAILED",
        Verdict::TooClose => "too close to call",
    }
}

fn range(judgement: &Judgement) -> String {
    let write = |end: f64| Style::of(judgement.measured.is_rate).write(end);
    match (judgement.min.map(write), judgement.max.map(write)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or_default()),
    }
}

pub(crate) fn explanation(judgement: &Judgement) -> String {
    let Judgement { verdict, measured, estimate, battles, .. } = judgement;
    let found = estimate
        .map_or("never defined".into(), |it| Style::of(measured.is_rate).write_estimate(&it));
    let basis = if *battles == 0 {
        "exactly".into()
    } else {
        format!("in {}", counted(*battles, "battle"))
    };
    format!(
        "{}: {} is {found} {basis}; expected {}",
        word(*verdict),
        measured.label,
        range(judgement)
    )
}
