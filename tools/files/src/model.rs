//! Models, by name or by content.

use anyhow::{Context, Result};
use arclet_core::internal::format::MAGIC;

/// A model that is built into the command.
pub struct Shipped {
    /// What `--model` calls it.
    pub name: &'static str,
    /// Its bytes.
    pub blob: &'static [u8],
    /// What it is for, in a few words.
    pub purpose: &'static str,
}

/// The shipped models.
pub static SHIPPED: [Shipped; 6] = [
    Shipped {
        name: "atis",
        blob: arclet_models::ATIS,
        purpose: "spoken requests about flights, in English",
    },
    Shipped {
        name: "en",
        blob: arclet_models::EN,
        purpose: "general English (the default)",
    },
    Shipped {
        name: "en-large",
        blob: arclet_models::EN_LARGE,
        purpose: "general English, more accurately",
    },
    Shipped {
        name: "en-biaffine",
        blob: arclet_models::EN_BIAFFINE,
        purpose: "general English, most accurately; needs a heap",
    },
    Shipped {
        name: "zh",
        blob: arclet_models::ZH,
        purpose: "simplified Chinese",
    },
    Shipped {
        name: "zh-joint",
        blob: arclet_models::ZH_JOINT,
        purpose: "simplified Chinese, words and trees together; needs a heap",
    },
];

/// What a name or a path leads to.
#[expect(clippy::large_enum_variant, reason = "there is one, for a moment")]
pub(crate) enum Found {
    /// A shipped model, or a file that is a blob.
    Blob(arclet::Model),
    /// The content of any other file.
    Other(Vec<u8>),
}

pub(crate) fn find(name: &str) -> Result<Found> {
    if let Some(shipped) = SHIPPED.iter().find(|shipped| shipped.name == name) {
        return Ok(Found::Blob(arclet::Model::from_static(shipped.blob)?));
    }
    let bytes = std::fs::read(name).with_context(|| {
        let names = SHIPPED.each_ref().map(|shipped| shipped.name).join(", ");
        format!("{name} is no shipped model ({names}), and cannot be read")
    })?;
    if !bytes.starts_with(&MAGIC) {
        return Ok(Found::Other(bytes));
    }
    let blob = arclet::Model::from_bytes(&bytes).with_context(|| name.to_owned())?;
    Ok(Found::Blob(blob))
}

/// A model that is ready to run: a shipped one, or that in a file. A float model runs unquantised.
pub fn model(name: &str) -> Result<arclet::Model> {
    match find(name)? {
        Found::Blob(blob) => Ok(blob),
        Found::Other(bytes) => from_float(&bytes).with_context(|| name.to_owned()),
    }
}

#[cfg(feature = "float")]
fn from_float(bytes: &[u8]) -> Result<arclet::Model> {
    arclet_convert::reference(&crate::float::recognise(bytes)?)
}

#[cfg(not(feature = "float"))]
fn from_float(_: &[u8]) -> Result<arclet::Model> {
    anyhow::bail!(
        "this is no blob, and a build without the `convert` feature reads no checkpoints and no \
         other tools' models; {}",
        crate::HOW_TO_GET_EVERYTHING
    )
}

/// Whether a model gives lemmas or features.
pub fn has_morphology(model: &arclet::Model) -> bool {
    model.core().has_lemmas() || model.core().features().next().is_some()
}
