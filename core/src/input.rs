//! What a parser can be given.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::lexicon::Names;

/// A sentence, in one of the forms that it comes in.
///
/// A `&str` converts to [`Input::Line`], and a reference to a list of words to [`Input::Words`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Input<'t> {
    /// Running text, of which the first sentence is parsed. [`Tree::end`](crate::Tree::end) says
    /// where the rest starts.
    Text(&'t str),
    /// Raw text that is one sentence.
    Line(&'t str),
    /// One sentence, with white space between all its words.
    Spaced(&'t str),
    /// One sentence's words, and perhaps their tags.
    Words(&'t dyn Words),
}

impl<'t> Input<'t> {
    /// The text, if its words are still to be found.
    #[cfg(feature = "alloc")]
    pub(crate) fn raw(self) -> Option<&'t str> {
        match self {
            Self::Text(text) | Self::Line(text) => Some(text),
            Self::Spaced(_) | Self::Words(_) => None,
        }
    }
}

impl<'t> From<&'t str> for Input<'t> {
    fn from(line: &'t str) -> Self {
        Self::Line(line)
    }
}

impl<'t, W: Words> From<&'t W> for Input<'t> {
    fn from(words: &'t W) -> Self {
        Self::Words(words)
    }
}

/// A sentence that is already split into words. Indices count from 0.
pub trait Words {
    /// How many words there are.
    fn count(&self) -> usize;

    /// A column of a word, if it is known. Every word has a [`Column::Form`]. A word with a
    /// [`Column::Upos`] keeps that tag; the others are tagged by the model.
    fn column(&self, index: usize, column: Column) -> Option<&str>;
}

/// A column of CoNLL-U that a model may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Column {
    /// The word as written.
    Form,
    /// Its dictionary form.
    Lemma,
    /// Its universal part of speech.
    Upos,
    /// Its treebank's own part of speech.
    Xpos,
    /// Its morphological features, as one string.
    Feats,
    /// Anything else.
    Misc,
}

impl Words for &[&str] {
    fn count(&self) -> usize {
        self.len()
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        self.get(index).copied().filter(|_| column == Column::Form)
    }
}

impl<const N: usize> Words for [&str; N] {
    fn count(&self) -> usize {
        N
    }

    fn column(&self, index: usize, column: Column) -> Option<&str> {
        self.get(index).copied().filter(|_| column == Column::Form)
    }
}

/// Where a word lies in the text.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    /// The word's form among the segmenter's pieces, or [`Self::AS_WRITTEN`].
    pub piece: u16,
    /// Not 0 if the word belongs to the same multiword token as the one before it.
    pub joined: u16,
}

impl Span {
    pub const AS_WRITTEN: u16 = u16::MAX;

    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            piece: Self::AS_WRITTEN,
            joined: 0,
        }
    }
}

/// The words of a sentence, wherever they came from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Spans {
        text: &'a str,
        spans: &'a [Span],
        pieces: Names<'a>,
    },
    Words(&'a dyn Words),
}

impl<'a> Source<'a> {
    pub fn new(input: Input<'a>, spans: &'a [Span], pieces: Names<'a>) -> Self {
        match input {
            Input::Text(text) | Input::Line(text) | Input::Spaced(text) => Self::Spans {
                text,
                spans,
                pieces,
            },
            Input::Words(words) => Self::Words(words),
        }
    }

    #[inline(never)]
    pub fn form(&self, index: usize) -> &'a str {
        match *self {
            Self::Words(words) => words.column(index, Column::Form),
            Self::Spans {
                text,
                spans,
                pieces,
            } => spans.get(index).and_then(|span| match span.piece {
                Span::AS_WRITTEN => text.get(span.start as usize..span.end as usize),
                piece => pieces.get(piece.into()),
            }),
        }
        .unwrap_or_default()
    }

    #[inline]
    pub fn column(&self, index: usize, column: Column) -> Option<&'a str> {
        match *self {
            Self::Words(words) => words.column(index, column),
            Self::Spans { .. } => (column == Column::Form).then(|| self.form(index)),
        }
    }

    pub fn spans(&self) -> &'a [Span] {
        match *self {
            Self::Spans { spans, .. } => spans,
            Self::Words(_) => &[],
        }
    }
}
