//! The float model as a safetensors file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::inventory::Inventory;
use crate::model::Model;
use crate::tensor::Tensor;
use crate::weights::Weights;

/// The newest layout that this code reads, and the one that it writes.
const VERSION: u32 = 1;
/// The one key of the metadata. With more, their order would vary from run to run.
const KEY: &str = "arclet";
/// What stands before a tensor's name, in the name of its moments.
const MOMENTS: &str = "moments.";
const CORRUPT: &str = "the checkpoint is truncated or corrupt";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    model: T,
}

/// All that a checkpoint holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// The model, with every tensor that it needs.
    pub model: Model,
    /// What the optimiser keeps of each tensor, in the snapshot of an unfinished training.
    pub moments: Weights,
}

impl Checkpoint {
    /// The file's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write(&self.model, &self.moments)
    }

    /// Reads a file. A tensor that is missing or unknown is an error that names it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut model = description(bytes)?;
        let names: BTreeMap<_, _> = Inventory::of(&model)?
            .names()
            .map(|name| (name.to_string(), name))
            .collect();
        let mut moments = Weights::default();
        for (spelling, view) in SafeTensors::deserialize(bytes).context(CORRUPT)?.iter() {
            let (destination, name) = match spelling.strip_prefix(MOMENTS) {
                Some(name) => (&mut moments, name),
                None => (&mut model.weights, spelling),
            };
            let Some(&name) = names.get(name) else {
                bail!("the checkpoint's tensor {spelling} is no part of its model");
            };
            let (Dtype::F32, &[_, columns @ (1..)]) = (view.dtype(), view.shape()) else {
                bail!("the checkpoint's tensor {spelling} is no matrix of f32");
            };
            let values = bytemuck::pod_collect_to_vec(view.data());
            destination.set(name, Tensor { columns, values });
        }
        model.check_tensors()?;
        Ok(Self { model, moments })
    }
}

impl Model {
    /// Whether a file starts as safetensors files do: a length, then JSON.
    pub fn is_checkpoint(bytes: &[u8]) -> bool {
        bytes.get(5..10) == Some(b"\0\0\0{\"")
    }

    /// The bytes of a checkpoint with no moments.
    pub fn to_checkpoint(&self) -> Result<Vec<u8>> {
        write(self, &Weights::default())
    }

    /// The model in a checkpoint, or in the snapshot of an unfinished training.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Self> {
        Ok(Checkpoint::from_bytes(bytes)?.model)
    }
}

fn write(model: &Model, moments: &Weights) -> Result<Vec<u8>> {
    let mut views = Vec::new();
    for (prefix, tensors) in [("", &model.weights), (MOMENTS, moments)] {
        for (name, tensor) in tensors.iter() {
            let shape = vec![tensor.height(), tensor.columns];
            let view = TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(&tensor.values))?;
            views.push((format!("{prefix}{name}"), view));
        }
    }
    let description = serde_json::to_string(&Versioned {
        version: VERSION,
        model,
    })?;
    let metadata = [(KEY.to_owned(), description)].into();
    Ok(safetensors::serialize(views, Some(metadata))?)
}

/// The model that the metadata describes, with no tensors yet.
fn description(bytes: &[u8]) -> Result<Model> {
    let (_, header) = SafeTensors::read_metadata(bytes).context(CORRUPT)?;
    let json = header
        .metadata()
        .as_ref()
        .and_then(|metadata| metadata.get(KEY))
        .context("this safetensors file is no Arclet checkpoint")?;
    // The version comes first, because a later one may describe its model in another way.
    let Versioned::<IgnoredAny> { version, .. } = serde_json::from_str(json).context(CORRUPT)?;
    ensure!(
        version <= VERSION,
        "the checkpoint has version {version}, and this release reads up to {VERSION}"
    );
    let Versioned { model, .. } = serde_json::from_str(json).context(CORRUPT)?;
    Ok(model)
}
