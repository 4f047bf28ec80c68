//! A model's description, and its weights.

use arclet_core::internal::segmenter::Pairs;
use serde::{Deserialize, Serialize};

use crate::morphology::Morphology;
use crate::name::{Layer, TensorName};
use crate::orthography::Orthography;
use crate::parser::{Joint, Parser};
use crate::weights::Weights;

/// A model in `f32`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Who it is.
    pub about: About,
    /// The forms that have embeddings of their own, in the order of their hashes.
    pub vocabulary: Vec<Form>,
    /// Finds words in raw text.
    pub segmenter: Option<Segmenter>,
    /// What the segmenter need not guess, and which characters are read as others.
    #[serde(default, skip_serializing_if = "Orthography::is_empty")]
    pub orthography: Orthography,
    /// Gives words their tags and vectors.
    pub tagger: Option<Tagger>,
    /// Builds the tree.
    pub parser: Parser,
    /// Gives words their lemmas and features.
    #[serde(default, skip_serializing_if = "Morphology::is_empty")]
    pub morphology: Morphology,
    /// Whether the [`PACKED`](crate::PACKED) tables were trained to four bits a number.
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

/// The segmenter.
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

/// The embeddings and the tagger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tagger {
    /// The classes.
    pub tags: Vec<String>,
    /// A bit for each of the core's spelling features.
    pub features: u16,
    /// How many embeddings those share.
    pub buckets: u16,
    /// The words that training met most often, in that order. The vocabulary has only their hashes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frequent: Vec<String>,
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
    pub fn embeddings(&self) -> TensorName {
        if matches!(self.parser, Parser::Joint(_)) {
            Layer::JointStrings.weight()
        } else {
            Layer::TaggerEmbeddings.weight()
        }
    }

    /// The hashes of the vocabulary, as the core's lexicon holds them.
    pub fn lexicon(&self) -> Vec<u32> {
        self.vocabulary.iter().map(|form| form.hash).collect()
    }
}
