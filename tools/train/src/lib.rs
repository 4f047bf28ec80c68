//! From a treebank to a float model.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod batches;
mod biaffine;
mod corpus;
mod graph;
mod greedy;
mod initial;
mod joint;
mod lexicon;
mod lstm;
mod network;
mod operations;
mod optimiser;
mod oracle;
mod preset;
mod rounding;
mod segmenter;
mod settings;
mod snapshot;
mod tagger;
mod teacher;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use arclet::{Punctuation, Scores, Sentence};
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_float::{Model, TensorName};
use fastrand::Rng;

use crate::batches::{Dealer, Shard};
pub use crate::corpus::Corpus;
use crate::graph::Graph;
use crate::network::Network;
use crate::optimiser::{Optimiser, SHARDS};
pub use crate::preset::Preset;
pub use crate::rounding::Rounding;
pub use crate::settings::{Architecture, Oracle, Settings, Stack, System};
use crate::snapshot::Marks;
pub use crate::snapshot::Snapshot;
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
        /// Those of the model as int8, on the development sentences' gold words, or for a joint
        /// model on their text.
        scores: &'a Scores,
        /// The model, if no earlier one had a higher LAS.
        best: Option<&'a Model>,
        /// What to resume from.
        snapshot: Box<Snapshot>,
    },
}

/// What training starts from.
pub enum Start {
    /// Random weights.
    Nothing,
    /// A trained model, for which the corpus must be [made](Corpus::continuing).
    Model(Box<Model>),
    /// An earlier training with the same data and settings.
    Snapshot(Box<Snapshot>),
}

/// Trains a model, and returns its best LAS on `dev`. The same inputs give the same model, on one kind
/// of processor.
pub fn train(
    mut corpus: Corpus,
    dev: &[Sentence],
    settings: &Settings,
    start: Start,
    mut tell: impl FnMut(Event) -> Result<()>,
) -> Result<f64> {
    settings.check()?;
    ensure!(
        !corpus.gold.is_empty(),
        "there are no sentences to train on"
    );
    ensure!(!dev.is_empty(), "there are no development sentences");
    ensure!(
        corpus.labels.len() > 1,
        "every training sentence is a single word, so there are no arcs to learn"
    );
    if matches!(start, Start::Nothing) && segmenter::text::lacks_spacing(&corpus.written) {
        tell(Event::Warning(
            "the treebank has neither SpaceAfter=No nor # text, so the segmenter cannot learn to split punctuation off",
        ))?;
    }
    corpus
        .doubts()
        .try_for_each(|doubt| tell(Event::Warning(doubt)))?;
    corpus.hold_out(dev);
    let batch = settings
        .batch
        .min((corpus.gold_words() / FEWEST_BATCHES).max(64));
    let (settings, mut random) = (
        &Settings {
            batch,
            ..settings.clone()
        },
        Rng::with_seed(settings.seed),
    );
    let mut optimiser = Optimiser::new(settings.rate, settings.decay, settings.rounding)?;
    let mut marks = Marks {
        fingerprint: snapshot::fingerprint(&corpus, dev, settings),
        ..Marks::default()
    };
    let mut model = match (start, &mut random.fork()) {
        (Start::Nothing, random) => network::create(&corpus, settings, random)?,
        (Start::Model(model), random) => network::extend(*model, &corpus, settings, random)?,
        (Start::Snapshot(snapshot), _) => {
            ensure!(
                snapshot.marks.fingerprint == marks.fingerprint,
                "the interrupted training had other data or settings"
            );
            (marks, optimiser.moments) = (snapshot.marks, snapshot.moments);
            snapshot.model
        }
    };
    // What is scored is what would ship: the int8 blob, run by the core.
    let ship = |mut model: Model| {
        settings.rounding.apply(&mut model.weights);
        arclet_convert::convert(&model, Options::new(Precision::Int8))
            .map(|blob| (model, blob.model))
    };
    let mut latest = ship(model.clone())?.1;
    // The segmenter is trained by now, and each step would copy it for nothing.
    let fixed = model.weights.take(TensorName::is_segmenter);

    let network = Network::new(&model, settings)?;
    let mut dealer = Dealer::new(&corpus, settings);
    for epoch in 0..settings.epochs {
        // An epoch that is done is dealt all the same, so that the later ones are as they would have been.
        let mut random = random.fork();
        let mut shards = dealer.epoch(&mut random);
        if epoch < marks.epochs {
            continue;
        } else if settings.oracle == Oracle::Dynamic && epoch > 0 {
            dealer.explore(&mut shards, &latest, &mut random)?;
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
        let mut exact = model.clone();
        exact.weights.merge(fixed.clone());
        let rounded;
        (rounded, latest) = ship(exact.clone())?;
        let scores = evaluate(&latest, dev, settings.arch)?;
        let best = (scores.las.f1() >= marks.best_las).then_some(&rounded);
        marks = Marks {
            epochs: epoch + 1,
            best_las: scores.las.f1().max(marks.best_las),
            ..marks
        };
        let snapshot = Snapshot {
            model: exact,
            moments: optimiser.moments.clone(),
            marks,
        }
        .into();
        tell(Event::Epoch {
            number: marks.epochs,
            scores: &scores,
            best,
            snapshot,
        })?;
    }
    Ok(marks.best_las)
}

fn evaluate(blob: &arclet::Model, gold: &[Sentence], arch: Architecture) -> Result<Scores> {
    let (mut parser, mut predicted) = (blob.parser(), gold.to_vec());
    if arch == Architecture::Joint {
        let spell =
            |token: arclet::Token| [token.form, if token.space_after { " " } else { "" }].concat();
        let lines = Vec::from_iter(
            gold.iter()
                .map(|sentence| String::from_iter(sentence.tokens().map(spell))),
        )
        .join("\n");
        predicted = arclet::Reader::new(lines.as_bytes(), arclet::Input::Lines, blob)
            .collect::<Result<_, _>>()?;
    }
    predicted
        .iter_mut()
        .try_for_each(|sentence| parser.parse(sentence))?;
    Ok(Scores::of(gold, &predicted, Punctuation::Counted)?)
}
