//! A whole model: its parts made or extended, and their losses summed.

use anyhow::{Context, Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Key, Rewrite, System};
use arclet_float::{About, Model, Weights};
use fastrand::Rng;

use crate::corpus::Example;
use crate::graph::Graph;
use crate::initial::Initialiser;
use crate::{Corpus, Oracle, Rounding, Settings, greedy, segmenter, tagger};

/// A model with a trained segmenter, and random weights for the rest.
pub(crate) fn create(corpus: &Corpus, settings: &Settings, random: &mut Rng) -> Result<Model> {
    let (vocabulary, mut weights) = (corpus.vocabulary(settings.words), Weights::default());
    let mut new = Initialiser { weights: &mut weights, random };
    let tagger = Some(tagger::create(corpus, &vocabulary, settings, &mut new));
    let parser = greedy::features::create(corpus, &vocabulary, settings, &mut new)?;
    let train = || segmenter::train(&corpus.written, &vocabulary, settings, &mut weights);
    let segmenter = (settings.segmenter > 0).then(train).transpose()?;
    let is_packed = settings.rounding == Rounding::Int4;
    Ok(Model { about: About::default(), vocabulary, segmenter, tagger, parser, is_packed, weights })
}

/// The model, with room for what is new in the corpus. Its segmenter stays as it is.
pub(crate) fn extend(
    mut model: Model,
    corpus: &Corpus,
    settings: &Settings,
    random: &mut Rng,
) -> Result<Model> {
    // This also holds a model from a file to the shapes that training counts on.
    arclet_convert::reference(&model)?;
    let Model { vocabulary, tagger, parser, weights, .. } = &mut model;
    let reads_forms = |lookup: &arclet_float::Lookup| {
        (lookup.recipe.key, lookup.recipe.rewrite) == (Key::Column(Column::Form), Rewrite::Fold)
    };
    let is_native = !parser.policy.is_joint
        && parser.policy.root_label == Some(1)
        && parser.lookups.iter().all(reads_forms);
    let tagger = tagger
        .as_mut()
        .filter(|_| is_native)
        .context("only a model that Arclet trained can be trained further")?;
    let mut new = Initialiser { weights, random };
    tagger::extend(tagger, vocabulary, corpus, settings, &mut new)?;
    greedy::features::extend(parser, corpus, settings, &mut new)?;
    model.is_packed = settings.rounding == Rounding::Int4;
    Ok(model)
}

/// The tagger and the parser, which train together.
pub(crate) struct Network(tagger::Network, greedy::Network);

impl Network {
    pub fn new(model: &Model, settings: &Settings) -> Result<Self> {
        let tagger = model.tagger.as_ref().context("the model has no tagger")?;
        ensure!(
            settings.oracle == Oracle::Static || model.parser.policy.system != System::Swap,
            "the swap system has no dynamic oracle"
        );
        Ok(Self(
            tagger::Network::new(model, tagger, settings.dropout),
            greedy::Network::new(&model.parser, &model.vocabulary, settings),
        ))
    }

    pub fn forward(&self, graph: &mut Graph, examples: &[Example]) -> Result<()> {
        let tagged = self.0.forward(graph, examples)?;
        self.1.forward(graph, examples, &tagged)
    }
}
