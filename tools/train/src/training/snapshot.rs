//! All that an interrupted training needs to go on as if nothing had happened.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result};
use arclet::{Output, Sentence};
use arclet_float::{Checkpoint, Model, Weights};
use serde::{Deserialize, Serialize};

use crate::corpus::Corpus;
use crate::corpus::example::Example;
use crate::learning::moments::{Moments, RunningMeans};
use crate::settings::Settings;

/// The state of a training between two epochs.
pub struct Snapshot {
    /// Not rounded, as a checkpoint's weights may be.
    pub(super) model: Model,
    pub(super) moments: Moments,
    pub(super) progress: Progress,
}

/// How far a training has come. Snapshots hold the fields' names.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Of the data and the settings.
    pub fingerprint: u64,
    /// How many are done.
    pub epochs: usize,
    pub best_las: f64,
}

/// Snapshots hold this, so a change to what is hashed keeps older ones from resuming.
pub(super) fn fingerprint(corpus: &Corpus, dev: &[Sentence], settings: &Settings) -> u64 {
    let mut hasher = DefaultHasher::new();
    settings.under_first_names().hash(&mut hasher);
    corpus.gold.hash(&mut hasher);
    corpus.silver.hash(&mut hasher);
    // The first release had no generated sentences, and so hashed no count of them.
    Example::hash_slice(&corpus.generated, &mut hasher);
    Output::Conllu.render(dev).hash(&mut hasher);
    corpus.lexicon.clusters.hash(&mut hasher);
    corpus.lexicon.spellings.hash(&mut hasher);
    hasher.finish()
}

impl Snapshot {
    /// A checkpoint with moments, and with the progress in place of the model's version.
    pub fn to_bytes(self) -> Result<Vec<u8>> {
        let mut model = self.model;
        model.about.version = serde_json::to_string(&(self.progress, self.moments.steps))?;
        let mut moments = Weights::default();
        for (name, means) in self.moments.means {
            moments.set(name, means.into_tensor());
        }
        let checkpoint = Checkpoint {
            model,
            moments,
            run: None,
        };
        checkpoint.to_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let checkpoint = Checkpoint::from_bytes(bytes)?;
        let mut model = checkpoint.model;
        let (progress, steps) = serde_json::from_str(&std::mem::take(&mut model.about.version))
            .context("this is no snapshot of a training")?;
        let mut moments = Moments {
            steps,
            ..Moments::default()
        };
        for (name, tensor) in checkpoint.moments.iter() {
            let means = RunningMeans::from_tensor(tensor, model.weights.get(name)?)
                .with_context(|| format!("the snapshot's moments of {name} are malformed"))?;
            moments.means.insert(name, means);
        }
        Ok(Self {
            model,
            moments,
            progress,
        })
    }
}
