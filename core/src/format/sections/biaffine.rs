//! The section of a graph-based parser.

use serde::{Deserialize, Serialize};

use crate::format::layers::{BiLstm, Dense, Matrix};
use crate::format::strings::Names;
use crate::format::wire::{Counted, Section, Tag, plain, record};

/// The most layers that the BiLSTM may have.
pub const MAX_LAYERS: usize = 4;

/// How a biaffine model turns its scores into a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Decoder {
    /// Eisner's algorithm: the best tree whose arcs do not cross, in cubic time.
    Eisner,
    /// The Chu-Liu-Edmonds algorithm: the best of all trees, in quadratic time.
    Mst,
}

plain!(Decoder);

record! {
    /// The parser of Dozat and Manning (2017).
    pub struct Biaffine<'a> {
        /// The relations. The root word's comes first.
        pub labels: Names<'a>,
        /// The one that suits the treebank.
        pub decoder: Decoder,
        /// What a step of an arc's score is worth, in 65,536ths of a nat.
        pub arc_unit: u16,
        /// The same for a label's score.
        pub label_unit: u16,
        /// What turns the dot product of a query and a head into an arc's score, in 65,536ths.
        pub arc_multiplier: u16,
        /// The first reads the words' vectors, and each of the others the layer before it.
        pub layers: Counted<BiLstm<'a>, MAX_LAYERS>,
        /// A word as the head of an arc.
        pub arc_head: Dense<'a>,
        /// A word as the dependent of an arc.
        pub arc_dependent: Dense<'a>,
        /// The biaffine matrix and the head bias: what a dependent looks for in a head.
        pub query: Dense<'a>,
        /// A head, as the labeller sees it.
        pub label_head: Dense<'a>,
        /// A dependent, as the labeller sees it.
        pub label_dependent: Dense<'a>,
        /// Reads the dependent, the head, and their outer product. The root's label has no row.
        pub labeller: Matrix<'a>,
    }
}

impl<'a> Section<'a> for Biaffine<'a> {
    const TAG: Tag = *b"BIAF";
}
