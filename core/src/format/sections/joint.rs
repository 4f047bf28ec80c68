//! The section of a joint segmenter, tagger and parser.

use crate::format::layers::{BiLstm, Dense, Lstm, Matrix, Table};
use crate::format::strings::Names;
use crate::format::wire::{Section, Tag, record};

record! {
    /// The model of Liu, Liu, Zhang, Xu and Chen.
    pub struct Joint<'a> {
        /// The parts of speech.
        pub tags: Names<'a>,
        /// The relations. The root word's comes first.
        pub labels: Names<'a>,
        /// What a step of a score is worth, in 65,536ths of a nat.
        pub score_unit: u16,
        /// Embeddings for characters, n-grams and words alike.
        pub strings: Table<'a>,
        /// Reads the n-grams that start at each character.
        pub grams: BiLstm<'a>,
        /// Reads the vectors of the characters in focus.
        pub focus: Dense<'a>,
        /// Reads that layer.
        pub context: Dense<'a>,
        /// Sums the stack up.
        pub stack: Option<StackLstm<'a>>,
        /// Reads the context, and the output of the stack's top element.
        pub decision: Dense<'a>,
        /// A row for each move.
        pub moves: Matrix<'a>,
        /// A row for each label of a left arc. The root's label has none.
        pub left_labels: Matrix<'a>,
        /// The same for a right arc.
        pub right_labels: Matrix<'a>,
    }
}

impl<'a> Section<'a> for Joint<'a> {
    const TAG: Tag = *b"JOIN";
}

record! {
    /// Gives each element of the stack an output and a cell, which sum it up with all beneath it.
    pub struct StackLstm<'a> {
        /// An embedding for each tag.
        pub tags: Option<Table<'a>>,
        /// Makes a word's vector from the embeddings of its string and its tag.
        pub word: Dense<'a>,
        /// Reads a word's vector, and goes on from the element beneath.
        pub cell: Lstm<'a>,
        /// Without it, a subtree is pushed as its head word is.
        pub tree: Option<TreeCell<'a>>,
    }
}

record! {
    /// Joins two elements of the stack into one.
    pub struct TreeCell<'a> {
        /// An embedding for each label of a left arc, and then of a right arc.
        pub arcs: Table<'a>,
        /// Reads the arc, the dependent and the element beneath, and goes on from the head.
        pub cell: Lstm<'a>,
        /// The dependent's forget gate, on the same input.
        pub forget: Matrix<'a>,
    }
}
