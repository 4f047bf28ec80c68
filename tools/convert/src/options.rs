//! What a conversion is given, and what it gives.

use arclet::Sentence;
use arclet_core::Precision;
use arclet_core::internal::format::Frame;

/// What to make of a model.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How to store the numbers.
    pub precision: Precision,
    /// The most bytes that the blob may have. What the model leaves of them buys precomputed rows.
    pub flash: Option<usize>,
    /// Sentences like those that the model will meet, with tags if it reads them.
    pub calibration: &'a [Sentence],
    /// The sections of compiled rules that the blob is to carry.
    pub rules: &'a [Frame<'a>],
}

impl Options<'_> {
    /// With no budget, no calibration data and no rules.
    pub fn new(precision: Precision) -> Self {
        Self {
            precision,
            flash: None,
            calibration: &[],
            rules: &[],
        }
    }
}

/// A blob, and what went into it.
pub struct Conversion {
    /// The blob, loaded.
    pub model: arclet::Model,
    /// How many rows are precomputed.
    pub rows: usize,
    /// How many could be.
    pub possible_rows: usize,
    /// What share of the parser's multiplications the rows are expected to save.
    pub saving: f32,
    /// How many words have precomputed rows in the tagger.
    pub tagger_words: usize,
    /// How many have only their embeddings precomputed.
    pub embedded_words: usize,
    /// How many rare words had to go.
    pub dropped_words: usize,
    /// How many rows had to go that the model stored because they differ from its products.
    pub dropped_stored_rows: usize,
}
