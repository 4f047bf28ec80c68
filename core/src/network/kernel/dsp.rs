//! The DSP extension of the Cortex-M4, M7 and M33: two 16-bit lanes in a register.
//!
//! The loops are whole functions of assembly because they need all fourteen registers, and `asm!`
//! keeps some back.

use core::mem::MaybeUninit;

use super::portable;
pub(crate) use super::portable::{top_two, update_cells};
use crate::format::ACTIVATION_ENTRIES;

pub const NAME: &str = "dsp";
pub const MAX_COLUMNS: usize = usize::MAX;
/// [`dot_tiles`] works at 256 times the dot product, which must fit in 32 bits.
const MAX_PREPARED: usize = 512;

/// Assembly that builds whether or not the compiler was told of the extension: see `build.rs`.
macro_rules! dsp {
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

/// A stored pair of weights, read as one signed number, is `256 odd + even + 128`. Times the odd
/// input, plus `even + 128` times `256 even input - odd input`, it gives 256 times the pair's
/// product, plus a term that is the same for every row. So only the even weights need unpacking:
/// four multiply-adds take three instructions, where sign-extending both takes four.
///
/// # Safety
///
/// `input` is a [vector](super::dispatch) of whole tiles. `matrix` and `sums` start
/// at a multiple of 4, and `matrix` has a group for each four sums, of which there is at least one.
#[inline(always)]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    if input.len() > MAX_PREPARED {
        let input = input.as_ptr_range();
        let sums = sums.as_mut_ptr_range();
        // SAFETY: the caller's promises are the loop's needs.
        return unsafe {
            dot_wide(
                matrix.as_ptr(),
                sums.start,
                sums.end,
                &[input.start, input.end],
            )
        };
    }
    let mut prepared = MaybeUninit::<[u32; MAX_PREPARED / 2]>::uninit();
    let prepared = prepared.as_mut_ptr().cast::<u32>();
    // SAFETY: `prepare` fills two words for each four inputs, which is what `dot_tiles` reads.
    unsafe {
        let start = prepare(input.as_ptr(), input.len(), prepared);
        let frame = Frame {
            prepared,
            end: prepared.add(input.len() / 2),
            start,
            last: sums.as_ptr_range().end,
        };
        dot_tiles(matrix.as_ptr(), sums.as_mut_ptr(), &frame);
    }
}

#[repr(C)]
struct Frame {
    prepared: *const u32,
    end: *const u32,
    /// Where each accumulator starts, to cancel the term that all rows share.
    start: i32,
    last: *const i16,
}

/// # Safety
///
/// `input` is a vector of `count` numbers, and `prepared` has room for half as many words.
#[unsafe(naked)]
unsafe extern "C" fn prepare(input: *const i8, count: usize, prepared: *mut u32) -> i32 {
    dsp!(
        "push {{r4-r8, lr}}",
        "mov r12, #0xff00ff00",
        "mov lr, #0xff80",
        "orr lr, lr, lr, lsl #16",
        "movs r3, #0",
        "2:",
        "ldm r0!, {{r5, r7}}",
        "sxtb16 r4, r5, ror #8",
        "and r5, r12, r5, lsl #8",
        "smlad r3, r5, lr, r3",
        "ssub16 r5, r5, r4",
        "sxtb16 r6, r7, ror #8",
        "and r7, r12, r7, lsl #8",
        "smlad r3, r7, lr, r3",
        "ssub16 r7, r7, r6",
        "stm r2!, {{r4-r7}}",
        "subs r1, #8",
        "bne 2b",
        "mov r0, r3",
        "pop {{r4-r8, pc}}",
    )
}

/// # Safety
///
/// As for [`multiply`]. The frame bounds the words that [`prepare`] wrote, and the sums.
#[unsafe(naked)]
unsafe extern "C" fn dot_tiles(matrix: *const u8, sums: *mut i16, frame: &Frame) {
    dsp!(
        // Eight weights in r2 and r3, times the eight prepared inputs in r8 to r11.
        ".macro dot sum",
        "smlad \\sum, r2, r8, \\sum",
        "uxtb16 r2, r2",
        "smlad \\sum, r2, r9, \\sum",
        "smlad \\sum, r3, r10, \\sum",
        "uxtb16 r3, r3",
        "smlad \\sum, r3, r11, \\sum",
        ".endm",
        ".macro row sum, offset",
        "ldrd r2, r3, [r0, #\\offset]",
        "dot \\sum",
        ".endm",
        "push {{r4-r11, lr}}",
        "ldm r2, {{r3, r4, r5, r6}}",
        "mov lr, r4",
        "push {{r3, r5, r6}}",
        "2:",
        "ldrd r12, r4, [sp]",
        "mov r5, r4",
        "mov r6, r4",
        "mov r7, r4",
        "3:",
        "ldm r12!, {{r8-r11}}",
        "ldrd r2, r3, [r0], #64",
        "dot r4",
        "row r5, -48",
        "row r6, -32",
        "row r7, -16",
        "ldm r12!, {{r8-r11}}",
        "row r4, -56",
        "row r5, -40",
        "row r6, -24",
        "row r7, -8",
        "cmp r12, lr",
        "bne 3b",
        // Requantise two rows at a time: the multipliers, then the biases.
        "ldm r0!, {{r8-r11}}",
        "asrs r4, #8",
        "asrs r5, #8",
        "asrs r6, #8",
        "asrs r7, #8",
        "ldrd r2, r3, [r0], #16",
        "mla r4, r4, r8, r2",
        "mla r5, r5, r9, r3",
        "ldrd r2, r3, [r0, #-8]",
        "mla r6, r6, r10, r2",
        "mla r7, r7, r11, r3",
        "pkhtb r4, r5, r4, asr #16",
        "pkhtb r6, r7, r6, asr #16",
        "stm r1!, {{r4, r6}}",
        "ldr r2, [sp, #8]",
        "cmp r1, r2",
        "bne 2b",
        "add sp, #12",
        "pop {{r4-r11, pc}}",
        ".purgem dot",
        ".purgem row",
    )
}

/// For inputs of any width. It unpacks them afresh for each group, and both halves of the weights.
///
/// # Safety
///
/// As for [`multiply`], with the sums from `sums` to `last`, and the input between its two bounds.
#[unsafe(naked)]
unsafe extern "C" fn dot_wide(
    matrix: *const u8,
    sums: *mut i16,
    last: *mut i16,
    input: &[*const i8; 2],
) {
    dsp!(
        // Four weights, times the even and the odd inputs.
        ".macro dot sum, weights, even, odd",
        "eor \\weights, \\weights, #0x00800080",
        "sxtb16 lr, \\weights",
        "smlad \\sum, lr, \\even, \\sum",
        "sxtb16 lr, \\weights, ror #8",
        "smlad \\sum, lr, \\odd, \\sum",
        ".endm",
        "push {{r2-r11, lr}}",
        "2:",
        "ldr r12, [sp, #4]",
        "ldr r12, [r12]",
        ".irp sum, r4, r5, r6, r7",
        "movs \\sum, #0",
        ".endr",
        "3:",
        "ldm r12!, {{r8, r10}}",
        "sxtb16 r9, r8, ror #8",
        "sxtb16 r8, r8",
        "sxtb16 r11, r10, ror #8",
        "sxtb16 r10, r10",
        ".irp sum, r4, r5, r6, r7",
        "ldrd r2, r3, [r0], #16",
        "dot \\sum, r2, r8, r9",
        "dot \\sum, r3, r10, r11",
        ".endr",
        // The input's place tells which half of a tile this was.
        "ldr r3, [sp, #4]",
        "ldm r3, {{r2, r3}}",
        "sub r2, r12, r2",
        "lsls r2, #28",
        "ite mi",
        "submi r0, #56",
        "subpl r0, #8",
        "cmp r12, r3",
        "bne 3b",
        "ldm r0!, {{r8-r11}}",
        "ldm r0!, {{r2, r3, r12, lr}}",
        "mla r4, r4, r8, r2",
        "mla r5, r5, r9, r3",
        "mla r6, r6, r10, r12",
        "mla r7, r7, r11, lr",
        "pkhtb r4, r5, r4, asr #16",
        "pkhtb r6, r7, r6, asr #16",
        "stm r1!, {{r4, r6}}",
        "ldr r2, [sp]",
        "cmp r1, r2",
        "bne 2b",
        "pop {{r2-r11, pc}}",
        ".purgem dot",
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
