//! What the programs for the emulated boards share.

#![no_std]

pub mod meter;
#[cfg_attr(target_arch = "arm", path = "processor/cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "processor/risc_v.rs")]
mod processor;
pub mod start;

use arclet_protocol::{REPORTS, Report};
use defmt_semihosting as _;
use postcard::ser_flavors::Flavor;
use semihosting::fs::File;
use semihosting::io::Write;

pub use self::processor::entry;

/// The file that the host reads the results from.
pub struct Host {
    file: File,
    waiting: heapless::Vec<u8, 64>,
}

impl Host {
    /// Creates the file.
    pub fn connect() -> Self {
        Self {
            file: defmt::unwrap!(File::create(REPORTS).ok()),
            waiting: heapless::Vec::new(),
        }
    }

    /// Writes a report.
    #[inline(never)]
    pub fn send(&mut self, report: &Report) {
        defmt::unwrap!(postcard::serialize_with_flavor(report, self).ok());
    }

    fn flush(&mut self) -> postcard::Result<()> {
        let outcome = self.file.write_all(&self.waiting);
        self.waiting.clear();
        outcome.map_err(|_| postcard::Error::SerializeBufferFull)
    }
}

impl Flavor for &mut Host {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        _ = self.waiting.push(byte);
        if self.waiting.is_full() {
            self.flush()
        } else {
            Ok(())
        }
    }

    fn finalize(self) -> postcard::Result<()> {
        self.flush()
    }
}

/// Ends the emulator, with a status that says whether the program succeeded.
pub fn exit(outcome: Result<(), impl defmt::Format>) -> ! {
    if let Err(cause) = &outcome {
        defmt::error!("{}", cause);
    }
    semihosting::process::exit(outcome.is_err().into())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(Err("the firmware panicked"))
}
