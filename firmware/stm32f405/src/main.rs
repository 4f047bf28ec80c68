//! The lamp on an STM32F405, with no framework. It has run only in emulation.

#![no_std]
#![no_main]

mod board;
mod checksum;
mod clock;
mod watchdog;

use arclet_core::Model;
use arclet_lamp::{BLOB, serve};
use cortex_m::peripheral::DWT;
use defmt::unwrap;
#[cfg(not(feature = "qemu"))]
use defmt_rtt as _;
#[cfg(feature = "qemu")]
use defmt_semihosting as _;
use embassy_futures::select::select;
use embassy_futures::{block_on, yield_now};
use stm32f4::stm32f405::Peripherals;

use crate::board::{INBOX, Stm32};
use crate::watchdog::Watchdog;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut core = unwrap!(cortex_m::Peripherals::take());
    let device = unwrap!(Peripherals::take());
    core.DCB.enable_trace();
    core.DWT.enable_cycle_counter();
    let watchdog = Watchdog::start(device.IWDG);
    if !cfg!(feature = "qemu") {
        clock::speed_up(&device.RCC, &device.FLASH);
    }
    let mut board = Stm32::new(&device.RCC, &device.GPIOB, device.USART1);

    let start = DWT::cycle_count();
    let model = unwrap!(Model::from_bytes_with(BLOB, &mut |bytes| {
        checksum::crc32(&device.RCC, &device.CRC, bytes, || watchdog.feed())
    }));
    let cycles = DWT::cycle_count().wrapping_sub(start);
    defmt::info!("opened {} in {} cycles", model.name(), cycles);

    // The lamp yields after each step, and then this has its turn.
    let keep_alive = async {
        loop {
            watchdog.feed();
            yield_now().await;
        }
    };
    block_on(select(serve(&model, &INBOX, &mut board), keep_alive));
    defmt::panic!("the model does not fit the workspace")
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    defmt::error!("panicked");
    cortex_m::asm::udf()
}
