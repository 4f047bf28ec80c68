//! The greedy transition-based parser of Chen and Manning (2014).

#[cfg_attr(not(feature = "beam"), path = "no_beam.rs")]
mod beam;
mod classifier;
mod driver;
pub(crate) mod feature;
mod hidden;
#[cfg_attr(not(feature = "lookups"), path = "no_lookup.rs")]
pub(crate) mod lookup;
pub(crate) mod transition;

pub(crate) use driver::{Parser, Progress};
#[cfg(all(feature = "std", kernel = "avx2"))]
pub(crate) use {classifier::Classifier, hidden::Hidden};
