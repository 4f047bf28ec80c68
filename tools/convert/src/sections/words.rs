//! The sections of the segmenter and the tagger.

use anyhow::Result;
use arclet_core::internal::{WINDOW, format};
use arclet_float::{EMBEDDING, Layer, RELU, Segmenter, TANH, Tagger};

use crate::quantise::{Quantised, Quantiser};

pub(super) fn segmenter<'a>(
    quantiser: &Quantiser<'a>,
    segmenter: &Segmenter,
    is_packed: bool,
) -> Result<format::Segmenter<'a>> {
    let hidden = quantiser.table(Layer::SegmenterHidden, RELU, is_packed)?;
    let output = quantiser.scorer(Layer::SegmenterOutput, &hidden.outputs)?;

    let mut tokens = Vec::new();
    let mut runs = Vec::new();
    let mut pieces = Vec::<&String>::new();
    for (token, words) in &segmenter.expansions {
        tokens.push(*token);
        runs.push(format::Run::new(pieces.len(), words.len()));
        pieces.extend(words);
    }
    Ok(format::Segmenter {
        splits: segmenter.splits,
        spaced_words: segmenter.spaced_words,
        features: segmenter.features,
        hidden: hidden.stored,
        output,
        expansions: format::Expansions {
            tokens: format::Lexicon(quantiser.array(&tokens)),
            runs: quantiser.array(&runs),
            pieces: quantiser.names(&pieces),
        },
    })
}

/// Its output is a word's vector.
pub(super) fn tagger<'a>(
    quantiser: &Quantiser<'a>,
    tagger: &Tagger,
    is_packed: bool,
) -> Result<Quantised<format::Tagger<'a>>> {
    let embeddings = quantiser.table(Layer::TaggerEmbeddings, EMBEDDING, is_packed)?;
    let hidden = quantiser.dense(
        Layer::TaggerHidden,
        &embeddings.outputs.repeat(WINDOW),
        RELU,
    )?;
    let output = quantiser.scorer(Layer::TaggerOutput, &hidden.outputs)?;

    let both = [hidden.outputs, embeddings.outputs].concat();
    let mut vector = Vec::new();
    let projection = quantiser.optional(Layer::TaggerProjection, |layer| {
        Ok(quantiser.dense(layer, &both, TANH)?.feed(&mut vector))
    })?;
    let lstm = quantiser.optional(Layer::TaggerLstm, |layer| {
        Ok(quantiser.lstm(layer, &vector)?.feed(&mut vector))
    })?;
    let stored = format::Tagger {
        tags: quantiser.names(&tagger.tags),
        features: tagger.features,
        buckets: tagger.buckets,
        embeddings: embeddings.stored,
        hidden: hidden.stored,
        output,
        projection,
        lstm,
    };
    Ok(Quantised {
        stored,
        outputs: vector,
    })
}
