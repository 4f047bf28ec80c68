//! For a processor that has no back end of its own.

pub(crate) use super::portable::{
    activate, add, add_packed_rows, add_rows, multiply, top_two, update_cells,
};

pub const NAME: &str = "portable";
pub const MAX_COLUMNS: usize = usize::MAX;

pub fn is_available() -> bool {
    true
}
