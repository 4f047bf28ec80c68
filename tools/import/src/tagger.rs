//! Gives an imported parser a native segmenter and tagger.

use anyhow::{Result, ensure};
use arclet_core::Column;
use arclet_core::internal::{Key, exact_hash};
use arclet_float::{Layer, Model, TensorName};

/// Joins `donor`'s segmenter and tagger to `model`. Returns warnings of what the parser must do without.
pub fn join_tagger(model: &mut Model, mut donor: Model) -> Result<Vec<String>> {
    ensure!(model.tags().is_empty(), "the model has a tagger already");
    ensure!(
        donor.tagger.is_some(),
        "the --tagger model has no tagger of its own"
    );
    let (lookups, mut warnings) = (model.parser.lookups(), Vec::new());
    let tags = || {
        lookups
            .iter()
            .filter(|lookup| lookup.recipe.key.tag() == Some(Column::Upos))
            .flat_map(|lookup| &lookup.entries)
    };
    let unseen: Vec<_> = donor
        .tags()
        .iter()
        .filter(|tag| tags().all(|entry| entry.hash != exact_hash(tag.chars())))
        .cloned()
        .collect();
    ensure!(
        unseen.len() < donor.tags().len(),
        "the parser does not read universal tags (UPOS), and a tagger gives no others"
    );
    if !unseen.is_empty() {
        warnings.push(format!(
            "the parser never saw these tags, which count as unknown: {}",
            unseen.join(" ")
        ));
    }
    let lacking = lookups.iter().filter_map(|lookup| match lookup.recipe.key {
        Key::Column(Column::Form | Column::Upos) => None,
        Key::Column(Column::Xpos) => Some("XPOS"),
        Key::Column(Column::Feats) | Key::UposAndFeats => Some("FEATS"),
        _ => Some("LEMMA"),
    });
    warnings.extend(lacking.map(|column| format!("the parser reads {column}, which the tagger cannot give: it stays empty, and accuracy may suffer")));

    // The vectors that the tagger makes for its own parser are of no use to this one.
    let is_wanted = |name: TensorName| {
        let tags = matches!(
            name.layer(),
            Some(Layer::TaggerEmbeddings | Layer::TaggerHidden | Layer::TaggerOutput)
        );
        tags || name.is_segmenter()
    };
    model.weights.merge(donor.weights.take(is_wanted));
    (
        model.vocabulary,
        model.segmenter,
        model.tagger,
        model.is_packed,
    ) = (
        donor.vocabulary,
        donor.segmenter,
        donor.tagger,
        donor.is_packed,
    );
    if !donor.about.licence.is_empty() {
        let both = format!(
            "{} The tagger: {}",
            model.about.licence, donor.about.licence
        );
        model.about.licence = both.trim_start().into();
    }
    Ok(warnings)
}
