//! Formulas that name each other, in any order.

use warmath_core::{Checker, Path, Problem, Problems};

use crate::parse::too_deep;
use crate::{DEEPEST, Formula, Meaning, Names, Term};

/// In a run's list of the steps' values, one that has not been worked out.
pub const UNKNOWN: f64 = f64::NAN;

/// A run works each out when it is first needed, and at most once, so its dice are rolled once.
#[derive(Clone, Debug, Default)]
pub struct Steps(pub(crate) Vec<Step>);

#[derive(Clone, Debug)]
pub(crate) struct Step {
    name: String,
    pub formula: Formula,
    /// Missing until it has been surveyed.
    shape: Option<Shape>,
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    depth: usize,
    is_random: bool,
}

impl Steps {
    const MOST: usize = 200;

    /// Compiles each name and text of the table at `path`, and adds them to `names`.
    pub fn compile(
        written: &[(&str, &str)],
        path: &Path,
        names: &mut Names,
    ) -> Result<Self, Problems> {
        if written.len() > Self::MOST {
            let problem = Problem::new(format!("there are more than {} steps", Self::MOST));
            return Err(problem.at(path.clone()).into());
        }
        let mut checker = Checker::default();
        for (index, (name, _)) in written.iter().enumerate() {
            let defined = names.define(name, Meaning::Number(Term::Step(index)));
            checker.keep(
                defined.map_err(|it| Problem { is_unknown_key: true, ..it.at(path.join(name)) }),
            );
        }
        checker.verdict()?;
        let steps = written.iter().filter_map(|&(name, text)| {
            let formula =
                checker.keep(Formula::compile(text, path.join(name), &|it| names.meaning(it)))?;
            Some(Step { name: name.into(), formula, shape: None })
        });
        let mut steps = Self(steps.collect());
        checker.verdict()?;
        for index in 0..steps.len() {
            steps.survey(index, 0, &mut Vec::new())?;
        }
        Ok(steps)
    }

    /// `waiting` are the steps that need this one, through `above` operations.
    fn survey(
        &mut self,
        index: usize,
        above: usize,
        waiting: &mut Vec<usize>,
    ) -> Result<Shape, Problem> {
        let Step { formula, shape, .. } = &self.0[index];
        if let Some(shape) = shape {
            return Ok(*shape);
        }
        let Formula { term, path, .. } = formula.clone();
        if let Some(first) = waiting.iter().position(|&it| it == index) {
            let circle = waiting[first..].iter().chain([&index]).map(|&it| self.name(it));
            let circle = circle.collect::<Vec<_>>().join(" -> ");
            return Err(Problem::new(format!("the steps go in a circle: {circle}")).at(path));
        }
        waiting.push(index);
        let shape = self.shape(&term, above, waiting)?;
        waiting.pop();
        self.0[index].shape = Some(shape);
        Ok(shape)
    }

    fn shape(
        &mut self,
        term: &Term,
        above: usize,
        waiting: &mut Vec<usize>,
    ) -> Result<Shape, Problem> {
        let mut below = Shape { depth: 0, is_random: term.is_roll() };
        if above < DEEPEST {
            if let Term::Step(index) = term {
                below = self.survey(*index, above + 1, waiting)?;
            }
            for part in term.parts() {
                let part = self.shape(part, above + 1, waiting)?;
                below.depth = below.depth.max(part.depth);
                below.is_random |= part.is_random;
            }
        }
        if above + below.depth >= DEEPEST {
            return Err(too_deep().at(self.0[waiting[0]].formula.path.clone()));
        }
        Ok(Shape { depth: below.depth + 1, ..below })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|step| step.name == name)
    }

    pub fn name(&self, index: usize) -> &str {
        &self.0[index].name
    }

    pub fn formula(&self, index: usize) -> &Formula {
        &self.0[index].formula
    }

    /// Whether it, or any step that it names, draws on luck.
    pub fn is_random(&self, index: usize) -> bool {
        self.0[index].shape.is_some_and(|shape| shape.is_random)
    }
}
