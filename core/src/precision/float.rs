//! Floating point: `f16` or `f32` weights, and `f32` arithmetic.
//!
//! The order of every sum is fixed and nothing is fused, so all processors agree to the bit.

use core::marker::PhantomData;

use bytemuck::{Pod, try_cast_slice};
use half::f16;

use super::{Arithmetic, MAX_GAP, Precision};
use crate::kernel::{self, LANES};
use crate::layer::{Activation, Score};
use crate::lstm::{CELL_LIMIT, Lstm};

pub(crate) struct Float<W>(PhantomData<W>);

/// A stored weight.
pub(crate) trait Weight: Pod {
    const PRECISION: Precision;
    fn widen(weights: &[Self; LANES]) -> [f32; LANES];
}

impl Weight for f16 {
    const PRECISION: Precision = Precision::F16;

    #[inline(always)]
    fn widen(weights: &[f16; LANES]) -> [f32; LANES] {
        kernel::widen(weights)
    }
}

impl Weight for f32 {
    const PRECISION: Precision = Precision::F32;

    #[inline(always)]
    fn widen(weights: &[f32; LANES]) -> [f32; LANES] {
        *weights
    }
}

impl Score for f32 {
    const LOWEST: Self = Self::MIN;
}

impl<W: Weight> Arithmetic for Float<W> {
    const PRECISION: Precision = W::PRECISION;
    type Value = f32;
    type Sum = f32;

    fn add_rows(table: &[u8], rows: &[u32], sums: &mut [f32]) -> Option<()> {
        let table: &[W] = try_cast_slice(table).ok()?;
        for &row in rows {
            let row = table
                .get((row as usize).checked_mul(sums.len())?..)?
                .get(..sums.len())?;
            for (sums, weights) in sums
                .as_chunks_mut::<LANES>()
                .0
                .iter_mut()
                .zip(row.as_chunks().0)
            {
                Self::add(&W::widen(weights), sums);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn add(other: &[f32], sums: &mut [f32]) {
        for (sum, other) in sums.iter_mut().zip(other) {
            *sum += other;
        }
    }

    fn multiply(matrix: &[u8], input: &[f32], sums: &mut [f32]) -> Option<()> {
        let (biases, weights) = matrix.split_at_checked(size_of_val(sums))?;
        let biases: &[f32] = try_cast_slice(biases).ok()?;
        let mut weights: &[W] = try_cast_slice(weights).ok()?;
        for (sum, bias) in sums.iter_mut().zip(biases) {
            let row = weights.split_off(..input.len())?;
            let mut lanes = [0.0; LANES];
            for (weights, input) in row.as_chunks().0.iter().zip(input.as_chunks::<LANES>().0) {
                for ((lane, weight), value) in lanes.iter_mut().zip(W::widen(weights)).zip(input) {
                    *lane += weight * value;
                }
            }
            let [a, b, c, d, e, f, g, h] = lanes;
            *sum = bias + (((a + e) + (c + g)) + ((b + f) + (d + h)));
        }
        Some(())
    }

    fn activate(with: &Activation, sums: &[f32], output: &mut [f32]) -> Option<()> {
        for (value, &sum) in output.get_mut(..sums.len())?.iter_mut().zip(sums) {
            *value = with.function.at(sum);
        }
        Some(())
    }

    fn load(embedding: &[u8], output: &mut [f32]) -> Option<()> {
        let embedding: &[W] = try_cast_slice(embedding).ok()?;
        let output = output.get_mut(..embedding.len())?;
        for (values, weights) in output
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(embedding.as_chunks().0)
        {
            *values = W::widen(weights);
        }
        Some(())
    }

    fn gap(higher: f32, lower: f32, _: u16) -> u32 {
        (((higher - lower) * 256.0) as u32).min(MAX_GAP)
    }

    fn remember(lstm: &Lstm, gates: [f32; 4], cell: &mut f32, inherited: f32) -> Option<f32> {
        let (sigmoid, tanh) = (lstm.sigmoid.function, lstm.tanh.function);
        let [input, forget, candidate, output] = gates;
        let whole = sigmoid.at(forget) * *cell + sigmoid.at(input) * tanh.at(candidate) + inherited;
        *cell = whole.clamp(-CELL_LIMIT, CELL_LIMIT);
        Some(sigmoid.at(output) * tanh.at(*cell))
    }

    #[cfg(feature = "alloc")]
    fn retain(lstm: &Lstm, gate: f32, cell: f32) -> Option<f32> {
        Some(lstm.sigmoid.function.at(gate) * cell)
    }

    #[cfg(feature = "alloc")]
    fn dot(a: &[f32], b: &[f32], multiplier: u16) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() * f32::from(multiplier) / 65_536.0
    }

    #[cfg(feature = "alloc")]
    fn product(a: f32, b: f32) -> f32 {
        a * b
    }

    #[cfg(feature = "alloc")]
    fn divide(sum: f32, count: u8) -> f32 {
        sum / f32::from(count)
    }
}
