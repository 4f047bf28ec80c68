//! The float model as a safetensors file.

use anyhow::{Context, Result, ensure};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::{Model, Tensor};

/// The newest layout that this code reads, and the one that it writes.
const VERSION: u32 = 1;
/// The one key of the metadata. With more, their order would vary from run to run.
const KEY: &str = "arclet";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    model: T,
}

impl Model {
    /// Whether a file starts as safetensors files do: a length, then JSON.
    pub fn is_checkpoint(bytes: &[u8]) -> bool {
        bytes.get(5..10) == Some(b"\0\0\0{\"")
    }

    /// The checkpoint's bytes.
    pub fn to_checkpoint(&self) -> Result<Vec<u8>> {
        let views = self.weights.0.iter().map(|(name, tensor)| {
            let shape = vec![tensor.height(), tensor.columns];
            Ok((
                name,
                TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(&tensor.values))?,
            ))
        });
        let description = serde_json::to_string(&Versioned {
            version: VERSION,
            model: self,
        })?;
        let metadata = [(KEY.to_owned(), description)].into();
        Ok(safetensors::serialize(
            views.collect::<Result<Vec<_>>>()?,
            Some(metadata),
        )?)
    }

    /// Reads a checkpoint.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Self> {
        let corrupt = "the checkpoint is truncated or corrupt";
        let (_, header) = SafeTensors::read_metadata(bytes).context(corrupt)?;
        let description = header
            .metadata()
            .as_ref()
            .and_then(|metadata| metadata.get(KEY));
        let description = description.context("this safetensors file is no Arclet checkpoint")?;
        let Versioned::<serde::de::IgnoredAny> { version, .. } =
            serde_json::from_str(description).context(corrupt)?;
        ensure!(
            version <= VERSION,
            "the checkpoint has version {version}, and this release reads up to {VERSION}"
        );

        let Versioned::<Self> { mut model, .. } =
            serde_json::from_str(description).context(corrupt)?;
        for (name, view) in SafeTensors::deserialize(bytes).context(corrupt)?.iter() {
            let (Dtype::F32, &[_, columns @ (1..)]) = (view.dtype(), view.shape()) else {
                anyhow::bail!("the checkpoint's tensor {name} is no matrix of f32");
            };
            model.weights.set(
                name,
                Tensor {
                    columns,
                    values: bytemuck::pod_collect_to_vec(view.data()),
                },
            );
        }
        Ok(model)
    }
}
