//! The STM32F405's first UART, and its cycle counter.

#![allow(unsafe_code, reason = "start-up, and the UART's interrupt")]

use arclet_lamp::{Board, Inbox};
use cortex_m::peripheral::{DWT, NVIC};
use embassy_futures::yield_now;
use stm32f4::stm32f405::{GPIOB, Interrupt, RCC, USART1, interrupt};

use crate::clock::APB2_HZ;

const BAUD: u32 = 115_200;

pub static INBOX: Inbox = Inbox::new();

pub struct Stm32 {
    uart: USART1,
    /// The cycle counter, when the last parse started. QEMU has none, and gives 0.
    started: u32,
}

impl Stm32 {
    /// TX is PB6 and RX is PB7, with 8 bits, no parity and one stop bit. Common boards give the UART's
    /// other pins, PA9 and PA10, to USB.
    pub fn new(rcc: &RCC, port: &GPIOB, uart: USART1) -> Self {
        rcc.ahb1enr().modify(|_, w| w.gpioben().set_bit());
        rcc.apb2enr().modify(|_, w| w.usart1en().set_bit());
        // A peripheral is ready a few cycles after its clock.
        cortex_m::asm::dsb();
        port.afrl().modify(|_, w| w.afrl6().af7().afrl7().af7());
        // With nothing plugged in, RX would pick up noise.
        port.pupdr().modify(|_, w| w.pupdr7().pull_up());
        port.moder()
            .modify(|_, w| w.moder6().alternate().moder7().alternate());

        let sixteenths = (APB2_HZ + BAUD / 2) / BAUD;
        uart.brr().write(|w| {
            w.div_mantissa().set((sixteenths / 16) as u16);
            w.div_fraction().set((sixteenths % 16) as u8)
        });
        uart.cr1().write(|w| {
            w.ue().set_bit().te().set_bit();
            w.re().set_bit().rxneie().set_bit()
        });
        // SAFETY: no critical section depends on this interrupt's being masked.
        unsafe { NVIC::unmask(Interrupt::USART1) };
        Self { uart, started: 0 }
    }
}

/// The UART holds one byte, so each is taken as it comes, whatever else is going on.
#[interrupt]
fn USART1() {
    // SAFETY: only this handler reads the data register. The rest of the program only sends.
    let uart = unsafe { USART1::steal() };
    // Reading the status and then the data clears every flag.
    let status = uart.sr().read();
    let byte = uart.dr().read().dr().bits() as u8;
    let is_garbled = status.fe().bit_is_set();
    if status.rxne().bit_is_set() && !is_garbled {
        INBOX.push(byte);
    }
    // In an overrun, the byte that is lost comes after this one.
    if status.ore().bit_is_set() || is_garbled {
        INBOX.note_loss();
    }
}

impl Board for Stm32 {
    async fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            while self.uart.sr().read().txe().bit_is_clear() {
                yield_now().await;
            }
            self.uart.dr().write(|w| w.dr().set(byte.into()));
        }
    }

    /// No two boards have their LED on the same pin.
    fn set_lamp(&mut self, percent: u8) {
        defmt::info!("lamp at {}%", percent);
    }

    fn start_parse(&mut self) {
        self.started = DWT::cycle_count();
    }

    fn end_parse(&mut self, words: usize) {
        let cycles = DWT::cycle_count().wrapping_sub(self.started);
        defmt::info!("{} words in {} cycles", words, cycles);
    }
}
