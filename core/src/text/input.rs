//! What a parser can be given.

use core::fmt;

use crate::format::Column;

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

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(text) => f.debug_tuple("Text").field(&text).finish(),
            Self::Line(text) => f.debug_tuple("Line").field(&text).finish(),
            Self::Spaced(text) => f.debug_tuple("Spaced").field(&text).finish(),
            Self::Words(words) => {
                let mut tuple = f.debug_tuple("Words");
                for index in 0..words.count() {
                    tuple.field(&words.column(index, Column::Form).unwrap_or_default());
                }
                tuple.finish()
            }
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
