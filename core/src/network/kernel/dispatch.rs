//! The kernels' safe faces. They check sizes and alignment, so that a back end need not, and hand
//! any shape that it cannot take to the portable kernel.
//!
//! Slices are *vectors* if the back end is available, they start at a multiple of 4 bytes, and their
//! length is a multiple of [`TABLE_STEP`] other than 0. The back ends' contracts use the word so.

// Few back ends speed these up, so those that do check for themselves what they can take.
pub(crate) use super::back_end::{add_packed_rows, top_two, update_cells};
use super::portable::GROUP_TRAILER;
use super::{back_end, portable};
use crate::format::{ACTIVATION_ENTRIES, MAX_SIZE, TABLE_STEP, TILE_COLUMNS, TILE_ROWS};

/// Sixteen-bit lanes hold the sum of this many bytes without carrying into each other.
const MAX_ROWS: usize = 256;

/// The name of the back end in use.
pub fn name() -> &'static str {
    if back_end::is_available() {
        back_end::NAME
    } else {
        "portable"
    }
}

/// Whether slices are vectors, given the bitwise or of their addresses.
#[inline(always)]
fn are_vectors(addresses: usize, length: usize) -> bool {
    addresses.is_multiple_of(4)
        && length.is_multiple_of(TABLE_STEP)
        && length > 0
        && back_end::is_available()
}

#[inline(always)]
fn address<T>(slice: &[T]) -> usize {
    slice.as_ptr().addr()
}

/// See [`portable::add_rows`]. `None` if a row lies outside the table.
#[inline(never)]
pub(crate) fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) -> Option<()> {
    let count = table.len().checked_div(sums.len())?;
    if rows.iter().any(|&row| row as usize >= count) {
        return None;
    }
    if are_vectors(address(table) | address(sums), sums.len())
        && (1..=MAX_ROWS).contains(&rows.len())
    {
        // SAFETY: these are vectors, and there are 1 to `MAX_ROWS` rows, all inside the table.
        unsafe { back_end::add_rows(table, rows, sums) };
    } else {
        portable::add_rows(table, rows, sums);
    }
    Some(())
}

/// See [`portable::add`].
#[inline(always)]
pub(crate) fn add(other: &[i16], sums: &mut [i16]) {
    if are_vectors(address(other) | address(sums), sums.len()) && other.len() == sums.len() {
        // SAFETY: these are vectors of one length.
        unsafe { back_end::add(other, sums) };
    } else {
        portable::add(other, sums);
    }
}

/// See [`portable::multiply`]. `None` if the sizes disagree, or a slice does not start at a multiple
/// of 4. No input may be -128.
#[inline(never)]
pub fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) -> Option<()> {
    let rows = sums.len();
    let columns = input.len();
    let is_tiled = rows.is_multiple_of(TILE_ROWS)
        && columns.is_multiple_of(TILE_COLUMNS)
        && (rows | columns) < MAX_SIZE;
    if !is_tiled || rows == 0 || matrix.len() != rows * (columns + GROUP_TRAILER / TILE_ROWS) {
        return None;
    }
    if columns == 0 || !(address(matrix) | address(input) | address(sums)).is_multiple_of(4) {
        return None;
    }
    if back_end::is_available() && (..=back_end::MAX_COLUMNS).contains(&columns) {
        // SAFETY: the input is a vector of at most `MAX_COLUMNS`, the others are aligned, and the
        // matrix is whole tiles, as many as `input` and `sums` imply.
        unsafe { back_end::multiply(matrix, input, sums) };
    } else {
        multiply_slowly(matrix, input, sums);
    }
    Some(())
}

/// Out of line, it takes no registers from the usual way.
#[inline(never)]
fn multiply_slowly(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    portable::multiply(matrix, input, sums);
}

/// See [`portable::activate`]. `None` if `output` is too short.
#[inline(never)]
pub(crate) fn activate(
    table: &[i8; ACTIVATION_ENTRIES],
    sums: &[i16],
    output: &mut [i8],
) -> Option<()> {
    let output = output.get_mut(..sums.len())?;
    if are_vectors(address(sums) | address(output), sums.len()) {
        // SAFETY: these are vectors of one length.
        unsafe { back_end::activate(table, sums, output) };
    } else {
        portable::activate(table, sums, output);
    }
    Some(())
}
