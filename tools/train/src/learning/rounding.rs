//! Quantisation-aware training: each step sees the weights as a blob would hold them, and moves the
//! exact ones by the gradient that it finds there.

use arclet_float::{PACKED, Tensor, TensorName, Weights};

use crate::settings::Rounding;

/// A tensor's numbers, rounded if they are to be.
pub(crate) fn rounded(rounding: Rounding, name: TensorName, tensor: &Tensor) -> Vec<f32> {
    if let Some(step) = four_bit_step(rounding, name) {
        let round = |value: &f32| nearest(value * step.recip()) * step;
        tensor.values.iter().map(round).collect()
    } else if rounding == Rounding::Int8 && matches!(name, TensorName::Weight(_)) {
        to_eight_bits(tensor)
    } else {
        tensor.values.clone()
    }
}

/// Keeps the exact weights where they round to something that four bits hold, and moves each toward that by
/// up to `pull`.
///
/// A weight whose best value lies between two steps hovers at their border, and flips at the least push,
/// however low the learning rate. The pull makes it settle, so that the other layers can adapt to it.
pub(super) fn confine(rounding: Rounding, weights: &mut Weights, pull: f32) {
    for (name, tensor) in weights.iter_mut() {
        if let Some(step) = four_bit_step(rounding, name) {
            let share = (2.0 * pull / step).min(1.0);
            for value in &mut tensor.values {
                *value = value.clamp(-8.4 * step, 7.4 * step);
                *value += share * (nearest(*value * step.recip()) * step - *value);
            }
        }
    }
}

/// The step between a tensor's numbers, if they have four bits.
fn four_bit_step(rounding: Rounding, name: TensorName) -> Option<f32> {
    let &(_, step) = PACKED.iter().find(|&&(packed, _)| packed == name)?;
    (rounding == Rounding::Int4).then_some(step)
}

/// Each column has a step of its own, as each output of a blob's layer has.
fn to_eight_bits(tensor: &Tensor) -> Vec<f32> {
    let mut steps = vec![f32::MIN_POSITIVE; tensor.columns];
    for row in tensor.rows() {
        for (step, value) in steps.iter_mut().zip(row) {
            *step = step.max(value.abs() / 127.0);
        }
    }
    let mut values = tensor.values.clone();
    for row in values.chunks_mut(tensor.columns) {
        for (value, step) in row.iter_mut().zip(&steps) {
            *value = nearest(*value / step) * step;
        }
    }
    values
}

/// Unlike `f32::round`, this compiles to vector code. It is right for small numbers.
#[inline(always)]
fn nearest(number: f32) -> f32 {
    const SHIFT: f32 = (3 << 22) as f32;
    (number + SHIFT) - SHIFT
}
