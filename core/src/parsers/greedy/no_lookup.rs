//! Stands in for `lookup.rs` in a build without the `lookups` feature, which opens no blob that has any.

use core::marker::PhantomData;

use crate::format::{Blob, Result};
use crate::words::Sentence;
use crate::words::node::Position;
use crate::words::tagger::Tagger;

#[derive(Clone)]
pub(super) struct Lookups<'a>(PhantomData<&'a [u8]>);

impl<'a> Lookups<'a> {
    pub fn load(_: &Blob<'a>) -> Result<Self> {
        Ok(Self(PhantomData))
    }

    pub fn len(&self) -> usize {
        0
    }

    pub fn give_root(&self, _found: &mut [u32]) {}

    pub fn run(
        &self,
        _index: usize,
        _: &Sentence,
        _: Option<&Tagger>,
        _found: &mut [u32],
    ) -> Result<()> {
        Ok(())
    }
}

/// What no lookups found.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a>(PhantomData<&'a [u32]>);

impl<'a> Found<'a> {
    pub(super) fn new(_values: &'a [u32], _per_node: usize) -> Self {
        Self(PhantomData)
    }

    pub(super) fn get(&self, _: Position, _lookup: u8) -> Option<u32> {
        None
    }
}
