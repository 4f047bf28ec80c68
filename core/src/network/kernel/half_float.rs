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
    let [a, b, c, d]: [u32; LANES / 2] = bytemuck::cast(*weights);
    let mut wide = core::mem::MaybeUninit::<[f32; LANES]>::uninit();
    // SAFETY: the target has the unit, and these only convert, and write eight numbers.
    unsafe {
        core::arch::asm!(
            "vmov s8, s9, {a}, {b}",
            "vmov s10, s11, {c}, {d}",
            "vcvtb.f32.f16 s0, s8", "vcvtt.f32.f16 s1, s8",
            "vcvtb.f32.f16 s2, s9", "vcvtt.f32.f16 s3, s9",
            "vcvtb.f32.f16 s4, s10", "vcvtt.f32.f16 s5, s10",
            "vcvtb.f32.f16 s6, s11", "vcvtt.f32.f16 s7, s11",
            "vstm {wide}, {{s0-s7}}",
            a = in(reg) a, b = in(reg) b, c = in(reg) c, d = in(reg) d, wide = in(reg) wide.as_mut_ptr(),
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _,
            options(nostack, preserves_flags),
        );
        wide.assume_init()
    }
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
