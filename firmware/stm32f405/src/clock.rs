//! From the 16 MHz that the chip starts with to 168 MHz, as its reference manual (RM0090) directs.

use stm32f4::stm32f405::{FLASH, RCC};

/// The clock of the bus that USART1 is on.
pub const APB2_HZ: u32 = 84_000_000;

/// The source is the internal oscillator, so any board will do, whatever its crystal. The flash's five
/// wait states are for a supply of 2.7 V or more.
pub fn speed_up(rcc: &RCC, flash: &FLASH) {
    // 16 MHz / M × N is 336 MHz. P makes the processor's clock of that, and Q USB's 48 MHz.
    const M: u32 = 8;
    const N: u32 = 168;
    const Q: u32 = 7;
    rcc.pllcfgr().modify(|_, w| {
        #[allow(unsafe_code, reason = "start-up")]
        // SAFETY: these are within the manual's limits: 2 MHz into the PLL, and 336 MHz out.
        let w = unsafe {
            w.pllm()
                .bits(M as u8)
                .plln()
                .bits(N as u16)
                .pllq()
                .bits(Q as u8)
        };
        w.pllp().div2().pllsrc().hsi()
    });
    rcc.cr().modify(|_, w| w.pllon().set_bit());
    while rcc.cr().read().pllrdy().bit_is_clear() {}

    flash.acr().write(|w| {
        w.latency().ws5();
        w.prften().set_bit().icen().set_bit().dcen().set_bit()
    });
    // Reading it back makes sure that it holds before the clock rises.
    flash.acr().read();
    rcc.cfgr().modify(|_, w| w.ppre1().div4().ppre2().div2());
    rcc.cfgr().modify(|_, w| w.sw().pll());
    while !rcc.cfgr().read().sws().is_pll() {}
}
