//! From `f16` to `f32`, by the processor's own instruction where it has one. The conversion is
//! exact, so every way of doing it agrees.

use half::f16;

/// How many weights the float path takes at once.
pub(crate) const LANES: usize = 8;

/// Every Cortex-M floating-point unit has these conversions.
#[cfg(all(
    target_arch = "arm",
    target_os = "none",
    target_abi = "eabihf",
    any(kernel = "dsp", kernel = "helium")
))]
#[inline(always)]
pub(crate) fn widen(weights: &[f16; LANES]) -> [f32; LANES] {
    let pairs: [f32; LANES / 2] = bytemuck::cast(*weights);
    bytemuck::cast(pairs.map(|pair| {
        let (low, high): (f32, f32);
        // SAFETY: these only convert between registers, and the target has the unit.
        unsafe {
            core::arch::asm!(
                "vcvtb.f32.f16 {low}, {pair}",
                "vcvtt.f32.f16 {high}, {pair}",
                pair = in(sreg) pair, low = out(sreg) low, high = lateout(sreg) high,
                options(pure, nomem, nostack),
            );
        }
        [low, high]
    }))
}

/// `half` uses F16C or AArch64's conversions when it finds them.
#[cfg(not(all(
    target_arch = "arm",
    target_os = "none",
    target_abi = "eabihf",
    any(kernel = "dsp", kernel = "helium")
)))]
#[inline(always)]
pub(crate) fn widen(weights: &[f16; LANES]) -> [f32; LANES] {
    let mut wide = [0.0; LANES];
    half::slice::HalfFloatSliceExt::convert_to_f32_slice(&weights[..], &mut wide);
    wide
}
