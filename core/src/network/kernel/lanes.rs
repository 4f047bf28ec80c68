//! Cortex-M processors with no vector instructions: the M0, M3 and M23. The M0 faults on an unaligned
//! load, so bytes are read a word at a time, and summed two 16-bit lanes to a register.

use core::arch::naked_asm;
use core::mem::MaybeUninit;

use super::portable;
pub(crate) use super::portable::{add_packed_rows, top_two, update_cells};
use crate::format::{ACTIVATION_ENTRIES, TABLE_STEP};

pub const NAME: &str = "lanes";
/// Each column takes four bytes of stack.
pub const MAX_COLUMNS: usize = 192;

#[inline(always)]
pub fn is_available() -> bool {
    true
}

/// Sums whole words, and the odd bytes apart. The even bytes' sums are the difference.
///
/// # Safety
///
/// `sums` and each row of `table` are [vectors](super::dispatch), and `rows` names 1 to 256 rows that
/// lie inside the table.
#[inline(always)]
pub unsafe fn add_rows(table: &[u8], rows: &[u32], sums: &mut [i16]) {
    let width = sums.len();
    let offset = 128 * rows.len() as u32;
    let mut column = table.as_ptr();
    for sums in sums.as_chunks_mut::<TABLE_STEP>().0 {
        let mut words = [0u32; 2];
        let mut odds = [0u32; 2];
        for &row in rows {
            // SAFETY: each row has `width` bytes and is aligned, and this block is eight of them.
            let block = unsafe { column.add(row as usize * width).cast::<[u32; 2]>().read() };
            for ((total, odd), word) in words.iter_mut().zip(&mut odds).zip(block) {
                *total = total.wrapping_add(word);
                *odd = odd.wrapping_add(word >> 8 & 0x00ff_00ff);
            }
        }
        for ((sums, total), odd) in sums.as_chunks_mut::<4>().0.iter_mut().zip(words).zip(odds) {
            let even = total.wrapping_sub(odd << 8);
            for (sum, lane) in sums.iter_mut().zip([even, odd, even >> 16, odd >> 16]) {
                *sum = sum.wrapping_add(lane.wrapping_sub(offset) as i16);
            }
        }
        column = column.wrapping_add(TABLE_STEP);
    }
}

/// In blocks, which the compiler unrolls.
///
/// # Safety
///
/// The slices are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn add(other: &[i16], sums: &mut [i16]) {
    let blocks = sums.as_chunks_mut::<TABLE_STEP>().0;
    for (sums, other) in blocks.iter_mut().zip(other.as_chunks::<TABLE_STEP>().0) {
        portable::add(other, sums);
    }
}

/// In blocks, which the compiler unrolls.
///
/// # Safety
///
/// `sums` and `output` are [vectors](super::dispatch) of one length.
#[inline(always)]
pub unsafe fn activate(table: &[i8; ACTIVATION_ENTRIES], sums: &[i16], output: &mut [i8]) {
    let blocks = output.as_chunks_mut::<TABLE_STEP>().0;
    for (output, sums) in blocks.iter_mut().zip(sums.as_chunks::<TABLE_STEP>().0) {
        portable::activate(table, sums, output);
    }
}

/// Reads a pair of weights as one number, as `dsp.rs` explains: here one instruction then unpacks
/// each weight, signed or not.
///
/// # Safety
///
/// `input` is a [vector](super::dispatch) of whole tiles, up to [`MAX_COLUMNS`]. `matrix` and `sums` start
/// at a multiple of 4, and `matrix` has a group for each four sums, of which there is at least one.
#[inline(always)]
pub unsafe fn multiply(matrix: &[u8], input: &[i8], sums: &mut [i16]) {
    let mut prepared = [MaybeUninit::<[i32; 2]>::uninit(); MAX_COLUMNS / 2];
    let mut evens = 0;
    for (prepared, &[even, odd]) in prepared.iter_mut().zip(input.as_chunks().0) {
        let even = i32::from(even);
        let odd = i32::from(odd);
        prepared.write([odd, 256 * even - odd]);
        evens += even;
    }
    let first = prepared.as_ptr().cast::<i32>();
    let start = evens * -(128 * 256);
    let mut group = matrix.as_ptr();
    let mut dots = [0; 4];
    for sums in sums.as_chunks_mut::<4>().0 {
        // SAFETY: a word is prepared for each column, and the matrix has a tile for each 16 columns
        // and then an aligned trailer, for each 4 sums.
        let [multipliers, biases] = unsafe {
            let trailer = dot_tiles(group, first, first.add(input.len()), &mut dots);
            group = trailer.add(1).cast();
            &*trailer
        };
        for (((sum, dot), multiplier), bias) in
            sums.iter_mut().zip(dots).zip(multipliers).zip(biases)
        {
            let dot = dot.wrapping_add(start) >> 8;
            *sum = (dot.wrapping_mul(*multiplier).wrapping_add(*bias) >> 16) as i16;
        }
    }
}

/// One group of four rows. Returns its trailer.
///
/// # Safety
///
/// `prepared..end` holds a word for each column, of one or more whole tiles. `tiles` starts at a
/// multiple of 4, and has as many tiles.
#[unsafe(naked)]
unsafe extern "C" fn dot_tiles(
    tiles: *const u8,
    prepared: *const i32,
    end: *const i32,
    dots: &mut [i32; 4],
) -> *const [[i32; 4]; 2] {
    naked_asm!(
        // Four weights, times the four prepared inputs in r4 to r7.
        ".macro dot sum, offset",
        "ldr r2, [r0, #\\offset]",
        "sxth r3, r2",
        "muls r3, r4, r3",
        "add \\sum, r3",
        "uxtb r3, r2",
        "muls r3, r5, r3",
        "add \\sum, r3",
        "asrs r2, r2, #16",
        "uxtb r3, r2",
        "muls r3, r7, r3",
        "add \\sum, r3",
        "muls r2, r6, r2",
        "add \\sum, r2",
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
        "2:",
        ".irp column, 0, 4, 8, 12",
        "ldm r1!, {{r4-r7}}",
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
