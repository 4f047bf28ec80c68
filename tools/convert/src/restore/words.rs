//! Reads the segmenter and the tagger back.

use arclet_core::internal::{WINDOW, format};
use arclet_float::{Layer, Segmenter, Tagger};

use super::layers::{Restorer, names};

pub(super) fn segmenter(stored: &format::Segmenter, restorer: &mut Restorer) -> Segmenter {
    let hidden = restorer.table(Layer::SegmenterHidden, &stored.hidden);
    restorer.matrix(Layer::SegmenterOutput, &stored.output, &hidden);

    let format::Expansions {
        tokens,
        runs,
        pieces,
    } = stored.expansions;
    let pieces = names(pieces);
    let words = runs.iter().map(|run| pieces[run.pieces()].to_vec());
    Segmenter {
        splits: stored.splits,
        spaced_words: stored.spaced_words,
        features: stored.features,
        expansions: tokens.0.iter().copied().zip(words).collect(),
    }
}

/// Leaves in `vector` the unit of each number of a word's vector.
pub(super) fn tagger(
    stored: &format::Tagger,
    frequent: Option<format::Frequent>,
    vector: &mut Vec<f32>,
    restorer: &mut Restorer,
) -> Tagger {
    let embedding = restorer.table(Layer::TaggerEmbeddings, &stored.embeddings);
    let hidden = restorer.dense(
        Layer::TaggerHidden,
        &stored.hidden,
        &embedding.repeat(WINDOW),
    );
    restorer.matrix(Layer::TaggerOutput, &stored.output, &hidden);
    if let Some(projection) = &stored.projection {
        *vector = restorer.dense(
            Layer::TaggerProjection,
            projection,
            &[hidden, embedding].concat(),
        );
    }
    if let Some(lstm) = &stored.lstm {
        let ahead = restorer.lstm(Layer::TaggerLstm, lstm, vector);
        vector.extend(ahead);
    }
    Tagger {
        tags: names(stored.tags),
        features: stored.features,
        buckets: stored.buckets,
        frequent: frequent
            .iter()
            .flat_map(|it| it.forms.lines())
            .map(String::from)
            .collect(),
    }
}
