//! What an architecture must be able to do.

use crate::format::memory::{Arena, Budget, Heap};
use crate::format::{Blob, Decoder, Error, Lexicon, Names, Precision, Result};
use crate::network::{Arithmetic, Needs, Ram, Scratch};
use crate::words::node::Position;
use crate::words::{self, Milestone, Preprocessor, Sentence};

/// Takes a sentence from its input to its tree, a step at a time.
pub(crate) trait Driver<'a>: Sized {
    /// How far it has come with a sentence. The default is the start.
    type Progress: Default;

    /// The error that blames its section.
    const MALFORMED: Error;

    /// Reads and checks the architecture's section, if the blob has it.
    fn load(parts: &Parts<'a>) -> Result<Option<Self>>;

    /// The relations that it gives.
    fn labels(&self) -> &Names<'a>;

    /// The tags that it gives, if it does not leave them to the tagger.
    fn tags(&self) -> Option<&Names<'a>> {
        None
    }

    /// Adds to `needs` what its layers need. Returns what it takes from [`Work::arena`].
    fn declare(&self, needs: &mut Needs, search: SearchOptions) -> Budget;

    /// Offers the weights that it reads for every word, if they are few enough for a chip's RAM.
    fn copy_to(&mut self, _: &mut Ram<'a>) {}

    /// The heap that a sentence of this length needs.
    #[cfg(feature = "alloc")]
    fn heap_bytes(&self, precision: Precision, length: usize) -> usize;

    /// Does one piece of work, and then more [until] it has reached `goal`. It is not called again
    /// after an error, or once the sentence is parsed.
    fn run<A: Arithmetic>(
        &self,
        progress: &mut Self::Progress,
        work: &mut Work<A>,
        goal: Milestone,
    ) -> Result<Milestone>;
}

/// Takes steps until one reaches `goal`.
#[inline(always)]
pub(super) fn until(
    goal: Milestone,
    mut step: impl FnMut() -> Result<Milestone>,
) -> Result<Milestone> {
    loop {
        let reached = step()?;
        if reached >= goal {
            return Ok(reached);
        }
    }
}

/// A blob, and what has been read of it before its parser.
pub(crate) struct Parts<'a> {
    pub blob: Blob<'a>,
    pub precision: Precision,
    #[cfg_attr(
        not(feature = "alloc"),
        expect(dead_code, reason = "only a joint model reads it")
    )]
    pub vocabulary: Lexicon<'a>,
    /// The width of a word's vector, or 0 if there is no tagger to make one.
    pub vector: usize,
}

/// How the caller wants trees to be searched for. Each architecture heeds what concerns it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SearchOptions {
    /// How many hypotheses a transition-based parser keeps, or 0 for no beam.
    pub beam: u8,
    /// The decoder of a graph-based parser, in place of the one that suits its treebank.
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    pub decoder: Option<Decoder>,
}

/// A sentence, and all that a driver has to parse it with.
pub(crate) struct Work<'w, 'h, A: Arithmetic> {
    pub preprocessor: &'w Preprocessor<'w>,
    pub sentence: Sentence<'w>,
    pub scratch: Scratch<'w, A>,
    /// A place for each node, to hold a stack and a buffer.
    pub order: &'w mut [Position],
    /// What the driver [declared](Driver::declare). It starts at a multiple of 4.
    pub arena: Arena<'w>,
    #[cfg_attr(not(feature = "alloc"), expect(dead_code))]
    pub heap: &'w mut Heap<'h>,
    pub search: SearchOptions,
}

impl<A: Arithmetic> Work<'_, '_, A> {
    /// One [step](Preprocessor::step) of finding the words and tagging them.
    #[inline(always)]
    pub fn preprocess(&mut self, progress: &mut words::Progress) -> Result<Milestone> {
        self.preprocessor
            .step(progress, &mut self.sentence, &mut self.scratch)
    }
}
