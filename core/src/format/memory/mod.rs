//! Where stages take their memory from.

mod arena;
#[cfg_attr(not(feature = "alloc"), path = "no_heap.rs")]
mod heap;

pub(crate) use arena::{Arena, Budget};
pub(crate) use heap::Heap;
