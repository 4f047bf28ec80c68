//! Which vector extensions an x86-64 processor has, and how code is compiled for each.

use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const NONE: u8 = 0;
const AVX2: u8 = 1;
/// AVX2, and dot products of bytes in the same encoding.
#[cfg(feature = "std")]
const AVX_VNNI: u8 = 2;
/// AVX2, and those dot products as part of AVX-512.
#[cfg(feature = "std")]
const AVX512_VNNI: u8 = 3;
/// The same, and all that the [wide kernels](super::wide) need.
#[cfg(feature = "std")]
const WIDE: u8 = 4;

/// The best of those that [`detect`] has found.
static BEST: AtomicU8 = AtomicU8::new(NONE);

cpufeatures::new!(avx2, "avx2");

/// Asks the processor. Every thread finds the same, so they need not wait for each other.
pub fn detect() {
    if avx2::get() {
        BEST.store(dot_products().next().unwrap_or(AVX2), Relaxed);
    }
}

/// The ways to take dot products that the processor has, the best first.
#[cfg(feature = "std")]
fn dot_products() -> impl Iterator<Item = u8> {
    use std::is_x86_feature_detected as has;
    let has_avx512_vnni = has!("avx512vnni") && has!("avx512vl");
    let ways = [
        (has_avx512_vnni && has!("avx512bw") && has!("avx512vbmi")).then_some(WIDE),
        has!("avxvnni").then_some(AVX_VNNI),
        has_avx512_vnni.then_some(AVX512_VNNI),
    ];
    ways.into_iter().flatten()
}

#[cfg(not(feature = "std"))]
fn dot_products() -> impl Iterator<Item = u8> {
    core::iter::empty()
}

#[inline(always)]
fn best() -> u8 {
    #[cfg(all(test, feature = "std"))]
    if let Some(way) = ON_TRIAL.get() {
        return way;
    }
    BEST.load(Relaxed)
}

#[cfg(all(test, feature = "std"))]
std::thread_local! {
    /// What this thread uses in place of the best.
    static ON_TRIAL: core::cell::Cell<Option<u8>> = const { core::cell::Cell::new(None) };
}

/// Runs a test once for each set of extensions that the processor has. Otherwise a recent processor would
/// never check the code for older ones.
#[cfg(all(test, feature = "std"))]
pub fn in_each_way(test: impl Fn()) {
    assert!(avx2::get(), "this test needs AVX2");
    for way in dot_products().chain([AVX2]) {
        std::println!("with the extensions of level {way}");
        ON_TRIAL.set(Some(way));
        test();
    }
    ON_TRIAL.set(None);
}

/// Whether AVX2 has been found.
#[inline(always)]
pub fn is_available() -> bool {
    best() != NONE
}

/// Whether the [wide kernels](super::wide) can run.
#[cfg(feature = "std")]
#[inline(always)]
pub fn has_wide_vectors() -> bool {
    best() == WIDE
}

/// Adds to eight sums the products of 32 unsigned bytes and 32 signed ones, four to each.
pub trait Accumulate: Fn(__m256i, __m256i, __m256i) -> __m256i + Copy {}
impl<F: Fn(__m256i, __m256i, __m256i) -> __m256i + Copy> Accumulate for F {}

/// Work that is compiled once for each way to [`Accumulate`].
pub trait Products {
    /// It must be inlined, or it would not be compiled for the extension.
    ///
    /// # Safety
    ///
    /// The processor has AVX2, and the type's own conditions hold.
    unsafe fn compute(self, accumulate: impl Accumulate);
}

/// Does the work in the best way that the processor has.
///
/// # Safety
///
/// As for [`Products::compute`].
#[inline(always)]
pub unsafe fn compute(work: impl Products) {
    // SAFETY: as the caller promises, and each extension is used only where the processor has it.
    unsafe {
        match best() {
            #[cfg(feature = "std")]
            AVX_VNNI => with_avx_vnni(work),
            #[cfg(feature = "std")]
            AVX512_VNNI | WIDE => with_avx512_vnni(work),
            _ => with_avx2(work),
        }
    }
}

/// Defines [`compute`] for a processor with these features.
macro_rules! compute_with {
    ($name:ident, $features:literal, $accumulate:expr) => {
        /// # Safety
        ///
        /// As for [`compute`], and the processor has this function's features.
        #[target_feature(enable = $features)]
        unsafe fn $name(work: impl Products) {
            // SAFETY: as the caller promises.
            unsafe { work.compute($accumulate) }
        }
    };
}

// A pair's sum is within 2 × 128 × 127, so it does not saturate.
compute_with!(with_avx2, "avx2", |dots, sizes, weights| {
    let pairs = _mm256_maddubs_epi16(sizes, weights);
    _mm256_add_epi32(dots, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
});
#[cfg(feature = "std")]
compute_with!(with_avx_vnni, "avx2,avxvnni", |dots, sizes, weights| {
    _mm256_dpbusd_avx_epi32(dots, sizes, weights)
});
#[cfg(feature = "std")]
compute_with!(
    with_avx512_vnni,
    "avx2,avx512vnni,avx512vl",
    |dots, sizes, weights| { _mm256_dpbusd_epi32(dots, sizes, weights) }
);

/// Runs plain Rust that the compiler can vectorise, with AVX2 if there is any. `work` must be inlined.
#[cfg(feature = "std")]
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    /// # Safety
    ///
    /// The processor has AVX2.
    #[target_feature(enable = "avx2")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    if is_available() {
        // SAFETY: the processor has AVX2.
        unsafe { with_avx2(work) }
    } else {
        work()
    }
}
