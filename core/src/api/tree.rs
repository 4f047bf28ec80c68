//! A parsed sentence, as a view of the workspace.

use core::fmt;
use core::ops::Range;

#[cfg(feature = "actions")]
use crate::actions::program::ActionProgram;
use crate::parsers::Analysis;
use crate::rules::Program;
use crate::text::source::Span;
#[cfg(feature = "morphology")]
use crate::words::morphology::{Feats, Lemma, context::Context};
use crate::words::node::{Node, Position};
use crate::words::segmenter::scan::Ending;

/// A sentence's words, tags and arcs. It borrows the parser until the next parse.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub(super) analysis: Analysis<'a>,
    pub(super) rules: &'a Program<'a>,
    #[cfg(feature = "actions")]
    pub(super) actions: &'a ActionProgram<'a>,
    pub(super) ending: Ending,
}

impl<'a> Tree<'a> {
    /// How many words there are.
    pub fn len(&self) -> usize {
        self.analysis.len()
    }

    /// Whether the input held no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The word with this [id](Word::id).
    pub fn word(&self, id: usize) -> Option<Word<'_, 'a>> {
        let node = self.analysis.nodes.get(id).filter(|_| id > 0)?;
        Some(Word {
            tree: self,
            position: id as Position,
            node,
        })
    }

    /// The words, in order.
    pub fn words(&self) -> impl Iterator<Item = Word<'_, 'a>> {
        (1..self.analysis.nodes.len()).filter_map(|id| self.word(id))
    }

    /// The word that depends on no other. Some imported models give several, and this is the first.
    pub fn root(&self) -> Option<Word<'_, 'a>> {
        self.words().find(|word| word.head() == 0)
    }

    /// The lowest [confidence](Word::confidence) of any word.
    pub fn confidence(&self) -> u8 {
        self.words()
            .map(|word| word.confidence())
            .min()
            .unwrap_or(u8::MAX)
    }

    /// The byte offset in the text where the next sentence is to be looked for.
    pub fn end(&self) -> usize {
        self.ending.offset
    }

    /// Whether running text was cut here because the workspace was full, and not at a boundary.
    pub fn was_cut(&self) -> bool {
        self.ending.was_cut
    }

    /// The tags and arcs, which [`Job::finish_as`](crate::Job::finish_as) takes.
    #[doc(hidden)]
    pub fn nodes(&self) -> &'a [Node] {
        self.analysis.nodes
    }

    /// Whether more text after the input could have changed this sentence.
    #[doc(hidden)]
    pub fn is_provisional(&self) -> bool {
        self.ending.saw_end
    }
}

/// A word of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Word<'t, 'a> {
    pub(super) tree: &'t Tree<'a>,
    pub(super) position: Position,
    node: &'a Node,
}

impl<'t, 'a> Word<'t, 'a> {
    /// The word's position in its sentence, from 1.
    pub fn id(&self) -> usize {
        self.position.into()
    }

    /// The word as written, or as a multiword token spells it out (`di` in `della`).
    pub fn form(&self) -> &'a str {
        self.tree.analysis.form(self.position)
    }

    /// The universal part of speech: the one given with the word, or else the model's.
    pub fn upos(&self) -> &'a str {
        self.tree.analysis.upos(self.position)
    }

    /// The [id](Self::id) of the word that this one depends on, or 0 for the root word.
    pub fn head(&self) -> usize {
        self.node.head.into()
    }

    /// The relation to the head, such as `obj` or `nmod:poss`.
    pub fn deprel(&self) -> &'a str {
        self.tree.analysis.deprel(self.position)
    }

    /// How sure the parser is of the head and the relation: the narrowest margin by which a decision
    /// about them was won, in sixteenths of a nat. 0 is a toss-up, and 255 is as sure as it gets.
    pub fn confidence(&self) -> u8 {
        self.node.confidence
    }

    /// The words that depend on this one, in order.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'t, 'a> {
        core::iter::successors(
            self.tree.word(self.node.first_child.into()),
            Self::next_sibling,
        )
    }

    /// The word's bytes in the text, if the input was text. A word that is no substring of its
    /// multiword token has the whole token's.
    pub fn span(&self) -> Option<Range<usize>> {
        self.place()
            .map(|span| span.start as usize..span.end as usize)
    }

    /// The bytes from the first word of this one's subtree to the last, if the input was text.
    pub fn subtree_span(&self) -> Option<Range<usize>> {
        let mut whole = self.span()?;
        let mut word = *self;
        while let Some(next) = self.tree.word(
            self.tree
                .analysis
                .next_below(word.position, self.position)
                .into(),
        ) {
            word = next;
            let span = word.span()?;
            whole = whole.start.min(span.start)..whole.end.max(span.end);
        }
        Some(whole)
    }

    /// Whether the word belongs to the same multiword token as the one before it, as `n't` does.
    pub fn is_joined(&self) -> bool {
        self.place().is_some_and(|span| span.joined != 0)
    }

    /// Its tag and its arc, as numbers.
    #[doc(hidden)]
    pub fn node(&self) -> &'a Node {
        self.node
    }

    fn next_sibling(&self) -> Option<Self> {
        self.tree.word(self.node.next_sibling.into())
    }

    fn place(&self) -> Option<&'a Span> {
        self.tree.analysis.source.span(self.id() - 1)
    }
}

#[cfg(feature = "morphology")]
impl<'a> Word<'_, 'a> {
    /// The dictionary form, if the model has lemmas. Each call works it out anew.
    pub fn lemma(&self) -> Option<Lemma<'a>> {
        self.tree.analysis.lemma(self.position)
    }

    /// The grammatical features, if the model has such. Each call works them out anew.
    pub fn features(&self) -> Option<Feats<'a>> {
        self.tree.analysis.feats(self.position)
    }

    /// What the classifiers of those see.
    #[doc(hidden)]
    pub fn context(&self) -> Context<'a> {
        self.tree.analysis.context(self.position)
    }
}

impl fmt::Debug for Word<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {} {} {}",
            self.id(),
            self.form(),
            self.upos(),
            self.head(),
            self.deprel()
        )
    }
}

impl fmt::Debug for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.words()).finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Word<'_, '_> {
    fn format(&self, f: defmt::Formatter) {
        defmt::write!(
            f,
            "{} {} {} {} {}",
            self.id(),
            self.form(),
            self.upos(),
            self.head(),
            self.deprel()
        );
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Tree<'_> {
    fn format(&self, f: defmt::Formatter) {
        for word in self.words() {
            defmt::write!(f, "[{}]", word);
        }
    }
}
