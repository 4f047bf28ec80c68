//! Fixed point: 8-bit weights and values, 16-bit sums, and no floating point at all.

use super::operations::{Arithmetic, CELL_LIMIT, CellActivations, MAX_GAP};
use crate::format::{Activation, Precision, require};
use crate::network::kernel::ranking::TopTwo;
use crate::network::kernel::{
    self,
    portable::{CELL_BOUND, Curves, look_up, update_cell},
};

pub(crate) struct Int8;

const _: () = assert!(CELL_BOUND as f32 == CELL_LIMIT * 2048.0);

#[inline(always)]
fn curves<'a>(with: &CellActivations<'a>) -> Option<Curves<'a>> {
    Some(Curves {
        sigmoid: with.sigmoid.table.first_chunk()?,
        tanh: with.tanh.table.first_chunk()?,
    })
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
    fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
        kernel::add_packed_rows(table, step, rows, sums)
    }

    #[inline(always)]
    fn add(other: &[i16], sums: &mut [i16]) -> Option<()> {
        kernel::add(other, sums)
    }

    #[inline(always)]
    fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) -> Option<()> {
        kernel::multiply(matrix, input, sums)
    }

    #[inline(always)]
    fn activate(with: &Activation, sums: &[i16], output: &mut [i8]) -> Option<()> {
        kernel::activate(with.table.first_chunk()?, sums, output)
    }

    #[inline(never)]
    fn load(embedding: &[u8], output: &mut [i8]) -> Option<()> {
        let (fours, rest) = embedding.as_chunks();
        require(rest.is_empty())?;
        for (values, &four) in output
            .get_mut(..embedding.len())?
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(fours)
        {
            // Of the bytes that have their top bit, only -128 gains none from its others, and it becomes -127.
            let four = u32::from_ne_bytes(four);
            let lowest = four & !((four & 0x7f7f_7f7f) + 0x7f7f_7f7f) & 0x8080_8080;
            *values = bytemuck::cast(four | lowest >> 7);
        }
        Some(())
    }

    #[inline(always)]
    fn top_two(scores: &[i16]) -> Option<TopTwo<i16>> {
        kernel::top_two(scores)
    }

    #[inline(always)]
    fn gap(higher: i16, lower: i16, unit: u16) -> u32 {
        let steps = (i32::from(higher) - i32::from(lower)).max(0) as u32;
        ((steps * u32::from(unit)) >> 8).min(MAX_GAP)
    }

    #[inline(always)]
    fn update_cell(
        with: &CellActivations,
        gates: [i16; 4],
        cell: &mut i16,
        inherited: i16,
    ) -> Option<i8> {
        Some(update_cell(curves(with)?, gates, cell, inherited))
    }

    #[inline(always)]
    fn update_cells(
        with: &CellActivations,
        gates: &[[i16; 4]],
        cells: &mut [i16],
        outputs: &mut [i8],
    ) -> Option<()> {
        kernel::update_cells(curves(with)?, gates, cells, outputs);
        Some(())
    }

    fn retain(with: &CellActivations, gate: i16, cell: i16) -> Option<i16> {
        let gate = look_up(with.sigmoid.table.first_chunk()?, gate);
        Some(((i32::from(gate) * i32::from(cell) + 64) >> 7) as i16)
    }

    fn dot(a: &[i8], b: &[i8], multiplier: u16) -> i16 {
        let dot = a.iter().zip(b).fold(0i32, |dot, (&a, &b)| {
            dot.wrapping_add(i32::from(a) * i32::from(b))
        });
        ((i64::from(dot) * i64::from(multiplier)) >> 16).clamp(i16::MIN.into(), i16::MAX.into())
            as i16
    }

    fn product(a: i8, b: i8) -> i8 {
        ((i16::from(a) * i16::from(b) + 64) >> 7) as i8
    }

    fn divide(sum: i16, count: u8) -> i16 {
        let sum = i32::from(sum);
        let count = i32::from(count);
        (2 * sum + count * sum.signum())
            .checked_div(2 * count)
            .unwrap_or(0) as i16
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{ACTIVATION_ENTRIES, Curve, Function};

    #[test]
    fn the_widest_gap_saturates_and_a_negative_one_is_zero() {
        assert_eq!(Int8::gap(i16::MAX, i16::MIN, u16::MAX), MAX_GAP);
        assert_eq!(Int8::gap(i16::MIN, i16::MAX, u16::MAX), 0);
        // At 1/64 of a nat a step, 128 steps are two nats.
        let top = TopTwo {
            class: 0,
            best: 100,
            second: -28,
        };
        assert_eq!(Int8::margin(&top, 1024), 32);
        assert_eq!(Int8::margin(&top, u16::MAX), u8::MAX);
    }

    #[test]
    fn no_operation_gives_the_value_that_cannot_be_negated() {
        let mut values = [0; 8];
        Int8::load(&[0x80, 0x81, 0x7f, 0, 0xfe, 0x80, 0x82, 0x80], &mut values).unwrap();
        assert_eq!(values, [-127, -127, 127, 0, -2, -127, -126, -127]);
        assert_eq!(
            [Int8::product(-127, 127), Int8::product(-127, -127)],
            [-126, 126]
        );
    }

    #[test]
    fn a_dot_product_saturates() {
        assert_eq!(Int8::dot(&[127; 64], &[127; 64], u16::MAX), i16::MAX);
        assert_eq!(Int8::dot(&[127; 64], &[-127; 64], u16::MAX), i16::MIN);
        assert_eq!(Int8::dot(&[3, 4], &[10, 10], 1 << 15), 35);
    }

    #[test]
    fn a_mean_rounds_away_from_zero() {
        assert_eq!(
            [5, -5, 4, i16::MIN].map(|sum| Int8::divide(sum, 2)),
            [3, -3, 2, -16_384]
        );
        assert_eq!(Int8::divide(5, 0), 0);
    }

    #[test]
    fn a_cell_stops_at_its_limit_in_both_directions() {
        let constant = |table| Activation {
            function: Function {
                curve: Curve::Identity,
                limit: 1.0,
            },
            sum_unit: 1.0,
            table,
        };
        for (tanh, inherited, limit) in [
            (&[127; ACTIVATION_ENTRIES], i16::MAX, 32_512),
            (&[-127; ACTIVATION_ENTRIES], i16::MIN, -32_512),
        ] {
            let with = CellActivations {
                sigmoid: constant(&[127; ACTIVATION_ENTRIES]),
                tanh: constant(tanh),
            };
            let mut cell = 0;
            for _ in 0..3 {
                let output = Int8::update_cell(&with, [0; 4], &mut cell, inherited).unwrap();
                assert_eq!((cell, output.abs()), (limit, 126));
            }
        }
    }
}
