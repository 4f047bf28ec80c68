//! The three architectures, each a [`Driver`], and the tree that they leave.

mod analysis;
mod driver;
pub(crate) mod greedy;

#[cfg(feature = "alloc")]
pub(crate) mod biaffine;
#[cfg(feature = "alloc")]
pub(crate) mod joint;

#[cfg(not(feature = "alloc"))]
pub(crate) mod absent;
#[cfg(not(feature = "alloc"))]
pub(crate) use {absent as biaffine, absent as joint};

pub(crate) use analysis::Analysis;
pub(crate) use driver::{Driver, Parts, SearchOptions, Work};
