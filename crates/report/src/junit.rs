use std::time::Duration;

use maud::{PreEscaped, html};
use warmath::lab::expect::Verdict;
use warmath::{Tested, printable};

use crate::pages::test::explanation;

/// The verdicts as JUnit XML. One that is too close to call is skipped, or fails if `is_strict`.
pub fn junit(tested: &Tested, is_strict: bool) -> String {
    let (failures, skipped) = match is_strict {
        true => (tested.failed + tested.too_close, 0),
        false => (tested.failed, tested.too_close),
    };
    let tests = tested.tests.len();
    let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
    let time = seconds(tested.tests.iter().map(|test| test.time).sum());
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites tests=(tests) failures=(failures) errors="0" time=(time) {
            testsuite name="warmath" tests=(tests) failures=(failures) errors="0" skipped=(skipped) time=(time) {
                @for test in &tested.tests {
                    @let file = printable(test.file.as_deref().unwrap_or("scenario"));
                    @let message = printable(&explanation(&test.judgement));
                    "\n"
                    testcase name=(printable(&test.name)) classname=(file) file=(file) line=[test.line] time=(seconds(test.time)) {
                        @match test.judgement.verdict {
                            Verdict::Passed => system-out { (message) },
                            Verdict::TooClose if !is_strict => skipped message=(message) {},
                            _ => failure message=(message) { (message) },
                        }
                    }
                }
            }
        }
    };
    xml.into_string() + "\n"
}
