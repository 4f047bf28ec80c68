//! The activations of native models, and the ranges that follow from them.

use arclet_core::internal::{Curve, Function};

use crate::name::{Layer, TensorName};

/// What follows the sum of a word's embeddings. Every activation of a native model is bounded, in
/// training too, so that fixed point knows its range without calibration.
pub const EMBEDDING: Function = Function {
    curve: Curve::Identity,
    limit: 3.0,
};
/// The activation of the tagger's and the segmenter's hidden layers.
pub const RELU: Function = Function {
    curve: Curve::Relu,
    limit: 5.0,
};
/// The activation of the parser's hidden layer.
pub const CUBE: Function = Function {
    curve: Curve::Cube,
    limit: 2.0,
};
/// The activation of a word's projection, and of an LSTM's cell.
pub const TANH: Function = Function {
    curve: Curve::Tanh,
    limit: f32::MAX,
};
/// The activation of an LSTM's gates.
pub const SIGMOID: Function = Function {
    curve: Curve::Sigmoid,
    limit: f32::MAX,
};

/// What follows the biaffine matrix. Its range is the bound of fixed point.
pub const QUERY: Function = Function {
    curve: Curve::Identity,
    limit: 6.0,
};
/// What the dot product of a query and a head is multiplied by, to give the arc's score.
pub const ARC_SCALE: f32 = 0.125;

/// The tables that may be trained to four bits a number, each with the step between its numbers.
pub const PACKED: [(TensorName, f32); 3] = [
    (Layer::JointStrings.weight(), EMBEDDING.limit / 32.0),
    (Layer::TaggerEmbeddings.weight(), EMBEDDING.limit / 32.0),
    (Layer::SegmenterHidden.weight(), RELU.limit / 32.0),
];
