//! A batch of learning environments, writing straight into NumPy's memory.

use std::any::Any;

use numpy::{
    Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use warmath::Subject;
use warmath::core::Problem;
use warmath_rl::{Arrays, FEATURES, Options, PICTURE_SIZE, Row, STATE_FEATURES, Shape};
use warmath_wc3::RealTime;

use crate::request::{Prepared, prepare, python_error, read};

#[pyclass(module = "warmath._native")]
pub struct Batch {
    batch: warmath_rl::Batch,
    /// The scenario's cast, as JSON.
    #[pyo3(get)]
    cast: String,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, subject: &str, options: &str, opponent: Option<&str>) -> PyResult<Self> {
        py.detach(|| {
            let (mut subject, options): (Subject, Options) = (read(subject)?, read(options)?);
            if let Some(tactics) = opponent {
                let sides = 0..prepare(&subject)?.scenario.cast().sides.len();
                let others: Vec<_> = sides.filter(|&side| !options.learns(side)).collect();
                if others.is_empty() {
                    return Err(python_error(Problem::new(
                        "every side learns, so none is an `opponent`",
                    )));
                }
                let tactics = serde_json::json!(tactics);
                subject
                    .set
                    .extend(others.iter().map(|side| format!("sides.{side}.tactics={tactics}")));
            }
            let Prepared { rules, scenario, warnings } = prepare(&subject)?;
            let cast = serde_json::json!(scenario.cast()).to_string();
            let Some(scenario) = (&*scenario as &dyn Any).downcast_ref::<RealTime>() else {
                let problem = Problem::new(format!("the `{rules}` rules have no environment"));
                return Err(python_error(
                    problem.help("use wc3 or openrealm, or drive a `Battle`"),
                ));
            };
            let batch = warmath_rl::Batch::new(scenario, &options).map_err(python_error)?;
            Ok(Self { batch, cast, warnings })
        })
    }

    /// The rows of an observation, how many come before the enemies', the actions, the first of them that is
    /// a cast, and the rows of a state.
    fn shape(&self) -> (usize, usize, usize, usize, usize) {
        let shape @ Shape { rows, allies, actions, .. } = self.batch.shape();
        (rows, allies, actions, shape.first_cast(), self.batch.state_rows())
    }

    fn spells(&self) -> Vec<Vec<&str>> {
        self.batch.spells()
    }

    fn kinds(&self) -> Vec<&str> {
        self.batch.kinds()
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let shape = [self.batch.shape().battles, self.batch.state_rows(), STATE_FEATURES.len()];
        let rows = self.batch.state().map_err(python_error)?;
        PyArray1::from_vec(py, rows.into_flattened()).reshape(&shape[..])
    }

    /// A step that holds only these battles.
    fn reset_some<'py>(
        &mut self,
        py: Python<'py>,
        numbers: Vec<usize>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        fill(py, Shape { battles: numbers.len(), ..self.batch.shape() }, |arrays| {
            self.batch.reset_some(&numbers, seed, arrays).map(|()| Vec::new())
        })
    }

    /// Each one's side and kind of unit.
    fn agents(&self) -> Vec<(usize, &str)> {
        self.batch.agents().iter().map(|agent| (agent.side, &*agent.unit)).collect()
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyTuple>> {
        fill(py, self.batch.shape(), |arrays| {
            self.batch.reset(seed, arrays);
            Ok(Vec::new())
        })
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let shape = self.batch.shape();
        let (given, wanted) = (actions.shape(), [shape.battles, shape.agents]);
        if given != wanted {
            let message = format!("the actions have shape {given:?}, not {wanted:?}");
            return Err(python_error(
                Problem::new(message).help("give one for each battle and agent"),
            ));
        }
        let actions = actions.as_slice()?;
        fill(py, shape, |arrays| self.batch.step(actions, arrays))
    }

    fn picture<'py>(&self, py: Python<'py>, battle: usize) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let missing = || python_error(Problem::new(format!("there is no battle {battle}")));
        let pixels = self.batch.picture(battle).ok_or_else(missing)?;
        PyArray1::from_vec(py, pixels).reshape(&[PICTURE_SIZE, PICTURE_SIZE, 3][..])
    }
}

/// The fields of Python's `Step`. The arrays are new each time, so that a learner may keep them.
fn fill<'py>(
    py: Python<'py>,
    Shape { battles, agents, rows, actions, .. }: Shape,
    write: impl FnOnce(Arrays) -> Result<Vec<Row>, Problem> + Send,
) -> PyResult<Bound<'py, PyTuple>> {
    let observations = zeros(py, &[battles, agents, rows, FEATURES.len()])?;
    let (masks, rewards) =
        (zeros(py, &[battles, agents, actions])?, zeros(py, &[battles, agents])?);
    let (terminated, truncated) = (zeros(py, &[battles])?, zeros(py, &[battles])?);
    let winners = zeros(py, &[battles])?;
    let last = {
        let (mut a, mut b, mut c) =
            (observations.readwrite(), masks.readwrite(), rewards.readwrite());
        let (mut d, mut e, mut f) =
            (terminated.readwrite(), truncated.readwrite(), winners.readwrite());
        let arrays = Arrays {
            observations: a.as_slice_mut()?.as_chunks_mut().0,
            masks: b.as_slice_mut()?,
            rewards: c.as_slice_mut()?,
            terminated: d.as_slice_mut()?,
            truncated: e.as_slice_mut()?,
            winners: f.as_slice_mut()?,
        };
        py.detach(|| write(arrays)).map_err(python_error)?
    };
    let shape = [last.len() / (agents * rows), agents, rows, FEATURES.len()];
    let last = PyArray1::from_vec(py, last.into_flattened()).reshape(shape)?;
    (observations, masks, rewards, terminated, truncated, winners, last).into_pyobject(py)
}

/// From `numpy.zeros`, which raises `MemoryError` where a Rust allocation would abort.
fn zeros<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(ZEROS.import(py, "numpy", "zeros")?.call1((shape, T::get_dtype(py)))?.cast_into()?)
}
