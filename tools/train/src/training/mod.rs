//! The loop over epochs.

mod batches;
mod evaluation;
pub(crate) mod snapshot;
pub(crate) mod teacher;

use anyhow::{Result, ensure};
use arclet::{Scores, Sentence};
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_float::{Model, TensorName, Weights};
use fastrand::Rng;

use self::batches::{Batcher, Shard};
use self::evaluation::evaluate;
use self::snapshot::{Progress, Snapshot};
use crate::corpus::Corpus;
use crate::learning::graph::Graph;
use crate::learning::optimiser::{Moments, Optimiser, SHARDS, share_done};
use crate::learning::rounding;
use crate::network::{self, Network};
use crate::settings::{Oracle, Settings};
use crate::words::segmenter::text::lacks_spacing;

/// A small treebank gets smaller batches, so that an epoch has at least so many.
const FEWEST_BATCHES: usize = 50;
/// But it does not shrink them below so many words.
const SMALLEST_BATCH: usize = 64;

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

/// Trains a model, and returns its best LAS on `dev`. The same inputs give the same model, on one
/// kind of processor.
pub fn train(
    mut corpus: Corpus,
    dev: &[Sentence],
    settings: &Settings,
    start: Start,
    mut tell: impl FnMut(Event) -> Result<()>,
) -> Result<f64> {
    settings.check()?;
    check_data(&corpus, dev)?;
    for warning in warnings(&corpus, &start) {
        tell(Event::Warning(warning))?;
    }
    corpus.hold_out(dev);
    let settings = &with_fitting_batch(settings, &corpus);

    let mut random = Rng::with_seed(settings.seed);
    let start = starting_point(start, &corpus, dev, settings, &mut random.fork())?;
    let mut trainer = Trainer::new(start, settings)?;
    let mut batcher = Batcher::new(&corpus, settings);
    for epoch in 0..settings.epochs {
        // An epoch that is done is drawn all the same, so that the later ones are as they would
        // have been without the interruption.
        let mut random = random.fork();
        let mut shards = batcher.epoch(&mut random);
        if epoch < trainer.progress.epochs {
            continue;
        }
        if settings.oracle == Oracle::Dynamic && epoch > 0 {
            batcher.explore(&mut shards, &trainer.latest_blob, &mut random)?;
        }
        trainer.learn_epoch(&shards, &mut random, &mut tell)?;
        trainer.finish_epoch(dev, &mut tell)?;
    }
    Ok(trainer.progress.best_las)
}

fn check_data(corpus: &Corpus, dev: &[Sentence]) -> Result<()> {
    ensure!(
        !corpus.gold.is_empty(),
        "there are no sentences to train on"
    );
    ensure!(!dev.is_empty(), "there are no development sentences");
    ensure!(
        corpus.labels.len() > 1,
        "every training sentence is a single word, so there are no arcs to learn"
    );
    Ok(())
}

fn warnings(corpus: &Corpus, start: &Start) -> Vec<&'static str> {
    let mut warnings = Vec::new();
    if matches!(start, Start::Nothing) && lacks_spacing(&corpus.written) {
        warnings.push(
            "the treebank has neither SpaceAfter=No nor # text, so the segmenter cannot learn to \
             split punctuation off",
        );
    }
    warnings.extend(corpus.warnings());
    warnings
}

fn with_fitting_batch(settings: &Settings, corpus: &Corpus) -> Settings {
    let largest = (corpus.gold_words() / FEWEST_BATCHES).max(SMALLEST_BATCH);
    Settings {
        batch: settings.batch.min(largest),
        ..settings.clone()
    }
}

/// The state before the first epoch that is still to run.
fn starting_point(
    start: Start,
    corpus: &Corpus,
    dev: &[Sentence],
    settings: &Settings,
    random: &mut Rng,
) -> Result<Snapshot> {
    let fingerprint = snapshot::fingerprint(corpus, dev, settings);
    let model = match start {
        Start::Nothing => network::create(corpus, settings, random)?,
        Start::Model(model) => network::extend(*model, corpus, settings, random)?,
        Start::Snapshot(snapshot) => {
            ensure!(
                snapshot.progress.fingerprint == fingerprint,
                "the interrupted training had other data or settings"
            );
            return Ok(*snapshot);
        }
    };
    Ok(Snapshot {
        model,
        moments: Moments::default(),
        progress: Progress {
            fingerprint,
            ..Progress::default()
        },
    })
}

/// A training under way.
struct Trainer<'s> {
    settings: &'s Settings,
    /// With exact weights, and without the segmenter's.
    model: Model,
    /// These are trained by now, and each step would copy them for nothing.
    segmenter_weights: Weights,
    network: Network,
    optimiser: Optimiser,
    progress: Progress,
    /// The model as the last epoch left it, as int8.
    latest_blob: arclet::Model,
}

impl<'s> Trainer<'s> {
    fn new(start: Snapshot, settings: &'s Settings) -> Result<Self> {
        let Snapshot {
            mut model,
            moments,
            progress,
        } = start;
        let latest_blob = int8_blob(&rounded(&model, settings))?;
        let segmenter_weights = model.weights.take(TensorName::is_segmenter);
        let mut optimiser = Optimiser::new(settings.rate, settings.decay, settings.rounding)?;
        optimiser.moments = moments;
        Ok(Self {
            settings,
            network: Network::new(&model, settings)?,
            model,
            segmenter_weights,
            optimiser,
            progress,
            latest_blob,
        })
    }

    /// Takes a step for each batch.
    fn learn_epoch(
        &mut self,
        shards: &[Shard],
        random: &mut Rng,
        tell: &mut impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let forward = |graph: &mut Graph, shard: &Shard| {
            self.network.forward(graph, &shard.examples)?;
            Ok(shard.weight / self.settings.batch as f32)
        };
        let weights = &mut self.model.weights;
        for (number, batch) in shards.chunks(SHARDS).enumerate() {
            let gradients = self
                .optimiser
                .gradients(weights, batch, random.u64(..), forward)?;
            let done = share_done(
                self.progress.epochs,
                self.settings.epochs,
                number,
                shards.len(),
            );
            self.optimiser.step(weights, &gradients, done)?;
            tell(Event::Progress(done))?;
        }
        Ok(())
    }

    /// Scores the model, and tells the caller what to keep.
    fn finish_epoch(
        &mut self,
        dev: &[Sentence],
        tell: &mut impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let mut exact = self.model.clone();
        exact.weights.merge(self.segmenter_weights.clone());
        // What is scored is what would ship: the int8 blob, run by the core.
        let rounded = rounded(&exact, self.settings);
        self.latest_blob = int8_blob(&rounded)?;
        let scores = evaluate(&self.latest_blob, dev, self.settings.arch)?;

        let las = scores.las.f1();
        let is_best = las >= self.progress.best_las;
        self.progress.best_las = las.max(self.progress.best_las);
        self.progress.epochs += 1;
        tell(Event::Epoch {
            number: self.progress.epochs,
            scores: &scores,
            best: is_best.then_some(&rounded),
            snapshot: Box::new(Snapshot {
                model: exact,
                moments: self.optimiser.moments.clone(),
                progress: self.progress,
            }),
        })
    }
}

/// The model with the weights that a step of training sees.
fn rounded(model: &Model, settings: &Settings) -> Model {
    let mut model = model.clone();
    for (name, tensor) in model.weights.iter_mut() {
        tensor.values = rounding::rounded(settings.rounding, name, tensor);
    }
    model
}

fn int8_blob(model: &Model) -> Result<arclet::Model> {
    Ok(arclet_convert::convert(model, Options::new(Precision::Int8))?.model)
}
