//! The words of a sentence, wherever they came from.

use bytemuck::{Pod, Zeroable};

use super::input::Input;
use crate::format::{Column, Names};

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

/// The input, with what it takes to find each word in it. Indices count from 0.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub input: Input<'a>,
    /// These mean nothing if the input is words.
    pub spans: &'a [Span],
    /// The words of listed multiword tokens.
    pub pieces: &'a Names<'a>,
}

impl<'a> Source<'a> {
    #[inline(never)]
    pub fn form(&self, index: usize) -> &'a str {
        let form = match self.input {
            Input::Words(words) => words.column(index, Column::Form),
            Input::Text(text) | Input::Line(text) | Input::Spaced(text) => {
                self.spans.get(index).and_then(|span| match span.piece {
                    Span::AS_WRITTEN => text.get(span.start as usize..span.end as usize),
                    piece => self.pieces.get(piece.into()),
                })
            }
        };
        form.unwrap_or_default()
    }

    #[inline]
    pub fn column(&self, index: usize, column: Column) -> Option<&'a str> {
        match self.input {
            Input::Words(words) => words.column(index, column),
            _ => (column == Column::Form).then(|| self.form(index)),
        }
    }

    /// `None` if the input is words.
    pub fn span(&self, index: usize) -> Option<&'a Span> {
        match self.input {
            Input::Words(_) => None,
            _ => self.spans.get(index),
        }
    }
}
