//! The sentence that a parser is at, and how far it has come with it.

use super::node::Node;
use super::segmenter::scan::Scan;
use crate::format::Names;
use crate::text::input::Input;
use crate::text::source::{Source, Span};

/// How much is known of a sentence. A parse may pass several of these in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Milestone {
    /// Nothing yet.
    Started,
    /// Where it ends in the text.
    #[cfg_attr(
        not(feature = "alloc"),
        allow(dead_code, reason = "only a joint model stops here")
    )]
    Delimited,
    /// Its words.
    Segmented,
    /// Their tags and their vectors.
    Tagged,
    /// Perhaps some arcs: the parser proper is at work.
    Parsing,
    /// The whole tree.
    Parsed,
}

/// The input, and the part of the workspace that will be its tree.
pub(crate) struct Sentence<'s> {
    pub input: Input<'s>,
    /// The words of listed multiword tokens.
    pub pieces: &'s Names<'s>,
    pub scan: &'s mut Scan,
    /// One for each word that there is room for.
    pub spans: &'s mut [Span],
    /// The root's, and then as many.
    pub nodes: &'s mut [Node],
}

impl Sentence<'_> {
    /// How many words have been found.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.scan.words
    }

    #[inline(always)]
    pub fn source(&self) -> Source<'_> {
        Source {
            input: self.input,
            spans: self.spans,
            pieces: self.pieces,
        }
    }

    /// The nodes of the root and of the words that were found.
    #[inline(always)]
    pub fn tree(&mut self) -> Option<&mut [Node]> {
        self.nodes.get_mut(..=self.scan.words)
    }
}
