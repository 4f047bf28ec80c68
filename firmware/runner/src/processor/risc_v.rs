//! Start-up on RISC-V, whose clock is its count of instructions.

#![allow(unsafe_code, reason = "start-up")]

use core::arch::asm;

use riscv::register::{mcause, mepc, minstret};
pub use riscv_rt::entry;

/// The counter runs from reset.
pub fn start_clock() {}

/// The traces that `cargo xtask bench` reads know this function by its name.
#[inline(never)]
pub fn ticks_now() -> u64 {
    minstret::read64()
}

pub fn heap_start() -> *mut u32 {
    riscv_rt::heap_start().cast()
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let address;
    // SAFETY: this only reads a register.
    unsafe { asm!("mv {}, sp", out(reg) address, options(nomem, nostack)) };
    address
}

/// Runs two instructions, `rounds` times.
pub fn spin(rounds: u32) {
    // SAFETY: this only counts a register down.
    unsafe {
        asm!("2:", "addi {0}, {0}, -1", "bnez {0}, 2b", inout(reg) rounds => _, options(nomem, nostack))
    };
}

/// Ends the emulator with a failure, so that a crash fails a test at once.
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    crate::exit(Err((
        "exception",
        mcause::read().bits(),
        "at",
        mepc::read(),
    )))
}
