//! x86-64 with AVX2, chosen at run time.
//!
//! Each function needs what `kernel/mod.rs` checks before calling it.

use core::arch::x86_64::*;

use super::{GROUP_TRAILER, TILE_BYTES};
use crate::layer::{LOOKUP, TILE_COLUMNS, TILE_ROWS};

pub const NAME: &str = "avx2";
pub const MAX_COLUMNS: usize = usize::MAX;

cpufeatures::new!(detect, "avx2");

#[inline(always)]
pub fn is_available() -> bool {
    detect::get()
}

#[target_feature(enable = "avx2")]
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    let width = sums.len();
    let offset = _mm256_set1_epi16((rows.len() as i16).wrapping_mul(128));
    let (pairs, rest) = sums.as_chunks_mut::<16>();
    // SAFETY: each row has `width` bytes, and `column` and the loads stay below that.
    unsafe {
        let mut column = table.as_ptr();
        for sums in pairs {
            let mut total = _mm256_sub_epi16(_mm256_loadu_si256(sums.as_ptr().cast()), offset);
            for &row in rows {
                let bytes = _mm_loadu_si128(column.add(row as usize * width).cast());
                total = _mm256_add_epi16(total, _mm256_cvtepu8_epi16(bytes));
            }
            _mm256_storeu_si256(sums.as_mut_ptr().cast(), total);
            column = column.add(16);
        }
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

#[target_feature(enable = "avx2")]
pub unsafe fn add(other: &[i16], sums: &mut [i16]) {
    for (sums, other) in sums.as_chunks_mut::<8>().0.iter_mut().zip(other.as_chunks::<8>().0) {
        *sums = bytemuck::cast(_mm_add_epi16(bytemuck::cast(*sums), bytemuck::cast(*other)));
    }
}

/// `maddubs` multiplies unsigned bytes by signed ones, and saturates. Moving each weight's sign on
/// to the input makes the weights the unsigned side, and keeps a pair's sum below 2 × 128 × 127.
#[target_feature(enable = "avx2")]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    let (evens, ones) = (_mm256_set1_epi16(0x80), _mm256_set1_epi16(1));
    let mut next = matrix.as_ptr();
    for sums in sums.as_chunks_mut::<TILE_ROWS>().0 {
        // Rows 0 and 1, then rows 2 and 3, a row in each half.
        let mut dots = [_mm256_setzero_si256(); 2];
        // SAFETY: the matrix has a tile for each 16 inputs and then a trailer, for each 4 sums.
        unsafe {
            for input in input.as_chunks::<TILE_COLUMNS>().0 {
                let input = _mm256_broadcastsi128_si256(bytemuck::cast(*input));
                for (half, dot) in dots.iter_mut().enumerate() {
                    let weights =
                        _mm256_xor_si256(_mm256_loadu_si256(next.add(32 * half).cast()), evens);
                    let pairs = _mm256_maddubs_epi16(
                        _mm256_abs_epi8(weights),
                        _mm256_sign_epi8(input, weights),
                    );
                    *dot = _mm256_add_epi32(*dot, _mm256_madd_epi16(pairs, ones));
                }
                next = next.add(TILE_BYTES);
            }
            let folded = _mm256_hadd_epi32(dots[0], dots[1]);
            let folded = _mm_hadd_epi32(
                _mm256_castsi256_si128(folded),
                _mm256_extracti128_si256::<1>(folded),
            );
            let dots = _mm_shuffle_epi32::<0b11_01_10_00>(folded);
            let scaled = _mm_mullo_epi32(dots, _mm_loadu_si128(next.cast()));
            let shifted =
                _mm_srai_epi32::<16>(_mm_add_epi32(scaled, _mm_loadu_si128(next.add(16).cast())));
            _mm_storel_epi64(sums.as_mut_ptr().cast(), _mm_packs_epi32(shifted, shifted));
            next = next.add(GROUP_TRAILER);
        }
    }
}

/// Clamps eight sums at once. The loads stay scalar: a gather is slower on most processors.
#[target_feature(enable = "avx2")]
pub unsafe fn activate(table: &[i8; LOOKUP], sums: &[i16], output: &mut [i8]) {
    const HALF: i16 = LOOKUP as i16 / 2;
    for (values, sums) in output.as_chunks_mut::<8>().0.iter_mut().zip(sums.as_chunks::<8>().0) {
        let shifted = _mm_adds_epi16(bytemuck::cast(*sums), _mm_set1_epi16(HALF));
        let clamped = _mm_min_epi16(
            _mm_max_epi16(shifted, _mm_setzero_si128()),
            _mm_set1_epi16(2 * HALF - 1),
        );
        for (value, index) in values.iter_mut().zip(bytemuck::cast::<_, [u16; 8]>(clamped)) {
            // SAFETY: the index was just clamped to the table.
            *value = unsafe { *table.get_unchecked(usize::from(index)) };
        }
    }
}
