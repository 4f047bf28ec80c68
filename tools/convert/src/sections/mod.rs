//! The blob, section by section.

mod biaffine;
mod greedy;
mod joint;
mod words;

use anyhow::Result;
use arclet::internal::BlobBuilder;
use arclet_core::Precision;
use arclet_core::internal::format;
use arclet_float::{About, Model, Morphology, Orthography, Parser};
use bumpalo::Bump;

use crate::options::Options;
use crate::quantise::Quantiser;
use crate::window::{self, Precomputed};

/// `precomputed` lists, for each of the parser's slots, the values that get rows. `tagged` is
/// the tagger's share.
pub(crate) fn write(
    model: &Model,
    options: &Options,
    precomputed: &[Vec<u32>],
    tagged: Precomputed,
) -> Result<Vec<u8>> {
    let quantiser = &Quantiser {
        precision: options.precision,
        weights: &model.weights,
        arrays: &Bump::new(),
    };
    let mut blob = BlobBuilder::default();
    blob.set(&info(&model.about, options.precision));
    if !model.vocabulary.is_empty() {
        blob.set(&format::Vocabulary {
            forms: format::Lexicon(&model.lexicon()),
        });
    }
    if let Some(segmenter) = &model.segmenter {
        blob.set(&words::segmenter(quantiser, segmenter, model.is_packed)?);
    }
    set_orthography(&mut blob, &model.orthography);
    // The unit of each number of a word's vector.
    let mut vector = Vec::new();
    if let Some(tagger) = &model.tagger {
        blob.set(&words::tagger(quantiser, tagger, model.is_packed)?.feed(&mut vector));
        if !tagger.frequent.is_empty() {
            blob.set(&window::frequent_section(quantiser, tagger));
        }
        if let Some(section) = window::section(quantiser, tagged)? {
            blob.set(&section);
        }
    }
    if !model.parser.lookups().is_empty() {
        blob.set(&greedy::lookups(quantiser, model.parser.lookups())?);
    }
    match &model.parser {
        Parser::Greedy(parser) => blob.set(&greedy::section(
            quantiser,
            model,
            parser,
            &vector,
            precomputed,
        )?),
        Parser::Biaffine(parser) => blob.set(&biaffine::section(quantiser, parser, vector)?),
        Parser::Joint(parser) => blob.set(&joint::section(quantiser, parser, model.is_packed)?),
    }
    set_morphology(&mut blob, &model.morphology);
    for rules in options.rules {
        blob.set_bytes(rules.tag, rules.bytes.to_vec());
    }
    Ok(blob.finish()?)
}

pub(crate) fn info(about: &About, precision: Precision) -> format::Info<'_> {
    format::Info {
        name: &about.name,
        version: &about.version,
        licence: &about.licence,
        precision,
    }
}

/// A model that has none gets no section, and so stays readable for the first release's runtime.
pub(crate) fn set_orthography(blob: &mut BlobBuilder, orthography: &Orthography) {
    if !orthography.is_empty() {
        orthography.with_section(|section| blob.set(section));
    }
}

pub(crate) fn set_morphology(blob: &mut BlobBuilder, morphology: &Morphology) {
    for (tag, bytes) in morphology.sections() {
        match bytes {
            Some(bytes) => blob.set_bytes(tag, bytes.to_vec()),
            None => blob.remove(tag),
        }
    }
}
