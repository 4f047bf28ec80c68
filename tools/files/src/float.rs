//! Float models: checkpoints, and other tools' models.

use anyhow::{Context, Result};

use crate::model::{Found, find};

/// A model as its file has it.
#[expect(clippy::large_enum_variant, reason = "there is one, for a moment")]
pub enum Loaded {
    /// A shipped model, or a blob.
    Blob(arclet::Model),
    /// A checkpoint, or another tool's model.
    Float(Box<arclet_float::Model>),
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

/// A shipped model, or the model in a file, whichever kind its content shows it to be.
pub fn load(name: &str) -> Result<Loaded> {
    match find(name)? {
        Found::Blob(blob) => Ok(Loaded::Blob(blob)),
        Found::Other(bytes) => {
            let model = recognise(&bytes).with_context(|| name.to_owned())?;
            Ok(Loaded::Float(Box::new(model)))
        }
    }
}

/// The model in a file that is no blob.
pub(crate) fn recognise(bytes: &[u8]) -> Result<arclet_float::Model> {
    if arclet_float::Model::is_checkpoint(bytes) {
        return arclet_float::Model::from_checkpoint(bytes);
    }
    arclet_import::import(bytes)?.context(
        "this is no blob or checkpoint, nor a parser of CoreNLP, UDPipe 1, LTP 3 or HanLP 1",
    )
}
