//! From a blob back to a float model, for fine-tuning.

mod greedy;
mod layers;
mod recurrent;

use anyhow::{Context, Result};
use arclet_core::internal::WINDOW;
use arclet_core::internal::blob::{self, Tag};
use arclet_core::internal::segmenter::PIECE_BITS;
use arclet_float::{About, Form, Layer, Model, Parser, Segmenter, Tagger, Weights};

use self::layers::Section;

/// The float model whose numbers are the blob's.
pub fn restore(blob: &arclet::Model) -> Result<Model> {
    read(blob.core()).context("the blob cannot be turned back into a float model")
}

fn read(core: &arclet_core::Model) -> Option<Model> {
    let section = |tag: Tag| {
        Some(Section {
            reader: blob::find(core.as_bytes(), tag)?,
            precision: core.precision(),
        })
    };
    let (mut weights, mut vector, mut is_packed) = (Weights::default(), Vec::new(), false);
    let hashes: &[u32] =
        section(blob::VOCABULARY).map_or(Some(&[][..]), |mut own| own.reader.table())?;
    let segmenter = section(blob::SEGMENTER).and_then(|own| segmenter(own, &mut weights));
    let tagger = section(blob::TAGGER)
        .and_then(|own| tagger(own, &mut weights, &mut vector, &mut is_packed));
    let parser = if let Some(own) = section(blob::BIAFFINE) {
        Parser::Biaffine(recurrent::biaffine(own, vector, &mut weights)?)
    } else if let Some(own) = section(blob::JOINT) {
        Parser::Joint(recurrent::joint(own, &mut weights, &mut is_packed)?)
    } else {
        let lookups = section(blob::LOOKUPS)
            .into_iter()
            .flat_map(|mut own| std::iter::from_fn(move || greedy::lookup(&mut own)));
        Parser::Greedy(greedy::read(
            section(blob::GREEDY)?,
            lookups.collect(),
            &vector,
            &mut weights,
        )?)
    };

    // A blob has no counts. Training moves a frequent word's embedding further than a rare one's.
    let embeddings = weights
        .get(Layer::TaggerEmbeddings.weight())
        .or(weights.get(Layer::JointStrings.weight()))
        .ok();
    let rows = embeddings
        .into_iter()
        .flat_map(|table| table.rows().skip(table.height() - hashes.len()));
    let count =
        |row: &[f32]| 10 + (100.0 * row.iter().map(|value| value * value).sum::<f32>()) as u32;
    let vocabulary = hashes
        .iter()
        .zip(rows)
        .map(|(&hash, row)| Form {
            hash,
            count: count(row),
        })
        .collect();
    let about = About {
        name: core.name().into(),
        version: core.version().into(),
        licence: core.licence().into(),
    };
    Some(Model {
        about,
        vocabulary,
        segmenter,
        tagger,
        parser,
        is_packed,
        weights,
    })
}

fn segmenter(mut section: Section, weights: &mut Weights) -> Option<Segmenter> {
    let (splits, spaced_words, features) = section.reader.value()?;
    let hidden = section.rows()?;
    weights.set_layer(
        Layer::SegmenterOutput,
        section.matrix(&vec![hidden.units.value; hidden.layer.bias.len()])?,
    );
    weights.set_layer(Layer::SegmenterHidden, hidden.layer);
    let (tokens, runs): (&[u32], &[u32]) = (section.reader.table()?, section.reader.table()?);
    let pieces = section.names()?;
    let words = |&run: &u32| {
        pieces[(run >> PIECE_BITS) as usize..][..(run % (1 << PIECE_BITS)) as usize].to_vec()
    };
    let expansions = tokens.iter().copied().zip(runs.iter().map(words)).collect();
    Some(Segmenter {
        splits,
        spaced_words,
        features,
        expansions,
    })
}

/// Leaves in `vector` the unit of each number of a word's vector.
fn tagger(
    mut section: Section,
    weights: &mut Weights,
    vector: &mut Vec<f32>,
    is_packed: &mut bool,
) -> Option<Tagger> {
    let (tags, (features, buckets)) = (section.names()?, section.reader.value()?);
    let embeddings = section.rows()?;
    let embedding = vec![embeddings.units.value; embeddings.layer.bias.len()];
    *is_packed = embeddings.is_packed;
    weights.set_layer(Layer::TaggerEmbeddings, embeddings.layer);
    let (layer, hidden) = section.dense(&embedding.repeat(WINDOW))?;
    weights.set_layer(Layer::TaggerHidden, layer);
    weights.set_layer(Layer::TaggerOutput, section.matrix(&hidden)?);
    if section.reader.value()? {
        let (layer, own) = section.dense(&[hidden, embedding].concat())?;
        weights.set_layer(Layer::TaggerProjection, layer);
        *vector = own;
    }
    if section.reader.value()? {
        let (gates, ahead) = section.lstm(vector)?;
        weights.set_layer(Layer::TaggerLstm, gates);
        vector.extend(ahead);
    }
    Some(Tagger {
        tags,
        features,
        buckets,
    })
}
