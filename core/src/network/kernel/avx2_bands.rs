//! The kernel of [`Columns`](crate::network::kernel::columns::Columns) on x86-64. It treats the inputs'
//! signs as [`super::product`] does.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::extensions::{self, Accumulate, Products};
use crate::format::TILE_COLUMNS;
use crate::network::kernel::columns::{EIGHT, MAX_COLUMNS, Quad, SIXTEEN, Scales, TALLEST_BAND};

/// Where the dot products of each eight rows go, in turn.
pub trait Sink {
    /// # Safety
    ///
    /// The processor has AVX2, and there is a place for one more eight.
    unsafe fn take(&mut self, dots: __m256i);
}

/// They become sums.
pub(in crate::network::kernel) struct Scaled {
    pub scales: *const Scales,
    pub sums: *mut __m128i,
}

impl Sink for Scaled {
    #[inline(always)]
    unsafe fn take(&mut self, dots: __m256i) {
        // SAFETY: as the caller promises.
        unsafe {
            self.sums.write_unaligned(sums_of(dots, &*self.scales));
            self.sums = self.sums.add(1);
            self.scales = self.scales.add(1);
        }
    }
}

/// They are added to totals.
pub struct Added(pub *mut __m256i);

impl Sink for Added {
    #[inline(always)]
    unsafe fn take(&mut self, dots: __m256i) {
        // SAFETY: as the caller promises.
        unsafe {
            self.0
                .write_unaligned(_mm256_add_epi32(self.0.read_unaligned(), dots));
            self.0 = self.0.add(1);
        }
    }
}

/// # Safety
///
/// The processor must have AVX2.
#[inline]
#[target_feature(enable = "avx2")]
fn sums_of(dots: __m256i, scales: &Scales) -> __m128i {
    let scaled = _mm256_mullo_epi32(dots, bytemuck::cast(scales.multipliers));
    let whole = _mm256_add_epi32(scaled, bytemuck::cast(scales.biases));
    let [low, high] = bytemuck::cast(_mm256_srai_epi32::<16>(whole));
    _mm_packs_epi32(low, high)
}

/// Goes through the scales again and again.
///
/// # Safety
///
/// The processor must have AVX2.
#[target_feature(enable = "avx2")]
pub(in crate::network::kernel) fn scale(
    scales: &[Scales],
    dots: &[[i32; EIGHT]],
    sums: &mut [[i16; EIGHT]],
) {
    for ((sums, &dots), scales) in sums.iter_mut().zip(dots).zip(scales.iter().cycle()) {
        *sums = bytemuck::cast(sums_of(bytemuck::cast(dots), scales));
    }
}

/// # Safety
///
/// The processor has AVX2. `input` is whole tiles, from one up to [`MAX_COLUMNS`]. No band is higher than
/// [`TALLEST_BAND`]. For each of its sixteens there is a quad for each four inputs, an offset, and two
/// places in `sink`.
#[inline(always)]
pub(in crate::network::kernel) unsafe fn multiply(
    heights: &[usize],
    quads: &[Quad],
    offsets: &[[i32; SIXTEEN]],
    input: &[i8],
    sink: impl Sink,
) {
    let input = input.as_chunks().0;
    if extensions::has_wide_vectors() {
        // SAFETY: as the caller promises, and the processor has what that needs.
        return unsafe { super::wide::multiply(heights, quads, offsets, input, sink) };
    }
    let work = Bands {
        heights,
        next: quads.as_ptr().cast(),
        input,
        sink,
    };
    // SAFETY: as the caller promises.
    unsafe { extensions::compute(work) }
}

/// The arguments of [`multiply`], under the same conditions.
struct Bands<'a, S> {
    heights: &'a [usize],
    next: *const __m256i,
    input: &'a [[i8; TILE_COLUMNS]],
    sink: S,
}

/// A tile's inputs, four to a word.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Prepared {
    /// Without their signs.
    sizes: [i32; 4],
    /// What to `xor` their weights with.
    flips: [i32; 4],
}

impl<S: Sink> Products for Bands<'_, S> {
    #[inline(always)]
    unsafe fn compute(self, accumulate: impl Accumulate) {
        // A copy can stay in registers.
        let mut work = Self { ..self };
        let mut prepared = [MaybeUninit::<Prepared>::uninit(); MAX_COLUMNS / TILE_COLUMNS];
        // SAFETY: the processor has AVX2, the first loop writes a place for each tile, and each band has
        // its quads.
        unsafe {
            core::hint::assert_unchecked((1..=prepared.len()).contains(&work.input.len()));
            let zero = _mm_setzero_si128();
            let mut taken = zero;
            for (place, &tile) in prepared.iter_mut().zip(work.input) {
                let sizes = _mm_abs_epi8(bytemuck::cast(tile));
                let flips = _mm_cmpgt_epi8(zero, bytemuck::cast(tile));
                taken = _mm_add_epi32(taken, _mm_sad_epu8(_mm_and_si128(sizes, flips), zero));
                place.write(Prepared {
                    sizes: bytemuck::cast(sizes),
                    flips: bytemuck::cast(flips),
                });
                super::stay_rolled();
            }
            let taken = _mm_add_epi32(taken, _mm_unpackhi_epi64(taken, taken));
            let taken = _mm256_broadcastd_epi32(taken);
            let tiles = prepared.get_unchecked(..work.input.len()).assume_init_ref();
            for height in work.heights {
                match height {
                    1 => work.band::<2>(tiles, taken, accumulate),
                    2 => work.band::<4>(tiles, taken, accumulate),
                    _ => work.band::<{ 2 * TALLEST_BAND }>(tiles, taken, accumulate),
                }
            }
        }
    }
}

impl<S: Sink> Bands<'_, S> {
    /// Passes the next band.
    ///
    /// # Safety
    ///
    /// The processor has AVX2, and that band has `EIGHTS` eights, each with half of four quads for each tile.
    #[inline(always)]
    unsafe fn band<const EIGHTS: usize>(
        &mut self,
        tiles: &[Prepared],
        taken: __m256i,
        accumulate: impl Accumulate,
    ) {
        let mut dots = [taken; EIGHTS];
        for tile in tiles {
            for (&sizes, &flips) in tile.sizes.iter().zip(&tile.flips) {
                // SAFETY: as the caller promises, and quads are aligned.
                unsafe {
                    let sizes = _mm256_set1_epi32(sizes);
                    let flips = _mm256_set1_epi32(flips);
                    for dot in &mut dots {
                        *dot = accumulate(*dot, sizes, _mm256_xor_si256(self.next.read(), flips));
                        self.next = self.next.add(1);
                    }
                }
            }
        }
        for &dot in &dots {
            // SAFETY: as the caller promises.
            unsafe { self.sink.take(dot) };
        }
    }
}
