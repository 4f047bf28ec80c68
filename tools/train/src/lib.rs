//! From a treebank to a float model.

mod batches;
mod corpus;
mod graph;
mod greedy;
mod initial;
mod lexicon;
mod lstm;
mod network;
mod operations;
mod optimiser;
mod oracle;
mod rounding;
mod segmenter;
mod settings;
mod tagger;
mod teacher;

use anyhow::{Result, ensure};
use arclet::{Punctuation, Scores, Sentence};
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_float::Model;
use fastrand::Rng;

use crate::batches::{Dealer, Shard};
pub use crate::corpus::Corpus;
use crate::graph::Graph;
use crate::network::Network;
use crate::optimiser::{Optimiser, SHARDS};
pub use crate::rounding::Rounding;
pub use crate::settings::{Oracle, Preset, Settings, System};
pub use crate::teacher::Teachers;

/// A small treebank gets smaller batches, so that an epoch has at least so many.
const FEWEST_BATCHES: usize = 50;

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

/// Trains a new model, or goes on training `start`, for which the corpus must be
/// [made](Corpus::continuing). The same inputs give the same model, on one kind of processor.
pub fn train(
    mut corpus: Corpus,
    dev: &[Sentence],
    settings: &Settings,
    start: Option<Model>,
    mut tell: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    settings.check()?;
    ensure!(!corpus.gold.is_empty(), "there are no sentences to train on");
    ensure!(!dev.is_empty(), "there are no development sentences");
    ensure!(
        corpus.labels.len() > 1,
        "every training sentence is a single word, so there are no arcs to learn"
    );
    if start.is_none() && segmenter::text::lacks_spacing(&corpus.written) {
        tell(Event::Warning(
            "the treebank has neither SpaceAfter=No nor # text, so the segmenter cannot learn to split punctuation off",
        ))?;
    }
    corpus.hold_out(dev);
    let batch = settings.batch.min((corpus.gold_words() / FEWEST_BATCHES).max(64));
    let (settings, mut random) =
        (&Settings { batch, ..settings.clone() }, Rng::with_seed(settings.seed));
    let mut model = match start {
        Some(model) => network::extend(model, &corpus, settings, &mut random)?,
        None => network::create(&corpus, settings, &mut random)?,
    };
    // The segmenter is trained by now, and each step would copy it for nothing.
    let fixed: Vec<_> =
        model.weights.0.extract_if(.., |name, _| name.starts_with("segmenter.")).collect();

    let network = Network::new(&model, settings)?;
    let mut dealer = Dealer::new(&corpus, settings);
    let mut optimiser = Optimiser::new(settings.rate, settings.decay, settings.rounding)?;
    let (mut best_las, mut latest) = (0.0, None);
    for epoch in 0..settings.epochs {
        let mut shards = dealer.epoch(&mut random);
        if let (Oracle::Dynamic, Some(blob)) = (settings.oracle, &latest) {
            dealer.explore(&mut shards, blob, &mut random)?;
        }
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
        whole.weights.0.extend(fixed.iter().cloned());
        settings.rounding.apply(&mut whole.weights);
        // What is scored is what would ship: the int8 blob, run by the core.
        let blob =
            latest.insert(arclet_convert::convert(&whole, Options::new(Precision::Int8))?.model);
        let scores = evaluate(blob, dev)?;
        let best = (scores.las.f1() >= best_las).then_some(&whole);
        best_las = scores.las.f1().max(best_las);
        tell(Event::Epoch { number: epoch + 1, scores: &scores, best })?;
    }
    Ok(())
}

fn evaluate(blob: &arclet::Model, gold: &[Sentence]) -> Result<Scores> {
    let (mut parser, mut predicted) = (blob.parser(), gold.to_vec());
    predicted.iter_mut().try_for_each(|sentence| parser.parse(sentence))?;
    Ok(Scores::of(gold, &predicted, Punctuation::Counted)?)
}
