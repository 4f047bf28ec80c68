//! The lamp on an nRF52840, with Embassy. It takes new models over its UART. The pins are those of
//! Nordic's development kit. It has run only in emulation.

#![no_std]
#![no_main]

mod download;
mod slot;

use core::cell::RefCell;

use arclet_core::{Model, Parser, Workspace};
use arclet_lamp::{BLOB, Board, Inbox, WORKSPACE_BYTES, answer, say};
use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_nrf::config::{Config, HfclkSource};
use embassy_nrf::gpio::{Level, Output, OutputDrive};
use embassy_nrf::nvmc::Nvmc;
use embassy_nrf::uarte::{self, Uarte, UarteTx};
use embassy_nrf::{bind_interrupts, peripherals};
use panic_halt as _;

use crate::slot::Slot;

bind_interrupts!(struct Interrupts {
    UARTE0 => uarte::InterruptHandler<peripherals::UARTE0>;
});

static INBOX: Inbox = Inbox::new();

struct Kit {
    uart: UarteTx<'static>,
    /// It shines when the pin is low.
    led: Output<'static>,
}

impl Board for Kit {
    async fn write(&mut self, bytes: &[u8]) {
        // Sending cannot fail.
        _ = self.uart.write(bytes).await;
    }

    fn set_lamp(&mut self, percent: u8) {
        self.led.set_level(Level::from(percent == 0));
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let mut config = Config::default();
    // The internal oscillator is not exact enough for a UART.
    config.hfclk_source = HfclkSource::ExternalXtal;
    let chip = embassy_nrf::init(config);
    // Erasing a page stops the processor for 85 ms, so RTS must be able to hold the sender back.
    let uart = Uarte::new_with_rtscts(
        chip.UARTE0,
        chip.P0_08, // RX
        chip.P0_06, // TX
        chip.P0_07, // CTS
        chip.P0_05, // RTS
        Interrupts,
        uarte::Config::default(),
    );
    let (uart, mut receiver) = uart.split();
    let led = Output::new(chip.P0_13, Level::High, OutputDrive::Standard);
    let mut board = Kit { uart, led };
    let flash = RefCell::new(Nvmc::new(chip.NVMC));
    let mut slots = Slot::both(&flash);

    // The driver returns only when its buffer is full, so that is a single byte.
    let listen = INBOX.fill(async |bytes| {
        let outcome = receiver.read(&mut bytes[..1]).await;
        if outcome.is_err() {
            // Otherwise the end of this transfer could pass for the next one's.
            receiver.stop_rx().await;
        }
        outcome.map(|()| 1)
    });
    let serve = async {
        loop {
            serve_until_update(&mut slots, &mut board).await;
        }
    };
    select(listen, serve).await;
}

/// Answers lines with the newest model, until one of them starts an update.
async fn serve_until_update(slots: &mut [Slot<'_>; 2], board: &mut Kit) {
    let (stored, update) = arclet_update::open(slots);
    let model = stored
        .filter(download::suits)
        .unwrap_or_else(|| Model::from_bytes(BLOB).unwrap());
    let mut workspace = Workspace::<WORKSPACE_BYTES>::new();
    let mut parser = Parser::new(&model, &mut workspace).unwrap();
    say(board, format_args!("ready\r\n")).await;

    let bytes = loop {
        let line = INBOX.line().await;
        match line.as_deref().ok().and_then(download::announced) {
            Some(bytes) => break bytes,
            None => answer(&mut parser, line, board).await,
        }
    };
    match download::receive(&INBOX, bytes, update).await {
        Ok(()) => say(board, format_args!("updated")).await,
        Err(error) => say(board, format_args!("error: {error}")).await,
    }
}
