//! Rows and copies that give `None` where indexing would panic.

use core::cell::Cell;
use core::sync::atomic::{Ordering, compiler_fence};

use bytemuck::Pod;

/// Row `number` of a matrix that is `width` wide.
#[inline(always)]
pub(crate) fn row<T>(matrix: &[T], number: usize, width: usize) -> Option<&[T]> {
    matrix.get(number * width..)?.get(..width)
}

/// The same, to be written.
#[inline(always)]
pub(crate) fn row_mut<T>(matrix: &mut [T], number: usize, width: usize) -> Option<&mut [T]> {
    matrix.get_mut(number * width..)?.get_mut(..width)
}

/// Copies `from` onto the front of `to`.
#[inline(always)]
pub(crate) fn copy<T: Copy>(from: &[T], to: &mut [T]) -> Option<()> {
    to.get_mut(..from.len())?.copy_from_slice(from);
    Some(())
}

/// Copies `parts`, one after another, onto the front of `to`.
pub(crate) fn concatenate<T: Copy>(parts: &[&[T]], mut to: &mut [T]) -> Option<()> {
    for part in parts {
        copy(part, to.split_off_mut(..part.len())?)?;
    }
    Some(())
}

/// Eight aligned bytes. They are a load and a store, where `memcpy` is a long call on a
/// microcontroller.
type Block = [u32; 2];

/// As [`copy`], for slices of whole [`Block`]s.
#[inline(always)]
pub(crate) fn copy_aligned<From: Pod, To: Pod>(from: &[From], to: &mut [To]) -> Option<()> {
    let from: &[Block] = bytemuck::try_cast_slice(from).ok()?;
    let to: &mut [Block] = bytemuck::try_cast_slice_mut(to).ok()?;
    copy_blocks(from, to.get_mut(..from.len())?);
    Some(())
}

#[inline(always)]
fn copy_blocks(from: &[Block], to: &mut [Block]) {
    for (place, block) in to.iter_mut().zip(from) {
        *place = *block;
        stay_a_loop();
    }
}

/// Keeps the compiler from turning a loop into a call of `memcpy`, `memmove` or `memset`, unless it
/// is for a desktop, where those are the fastest. It makes no instruction.
#[inline(always)]
fn stay_a_loop() {
    if cfg!(target_pointer_width = "32") {
        compiler_fence(Ordering::SeqCst);
    }
}

/// Sets whole [`Block`]s to zero.
#[inline(never)]
pub(crate) fn clear(bytes: &mut [u8]) -> Option<()> {
    for block in bytemuck::try_cast_slice_mut::<_, Block>(bytes).ok()? {
        *block = [0; 2];
        stay_a_loop();
    }
    Some(())
}

/// Drops the first `by` values, which are whole [`Block`]s, and moves the rest down.
#[inline(always)]
pub(crate) fn slide<T: Pod>(window: &mut [T], by: usize) -> Option<()> {
    let blocks: &mut [Block] = bytemuck::try_cast_slice_mut(window).ok()?;
    let blocks = Cell::from_mut(blocks).as_slice_of_cells();
    let kept = blocks.get(by * size_of::<T>() / size_of::<Block>()..)?;
    for (to, from) in blocks.iter().zip(kept) {
        to.set(from.get());
        stay_a_loop();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_aligned_copy_takes_odd_and_even_numbers_of_blocks() {
        for length in [0, 2, 4, 6] {
            let mut to = [0u32; 8];
            copy_aligned(&[7u32; 6][..length], &mut to).unwrap();
            assert!(to[..length].iter().all(|&word| word == 7));
            assert!(to[length..].iter().all(|&word| word == 0));
        }
        assert_eq!(copy_aligned(&[7u32; 4], &mut [0u32; 2]), None);
    }

    #[test]
    fn sliding_leaves_the_last_values_where_they_were() {
        let mut window = [1u32, 2, 3, 4, 5, 6];
        slide(&mut window, 2).unwrap();
        assert_eq!(window, [3, 4, 5, 6, 5, 6]);
    }
}
