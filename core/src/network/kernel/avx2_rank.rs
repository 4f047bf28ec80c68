//! The best two scores on x86-64, with no branch that depends on them.

use core::arch::x86_64::*;

use super::is_available;
use crate::network::kernel::portable;
use crate::network::kernel::ranking::TopTwo;

const LANES: usize = 16;
/// Enough for the tags or the labels of nearly any treebank.
const MAX_SCORES: usize = 4 * LANES;

#[inline(always)]
pub(crate) fn top_two(scores: &[i16]) -> Option<TopTwo<i16>> {
    if (LANES..=MAX_SCORES).contains(&scores.len()) && is_available() {
        // SAFETY: the processor has AVX2, and there are enough scores and not too many.
        return Some(unsafe { rank(scores) });
    }
    portable::top_two(scores)
}

/// It always reads four vectors. Those that would pass the end stop there, and so overlap, which
/// changes no maximum.
///
/// # Safety
///
/// The processor has AVX2, and there are from [`LANES`] to [`MAX_SCORES`] scores.
#[target_feature(enable = "avx2")]
unsafe fn rank(scores: &[i16]) -> TopTwo<i16> {
    let last = scores.len() - LANES;
    let starts = [0, last.min(LANES), last.min(2 * LANES), last];
    let lanes = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let mut costs = [_mm256_setzero_si256(); 4];
    let mut places = costs;
    for ((cost, place), start) in costs.iter_mut().zip(&mut places).zip(starts) {
        // SAFETY: these end at the last score or before it.
        let scores = unsafe { _mm256_loadu_si256(scores.as_ptr().add(start).cast()) };
        // The processor finds only the least of unsigned numbers, so the best score must be that.
        *cost = _mm256_xor_si256(scores, _mm256_set1_epi16(i16::MAX));
        *place = _mm256_add_epi16(lanes, _mm256_set1_epi16(start as i16));
    }

    let best = least(costs);
    let mut winners = places;
    for (place, cost) in winners.iter_mut().zip(costs) {
        let has_lost = _mm256_xor_si256(_mm256_cmpeq_epi16(cost, best), _mm256_set1_epi16(-1));
        *place = _mm256_or_si256(*place, has_lost);
    }
    let class = least(winners);
    for (cost, place) in costs.iter_mut().zip(places) {
        *cost = _mm256_or_si256(*cost, _mm256_cmpeq_epi16(place, class));
    }
    let first = |lanes| _mm256_cvtsi256_si32(lanes) as i16;
    TopTwo {
        class: first(class) as usize,
        best: first(best) ^ i16::MAX,
        second: first(least(costs)) ^ i16::MAX,
    }
}

/// The least of some unsigned numbers, in every lane.
///
/// # Safety
///
/// The processor must have AVX2.
#[inline]
#[target_feature(enable = "avx2")]
fn least([a, b, c, d]: [__m256i; 4]) -> __m256i {
    let all = _mm256_min_epu16(_mm256_min_epu16(a, b), _mm256_min_epu16(c, d));
    let [low, high] = bytemuck::cast(all);
    _mm256_broadcastw_epi16(_mm_minpos_epu16(_mm_min_epu16(low, high)))
}
