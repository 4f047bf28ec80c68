//! Room in RAM for the weights that are read most.

use bytemuck::Pod;

use super::slices::copy;
use crate::format::ALIGNMENT;

/// What is left of the caller's buffer.
pub(crate) struct Ram<'a> {
    free: &'a mut [u8],
    /// The bytes of all that has been offered, whether or not it fitted.
    pub wanted: usize,
}

impl<'a> Ram<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        let padding = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Self {
            free: buffer.get_mut(padding..).unwrap_or_default(),
            wanted: 0,
        }
    }

    /// Makes `weights` a copy of what they were, if there is room.
    pub fn take<T: Pod>(&mut self, weights: &mut &'a [T]) -> Option<()> {
        let original: &[u8] = bytemuck::try_cast_slice(weights).ok()?;
        let bytes = original.len().next_multiple_of(ALIGNMENT);
        self.wanted += bytes;
        let place = self.free.split_off_mut(..bytes)?;
        copy(original, place)?;
        *weights = bytemuck::try_cast_slice(place.get(..original.len())?).ok()?;
        Some(())
    }
}
