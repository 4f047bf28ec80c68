//! Layers, the loss, gradients and the optimiser. Nothing here knows of words or trees.

mod axes;
pub(crate) mod chance;
pub(crate) mod graph;
pub(crate) mod initialiser;
pub(crate) mod loss;
pub(crate) mod lstm;
pub(crate) mod moments;
pub(crate) mod operations;
pub(crate) mod optimiser;
pub(crate) mod rounding;
