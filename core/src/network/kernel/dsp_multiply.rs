//! A matrix times a vector, with the DSP extension.

pub const MAX_COLUMNS: usize = usize::MAX;
/// [`dot_tiles`] works at 256 times the dot product, which must fit in 32 bits.
const MAX_PREPARED: usize = 512;

/// A stored pair of weights, read as one signed number, is `256 odd + even + 128`. Times the odd
/// input, plus `even + 128` times `256 even input - odd input`, it gives 256 times the pair's
/// product, plus a term that is the same for every row. So only the even weights need unpacking:
/// four multiply-adds take three instructions, where sign-extending both takes four.
///
/// # Safety
///
/// `input` is a [vector](crate::network::kernel::dispatch) of whole tiles. `matrix` and `sums` start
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
    let sums = sums.as_mut_ptr_range();
    // SAFETY: the caller's promises are the loop's needs, and the input is short enough.
    unsafe {
        dot_tiles(
            matrix.as_ptr(),
            sums.start,
            input.as_ptr(),
            input.len(),
            sums.end,
        )
    }
}

/// It prepares the inputs on the stack, in two bytes for each.
///
/// # Safety
///
/// As for [`multiply`], with the sums from `sums` to `last`, and `count` inputs, up to [`MAX_PREPARED`].
#[unsafe(naked)]
unsafe extern "C" fn dot_tiles(
    matrix: *const u8,
    sums: *mut i16,
    input: *const i8,
    count: usize,
    last: *mut i16,
) {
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
        // The prepared inputs go from r12 to lr. r4 gathers what cancels the term that all rows share.
        "mov lr, sp",
        "sub r12, lr, r3, lsl #1",
        "mov sp, r12",
        "mov r3, r12",
        "mov r9, #0xff00ff00",
        "orr r10, r9, #0x00800080",
        "movs r4, #0",
        "3:",
        "ldm r2!, {{r6, r8}}",
        "sxtb16 r5, r6, ror #8",
        "and r6, r9, r6, lsl #8",
        "smlad r4, r6, r10, r4",
        "ssub16 r6, r6, r5",
        "sxtb16 r7, r8, ror #8",
        "and r8, r9, r8, lsl #8",
        "smlad r4, r8, r10, r4",
        "ssub16 r8, r8, r7",
        "stm r3!, {{r5-r8}}",
        "cmp r3, lr",
        "bne 3b",
        // The four rows' sums start there. One load of all these starts each later group.
        "ldr r2, [lr, #36]",
        "mov r5, r4",
        "mov r6, r4",
        "mov r7, r4",
        "push {{r2, r4-r7, r12, lr}}",
        "2:",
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
        "bne 2b",
        // The four multipliers, then the four biases.
        "ldm r0!, {{r2, r3, r8-r12, lr}}",
        "asrs r4, #8",
        "asrs r5, #8",
        "asrs r6, #8",
        "asrs r7, #8",
        "mla r4, r4, r2, r10",
        "mla r5, r5, r3, r11",
        "mla r6, r6, r8, r12",
        "mla r7, r7, r9, lr",
        "pkhtb r4, r5, r4, asr #16",
        "pkhtb r6, r7, r6, asr #16",
        "stm r1!, {{r4, r6}}",
        "ldm sp, {{r2, r4-r7, r12, lr}}",
        "cmp r1, r2",
        "bne 2b",
        "mov sp, lr",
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
