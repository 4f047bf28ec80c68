//! The numbers that a network works on.

use super::arithmetic::Arithmetic;
use crate::format::memory::{Arena, Budget};
use crate::format::{Precision, TILE_COLUMNS};

/// How long each part of a [`Scratch`] must be, in numbers and not bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    widest: usize,
    carried: usize,
    pub window: usize,
    /// For each word.
    pub vector: usize,
}

impl Needs {
    /// Asks for room for the sums or the values of a layer.
    pub fn layer(&mut self, width: usize) {
        self.widest = self.widest.max(width.next_multiple_of(TILE_COLUMNS));
    }

    /// Asks for room for sums that a stage keeps from step to step. Stages take turns with it.
    pub fn carry(&mut self, sums: usize) {
        self.carried = self.carried.max(sums);
    }

    pub fn budget(&self, precision: Precision) -> Budget {
        let sums = self.carried.saturating_add(2 * self.widest);
        let values = self.widest + self.window;
        Budget::fixed(sums.saturating_mul(precision.sum_bytes()))
            .plus(Budget::fixed(values * precision.value_bytes()))
            .plus(Budget::per_word(self.vector * precision.value_bytes()))
    }
}

/// The network's working memory.
pub(crate) struct Scratch<'a, A: Arithmetic> {
    /// A hidden layer, before its activation.
    pub sums: &'a mut [A::Sum],
    /// An output layer, or any second set of sums.
    pub scores: &'a mut [A::Sum],
    /// An LSTM's cells, and later the greedy parser's cache of products.
    pub carried: &'a mut [A::Sum],
    /// A hidden layer, after its activation.
    pub values: &'a mut [A::Value],
    /// The embeddings that the tagger sees.
    pub window: &'a mut [A::Value],
    /// A vector for each word.
    pub vectors: &'a mut [A::Value],
}

impl<'a, A: Arithmetic> Scratch<'a, A> {
    /// The vectors get all that the other parts leave.
    pub fn new(mut arena: Arena<'a>, needs: &Needs) -> Option<Self> {
        Some(Self {
            sums: arena.take(needs.widest)?,
            scores: arena.take(needs.widest)?,
            carried: arena.take(needs.carried)?,
            values: arena.take(needs.widest)?,
            window: arena.take(needs.window)?,
            vectors: arena.take(arena.len() / size_of::<A::Value>())?,
        })
    }
}
