//! Helium, the vector extension of the Cortex-M55.
//!
//! Stable Rust has no Helium intrinsics, so the loops are functions of assembly.

use super::portable::{self, CELL_BOUND, Curves};
use super::ranking::TopTwo;
use crate::format::{ACTIVATION_ENTRIES, MAX_SIZE, TABLE_STEP, TILE_COLUMNS, TILE_ROWS};

pub const NAME: &str = "helium";
pub const MAX_COLUMNS: usize = usize::MAX;

/// Assembly that builds whether or not the compiler was told of the extension: see `build.rs`.
macro_rules! helium {
    ($($line:tt)*) => {
        core::arch::naked_asm!(env!("ARCLET_KERNEL_DIRECTIVE"), $($line)*)
    };
}

#[inline(always)]
pub fn is_available() -> bool {
    true
}

/// # Safety
///
/// `sums` and each row of `table` are [vectors](super::dispatch), and `rows` names 1 to 256 rows that
/// lie inside the table.
#[inline(always)]
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    // SAFETY: the caller's promises are the loop's needs.
    unsafe {
        sum_rows(
            table.as_ptr(),
            rows.as_ptr(),
            rows.len(),
            sums.as_mut_ptr(),
            sums.len(),
        )
    }
}

/// Keeps as many columns in registers, down all the rows, as fit: 48, then 24, then 8.
///
/// # Safety
///
/// As for [`add_rows`], with `count` rows and `width` sums.
#[unsafe(naked)]
unsafe extern "C" fn sum_rows(
    table: *const u8,
    rows: *const u32,
    count: usize,
    sums: *mut i16,
    width: usize,
) {
    helium!(
        ".macro blocks columns, lanes:vararg",
        "b 3f",
        "1:",
        ".irp lane, \\lanes",
        "vldrh.u16 q\\lane, [r3, #16 * \\lane - 16]",
        "vsub.i16 q\\lane, q\\lane, r12",
        ".endr",
        "mov r7, r1",
        "dls lr, r2",
        "2:",
        "ldr r6, [r7], #4",
        "mla r6, r6, r4, r0",
        ".irp lane, \\lanes",
        "vldrb.u16 q0, [r6, #8 * \\lane - 8]",
        "vadd.i16 q\\lane, q\\lane, q0",
        ".endr",
        "le lr, 2b",
        ".irp lane, \\lanes",
        "vstrh.16 q\\lane, [r3], #16",
        ".endr",
        "adds r0, #\\columns",
        "subs r5, #\\columns",
        "beq 4f",
        "3:",
        "cmp r5, #\\columns",
        "bge 1b",
        ".endm",
        "push {{r4-r7, lr}}",
        "ldr r4, [sp, #20]",
        "vpush {{d8-d13}}",
        "mov r5, r4",
        "lsl r12, r2, #7",
        "blocks 48, 1, 2, 3, 4, 5, 6",
        "blocks 24, 1, 2, 3",
        "blocks 16, 1, 2",
        "blocks 8, 1",
        "4:",
        "vpop {{d8-d13}}",
        "pop {{r4-r7, pc}}",
        ".purgem blocks",
    )
}

#[inline(always)]
pub fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    if let Ok(sums) = sums.try_into()
        && let Ok(words) = bytemuck::try_cast_slice(table)
        && (1..=64).contains(&rows.len())
    {
        return add_eight_nibbles(words, step, rows, sums);
    }
    if !portable::is_one_packed_block(table, rows, sums) {
        return portable::add_packed_rows(table, step, rows, sums);
    }
    // SAFETY: that is what was just checked.
    unsafe {
        sum_nibbles(
            table.as_ptr(),
            rows.as_ptr(),
            rows.len(),
            sums.as_mut_ptr(),
            step.into(),
        )
    };
    Some(())
}

/// For 1 to 64 rows of one word, as a segmenter's are. Each lane sums a quarter of them, which fit a byte.
#[inline(always)]
fn add_eight_nibbles(table: &[u32], step: u8, rows: &[u32], sums: &mut [i16; 8]) -> Option<()> {
    // SAFETY: the loop reads just those rows, and none at or beyond the limit.
    let is_inside = unsafe {
        sum_words(
            table.as_ptr(),
            table.len(),
            rows.as_ptr(),
            rows.len(),
            sums,
            step.into(),
        )
    };
    is_inside.then_some(())
}

/// # Safety
///
/// The table has `limit` words, and there are `count` rows, from 1 to 64.
#[unsafe(naked)]
unsafe extern "C" fn sum_words(
    table: *const u32,
    limit: usize,
    rows: *const u32,
    count: usize,
    sums: &mut [i16; 8],
    step: u32,
) -> bool {
    helium!(
        "push {{r4, lr}}",
        "movs r4, #0",
        "mov r12, r2",
        "dlstp.32 lr, r3",
        "2:",
        "vldrw.u32 q0, [r12], #16",
        "vmaxv.u32 r4, q0",
        "letp lr, 2b",
        "cmp r4, r1",
        "bhs 4f",
        "vmov.i8 q1, #0",
        "vmov.i8 q2, #0",
        "dlstp.32 lr, r3",
        "3:",
        "vldrw.u32 q0, [r2], #16",
        "vldrw.u32 q3, [r0, q0, uxtw #2]",
        "vadd.i8 q1, q1, q3",
        "vshr.u8 q3, q3, #4",
        "vadd.i8 q2, q2, q3",
        "letp lr, 3b",
        // The low halves are what the high ones leave of the whole bytes.
        "vshl.i8 q3, q2, #4",
        "vsub.i8 q1, q1, q3",
        "ldrd r1, r2, [sp, #8]",
        // Then each lane's eight columns lie together.
        "sub sp, #32",
        "mov r0, sp",
        "vst20.32 {{q1, q2}}, [r0]",
        "vst21.32 {{q1, q2}}, [r0]",
        "lsls r3, #3",
        "vldrb.u16 q0, [r0], #8",
        "vsub.i16 q0, q0, r3",
        ".rept 3",
        "vldrb.u16 q1, [r0], #8",
        "vadd.i16 q0, q0, q1",
        ".endr",
        "add sp, #32",
        "vldrh.u16 q1, [r1]",
        "vmla.s16 q1, q0, r2",
        "vstrh.16 q1, [r1]",
        "movs r0, #1",
        "pop {{r4, pc}}",
        "4:",
        "movs r0, #0",
        "pop {{r4, pc}}",
    )
}

/// Sums the low and the high halves of the bytes apart, and interleaves them by fours on the stack.
///
/// # Safety
///
/// The table, the `count` rows and the sums pass [`portable::is_one_packed_block`].
#[unsafe(naked)]
unsafe extern "C" fn sum_nibbles(
    table: *const u8,
    rows: *const u32,
    count: usize,
    sums: *mut i16,
    step: u32,
) {
    helium!(
        "push {{lr}}",
        "vmov.i8 q1, #0",
        "vmov.i8 q2, #0",
        "dls lr, r2",
        "2:",
        "ldr r12, [r1], #4",
        "add r12, r0, r12, lsl #4",
        "vldrb.u8 q0, [r12]",
        "vshr.u8 q3, q0, #4",
        "vadd.i8 q1, q1, q0",
        "vadd.i8 q2, q2, q3",
        "le lr, 2b",
        // The low halves are what the high ones leave of the whole bytes.
        "vshl.i8 q3, q2, #4",
        "vsub.i8 q1, q1, q3",
        "ldr r12, [sp, #4]",
        "sub sp, #32",
        "mov r0, sp",
        "vst20.32 {{q1, q2}}, [r0]",
        "vst21.32 {{q1, q2}}, [r0]",
        "lsls r2, #3",
        ".rept 4",
        "vldrb.u16 q0, [r0], #8",
        "vsub.i16 q0, q0, r2",
        "vldrh.u16 q1, [r3]",
        "vmla.s16 q1, q0, r12",
        "vstrh.16 q1, [r3], #16",
        ".endr",
        "add sp, #32",
        "pop {{pc}}",
    )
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
/// `input` is a [vector](super::dispatch) of whole tiles, up to [`MAX_COLUMNS`]. `matrix` and `sums` start
/// at a multiple of 4, and `matrix` has a group for each four sums, of which there is at least one.
#[inline(always)]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    let tiles = input.len() / TILE_COLUMNS;
    let groups = sums.len() / TILE_ROWS;
    // SAFETY: the matrix has that many tiles and then a trailer, for each group, and neither is 0.
    unsafe {
        dot_tiles(
            matrix.as_ptr(),
            input.as_ptr(),
            sums.as_mut_ptr(),
            groups,
            tiles,
        )
    }
}

/// An input of up to five tiles stays in registers, and has a loop of its own.
///
/// # Safety
///
/// As for [`multiply`], with `groups` groups of `tiles` tiles each.
#[unsafe(naked)]
unsafe extern "C" fn dot_tiles(
    matrix: *const u8,
    input: *const i8,
    sums: *mut i16,
    groups: usize,
    tiles: usize,
) {
    helium!(
        ".macro tile operation, input",
        ".irp sum, r4, r6, r8, r12",
        "vldrb.u8 q0, [r0], #16",
        "veor q0, q0, q2",
        "\\operation\\().s8 \\sum, q0, \\input",
        ".endr",
        ".endm",
        ".macro requantise",
        "vmov q0[2], q0[0], r4, r8",
        "vmov q0[3], q0[1], r6, r12",
        "vldrw.u32 q1, [r0], #16",
        "vmul.i32 q0, q0, q1",
        "vldrw.u32 q1, [r0], #16",
        "vadd.i32 q0, q0, q1",
        "vshr.s32 q0, q0, #16",
        "vstrh.32 q0, [r2], #8",
        ".endm",
        ".macro narrow tiles, later:vararg",
        "cmp r5, #\\tiles",
        "bne 3f",
        ".ifnb \\later",
        ".irp input, \\later",
        "vldrb.u8 \\input, [r1, #16]!",
        ".endr",
        ".endif",
        "dls lr, r3",
        "2:",
        "tile vmlav, q3",
        ".ifnb \\later",
        ".irp input, \\later",
        "tile vmlava, \\input",
        ".endr",
        ".endif",
        "requantise",
        "le lr, 2b",
        "b 4f",
        "3:",
        ".endm",
        "push {{r4-r8, lr}}",
        "ldr r5, [sp, #24]",
        "vpush {{d8-d15}}",
        // Takes the 128 off the even weights.
        "vmov.i16 q2, #0x80",
        "vldrb.u8 q3, [r1]",
        "narrow 3, q4, q5",
        "narrow 2, q4",
        "narrow 1",
        "narrow 4, q4, q5, q6",
        "narrow 5, q4, q5, q6, q7",
        "subs r5, #1",
        "1:",
        "tile vmlav, q3",
        "mov r7, r1",
        "dls lr, r5",
        "2:",
        "vldrb.u8 q1, [r7, #16]!",
        "tile vmlava, q1",
        "le lr, 2b",
        "requantise",
        "subs r3, #1",
        "bne 1b",
        "4:",
        "vpop {{d8-d15}}",
        "pop {{r4-r8, pc}}",
        ".purgem tile",
        ".purgem requantise",
        ".purgem narrow",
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
