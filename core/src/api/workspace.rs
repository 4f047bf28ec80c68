//! The caller's memory, and how a parser divides it.

use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::format::memory::{Arena, Budget};
use crate::format::{ALIGNMENT, Error, Precision, Result};
use crate::network::Needs;
use crate::text::source::Span;
use crate::words::node::{NONE, Node, Position};

/// The most words in a sentence, however large the workspace.
const MAX_WORDS: usize = NONE as usize - 1;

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

impl<const BYTES: usize> fmt::Debug for Workspace<BYTES> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Workspace<{BYTES}>")
    }
}

/// What a model's stages need of the workspace.
pub(super) struct Layout {
    needs: Needs,
    numbers: Budget,
    driver: Budget,
}

/// The workspace, divided.
pub(super) struct Memory<'a> {
    /// How to divide `numbers`, whose type depends on the precision.
    pub needs: Needs,
    pub numbers: &'a mut [u8],
    pub spans: &'a mut [Span],
    pub nodes: &'a mut [Node],
    /// The driver's to divide.
    pub driver: &'a mut [u8],
    pub order: &'a mut [Position],
}

impl Layout {
    pub fn new(needs: Needs, precision: Precision, driver: Budget) -> Self {
        Self {
            needs,
            numbers: needs.budget(precision),
            driver,
        }
    }

    fn whole(&self) -> Budget {
        const SENTENCE: Budget = Budget::per_word(size_of::<Span>())
            .plus(Budget::per_node(size_of::<Node>() + size_of::<Position>()));
        self.numbers.plus(self.driver).plus(SENTENCE)
    }

    /// The bytes that a sentence of `words` words needs.
    pub fn bytes(&self, words: usize) -> usize {
        self.whole().bytes(words)
    }

    /// Makes room for as many words as fit.
    pub fn divide<'a>(&self, workspace: &'a mut [u8]) -> Result<Memory<'a>> {
        if !workspace.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(Error::Misaligned);
        }
        let whole = self.whole();
        let too_small = Error::WorkspaceTooSmall {
            needed: whole.bytes(1),
            found: workspace.len(),
        };
        let words = whole
            .words(workspace.len())
            .filter(|&words| words > 0)
            .ok_or(too_small)?;
        self.take(Arena::new(workspace), words.min(MAX_WORDS))
            .ok_or(too_small)
    }

    /// Each part before the driver's is a multiple of 4 bytes long, so none needs padding.
    fn take<'a>(&self, mut arena: Arena<'a>, words: usize) -> Option<Memory<'a>> {
        const { assert!((size_of::<Span>() | size_of::<Node>()).is_multiple_of(ALIGNMENT)) };
        let numbers = arena.take(self.numbers.bytes(words))?;
        // Padding columns multiply whatever lies beyond an input, so that must be a valid number.
        bytemuck::try_cast_slice_mut::<_, u32>(numbers)
            .ok()?
            .fill(0);
        Some(Memory {
            needs: self.needs,
            numbers,
            spans: arena.take(words)?,
            nodes: arena.take(words + 1)?,
            driver: arena.take(self.driver.bytes(words))?,
            order: arena.take(words + 1)?,
        })
    }
}
