//! Counts instructions. Under QEMU's `-icount`, each one moves SysTick on by the same amount.

use core::sync::atomic::{AtomicU32, Ordering};

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;

const TICKS_A_LAP: u32 = 1 << 24;
const CALIBRATION_ROUNDS: u32 = 500_000;

static LAPS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    LAPS.store(LAPS.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
}

/// The traces that `cargo xtask bench` reads know this function by its name.
#[inline(never)]
fn ticks_now() -> u64 {
    loop {
        let laps = LAPS.load(Ordering::SeqCst);
        let left = SYST::get_current();
        // At 0 the lap may or may not have been counted.
        if left != 0 && laps == LAPS.load(Ordering::SeqCst) {
            return u64::from(laps) * u64::from(TICKS_A_LAP) + u64::from(TICKS_A_LAP - left);
        }
    }
}

/// Adds up the instructions of some calls.
#[derive(Default)]
pub struct Meter {
    /// The ticks that measuring itself takes.
    overhead: u64,
    /// The ticks of [`CALIBRATION_ROUNDS`] rounds of two instructions.
    calibration: u64,
    /// The ticks of all the calls.
    total: u64,
    /// The ticks of the longest.
    longest: u64,
}

impl Meter {
    /// Starts SysTick, and calibrates it on a loop of known length.
    pub fn new(mut timer: SYST) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(TICKS_A_LAP - 1);
        timer.clear_current();
        timer.enable_interrupt();
        timer.enable_counter();
        let ticks = |rounds| {
            let mut meter = Self::default();
            meter.measure(|| crate::start::spin(rounds));
            meter.total
        };
        // The first measurement is thrown away: it may wait for the timer to leave 0.
        ticks(1);
        let overhead = ticks(1);
        Self {
            overhead,
            calibration: ticks(1 + CALIBRATION_ROUNDS)
                .saturating_sub(overhead)
                .max(1),
            ..Self::default()
        }
    }

    /// Another meter on the same timer, which has counted nothing.
    pub fn fork(&self) -> Self {
        Self {
            total: 0,
            longest: 0,
            ..*self
        }
    }

    /// Does the work, and counts it.
    #[inline(always)]
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = ticks_now();
        let result = core::hint::black_box(work());
        let ticks = ticks_now().saturating_sub(start + self.overhead);
        self.total += ticks;
        self.longest = self.longest.max(ticks);
        result
    }

    /// The instructions of all the calls.
    pub fn total_instructions(&self) -> u64 {
        self.instructions(self.total)
    }

    /// The instructions of the longest call.
    pub fn longest_call(&self) -> u64 {
        self.instructions(self.longest)
    }

    fn instructions(&self, ticks: u64) -> u64 {
        ticks * u64::from(2 * CALIBRATION_ROUNDS) / self.calibration
    }
}
