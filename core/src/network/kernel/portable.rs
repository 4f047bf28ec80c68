//! The specification of every kernel, in plain Rust.

use super::ranking::{Score, TopTwo};
use crate::format::{ACTIVATION_ENTRIES, TABLE_STEP, TILE_COLUMNS, TILE_ROWS};

pub const TILE_BYTES: usize = TILE_ROWS * TILE_COLUMNS;
/// What follows the tiles of four rows: four multipliers and four biases.
pub const GROUP_TRAILER: usize = 2 * TILE_ROWS * size_of::<i32>();

/// Adds the numbered rows of a table as wide as `sums`. Its bytes are stored plus 128.
pub fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    for &row in rows {
        let row = table
            .get((row as usize).saturating_mul(sums.len())..)
            .unwrap_or_default();
        for (sum, &byte) in sums.iter_mut().zip(row) {
            *sum = sum.wrapping_add(i16::from(byte) - 128);
        }
    }
}

/// The same for a table of four-bit numbers, each step of which is worth `step`. `None` if a row
/// lies outside it.
///
/// A word holds eight columns, plus 8 each: four in its bytes' low halves, then four in their
/// high halves. Sixteen rows can be summed a byte to a lane, on any processor.
#[inline(never)]
pub fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    const LOW: u32 = 0x0f0f_0f0f;
    let words: &[u32] = bytemuck::try_cast_slice(table).ok()?;
    let blocks = sums.as_chunks_mut::<TABLE_STEP>().0;
    let step = i16::from(step);
    let stride = blocks.len();
    for rows in rows.chunks(16) {
        let offset = (8 * rows.len() as i16).wrapping_mul(step);
        for (block, sums) in blocks.iter_mut().enumerate() {
            let column = words.get(block..)?;
            let mut lanes = [0u32; 2];
            for &row in rows {
                let word = *column.get((row as usize).wrapping_mul(stride))?;
                lanes = [lanes[0] + (word & LOW), lanes[1] + (word >> 4 & LOW)];
            }
            for (sum, lane) in sums.iter_mut().zip(bytemuck::cast::<_, [u8; 8]>(lanes)) {
                *sum = sum
                    .wrapping_add(i16::from(lane).wrapping_mul(step))
                    .wrapping_sub(offset);
            }
        }
    }
    Some(())
}

/// Whether a packed table has the usual 32 columns, all is aligned, and there are 1 to 16 rows, whose
/// sums fit a byte and which lie inside the table. Back ends have a loop for just that.
#[allow(dead_code, reason = "not every back end has one")]
#[inline(always)]
pub fn is_one_packed_block(table: &[u8], rows: &[u32], sums: &[i16]) -> bool {
    sums.len() == 32
        && (table.as_ptr().addr() | sums.as_ptr().addr()).is_multiple_of(4)
        && (1..=16).contains(&rows.len())
        && rows.iter().all(|&row| (row as usize) < table.len() / 16)
}

/// Adds one vector of sums to another.
pub fn add(other: &[i16], sums: &mut [i16]) {
    for (sum, &other) in sums.iter_mut().zip(other) {
        *sum = sum.wrapping_add(other);
    }
}

/// Sets each sum to `(row · input × multiplier + bias) >> 16`.
///
/// Each group of four rows is its tiles of 4 × 16 weights, then four multipliers and four biases.
/// Weights in even columns are stored plus 128, so that a pair reads as one signed 16-bit number:
/// see `dsp_multiply.rs` for what that saves.
pub fn multiply(mut matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    for sums in sums.as_chunks_mut::<TILE_ROWS>().0 {
        let Some(tiles) = matrix.split_off(..TILE_ROWS * input.len()) else {
            return;
        };
        let Some(trailer) = matrix.split_off(..GROUP_TRAILER) else {
            return;
        };
        let mut dots = [0i32; TILE_ROWS];
        for (tile, input) in tiles
            .as_chunks::<TILE_BYTES>()
            .0
            .iter()
            .zip(input.as_chunks::<TILE_COLUMNS>().0)
        {
            for (dot, row) in dots.iter_mut().zip(tile.as_chunks::<TILE_COLUMNS>().0) {
                for (&pair, &[x, y]) in row.as_chunks().0.iter().zip(input.as_chunks().0) {
                    let [even, odd] = weights_of(pair).map(i32::from);
                    let pair = even * i32::from(x) + odd * i32::from(y);
                    *dot = dot.wrapping_add(pair);
                }
            }
        }
        let numbers = trailer
            .as_chunks()
            .0
            .iter()
            .map(|bytes| i32::from_le_bytes(*bytes));
        let scales = numbers.clone().zip(numbers.skip(TILE_ROWS));
        for ((sum, dot), (multiplier, bias)) in sums.iter_mut().zip(dots).zip(scales) {
            *sum = scale(dot, multiplier, bias);
        }
    }
}

/// Two weights, as they are stored.
#[inline(always)]
pub fn weights_of([even, odd]: [u8; 2]) -> [i8; 2] {
    [even.wrapping_sub(128).cast_signed(), odd.cast_signed()]
}

/// The sum of a row that has this dot product.
#[inline(always)]
pub fn scale(dot: i32, multiplier: i32, bias: i32) -> i16 {
    (dot.wrapping_mul(multiplier).wrapping_add(bias) >> 16) as i16
}

/// A sum's entry in an activation's table. Sums beyond its ends take the nearest entry.
#[inline(always)]
pub fn look_up(table: &[i8; ACTIVATION_ENTRIES], sum: i16) -> i8 {
    const HALF: i32 = ACTIVATION_ENTRIES as i32 / 2;
    table
        .get((i32::from(sum).clamp(-HALF, HALF - 1) + HALF) as usize)
        .copied()
        .unwrap_or(0)
}

/// Looks up each sum.
pub fn activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]) {
    for (value, &sum) in output.iter_mut().zip(sums) {
        *value = look_up(table, sum);
    }
}

/// The most that an LSTM's cell holds.
pub const CELL_BOUND: i32 = 32_512;

/// The tables of an LSTM's two activations.
#[derive(Clone, Copy)]
pub struct Curves<'a> {
    pub sigmoid: &'a [i8; ACTIVATION_ENTRIES],
    pub tanh: &'a [i8; ACTIVATION_ENTRIES],
}

/// One unit of an LSTM, from the sums of its gates. Gates and the output count in 128ths, the cell in
/// 2048ths, and the sums for tanh in 64ths.
#[inline(always)]
pub fn update_cell(curves: Curves, gates: [i16; 4], cell: &mut i16, inherited: i16) -> i8 {
    let [input, forget, candidate, output] = gates;
    let gate = |sum| i32::from(look_up(curves.sigmoid, sum));
    let squash = |sum| i32::from(look_up(curves.tanh, sum));
    let kept = gate(forget) * i32::from(*cell);
    let added = gate(input) * squash(candidate) * 16;
    *cell =
        (((kept + added + 64) >> 7) + i32::from(inherited)).clamp(-CELL_BOUND, CELL_BOUND) as i16;
    ((gate(output) * squash((*cell + 16) >> 5) + 64) >> 7) as i8
}

/// That for as many units as all three slices have, with nothing inherited.
#[inline(always)]
pub fn update_cells(curves: Curves, gates: &[[i16; 4]], cells: &mut [i16], outputs: &mut [i8]) {
    for ((output, cell), &gates) in outputs.iter_mut().zip(cells).zip(gates) {
        *output = update_cell(curves, gates, cell, 0);
    }
}

/// The first of the best scores, and the best of the others.
#[inline(never)]
pub(crate) fn top_two<S: Score>(scores: &[S]) -> Option<TopTwo<S>> {
    let mut best = scores.first()?;
    let mut second = S::LOWEST;
    for score in scores.get(1..)? {
        if *score > second {
            second = *score;
            if *score > *best {
                second = *best;
                best = score;
            }
        }
    }
    Some(TopTwo {
        class: scores.element_offset(best)?,
        best: *best,
        second,
    })
}
