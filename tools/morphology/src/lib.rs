//! Learns lemmas and features from a treebank, for a model that is trained already.
//!
//! Each is a sparse linear classifier over the *keys* that the core finds for a word in its tree.
//! They learn from the model's own tags and trees, so that they meet the mistakes that it makes.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod bundles;
mod dropout;
mod example;
mod features;
mod learner;
mod lemmas;
mod new_words;
mod odds;
mod samples;
mod table;

use anyhow::Result;
use arclet::{Model, Sentence};
use arclet_float::Morphology;

use crate::new_words::NewWords;
use crate::samples::Samples;

/// The share of the weights that go to lemmas, if there are features to learn too.
const LEMMA_SHARE: f32 = 0.33;
/// The same where many words are new, since features then gain far more from each weight.
const SMALL_LEMMA_SHARE: f32 = 0.2;

/// What there is to learn from.
pub struct Lessons<'s> {
    /// The sentences of each file apart, because one may lack a column that another has.
    pub treebanks: &'s [&'s [Sentence]],
    /// Sentences that the model has not learnt from. They show how far its trees can be trusted.
    pub dev: &'s [Sentence],
    /// The most weights that the two classifiers may have together.
    pub weights: usize,
    /// One seed gives one result.
    pub seed: u64,
}

/// The classifiers for `model`. There is none for a column that the treebanks lack.
pub fn learn(model: &Model, lessons: &Lessons) -> Result<Morphology> {
    let with_lemmas = samples::having(lessons.treebanks, lemmas::is_given);
    let with_features = samples::having(lessons.treebanks, features::is_given);
    let mut morphology = Morphology::default();
    let mut weights = lessons.weights;
    let mut random = fastrand::Rng::with_seed(lessons.seed);
    let for_features =
        (weights > 0 && !with_features.is_empty()).then(|| Samples::new(model, with_features));
    let new_words = match &for_features {
        Some(samples) => NewWords::of(samples, lessons.dev)?,
        None => None,
    };

    if weights > 0 && !with_lemmas.is_empty() {
        let share = match (&for_features, &new_words) {
            (None, _) => 1.0,
            (_, None) => LEMMA_SHARE,
            (_, Some(_)) => SMALL_LEMMA_SHARE,
        };
        let samples = Samples::new(model, with_lemmas);
        let learnt = lemmas::learn(&samples, (share * weights as f32) as usize, &mut random)?;
        weights -= learnt.weights;
        morphology.lemmas = Some(learnt.section);
    }
    if let Some(samples) = for_features.filter(|_| weights > 0) {
        let learnt = features::learn(
            &samples,
            new_words.as_ref(),
            lessons.dev,
            weights,
            &mut random,
        )?;
        morphology.features = Some(learnt.section);
    }
    Ok(morphology)
}

/// Whether these sentences have a FEATS column to speak of.
pub fn has_features(sentences: &[Sentence]) -> bool {
    !samples::having(&[sentences], features::is_given).is_empty()
}

/// A classifier.
struct Learnt {
    /// As a blob holds it.
    section: Vec<u8>,
    /// How many it has.
    weights: usize,
}
