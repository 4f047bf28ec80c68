//! All that an interrupted training needs to go on as if nothing had happened.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result, ensure};
use arclet::{Output, Sentence};
use arclet_float::{Checkpoint, Model, Tensor, Weights};
use serde::{Deserialize, Serialize};

use crate::lexicon::Lexicon;
use crate::optimiser::Moments;
use crate::{Corpus, Settings};

/// The state of a training between two epochs.
pub struct Snapshot {
    /// Not rounded, as a checkpoint's weights may be.
    pub(crate) model: Model,
    pub(crate) moments: Moments,
    pub(crate) marks: Marks,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// Of the data and the settings.
    pub fingerprint: u64,
    /// How many are done.
    pub epochs: usize,
    pub best_las: f64,
}

pub(crate) fn fingerprint(corpus: &Corpus, dev: &[Sentence], settings: &Settings) -> u64 {
    let (mut hasher, dev) = (DefaultHasher::new(), Output::Conllu.render(dev));
    let Lexicon {
        clusters,
        spellings,
        ..
    } = &corpus.lexicon;
    (
        format!("{settings:?}"),
        &corpus.gold,
        &corpus.silver,
        dev,
        clusters,
        spellings,
    )
        .hash(&mut hasher);
    hasher.finish()
}

impl Snapshot {
    /// A checkpoint with more tensors, and with the marks in place of a version.
    pub fn to_bytes(mut self) -> Result<Vec<u8>> {
        self.model.about.version = serde_json::to_string(&(self.marks, self.moments.steps))?;
        let mut moments = Weights::default();
        for (name, means) in self.moments.means {
            moments.set(
                name,
                Tensor {
                    columns: means[0].len(),
                    values: means.concat(),
                },
            );
        }
        let model = self.model;
        Checkpoint { model, moments }.to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Checkpoint {
            mut model,
            moments: stored,
        } = Checkpoint::from_bytes(bytes)?;
        let (marks, steps) = serde_json::from_str(&std::mem::take(&mut model.about.version))
            .context("this is no snapshot of a training")?;
        let mut moments = Moments {
            steps,
            ..Moments::default()
        };
        for (name, tensor) in stored.iter() {
            ensure!(
                tensor.height() == 2,
                "the snapshot's moments of {name} are malformed"
            );
            moments
                .means
                .insert(name, [0, 1].map(|row| tensor.row(row).to_vec()));
        }
        Ok(Self {
            model,
            moments,
            marks,
        })
    }
}
