//! x86-64 with AVX2, chosen at run time.

#[cfg(feature = "std")]
#[path = "avx2_bands.rs"]
pub(super) mod bands;
#[path = "avx2_curves.rs"]
mod curves;
#[path = "avx2_detect.rs"]
mod extensions;
#[path = "avx2_multiply.rs"]
mod product;
#[path = "avx2_rank.rs"]
mod rank;
#[cfg(feature = "std")]
#[path = "avx512.rs"]
mod wide;

use core::arch::x86_64::*;

pub use self::curves::{activate, update_cells};
#[cfg(all(test, feature = "std"))]
pub use self::extensions::in_each_way;
pub use self::extensions::{detect, is_available};
#[cfg(feature = "std")]
pub use self::extensions::{has_wide_vectors, vectorised};
pub use self::product::{MAX_COLUMNS, multiply};
pub(crate) use self::rank::top_two;
use super::portable;

pub const NAME: &str = "avx2";

/// # Safety
///
/// `sums` and each row of `table` are [vectors](super::dispatch), and `rows` names 1 to 256 rows that
/// lie inside the table.
#[target_feature(enable = "avx2")]
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    let width = sums.len();
    let mut column = table.as_ptr();
    let offset = _mm256_set1_epi16((rows.len() as i16).wrapping_mul(128));
    let (wide, sums) = sums.as_chunks_mut::<80>();
    let (narrow, rest) = sums.as_chunks_mut::<16>();
    // SAFETY: each row has `width` bytes, and `column` and the loads stay below that.
    unsafe {
        for sums in wide {
            add_columns::<5>(column, width, rows, offset, sums);
            column = column.add(sums.len());
        }
        let vectors = narrow.len();
        let sums = narrow.as_flattened_mut();
        match vectors {
            0 => {}
            1 => add_columns::<1>(column, width, rows, offset, sums),
            2 => add_columns::<2>(column, width, rows, offset, sums),
            3 => add_columns::<3>(column, width, rows, offset, sums),
            _ => add_columns::<4>(column, width, rows, offset, sums),
        }
        column = column.add(sums.len());
        if !rest.is_empty() {
            let mut total = _mm_sub_epi16(
                _mm_loadu_si128(rest.as_ptr().cast()),
                _mm256_castsi256_si128(offset),
            );
            for &row in rows {
                let bytes = _mm_loadl_epi64(column.add(row as usize * width).cast());
                total = _mm_add_epi16(total, _mm_cvtepu8_epi16(bytes));
            }
            _mm_storeu_si128(rest.as_mut_ptr().cast(), total);
        }
    }
}

/// Adds `N` vectors' worth of each row, in one pass: the end of each pass is a mispredicted branch.
///
/// # Safety
///
/// The processor has AVX2. There are `16 × N` sums, and each of `rows`, which lie `width` bytes apart,
/// has as many bytes from `column` on.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn add_columns<const N: usize>(
    column: *const u8,
    width: usize,
    rows: &[u32],
    offset: __m256i,
    sums: &mut [i16],
) {
    let sums = sums.as_mut_ptr().cast::<[__m256i; N]>();
    // SAFETY: the caller gives `16 × N` sums, and each row has as many bytes from `column` on.
    unsafe {
        let mut totals = sums
            .read_unaligned()
            .map(|total| _mm256_sub_epi16(total, offset));
        for &row in rows {
            let row = column.add(row as usize * width).cast::<__m128i>();
            for (at, total) in totals.iter_mut().enumerate() {
                *total =
                    _mm256_add_epi16(*total, _mm256_cvtepu8_epi16(_mm_loadu_si128(row.add(at))));
            }
        }
        sums.write_unaligned(totals);
    }
}

#[inline(always)]
pub fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    if table.as_ptr().cast::<u32>().is_aligned() && is_available() {
        // SAFETY: the processor has AVX2.
        unsafe {
            if sums.len().is_multiple_of(32) && rows.len() <= 16 {
                return add_nibbles(table, step, rows, sums);
            } else if let Ok(sums) = sums.try_into() {
                return add_eight_nibbles(table, step, rows, sums);
            }
        }
    }
    portable::add_packed_rows(table, step, rows, sums)
}

/// For rows of one word, as a segmenter's are.
///
/// # Safety
///
/// The processor must have AVX2.
#[target_feature(enable = "avx2")]
fn add_eight_nibbles(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16; 8]) -> Option<()> {
    let words = table.as_chunks().0;
    let shifts = _mm256_setr_epi32(0, 8, 16, 24, 4, 12, 20, 28);
    let low = _mm256_set1_epi32(0x0f);
    let mut totals = _mm256_set1_epi32((rows.len() as i32).wrapping_mul(-8));
    for &row in rows {
        let word = _mm256_set1_epi32(i32::from_le_bytes(*words.get(row as usize)?));
        totals = _mm256_add_epi32(
            totals,
            _mm256_and_si256(_mm256_srlv_epi32(word, shifts), low),
        );
    }
    for (sum, total) in sums.iter_mut().zip(bytemuck::cast::<_, [i32; 8]>(totals)) {
        *sum = sum.wrapping_add((total as i16).wrapping_mul(step.into()));
    }
    Some(())
}

/// For a width that is a multiple of 32, and up to 16 rows, whose sums fit a byte.
///
/// # Safety
///
/// The processor must have AVX2.
#[target_feature(enable = "avx2")]
fn add_nibbles(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    let vectors = table.as_chunks::<16>().0;
    let blocks = sums.as_chunks_mut::<32>().0;
    let stride = blocks.len();
    let low = _mm_set1_epi8(0x0f);
    let offset = _mm256_set1_epi16(8 * rows.len() as i16);
    let step = _mm256_set1_epi16(step.into());
    for (block, sums) in blocks.iter_mut().enumerate() {
        let [mut lows, mut highs] = [_mm_setzero_si128(); 2];
        for &row in rows {
            let bytes = bytemuck::cast(*vectors.get(row as usize * stride + block)?);
            lows = _mm_add_epi8(lows, _mm_and_si128(bytes, low));
            highs = _mm_add_epi8(highs, _mm_and_si128(_mm_srli_epi16::<4>(bytes), low));
        }
        let halves = [
            _mm_unpacklo_epi32(lows, highs),
            _mm_unpackhi_epi32(lows, highs),
        ];
        for (sums, half) in sums.as_chunks_mut::<16>().0.iter_mut().zip(halves) {
            let added =
                _mm256_mullo_epi16(_mm256_sub_epi16(_mm256_cvtepu8_epi16(half), offset), step);
            *sums = bytemuck::cast(_mm256_add_epi16(bytemuck::cast(*sums), added));
        }
    }
    Some(())
}

/// # Safety
///
/// The slices are [vectors](super::dispatch) of one length.
#[target_feature(enable = "avx2")]
pub unsafe fn add(other: &[i16], sums: &mut [i16]) {
    let (sums, last_sums) = sums.as_chunks_mut::<16>();
    let (other, last_other) = other.as_chunks::<16>();
    for (sums, other) in sums.iter_mut().zip(other) {
        *sums = bytemuck::cast(_mm256_add_epi16(
            bytemuck::cast(*sums),
            bytemuck::cast(*other),
        ));
        stay_rolled();
    }
    if let (Some(sums), Some(other)) = (
        last_sums.first_chunk_mut::<8>(),
        last_other.first_chunk::<8>(),
    ) {
        *sums = bytemuck::cast(_mm_add_epi16(bytemuck::cast(*sums), bytemuck::cast(*other)));
    }
}

/// Keeps the compiler from unrolling a loop that has too few turns to pay for that.
#[inline(always)]
pub fn stay_rolled() {
    // SAFETY: it is no instruction.
    unsafe { core::arch::asm!("", options(nomem, nostack, preserves_flags)) };
}
