//! Checks values, and so also knows the range of each.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Path, Problem, Problems};

/// Gathers problems, so that one run reports them all.
#[derive(Debug, Default)]
pub struct Checker {
    problems: Vec<Problem>,
    /// Kept only for [`Checker::limits_of`].
    limits: Option<Vec<Limit>>,
}

/// The range that a check allows a number.
#[derive(Debug)]
pub(crate) struct Limit {
    pub path: Path,
    pub range: [f64; 2],
    pub is_whole: bool,
}

/// What [`Checker::within`] can check.
pub trait Number: Copy + PartialOrd + Display {
    const IS_WHOLE: bool;

    fn real(self) -> f64;
}

macro_rules! numbers {
    ($is_whole:literal: $($kind:ty),*) => {$(
        impl Number for $kind {
            const IS_WHOLE: bool = $is_whole;

            fn real(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(true: u8, u16, u32, u64, usize, i8, i16, i32, i64);
numbers!(false: f32, f64);

impl Checker {
    /// Every range that `check` requires, so that none is written a second time for forms and studies.
    pub(crate) fn limits_of(check: impl FnOnce(&mut Self)) -> Vec<Limit> {
        let mut checker = Self { limits: Some(Vec::new()), ..Self::default() };
        check(&mut checker);
        checker.limits.unwrap_or_default()
    }

    pub fn report(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// The value, or `None` after noting its problems.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result
            .map_err(|problems| {
                problems.into().0.into_iter().for_each(|problem| self.report(problem))
            })
            .ok()
    }

    /// Requires the `field` of the table at `table` to lie in `range`.
    pub fn within<T: Number>(
        &mut self,
        table: &Path,
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) {
        if let Some(limits) = &mut self.limits {
            let range = [range.start().real(), range.end().real()];
            limits.push(Limit { path: table.join(field), range, is_whole: T::IS_WHOLE });
        }
        if !range.contains(&value) {
            let help = format!("use a value from {} to {}", range.start(), range.end());
            self.report(
                Problem::new(format!("`{field}` cannot be {value}"))
                    .at(table.join(field))
                    .help(help),
            );
        }
    }

    /// `Ok` if nothing has been reported since the last call.
    pub fn verdict(&mut self) -> Result<(), Problems> {
        match self.problems.is_empty() {
            true => Ok(()),
            false => Err(Problems(std::mem::take(&mut self.problems))),
        }
    }
}
