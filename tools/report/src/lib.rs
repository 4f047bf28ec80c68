//! What Arclet's tools say of a model, and of how rules do on examples. The command, the Python package
//! and the workbench all say it through this crate, so they agree.
//!
//! This is a part of the `arclet` command, and has no stable API.

pub mod examples;
mod model;

pub use model::{LENGTHS, Report, features};
