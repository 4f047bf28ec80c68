//! The innermost loop of `lanes.rs` on Arm, where the compiler would run out of registers.

use core::arch::naked_asm;

use super::Prepared;

/// Each column takes three bytes of stack.
pub const MAX_COLUMNS: usize = 256;
pub(super) const ODD_SHIFT: u32 = 0;

/// One group of four rows. Returns its trailer.
///
/// # Safety
///
/// `prepared..end` holds the inputs of one or more whole tiles. `tiles` starts at a
/// multiple of 4, and has as many tiles.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn dot_tiles(
    tiles: *const u8,
    prepared: *const Prepared,
    end: *const Prepared,
    dots: &mut [u32; 4],
) -> *const [[i32; 4]; 2] {
    naked_asm!(
        // Four weights, times the inputs that are prepared in r4 to r6. r7 has `EVENS`.
        ".macro dot sum, offset",
        "ldr r2, [r0, #\\offset]",
        "eors r2, r4",
        "lsrs r3, r2, #8",
        "ands r2, r7",
        "muls r2, r5, r2",
        "lsrs r2, r2, #16",
        "add \\sum, r2",
        "ands r3, r7",
        "muls r3, r6, r3",
        "lsrs r3, r3, #16",
        "add \\sum, r3",
        ".endm",
        "push {{r4-r7, lr}}",
        "mov r4, r8",
        "mov r5, r9",
        "push {{r2-r5}}",
        "mov r4, r10",
        "push {{r4}}",
        "mov r10, r2",
        "movs r2, #0",
        ".irp sum, r8, r9, r12, lr",
        "mov \\sum, r2",
        ".endr",
        "movs r2, #255",
        "lsls r7, r2, #16",
        "orrs r7, r2",
        "2:",
        ".irp column, 0, 4, 8, 12",
        "ldm r1!, {{r4-r6}}",
        "dot r8, \\column",
        "dot r9, (16+\\column)",
        "dot r12, (32+\\column)",
        "dot lr, (48+\\column)",
        ".endr",
        "adds r0, #64",
        "cmp r1, r10",
        "beq 3f",
        "b 2b",
        "3:",
        "mov r4, r8",
        "mov r5, r9",
        "mov r6, r12",
        "mov r7, lr",
        "pop {{r1-r3}}",
        "stm r3!, {{r4-r7}}",
        "mov r10, r1",
        "pop {{r1, r2}}",
        "mov r8, r1",
        "mov r9, r2",
        "pop {{r4-r7, pc}}",
        ".purgem dot",
    )
}
