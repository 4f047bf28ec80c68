//! A matrix times a vector, with Helium.

use crate::format::{TILE_COLUMNS, TILE_ROWS};

pub const MAX_COLUMNS: usize = usize::MAX;

/// # Safety
///
/// `input` is a [vector](crate::network::kernel::dispatch) of whole tiles, up to [`MAX_COLUMNS`]. `matrix` and `sums` start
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
