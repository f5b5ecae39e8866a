//! `warmath._native`: what the Python package calls. Plain data crosses as JSON, and arrays as NumPy's.
#![cfg(feature = "module")]

mod answer;
mod batch;
mod battle;
mod cluster;
mod command;
mod outcomes;
mod request;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::answer::{Task, is_file_name, to_html, to_text};
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::battle::Battle;
    #[pymodule_export]
    use crate::cluster::play_shard;
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::request::Error;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const FEATURES: [&str; warmath_rl::FEATURES.len()] = warmath_rl::FEATURES;
    #[pymodule_export]
    const PLAIN_ACTIONS: [&str; warmath_rl::FIRST_ATTACK] = warmath_rl::PLAIN_ACTIONS;
    #[pymodule_export]
    const STATE_FEATURES: [&str; warmath_rl::STATE_FEATURES.len()] = warmath_rl::STATE_FEATURES;
}
