//! Distillation: other models label sentences for a new one to learn from.

use anyhow::{Context, Result};
use arclet::{Model, Parser, Sentence};

/// One model, or an ensemble.
pub struct Teachers<'m>(Vec<Parser<'m>>);

impl<'m> Teachers<'m> {
    /// An ensemble of these.
    pub fn new(models: &'m [Model]) -> Self {
        Self(models.iter().map(Model::parser).collect())
    }

    /// Of the teachers' trees, the one that shares most arcs with the others. The first wins a tie.
    pub fn label(&mut self, sentence: &Sentence) -> Result<Sentence> {
        let mut trees = vec![sentence.clone(); self.0.len()];
        self.0
            .iter_mut()
            .zip(&mut trees)
            .try_for_each(|(parser, tree)| parser.parse(tree))?;
        let votes = |tree: &&Sentence| {
            let pairs = trees
                .iter()
                .flat_map(|other| other.words().iter().zip(tree.words()));
            pairs
                .filter(|(a, b)| (a.head(), a.deprel()) == (b.head(), b.deprel()))
                .count()
        };
        trees
            .iter()
            .rev()
            .max_by_key(votes)
            .cloned()
            .context("there is no teacher")
    }
}
