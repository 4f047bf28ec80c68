//! The loop over epochs.

mod augmentation;
mod batches;
mod distillation;
mod evaluation;
mod grafting;
pub(crate) mod morphology;
pub(crate) mod snapshot;
pub(crate) mod teacher;
mod trainer;

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, ensure};
use arclet::{Scores, Sentence};
use arclet_float::Model;
use fastrand::Rng;

use self::batches::{Batcher, LONGEST_EXPLORED};
use self::morphology::Learnt;
use self::snapshot::{Progress, Snapshot};
use self::trainer::{Trainer, int8_blob};
use crate::corpus::Corpus;
use crate::learning::moments::Moments;
use crate::network::{self, Initial};
use crate::settings::{Architecture, Oracle, Settings};
use crate::words::segmenter::text::lacks_spacing;

/// A small treebank gets smaller batches, so that an epoch has at least so many.
const FEWEST_BATCHES: usize = 50;
/// But it does not shrink them below so many words.
const SMALLEST_BATCH: usize = 64;
/// The most characters of a sentence that a joint model learns from. Training takes memory for each.
const LONGEST_JOINT: usize = 1000;

/// What training tells its caller as it goes.
pub enum Event<'a> {
    /// Something that the user should know.
    Warning(&'a str),
    /// The share of the work that is done.
    Progress(f32),
    /// An interrupted training goes on, and this is its best model so far.
    Resumed(&'a Best),
    /// An epoch has ended.
    Epoch {
        /// From 1.
        number: usize,
        /// Those of the model as int8, on the development sentences' gold words, or for a joint
        /// model on their text.
        scores: &'a Scores,
        /// The model, if no earlier one had a higher LAS.
        best: Option<&'a Best>,
        /// What to resume from.
        snapshot: Box<Snapshot>,
    },
    /// The best model has been given lemmas or features.
    Morphology(&'a Learnt),
}

/// The model of the epoch with the highest score.
pub struct Best {
    /// With rounded weights, if training rounds them.
    pub model: Model,
    /// On the development sentences.
    pub las: f64,
}

/// Where a training starts.
pub enum Start {
    /// At the first epoch.
    Afresh,
    /// Where an earlier one, with the same data and settings, was interrupted.
    Snapshot {
        /// Its state.
        snapshot: Box<Snapshot>,
        /// Models of which one may be its best so far.
        saved: Vec<Model>,
    },
}

/// A training that is ready to run.
pub struct Training<'d> {
    corpus: Corpus,
    dev: &'d [Sentence],
    settings: Settings,
    initial: Option<Initial>,
    soft_teacher: Option<Model>,
    fingerprint: u64,
    /// How many sentences were too long to learn from.
    dropped: usize,
}

impl<'d> Training<'d> {
    /// Checks the data and the settings. With an `initial` model, for which the corpus must be
    /// [made](Corpus::continuing), training goes on from its weights and not from random ones.
    pub fn new(
        mut corpus: Corpus,
        dev: &'d [Sentence],
        settings: &Settings,
        initial: Option<Initial>,
    ) -> Result<Self> {
        settings.check()?;
        corpus.number_bundles();
        let mut dropped = 0;
        if settings.arch == Architecture::Joint {
            dropped = corpus.drop_longer_than(LONGEST_JOINT);
            ensure!(
                dropped == 0 || !corpus.gold.is_empty(),
                "every sentence has more than {LONGEST_JOINT} characters, which is a joint model's \
                 limit in training"
            );
        }
        check_data(&corpus, dev)?;
        corpus.hold_out(dev);
        let settings = with_fitting_batch(settings, &corpus);
        Ok(Self {
            fingerprint: snapshot::fingerprint(&corpus, dev, &settings),
            corpus,
            dev,
            settings,
            initial,
            soft_teacher: None,
            dropped,
        })
    }

    /// Learns a `teacher`'s scores of each choice, beside the right answers.
    pub fn distil(&mut self, teacher: Model) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        (self.fingerprint, teacher.to_checkpoint()?).hash(&mut hasher);
        self.fingerprint = hasher.finish();
        self.soft_teacher = Some(teacher);
        Ok(())
    }

    /// Takes other settings, if they are the ones that `snapshot` was made with. Returns whether it
    /// did.
    pub fn fall_back_to(&mut self, settings: &Settings, snapshot: &Snapshot) -> bool {
        let settings = with_fitting_batch(settings, &self.corpus);
        let fingerprint = snapshot::fingerprint(&self.corpus, self.dev, &settings);
        let is_theirs = fingerprint == snapshot.progress.fingerprint;
        if !is_theirs || fingerprint == self.fingerprint || self.soft_teacher.is_some() {
            return false;
        }
        self.settings = settings;
        self.fingerprint = fingerprint;
        true
    }

    /// A hash of all that decides the result.
    pub fn id(&self) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        self.fingerprint.hash(&mut hasher);
        self.corpus.lexicon.hash_vectors(&mut hasher);
        if let Some(Initial {
            model, relearnt, ..
        }) = &self.initial
        {
            model.to_checkpoint()?.hash(&mut hasher);
            relearnt.hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    /// What the user should know of the data.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.initial.is_none() && lacks_spacing(&self.corpus.written) {
            warnings.push(
                "the treebank has neither SpaceAfter=No nor # text, so the segmenter cannot learn \
                 to split punctuation off"
                    .into(),
            );
        }
        if self.dropped > 0 {
            warnings.push(format!(
                "{} sentences are left out: a joint model learns from those of up to \
                 {LONGEST_JOINT} characters",
                self.dropped
            ));
        }
        let examples = self.corpus.gold.iter().chain(&self.corpus.silver);
        let unexplored = examples
            .filter(|example| example.len() > LONGEST_EXPLORED)
            .count();
        if self.settings.oracle == Oracle::Dynamic && unexplored > 0 {
            warnings.push(format!(
                "{unexplored} sentences have more than {LONGEST_EXPLORED} words, and are learnt with \
                 the static oracle"
            ));
        }
        warnings.extend(self.corpus.warnings().into_iter().map(String::from));
        warnings
    }

    /// Trains a model. The same inputs give the same one, on one kind of processor.
    pub fn run(mut self, start: Start, mut tell: impl FnMut(Event) -> Result<()>) -> Result<Best> {
        let initial = self.initial.take();
        let is_new = initial.is_none();
        let settings = &self.settings;
        let mut random = Rng::with_seed(settings.seed);
        let mut for_weights = random.fork();
        let mut trainer = match start {
            Start::Afresh => {
                let beginning = self.beginning(initial, &mut for_weights)?;
                Trainer::new(beginning, settings, self.dev)?
            }
            Start::Snapshot { snapshot, saved } => {
                ensure!(
                    snapshot.progress.fingerprint == self.fingerprint,
                    "the interrupted training had other data or settings"
                );
                let mut trainer = Trainer::new(*snapshot, settings, self.dev)?;
                trainer.recover_best(saved, &mut tell)?;
                trainer
            }
        };
        if let Some(teacher) = &self.soft_teacher {
            trainer.distil(teacher)?;
        }

        let mut batcher = Batcher::new(&self.corpus, settings);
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
            trainer.finish_epoch(&mut tell)?;
        }

        let mut best = trainer.into_best()?;
        let weights = if is_new {
            morphology::weights_for(&best.model, settings)
        } else {
            settings.morphology
        };
        let learnt = morphology::learn(
            &int8_blob(&best.model)?,
            &self.corpus,
            self.dev,
            weights,
            settings.seed,
        )?;
        if !learnt.morphology.is_empty() {
            tell(Event::Morphology(&learnt))?;
        }
        best.model.morphology = learnt.morphology;
        Ok(best)
    }

    /// Takes only the last step, for a model that is trained already.
    pub fn learn_morphology(&self, blob: &arclet::Model) -> Result<Learnt> {
        morphology::learn(
            blob,
            &self.corpus,
            self.dev,
            self.settings.morphology,
            self.settings.seed,
        )
    }

    /// The state before the first epoch.
    fn beginning(&self, initial: Option<Initial>, random: &mut Rng) -> Result<Snapshot> {
        let model = match initial {
            None => network::create(&self.corpus, &self.settings, random)?,
            Some(initial) => network::extend(initial, &self.corpus, &self.settings, random)?,
        };
        Ok(Snapshot {
            model,
            moments: Moments::default(),
            progress: Progress {
                fingerprint: self.fingerprint,
                ..Progress::default()
            },
        })
    }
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

fn with_fitting_batch(settings: &Settings, corpus: &Corpus) -> Settings {
    let largest = (corpus.gold_words() / FEWEST_BATCHES).max(SMALLEST_BATCH);
    Settings {
        batch: settings.batch.min(largest),
        ..settings.clone()
    }
}
