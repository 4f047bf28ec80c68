//! Fixed point: 8-bit weights and values, 16-bit sums, and no floating point at all.

use super::{Arithmetic, Precision};
use crate::kernel::{self, portable::look_up};
use crate::layer::{Activation, LOOKUP, Podium, Score};
use crate::lstm::Lstm;

pub(crate) struct Int8;

impl Score for i16 {
    const LOWEST: Self = Self::MIN;
}

impl Arithmetic for Int8 {
    const PRECISION: Precision = Precision::Int8;
    /// Never -128.
    type Value = i8;
    /// Sums wrap. The converter picks scales at which they do not need to.
    type Sum = i16;

    #[inline(always)]
    fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) -> Option<()> {
        kernel::add_rows(table, rows, sums)
    }

    #[inline(always)]
    fn add(other: &[i16], sums: &mut [i16]) {
        kernel::add(other, sums);
    }

    #[inline(always)]
    fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) -> Option<()> {
        kernel::multiply(matrix, input, sums)
    }

    #[inline(always)]
    fn activate(with: &Activation, sums: &[i16], output: &mut [i8]) -> Option<()> {
        kernel::activate(with.lookup.first_chunk()?, sums, output)
    }

    fn load(embedding: &[u8], output: &mut [i8]) -> Option<()> {
        for (value, &byte) in output.get_mut(..embedding.len())?.iter_mut().zip(embedding) {
            *value = byte.cast_signed().max(-i8::MAX);
        }
        Some(())
    }

    #[inline(always)]
    fn margin(podium: &Podium<i16>, unit: u16) -> u8 {
        let steps = u32::from(podium.best.abs_diff(podium.second));
        ((steps * u32::from(unit)) >> 12).min(u8::MAX.into()) as u8
    }

    /// Gates and the output count in 128ths, the cell in 2048ths, and the sums for tanh in 64ths.
    #[inline(always)]
    fn remember(lstm: &Lstm, gates: [i16; 4], cell: &mut i16) -> Option<i8> {
        let sigmoid: &[i8; LOOKUP] = lstm.sigmoid.lookup.first_chunk()?;
        let tanh: &[i8; LOOKUP] = lstm.tanh.lookup.first_chunk()?;
        let [input, forget, candidate, output] = gates;
        let gate = |sum| i32::from(look_up(sigmoid, sum));
        let squash = |sum| i32::from(look_up(tanh, sum));
        let kept = gate(forget) * i32::from(*cell);
        let added = gate(input) * squash(candidate) * 16;
        *cell = ((kept + added + 64) >> 7).clamp(-0x7f00, 0x7f00) as i16;
        Some(((gate(output) * squash((*cell + 16) >> 5) + 64) >> 7) as i8)
    }
}
