//! Sums of a table's rows, with the DSP extension.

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

/// Sums 16 columns at a time down all the rows, even and odd columns in registers of their own.
/// A last 8 columns go the same way.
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
    dsp!(
        // Adds a word of a row to its two accumulators.
        ".macro gather even, odd, offset",
        "ldr r12, [lr, #\\offset]",
        "uxtab16 \\even, \\even, r12",
        "uxtab16 \\odd, \\odd, r12, ror #8",
        ".endm",
        // Puts four columns back in order, and adds them to the sums at r3.
        ".macro scatter even, odd",
        "pkhbt r12, \\even, \\odd, lsl #16",
        "pkhtb \\odd, \\odd, \\even, asr #16",
        "ldrd r1, r2, [r3]",
        "sadd16 r1, r1, r12",
        "sadd16 r2, r2, \\odd",
        "strd r1, r2, [r3], #8",
        ".endm",
        ".macro block columns",
        "ldm sp, {{r1, r2, r4}}",
        "ldr r3, [sp, #{width}]",
        ".irp lane, r5, r6, r7, r8, r9, r10, r11",
        "mov \\lane, r4",
        ".endr",
        "1:",
        "ldr lr, [r1], #4",
        "mla lr, lr, r3, r0",
        "gather r4, r5, 0",
        "gather r6, r7, 4",
        ".if \\columns == 16",
        "gather r8, r9, 8",
        "gather r10, r11, 12",
        ".endif",
        "cmp r1, r2",
        "bne 1b",
        "ldr r3, [sp, #12]",
        "scatter r4, r5",
        "scatter r6, r7",
        ".if \\columns == 16",
        "scatter r8, r9",
        "scatter r10, r11",
        ".endif",
        ".endm",

        "push {{r4-r11, lr}}",
        // The frame: the rows' start and end, what cancels their offsets of 128, the sums, and the
        // columns left.
        "rsb r4, r2, #0",
        "lsl r4, r4, #7",
        "pkhbt r4, r4, r4, lsl #16",
        "add r2, r1, r2, lsl #2",
        "mov r5, r3",
        "ldr r6, [sp, #36]",
        "push {{r1, r2, r4, r5, r6}}",
        "cmp r6, #8",
        "beq 3f",
        "2:",
        "block 16",
        "adds r0, #16",
        "ldr r6, [sp, #16]",
        "subs r6, #16",
        "strd r3, r6, [sp, #12]",
        "cmp r6, #8",
        "bgt 2b",
        "blt 4f",
        "3:",
        "block 8",
        "4:",
        "add sp, #20",
        "pop {{r4-r11, pc}}",
        ".purgem gather",
        ".purgem scatter",
        ".purgem block",
        width = const 56,
    )
}

#[inline(always)]
pub fn add_packed_rows(table: &[u8], step: u8, rows: &[u32], sums: &mut [i16]) -> Option<()> {
    if !portable::is_one_packed_block(table, rows, sums) {
        return portable::add_packed_rows(table, step, rows, sums);
    }
    let rows = rows.as_ptr_range();
    // SAFETY: that is what was just checked.
    unsafe {
        sum_nibbles(
            table.as_ptr(),
            rows.start,
            rows.end,
            sums.as_mut_ptr(),
            step.into(),
        )
    };
    Some(())
}

/// Sums all 32 columns at once, a byte to each, in eight registers.
///
/// # Safety
///
/// The table, the rows from `rows` to `end`, and the sums pass [`portable::is_one_packed_block`].
#[unsafe(naked)]
unsafe extern "C" fn sum_nibbles(
    table: *const u8,
    rows: *const u32,
    end: *const u32,
    sums: *mut i16,
    step: u32,
) {
    dsp!(
        ".macro gather low, high, offset",
        "ldr r3, [lr, #\\offset]",
        "and r12, r3, #0x0f0f0f0f",
        "add \\low, r12",
        "bic r3, r3, #0x0f0f0f0f",
        "add \\high, \\high, r3, lsr #4",
        ".endm",
        "push {{r1, r3-r11, lr}}",
        ".irp lanes, r4, r5, r6, r7, r8, r9, r10, r11",
        "movs \\lanes, #0",
        ".endr",
        "2:",
        "ldr lr, [r1], #4",
        "add lr, r0, lr, lsl #4",
        "gather r4, r5, 0",
        "gather r6, r7, 4",
        "gather r8, r9, 8",
        "gather r10, r11, 12",
        "cmp r1, r2",
        "bne 2b",
        // The rows' offsets of 8 come to twice their bytes, times the step.
        "pop {{r1, r3}}",
        "ldr r0, [sp, #36]",
        "subs r2, r1",
        "lsls r2, #1",
        "muls r2, r0, r2",
        "pkhbt r2, r2, r2, lsl #16",
        "push {{r4-r11}}",
        "movs r1, #8",
        // A sum times the step is below 65,536, so two lanes share a multiplication.
        "3:",
        "pop {{r4}}",
        "uxtb16 r5, r4, ror #8",
        "uxtb16 r4, r4",
        "muls r4, r0, r4",
        "muls r5, r0, r5",
        "ssub16 r4, r4, r2",
        "ssub16 r5, r5, r2",
        "pkhbt r6, r4, r5, lsl #16",
        "pkhtb r7, r5, r4, asr #16",
        "ldrd r4, r5, [r3]",
        "sadd16 r4, r4, r6",
        "sadd16 r5, r5, r7",
        "stm r3!, {{r4, r5}}",
        "subs r1, #1",
        "bne 3b",
        "pop {{r4-r11, pc}}",
        ".purgem gather",
    )
}
