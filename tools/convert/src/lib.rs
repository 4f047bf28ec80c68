//! From a float model to a blob: precomputing, calibrating and quantising.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod budget;
mod calibrate;
mod options;
mod quantise;
mod restore;
mod sections;
mod slots;
mod vocabulary;
mod window;

use anyhow::{Result, ensure};
use arclet::internal::BlobBuilder;
use arclet_core::Precision;
use arclet_float::{About, Model, Morphology, Orthography};

pub use crate::calibrate::{agreement, needs_calibration};
pub use crate::options::{Conversion, Options};
pub use crate::restore::restore;

/// Converts a model. The same model and options always give the same blob.
pub fn convert(model: &Model, options: Options) -> Result<Conversion> {
    model.check_tensors()?;
    for (name, tensor) in model.weights.iter() {
        ensure!(
            tensor.values.iter().all(|value| value.is_finite()),
            "the tensor {name} holds NaN or an infinity"
        );
    }
    slots::check(model)?;
    let is_unbounded = options.precision == Precision::Int8 && needs_calibration(model);
    let mut model = if is_unbounded {
        calibrate::bounded(model, &options)?
    } else {
        model.clone()
    };
    vocabulary::count(&mut model, options.calibration);
    budget::fit(&model, &options)
}

/// The model, unquantised, ready to run.
pub fn reference(model: &Model) -> Result<arclet::Model> {
    Ok(convert(model, Options::new(Precision::F32))?.model)
}

/// The same blob, saying this of itself, and with these additions to its orthography.
pub fn amend(model: &arclet::Model, about: &About, more: &Orthography) -> Result<arclet::Model> {
    let mut blob = BlobBuilder::copy_of(model.core());
    blob.set(&sections::info(about, model.core().precision()));
    let mut orthography = restore::orthography(model.core())?;
    orthography.merge(more);
    sections::set_orthography(&mut blob, &orthography);
    Ok(arclet::Model::from_bytes(&blob.finish()?)?)
}

/// The same blob, with these lemmas and features in place of its own.
pub fn with_morphology(model: &arclet::Model, morphology: &Morphology) -> Result<arclet::Model> {
    let mut blob = BlobBuilder::copy_of(model.core());
    sections::set_morphology(&mut blob, morphology);
    Ok(arclet::Model::from_bytes(&blob.finish()?)?)
}
