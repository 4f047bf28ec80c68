//! A blob's checksum, a piece at a time, so that the watchdog is fed however large the model is.

use crc::{CRC_32_ISO_HDLC, Crc};
use stm32f4::stm32f405::{CRC, RCC};

const BYTES_A_FEED: usize = 4096;

static GZIP: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

pub fn crc32(rcc: &RCC, unit: &CRC, mut bytes: &[u8], feed_watchdog: impl Fn()) -> u32 {
    let mut digest = GZIP.digest();
    if cfg!(feature = "crc-unit") {
        let (words, rest) = bytes.as_chunks();
        digest = GZIP.digest_with_initial(by_unit(rcc, unit, words, &feed_watchdog));
        bytes = rest;
    }
    for piece in bytes.chunks(BYTES_A_FEED) {
        digest.update(piece);
        feed_watchdog();
    }
    digest.finalize()
}

/// The CRC's register after these words. The unit has gzip's polynomial, but takes only whole words, and
/// their highest bit first.
fn by_unit(rcc: &RCC, unit: &CRC, words: &[[u8; 4]], feed_watchdog: impl Fn()) -> u32 {
    rcc.ahb1enr().modify(|_, w| w.crcen().set_bit());
    // A peripheral is ready a few cycles after its clock.
    cortex_m::asm::dsb();
    unit.cr().write(|w| w.reset().reset());
    for piece in words.chunks(BYTES_A_FEED / 4) {
        for &word in piece {
            let word = u32::from_le_bytes(word).reverse_bits();
            unit.dr().write(|w| w.dr().set(word));
        }
        feed_watchdog();
    }
    unit.dr().read().bits()
}
