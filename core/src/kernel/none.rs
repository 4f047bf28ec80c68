//! For a processor that has no back end of its own.

pub use super::portable::{activate, add, add_rows, multiply};

pub const NAME: &str = "portable";
pub const MAX_COLUMNS: usize = usize::MAX;

pub fn is_available() -> bool {
    true
}
