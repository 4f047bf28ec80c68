//! Start-up on a Cortex-M, whose clock is SysTick.

#![allow(unsafe_code, reason = "start-up")]

use core::sync::atomic::{AtomicU32, Ordering};

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{ExceptionFrame, exception};
pub use cortex_m_rt::{entry, heap_start};

const TICKS_A_LAP: u32 = 1 << 24;

static LAPS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    LAPS.store(LAPS.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
}

pub fn start_clock() {
    let mut timer = defmt::unwrap!(cortex_m::Peripherals::take()).SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TICKS_A_LAP - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

/// The traces that `cargo xtask bench` reads know this function by its name.
#[inline(never)]
pub fn ticks_now() -> u64 {
    loop {
        let laps = LAPS.load(Ordering::SeqCst);
        let left = SYST::get_current();
        // At 0 the lap may or may not have been counted.
        if left != 0 && laps == LAPS.load(Ordering::SeqCst) {
            return u64::from(laps) * u64::from(TICKS_A_LAP) + u64::from(TICKS_A_LAP - left);
        }
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    cortex_m::register::msp::read() as usize
}

/// Runs two instructions, `rounds` times.
pub fn spin(rounds: u32) {
    // SAFETY: this only counts a register down.
    unsafe {
        core::arch::asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) rounds => _, options(nomem, nostack))
    };
}

/// Ends the emulator with a failure, so that a crash fails a test at once.
///
/// # Safety
///
/// Only the processor may call this. A hard fault can break into a critical section, so the handler
/// must never return to the code that it interrupted.
#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    crate::exit(Err(("a hard fault at", frame.pc())))
}
