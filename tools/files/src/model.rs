//! Models, by name or by content.

use anyhow::{Context, Result, bail};
use arclet_core::internal::blob::MAGIC;

/// Each shipped model's name, blob and purpose.
pub fn shipped() -> [(&'static str, &'static [u8], &'static str); 4] {
    [
        ("atis", arclet_models::ATIS, "spoken requests about flights, in English"),
        ("en", arclet_models::EN, "general English (the default)"),
        ("en-large", arclet_models::EN_LARGE, "general English, more accurately"),
        ("zh", arclet_models::ZH, "simplified Chinese"),
    ]
}

/// What a name or a path leads to.
pub enum Loaded {
    /// A shipped model, or a blob.
    Blob(arclet::Model),
    /// A checkpoint.
    Float(Box<arclet_float::Model>),
}

/// A shipped model, or the model in a file, whichever kind its content shows it to be.
pub fn load(name: &str) -> Result<Loaded> {
    if let Some((_, blob, _)) = shipped().into_iter().find(|(own, ..)| *own == name) {
        return Ok(Loaded::Blob(arclet::Model::from_static(blob)?));
    }
    let names = || shipped().map(|(name, ..)| name).join(", ");
    let bytes = std::fs::read(name)
        .with_context(|| format!("{name} is no shipped model ({}), and cannot be read", names()))?;
    recognise(&bytes).with_context(|| name.to_owned())
}

fn recognise(bytes: &[u8]) -> Result<Loaded> {
    if bytes.starts_with(&MAGIC) {
        return Ok(Loaded::Blob(arclet::Model::from_bytes(bytes)?));
    }
    if !arclet_float::Model::is_checkpoint(bytes) {
        bail!("this is neither a blob nor a checkpoint");
    }
    Ok(Loaded::Float(arclet_float::Model::from_checkpoint(bytes)?.into()))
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
