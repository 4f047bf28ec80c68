//! Gives an imported parser a native segmenter and tagger.

use anyhow::{Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Key, exact_hash};
use arclet_float::{Layer, Lookup, Model, TensorName};

/// Joins `donor`'s segmenter and tagger to `model`. Returns warnings of what the parser must do
/// without.
pub fn join_tagger(model: &mut Model, mut donor: Model) -> Result<Vec<String>> {
    ensure!(model.tags().is_empty(), "the model has a tagger already");
    ensure!(
        donor.tagger.is_some(),
        "the --tagger model has no tagger of its own"
    );
    let warnings = compare(model.parser.lookups(), donor.tags())?;

    model.weights.merge(donor.weights.take(is_donated));
    model.vocabulary = donor.vocabulary;
    model.segmenter = donor.segmenter;
    model.orthography = donor.orthography;
    model.tagger = donor.tagger;
    model.is_packed = donor.is_packed;
    if !donor.about.licence.is_empty() {
        let parser = match model.about.licence.as_str() {
            "" => crate::UNKNOWN_LICENCE,
            stated => stated.trim_end_matches('.'),
        };
        model.about.licence = format!(
            "The parser: {parser}. The tagger alone: {}",
            donor.about.licence
        );
    }
    Ok(warnings)
}

/// The vectors that the tagger makes for its own parser are of no use to another.
fn is_donated(name: TensorName) -> bool {
    let gives_tags = matches!(
        name.layer(),
        Some(Layer::TaggerEmbeddings | Layer::TaggerHidden | Layer::TaggerOutput)
    );
    gives_tags || name.is_segmenter()
}

/// Holds what a parser reads against the tags that it would be given. Returns warnings.
fn compare(lookups: &[Lookup], tags: &[String]) -> Result<Vec<String>> {
    let mut unseen = tags.to_vec();
    unseen.retain(|tag| !lookups.iter().any(|lookup| knows_tag(lookup, tag)));
    ensure!(
        unseen.len() < tags.len(),
        "the parser does not read universal tags (UPOS), and a tagger gives no others"
    );

    let mut warnings = Vec::new();
    if !unseen.is_empty() {
        let unseen = unseen.join(" ");
        warnings.push(format!(
            "the parser never saw these tags, which count as unknown: {unseen}"
        ));
    }
    for lookup in lookups {
        let column = match lookup.recipe.key {
            Key::Column(Column::Form | Column::Upos) => continue,
            Key::Column(Column::Xpos) => "XPOS",
            Key::Column(Column::Feats) | Key::UposAndFeats => "FEATS",
            _ => "LEMMA",
        };
        warnings.push(format!(
            "the parser reads {column}, which the tagger cannot give: it stays empty, and accuracy \
             may suffer"
        ));
    }
    Ok(warnings)
}

fn knows_tag(lookup: &Lookup, tag: &str) -> bool {
    let hash = exact_hash(tag.chars());
    lookup.recipe.key.tag() == Some(Column::Upos)
        && lookup.entries.iter().any(|entry| entry.hash == hash)
}
