//! Start-up: the board's memory as slices.

#![allow(unsafe_code, reason = "only the linker knows where the memory is")]

use core::cell::Cell;
use core::slice;

use critical_section::Mutex;

use crate::processor::{heap_start, stack_pointer};

unsafe extern "C" {
    static _ram_start: u8;
    static _stack_start: u8;
    static _loaded_start: u8;
    static _loaded_end: u8;
}

/// What the stack must be left, beyond the workspace and the heap.
const LEAST_STACK_BYTES: usize = 4096;
const PAINT: u32 = 0xc5c5_c5c5;

#[cfg(feature = "alloc")]
#[global_allocator]
static HEAP: embedded_alloc::LlffHeap = embedded_alloc::LlffHeap::empty();

/// The flash that the host filled.
pub fn loaded() -> &'static [u8] {
    let start = &raw const _loaded_start;
    let end = &raw const _loaded_end;
    // SAFETY: the linker script names a region that exists, and that nothing writes to.
    unsafe { slice::from_raw_parts(start, end.addr() - start.addr()) }
}

/// The RAM between the statics and the stack.
pub struct Ram {
    free: *mut u32,
}

impl Ram {
    /// All of it, the first time that it is asked for.
    pub fn take() -> Option<Self> {
        static IS_FREE: Mutex<Cell<bool>> = Mutex::new(Cell::new(true));
        let is_free = critical_section::with(|section| IS_FREE.borrow(section).take());
        is_free.then(|| Self { free: heap_start() })
    }

    /// The size of the program's statics.
    pub fn static_bytes() -> usize {
        heap_start().addr() - (&raw const _ram_start).addr()
    }

    /// Takes `bytes` bytes for good, if there is room.
    pub fn claim(&mut self, bytes: usize) -> Option<&'static mut [u8]> {
        let room = (&raw const _stack_start).addr() - self.free.addr();
        room.checked_sub(bytes)?.checked_sub(LEAST_STACK_BYTES)?;
        let start = self.free.cast::<u8>();
        self.free = self.free.wrapping_add(bytes.div_ceil(size_of::<u32>()));
        // SAFETY: these bytes lie below the stack, and `free` has passed them, so no one else has them.
        unsafe {
            start.write_bytes(0, bytes);
            Some(slice::from_raw_parts_mut(start, bytes))
        }
    }

    /// Makes a heap of `bytes` bytes, if there is room. A second call panics.
    #[cfg(feature = "alloc")]
    pub fn claim_heap(&mut self, bytes: usize) -> Option<()> {
        let memory = self.claim(bytes)?;
        // SAFETY: the memory is the heap's alone, for good.
        unsafe { HEAP.init(memory.as_mut_ptr().addr(), memory.len()) };
        Some(())
    }

    /// Marks what is unclaimed, so that the stack's deepest reach will show.
    #[inline(never)]
    pub fn paint(&mut self) {
        let mut word = self.free;
        while word.addr() < stack_pointer() {
            // SAFETY: the word is unclaimed, and below the stack.
            unsafe { word.write_volatile(PAINT) };
            word = word.wrapping_add(1);
        }
    }

    /// The most stack that has been used since [`Self::paint`].
    pub fn stack_bytes(&self) -> usize {
        let mut word = self.free;
        // SAFETY: the word is in RAM: the stack's own frames end the search before its top.
        while unsafe { word.read_volatile() } == PAINT {
            word = word.wrapping_add(1);
        }
        (&raw const _stack_start).addr() - word.addr()
    }
}
