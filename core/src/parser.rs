//! A model and a workspace, ready to parse.

use crate::blob::ALIGNMENT;
use crate::workspace::{Memory, Needs};
#[cfg(feature = "alloc")]
use crate::{Decoder, heap::Heap};
use crate::{Error, Input, Job, Model, Result, Tree};

/// Parses sentences, one at a time, in memory that the caller owns.
pub struct Parser<'a> {
    pub(crate) model: &'a Model<'a>,
    pub(crate) memory: Memory<'a>,
    #[cfg(feature = "alloc")]
    pub(crate) heap: Heap<'a>,
    #[cfg(feature = "alloc")]
    pub(crate) decoder: Option<Decoder>,
}

impl<'a> Parser<'a> {
    /// A parser for as many words as `workspace` has room for: see [`Model::workspace_bytes`].
    ///
    /// `workspace` must start at a multiple of 4, as a [`Workspace`](crate::Workspace) does.
    pub fn new(model: &'a Model<'a>, workspace: &'a mut [u8]) -> Result<Self> {
        Self::meeting(model.needs(), model, workspace)
    }

    /// A parser that follows the `width` likeliest sequences of moves, and not only the likeliest:
    /// see [`Model::beam_workspace_bytes`]. A width of 0 or 1 gives the greedy parser's trees.
    #[cfg(feature = "beam")]
    pub fn with_beam(model: &'a Model<'a>, workspace: &'a mut [u8], width: u8) -> Result<Self> {
        Self::meeting(model.beam_needs(width), model, workspace)
    }

    #[inline(never)]
    fn meeting(needs: Needs, model: &'a Model<'a>, workspace: &'a mut [u8]) -> Result<Self> {
        if !workspace.as_ptr().addr().is_multiple_of(ALIGNMENT) {
            return Err(Error::Misaligned);
        }
        let too_small = Error::WorkspaceTooSmall {
            needed: needs.total(model.precision(), 1),
            found: workspace.len(),
        };
        let memory = Memory::new(workspace, needs, model.precision()).ok_or(too_small)?;
        Ok(Self {
            model,
            memory,
            #[cfg(feature = "alloc")]
            heap: Heap::Global(alloc::vec::Vec::new()),
            #[cfg(feature = "alloc")]
            decoder: None,
        })
    }

    /// Has the parser use `heap`, and never the global allocator: see [`Model::heap_bytes`].
    #[cfg(feature = "alloc")]
    pub fn lend_heap(&mut self, heap: &'a mut [u32]) {
        self.heap = Heap::Lent(heap);
    }

    /// Has a biaffine model use this decoder, and not the one that suits its treebank.
    #[cfg(feature = "alloc")]
    pub fn set_decoder(&mut self, decoder: Decoder) {
        self.decoder = Some(decoder);
    }

    /// The most words that a sentence may have.
    pub fn capacity(&self) -> usize {
        self.memory.capacity
    }

    /// Parses a sentence. Input that holds no words gives a tree of none.
    pub fn parse<'p>(&'p mut self, input: impl Into<Input<'p>>) -> Result<Tree<'p>> {
        self.start(input).finish()
    }

    /// Begins to parse a sentence, for a caller who wants the work done [a step](Job::step) at a time.
    pub fn start<'p>(&'p mut self, input: impl Into<Input<'p>>) -> Job<'p, 'a> {
        Job::new(self, input.into())
    }
}
