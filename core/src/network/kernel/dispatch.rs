//! The kernels' safe faces. They check sizes and alignment, so that a back end need not, and hand
//! any shape that it cannot take to the portable kernel.
//!
//! Slices are *vectors* if the back end is available, they start at a multiple of 4 bytes, and their
//! length is a multiple of [`TABLE_STEP`] other than 0. The back ends' contracts use the word so.

// Few back ends speed these up, so those that do check for themselves what they can take.
pub(crate) use super::back_end::{add_packed_rows, top_two, update_cells};
use super::portable::GROUP_TRAILER;
use super::{back_end, portable};
use crate::format::{ACTIVATION_ENTRIES, MAX_SIZE, TABLE_STEP, TILE_COLUMNS, TILE_ROWS, require};

/// Sixteen-bit lanes hold the sum of this many bytes without carrying into each other.
const MAX_ROWS: usize = 256;

/// Asks the processor what it has, where that is not known until run time. Until then the portable
/// kernels do the work. If each kernel asked for itself, that would cost a tenth of its time.
#[inline(always)]
pub(crate) fn detect() {
    #[cfg(kernel = "avx2")]
    back_end::detect();
}

/// The name of the back end in use.
pub fn name() -> &'static str {
    detect();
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
#[cfg_attr(target_pointer_width = "32", inline(never))]
pub(crate) fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) -> Option<()> {
    let count = table.len().checked_div(sums.len())?;
    for &row in rows {
        require((row as usize) < count)?;
    }
    if are_vectors(address(table) | address(sums), sums.len())
        && (1..=MAX_ROWS).contains(&rows.len())
    {
        // SAFETY: these are vectors, and there are 1 to `MAX_ROWS` rows, all inside the table.
        unsafe { back_end::add_rows(table, rows, sums) };
    } else {
        slowly::add_rows(table, rows, sums);
    }
    Some(())
}

/// See [`portable::add`]. `None` if `sums` is the shorter.
#[inline(always)]
pub(crate) fn add(other: &[i16], sums: &mut [i16]) -> Option<()> {
    let sums = sums.get_mut(..other.len())?;
    if are_vectors(address(other) | address(sums), sums.len()) {
        // SAFETY: these are vectors of one length.
        unsafe { back_end::add(other, sums) };
    } else {
        slowly::add(other, sums);
    }
    Some(())
}

/// See [`portable::multiply`], which reads the front of `matrix`. `None` if the sizes disagree, or a
/// slice does not start at a multiple of 4. No input may be -128.
#[cfg_attr(target_pointer_width = "32", inline(never))]
pub fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) -> Option<()> {
    let rows = sums.len();
    let columns = input.len();
    // Each of these must be 0, and one test of them all is the quickest.
    let faults = (rows % TILE_ROWS)
        | (columns % TILE_COLUMNS)
        | ((rows | columns) / MAX_SIZE)
        | ((address(matrix) | address(input) | address(sums)) % 4);
    if faults != 0 || rows == 0 || columns == 0 {
        return None;
    }
    let matrix = matrix.get(..rows * (columns + GROUP_TRAILER / TILE_ROWS))?;
    if back_end::is_available() && (..=back_end::MAX_COLUMNS).contains(&columns) {
        // SAFETY: the input is a vector of at most `MAX_COLUMNS`, the others are aligned, and the
        // matrix is whole tiles, as many as `input` and `sums` imply.
        unsafe { back_end::multiply(matrix, input, sums) };
    } else {
        slowly::multiply(matrix, input, sums);
    }
    Some(())
}

/// See [`portable::activate`]. `None` if `output` is too short.
#[cfg_attr(target_pointer_width = "32", inline(never))]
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
        slowly::activate(table, sums, output);
    }
    Some(())
}

/// The portable kernels, out of line, where they take no registers from the usual way.
mod slowly {
    use super::{ACTIVATION_ENTRIES, portable};

    macro_rules! out_of_line {
        ($($name:ident($($argument:ident: $type:ty),+);)+) => {$(
            #[cold]
            #[inline(never)]
            pub fn $name($($argument: $type),+) {
                portable::$name($($argument),+);
            }
        )+};
    }

    out_of_line! {
        add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]);
        add(other: &[i16], sums: &mut [i16]);
        multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]);
        activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]);
    }
}
