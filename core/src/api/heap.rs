//! What the `alloc` feature adds, for biaffine and joint models.

use super::model::Model;
use super::parser::Parser;
use crate::format::memory::Heap;
use crate::format::{ALIGNMENT, Decoder};

impl Model<'_> {
    /// The one block of heap that a sentence needs. Its `length` is in words, but for a joint model
    /// in characters. A greedy model needs none.
    pub fn heap_bytes(&self, length: usize) -> usize {
        let bytes = self.driver.heap_bytes(self.precision(), length);
        bytes
            .checked_next_multiple_of(ALIGNMENT)
            .unwrap_or(usize::MAX)
    }
}

impl<'a> Parser<'a> {
    /// Has the parser use `heap`, and never the global allocator: see [`Model::heap_bytes`].
    pub fn lend_heap(&mut self, heap: &'a mut [u32]) {
        self.heap = Heap::Lent(heap);
    }

    /// Has a biaffine model use this decoder, and not the one that suits its treebank.
    pub fn set_decoder(&mut self, decoder: Decoder) {
        self.search.decoder = Some(decoder);
    }
}
