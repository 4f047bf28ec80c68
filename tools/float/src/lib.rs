//! The float model: what training and importing make, and what conversion reads.
//!
//! A [`Model`] is a description and a set of named tensors. Its checkpoint is a safetensors file,
//! with the description as JSON in the metadata.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod activation;
mod checkpoint;
pub mod conventions;
mod greedy;
mod inventory;
mod model;
mod morphology;
mod name;
mod orthography;
mod parser;
mod tensor;
mod weights;

pub use crate::activation::{ARC_SCALE, CUBE, EMBEDDING, PACKED, QUERY, RELU, SIGMOID, TANH};
pub use crate::checkpoint::{Checkpoint, Run};
pub use crate::greedy::{Entry, Greedy, Lookup, Slot, Step, usual_ways};
pub use crate::model::{About, Form, Model, Segmenter, Tagger};
pub use crate::morphology::Morphology;
pub use crate::name::{Direction, HasBias, Layer, TensorName};
pub use crate::orthography::Orthography;
pub use crate::parser::{Biaffine, Joint, Parser};
pub use crate::tensor::{Linear, Tensor};
pub use crate::weights::Weights;
