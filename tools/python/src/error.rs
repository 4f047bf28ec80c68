//! Rust's errors as Python's exceptions.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    arclet,
    Error,
    PyValueError,
    "A model, some rules or a text cannot be used. The message says why, and where."
);

/// With the message that the command would print. A file that the system cannot read is an `OSError`.
pub fn raise(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    match error.root_cause().downcast_ref::<io::Error>() {
        Some(cause) if cause.raw_os_error().is_some() => {
            io::Error::new(cause.kind(), message).into()
        }
        _ => Error::new_err(message),
    }
}
