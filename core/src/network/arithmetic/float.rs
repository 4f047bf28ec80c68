//! Floating point: `f16` or `f32` weights, and `f32` arithmetic.
//!
//! The order of every sum is fixed and nothing is fused, so all processors agree to the bit.

use core::marker::PhantomData;

use bytemuck::{Pod, try_cast_slice};
use half::f16;

use super::operations::{Arithmetic, CELL_LIMIT, CellActivations, MAX_GAP};
use crate::format::{Activation, Curve, Function, Precision};
use crate::network::kernel::half_float::{self, LANES};
use crate::network::kernel::portable;
use crate::network::kernel::ranking::TopTwo;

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
        half_float::widen(weights)
    }
}

impl Weight for f32 {
    const PRECISION: Precision = Precision::F32;

    #[inline(always)]
    fn widen(weights: &[f32; LANES]) -> [f32; LANES] {
        *weights
    }
}

impl Function {
    /// The function's value, the same on every processor.
    #[inline]
    pub fn at(self, sum: f32) -> f32 {
        let z = sum.max(-self.limit).min(self.limit);
        match self.curve {
            Curve::Identity => z,
            Curve::Relu => z.max(0.0),
            Curve::Cube => z * z * z,
            Curve::Tanh => libm::tanhf(z),
            Curve::Sigmoid => 1.0 / (1.0 + libm::expf(-z)),
        }
    }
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
                Self::add(&W::widen(weights), sums)?;
            }
        }
        Some(())
    }

    fn add_packed_rows(_: &[u8], _: u8, _: &[u32], _: &mut [f32]) -> Option<()> {
        None
    }

    #[inline(always)]
    fn add(other: &[f32], sums: &mut [f32]) -> Option<()> {
        for (sum, other) in sums.get_mut(..other.len())?.iter_mut().zip(other) {
            *sum += other;
        }
        Some(())
    }

    fn multiply(matrix: &[u8], input: &[f32], sums: &mut [f32]) -> Option<()> {
        let (biases, weights) = matrix.split_at_checked(size_of_val(sums))?;
        let biases: &[f32] = try_cast_slice(biases).ok()?;
        let weights = weights.get(..sums.len() * input.len() * size_of::<W>())?;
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

    #[inline(always)]
    fn top_two(scores: &[f32]) -> Option<TopTwo<f32>> {
        portable::top_two(scores)
    }

    fn gap(higher: f32, lower: f32, _: u16) -> u32 {
        (((higher - lower) * 256.0) as u32).min(MAX_GAP)
    }

    fn update_cell(
        with: &CellActivations,
        gates: [f32; 4],
        cell: &mut f32,
        inherited: f32,
    ) -> Option<f32> {
        let sigmoid = with.sigmoid.function;
        let tanh = with.tanh.function;
        let [input, forget, candidate, output] = gates;
        let whole = sigmoid.at(forget) * *cell + sigmoid.at(input) * tanh.at(candidate) + inherited;
        *cell = whole.clamp(-CELL_LIMIT, CELL_LIMIT);
        Some(sigmoid.at(output) * tanh.at(*cell))
    }

    fn retain(with: &CellActivations, gate: f32, cell: f32) -> Option<f32> {
        Some(with.sigmoid.function.at(gate) * cell)
    }

    fn dot(a: &[f32], b: &[f32], multiplier: u16) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() * f32::from(multiplier) / 65_536.0
    }

    fn product(a: f32, b: f32) -> f32 {
        a * b
    }

    fn divide(sum: f32, count: u8) -> f32 {
        sum / f32::from(count)
    }
}
