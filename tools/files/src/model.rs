//! Models, by name or by content.

use std::path::Path;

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

/// A shipped model, a blob, or a float model as the unquantised reference.
pub fn model(name: &str) -> Result<arclet::Model> {
    if let Some((_, blob, _)) = shipped().into_iter().find(|(own, ..)| *own == name) {
        return Ok(arclet::Model::from_static(blob)?);
    }
    let names = || shipped().map(|(name, ..)| name).join(", ");
    let bytes = std::fs::read(name)
        .with_context(|| format!("{name} is no shipped model ({}), and cannot be read", names()))?;
    let loaded = if bytes.starts_with(&MAGIC) {
        arclet::Model::from_bytes(&bytes).map_err(Into::into)
    } else {
        float(&bytes).and_then(|model| arclet_convert::reference(&model))
    };
    loaded.with_context(|| name.to_owned())
}

/// A checkpoint.
pub fn float_model(path: &Path) -> Result<arclet_float::Model> {
    std::fs::read(path)
        .map_err(Into::into)
        .and_then(|bytes| float(&bytes))
        .with_context(|| path.display().to_string())
}

fn float(bytes: &[u8]) -> Result<arclet_float::Model> {
    if bytes.starts_with(&MAGIC) {
        bail!("this is a blob already; give the float model that it was made from");
    }
    if !arclet_float::Model::is_checkpoint(bytes) {
        bail!("this is neither a blob nor a checkpoint");
    }
    arclet_float::Model::from_checkpoint(bytes)
}
