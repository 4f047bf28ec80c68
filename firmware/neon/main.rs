//! Holds the AArch64 kernels to the portable ones. This is a Linux program with no C library, so that
//! it needs no cross-compiler.

#![no_std]
#![no_main]
#![allow(unsafe_code, reason = "start-up")]

use arclet_core::internal::kernel::{self, check};

fn exit(status: usize) -> ! {
    // SAFETY: this is Linux's `exit`, which does not return.
    unsafe { core::arch::asm!("svc 0", in("x8") 93, in("x0") status, options(noreturn)) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(2)
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    exit(usize::from(
        kernel::name() != "neon" || check::run(3000, &mut [0; 4 * check::MIN_WORDS]).is_err(),
    ))
}
