//! The memory that the biaffine and joint parsers need for a sentence: one block, sized when its
//! length is known.

use alloc::vec::Vec;

use super::arena::Arena;
use crate::format::error::{Error, Result};

pub(crate) enum Heap<'a> {
    /// From the global allocator, for as long as a sentence takes.
    Global(Vec<u32>),
    /// The caller's.
    Lent(&'a mut [u32]),
}

impl Default for Heap<'_> {
    fn default() -> Self {
        Self::Global(Vec::new())
    }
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
        if self.arena().len() < needed {
            return Err(Error::OutOfMemory { needed });
        }
        Ok(())
    }

    pub fn release(&mut self) {
        if let Self::Global(block) = self {
            *block = Vec::new();
        }
    }

    /// The whole block. It keeps its content from one call to the next.
    pub fn arena(&mut self) -> Arena<'_> {
        let words = match self {
            Self::Global(block) => block.as_mut_slice(),
            Self::Lent(block) => block,
        };
        Arena::new(bytemuck::try_cast_slice_mut(words).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_little_heap_is_an_error_and_no_abort() {
        let mut block = [0; 2];
        let mut lent = Heap::Lent(&mut block);
        assert_eq!(lent.reserve(8), Ok(()));
        assert_eq!(lent.reserve(9), Err(Error::OutOfMemory { needed: 9 }));
        let needed = usize::MAX;
        assert_eq!(
            Heap::default().reserve(needed),
            Err(Error::OutOfMemory { needed })
        );
    }
}
