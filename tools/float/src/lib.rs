//! The float model: what training and importing make, and what conversion reads.
//!
//! A [`Model`] is a description and a set of named tensors. Its checkpoint is a safetensors file,
//! with the description as JSON in the metadata.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod activation;
mod checkpoint;
mod greedy;
mod inventory;
mod model;
mod name;
mod parser;
mod tensor;
mod weights;

pub use crate::activation::{ARC_SCALE, CUBE, EMBEDDING, PACKED, QUERY, RELU, SIGMOID, TANH};
pub use crate::checkpoint::{Checkpoint, Run};
pub use crate::greedy::{Entry, Greedy, Lookup, Slot, Step};
pub use crate::model::{About, Form, Model, Segmenter, Tagger};
pub use crate::name::{Direction, HasBias, Layer, TensorName};
pub use crate::parser::{Biaffine, Joint, Parser};
pub use crate::tensor::{Linear, Tensor};
pub use crate::weights::Weights;
