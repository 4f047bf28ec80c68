//! 32-bit processors with no vector instructions: the M0, M3 and M23, RISC-V, and any that has no back
//! end of its own. Some fault on an unaligned load, so bytes are read a word at a time, and worked on
//! two 16-bit lanes to a register.

#![allow(
    clippy::indexing_slicing,
    reason = "the indices of unrolled loops are constants"
)]

// All is plain Rust, but for the innermost loop on Arm.
#[cfg_attr(kernel = "thumb", path = "lanes_thumb.rs")]
#[cfg_attr(kernel = "lanes", path = "lanes_plain.rs")]
mod inner;

use core::mem::MaybeUninit;

pub use self::inner::MAX_COLUMNS;
pub(crate) use super::portable::{add_packed_rows, top_two, update_cells};
use crate::format::{ACTIVATION_ENTRIES, TABLE_STEP};

pub const NAME: &str = "lanes";
/// The low byte of each lane.
const EVENS: u32 = 0x00ff_00ff;

/// A loop that is spelt out. Firmware is optimised for size, so its other loops stay loops.
macro_rules! unrolled {
    (for $index:ident in [$($value:literal),+] $body:block) => {$({
        let $index: usize = $value;
        $body
    })+};
}

#[inline(always)]
pub fn is_available() -> bool {
    true
}

/// Sums whole words, and the odd bytes apart. The even bytes' sums are the difference.
///
/// # Safety
///
/// `sums` and each row of `table` are [vectors](super::dispatch), and `rows` names 1 to 256 rows that
/// lie inside the table.
#[inline(always)]
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    let width = sums.len();
    let offset = 128 * rows.len() as u32;
    let mut column = table.as_ptr();
    for sums in sums.as_chunks_mut::<TABLE_STEP>().0 {
        let mut words = [0u32; 2];
        let mut odds = [0u32; 2];
        for &row in rows {
            // SAFETY: each row has `width` bytes and is aligned, and this block is eight of them.
            let block = unsafe { column.add(row as usize * width).cast::<[u32; 2]>().read() };
            unrolled!(for half in [0, 1] {
                words[half] = words[half].wrapping_add(block[half]);
                odds[half] = odds[half].wrapping_add(block[half] >> 8 & EVENS);
            });
        }
        unrolled!(for half in [0, 1] {
            let odd = odds[half];
            let even = words[half].wrapping_sub(odd << 8);
            let lanes = [even, odd, even >> 16, odd >> 16];
            unrolled!(for lane in [0, 1, 2, 3] {
                let sum = &mut sums[4 * half + lane];
                *sum = sum.wrapping_add(lanes[lane].wrapping_sub(offset) as i16);
            });
        });
        column = column.wrapping_add(TABLE_STEP);
    }
}

/// # Safety
///
/// The slices are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn add(other: &[i16], sums: &mut [i16]) {
    let blocks = sums.as_chunks_mut::<TABLE_STEP>().0;
    for (sums, other) in blocks.iter_mut().zip(other.as_chunks::<TABLE_STEP>().0) {
        unrolled!(for at in [0, 1, 2, 3, 4, 5, 6, 7] {
            sums[at] = sums[at].wrapping_add(other[at]);
        });
    }
}

/// # Safety
///
/// `sums` and `output` are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]) {
    let blocks = output.as_chunks_mut::<TABLE_STEP>().0;
    for (output, sums) in blocks.iter_mut().zip(sums.as_chunks::<TABLE_STEP>().0) {
        unrolled!(for at in [0, 1, 2, 3, 4, 5, 6, 7] {
            // Nearly every sum is inside the table, and one comparison shows that.
            let index = (i32::from(sums[at]) + ACTIVATION_ENTRIES as i32 / 2) as usize;
            output[at] = match table.get(index) {
                Some(&value) => value,
                None if sums[at] < 0 => table[0],
                None => table[ACTIVATION_ENTRIES - 1],
            };
        });
    }
}

/// Four inputs, ready for their weights.
///
/// One multiplication makes two products and their sum: `(a + 2¹⁶b)(y + 2¹⁶x)` has `ax + by` in its
/// second lane. No lane may borrow from the next, so all must be positive. Each input gives its sign to
/// its weight, which becomes `128 + w` or `127 - w`. What that adds is the same for every row.
#[derive(Clone, Copy)]
#[repr(C)]
struct Prepared {
    /// What to `xor` the stored weights with.
    flips: u32,
    /// The sizes of the third input and the first, in that order.
    evens: u32,
    /// Those of the fourth and the second, shifted up by [`inner::ODD_SHIFT`].
    odds: u32,
}

/// Returns what the weights' offsets will add to each row.
#[inline(never)]
fn prepare(input: &[u32], places: &mut [MaybeUninit<Prepared>]) -> u32 {
    let mut all_sizes = 0;
    let mut negative_sizes = 0;
    for (place, &four) in places.iter_mut().zip(input) {
        let signs = four >> 7 & 0x0101_0101;
        let negatives = signs * 0xff;
        let sizes = (four ^ negatives) + signs;
        let evens = sizes & EVENS;
        let odds = sizes >> 8 & EVENS;
        all_sizes += evens + odds;
        negative_sizes += (evens & negatives) + (odds & negatives >> 8);
        place.write(Prepared {
            // Even weights are stored plus 128 already.
            flips: negatives ^ 0x8000_8000,
            evens: evens.rotate_left(16),
            odds: odds.rotate_left(16) << inner::ODD_SHIFT,
        });
    }
    const { assert!(MAX_COLUMNS / 2 * 127 < 1 << 16) };
    let both = |lanes: u32| (lanes >> 16) + (lanes & 0xffff);
    128 * both(all_sizes) - both(negative_sizes)
}

/// # Safety
///
/// `input` is a [vector](super::dispatch) of whole tiles, up to [`MAX_COLUMNS`]. `matrix` and `sums` start
/// at a multiple of 4, and `matrix` has a group for each four sums, of which there is at least one.
#[inline(never)]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    // SAFETY: a vector is whole, aligned words.
    let input = unsafe { core::slice::from_raw_parts(input.as_ptr().cast(), input.len() / 4) };
    let mut prepared = [MaybeUninit::uninit(); MAX_COLUMNS / 4];
    let offset = prepare(input, &mut prepared);
    let first = prepared.as_ptr().cast::<Prepared>();
    let mut group = matrix.as_ptr();
    let mut dots = [0; 4];
    for sums in sums.as_chunks_mut::<4>().0 {
        // SAFETY: all the inputs are prepared, and the matrix has a tile for each 16 columns and then
        // an aligned trailer, for each 4 sums.
        let [multipliers, biases] = unsafe {
            let trailer = inner::dot_tiles(group, first, first.add(input.len()), &mut dots);
            group = trailer.add(1).cast();
            &*trailer
        };
        unrolled!(for row in [0, 1, 2, 3] {
            let dot = dots[row].wrapping_sub(offset).cast_signed();
            sums[row] = (dot.wrapping_mul(multipliers[row]).wrapping_add(biases[row]) >> 16) as i16;
        });
    }
}
