//! AArch64.

use core::arch::aarch64::*;

use super::portable::{GROUP_TRAILER, TILE_BYTES};
pub(crate) use super::portable::{activate, add, add_packed_rows, top_two, update_cells};
use crate::format::{TILE_COLUMNS, TILE_ROWS};

pub const NAME: &str = "neon";
pub const MAX_COLUMNS: usize = usize::MAX;

pub fn is_available() -> bool {
    true
}

/// # Safety
///
/// `sums` and each row of `table` are [vectors](super::dispatch), and `rows` names 1 to 256 rows that
/// lie inside the table.
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    let width = sums.len();
    for (block, sums) in sums.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        // SAFETY: each row has `width` bytes, of which this block is eight.
        unsafe {
            let offset = vdupq_n_u16((rows.len() as u16).wrapping_mul(128));
            let mut total = vsubq_u16(vld1q_u16(sums.as_ptr().cast()), offset);
            for &row in rows {
                total = vaddw_u8(
                    total,
                    vld1_u8(table.as_ptr().add(row as usize * width + 8 * block)),
                );
            }
            vst1q_u16(sums.as_mut_ptr().cast(), total);
        }
    }
}

/// # Safety
///
/// `input` is a [vector](super::dispatch) of whole tiles, up to [`MAX_COLUMNS`]. `matrix` and `sums` start
/// at a multiple of 4, and `matrix` has a group for each four sums, of which there is at least one.
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    // SAFETY: as the caller promises, and `sdot` is used only where the processor has it.
    unsafe {
        if has_dot_product() {
            multiply_by_sdot(matrix, input, sums);
        } else {
            // Two products fit in 16 bits, because no input is -128.
            multiply_with(matrix, input, sums, |dot, weights, input| {
                let low = vmull_s8(vget_low_s8(weights), vget_low_s8(input));
                vpadalq_s16(dot, vmlal_high_s8(low, weights, input))
            });
        }
    }
}

#[inline(always)]
fn has_dot_product() -> bool {
    #[cfg(feature = "std")]
    return std::arch::is_aarch64_feature_detected!("dotprod");
    #[cfg(not(feature = "std"))]
    cfg!(target_feature = "dotprod")
}

/// # Safety
///
/// As for [`multiply`], and the processor has the dot-product instructions.
#[target_feature(enable = "dotprod")]
unsafe fn multiply_by_sdot(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    // SAFETY: as the caller promises. The instruction, which has no stable intrinsic, touches only
    // its registers.
    unsafe {
        multiply_with(matrix, input, sums, |mut dot, weights, input| {
            core::arch::asm!(
                "sdot {:v}.4s, {:v}.16b, {:v}.16b",
                inout(vreg) dot,
                in(vreg) weights,
                in(vreg) input,
                options(pure, nomem, nostack, preserves_flags),
            );
            dot
        });
    }
}

/// `accumulate` adds the products of sixteen weights and inputs to four sums, in any grouping.
///
/// # Safety
///
/// As for [`multiply`].
#[inline(always)]
unsafe fn multiply_with(
    matrix: &[u8],
    input: &[i8],
    sums: &mut [i16],
    accumulate: impl Fn(int32x4_t, int8x16_t, int8x16_t) -> int32x4_t,
) {
    let mut next = matrix.as_ptr();
    for sums in sums.as_chunks_mut::<TILE_ROWS>().0 {
        // SAFETY: the matrix has a tile for each 16 inputs and then a trailer, for each 4 sums.
        unsafe {
            let evens = vreinterpretq_s8_u16(vdupq_n_u16(0x80));
            let mut dots = [vdupq_n_s32(0); TILE_ROWS];
            for input in input.as_chunks::<TILE_COLUMNS>().0 {
                let input = vld1q_s8(input.as_ptr());
                for (row, dot) in dots.iter_mut().enumerate() {
                    let weights = veorq_s8(vld1q_s8(next.add(row * TILE_COLUMNS).cast()), evens);
                    *dot = accumulate(*dot, weights, input);
                }
                next = next.add(TILE_BYTES);
            }
            let [a, b, c, d] = dots;
            let dots = vpaddq_s32(vpaddq_s32(a, b), vpaddq_s32(c, d));
            let scaled = vmlaq_s32(vld1q_s32(next.add(16).cast()), dots, vld1q_s32(next.cast()));
            vst1_s16(sums.as_mut_ptr(), vshrn_n_s32::<16>(scaled));
            next = next.add(GROUP_TRAILER);
        }
    }
}
