//! How the std shim reaches the [desktop's parser](crate::batch), and the converter an embedding.

use alloc::vec::Vec;

use super::architecture::AnyDriver;
use super::job::Job;
use super::model::Model;
use super::tree::{Tree, Word};
use crate::batch::{Plan, Room};
use crate::format::{Frequent, Greedy, Precision, Result, Section, require};
use crate::network::arithmetic::int8::Int8;
use crate::text::character::MAX_WORD_BYTES;
use crate::words::Milestone;
use crate::words::morphology::Feats;
use crate::words::morphology::bundle_table::BundleTable;
use crate::words::morphology::context::{Context, Spellings, lemma_signature};

impl<'a> Model<'a> {
    /// What [`Job::finish_by`] needs, if this kind of model can be parsed so.
    #[doc(hidden)]
    pub fn plan(&self) -> Option<Plan> {
        match (&self.driver, self.precision()) {
            (AnyDriver::Greedy(parser), Precision::Int8) => {
                let frequent: Option<Frequent> = self.blob().read().ok()?;
                let frequent = frequent.map_or("", |section| section.forms);
                Plan::new(self.preprocessor.tagger.as_ref()?, parser, frequent)
            }
            _ => None,
        }
    }

    /// What [`Word::bundle`] needs, and the bundles by their numbers there.
    #[doc(hidden)]
    pub fn bundle_table(&self) -> Option<(BundleTable, Vec<Feats<'a>>)> {
        BundleTable::new(self.morphology.features.as_ref()?)
    }

    /// What the tagger makes of these rows of its embeddings, if the model is in fixed point.
    #[doc(hidden)]
    pub fn fixed_point_embedding(&self, rows: &[u32]) -> Option<Vec<i8>> {
        require(self.precision() == Precision::Int8)?;
        let table = &self.preprocessor.tagger.as_ref()?.embeddings;
        let mut aligned_sums = alloc::vec![0u32; table.width];
        let mut embedding = alloc::vec![0; table.width];
        table.apply::<Int8>(
            rows,
            bytemuck::cast_slice_mut(&mut aligned_sums),
            &mut embedding,
        )?;
        Some(embedding)
    }
}

impl<'p> Job<'p, '_> {
    /// Gives what [`finish`](Self::finish) does for a new job, but sooner. `plan` must be its model's.
    #[doc(hidden)]
    pub fn finish_by(mut self, plan: &Plan, room: &mut Room) -> Result<Tree<'p>> {
        let model = self.parser.model;
        let is_greedy = self.parser.search.beam == 0;
        if let AnyDriver::Greedy(parser) = &model.driver
            && is_greedy
            && self.run(Milestone::Segmented)? == Milestone::Segmented
        {
            let (_, mut work) = self.work()?;
            let source = work.sentence.source();
            // The usual way gives the error.
            let fits = |index| source.form(index).len() <= MAX_WORD_BYTES;
            if (0..work.sentence.words()).all(fits) {
                plan.run(parser, &mut work, room).ok_or(Greedy::MALFORMED)?;
                return Ok(self.into_tree());
            }
        }
        self.finish()
    }
}

impl Tree<'_> {
    /// Fills in what [`Word::bundle`] needs of this sentence.
    #[doc(hidden)]
    pub fn spell(&self, spellings: &mut Spellings) {
        spellings.fill(self.analysis.source, self.len());
    }
}

impl Word<'_, '_> {
    /// The number of its [features](Self::features) in its model's table, if they are there.
    #[doc(hidden)]
    pub fn bundle(&self, table: &BundleTable, spellings: &Spellings) -> Option<usize> {
        let analysis = &self.tree.analysis;
        let context = Context::among(spellings, analysis.source, analysis.nodes, self.position);
        table.choose(analysis.morphology.features.as_ref()?, &context)
    }

    /// Two words that have the same signature get the same [lemma](Self::lemma) from one model.
    #[doc(hidden)]
    #[inline]
    pub fn lemma_signature(&self) -> Option<u128> {
        lemma_signature(self.form(), self.node(), self.position)
    }
}
