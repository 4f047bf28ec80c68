//! The caller's memory, and how a parser divides it.

use core::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::blob::ALIGNMENT;
#[cfg(feature = "beam")]
use crate::greedy::beam::Beam;
use crate::input::Span;
use crate::layer::TILE_COLUMNS;
use crate::node::{NONE, Node, Position};
use crate::precision::{Arithmetic, Precision};

/// The most words in a sentence, however large the workspace.
pub const MAX_WORDS: usize = NONE as usize - 1;

/// `BYTES` of memory, aligned as [`Parser::new`](crate::Parser::new) needs.
#[derive(Clone)]
#[repr(C, align(4))]
pub struct Workspace<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Workspace<BYTES> {
    /// All zeros, so that a `static` one takes no flash.
    pub const fn new() -> Self {
        Self([0; BYTES])
    }
}

impl<const BYTES: usize> Default for Workspace<BYTES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize> Deref for Workspace<BYTES> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<const BYTES: usize> DerefMut for Workspace<BYTES> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// What a model's stages need of the workspace, in numbers and not bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    widest: usize,
    carried: usize,
    pub window: usize,
    pub ways: usize,
    pub selectors: usize,
    pub slots: usize,
    /// For each word.
    pub vector: usize,
    /// For each word.
    pub lookups: usize,
    /// How many hypotheses a beam holds, or 0 for no beam.
    #[cfg(feature = "beam")]
    pub beam: usize,
}

impl Needs {
    /// Room for the sums or the values of a layer.
    pub fn layer(&mut self, width: usize) {
        self.widest = self.widest.max(width.next_multiple_of(TILE_COLUMNS));
    }

    /// Room for sums that a stage keeps from step to step. Stages take turns with it.
    pub fn carry(&mut self, sums: usize) {
        self.carried = self.carried.max(sums);
    }

    #[cfg(feature = "beam")]
    pub fn with_beam(self, width: u8) -> Self {
        Self {
            beam: width.into(),
            ..self
        }
    }

    /// The bytes that a sentence of `words` words needs.
    pub fn total(&self, precision: Precision, words: usize) -> usize {
        let (fixed, per_word) = self.bytes(precision);
        fixed.saturating_add(words.saturating_mul(per_word))
    }

    /// The bytes that every sentence needs, and those that each word adds.
    fn bytes(&self, precision: Precision) -> (usize, usize) {
        let node = size_of::<Node>() + size_of::<Position>() + self.lookups * size_of::<u32>();
        let sums = self
            .carried
            .saturating_add(2 * self.widest)
            .saturating_mul(precision.sum_bytes());
        let values = (self.widest + self.window) * precision.value_bytes();
        let fixed = values
            + (self.ways + self.selectors) * size_of::<Position>()
            + self.slots * size_of::<u32>();
        #[cfg(feature = "beam")]
        let (fixed, node) = (
            fixed + self.beam * Beam::BYTES.0,
            node + self.beam * Beam::BYTES.1,
        );
        let fixed = sums.saturating_add(fixed + node);
        (
            fixed,
            node + size_of::<Span>() + self.vector * precision.value_bytes(),
        )
    }
}

/// The workspace, divided. The parts that hold 32-bit numbers come first, so none needs padding.
pub(crate) struct Memory<'a> {
    pub capacity: usize,
    pub spans: &'a mut [Span],
    pub nodes: &'a mut [Node],
    pub found: &'a mut [u32],
    pub order: &'a mut [Position],
    pub numbers: Numbers<'a>,
    #[cfg(feature = "beam")]
    pub beam: Beam<'a>,
}

/// The part of the workspace whose type depends on the precision.
pub(crate) struct Numbers<'a> {
    needs: Needs,
    bytes: &'a mut [u8],
    rows: &'a mut [u32],
    owners: &'a mut [Position],
    selected: &'a mut [Position],
}

/// The network's working memory.
pub(crate) struct Scratch<'a, A: Arithmetic> {
    pub sums: &'a mut [A::Sum],
    pub scores: &'a mut [A::Sum],
    /// The LSTM's cells, and later the products that the parser keeps.
    pub carried: &'a mut [A::Sum],
    /// The word whose product each way holds.
    pub owners: &'a mut [Position],
    /// The node that each selector picked.
    pub selected: &'a mut [Position],
    /// The precomputed rows that the slots picked.
    pub rows: &'a mut [u32],
    pub values: &'a mut [A::Value],
    pub window: &'a mut [A::Value],
    pub vectors: &'a mut [A::Value],
}

/// Takes `count` items off the front of `bytes`.
pub(crate) fn carve<'a, T: Pod>(bytes: &mut &'a mut [u8], count: usize) -> Option<&'a mut [T]> {
    bytemuck::try_cast_slice_mut(bytes.split_off_mut(..count.checked_mul(size_of::<T>())?)?).ok()
}

impl<'a> Memory<'a> {
    /// Makes room for as many words as fit. `bytes` starts at a multiple of [`ALIGNMENT`].
    pub fn new(mut bytes: &'a mut [u8], needs: Needs, precision: Precision) -> Option<Self> {
        const { assert!(align_of::<Span>() <= ALIGNMENT) };
        let (fixed, per_word) = needs.bytes(precision);
        let capacity = bytes
            .len()
            .checked_sub(fixed)?
            .checked_div(per_word)?
            .min(MAX_WORDS);
        let sums = (2 * needs.widest + needs.carried) * precision.sum_bytes();
        let values =
            (needs.widest + needs.window + capacity * needs.vector) * precision.value_bytes();
        let rest = &mut bytes;
        let (numbers, rows) = (carve(rest, sums + values)?, carve(rest, needs.slots)?);
        // Padding columns multiply whatever lies beyond an input, so that must be a valid number.
        numbers.fill(0);
        (capacity > 0).then_some(Self {
            capacity,
            spans: carve(rest, capacity)?,
            found: carve(rest, (capacity + 1) * needs.lookups)?,
            #[cfg(feature = "beam")]
            beam: Beam::new(rest, needs.beam, capacity + 1)?,
            nodes: carve(rest, capacity + 1)?,
            order: carve(rest, capacity + 1)?,
            numbers: Numbers {
                needs,
                bytes: numbers,
                rows,
                owners: carve(rest, needs.ways)?,
                selected: carve(rest, needs.selectors)?,
            },
        })
    }
}

impl Numbers<'_> {
    pub fn scratch<A: Arithmetic>(&mut self) -> Option<Scratch<'_, A>> {
        let Needs {
            widest,
            carried,
            window,
            ..
        } = self.needs;
        let rest = &mut &mut *self.bytes;
        Some(Scratch {
            sums: carve(rest, widest)?,
            scores: carve(rest, widest)?,
            carried: carve(rest, carried)?,
            values: carve(rest, widest)?,
            window: carve(rest, window)?,
            vectors: carve(rest, rest.len() / size_of::<A::Value>())?,
            owners: self.owners,
            selected: self.selected,
            rows: self.rows,
        })
    }
}
