//! Quantisation-aware training: each step sees the weights as a blob would hold them, and moves the
//! exact ones by the gradient that it finds there.

use arclet_float::{PACKED, Tensor, TensorName, Weights};
use serde::{Deserialize, Serialize};

/// Which weights training rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rounding {
    /// None.
    None,
    /// Each layer's, to eight bits.
    Int8,
    /// The embeddings of the tagger and the segmenter, to four bits. An int8 blob then packs them.
    Int4,
}

/// Unlike `f32::round`, this compiles to vector code. It is right for small numbers.
#[inline(always)]
fn nearest(number: f32) -> f32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (number + SHIFT) - SHIFT
}

impl Rounding {
    fn step(self, name: TensorName) -> Option<f32> {
        PACKED
            .iter()
            .find(|(own, _)| self == Self::Int4 && *own == name)
            .map(|&(_, step)| step)
    }

    /// A tensor's numbers, rounded if they are to be.
    pub(crate) fn of(self, name: TensorName, tensor: &Tensor) -> Vec<f32> {
        if let Some(step) = self.step(name) {
            return tensor
                .values
                .iter()
                .map(|value| nearest(value * step.recip()) * step)
                .collect();
        }
        let mut values = tensor.values.clone();
        if self == Self::Int8 && matches!(name, TensorName::Weight(_)) {
            let mut steps = vec![f32::MIN_POSITIVE; tensor.columns];
            for row in tensor.rows() {
                steps
                    .iter_mut()
                    .zip(row)
                    .for_each(|(step, value)| *step = step.max(value.abs() / 127.0));
            }
            for row in values.chunks_mut(tensor.columns) {
                row.iter_mut()
                    .zip(&steps)
                    .for_each(|(value, step)| *value = nearest(*value / step) * step);
            }
        }
        values
    }

    /// Keeps the exact weights where they round to something that four bits hold.
    pub(crate) fn confine(self, weights: &mut Weights) {
        for (name, tensor) in weights.iter_mut() {
            if let Some(step) = self.step(name) {
                tensor
                    .values
                    .iter_mut()
                    .for_each(|value| *value = value.clamp(-8.4 * step, 7.4 * step));
            }
        }
    }

    /// The weights that a step would see.
    pub(crate) fn apply(self, weights: &mut Weights) {
        weights
            .iter_mut()
            .for_each(|(name, tensor)| tensor.values = self.of(name, tensor));
    }
}
