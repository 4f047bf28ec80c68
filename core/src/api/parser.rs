//! A model and a workspace, ready to parse.

use core::fmt;

use super::model::Model;
use super::workspace::Memory;
use crate::format::Result;
use crate::format::memory::Heap;
use crate::parsers::SearchOptions;

/// Parses sentences, one at a time, in memory that the caller owns.
pub struct Parser<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) memory: Memory<'a>,
    pub(super) heap: Heap<'a>,
    pub(super) search: SearchOptions,
}

impl<'a> Parser<'a> {
    /// A parser for as many words as `workspace` has room for: see [`Model::workspace_bytes`].
    ///
    /// `workspace` must start at a multiple of 4, as a [`Workspace`](crate::Workspace) does.
    pub fn new(model: &'a Model<'a>, workspace: &'a mut [u8]) -> Result<Self> {
        Self::with_search(model, workspace, SearchOptions::default())
    }

    #[inline(never)]
    pub(super) fn with_search(
        model: &'a Model<'a>,
        workspace: &'a mut [u8],
        search: SearchOptions,
    ) -> Result<Self> {
        let memory = model.layout(search).divide(workspace)?;
        Ok(Self {
            model,
            memory,
            heap: Heap::default(),
            search,
        })
    }

    /// The most words that a sentence may have.
    pub fn capacity(&self) -> usize {
        self.memory.spans.len()
    }
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser")
            .field("model", self.model)
            .field("capacity", &self.capacity())
            .finish_non_exhaustive()
    }
}
