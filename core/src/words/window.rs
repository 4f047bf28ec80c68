//! The tagger's hidden layer, for a blob that had flash to spare.
//!
//! That layer is a sum with a term for each place of the window. A frequent word's terms are
//! precomputed, so they cost an addition for each unit. Any other word is multiplied as usual.

use crate::format::{self, Activation, Lexicon, Precision, TILE_COLUMNS, require};
use crate::network::slices::row;
use crate::network::{Arithmetic, Picked, Table};
use crate::text::character::{SEED, mix};

/// How many words the tagger sees on each side.
pub const REACH: usize = 2;
/// How many words the tagger sees.
pub const WINDOW: usize = 2 * REACH + 1;

/// For each place of the window, its word's number among the precomputed ones, or [`RARE`].
pub(crate) type Known = [u32; WINDOW];
/// A word that is not precomputed.
pub(crate) const RARE: u32 = u32::MAX;

/// What stands for a word whose embedding is the sum of these rows.
#[inline(always)]
pub fn window_key(rows: &[u32]) -> u32 {
    rows.iter().fold(SEED, |key, &row| mix(key, row))
}

#[derive(Clone, Copy)]
pub(crate) struct Precomputed<'a> {
    words: Lexicon<'a>,
    table: Table<'a>,
    weights: &'a [u8],
}

impl<'a> Precomputed<'a> {
    /// For embeddings that are `inputs` wide, and a hidden layer of `outputs`.
    pub fn new(
        stored: &format::Window<'a>,
        precision: Precision,
        inputs: usize,
        outputs: usize,
    ) -> Option<Self> {
        let table = Table::new(&stored.table, precision)?;
        let columns = inputs.next_multiple_of(TILE_COLUMNS);
        let matrix = format::Matrix::bytes(precision, outputs, columns)?;
        require(table.packing == 0)?;
        require(table.width == outputs && table.count == WINDOW * stored.words.len())?;
        require(matrix.checked_mul(WINDOW)? == stored.weights.len())?;
        Some(Self {
            words: stored.words,
            table,
            weights: stored.weights,
        })
    }

    /// The number of the word whose embedding is the sum of these rows, or [`RARE`].
    #[inline(always)]
    pub fn find(&self, rows: &[u32]) -> u32 {
        let rank = self.words.find(window_key(rows));
        rank.map_or(RARE, |rank| rank as u32)
    }

    pub fn activation(&self) -> &Activation<'a> {
        &self.table.activation
    }

    /// The layer before its activation, in the front of `sums`. Each embedding of the `window` is
    /// `inputs` wide.
    #[inline(never)]
    pub fn sum<'s, A: Arithmetic>(
        &self,
        known: &Known,
        window: &[A::Value],
        inputs: usize,
        sums: &'s mut [A::Sum],
        spare: &mut [A::Sum],
    ) -> Option<&'s [A::Sum]> {
        let sums = self.table.start::<A>(sums)?;
        let product = spare.get_mut(..sums.len())?;
        let mut rows = Picked::new();
        for (place, &word) in known.iter().enumerate() {
            if word == RARE {
                let weights = row(self.weights, place, self.weights.len() / WINDOW)?;
                // A last tile may reach into the next embedding, where its weights are zero.
                let onward = window.get(place * inputs..)?;
                let embedding = onward.get(..inputs.next_multiple_of(TILE_COLUMNS))?;
                A::multiply(weights, embedding, product)?;
                A::add(product, sums)?;
            } else {
                rows.push(word * WINDOW as u32 + place as u32).ok()?;
            }
        }
        A::add_rows(self.table.rows, &rows, sums)?;
        Some(sums)
    }
}
