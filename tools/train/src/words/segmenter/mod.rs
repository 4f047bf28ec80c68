//! Learns where words, tokens and sentences end.

mod conventions;
mod description;
mod roles;
pub(crate) mod text;

use anyhow::Result;
use arclet::Sentence;
use arclet_core::internal::character::Class;
use arclet_core::internal::segmenter::{Atom, Boundary, Choices, Context, Features, choices};
use arclet_core::internal::{Lexicon, Picked, format};
use arclet_float::{Form, Layer, Orthography, RELU, Segmenter, Tensor, Weights};
use fastrand::Rng;

use self::text::{Casing, Paragraph};
use crate::corpus::Corpus;
use crate::learning::chance::draw;
use crate::learning::graph::Graph;
use crate::learning::initialiser::Initialiser;
use crate::learning::loss::Verdict;
use crate::learning::operations::Picks;
use crate::learning::optimiser::{Optimiser, SHARDS, share_done};
use crate::settings::Settings;

/// A small treebank gets more epochs, to make up so many steps.
const FEWEST_STEPS: usize = 600;
const RATE: f32 = 0.02;
const DECAY: f32 = 0.1;
const FEATURE_DROPOUT: f32 = 0.3;
/// Each silver sentence has a turn once in so many epochs.
const SILVER_TURNS: usize = 3;

/// How a segmenter learns a kind of script.
struct Regime {
    epochs: usize,
    /// How many boundaries a shard has.
    shard: usize,
    /// The share of paragraphs that are [remixed](text::remixed).
    remixed: f32,
    /// The share of letters and numbers that pass for ones never seen. In other text those pick rows
    /// that belong to something else, and the segmenter must learn to decide from their neighbours.
    unseen: f32,
}

/// With spaces, an atom is a word, and the doubtful ends of sentences lie among names.
const SPACED: Regime = Regime {
    epochs: 160,
    shard: 2048,
    remixed: 0.7,
    unseen: 0.35,
};
/// Without, it is a character, and few of those are new.
const UNSPACED: Regime = Regime {
    epochs: 32,
    shard: 512,
    remixed: 0.0,
    unseen: 0.15,
};

/// A place between two atoms.
struct Example {
    rows: Vec<u32>,
    choices: Choices,
    gold: Boundary,
    follows_mark: bool,
}

/// Trains a segmenter. Adds its tensors to `model_weights`, and its conventions to `orthography`.
pub(crate) fn train(
    corpus: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    orthography: &mut Orthography,
    model_weights: &mut Weights,
) -> Result<Segmenter> {
    let mut segmenter = description::of(&corpus.written);
    conventions::learn(&corpus.written, &mut segmenter, orthography);
    let is_spaced = description::is_spaced(&corpus.written);
    let regime = if is_spaced { SPACED } else { UNSPACED };
    let source = Source {
        segmenter: &segmenter,
        paragraphs: text::paragraphs(&corpus.written),
        silver: if is_spaced {
            &[]
        } else {
            &corpus.silver_written
        },
        vocabulary,
        buckets: settings.segmenter_buckets,
        regime: &regime,
    };
    let mut random = Rng::with_seed(settings.seed);
    let mut weights = initial_weights(settings, &mut random);
    let mut optimiser = Optimiser::new(RATE, DECAY, settings)?;
    let forward = |graph: &mut Graph, shard: &&[Example]| forward(graph, shard, &regime);

    let tokens = corpus.written.iter().flat_map(Sentence::tokens).count();
    let epochs = regime
        .epochs
        .max(FEWEST_STEPS / tokens.div_ceil(SHARDS * regime.shard));
    for epoch in 0..epochs {
        let examples =
            orthography.with_section(|section| source.epoch(epoch, section, &mut random));
        let shards: Vec<_> = examples.chunks(regime.shard).collect();
        for (number, batch) in shards.chunks(SHARDS).enumerate() {
            let gradients = optimiser.gradients(&weights, batch, random.u64(..), forward)?;
            let done = share_done(epoch, epochs, number, shards.len());
            optimiser.step(&mut weights, &gradients, done)?;
        }
    }
    model_weights.merge(weights);
    Ok(segmenter)
}

fn initial_weights(settings: &Settings, random: &mut Rng) -> Weights {
    let width = settings.segmenter;
    let mut weights = Weights::default();
    let mut new = Initialiser {
        weights: &mut weights,
        random,
    };
    new.table(
        Layer::SegmenterHidden,
        settings.segmenter_buckets.into(),
        width,
        0.02,
    );
    new.layer(Layer::SegmenterOutput, width, Boundary::ALL.len());
    // Units that start switched on do not die before they have learned anything.
    weights.set(
        Layer::SegmenterHidden.bias(),
        Tensor::from_row(vec![1.0; width]),
    );
    weights
}

/// The text that each epoch's examples are drawn from.
struct Source<'s> {
    segmenter: &'s Segmenter,
    paragraphs: Vec<&'s [Sentence]>,
    silver: &'s [Sentence],
    vocabulary: &'s [Form],
    buckets: u16,
    regime: &'s Regime,
}

impl Source<'_> {
    /// An epoch's examples, shuffled.
    fn epoch(
        &self,
        epoch: usize,
        orthography: &format::Orthography,
        random: &mut Rng,
    ) -> Vec<Example> {
        // The vocabulary knows the training text's rare words, and will not know those of other
        // text.
        let mut lexicon = Vec::new();
        for form in self.vocabulary {
            if random.f32() > 1.0 / form.count as f32 {
                lexicon.push(form.hash);
            }
        }
        let features = Features {
            mask: self.segmenter.features,
            buckets: self.buckets,
            vocabulary: Lexicon(&lexicon),
            variants: orthography.variants,
        };
        let silver = self.silver.iter().skip(epoch % SILVER_TURNS);
        let silver = silver.step_by(SILVER_TURNS).map(|it| (vec![it], false));
        let mut gold = Vec::new();
        for (number, &sentences) in self.paragraphs.iter().enumerate() {
            let sentences = if draw(self.regime.remixed, random) {
                text::remixed(&self.paragraphs, number, random)
            } else {
                Vec::from_iter(sentences)
            };
            gold.push((sentences, true));
        }
        let mut examples = Vec::new();
        for (sentences, is_gold) in gold.into_iter().chain(silver) {
            let casing: Casing = match random.u8(..20) {
                0 => str::to_uppercase,
                1 => str::to_lowercase,
                _ => str::to_owned,
            };
            let paragraph = Paragraph::of(sentences, casing, &self.segmenter.expansions);
            let found = self.examples(&paragraph, &features, orthography, random);
            // A silver sentence is often a line that holds several, so it is no guide after a mark.
            examples.extend(
                found
                    .into_iter()
                    .filter(|example| is_gold || !example.follows_mark),
            );
        }
        random.shuffle(&mut examples);
        examples
    }

    /// The boundaries of a paragraph that the network would be asked about.
    fn examples(
        &self,
        paragraph: &Paragraph,
        features: &Features,
        orthography: &format::Orthography,
        random: &mut Rng,
    ) -> Vec<Example> {
        let mut examples = Vec::new();
        let disguise = |mut atom: Atom| {
            if atom.first != Class::Other && random.f32() < self.regime.unseen {
                atom.hash = random.u32(..);
            }
            atom
        };
        let Segmenter {
            splits,
            spaced_words,
            ..
        } = *self.segmenter;
        let visit = |text: &str, context: &Context, gold| {
            let conventional = choices(text, context, orthography);
            let choices = Choices::at(context.gap(), spaced_words).and(conventional);
            if choices.certain().is_none() && choices.allow(gold) {
                let mut rows = Picked::new();
                context.rows(text, features, &mut rows);
                examples.push(Example {
                    rows: rows.to_vec(),
                    choices,
                    gold,
                    follows_mark: context.before().last == Class::Other,
                });
            }
        };
        paragraph.walk(splits, features.variants, disguise, visit);
        examples
    }
}

/// Adds the loss of the boundaries, and returns what to scale it by.
fn forward(graph: &mut Graph, examples: &[Example], regime: &Regime) -> Result<f32> {
    let mut picks = Picks::default();
    for (number, example) in examples.iter().enumerate() {
        for &row in &example.rows {
            if graph.random.f32() > FEATURE_DROPOUT {
                picks.push(row, number);
            }
        }
    }
    let table = graph.variable(Layer::SegmenterHidden.weight())?;
    let table = (table / f64::from(1.0 - FEATURE_DROPOUT))?;
    let sums = graph.sum_rows(&table, picks, Layer::SegmenterHidden.bias(), examples.len())?;
    let hidden = graph.activate(&sums, RELU, 0.0)?;
    graph.classify(Layer::SegmenterOutput, &hidden, |row, class| {
        let example = &examples[row];
        let boundary = Boundary::ALL[class];
        if example.choices.allow(boundary) {
            (boundary == example.gold).into()
        } else {
            Verdict::Illegal
        }
    })?;
    Ok(1.0 / (SHARDS * regime.shard) as f32)
}
