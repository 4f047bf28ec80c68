//! The DSP extension of the Cortex-M4, M7 and M33: two 16-bit lanes in a register.
//!
//! The loops are whole functions of assembly because they need all fourteen registers, and `asm!`
//! keeps some back.

pub use self::product::{MAX_COLUMNS, multiply};
pub use self::rows::{add_packed_rows, add_rows};
pub(crate) use super::portable::{top_two, update_cells};
use crate::format::ACTIVATION_ENTRIES;

pub const NAME: &str = "dsp";

/// Assembly that builds whether or not the compiler was told of the extension: see `build.rs`.
macro_rules! dsp {
    ($($line:tt)*) => {
        core::arch::naked_asm!(env!("ARCLET_KERNEL_DIRECTIVE"), $($line)*)
    };
}

#[path = "dsp_multiply.rs"]
mod product;
#[path = "dsp_rows.rs"]
mod rows;

#[inline(always)]
pub fn is_available() -> bool {
    true
}

/// # Safety
///
/// The slices are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn add(other: &[i16], sums: &mut [i16]) {
    // SAFETY: both have the same length, a multiple of 8.
    unsafe { add_eights(other.as_ptr(), sums.as_mut_ptr(), sums.len()) }
}

/// # Safety
///
/// As for [`add`], with `count` numbers in each.
#[unsafe(naked)]
unsafe extern "C" fn add_eights(other: *const i16, sums: *mut i16, count: usize) {
    dsp!(
        "push {{r4-r9, lr}}",
        "2:",
        "ldm r0!, {{r3-r6}}",
        "ldm r1, {{r7-r9, r12}}",
        "sadd16 r3, r3, r7",
        "sadd16 r4, r4, r8",
        "sadd16 r5, r5, r9",
        "sadd16 r6, r6, r12",
        "stm r1!, {{r3-r6}}",
        "subs r2, #8",
        "bne 2b",
        "pop {{r4-r9, pc}}",
    )
}

/// # Safety
///
/// `sums` and `output` are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]) {
    // SAFETY: both have the same length, a multiple of 8, and `ssat` keeps an index in the table.
    unsafe {
        look_up_eights(
            table.as_ptr().add(ACTIVATION_ENTRIES / 2),
            sums.as_ptr(),
            output.as_mut_ptr(),
            sums.len(),
        )
    }
}

/// # Safety
///
/// As for [`activate`], with `count` sums. `middle` is the table's entry for a sum of 0.
#[unsafe(naked)]
unsafe extern "C" fn look_up_eights(
    middle: *const i8,
    sums: *const i16,
    output: *mut i8,
    count: usize,
) {
    dsp!(
        ".macro look_up pair",
        "ssat r12, #{bits}, \\pair, asr #16",
        "ssat16 \\pair, #{bits}, \\pair",
        "sxth \\pair, \\pair",
        "ldrb \\pair, [r0, \\pair]",
        "ldrb r12, [r0, r12]",
        "orr \\pair, \\pair, r12, lsl #8",
        ".endm",
        "push {{r4-r7, lr}}",
        "2:",
        "ldm r1!, {{r4-r7}}",
        "look_up r4",
        "look_up r5",
        "look_up r6",
        "look_up r7",
        "pkhbt r4, r4, r5, lsl #16",
        "pkhbt r6, r6, r7, lsl #16",
        "stm r2!, {{r4, r6}}",
        "subs r3, #8",
        "bne 2b",
        "pop {{r4-r7, pc}}",
        ".purgem look_up",
        bits = const ACTIVATION_ENTRIES.ilog2(),
    )
}
