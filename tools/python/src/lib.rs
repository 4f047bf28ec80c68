//! Arclet as a Python package. It only wraps the crate `arclet`. `arclet/_native.pyi` has the types, and
//! the comments on the wrappers here are Python's docstrings.

mod action;
mod error;
mod model;
mod sentence;
mod spans;
mod word;

/// The compiled part of `arclet`.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::action::{Action, Match, Slot};
    #[pymodule_export]
    use crate::error::Error;
    #[pymodule_export]
    use crate::model::{Model, load};
    #[pymodule_export]
    use crate::sentence::{Sentence, read_conllu, to_conllu};
    #[pymodule_export]
    use crate::word::Word;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `arclet` command, and returns whether it succeeded.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> bool {
        py.detach(|| arclet_cli::main_with(arguments)) == ExitCode::SUCCESS
    }
}
