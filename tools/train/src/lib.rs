//! From a treebank to a float model.

mod batches;
mod corpus;
mod graph;
mod greedy;
mod initial;
mod lstm;
mod optimiser;
mod oracle;
mod segmenter;
mod settings;
mod tagger;

use anyhow::{Context, Result, ensure};
use arclet::{Punctuation, Scores, Sentence};
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_float::{About, Model, Weights};
use fastrand::Rng;

use crate::batches::{Dealer, Shard};
pub use crate::corpus::Corpus;
use crate::graph::Graph;
use crate::initial::Initialiser;
use crate::optimiser::{Optimiser, SHARDS};
pub use crate::settings::{Preset, Settings};

/// What training tells its caller as it goes.
pub enum Event<'a> {
    /// Something that the user should know.
    Warning(&'a str),
    /// The share of the work that is done.
    Progress(f32),
    /// An epoch has ended.
    Epoch {
        /// From 1.
        number: usize,
        /// Those of the model as int8, on the development sentences' gold words.
        scores: &'a Scores,
        /// The model, if no earlier one had a higher LAS.
        best: Option<&'a Model>,
    },
}

/// Trains a model. The same corpus and settings give the same model, on one kind of processor.
pub fn train(
    mut corpus: Corpus,
    dev: &[Sentence],
    settings: &Settings,
    about: About,
    mut tell: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    settings.check()?;
    ensure!(!corpus.gold.is_empty(), "there are no sentences to train on");
    ensure!(!dev.is_empty(), "there are no development sentences");
    ensure!(
        corpus.labels.len() > 1,
        "every training sentence is a single word, so there are no arcs to learn"
    );
    if segmenter::text::lacks_spacing(&corpus.written) {
        tell(Event::Warning(
            "the treebank has neither SpaceAfter=No nor # text, so the segmenter cannot learn to split punctuation off",
        ))?;
    }
    let mut random = Rng::with_seed(settings.seed);
    let mut model = create(&corpus, settings, about, &mut random);
    let mut fixed = Weights::default();
    if settings.segmenter > 0 {
        let written = std::mem::take(&mut corpus.written);
        model.segmenter =
            Some(segmenter::train(&written, &model.vocabulary, settings, &mut fixed)?);
    }

    let network = Network::new(&model, settings)?;
    let (mut dealer, mut optimiser) =
        (Dealer::new(&corpus, settings), Optimiser::new(settings.rate, settings.decay)?);
    let mut best_las = 0.0;
    for epoch in 0..settings.epochs {
        let shards = dealer.epoch(&mut random);
        for (number, batch) in shards.chunks(SHARDS).enumerate() {
            let forward = |graph: &mut Graph, shard: &Shard| {
                network
                    .forward(graph, &shard.examples)
                    .map(|()| shard.weight / settings.batch as f32)
            };
            let gradients = optimiser.gradients(&model.weights, batch, random.u64(..), forward)?;
            let progress = (epoch as f32 + (number * SHARDS) as f32 / shards.len() as f32)
                / settings.epochs as f32;
            optimiser.step(&mut model.weights, &gradients, progress)?;
            tell(Event::Progress(progress))?;
        }
        let mut whole = model.clone();
        whole.weights.0.extend(fixed.0.clone());
        let scores = evaluate(&whole, dev)?;
        let best = (scores.las.f1() >= best_las).then_some(&whole);
        best_las = scores.las.f1().max(best_las);
        tell(Event::Epoch { number: epoch + 1, scores: &scores, best })?;
    }
    Ok(())
}

fn create(corpus: &Corpus, settings: &Settings, about: About, random: &mut Rng) -> Model {
    let (vocabulary, mut weights) = (corpus.vocabulary(settings.words), Weights::default());
    let mut new = Initialiser { weights: &mut weights, random };
    let tagger = tagger::create(corpus, &vocabulary, settings, &mut new);
    let parser = greedy::features::create(corpus, &vocabulary, settings, &mut new);
    Model { about, vocabulary, segmenter: None, tagger: Some(tagger), parser, weights }
}

/// The tagger and the parser, which train together.
struct Network(tagger::Network, greedy::Network);

impl Network {
    fn new(model: &Model, settings: &Settings) -> Result<Self> {
        let tagger = model.tagger.as_ref().context("the model has no tagger")?;
        Ok(Self(
            tagger::Network::new(model, tagger, settings.dropout),
            greedy::Network::new(model, settings.dropout),
        ))
    }

    fn forward(&self, graph: &mut Graph, examples: &[corpus::Example]) -> Result<()> {
        let tagged = self.0.forward(graph, examples)?;
        self.1.forward(graph, examples, &tagged)
    }
}

/// Scores what would ship: the int8 blob, run by the core.
fn evaluate(model: &Model, gold: &[Sentence]) -> Result<Scores> {
    let blob = arclet_convert::convert(model, Options::new(Precision::Int8))?.model;
    let (mut parser, mut predicted) = (blob.parser(), gold.to_vec());
    predicted.iter_mut().try_for_each(|sentence| parser.parse(sentence))?;
    Ok(Scores::of(gold, &predicted, Punctuation::Counted)?)
}
