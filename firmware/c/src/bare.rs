//! What Rust must be given to link without an operating system, and never uses.

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// Every parser is lent its heap.
#[cfg(feature = "alloc")]
#[global_allocator]
static ALLOCATOR: NoHeap = NoHeap;

#[cfg(feature = "alloc")]
struct NoHeap;

// SAFETY: it never hands out memory.
#[cfg(feature = "alloc")]
unsafe impl core::alloc::GlobalAlloc for NoHeap {
    /// # Safety
    ///
    /// It asks nothing of its caller, and always fails.
    unsafe fn alloc(&self, _: core::alloc::Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    /// # Safety
    ///
    /// It asks nothing of its caller, and does nothing.
    unsafe fn dealloc(&self, _: *mut u8, _: core::alloc::Layout) {}
}
