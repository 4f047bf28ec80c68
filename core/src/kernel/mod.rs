//! The only code that knows the processor.
//!
//! [`portable`] is the specification, and each back end equals it bit for bit: [`check`] is the one
//! suite that holds them to that. The functions here check sizes and alignment, so that a back end
//! need not, and hand any shape that it cannot take to the portable kernel.

#![allow(
    unsafe_code,
    unused_unsafe,
    reason = "a back end may borrow a portable kernel, which is safe"
)]
#![cfg_attr(not(feature = "int8"), allow(unused))]

pub mod check;
#[cfg(feature = "f16")]
mod half_float;
pub mod portable;

#[cfg_attr(kernel = "avx2", path = "avx2.rs")]
#[cfg_attr(kernel = "dsp", path = "dsp.rs")]
#[cfg_attr(kernel = "helium", path = "helium.rs")]
#[cfg_attr(kernel = "lanes", path = "lanes.rs")]
#[cfg_attr(kernel = "neon", path = "neon.rs")]
#[cfg_attr(kernel = "portable", path = "none.rs")]
mod fast;

#[cfg(feature = "f16")]
pub(crate) use half_float::{LANES, widen};

use crate::layer::{LOOKUP, MAX_SIZE, Podium, TABLE_STEP, TILE_COLUMNS, TILE_ROWS};

const TILE_BYTES: usize = TILE_ROWS * TILE_COLUMNS;
/// Four multipliers and four biases.
const GROUP_TRAILER: usize = 2 * TILE_ROWS * size_of::<i32>();
/// Sixteen-bit lanes hold the sum of this many bytes without carrying into each other.
const MAX_ROWS: usize = 256;

/// The name of the back end in use.
pub fn name() -> &'static str {
    if fast::is_available() {
        fast::NAME
    } else {
        "portable"
    }
}

/// Whether the back end can take slices at these addresses, and a width of `width`, as vectors.
#[inline(always)]
fn is_fast(addresses: usize, width: usize) -> bool {
    addresses.is_multiple_of(4)
        && width.is_multiple_of(TABLE_STEP)
        && width > 0
        && fast::is_available()
}

#[inline(always)]
fn address<T>(slice: &[T]) -> usize {
    slice.as_ptr().addr()
}

/// See [`portable::add_rows`]. `None` if a row lies outside the table.
#[inline(never)]
pub fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) -> Option<()> {
    let count = table.len().checked_div(sums.len())?;
    if rows.iter().any(|&row| row as usize >= count) {
        return None;
    }
    if is_fast(address(table) | address(sums), sums.len()) && (1..=MAX_ROWS).contains(&rows.len()) {
        // SAFETY: there are 1 to `MAX_ROWS` rows, all inside the table, and `is_fast` holds.
        unsafe { fast::add_rows(table, rows, sums) };
    } else {
        portable::add_rows(table, rows, sums);
    }
    Some(())
}

/// See [`portable::add_packed_rows`].
#[inline(always)]
pub fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    // On a microcontroller the portable kernel's lanes already fill a register.
    #[cfg(kernel = "avx2")]
    if is_fast(address(table), sums.len()) && sums.len().is_multiple_of(32) && rows.len() <= 16 {
        // SAFETY: `is_fast` holds.
        return unsafe { fast::add_packed_rows(table, step, rows, sums) };
    }
    portable::add_packed_rows(table, step, rows, sums)
}

/// See [`portable::add`].
#[inline(always)]
pub fn add(other: &[i16], sums: &mut [i16]) {
    if is_fast(address(other) | address(sums), sums.len()) && other.len() == sums.len() {
        // SAFETY: the lengths are equal, and `is_fast` holds.
        unsafe { fast::add(other, sums) };
    } else {
        portable::add(other, sums);
    }
}

/// See [`portable::multiply`]. `None` if the sizes disagree. No input may be -128.
#[inline(never)]
pub fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) -> Option<()> {
    let (rows, columns) = (sums.len(), input.len());
    let is_tiled = rows.is_multiple_of(TILE_ROWS)
        && columns.is_multiple_of(TILE_COLUMNS)
        && (rows | columns) < MAX_SIZE;
    if !is_tiled || rows == 0 || matrix.len() != rows * (columns + GROUP_TRAILER / TILE_ROWS) {
        return None;
    }
    if is_fast(address(matrix) | address(input) | address(sums), columns)
        && (..=fast::MAX_COLUMNS).contains(&columns)
    {
        // SAFETY: the matrix is whole tiles, as many as `input` and `sums` imply, with 1 to
        // `MAX_COLUMNS` columns, and `is_fast` holds.
        unsafe { fast::multiply(matrix, input, sums) };
    } else {
        portable::multiply(matrix, input, sums);
    }
    Some(())
}

/// See [`portable::activate`]. `None` if `output` is too short.
#[inline(never)]
pub fn activate(table: &[i8; LOOKUP], sums: &[i16], output: &mut [i8]) -> Option<()> {
    let output = output.get_mut(..sums.len())?;
    if is_fast(address(sums) | address(output), sums.len()) {
        // SAFETY: the lengths are equal, and `is_fast` holds.
        unsafe { fast::activate(table, sums, output) };
    } else {
        portable::activate(table, sums, output);
    }
    Some(())
}

/// See [`portable::podium`].
#[inline(always)]
pub(crate) fn podium(scores: &[i16]) -> Option<Podium<i16>> {
    // The other back ends use the portable scan.
    #[cfg(any(kernel = "avx2", kernel = "helium"))]
    if (TABLE_STEP..MAX_SIZE).contains(&scores.len()) && fast::is_available() {
        // SAFETY: there are 8 to `MAX_SIZE` scores, and the back end is available.
        return Some(unsafe { fast::podium(scores) });
    }
    portable::podium(scores)
}
