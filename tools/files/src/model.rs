//! Models, by name or by content.

use anyhow::{Context, Result};
use arclet_core::internal::blob::{self, MAGIC};

/// Each shipped model's name, blob and purpose.
pub fn shipped() -> [(&'static str, &'static [u8], &'static str); 6] {
    [
        (
            "atis",
            arclet_models::ATIS,
            "spoken requests about flights, in English",
        ),
        ("en", arclet_models::EN, "general English (the default)"),
        (
            "en-large",
            arclet_models::EN_LARGE,
            "general English, more accurately",
        ),
        (
            "en-biaffine",
            arclet_models::EN_BIAFFINE,
            "general English, most accurately; needs a heap",
        ),
        ("zh", arclet_models::ZH, "simplified Chinese"),
        (
            "zh-joint",
            arclet_models::ZH_JOINT,
            "simplified Chinese, words and trees together; needs a heap",
        ),
    ]
}

/// What a name or a path leads to.
pub enum Loaded {
    /// A shipped model, or a blob.
    Blob(arclet::Model),
    /// A checkpoint, or another tool's model.
    Float(Box<arclet_float::Model>),
}

/// A shipped model, or the model in a file, whichever kind its content shows it to be.
pub fn load(name: &str) -> Result<Loaded> {
    if let Some((_, blob, _)) = shipped().into_iter().find(|(own, ..)| *own == name) {
        return Ok(Loaded::Blob(arclet::Model::from_static(blob)?));
    }
    let names = || shipped().map(|(name, ..)| name).join(", ");
    let bytes = std::fs::read(name).with_context(|| {
        format!(
            "{name} is no shipped model ({}), and cannot be read",
            names()
        )
    })?;
    recognise(&bytes).with_context(|| name.to_owned())
}

fn recognise(bytes: &[u8]) -> Result<Loaded> {
    if bytes.starts_with(&MAGIC) {
        return Ok(Loaded::Blob(arclet::Model::from_bytes(bytes)?));
    }
    if arclet_float::Model::is_checkpoint(bytes) {
        return Ok(Loaded::Float(
            arclet_float::Model::from_checkpoint(bytes)?.into(),
        ));
    }
    let unknown =
        "this is no blob or checkpoint, nor a parser of CoreNLP, UDPipe 1, LTP 3 or HanLP 1";
    Ok(Loaded::Float(
        arclet_import::import(bytes)?.context(unknown)?.into(),
    ))
}

/// A model that is ready to run. A float model runs unquantised.
pub fn model(name: &str) -> Result<arclet::Model> {
    match load(name)? {
        Loaded::Blob(blob) => Ok(blob),
        Loaded::Float(model) => arclet_convert::reference(&model).with_context(|| name.to_owned()),
    }
}

impl Loaded {
    /// The float model, for which a blob is dequantised.
    pub fn into_float(self) -> Result<arclet_float::Model> {
        match self {
            Self::Blob(blob) => arclet_convert::restore(&blob),
            Self::Float(model) => Ok(*model),
        }
    }
}

/// Whether a blob has a section.
pub fn has_section(model: &arclet::Model, tag: blob::Tag) -> bool {
    blob::find(model.core().as_bytes(), tag).is_some()
}

/// The features of `arclet-core` that a blob needs.
pub fn features(model: &arclet::Model) -> Vec<&'static str> {
    let optional = [
        (blob::LOOKUPS, "lookups"),
        (blob::BIAFFINE, "alloc"),
        (blob::JOINT, "alloc"),
    ];
    let needed = optional
        .into_iter()
        .filter(|&(tag, _)| has_section(model, tag))
        .map(|(_, name)| name);
    [model.core().precision().name()]
        .into_iter()
        .chain(needed)
        .collect()
}
