//! Holds this processor's kernels to the portable ones, and counts the instructions of a dense layer.

#![no_std]
#![no_main]

use core::hint::black_box;

use arclet_core::internal::kernel::{self, check};
use arclet_protocol::{Report, Usage};
use arclet_runner::meter::Meter;
use arclet_runner::{Host, exit};
use defmt::unwrap;

const INPUTS: usize = 128;
const OUTPUTS: usize = 52;
/// The micro:bit has no room for the widest matrices.
const WORDS: usize = if cfg!(feature = "microbit") { 2 } else { 4 } * check::MIN_WORDS;

#[repr(C, align(4))]
struct Aligned<T>(T);

/// Runs once, and ends the emulator.
#[arclet_runner::entry]
fn main() -> ! {
    defmt::info!("kernels: {}", kernel::name());
    let mut meter = Meter::start();
    static MATRIX: Aligned<[u8; OUTPUTS * (INPUTS + 8)]> = Aligned([1; _]);
    let input = Aligned([1; INPUTS]);
    let mut sums = Aligned([0; OUTPUTS]);
    // The compiler is not to know the sizes, as it does not with a real model.
    let matrix = black_box(&MATRIX.0[..]);
    let input = black_box(&input.0[..]);
    let sums = black_box(&mut sums.0[..]);
    unwrap!(meter.measure(|| kernel::multiply(matrix, input, sums)));
    Host::connect().send(&Report::Done(Usage {
        instructions: meter.total_instructions(),
        ..Usage::default()
    }));
    exit(
        check::run(600, &mut [0; WORDS]).map_err(|name| (name, "differs from the portable kernel")),
    )
}
