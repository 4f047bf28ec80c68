//! The float model as a safetensors file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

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

/// What every version of the metadata has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// The metadata. Unknown fields are refused, or a flipped bit could hide the checksum's name.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    version: u32,
    model: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Box<RawValue>>,
    /// The first release wrote none.
    checksum: Option<u32>,
}

/// The training that wrote a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// A hash of its data, its settings and the model that it started from.
    pub id: u64,
    /// The model's score on the development sentences.
    pub las: f64,
    /// Whether all its epochs were done.
    pub is_finished: bool,
}

/// All that a checkpoint holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// The model, with every tensor that it needs.
    pub model: Model,
    /// What the optimiser keeps of each tensor, in the snapshot of an unfinished training.
    pub moments: Weights,
    /// Where the model came from, if that was recorded.
    pub run: Option<Run>,
}

impl Checkpoint {
    /// The file's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        write(&self.model, &self.moments, self.run)
    }

    /// Reads a file. A tensor that is missing or unknown is an error that names it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let description = Description::read(bytes)?;
        let tensors = SafeTensors::deserialize(bytes).context(CORRUPT)?.tensors();
        let actual = description.checksum_with(&tensors);
        ensure!(
            description.checksum.is_none_or(|stated| stated == actual),
            "{CORRUPT}: its checksum does not match its content"
        );

        let mut model: Model = serde_json::from_str(description.model.get()).context(CORRUPT)?;
        let run = description.run.map(|run| serde_json::from_str(run.get()));
        let run = run.transpose().context(CORRUPT)?;
        let names: BTreeMap<_, _> = Inventory::of(&model)?
            .names()
            .map(|name| (name.to_string(), name))
            .collect();
        let mut moments = Weights::default();
        for (spelling, view) in &tensors {
            let (destination, name) = match spelling.strip_prefix(MOMENTS) {
                Some(name) => (&mut moments, name),
                None => (&mut model.weights, spelling.as_str()),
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
        Ok(Self {
            model,
            moments,
            run,
        })
    }
}

impl Model {
    /// Whether a file starts as safetensors files do: a length, then JSON.
    pub fn is_checkpoint(bytes: &[u8]) -> bool {
        bytes.get(5..10) == Some(b"\0\0\0{\"")
    }

    /// The bytes of a checkpoint with no moments.
    pub fn to_checkpoint(&self) -> Result<Vec<u8>> {
        write(self, &Weights::default(), None)
    }

    /// The model in a checkpoint, or in the snapshot of an unfinished training.
    pub fn from_checkpoint(bytes: &[u8]) -> Result<Self> {
        Ok(Checkpoint::from_bytes(bytes)?.model)
    }
}

fn write(model: &Model, moments: &Weights, run: Option<Run>) -> Result<Vec<u8>> {
    let mut views = Vec::new();
    for (prefix, tensors) in [("", &model.weights), (MOMENTS, moments)] {
        for (name, tensor) in tensors.iter() {
            let shape = vec![tensor.height(), tensor.columns];
            let view = TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(&tensor.values))?;
            views.push((format!("{prefix}{name}"), view));
        }
    }
    let mut description = Description {
        version: VERSION,
        model: to_raw_value(model)?,
        run: run.as_ref().map(to_raw_value).transpose()?,
        checksum: None,
    };
    description.checksum = Some(description.checksum_with(&views));
    let metadata = [(KEY.to_owned(), serde_json::to_string(&description)?)].into();
    Ok(safetensors::serialize(views, Some(metadata))?)
}

impl Description {
    fn read(bytes: &[u8]) -> Result<Self> {
        let (_, header) = SafeTensors::read_metadata(bytes).context(CORRUPT)?;
        let json = header
            .metadata()
            .as_ref()
            .and_then(|metadata| metadata.get(KEY))
            .context("this safetensors file is no Arclet checkpoint")?;
        // The version comes first, because a later one may describe its model in another way.
        let Versioned { version } = serde_json::from_str(json).context(CORRUPT)?;
        ensure!(
            (1..=VERSION).contains(&version),
            "the checkpoint has version {version}, and this release reads up to {VERSION}"
        );
        serde_json::from_str(json).context(CORRUPT)
    }

    /// The CRC-32 of this description and the tensors, as `docs/format.md` defines it.
    fn checksum_with(&self, tensors: &[(String, TensorView)]) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        crc.update(self.model.get().as_bytes());
        if let Some(run) = &self.run {
            crc.update(run.get().as_bytes());
        }
        let by_name: BTreeMap<_, _> = tensors.iter().map(|(name, view)| (name, view)).collect();
        for (name, view) in by_name {
            crc.update(name.as_bytes());
            for &size in view.shape() {
                crc.update(&(size as u64).to_le_bytes());
            }
            crc.update(view.data());
        }
        crc.finalize()
    }
}
