//! Fixed point: 8-bit weights and values, 16-bit sums, and no floating point at all.

use super::{Arithmetic, MAX_GAP, Precision};
use crate::kernel::{self, portable::look_up};
use crate::layer::{Activation, LOOKUP};
use crate::lstm::{CELL_LIMIT, Lstm};

pub(crate) struct Int8;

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
    fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
        kernel::add_packed_rows(table, step, rows, sums)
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
    fn gap(higher: i16, lower: i16, unit: u16) -> u32 {
        let steps = (i32::from(higher) - i32::from(lower)).max(0) as u32;
        ((steps * u32::from(unit)) >> 8).min(MAX_GAP)
    }

    /// Gates and the output count in 128ths, the cell in 2048ths, and the sums for tanh in 64ths.
    #[inline(always)]
    fn remember(lstm: &Lstm, gates: [i16; 4], cell: &mut i16, inherited: i16) -> Option<i8> {
        const LIMIT: i32 = (CELL_LIMIT * 2048.0) as i32;
        let sigmoid: &[i8; LOOKUP] = lstm.sigmoid.lookup.first_chunk()?;
        let tanh: &[i8; LOOKUP] = lstm.tanh.lookup.first_chunk()?;
        let [input, forget, candidate, output] = gates;
        let gate = |sum| i32::from(look_up(sigmoid, sum));
        let squash = |sum| i32::from(look_up(tanh, sum));
        let kept = gate(forget) * i32::from(*cell);
        let added = gate(input) * squash(candidate) * 16;
        *cell = (((kept + added + 64) >> 7) + i32::from(inherited)).clamp(-LIMIT, LIMIT) as i16;
        Some(((gate(output) * squash((*cell + 16) >> 5) + 64) >> 7) as i8)
    }

    #[cfg(feature = "alloc")]
    fn retain(lstm: &Lstm, gate: i16, cell: i16) -> Option<i16> {
        let gate = look_up(lstm.sigmoid.lookup.first_chunk()?, gate);
        Some(((i32::from(gate) * i32::from(cell) + 64) >> 7) as i16)
    }

    #[cfg(feature = "alloc")]
    fn dot(a: &[i8], b: &[i8], multiplier: u16) -> i16 {
        let dot = a.iter().zip(b).fold(0i32, |dot, (&a, &b)| {
            dot.wrapping_add(i32::from(a) * i32::from(b))
        });
        ((i64::from(dot) * i64::from(multiplier)) >> 16).clamp(i16::MIN.into(), i16::MAX.into())
            as i16
    }

    #[cfg(feature = "alloc")]
    fn product(a: i8, b: i8) -> i8 {
        ((i16::from(a) * i16::from(b) + 64) >> 7) as i8
    }

    #[cfg(feature = "alloc")]
    fn divide(sum: i16, count: u8) -> i16 {
        let (sum, count) = (i32::from(sum), i32::from(count));
        (2 * sum + count * sum.signum())
            .checked_div(2 * count)
            .unwrap_or(0) as i16
    }
}
