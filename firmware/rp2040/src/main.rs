//! The lamp on an RP2040, with Embassy. TX is GP0, RX is GP1, and the LED is a Raspberry Pi Pico's.
//! It has run only in emulation.

#![no_std]
#![no_main]

use arclet_core::Model;
use arclet_lamp::{BLOB, Board, Inbox, serve};
use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_futures::yield_now;
use embassy_rp::gpio::{Level, Output};
use embassy_rp::uart::{self, Blocking, Uart, UartTx};
use embedded_hal_nb::nb;
use embedded_hal_nb::serial::Read;
use panic_halt as _;

static INBOX: Inbox = Inbox::new();

struct Pico {
    uart: UartTx<'static, Blocking>,
    led: Output<'static>,
}

impl Board for Pico {
    async fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while self.uart.busy() {
                yield_now().await;
            }
            // Sending cannot fail.
            _ = self.uart.blocking_write(&[byte]);
        }
    }

    fn set_lamp(&mut self, percent: u8) {
        self.led.set_level(Level::from(percent > 0));
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let chip = embassy_rp::init(Default::default());
    let mut model = Model::from_bytes(BLOB).unwrap();
    // The flash is a serial chip behind a cache of 16 KiB, which a word's weights do not fit.
    let mut weights = [0; 48 << 10];
    model.copy_weights_to(&mut weights);

    let uart = Uart::new_blocking(chip.UART0, chip.PIN_0, chip.PIN_1, uart::Config::default());
    let (uart, mut receiver) = uart.split();
    let led = Output::new(chip.PIN_25, Level::Low);
    let mut board = Pico { uart, led };

    // The UART holds 32 bytes, which is more than come during one step. It is read directly, because
    // Embassy's buffered driver tells of a lost byte only after later ones.
    let listen = async {
        loop {
            match receiver.read() {
                Ok(byte) => INBOX.push(byte),
                Err(nb::Error::Other(_)) => INBOX.note_loss(),
                Err(nb::Error::WouldBlock) => yield_now().await,
            }
        }
    };
    select(listen, serve(&model, &INBOX, &mut board)).await;
}
