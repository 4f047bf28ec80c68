//! The public types. They are thin, and only this floor knows every architecture.

mod architecture;
#[cfg(feature = "beam")]
mod beam;
#[cfg(feature = "alloc")]
mod heap;
mod job;
mod matches;
mod model;
mod parser;
mod tree;
mod workspace;

pub use architecture::Architecture;
pub use job::Job;
pub use matches::{Match, Matches};
pub use model::Model;
pub use parser::Parser;
pub use tree::{Tree, Word};
pub use workspace::Workspace;
