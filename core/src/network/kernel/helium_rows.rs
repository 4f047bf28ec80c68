//! Sums of a table's rows, with Helium.

use crate::network::kernel::portable;

/// # Safety
///
/// `sums` and each row of `table` are [vectors](crate::network::kernel::dispatch), and `rows` names 1 to 256 rows that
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
