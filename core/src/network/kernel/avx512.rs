//! What an x86-64 processor with AVX-512 VNNI and VBMI does better than with AVX2. Those that have
//! AVX-512 without VBMI are older, and slow their clocks for vectors this wide.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::bands::Sink;
use crate::format::{ACTIVATION_ENTRIES, TILE_COLUMNS};
use crate::network::kernel::columns::{MAX_COLUMNS, Quad, SIXTEEN, TALLEST_BAND};
use crate::network::kernel::portable::{CELL_BOUND, Curves};

type Table = [i8; ACTIVATION_ENTRIES];

/// How many sums a vector holds.
const LANES: usize = 32;

/// [`super::bands::multiply`], for sixteen rows at a time.
///
/// The processor multiplies unsigned bytes by signed ones. Adding 128 makes an input unsigned, and a row
/// starts from an `offset` that takes away what this adds.
///
/// # Safety
///
/// As there, with an offset for each sixteen. The processor has this function's features.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vnni")]
pub(super) unsafe fn multiply(
    heights: &[usize],
    mut quads: &[Quad],
    mut offsets: &[[i32; SIXTEEN]],
    input: &[[i8; TILE_COLUMNS]],
    mut sink: impl Sink,
) {
    // Once for all the bands. Doing it on each broadcast also makes rustc 1.95 run for ever.
    let mut unsigned = [MaybeUninit::<[[i32; 2]; 2]>::uninit(); MAX_COLUMNS / TILE_COLUMNS];
    for (unsigned, &tile) in unsigned.iter_mut().zip(input) {
        let flipped = _mm_xor_si128(bytemuck::cast(tile), _mm_set1_epi8(i8::MIN));
        unsigned.write(bytemuck::cast(flipped));
    }
    // SAFETY: so many tiles have just been written.
    let input = unsafe { unsigned.get_unchecked(..input.len()).assume_init_ref() };
    let input = input.as_flattened();
    for &height in heights {
        // SAFETY: as the caller promises.
        unsafe {
            match height {
                1 => band::<1>(quads, offsets, input, &mut sink),
                2 => band::<2>(quads, offsets, input, &mut sink),
                _ => band::<TALLEST_BAND>(quads, offsets, input, &mut sink),
            }
            quads = quads.get_unchecked(2 * height * input.len()..);
            offsets = offsets.get_unchecked(height..);
        }
    }
}

/// # Safety
///
/// As for [`multiply`], and the first band has `HEIGHT` sixteens.
#[inline(always)]
unsafe fn band<const HEIGHT: usize>(
    quads: &[Quad],
    offsets: &[[i32; SIXTEEN]],
    input: &[[i32; 2]],
    sink: &mut impl Sink,
) {
    // SAFETY: as the caller promises. Quads are aligned.
    unsafe {
        // Two sets of sums take turns, because each product must wait for the one before it.
        let starts = offsets
            .as_ptr()
            .cast::<[__m512i; HEIGHT]>()
            .read_unaligned();
        let mut sets = [starts, [_mm512_setzero_si512(); HEIGHT]];
        let mut next = quads.as_ptr().cast::<__m512i>();
        for fours in input {
            for (dots, &four) in sets.iter_mut().zip(fours) {
                let unsigned = _mm512_set1_epi32(four);
                for dot in dots {
                    *dot = _mm512_dpbusd_epi32(*dot, unsigned, next.read());
                    next = next.add(1);
                }
            }
        }
        let [first, second] = sets;
        for (first, second) in first.into_iter().zip(second) {
            let dots = _mm512_add_epi32(first, second);
            sink.take(_mm512_castsi512_si256(dots));
            sink.take(_mm512_extracti64x4_epi64::<1>(dots));
        }
    }
}

/// The entries of a table for these sums, each in the low byte of its lane.
///
/// # Safety
///
/// The processor has this function's features.
#[inline]
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
fn look_up(table: &Table, sums: __m512i) -> __m512i {
    const HALF: i16 = ACTIVATION_ENTRIES as i16 / 2;
    let shifted = _mm512_adds_epi16(sums, _mm512_set1_epi16(HALF));
    let raised = _mm512_max_epi16(shifted, _mm512_setzero_si512());
    let places = _mm512_min_epi16(raised, _mm512_set1_epi16(2 * HALF - 1));
    // One instruction searches a quarter of the table, by the low seven bits. The next two choose a quarter.
    let quarter = |number| {
        // SAFETY: the table has four quarters of two vectors.
        let [low, high] = unsafe {
            let quarters = table.as_ptr().cast::<[__m512i; 2]>();
            quarters.add(number).read_unaligned()
        };
        _mm512_permutex2var_epi8(low, places, high)
    };
    let is_odd = _mm512_test_epi16_mask(places, _mm512_set1_epi16(HALF / 2));
    let is_high = _mm512_test_epi16_mask(places, _mm512_set1_epi16(HALF));
    let low = _mm512_mask_blend_epi16(is_odd, quarter(0), quarter(1));
    let high = _mm512_mask_blend_epi16(is_odd, quarter(2), quarter(3));
    _mm512_mask_blend_epi16(is_high, low, high)
}

/// A bit for each of the first `count` lanes.
#[inline(always)]
fn first_lanes(count: usize) -> u32 {
    ((1u64 << count.min(LANES)) - 1) as u32
}

/// # Safety
///
/// The processor has this function's features.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
pub(super) fn activate(table: &Table, sums: &[i16], output: &mut [i8]) {
    for (values, sums) in output.chunks_mut(LANES).zip(sums.chunks(LANES)) {
        let lanes = first_lanes(values.len().min(sums.len()));
        // SAFETY: only the lanes that both slices have are read and written.
        unsafe {
            let entries = look_up(table, _mm512_maskz_loadu_epi16(lanes, sums.as_ptr()));
            _mm256_mask_storeu_epi8(values.as_mut_ptr(), lanes, _mm512_cvtepi16_epi8(entries));
        }
    }
}

/// # Safety
///
/// The processor has this function's features.
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi")]
pub(super) fn update_cells(
    curves: Curves,
    gates: &[[i16; 4]],
    cells: &mut [i16],
    outputs: &mut [i8],
) {
    let all = |value| _mm512_set1_epi32(value);
    let rounded = |wide| _mm512_srai_epi32::<7>(_mm512_add_epi32(wide, all(64)));
    // A unit's lane has room for two sums. These give the entry for one of them.
    let of_first = |entries| _mm512_srai_epi32::<24>(_mm512_slli_epi32::<24>(entries));
    let of_second = |entries| _mm512_srai_epi32::<24>(_mm512_slli_epi32::<8>(entries));
    let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let odds = _mm512_add_epi32(evens, all(1));

    let sixteens = gates.chunks(SIXTEEN).zip(cells.chunks_mut(SIXTEEN));
    for ((gates, cells), outputs) in sixteens.zip(outputs.chunks_mut(SIXTEEN)) {
        let units = gates.len().min(cells.len()).min(outputs.len());
        let lanes = first_lanes(units) as u16;
        // SAFETY: only the units that all three slices have are read. Each has its gates in 64 bits.
        let (first, last, before) = unsafe {
            let gates = gates.as_ptr().cast::<i64>();
            (
                _mm512_maskz_loadu_epi64(lanes as u8, gates),
                _mm512_maskz_loadu_epi64((lanes >> 8) as u8, gates.wrapping_add(8)),
                _mm256_maskz_loadu_epi16(lanes, cells.as_ptr()),
            )
        };
        let input_and_forget = _mm512_permutex2var_epi32(first, evens, last);
        let candidate_and_output = _mm512_permutex2var_epi32(first, odds, last);
        let entries = look_up(curves.sigmoid, input_and_forget);
        let [input, forget] = [of_first(entries), of_second(entries)];
        let candidate = of_first(look_up(curves.tanh, candidate_and_output));
        let output = of_second(look_up(curves.sigmoid, candidate_and_output));

        let kept = _mm512_mullo_epi32(forget, _mm512_cvtepi16_epi32(before));
        let added = _mm512_slli_epi32::<4>(_mm512_mullo_epi32(input, candidate));
        let cell = rounded(_mm512_add_epi32(kept, added));
        let cell = _mm512_max_epi32(_mm512_min_epi32(cell, all(CELL_BOUND)), all(-CELL_BOUND));

        let sums = _mm512_srai_epi32::<5>(_mm512_add_epi32(cell, all(16)));
        let squashed = of_first(look_up(curves.tanh, sums));
        let output = _mm512_cvtepi32_epi8(rounded(_mm512_mullo_epi32(output, squashed)));
        // SAFETY: only those units are written.
        unsafe {
            _mm256_mask_storeu_epi16(cells.as_mut_ptr(), lanes, _mm512_cvtepi32_epi16(cell));
            _mm_mask_storeu_epi8(outputs.as_mut_ptr(), lanes, output);
        }
    }
}
