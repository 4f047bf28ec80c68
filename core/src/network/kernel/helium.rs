//! Helium, the vector extension of the Cortex-M55.
//!
//! Stable Rust has no Helium intrinsics, so the loops are functions of assembly.

pub use self::product::{MAX_COLUMNS, multiply};
pub use self::rows::{add_packed_rows, add_rows};
use super::portable::{self, CELL_BOUND, Curves};
use super::ranking::TopTwo;
use crate::format::{ACTIVATION_ENTRIES, MAX_SIZE, TABLE_STEP};

pub const NAME: &str = "helium";

/// Assembly that builds whether or not the compiler was told of the extension: see `build.rs`.
macro_rules! helium {
    ($($line:tt)*) => {
        core::arch::naked_asm!(env!("ARCLET_KERNEL_DIRECTIVE"), $($line)*)
    };
}

#[path = "helium_multiply.rs"]
mod product;
#[path = "helium_rows.rs"]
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
    unsafe { add_blocks(other.as_ptr(), sums.as_mut_ptr(), sums.len() / TABLE_STEP) }
}

/// # Safety
///
/// As for [`add`], with `blocks` times eight numbers in each.
#[unsafe(naked)]
unsafe extern "C" fn add_blocks(other: *const i16, sums: *mut i16, blocks: usize) {
    helium!(
        "push {{lr}}",
        "dls lr, r2",
        "2:",
        "vldrh.u16 q0, [r0], #16",
        "vldrh.u16 q1, [r1]",
        "vadd.i16 q0, q0, q1",
        "vstrh.16 q0, [r1], #16",
        "le lr, 2b",
        "pop {{pc}}",
    )
}

/// # Safety
///
/// `sums` and `output` are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]) {
    // SAFETY: both have the same length, a multiple of 8, and saturation keeps an index in the table.
    unsafe {
        look_up_blocks(
            table.as_ptr(),
            sums.as_ptr(),
            output.as_mut_ptr(),
            sums.len() / TABLE_STEP,
        )
    }
}

/// # Safety
///
/// As for [`activate`], with `blocks` times eight sums.
#[unsafe(naked)]
unsafe extern "C" fn look_up_blocks(
    table: *const i8,
    sums: *const i16,
    output: *mut i8,
    blocks: usize,
) {
    helium!(
        "push {{lr}}",
        "dls lr, r3",
        "mov r3, #{half}",
        "2:",
        "vldrh.u16 q0, [r1], #16",
        "vqshl.s16 q0, q0, #{spare}",
        "vshr.s16 q0, q0, #{spare}",
        "vadd.i16 q0, q0, r3",
        "vldrb.u16 q1, [r0, q0]",
        "vstrb.16 q1, [r2], #8",
        "le lr, 2b",
        "pop {{pc}}",
        half = const ACTIVATION_ENTRIES / 2,
        spare = const 16 - ACTIVATION_ENTRIES.ilog2(),
    )
}

#[inline(always)]
pub fn update_cells(curves: Curves, gates: &[[i16; 4]], cells: &mut [i16], outputs: &mut [i8]) {
    let units = gates.len().min(cells.len()).min(outputs.len());
    if units == 0 || !units.is_multiple_of(4) {
        return portable::update_cells(curves, gates, cells, outputs);
    }
    let middles = [curves.sigmoid, curves.tanh]
        .map(|table| table.as_ptr().wrapping_add(ACTIVATION_ENTRIES / 2));
    // SAFETY: each slice has that many units, and saturation keeps an index in its table.
    unsafe {
        update_fours(
            gates.as_ptr(),
            cells.as_mut_ptr(),
            outputs.as_mut_ptr(),
            &middles,
            units / 4,
        )
    }
}

/// # Safety
///
/// There are `fours` times four units, and at least four. `middles` are the entries for a sum of 0 in
/// the tables of the sigmoid and of tanh.
#[unsafe(naked)]
unsafe extern "C" fn update_fours(
    gates: *const [i16; 4],
    cells: *mut i16,
    outputs: *mut i8,
    middles: &[*const i8; 2],
    fours: usize,
) {
    helium!(
        // The entries for the sums in q0.
        ".macro look_up entries, table",
        "vqshl.s32 q0, q0, #{spare}",
        "vshr.s32 q0, q0, #{spare}",
        "vldrb.s32 \\entries, [\\table, q0]",
        ".endm",
        // The same for the next gate of each of the four units.
        ".macro gate entries, table",
        "vldrh.s32 q0, [r0, q3]",
        "adds r0, #2",
        "look_up \\entries, \\table",
        ".endm",
        "push {{r4, lr}}",
        "ldr lr, [sp, #8]",
        "vpush {{d8-d13}}",
        "ldrd r3, r12, [r3]",
        "movs r4, #0",
        "vidup.u32 q3, r4, #8",
        "movw r4, #{bound}",
        "vdup.32 q5, r4",
        "vneg.s32 q6, q5",
        "dls lr, lr",
        "2:",
        "gate q1, r3",
        "gate q2, r3",
        "gate q4, r12",
        "vmul.i32 q1, q1, q4",
        "vshl.i32 q1, q1, #4",
        "vldrh.s32 q4, [r1]",
        "vmul.i32 q2, q2, q4",
        "vadd.i32 q1, q1, q2",
        "vrshr.s32 q1, q1, #7",
        "vmin.s32 q1, q1, q5",
        "vmax.s32 q1, q1, q6",
        "vstrh.32 q1, [r1], #8",
        "vrshr.s32 q0, q1, #5",
        "look_up q1, r12",
        "gate q2, r3",
        "vmul.i32 q1, q1, q2",
        "vrshr.s32 q1, q1, #7",
        "vstrb.32 q1, [r2], #4",
        "adds r0, #24",
        "le lr, 2b",
        "vpop {{d8-d13}}",
        "pop {{r4, pc}}",
        ".purgem look_up",
        ".purgem gate",
        spare = const 32 - ACTIVATION_ENTRIES.ilog2(),
        bound = const CELL_BOUND,
    )
}

#[inline(always)]
pub(crate) fn top_two(scores: &[i16]) -> Option<TopTwo<i16>> {
    if !(TABLE_STEP..MAX_SIZE).contains(&scores.len()) {
        return portable::top_two(scores);
    }
    // SAFETY: there is a score, each has a 16-bit number, and the loops' tails are masked.
    let ranks = unsafe { rank(scores.as_ptr(), scores.len()) };
    Some(TopTwo {
        class: usize::from((ranks >> 16) as u16),
        best: ranks as i16,
        second: (ranks >> 32) as i16,
    })
}

/// Three passes: for the best score, for where it first stands, and for the best that stands elsewhere.
/// The result has them in that order, 16 bits each.
///
/// # Safety
///
/// `scores` points to `count` scores, and `count` is from 1 to 65,535.
#[unsafe(naked)]
unsafe extern "C" fn rank(scores: *const i16, count: usize) -> u64 {
    helium!(
        ".macro pass",
        "mov r3, r0",
        "movs r4, #0",
        "dlstp.16 lr, r1",
        "2:",
        "vldrh.u16 q0, [r3], #16",
        ".endm",
        "push {{r4, r5, lr}}",
        "mov r2, #0x8000",
        "mov r12, r2",
        "pass",
        "vmaxv.s16 r2, q0",
        "letp lr, 2b",
        "mov r5, r1",
        "pass",
        "vidup.u16 q1, r4, #1",
        "vpt.i16 eq, q0, r2",
        "vminvt.u16 r5, q1",
        "letp lr, 2b",
        "pass",
        "vidup.u16 q1, r4, #1",
        "vpt.i16 ne, q1, r5",
        "vmaxvt.s16 r12, q0",
        "letp lr, 2b",
        "bfi r2, r5, #16, #16",
        "mov r0, r2",
        "mov r1, r12",
        "pop {{r4, r5, pc}}",
        ".purgem pass",
    )
}
