//! The memory that the biaffine and joint parsers need for a sentence: one block, sized when its
//! length is known.

use alloc::vec::Vec;

use crate::{Error, Result};

pub(crate) enum Heap<'a> {
    /// From the global allocator, for as long as a sentence takes.
    Global(Vec<u32>),
    /// The caller's.
    Lent(&'a mut [u32]),
}

impl Heap<'_> {
    /// Makes room for a new sentence.
    pub fn reserve(&mut self, needed: usize) -> Result<()> {
        self.release();
        let words = needed.div_ceil(size_of::<u32>());
        if let Self::Global(block) = self
            && block.try_reserve_exact(words).is_ok()
        {
            // The test of the capacity shows the compiler that `push` cannot need to grow.
            while block.len() < words && block.len() != block.capacity() {
                block.push(0);
            }
        }
        self.bytes()
            .get(..needed)
            .map(drop)
            .ok_or(Error::OutOfMemory { needed })
    }

    pub fn release(&mut self) {
        if let Self::Global(block) = self {
            *block = Vec::new();
        }
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        let words = match self {
            Self::Global(block) => block.as_mut_slice(),
            Self::Lent(block) => block,
        };
        bytemuck::try_cast_slice_mut(words).unwrap_or_default()
    }
}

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

/// Copies `parts`, one after another, onto the front of `to`.
pub(crate) fn concatenate<T: Copy>(parts: &[&[T]], mut to: &mut [T]) -> Option<()> {
    parts
        .iter()
        .try_for_each(|part| crate::layer::copy(part, to.split_off_mut(..part.len())?))
}
