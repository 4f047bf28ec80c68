//! What the `beam` feature adds.

use super::model::Model;
use super::parser::Parser;
use crate::format::Result;
use crate::parsers::SearchOptions;

fn beam(width: u8) -> SearchOptions {
    SearchOptions {
        beam: width,
        ..SearchOptions::default()
    }
}

impl Model<'_> {
    /// As [`Self::workspace_bytes`], for a [beam](Parser::with_beam) of `width` hypotheses.
    pub fn beam_workspace_bytes(&self, words: usize, width: u8) -> usize {
        self.layout(beam(width)).bytes(words)
    }
}

impl<'a> Parser<'a> {
    /// A parser that follows the `width` likeliest sequences of moves, and not only the likeliest:
    /// see [`Model::beam_workspace_bytes`]. A width of 0 or 1 gives the greedy parser's trees.
    /// Biaffine and joint models ignore the width.
    pub fn with_beam(model: &'a Model<'a>, workspace: &'a mut [u8], width: u8) -> Result<Self> {
        Self::with_search(model, workspace, beam(width))
    }
}
