//! A matrix times a vector on x86-64, with AVX2, and with VNNI where the processor has it.
//!
//! Both multiply unsigned bytes by signed ones, so the inputs' signs move on to the weights. Flipping a
//! weight's bits gives `-w - 1`, which unlike `-w` always fits, and takes the same `xor` as undoes the
//! even columns' offset. What the `-1`s take away is the same for every row.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::extensions::{self, Accumulate, Products};
use crate::format::{TILE_COLUMNS, TILE_ROWS};
use crate::network::kernel::portable::{GROUP_TRAILER, TILE_BYTES};

/// For these, `multiply` keeps four bytes each on the stack.
pub const MAX_COLUMNS: usize = 1536;
const MAX_TILES: usize = MAX_COLUMNS / TILE_COLUMNS;

/// Sixteen inputs, in each half of a vector.
#[derive(Clone, Copy)]
struct Prepared {
    /// Without their signs.
    sizes: __m256i,
    /// What to `xor` their weights with.
    flips: __m256i,
}

/// # Safety
///
/// The processor has AVX2. `input` is a [vector](crate::network::kernel::dispatch) of whole tiles, up to
/// [`MAX_COLUMNS`]. `matrix` and `sums` start at a multiple of 4, and `matrix` has a group for each four
/// sums, of which there is at least one.
#[inline(always)]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    let tiles = input.as_chunks().0;
    // SAFETY: as the caller promises, and each copy is for that many tiles.
    unsafe {
        match tiles.len() {
            1 => extensions::compute(OfWidth::<1>(matrix, tiles, sums)),
            2 => extensions::compute(OfWidth::<2>(matrix, tiles, sums)),
            3 => extensions::compute(OfWidth::<3>(matrix, tiles, sums)),
            4 => extensions::compute(OfWidth::<4>(matrix, tiles, sums)),
            _ => extensions::compute(OfWidth::<MAX_TILES>(matrix, tiles, sums)),
        }
    }
}

/// The arguments of [`multiply`], under the same conditions. The input has `TILES` tiles, or any number
/// if that is [`MAX_TILES`]. So the usual widths get copies with no loop over the tiles, whose inputs
/// stay in registers.
struct OfWidth<'a, const TILES: usize>(&'a [u8], &'a [[i8; TILE_COLUMNS]], &'a mut [i16]);

impl<const TILES: usize> Products for OfWidth<'_, TILES> {
    #[inline(always)]
    unsafe fn compute(self, accumulate: impl Accumulate) {
        let Self(matrix, tiles, sums) = self;
        let count = if TILES == MAX_TILES {
            tiles.len()
        } else {
            TILES
        };
        // SAFETY: as the caller promises.
        unsafe {
            all_rows::<TILES>(
                matrix.as_ptr(),
                tiles.get_unchecked(..count),
                sums,
                accumulate,
            )
        }
    }
}

/// # Safety
///
/// As for [`multiply`], with `inputs` as its input, of which there are at most `ROOM`.
#[inline(always)]
unsafe fn all_rows<const ROOM: usize>(
    matrix: *const u8,
    inputs: &[[i8; TILE_COLUMNS]],
    sums: &mut [i16],
    accumulate: impl Accumulate,
) {
    let mut prepared = [const { MaybeUninit::<Prepared>::uninit() }; ROOM];
    // SAFETY: the processor has AVX2. The first loop writes a place for each tile, and the matrix has
    // a group of `stride` bytes for each four sums.
    unsafe {
        let zero = _mm256_setzero_si256();
        let mut taken = zero;
        for (place, &input) in prepared.iter_mut().zip(inputs) {
            let input = _mm256_broadcastsi128_si256(bytemuck::cast(input));
            let sizes = _mm256_abs_epi8(input);
            let signs = _mm256_cmpgt_epi8(zero, input);
            let flips = _mm256_xor_si256(signs, _mm256_set1_epi16(0x80));
            place.write(Prepared { sizes, flips });
            let negatives = _mm256_and_si256(sizes, signs);
            taken = _mm256_add_epi32(taken, _mm256_sad_epu8(negatives, zero));
        }
        let taken = _mm256_add_epi32(taken, _mm256_unpackhi_epi64(taken, taken));
        let taken = _mm256_shuffle_epi32::<0>(taken);
        let prepared = prepared.get_unchecked(..inputs.len()).assume_init_ref();

        let stride = inputs.len() * TILE_BYTES + GROUP_TRAILER;
        let mut group = matrix;
        let (eights, last) = sums.as_chunks_mut::<{ 2 * TILE_ROWS }>();
        for sums in eights {
            *sums = two_groups(group, stride, prepared, taken, accumulate);
            group = group.add(2 * stride);
        }
        if let Some(sums) = last.first_chunk_mut() {
            let [a, b, c, d, ..] = two_groups(group, 0, prepared, taken, accumulate);
            *sums = [a, b, c, d];
        }
    }
}

/// The sums of the group at `next`, and of the one that starts `apart` bytes later.
///
/// # Safety
///
/// The processor has AVX2. Each of the two groups has a tile for each of `inputs`, and then its trailer.
#[inline(always)]
unsafe fn two_groups(
    mut next: *const u8,
    apart: usize,
    inputs: &[Prepared],
    taken: __m256i,
    accumulate: impl Accumulate,
) -> [i16; 2 * TILE_ROWS] {
    // SAFETY: as the caller promises.
    unsafe {
        // Two rows each, a row in each half.
        let mut dots = [_mm256_setzero_si256(); 4];
        for &Prepared { sizes, flips } in inputs {
            for (dot, offset) in dots.iter_mut().zip([0, 32, apart, apart + 32]) {
                let weights = _mm256_loadu_si256(next.add(offset).cast());
                *dot = accumulate(*dot, sizes, _mm256_xor_si256(weights, flips));
            }
            next = next.add(TILE_BYTES);
        }
        let [a, b, c, d] = dots;
        let dots = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        let dots = _mm256_permutevar8x32_epi32(dots, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        let [first, second] =
            [next, next.add(apart)].map(|at| at.cast::<__m256i>().read_unaligned());
        let multipliers = _mm256_permute2x128_si256::<0x20>(first, second);
        let biases = _mm256_permute2x128_si256::<0x31>(first, second);
        let scaled = _mm256_mullo_epi32(_mm256_add_epi32(dots, taken), multipliers);
        let sums = _mm256_srai_epi32::<16>(_mm256_add_epi32(scaled, biases));
        bytemuck::cast(_mm_packs_epi32(
            _mm256_castsi256_si128(sums),
            _mm256_extracti128_si256::<1>(sums),
        ))
    }
}
