//! Turns the segmenter's features, one after another, into rows of its table.

use crate::network::Picked;
use crate::text::character::{SEED, bucket, mix};

/// A feature's row comes from the hash of its number and its parts. There is a method for each usual
/// number of parts, because a call with them in registers takes the least flash.
pub(super) struct Picker<'r> {
    /// A bit for each feature that the model has.
    mask: u32,
    buckets: u16,
    /// That of the next feature.
    pub number: u32,
    rows: &'r mut Picked,
}

impl<'r> Picker<'r> {
    pub fn new(mask: u32, buckets: u16, rows: &'r mut Picked) -> Self {
        Self {
            mask,
            buckets,
            number: 0,
            rows,
        }
    }

    /// Whether the model has the next feature. If not, that is passed over.
    #[inline(always)]
    pub fn wants_next(&mut self) -> bool {
        // With the test's result added as a number, Rust 1.95 loses the addition when it optimises.
        if self.mask >> self.number & 1 != 0 {
            return true;
        }
        self.number += 1;
        false
    }

    #[inline(never)]
    pub fn two(&mut self, first: u32, second: u32) {
        self.take(|hash| mix(mix(hash, first), second));
    }

    #[inline(never)]
    pub fn three(&mut self, first: u32, second: u32, third: u32) {
        self.take(|hash| mix(mix(mix(hash, first), second), third));
    }

    #[inline(never)]
    pub fn many(&mut self, parts: &[u32]) {
        self.take(|hash| parts.iter().fold(hash, |hash, &part| mix(hash, part)));
    }

    /// A feature that is wanted, and has a row for each bit that is set.
    #[inline(always)]
    pub fn each_bit(&mut self, mut bits: u32) {
        while bits != 0 {
            self.pick(mix(mix(SEED, self.number), bits.trailing_zeros()));
            bits &= bits - 1;
        }
        self.number += 1;
    }

    #[inline(always)]
    fn take(&mut self, extend: impl FnOnce(u32) -> u32) {
        let number = self.number;
        self.number += 1;
        if self.mask >> number & 1 != 0 {
            self.pick(extend(mix(SEED, number)));
        }
    }

    #[inline(never)]
    fn pick(&mut self, hash: u32) {
        // A chunk with some twenty different marks has more rows than there are places. The last ones
        // are left out, in training too.
        _ = self.rows.push(bucket(hash, self.buckets));
    }
}
