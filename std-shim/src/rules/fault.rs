//! What is wrong with some rules.

use crate::Error;

/// A problem, and its place.
pub(super) struct Fault {
    /// In bytes from the start of the text.
    offset: usize,
    problem: String,
}

pub(super) type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn at(offset: usize, problem: impl Into<String>) -> Self {
        Self {
            offset,
            problem: problem.into(),
        }
    }

    /// The problem, with its line and column in `text`.
    pub fn in_text(self, text: &str) -> Error {
        let before = &text[..self.offset];
        let column = 1 + before.chars().rev().take_while(|&it| it != '\n').count();
        Error::at(
            line_at(text, self.offset),
            format!("column {column}: {}", self.problem),
        )
    }
}

/// The number of the line that an offset is in.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches('\n').count()
}
