//! The public types. They are thin, and only this floor knows every architecture.

#[cfg(feature = "actions")]
mod actions;
mod architecture;
#[cfg(feature = "std")]
mod batch;
#[cfg(feature = "beam")]
mod beam;
#[cfg(feature = "alloc")]
mod heap;
mod job;
mod matches;
mod model;
#[cfg(feature = "actions")]
mod number;
mod parser;
mod tree;
mod workspace;

#[cfg(feature = "actions")]
pub use actions::{Action, Actions, Slot};
pub use architecture::Architecture;
pub use job::Job;
pub use matches::{Match, Matches};
pub use model::Model;
#[cfg(feature = "actions")]
pub use number::Number;
pub use parser::Parser;
pub use tree::{Tree, Word};
pub use workspace::Workspace;
