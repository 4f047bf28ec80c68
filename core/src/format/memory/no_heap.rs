//! Stands in for `heap.rs` in a build without the `alloc` feature, whose parsers need none.

use core::marker::PhantomData;

#[derive(Default)]
pub(crate) struct Heap<'a>(PhantomData<&'a mut [u32]>);

impl Heap<'_> {
    pub fn release(&mut self) {}
}
