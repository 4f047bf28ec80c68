//! Decompression, within a limit.

use std::io::Read;

use anyhow::{Context, Result, ensure};

/// The most that a compressed model may unpack to.
pub(crate) const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// All that a decompressor gives.
pub(crate) fn unpack(packed: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    packed
        .take(MAX_UNPACKED_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("the compressed data is truncated or corrupt")?;
    ensure!(
        bytes.len() as u64 <= MAX_UNPACKED_BYTES,
        "it unpacks to more than the limit of {MAX_UNPACKED_BYTES} bytes"
    );
    Ok(bytes)
}
