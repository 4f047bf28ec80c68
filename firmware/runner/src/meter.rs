//! Counts instructions. Under QEMU's `-icount`, each one moves the processor's clock on by the same amount.

use crate::processor::{spin, start_clock, ticks_now};

const CALIBRATION_ROUNDS: u32 = 500_000;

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
    /// Starts the clock, and calibrates it on a loop of known length. Call it once.
    pub fn start() -> Self {
        start_clock();
        let ticks = |rounds| {
            let mut meter = Self::default();
            meter.measure(|| spin(rounds));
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
