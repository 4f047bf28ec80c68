//! Learns where words, tokens and sentences end.

pub(crate) mod text;

use anyhow::Result;
use arclet::Sentence;
use arclet_core::internal::character::Class;
use arclet_core::internal::segmenter::{Atoms, Boundary, Context, FEATURES, Features, Gap};
use arclet_core::internal::{Lexicon, Picked};
use arclet_float::{Form, Layer, RELU, Segmenter, Weights};
use fastrand::Rng;

use self::text::{Casing, Paragraph};
use crate::graph::{Graph, Verdict};
use crate::initial::Initialiser;
use crate::operations::Picks;
use crate::optimiser::{Optimiser, SHARDS};
use crate::tagger::mask;
use crate::{Corpus, Settings};

/// For text with spaces between its words, where the work is in punctuation and sentences.
const SPACED: [&str; 15] = [
    "c",
    "d",
    "b",
    "e",
    "bc",
    "cd",
    "ABCD",
    "CDE",
    "cD",
    "DEF",
    "chunk",
    "word",
    "sentence",
    "chunk-start",
    "marks",
];
/// For text without, where it is in knowing words.
const UNSPACED: [&str; 14] = [
    "c",
    "d",
    "b",
    "e",
    "bc",
    "cd",
    "de",
    "ABCD",
    "CDE",
    "word",
    "word+d",
    "known-word",
    "known-ahead",
    "quotes",
];

const SHARD_BOUNDARIES: usize = 512;
const EPOCHS: usize = 16;
const FEWEST_STEPS: usize = 600;
const FEATURE_DROPOUT: f32 = 0.15;
/// The share of letters and numbers that pass for ones never seen. In other text those pick rows that
/// belong to something else, and the segmenter must learn to decide from their neighbours.
const UNSEEN: f32 = 0.15;

/// A place between two atoms.
struct Example {
    rows: Vec<u32>,
    gap: Gap,
    gold: Boundary,
}

/// Trains a segmenter, and adds its tensors to `weights`.
pub(crate) fn train(
    Corpus {
        written: sentences,
        silver_written,
        ..
    }: &Corpus,
    vocabulary: &[Form],
    settings: &Settings,
    weights: &mut Weights,
) -> Result<Segmenter> {
    let paragraphs = text::paragraphs(sentences);
    let as_written: Vec<_> = paragraphs
        .iter()
        .map(|own| Paragraph::of(own, str::to_owned, &[]))
        .collect();
    let splits = text::splits(&as_written);
    let tokens = || sentences.iter().flat_map(Sentence::tokens);
    let share = |count: usize| count as f32 / tokens().count() as f32;
    let spaced_words = share(
        tokens()
            .filter(|token| token.form.contains(char::is_whitespace))
            .count(),
    ) > 0.0005;
    let is_spaced =
        share(tokens().filter(|token| token.space_after).count()) > 0.5 && !spaced_words;
    let features = mask(&FEATURES, if is_spaced { &SPACED } else { &UNSPACED });
    let segmenter = Segmenter {
        splits,
        spaced_words,
        features,
        expansions: text::expansions(sentences, splits),
    };

    let (mut own, mut random) = (Weights::default(), Rng::with_seed(settings.seed));
    let mut new = Initialiser {
        weights: &mut own,
        random: &mut random,
    };
    new.table(
        Layer::SegmenterHidden,
        settings.segmenter_buckets.into(),
        settings.segmenter,
        0.02,
    );
    new.layer(
        Layer::SegmenterOutput,
        settings.segmenter,
        Boundary::ALL.len(),
    );
    // Units that start switched on do not die before they have learned anything.
    own.set(
        Layer::SegmenterHidden.bias(),
        arclet_float::Tensor::from_fn(1, settings.segmenter, |_, _| 1.0),
    );

    let mut optimiser = Optimiser::new(0.02, 0.1, settings.rounding)?;
    let steps = tokens().count().div_ceil(SHARDS * SHARD_BOUNDARIES);
    let epochs = EPOCHS.max(FEWEST_STEPS / steps);
    for epoch in 0..epochs {
        let mut examples = Vec::new();
        // The vocabulary knows the training text's rare words, and will not know those of other text.
        let known = vocabulary
            .iter()
            .filter(|form| random.f32() > 1.0 / form.count as f32);
        let lexicon: Vec<_> = known.map(|form| form.hash).collect();
        let features = Features {
            mask: features,
            buckets: settings.segmenter_buckets,
            vocabulary: Lexicon(&lexicon),
        };
        // Each silver sentence has a turn in every third epoch.
        let silver = silver_written
            .chunks(1)
            .skip(epoch % 3)
            .step_by(3)
            .filter(|_| !is_spaced);
        for sentences in paragraphs.iter().copied().chain(silver) {
            let casing: Casing = match random.u8(..20) {
                0 => str::to_uppercase,
                1 => str::to_lowercase,
                _ => str::to_owned,
            };
            let paragraph = Paragraph::of(sentences, casing, &segmenter.expansions);
            collect(
                &paragraph,
                &segmenter,
                &features,
                &mut random,
                &mut examples,
            );
        }
        random.shuffle(&mut examples);
        let shards: Vec<_> = examples.chunks(SHARD_BOUNDARIES).collect();
        for (number, batch) in shards.chunks(SHARDS).enumerate() {
            let gradients = optimiser.gradients(&own, batch, random.u64(..), |graph, shard| {
                forward(graph, shard, spaced_words)
            })?;
            let progress =
                (epoch as f32 + (number * SHARDS) as f32 / shards.len() as f32) / epochs as f32;
            optimiser.step(&mut own, &gradients, progress)?;
        }
    }
    weights.merge(own);
    Ok(segmenter)
}

/// Walks a paragraph as the core would if it made no mistake.
fn collect(
    paragraph: &Paragraph,
    segmenter: &Segmenter,
    features: &Features,
    random: &mut Rng,
    examples: &mut Vec<Example>,
) {
    for sentence in &paragraph.sentences {
        let text = &paragraph.text[sentence.start..];
        let mut atoms = Atoms::new(text);
        let mut next = || {
            let mut atom = atoms.next(text, segmenter.splits, true);
            if atom.first != Class::Other && random.f32() < UNSEEN {
                atom.hash = random.u32(..);
            }
            atom
        };
        let mut context = Context::start(text, &mut next);
        while context.after().gap != Gap::End && context.before().end <= sentence.len() {
            let (gap, at) = (context.after().gap, sentence.start + context.after().start);
            let gold = paragraph
                .boundaries
                .get(&at)
                .copied()
                .unwrap_or(Boundary::None);
            let mut rows = Picked::new();
            context.rows(text, features, &mut rows);
            examples.push(Example {
                rows: rows.to_vec(),
                gap,
                gold,
            });
            context.advance(text, gold, next());
        }
    }
}

fn forward(graph: &mut Graph, examples: &[Example], spaced_words: bool) -> Result<f32> {
    let mut picks = Picks::default();
    for (number, example) in examples.iter().enumerate() {
        let seen = example
            .rows
            .iter()
            .filter(|_| graph.random.f32() > FEATURE_DROPOUT);
        seen.for_each(|&row| picks.push(row, number));
    }
    let table =
        (graph.variable(Layer::SegmenterHidden.weight())? / f64::from(1.0 - FEATURE_DROPOUT))?;
    let sums = graph.sum_rows(&table, picks, Layer::SegmenterHidden.bias(), examples.len())?;
    let hidden = graph.activate(&sums, RELU, 0.0)?;
    graph.learn(
        &graph.linear(Layer::SegmenterOutput, &hidden)?,
        |row, class| {
            let (Example { gap, gold, .. }, boundary) = (&examples[row], Boundary::ALL[class]);
            if boundary.fits(*gap, spaced_words) {
                (boundary == *gold).into()
            } else {
                Verdict::Illegal
            }
        },
    )?;
    Ok(1.0 / (SHARDS * SHARD_BOUNDARIES) as f32)
}
