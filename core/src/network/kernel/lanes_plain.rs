//! The innermost loop of `lanes.rs`, in plain Rust.

use super::{EVENS, Prepared};
use crate::network::kernel::portable::TILE_BYTES;

/// Each column takes three bytes of stack.
pub const MAX_COLUMNS: usize = 384;
/// The odd weights are left where they are, a byte up. With their inputs a byte up too, the sum starts
/// the high word of the product, which RISC-V and Xtensa get in one instruction.
pub(super) const ODD_SHIFT: u32 = 8;

/// One group of four rows. Returns its trailer.
///
/// # Safety
///
/// `prepared..end` holds the inputs of one or more whole tiles. `tiles` starts at a
/// multiple of 4, and has as many tiles.
#[inline(always)]
pub(super) unsafe fn dot_tiles(
    tiles: *const u8,
    mut prepared: *const Prepared,
    end: *const Prepared,
    dots: &mut [u32; 4],
) -> *const [[i32; 4]; 2] {
    /// From a word of weights to the one below it.
    const ROW: usize = 4;
    let mut next = tiles.cast::<u32>();
    let [mut a, mut b, mut c, mut d] = [0; 4];
    // The rows are spelt out, because firmware is optimised for size and its loops stay loops. With the
    // columns spelt out too, the compiler would run out of registers.
    loop {
        let tile_end = prepared.wrapping_add(ROW);
        loop {
            // SAFETY: until `end`, there is a prepared word, and a word of weights for it in each row.
            unsafe {
                let input = *prepared;
                a += dot(*next, input);
                b += dot(*next.add(ROW), input);
                c += dot(*next.add(2 * ROW), input);
                d += dot(*next.add(3 * ROW), input);
            }
            next = next.wrapping_add(1);
            prepared = prepared.wrapping_add(1);
            if prepared == tile_end {
                break;
            }
        }
        next = next.wrapping_add(TILE_BYTES / 4 - ROW);
        if prepared == end {
            *dots = [a, b, c, d];
            return next.cast();
        }
    }
}

#[inline(always)]
fn dot(stored: u32, input: Prepared) -> u32 {
    let weights = stored ^ input.flips;
    let evens = (weights & EVENS).wrapping_mul(input.evens) >> 16;
    let odds = (u64::from(weights & !EVENS) * u64::from(input.odds)) >> 32;
    evens + (odds as u32 & 0xffff)
}
