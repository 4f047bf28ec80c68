//! From a blob back to a float model, for fine-tuning.

mod biaffine;
mod greedy;
mod joint;
mod layers;
mod words;

use anyhow::{Context, Result};
use arclet_core::internal::format;
use arclet_float::{About, Form, Model, Morphology, Orthography, Parser, Tensor, Weights};

use self::layers::Restorer;

/// The float model whose numbers are the blob's.
pub fn restore(blob: &arclet::Model) -> Result<Model> {
    read(blob.core()).context("the blob cannot be turned back into a float model")
}

fn read(core: &arclet_core::Model) -> Result<Model> {
    let blob = core.blob();
    let mut restorer = Restorer {
        precision: core.precision(),
        weights: Weights::default(),
        is_packed: false,
    };
    let segmenter = blob
        .read()?
        .map(|stored| words::segmenter(&stored, &mut restorer));
    // The unit of each number of a word's vector.
    let mut vector = Vec::new();
    let frequent = blob.read()?;
    let tagger = blob
        .read()?
        .map(|stored| words::tagger(&stored, frequent, &mut vector, &mut restorer));
    let parser = if let Some(stored) = blob.read()? {
        Parser::Biaffine(biaffine::parser(&stored, vector, &mut restorer))
    } else if let Some(stored) = blob.read()? {
        Parser::Joint(joint::parser(&stored, &mut restorer))
    } else {
        let stored = blob.read()?.context("it has no parser")?;
        let lookups = blob
            .read()?
            .map_or_else(Vec::new, |stored| greedy::lookups(&stored));
        let tags = core.tags().count();
        Parser::Greedy(greedy::parser(
            &stored,
            lookups,
            tags,
            &vector,
            &mut restorer,
        )?)
    };

    let mut model = Model {
        about: About {
            name: core.name().into(),
            version: core.version().into(),
            licence: core.licence().into(),
        },
        vocabulary: Vec::new(),
        segmenter,
        orthography: orthography(core)?,
        tagger,
        parser,
        morphology: Morphology::of(blob),
        is_packed: restorer.is_packed,
        weights: restorer.weights,
    };
    if let Some(stored) = blob.read()?
        && let Ok(embeddings) = model.weights.get(model.embeddings())
    {
        model.vocabulary = vocabulary(&stored, embeddings);
    }
    Ok(model)
}

pub(crate) fn orthography(core: &arclet_core::Model) -> Result<Orthography> {
    let stored: Option<format::Orthography> = core.blob().read()?;
    Ok(stored.unwrap_or_default().into())
}

/// A blob has no counts, so they are guessed: training moves a frequent word's embedding further
/// than a rare one's.
fn vocabulary(stored: &format::Vocabulary, embeddings: &Tensor) -> Vec<Form> {
    let hashes = stored.forms.0;
    let rows = embeddings.rows().skip(embeddings.height() - hashes.len());
    let form = |(&hash, row): (&u32, &[f32])| {
        let squared_length: f32 = row.iter().map(|value| value * value).sum();
        Form {
            hash,
            count: ((100.0 * squared_length) as u32).saturating_add(10),
        }
    };
    hashes.iter().zip(rows).map(form).collect()
}
