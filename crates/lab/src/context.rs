//! Saying which of a study's fights a problem belongs to.

use warmath_core::{Problem, Problems};

/// A study's sides stand nowhere in the user's document, so a problem with them names the `fight` instead.
pub(crate) fn named_for(fight: &str, mut problems: Problems) -> Problems {
    for problem in &mut problems.0 {
        if problem.path.0.first().is_some_and(|key| key == "sides") {
            problem.path.0.clear();
            problem.message = format!("{fight}: {}", problem.message);
        }
    }
    problems
}

/// The problems of a variant that the user did not write, each after its `context` and with no place.
pub(crate) fn prefixed(context: &str, problems: Problems) -> Problems {
    let explain = |problem: Problem| Problem {
        help: problem.help,
        ..Problem::new(format!("{context}: {}", problem.message))
    };
    Problems(problems.0.into_iter().map(explain).collect())
}
