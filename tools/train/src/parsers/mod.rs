//! The three architectures. Each has a `create` that gives it random weights, an `extend` that
//! makes room in it for another corpus, and a `Network` whose forward pass adds its loss to a
//! graph.

pub(crate) mod biaffine;
pub(crate) mod greedy;
pub(crate) mod joint;
