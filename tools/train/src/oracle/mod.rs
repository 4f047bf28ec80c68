//! Which moves lead to a given tree, or to the best that is still within reach.

mod dynamic;
pub(crate) mod gold;
pub(crate) mod projective;
pub(crate) mod state;
mod swap;
