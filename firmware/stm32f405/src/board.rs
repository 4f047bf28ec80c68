//! The STM32F405's first UART, its watchdog and its cycle counter, on the 16 MHz clock that it starts with.

use core::fmt;

use cortex_m::peripheral::DWT;
use stm32f4::stm32f405::{IWDG, Peripherals, USART1};

const CLOCK_HZ: u32 = 16_000_000;
const BAUD: u32 = 115_200;

pub struct Board {
    uart: USART1,
    watchdog: IWDG,
}

impl Board {
    /// TX is PA9 and RX is PA10, with 8 bits, no parity and one stop bit.
    pub fn take() -> Option<Self> {
        let mut core = cortex_m::Peripherals::take()?;
        let device = Peripherals::take()?;
        core.DCB.enable_trace();
        core.DWT.enable_cycle_counter();
        device.RCC.ahb1enr().modify(|_, w| w.gpioaen().set_bit());
        device.RCC.apb2enr().modify(|_, w| w.usart1en().set_bit());
        // A peripheral is ready a few cycles after its clock.
        cortex_m::asm::dsb();
        device
            .GPIOA
            .afrh()
            .modify(|_, w| w.afrh9().af7().afrh10().af7());
        device
            .GPIOA
            .moder()
            .modify(|_, w| w.moder9().alternate().moder10().alternate());
        let sixteenths = (CLOCK_HZ + BAUD / 2) / BAUD;
        device.USART1.brr().write(|w| {
            w.div_mantissa()
                .set((sixteenths / 16) as u16)
                .div_fraction()
                .set((sixteenths % 16) as u8)
        });
        device
            .USART1
            .cr1()
            .write(|w| w.ue().set_bit().te().set_bit().re().set_bit());
        // As it comes out of reset, it bites after about half a second.
        device.IWDG.kr().write(|w| w.key().start());
        Some(Self {
            uart: device.USART1,
            watchdog: device.IWDG,
        })
    }

    pub fn feed_watchdog(&self) {
        self.watchdog.kr().write(|w| w.key().feed());
    }

    /// Always 0 in QEMU, which has no such counter.
    pub fn cycles(&self) -> u32 {
        DWT::cycle_count()
    }

    pub fn read(&mut self) -> u8 {
        while self.uart.sr().read().rxne().bit_is_clear() {
            self.feed_watchdog();
        }
        self.uart.dr().read().dr().bits() as u8
    }
}

impl fmt::Write for Board {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.feed_watchdog();
            while self.uart.sr().read().txe().bit_is_clear() {}
            self.uart.dr().write(|w| w.dr().set(byte.into()));
        }
        Ok(())
    }
}
