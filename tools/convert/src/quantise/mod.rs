//! Layers in a blob's precision.
//!
//! A *unit* is what one step of a fixed-point number is worth. Float blobs have no use for them.

mod layers;
pub(crate) mod matrix;
pub(crate) mod numbers;

pub(crate) use layers::{Quantised, Quantiser};
