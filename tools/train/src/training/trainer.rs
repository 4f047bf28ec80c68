//! One epoch: its steps, its score, and the best model so far.

use anyhow::{Context, Result};
use arclet::Sentence;
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_float::{Model, TensorName, Weights};
use fastrand::Rng;

use super::batches::Shard;
use super::distillation::SoftTeacher;
use super::evaluation::evaluate;
use super::snapshot::{Progress, Snapshot};
use super::{Best, Event};
use crate::learning::graph::Graph;
use crate::learning::optimiser::{Optimiser, SHARDS, share_done};
use crate::learning::rounding;
use crate::network::Network;
use crate::settings::Settings;

/// Two scores that differ by less are one, but for the rounding in a snapshot's JSON.
const SAME_SCORE: f64 = 1e-9;

/// A training under way.
pub(super) struct Trainer<'s> {
    settings: &'s Settings,
    dev: &'s [Sentence],
    /// With exact weights, and without the segmenter's.
    model: Model,
    /// These are trained by now, and each step would copy them for nothing.
    segmenter_weights: Weights,
    network: Network,
    soft_teacher: Option<SoftTeacher>,
    optimiser: Optimiser,
    pub progress: Progress,
    best: Option<Best>,
    /// The model as the last epoch left it, as int8.
    pub latest_blob: arclet::Model,
}

impl<'s> Trainer<'s> {
    pub fn new(start: Snapshot, settings: &'s Settings, dev: &'s [Sentence]) -> Result<Self> {
        let Snapshot {
            mut model,
            moments,
            progress,
        } = start;
        let latest_blob = int8_blob(&rounded(&model, settings))?;
        let segmenter_weights = model.weights.take(TensorName::is_segmenter);
        let mut optimiser = Optimiser::new(settings.rate, settings.decay, settings)?;
        optimiser.moments = moments;
        Ok(Self {
            settings,
            dev,
            best: None,
            network: Network::new(&model, settings)?,
            soft_teacher: None,
            model,
            segmenter_weights,
            optimiser,
            progress,
            latest_blob,
        })
    }

    /// Learns this model's scores from now on, beside the right answers.
    pub fn distil(&mut self, teacher: &Model) -> Result<()> {
        let teacher = SoftTeacher::new(teacher, &self.model, self.settings);
        self.soft_teacher = Some(teacher.context("cannot learn from those soft labels")?);
        Ok(())
    }

    /// Finds the best model of an interrupted training, by the score that its snapshot records.
    pub fn recover_best(
        &mut self,
        saved: Vec<Model>,
        tell: &mut impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let recorded = self.progress.best_las;
        let las_of = |blob: &arclet::Model| {
            evaluate(blob, self.dev, self.settings.arch).map(|scores| scores.las.f1())
        };
        let is_recorded = |las: f64| (las - recorded).abs() < SAME_SCORE;

        // Of epochs with the same score, the latest is the best.
        let mut best = Best {
            model: rounded(&self.exact_model(), self.settings),
            las: las_of(&self.latest_blob)?,
        };
        if !is_recorded(best.las) {
            let has_score = |model: &Model| {
                let las = int8_blob(model).and_then(|blob| las_of(&blob));
                las.is_ok_and(is_recorded)
            };
            match saved.into_iter().find(has_score) {
                Some(model) => {
                    best = Best {
                        model,
                        las: recorded,
                    }
                }
                None => tell(Event::Warning(&format!(
                    "the interrupted training's best model (dev LAS {recorded:.2}) is gone, so its \
                     latest ({:.2}) stands in",
                    best.las
                )))?,
            }
        }
        self.progress.best_las = best.las;
        tell(Event::Resumed(self.best.insert(best)))
    }

    /// Takes a step for each batch.
    pub fn learn_epoch(
        &mut self,
        shards: &[Shard],
        random: &mut Rng,
        tell: &mut impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let forward = |graph: &mut Graph, shard: &Shard| {
            if let Some(teacher) = &self.soft_teacher {
                graph.soft_labels = teacher.label(&shard.examples)?;
            }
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
    pub fn finish_epoch(&mut self, tell: &mut impl FnMut(Event) -> Result<()>) -> Result<()> {
        let exact = self.exact_model();
        // What is scored is what would ship: the int8 blob, run by the core.
        let rounded = rounded(&exact, self.settings);
        self.latest_blob = int8_blob(&rounded)?;
        let scores = evaluate(&self.latest_blob, self.dev, self.settings.arch)?;

        let las = scores.las.f1();
        let is_best = las >= self.progress.best_las;
        if is_best {
            self.progress.best_las = las;
            self.best = Some(Best {
                model: rounded,
                las,
            });
        }
        self.progress.epochs += 1;
        tell(Event::Epoch {
            number: self.progress.epochs,
            scores: &scores,
            best: self.best.as_ref().filter(|_| is_best),
            snapshot: Box::new(Snapshot {
                model: exact,
                moments: self.optimiser.moments.clone(),
                progress: self.progress,
            }),
        })
    }

    pub fn into_best(self) -> Result<Best> {
        self.best.context("no epoch gave a model")
    }

    fn exact_model(&self) -> Model {
        let mut exact = self.model.clone();
        exact.weights.merge(self.segmenter_weights.clone());
        exact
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

pub(super) fn int8_blob(model: &Model) -> Result<arclet::Model> {
    Ok(arclet_convert::convert(model, Options::new(Precision::Int8))?.model)
}
