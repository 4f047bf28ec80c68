//! The independent watchdog. As it comes out of reset, it bites after about half a second.

use stm32f4::stm32f405::IWDG;

const START: u32 = 0xcccc;
const FEED: u32 = 0xaaaa;

pub struct Watchdog(IWDG);

impl Watchdog {
    pub fn start(registers: IWDG) -> Self {
        let watchdog = Self(registers);
        watchdog.write_key(START);
        watchdog
    }

    pub fn feed(&self) {
        self.write_key(FEED);
    }

    /// The chip takes a half or a whole word. Renode ignores the half that `stm32f4` would write.
    #[allow(unsafe_code, reason = "start-up")]
    fn write_key(&self, key: u32) {
        // SAFETY: this is the key register, which is a word wide, and its owner writes it.
        unsafe { self.0.kr().as_ptr().cast::<u32>().write_volatile(key) }
    }
}
