//! Holds this processor's kernels to the portable ones, and counts the instructions of a dense layer.

#![no_std]
#![no_main]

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

#[cortex_m_rt::entry]
fn main() -> ! {
    defmt::info!("kernels: {}", kernel::name());
    let mut meter = Meter::new(unwrap!(cortex_m::Peripherals::take()).SYST);
    static MATRIX: Aligned<[u8; OUTPUTS * (INPUTS + 8)]> = Aligned([1; _]);
    let (input, mut sums) = (Aligned([1; INPUTS]), Aligned([0; OUTPUTS]));
    let (matrix, input, sums) =
        core::hint::black_box((&MATRIX.0[..], &input.0[..], &mut sums.0[..]));
    unwrap!(meter.measure(|| kernel::multiply(matrix, input, sums)));
    Host::connect().send(&Report::Done(Usage {
        instructions: meter.instructions().0,
        ..Usage::default()
    }));
    exit(
        check::run(600, &mut [0; WORDS]).map_err(|name| (name, "differs from the portable kernel")),
    )
}
