//! Silver data: other models label sentences for a new one to learn from.

use anyhow::{Context, Result};
use arclet::{Model, Parser, Sentence};

/// One model, or an ensemble.
pub struct Teachers<'m>(Vec<Parser<'m>>);

impl<'m> Teachers<'m> {
    /// An ensemble of these.
    pub fn new(models: &'m [Model]) -> Self {
        let parser = |model: &'m Model| model.parser().morphology(true);
        Self(models.iter().map(parser).collect())
    }

    /// Of the teachers' trees, the one that shares most arcs with the others. The first wins a tie.
    pub fn label(&mut self, sentence: &Sentence) -> Result<Sentence> {
        let mut trees = vec![sentence.clone(); self.0.len()];
        for (parser, tree) in self.0.iter_mut().zip(&mut trees) {
            parser.parse(tree)?;
        }
        let votes = |tree: &&Sentence| -> usize {
            trees.iter().map(|other| shared_arcs(tree, other)).sum()
        };
        // Of equals, `max_by_key` takes the last.
        let winner = trees.iter().rev().max_by_key(votes);
        winner.cloned().context("there is no teacher")
    }
}

fn shared_arcs(first: &Sentence, second: &Sentence) -> usize {
    let pairs = first.words().iter().zip(second.words());
    pairs
        .filter(|(a, b)| a.head() == b.head() && a.deprel() == b.deprel())
        .count()
}
