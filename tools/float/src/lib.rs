//! The float model: what training and importing make, and what conversion reads.
//!
//! A [`Model`] is a description and a set of named tensors. Its checkpoint is a safetensors file,
//! with the description as JSON in the metadata.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod checkpoint;
mod greedy;
mod parser;
mod tensor;

use arclet_core::internal::segmenter::Pairs;
use arclet_core::internal::{Curve, Function};
use serde::{Deserialize, Serialize};

pub use crate::greedy::{Entry, Greedy, Lookup, Slot};
pub use crate::parser::{Biaffine, Joint, Parser};
pub use crate::tensor::{Linear, Tensor, Weights};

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
pub const PACKED: [(&str, f32); 3] = [
    ("joint.strings.weight", EMBEDDING.limit / 32.0),
    ("tagger.embeddings.weight", EMBEDDING.limit / 32.0),
    ("segmenter.hidden.weight", RELU.limit / 32.0),
];

/// A model in `f32`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Who it is.
    pub about: About,
    /// The forms that have embeddings of their own, in the order of their hashes.
    pub vocabulary: Vec<Form>,
    /// Finds words in raw text.
    pub segmenter: Option<Segmenter>,
    /// Gives words their tags and vectors.
    pub tagger: Option<Tagger>,
    /// Builds the tree.
    pub parser: Parser,
    /// Whether the [`PACKED`] tables were trained to four bits a number.
    pub is_packed: bool,
    /// The numbers.
    #[serde(skip)]
    pub weights: Weights,
}

/// What a blob says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "free text")]
pub struct About {
    pub name: String,
    pub version: String,
    pub licence: String,
}

/// A word of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Form {
    /// Of its folded spelling.
    pub hash: u32,
    /// How often training met it.
    pub count: u32,
}

/// The segmenter, whose tensors start with `segmenter.`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segmenter {
    /// The pairs of character classes that a boundary may part.
    pub splits: Pairs,
    /// Whether a word may hold white space.
    pub spaced_words: bool,
    /// A bit for each of the core's features.
    pub features: u32,
    /// The folded hashes of listed multiword tokens, each with its words.
    pub expansions: Vec<(u32, Vec<String>)>,
}

/// The embeddings and the tagger, whose tensors start with `tagger.`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tagger {
    /// The classes.
    pub tags: Vec<String>,
    /// A bit for each of the core's spelling features.
    pub features: u16,
    /// How many embeddings those share.
    pub buckets: u16,
}

impl Model {
    /// The tags that the model gives.
    pub fn tags(&self) -> &[String] {
        match (&self.parser, &self.tagger) {
            (Parser::Joint(Joint { tags, .. }), _) | (_, Some(Tagger { tags, .. })) => tags,
            _ => &[],
        }
    }

    /// The name of the table whose last rows are the vocabulary's.
    pub fn embeddings(&self) -> &'static str {
        if matches!(self.parser, Parser::Joint(_)) {
            "joint.strings.weight"
        } else {
            "tagger.embeddings.weight"
        }
    }

    /// The hashes of the vocabulary, as the core's lexicon holds them.
    pub fn lexicon(&self) -> Vec<u32> {
        self.vocabulary.iter().map(|form| form.hash).collect()
    }
}
