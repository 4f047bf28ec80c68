//! The lamp on an RP2040, with Embassy. TX is GP0, RX is GP1, and the LED is a Raspberry Pi Pico's.

#![no_std]
#![no_main]

use arclet_core::Model;
use arclet_lamp::{BLOB, Board, Inbox, serve};
use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_rp::gpio::{Level, Output};
use embassy_rp::uart::{self, BufferedInterruptHandler, BufferedUart, BufferedUartTx};
use embassy_rp::{bind_interrupts, peripherals};
use embedded_io_async::{Read, Write};
use panic_halt as _;

bind_interrupts!(struct Interrupts {
    UART0_IRQ => BufferedInterruptHandler<peripherals::UART0>;
});

static INBOX: Inbox = Inbox::new();

struct Pico {
    uart: BufferedUartTx,
    led: Output<'static>,
}

impl Board for Pico {
    async fn write(&mut self, bytes: &[u8]) {
        // Sending cannot fail.
        _ = self.uart.write_all(bytes).await;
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

    let mut sending = [0; 256];
    let mut receiving = [0; 256];
    let uart = BufferedUart::new(
        chip.UART0,
        chip.PIN_0,
        chip.PIN_1,
        Interrupts,
        &mut sending,
        &mut receiving,
        uart::Config::default(),
    );
    let (uart, mut receiver) = uart.split();
    let led = Output::new(chip.PIN_25, Level::Low);
    let mut board = Pico { uart, led };

    let listen = INBOX.fill(async |bytes| receiver.read(bytes).await);
    select(listen, serve(&model, &INBOX, &mut board)).await;
}
