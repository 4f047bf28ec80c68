//! The sections that find words, and tag them.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::format::layers::{Dense, Lstm, Matrix, Table};
use crate::format::strings::{Lexicon, Names};
use crate::format::wire::{Reader, Section, Stored, Tag, Trailing, Writer, record};

record! {
    /// The forms that are frequent enough to have embeddings of their own.
    pub struct Vocabulary<'a> {
        /// Their folded hashes.
        pub forms: Lexicon<'a>,
    }
}

impl<'a> Section<'a> for Vocabulary<'a> {
    const TAG: Tag = *b"VOCB";
}

record! {
    /// The classifier of token and sentence boundaries.
    pub struct Segmenter<'a> {
        /// The pairs of character classes that a boundary may part.
        pub splits: Pairs,
        /// Whether a word may hold white space.
        pub spaced_words: bool,
        /// A bit for each feature in use.
        pub features: u32,
        /// The rows that the features share.
        pub hidden: Table<'a>,
        /// A row for each kind of boundary.
        pub output: Matrix<'a>,
        /// The multiword tokens that the classifier cannot split.
        pub expansions: Expansions<'a>,
    }
}

impl<'a> Section<'a> for Segmenter<'a> {
    const TAG: Tag = *b"SEGM";
}

/// A set of ordered pairs of character classes, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub u32);

impl Stored<'_> for Pairs {
    fn read(reader: &mut Reader) -> Option<Self> {
        u32::read(reader).map(Self)
    }

    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
    }
}

record! {
    /// Listed multiword tokens, and their words.
    #[derive(Copy)]
    pub struct Expansions<'a> {
        /// The tokens' folded hashes.
        pub tokens: Lexicon<'a>,
        /// For each token, which of the pieces are its words.
        pub runs: &'a [Run],
        /// The words of all the tokens.
        pub pieces: Names<'a>,
    }
}

/// How many bits count the words of a listed multiword token.
pub const PIECE_BITS: u32 = 4;

/// Some adjacent pieces: the first one's number, above [`PIECE_BITS`] bits that count them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Run(u32);

impl Run {
    /// The run of `count` pieces from `first`.
    pub fn new(first: usize, count: usize) -> Self {
        Self((first << PIECE_BITS | count) as u32)
    }

    /// The pieces' numbers.
    pub fn pieces(self) -> Range<usize> {
        let first = (self.0 >> PIECE_BITS) as usize;
        let count = (self.0 % (1 << PIECE_BITS)) as usize;
        first..first + count
    }
}

record! {
    /// The word embeddings, the tagger, and what makes each word's vector.
    pub struct Tagger<'a> {
        /// The parts of speech.
        pub tags: Names<'a>,
        /// A bit for each feature of a spelling in use.
        pub features: u16,
        /// How many rows those features share.
        pub buckets: u16,
        /// The buckets, a row for padding, a row for unknown words, and then the vocabulary.
        pub embeddings: Table<'a>,
        /// Reads a window of embeddings.
        pub hidden: Dense<'a>,
        /// A row for each tag.
        pub output: Matrix<'a>,
        /// Reads the hidden layer and the middle embedding, and starts the word's vector.
        pub projection: Option<Dense<'a>>,
        /// Reads the projections from the last word to the first, and ends each vector.
        pub lstm: Option<Lstm<'a>>,
    }
}

impl<'a> Section<'a> for Tagger<'a> {
    const TAG: Tag = *b"TAGR";
}

record! {
    /// The tagger's hidden layer again, with the terms of frequent words precomputed. If it has no
    /// `weights`, only its `shortcuts` count.
    pub struct Window<'a> {
        /// For each such word, a hash of the numbers of its embedding's rows.
        pub words: Lexicon<'a>,
        /// For each such word, a row for each place of the window. The bias is the layer's.
        pub table: Table<'a>,
        /// For each place, the data of a matrix that makes its row from any other word's embedding.
        pub weights: &'a [u8],
        /// Those of the words that need not even be spelt.
        pub shortcuts: Trailing<Shortcuts<'a>>,
    }
}

record! {
    /// Precomputed words that have no capitals, and so have the same embedding wherever they stand.
    #[derive(Copy, Default)]
    pub struct Shortcuts<'a> {
        /// For each, a hash of its bytes.
        pub forms: Lexicon<'a>,
        /// For each, its number among the [`Window::words`], if there are any.
        pub numbers: &'a [u16],
        /// For each, its embedding.
        pub embeddings: &'a [u8],
    }
}

impl<'a> Section<'a> for Window<'a> {
    const TAG: Tag = *b"wind";
}

record! {
    /// The spellings of the most frequent words. The converter makes a [`Window`] of them, and a
    /// desktop precomputes for them too. A chip does not read them.
    pub struct Frequent<'a> {
        /// One on each line, the most frequent first.
        pub forms: &'a str,
    }
}

impl<'a> Section<'a> for Frequent<'a> {
    const TAG: Tag = *b"freq";
}
