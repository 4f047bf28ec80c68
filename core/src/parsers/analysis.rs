//! What a parser leaves behind: words, tags and arcs.

use crate::format::{Column, Names};
use crate::text::source::Source;
#[cfg(feature = "morphology")]
use crate::words::morphology::{Feats, Lemma, Morphology, context::Context};
use crate::words::node::{NONE, Node, Position, ROOT};

/// A parsed sentence, by its words' positions. A position that no word has gives [`NONE`] or a blank.
#[derive(Clone, Copy)]
pub(crate) struct Analysis<'a> {
    pub source: Source<'a>,
    /// The root, then the words.
    pub nodes: &'a [Node],
    pub tags: &'a Names<'a>,
    pub labels: &'a Names<'a>,
    #[cfg(feature = "morphology")]
    pub morphology: &'a Morphology<'a>,
}

impl<'a> Analysis<'a> {
    /// How many words there are.
    pub fn len(&self) -> usize {
        self.nodes.len().saturating_sub(1)
    }

    pub fn is_word(&self, position: Position) -> bool {
        position != ROOT && usize::from(position) < self.nodes.len()
    }

    pub fn node(&self, word: Position) -> &'a Node {
        self.nodes
            .get(usize::from(word))
            .unwrap_or(&Node::UNATTACHED)
    }

    pub fn form(&self, word: Position) -> &'a str {
        self.source.form(index(word))
    }

    /// The tag that was given with the word, or else the model's.
    pub fn upos(&self, word: Position) -> &'a str {
        let guess = || self.tags.get(index(self.node(word).tag.into()));
        self.source
            .column(index(word), Column::Upos)
            .or_else(guess)
            .unwrap_or("_")
    }

    pub fn deprel(&self, word: Position) -> &'a str {
        self.labels.get(index(self.node(word).label)).unwrap_or("_")
    }

    /// What follows `word` in a walk, from the top down, over the subtree of `top`.
    pub fn next_below(&self, mut word: Position, top: Position) -> Position {
        let mut next = self.node(word).first_child;
        while next == NONE && word != top && self.is_word(word) {
            next = self.node(word).next_sibling;
            word = self.node(word).head;
        }
        next
    }
}

#[cfg(feature = "morphology")]
impl<'a> Analysis<'a> {
    #[inline(always)]
    pub fn context(&self, word: Position) -> Context<'a> {
        Context::new(self.source, self.nodes, word)
    }

    pub fn lemma(&self, word: Position) -> Option<Lemma<'a>> {
        self.morphology.lemma(&self.context(word))
    }

    pub fn feats(&self, word: Position) -> Option<Feats<'a>> {
        self.morphology.feats(&self.context(word))
    }
}

/// Positions, tags and labels count from 1. For 0 this is beyond every list.
fn index(number: u16) -> usize {
    usize::from(number).wrapping_sub(1)
}
