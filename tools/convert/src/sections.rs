//! The blob, section by section.

use anyhow::Result;
use arclet_core::internal::segmenter::PIECE_BITS;
use arclet_core::internal::{WINDOW, blob};
use arclet_float::{About, EMBEDDING, Layer, Model, Parser, RELU, Segmenter, TANH, Tagger};

use crate::writer::Writer;
use crate::{Options, biaffine, greedy, joint};

/// `precomputed` lists, for each of the parser's slots, the values that get rows.
pub(crate) fn write(
    model: &Model,
    &Options {
        precision, rules, ..
    }: &Options,
    precomputed: &[Vec<u32>],
) -> Result<Vec<u8>> {
    let mut out = Writer::blob(precision);
    out.section(blob::INFO, |out| info(out, &model.about))?;
    if !model.vocabulary.is_empty() {
        out.section(blob::VOCABULARY, |out| out.table(&model.lexicon()))?;
    }
    if let Some(own) = &model.segmenter {
        out.section(blob::SEGMENTER, |out| segmenter(out, own, model))?;
    }
    let mut vector = Vec::new();
    if let Some(own) = &model.tagger {
        out.section(blob::TAGGER, |out| {
            tagger(out, own, model).map(|units| vector = units)
        })?;
    }
    if let lookups @ [_, ..] = model.parser.lookups() {
        out.section(blob::LOOKUPS, |out| {
            lookups.iter().try_for_each(|own| greedy::lookup(out, own))
        })?;
    }
    match &model.parser {
        Parser::Greedy(own) => out.section(blob::GREEDY, |out| {
            greedy::write(out, (model, own), &vector, precomputed)
        }),
        Parser::Biaffine(own) => out.section(blob::BIAFFINE, |out| {
            biaffine::write(out, own, &model.weights, vector)
        }),
        Parser::Joint(own) => out.section(blob::JOINT, |out| joint::write(out, own, model)),
    }?;
    if !rules.is_empty() {
        out.section(blob::RULES, |out| out.rules(rules))?;
    }
    out.finish()
}

pub(crate) fn info(
    out: &mut Writer,
    About {
        name,
        version,
        licence,
    }: &About,
) -> Result<()> {
    out.value((name, version, licence, out.precision))
}

fn segmenter(
    out: &mut Writer,
    segmenter: &Segmenter,
    Model {
        weights, is_packed, ..
    }: &Model,
) -> Result<()> {
    out.value((segmenter.splits, segmenter.spaced_words, segmenter.features))?;
    let hidden = out.lookup_layer(&weights.layer(Layer::SegmenterHidden)?, RELU, *is_packed)?;
    out.scorer(&weights.layer(Layer::SegmenterOutput)?, &hidden)?;

    let (mut tokens, mut runs, mut pieces) = (Vec::new(), Vec::new(), Vec::<&String>::new());
    for (token, words) in &segmenter.expansions {
        tokens.push(*token);
        runs.push((pieces.len() << PIECE_BITS | words.len()) as u32);
        pieces.extend(words);
    }
    out.table(&tokens)?;
    out.table(&runs)?;
    out.names(&pieces)
}

/// Returns the unit of each number of a word's vector.
fn tagger(
    out: &mut Writer,
    tagger: &Tagger,
    Model {
        weights, is_packed, ..
    }: &Model,
) -> Result<Vec<f32>> {
    out.names(&tagger.tags)?;
    out.value((tagger.features, tagger.buckets))?;
    let embedding = out.lookup_layer(
        &weights.layer(Layer::TaggerEmbeddings)?,
        EMBEDDING,
        *is_packed,
    )?;
    let hidden = out.dense(
        &weights.layer(Layer::TaggerHidden)?,
        &embedding.repeat(WINDOW),
        RELU,
    )?;
    out.scorer(&weights.layer(Layer::TaggerOutput)?, &hidden)?;

    let both = [hidden, embedding].concat();
    let vector = out
        .optional(weights, Layer::TaggerProjection, |out, layer| {
            out.dense(layer, &both, TANH)
        })?
        .unwrap_or_default();
    let ahead = out.optional(weights, Layer::TaggerLstm, |out, gates| {
        out.lstm(gates, &vector)
    })?;
    Ok([vector, ahead.unwrap_or_default()].concat())
}
