//! Activations and an LSTM's cells on x86-64. Their tables are read a byte at a time: a gather is no
//! quicker, and is several times slower on the Intel processors whose microcode guards it.

use core::arch::x86_64::*;

use super::is_available;
use crate::format::ACTIVATION_ENTRIES;
use crate::network::kernel::portable::{self, CELL_BOUND, Curves};

type Table = [i8; ACTIVATION_ENTRIES];

/// The places in a [`Table`] of sixteen sums.
struct Places([u16; 16]);

impl Places {
    /// # Safety
    ///
    /// The processor must have AVX2.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn of(sums: __m256i) -> Self {
        const HALF: i16 = ACTIVATION_ENTRIES as i16 / 2;
        let shifted = _mm256_adds_epi16(sums, _mm256_set1_epi16(HALF));
        Self(bytemuck::cast(_mm256_min_epi16(
            _mm256_max_epi16(shifted, _mm256_setzero_si256()),
            _mm256_set1_epi16(2 * HALF - 1),
        )))
    }

    #[inline(always)]
    fn entry(&self, table: &Table, lane: usize) -> i32 {
        let place = self.0.get(lane).copied().unwrap_or(0);
        // SAFETY: `of` has clamped each place to the table.
        i32::from(unsafe { *table.get_unchecked(usize::from(place)) })
    }
}

/// A vector whose listed bytes are `entry` of their numbers. A load of it would have to wait for as many
/// small stores.
macro_rules! bytes {
    ($entry:expr; $($lane:literal)+) => {{
        let mut bytes = _mm_setzero_si128();
        $(bytes = _mm_insert_epi8::<$lane>(bytes, $entry($lane));)+
        bytes
    }};
}

/// # Safety
///
/// `sums` and `output` are [vectors](crate::network::kernel::dispatch) of one length.
#[target_feature(enable = "avx2")]
pub unsafe fn activate(table: &Table, sums: &[i16], output: &mut [i8]) {
    #[cfg(feature = "std")]
    if super::has_wide_vectors() {
        // SAFETY: the processor has what that needs.
        return unsafe { super::wide::activate(table, sums, output) };
    }
    let (sums, last_sums) = sums.as_chunks::<16>();
    let (output, last_output) = output.as_chunks_mut::<16>();
    for (values, &sums) in output.iter_mut().zip(sums) {
        let places = Places::of(bytemuck::cast(sums));
        // Reading them back from memory is quicker than taking them out of the vector.
        let places = core::hint::black_box(&places);
        let entry = |lane| places.entry(table, lane);
        *values = bytemuck::cast(bytes!(entry; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15));
    }
    if let (Some(sums), Some(output)) = (
        last_sums.first_chunk::<8>(),
        last_output.first_chunk_mut::<8>(),
    ) {
        portable::activate(table, sums, output);
    }
}

#[inline(always)]
pub fn update_cells(curves: Curves, gates: &[[i16; 4]], cells: &mut [i16], outputs: &mut [i8]) {
    #[cfg(feature = "std")]
    if super::has_wide_vectors() {
        // SAFETY: the processor has what that needs.
        return unsafe { super::wide::update_cells(curves, gates, cells, outputs) };
    }
    let units = gates.len().min(cells.len()).min(outputs.len());
    if units.is_multiple_of(8) && is_available() {
        // SAFETY: the processor has AVX2.
        return unsafe { update_eights(curves, gates, cells, outputs) };
    }
    portable::update_cells(curves, gates, cells, outputs);
}

/// # Safety
///
/// The processor must have AVX2.
#[target_feature(enable = "avx2")]
fn update_eights(curves: Curves, gates: &[[i16; 4]], cells: &mut [i16], outputs: &mut [i8]) {
    let all = |value| _mm256_set1_epi32(value);
    let narrowed = |wide| {
        let [low, high] = bytemuck::cast(wide);
        _mm_packs_epi32(low, high)
    };

    let gates = gates.as_chunks::<8>().0;
    let eights = gates.iter().zip(cells.as_chunks_mut::<8>().0);
    for ((&gates, cells), outputs) in eights.zip(outputs.as_chunks_mut::<8>().0) {
        // Four units have their gates in each.
        let [first, last] = bytemuck::cast(gates);
        let places = [Places::of(first), Places::of(last)];
        let [first, last] = core::hint::black_box(&places);
        macro_rules! gate {
            ($number:literal, $table:expr) => {{
                let half = |unit| if unit < 4 { first } else { last };
                let entry = |unit: usize| half(unit).entry($table, unit % 4 * 4 + $number);
                _mm256_cvtepi8_epi32(bytes!(entry; 0 1 2 3 4 5 6 7))
            }};
        }

        let before = _mm256_cvtepi16_epi32(bytemuck::cast(*cells));
        let kept = _mm256_mullo_epi32(gate!(1, curves.sigmoid), before);
        let added = _mm256_mullo_epi32(gate!(0, curves.sigmoid), gate!(2, curves.tanh));
        let whole = _mm256_add_epi32(kept, _mm256_slli_epi32::<4>(added));
        let cell = _mm256_srai_epi32::<7>(_mm256_add_epi32(whole, all(64)));
        let cell = _mm256_max_epi32(_mm256_min_epi32(cell, all(CELL_BOUND)), all(-CELL_BOUND));
        let cell = narrowed(cell);
        *cells = bytemuck::cast(cell);

        let sums = _mm_srai_epi16::<5>(_mm_add_epi16(cell, _mm_set1_epi16(16)));
        let places = Places::of(_mm256_zextsi128_si256(sums));
        let places = core::hint::black_box(&places);
        let entry = |unit| places.entry(curves.tanh, unit);
        let squashed = _mm256_cvtepi8_epi32(bytes!(entry; 0 1 2 3 4 5 6 7));
        let output = _mm256_mullo_epi32(gate!(3, curves.sigmoid), squashed);
        let output = narrowed(_mm256_srai_epi32::<7>(_mm256_add_epi32(output, all(64))));
        // As `as` does, this keeps the low bytes.
        let bytes = _mm_packus_epi16(_mm_and_si128(output, _mm_set1_epi16(0xff)), output);
        *outputs = bytemuck::cast(_mm_cvtsi128_si64(bytes));
    }
}
