//! The last step of a training: lemmas and features.

use anyhow::Result;
use arclet::{Punctuation, Scores, Sentence};
use arclet_float::{Model, Morphology};
use arclet_morphology::Lessons;

use crate::corpus::Corpus;
use crate::settings::Settings;

/// A model's lemmas and features, and its scores with them on the development sentences.
pub struct Learnt {
    /// The classifiers.
    pub morphology: Morphology,
    /// From gold words.
    pub scores: Scores,
}

/// How many weights a new model gets. A small treebank has fewer frequent words than the settings
/// allow, and the flash that this saves is spent here.
pub(super) fn weights_for(model: &Model, settings: &Settings) -> usize {
    const WEIGHTS_A_WORD: usize = 5;
    const MOST_GROWTH: usize = 10;
    let spare_words = settings.words.saturating_sub(model.vocabulary.len());
    let weights = settings
        .morphology
        .saturating_add(WEIGHTS_A_WORD.saturating_mul(spare_words));
    weights.min(MOST_GROWTH.saturating_mul(settings.morphology))
}

/// Learns lemmas and features for `blob`. A classifier that it has already stays, unless the new one
/// does better on `dev`: a few corrected sentences must not undo what a whole treebank taught.
pub(super) fn learn(
    blob: &arclet::Model,
    corpus: &Corpus,
    dev: &[Sentence],
    weights: usize,
    seed: u64,
) -> Result<Learnt> {
    let lessons = Lessons {
        treebanks: &corpus.treebanks(),
        dev,
        weights,
        seed,
    };
    let score = |morphology: &Morphology| {
        let blob = arclet_convert::with_morphology(blob, morphology)?;
        let mut parser = blob.parser().morphology(true);
        let mut predicted = dev.to_vec();
        for sentence in &mut predicted {
            parser.parse(sentence)?;
        }
        anyhow::Ok(Scores::of(dev, &predicted, Punctuation::Counted)?)
    };

    let old = Morphology::of(blob.core().blob());
    let mut morphology = arclet_morphology::learn(blob, &lessons)?;
    if !old.is_empty() {
        let old_scores = score(&old)?;
        let new_scores = score(&morphology)?;
        // Sentences without features would favour the classifier that gives fewest.
        let can_judge = arclet_morphology::has_features(dev);
        let is_better = new_scores.lemmas.correct > old_scores.lemmas.correct;
        morphology.lemmas = choose(old.lemmas, morphology.lemmas, is_better);
        let is_better = can_judge && new_scores.ufeats.correct > old_scores.ufeats.correct;
        morphology.features = choose(old.features, morphology.features, is_better);
    }
    let scores = score(&morphology)?;
    Ok(Learnt { morphology, scores })
}

fn choose<T>(old: Option<T>, new: Option<T>, is_new_better: bool) -> Option<T> {
    if is_new_better {
        new.or(old)
    } else {
        old.or(new)
    }
}
