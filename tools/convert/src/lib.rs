//! From a float model to a blob: precomputing, calibrating and quantising.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod biaffine;
mod budget;
mod calibrate;
mod greedy;
mod joint;
mod quantise;
mod restore;
pub mod rules;
mod sections;
mod slots;
mod vocabulary;
mod writer;

use anyhow::{Context, Result, ensure};
use arclet::Sentence;
use arclet_core::Precision;
use arclet_core::internal::blob;
use arclet_float::{About, Model};

pub use crate::calibrate::{agreement, needs_calibration};
pub use crate::restore::restore;
use crate::rules::Rules;
use crate::writer::Writer;

/// What to make of a model.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How to store the numbers.
    pub precision: Precision,
    /// The most bytes that the blob may have. What the model leaves of them buys precomputed rows.
    pub flash: Option<usize>,
    /// Sentences like those that the model will meet, with tags if it reads them.
    pub calibration: &'a [Sentence],
    /// What the blob is to carry for matching.
    pub rules: &'a Rules,
}

impl Options<'_> {
    /// With no budget and no calibration data.
    pub fn new(precision: Precision) -> Self {
        Self {
            precision,
            flash: None,
            calibration: &[],
            rules: &rules::NONE,
        }
    }
}

/// A blob, and what went into it.
pub struct Conversion {
    /// The blob, loaded.
    pub model: arclet::Model,
    /// How many rows are precomputed.
    pub rows: usize,
    /// How many could be.
    pub possible_rows: usize,
    /// What share of the parser's multiplications the rows are expected to save.
    pub saving: f32,
    /// How many rare words had to go.
    pub dropped_words: usize,
    /// How many rows had to go that the model stored because they differ from its products.
    pub dropped_stored_rows: usize,
}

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

/// The same blob, saying this of itself.
pub fn rename(model: &arclet::Model, about: &About) -> Result<arclet::Model> {
    replace(model, blob::INFO, |out| sections::info(out, about))
}

/// The same blob with another section of this name, in the place of the old or else at the end.
fn replace(
    model: &arclet::Model,
    tag: blob::Tag,
    write: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<arclet::Model> {
    let (mut out, sections) = (
        Writer::blob(model.core().precision()),
        Vec::from_iter(blob::sections(model.core().as_bytes()).flatten()),
    );
    let copy = |out: &mut Writer, (tag, bytes): &(blob::Tag, &[u8])| {
        out.value(tag).and_then(|()| out.table(bytes))
    };
    let place = sections
        .iter()
        .take_while(|section| section.0 != tag)
        .count();
    sections[..place]
        .iter()
        .try_for_each(|section| copy(&mut out, section))?;
    out.section(tag, write)?;
    sections
        .iter()
        .skip(place + 1)
        .try_for_each(|section| copy(&mut out, section))?;
    load(&out.finish()?)
}

fn load(blob: &[u8]) -> Result<arclet::Model> {
    arclet::Model::from_bytes(blob).context("the model's parts do not fit together")
}
