//! The kinds of parser.

use arclet_core::Decoder;
use arclet_core::internal::Attribute;
use serde::{Deserialize, Serialize};

use crate::greedy::{Greedy, Lookup, Slot};

/// What builds the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is described by its type")]
pub enum Parser {
    Greedy(Greedy),
    Biaffine(Biaffine),
    Joint(Joint),
}

/// A graph-based parser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Biaffine {
    /// The relations. The root word's comes first.
    pub labels: Vec<String>,
    /// The one that suits the treebank.
    pub decoder: Decoder,
    /// How many layers the BiLSTM has.
    pub layers: usize,
}

/// A joint segmenter, tagger and parser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The parts of speech.
    pub tags: Vec<String>,
    /// The relations. The root word's comes first.
    pub labels: Vec<String>,
}

impl Parser {
    /// The relations.
    pub fn labels(&self) -> &[String] {
        match self {
            Self::Greedy(Greedy { labels, .. })
            | Self::Biaffine(Biaffine { labels, .. })
            | Self::Joint(Joint { labels, .. }) => labels,
        }
    }

    /// Whether it reads the vectors that the tagger makes of words.
    pub fn reads_vectors(&self) -> bool {
        match self {
            Self::Greedy(greedy) => greedy
                .slots
                .iter()
                .any(|slot| slot.attribute == Attribute::VECTOR),
            Self::Biaffine(_) => true,
            Self::Joint(_) => false,
        }
    }

    /// The parser, if it is transition-based.
    pub fn greedy(&self) -> Option<&Greedy> {
        if let Self::Greedy(greedy) = self {
            Some(greedy)
        } else {
            None
        }
    }

    /// The same, to be changed.
    pub fn greedy_mut(&mut self) -> Option<&mut Greedy> {
        if let Self::Greedy(greedy) = self {
            Some(greedy)
        } else {
            None
        }
    }

    /// Only a transition-based parser has any.
    pub fn slots(&self) -> &[Slot] {
        self.greedy().map_or(&[], |greedy| &greedy.slots)
    }

    /// Only a transition-based parser has any.
    pub fn lookups(&self) -> &[Lookup] {
        self.greedy().map_or(&[], |greedy| &greedy.lookups)
    }
}
