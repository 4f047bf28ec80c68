//! `arclet train --only-morphology`.

use anyhow::{Result, ensure};
use arclet_convert::Options;
use arclet_core::Precision;
use arclet_files::{Destination, Loaded, say};
use arclet_float::Morphology;
use arclet_train::{Learnt, Training};

use super::arguments::Arguments;
use super::data::Data;

/// Gives the model of `--init` new lemmas and features, or whichever the treebank has. A blob stays a blob, with its numbers as they
/// are, and any other model becomes a checkpoint.
pub(super) fn run(arguments: &Arguments, initial: &str) -> Result<()> {
    let destination = Destination::new(&arguments.output, arguments.inputs())?;
    let (mut model, given_blob) = match arclet_files::load(initial)? {
        Loaded::Blob(blob) => (arclet_convert::restore(&blob)?, Some(blob)),
        Loaded::Float(model) => (*model, None),
    };
    ensure!(
        !model.tags().is_empty(),
        "{initial} has no tagger, and lemmas and features need its tags"
    );
    let is_blob = given_blob.is_some();
    let blob = match given_blob {
        Some(blob) => blob,
        None => arclet_convert::convert(&model, Options::new(Precision::Int8))?.model,
    };
    let blob = arclet_convert::with_morphology(&blob, &Morphology::default())?;

    let settings = arguments.settings(Some(&model))?;
    let Data { corpus, dev } = arguments.data(Some(&model), &settings)?;
    let learnt = Training::new(corpus, &dev, &settings, None)?.learn_morphology(&blob)?;
    ensure!(
        !learnt.morphology.is_empty(),
        "there is nothing to learn: the treebank has neither lemmas nor features"
    );
    say!("{}", summary(&learnt));
    model.morphology = Morphology {
        lemmas: learnt.morphology.lemmas.or(model.morphology.lemmas),
        features: learnt.morphology.features.or(model.morphology.features),
    };
    if is_blob {
        let blob = arclet_convert::with_morphology(&blob, &model.morphology)?;
        return destination.write(blob.core().as_bytes());
    }
    destination.write(&model.to_checkpoint()?)
}

/// What a model has, and how good it is.
pub(super) fn summary(Learnt { morphology, scores }: &Learnt) -> String {
    let mut line = String::from("morphology: dev");
    for (name, section, count) in [
        ("Lemmas", &morphology.lemmas, scores.lemmas),
        ("UFeats", &morphology.features, scores.ufeats),
    ] {
        if let Some(section) = section {
            line += &format!("  {name} {:.2} in {} bytes", count.f1(), section.len());
        }
    }
    line
}
