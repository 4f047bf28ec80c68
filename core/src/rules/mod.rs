//! Patterns over trees. The `arclet` crate compiles them, and this floor checks and runs them.

mod automaton;
mod program;
mod search;

pub(crate) use program::Program;
pub use search::MAX_STEPS;
pub(crate) use search::{Found, Search};
