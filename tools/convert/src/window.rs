//! Precomputes the most frequent words' embeddings, and what those add to the tagger's hidden layer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use arclet::Sentence;
use arclet_core::Precision;
use arclet_core::internal::character::{Class, classify};
use arclet_core::internal::spelling::{Ignore, Speller, has_lower_case};
use arclet_core::internal::{NO_ROW, WINDOW, format, shortcut_key, window_key};
use arclet_float::{EMBEDDING, Layer, Linear, Model, RELU, Tagger, Tensor};

use crate::quantise::numbers::{Units, numbers};
use crate::quantise::{Quantiser, matrix};

/// A word that may be precomputed.
pub(crate) struct Spelt {
    /// The rows of the embedding table that its spelling picks.
    rows: Vec<u32>,
    /// A way to write it that has no capitals, if one was met.
    plain_form: Option<String>,
    embedding: Vec<f32>,
}

/// The words that are precomputed, and how far.
#[derive(Clone, Copy)]
pub(crate) enum Precomputed<'w> {
    Nothing,
    /// These take little flash, and change no tree.
    Embeddings(&'w [Spelt]),
    /// The embeddings, and the rows that they add to the hidden layer, which are rounded.
    Rows(&'w [Spelt]),
}

impl Spelt {
    /// Whether its embedding can be found without spelling it.
    pub fn has_shortcut(&self) -> bool {
        self.plain_form.is_some()
    }
}

/// The words that are worth precomputing, the best first: the padding around a sentence, then those
/// of the `calibration` sentences and those that training met most often. `blob` is the model, with
/// none precomputed.
pub(crate) fn candidates(
    model: &Model,
    blob: &arclet::Model,
    calibration: &[Sentence],
) -> Result<Vec<Spelt>> {
    let Some(tagger) = &model.tagger else {
        return Ok(Vec::new());
    };
    let lexicon = model.lexicon();
    let speller = Speller {
        vocabulary: format::Lexicon(&lexicon),
        variants: &[],
        features: tagger.features,
        buckets: tagger.buckets,
    };
    let mut plain_forms = HashMap::new();
    let mut spell = |form: &str, ignore| {
        let mut rows = Vec::new();
        speller.spell(&model.orthography.respell(form), ignore, |row| {
            rows.push(row);
        });
        if !form.chars().any(|it| classify(it).class == Class::Upper) {
            plain_forms
                .entry(rows.clone())
                .or_insert_with(|| form.to_owned());
        }
        rows
    };

    let mut counts = HashMap::<Vec<u32>, usize>::new();
    for sentence in calibration {
        let words = sentence.words();
        let is_cased = words.iter().any(|word| has_lower_case(word.form()));
        for (index, word) in words.iter().enumerate() {
            let rows = spell(word.form(), Ignore::at(index, is_cased));
            *counts.entry(rows).or_default() += 1;
        }
    }
    // By Zipf's law, the word of rank `r` makes about a tenth of a text, over `r`.
    let sample = counts
        .values()
        .sum::<usize>()
        .max(10 * tagger.frequent.len());
    for (rank, form) in (1..).zip(&tagger.frequent) {
        *counts.entry(spell(form, Ignore::Nothing)).or_default() += sample / (10 * rank);
    }
    if counts.is_empty() {
        return Ok(Vec::new());
    }
    counts.insert(vec![speller.padding_row()], usize::MAX);
    let mut words = Vec::from_iter(counts);
    words.sort_by_cached_key(|(rows, count)| (Reverse(*count), rows.clone()));
    words.truncate(NO_ROW.into());
    let table = model.weights.layer(Layer::TaggerEmbeddings)?;
    let spelt = |(rows, _): (Vec<u32>, _)| Spelt {
        plain_form: plain_forms.remove(&rows),
        embedding: embed(&table, blob, &rows),
        rows,
    };
    Ok(words.into_iter().map(spelt).collect())
}

/// The flash that one more word's rows take.
pub(crate) fn bytes_a_word(model: &Model, precision: Precision) -> usize {
    let bias = model.weights.get(Layer::TaggerHidden.bias());
    WINDOW * bias.map_or(0, |bias| bias.columns) * precision.weight_bytes()
}

/// The section for these words, if there are any.
pub(crate) fn section<'a>(
    quantiser: &Quantiser<'a>,
    precomputed: Precomputed,
) -> Result<Option<format::Window<'a>>> {
    Ok(match precomputed {
        Precomputed::Nothing | Precomputed::Embeddings([]) | Precomputed::Rows([]) => None,
        Precomputed::Embeddings(words) => Some(with_embeddings(quantiser, words)),
        Precomputed::Rows(words) => Some(with_rows(quantiser, words)?),
    })
}

fn with_embeddings<'a>(quantiser: &Quantiser<'a>, words: &[Spelt]) -> format::Window<'a> {
    let no_rows = format::Table {
        width: 0,
        packing: 0,
        rows: &[],
        bias: &[],
        activation: format::Activation {
            function: RELU,
            sum_unit: 0.0,
            table: &[],
        },
    };
    format::Window {
        words: format::Lexicon(&[]),
        table: no_rows,
        weights: &[],
        shortcuts: format::Trailing(Some(format::Shortcuts {
            numbers: &[],
            ..shortcuts(quantiser, words.iter())
        })),
    }
}

fn with_rows<'a>(quantiser: &Quantiser<'a>, words: &[Spelt]) -> Result<format::Window<'a>> {
    let Linear { weight, bias } = quantiser.weights.layer(Layer::TaggerHidden)?;
    let width = weight.height() / WINDOW;
    let places: Vec<_> = (0..WINDOW)
        .map(|place| weight.select_rows(place * width..(place + 1) * width))
        .collect();

    // Of two words with one key the better stays, and the other is tagged as if it were that one.
    // Among 4,000 words, that happens in one blob of 500.
    let by_key: BTreeMap<_, _> = words
        .iter()
        .rev()
        .map(|it| (window_key(&it.rows), it))
        .collect();
    let mut values = Vec::new();
    for Spelt { embedding, .. } in by_key.values() {
        values.extend(places.iter().flat_map(|place| product(embedding, place)));
    }
    let units = Units::for_table(RELU, &values);
    let columns = bias.len();
    let table = Linear {
        weight: Tensor { columns, values },
        bias,
    };

    let inputs = vec![Units::of(EMBEDDING).value; width];
    let mut weights = Vec::new();
    for place in places {
        let layer = Linear::from(place);
        weights.extend(matrix::bytes(
            quantiser.precision,
            &layer,
            &inputs,
            units.sum,
        )?);
    }
    Ok(format::Window {
        shortcuts: format::Trailing(Some(shortcuts(quantiser, by_key.values().copied()))),
        words: format::Lexicon(quantiser.array(&Vec::from_iter(by_key.into_keys()))),
        table: quantiser.rows(&table, RELU, units, 0)?,
        weights: quantiser.array(&weights),
    })
}

/// For those of the words that can have one. Their numbers are their places among all the words.
fn shortcuts<'a, 'w>(
    quantiser: &Quantiser<'a>,
    all: impl Iterator<Item = &'w Spelt>,
) -> format::Shortcuts<'a> {
    let mut words = BTreeMap::new();
    for (number, word) in (0..=u16::MAX).zip(all) {
        if let Some(form) = &word.plain_form {
            words.insert(shortcut_key(form), (number, &word.embedding));
        }
    }
    let values = Vec::from_iter(
        words
            .values()
            .flat_map(|&(_, embedding)| embedding)
            .copied(),
    );
    let bytes = numbers(quantiser.precision, &values, Units::of(EMBEDDING).value, 0);
    format::Shortcuts {
        numbers: quantiser.array(&Vec::from_iter(words.values().map(|&(number, _)| number))),
        forms: format::Lexicon(quantiser.array(&Vec::from_iter(words.into_keys()))),
        embeddings: quantiser.array(&bytes),
    }
}

/// In fixed point it is the blob's own result, rounding and all, so that a shortcut changes nothing.
fn embed(table: &Linear, blob: &arclet::Model, rows: &[u32]) -> Vec<f32> {
    if let Some(steps) = blob.core().fixed_point_embedding(rows) {
        let unit = Units::of(EMBEDDING).value;
        return steps.iter().map(|&it| f32::from(it) * unit).collect();
    }
    let column_sum = |(column, bias): (usize, &f32)| {
        let picked = rows
            .iter()
            .map(|&row| table.weight.row(row as usize)[column]);
        EMBEDDING.at(bias + picked.sum::<f32>())
    };
    table.bias.iter().enumerate().map(column_sum).collect()
}

fn product(input: &[f32], weights: &Tensor) -> impl Iterator<Item = f32> {
    (0..weights.columns).map(|column| {
        let terms = input.iter().zip(weights.rows());
        terms.map(|(value, row)| value * row[column]).sum()
    })
}

/// What lets a later conversion of the blob precompute, with no calibration sentences.
pub(crate) fn frequent_section<'a>(
    quantiser: &Quantiser<'a>,
    tagger: &Tagger,
) -> format::Frequent<'a> {
    format::Frequent {
        forms: quantiser.arrays.alloc_str(&tagger.frequent.join("\n")),
    }
}
