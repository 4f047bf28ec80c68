//! The lamp on an ESP32-C3, with `esp-hal`. TX is GPIO21 and RX is GPIO20, which Espressif's kits lead to
//! their USB port, and the lamp is GPIO4. It has been built, and never run.

#![no_std]
#![no_main]

use arclet_core::Model;
use arclet_lamp::{BLOB, Board, Inbox, serve};
use embassy_futures::block_on;
use embassy_futures::select::select;
use esp_hal::Async;
use esp_hal::clock::CpuClock;
use esp_hal::gpio::{Level, Output, OutputConfig};
use esp_hal::uart::{self, Uart, UartTx};
use panic_halt as _;

esp_bootloader_esp_idf::esp_app_desc!();

static INBOX: Inbox = Inbox::new();

struct Kit {
    uart: UartTx<'static, Async>,
    lamp: Output<'static>,
}

impl Board for Kit {
    async fn write(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty()
            && let Ok(count) = self.uart.write_async(bytes).await
        {
            bytes = &bytes[count..];
        }
    }

    fn set_lamp(&mut self, percent: u8) {
        self.lamp.set_level(Level::from(percent > 0));
    }
}

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));
    let mut model = Model::from_bytes(BLOB).unwrap();
    // The flash is a serial chip behind a cache of 16 KiB, which a word's weights do not fit.
    let mut weights = [0; 48 << 10];
    model.copy_weights_to(&mut weights);

    let uart = Uart::new(chip.UART0, uart::Config::default()).unwrap();
    let uart = uart.with_tx(chip.GPIO21).with_rx(chip.GPIO20);
    let (mut receiver, uart) = uart.into_async().split();
    let lamp = Output::new(chip.GPIO4, Level::Low, OutputConfig::default());
    let mut board = Kit { uart, lamp };

    // The UART holds 128 bytes, which is far more than come during one step.
    let listen = INBOX.fill(async |bytes| {
        let outcome = receiver.read_async(bytes).await;
        if outcome.is_err() {
            // The driver does not say which of the waiting bytes the loss follows, so they go too.
            while receiver.read_buffered(bytes) != Ok(0) {}
        }
        outcome
    });
    block_on(select(listen, serve(&model, &INBOX, &mut board)));
    panic!("the model does not fit the workspace")
}
