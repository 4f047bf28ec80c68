//! The memory that a whole sentence takes, beside the workspace.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use super::records::Records;
use crate::format::TILE_COLUMNS;
use crate::network::kernel;

/// How many sums a vector holds.
pub(super) const LANES: usize = 16;

/// A vector of sums.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [i16; LANES]);

/// Numbers of any type, aligned for the kernels. It only grows.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffer(Vec<Lanes>);

impl Buffer {
    /// Room for `count` numbers, and for a last tile that reaches beyond them.
    #[inline(always)]
    pub fn of_length<T: Pod>(&mut self, count: usize) -> Option<&mut [T]> {
        let lanes = (count * size_of::<T>() + TILE_COLUMNS).div_ceil(size_of::<Lanes>());
        if self.0.len() < lanes {
            self.0.resize(lanes, Lanes::zeroed());
        }
        bytemuck::try_cast_slice_mut(&mut self.0).ok()
    }

    pub fn lanes(&self) -> &[Lanes] {
        &self.0
    }
}

/// It is kept from one sentence to the next, so that it need not be allocated again.
#[derive(Clone, Debug, Default)]
pub struct Room {
    /// The dot products of each word's hidden layer in the tagger.
    pub(super) totals: Vec<i32>,
    /// The same, as sums.
    pub(super) sums: Buffer,
    /// Each word's embedding, with padding before the first and after the last.
    pub(super) embeddings: Buffer,
    /// Each word's hidden layer, and then its embedding.
    pub(super) values: Buffer,
    /// What each word's vector would add to the parser's hidden layer, in each slot that reads one.
    pub(super) products: Buffer,
    pub(super) records: Records,
}

/// Copies a row onto the front of `to`. It is too short to pay for a call of `memcpy`.
#[inline(always)]
pub(super) fn copy_short(row: &[i8], to: &mut [i8]) -> Option<()> {
    let to = to.get_mut(..row.len())?;
    if row.len().is_multiple_of(TILE_COLUMNS) {
        for (to, from) in to
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(row.as_chunks::<TILE_COLUMNS>().0)
        {
            *to = *from;
            kernel::stay_rolled();
        }
    } else {
        to.copy_from_slice(row);
    }
    Some(())
}
