//! Other tools' parsers, as float models. What each tool does differently becomes data.
//!
//! This is a part of the `arclet` command, and has no stable API.

mod builder;
mod bytes;
mod corenlp;
mod lines;
mod ltp;
mod tagger;
mod udpipe;

use std::io::Read;

use anyhow::{Context, Result, ensure};
use arclet_float::Model;

pub use crate::tagger::join_tagger;

/// The most that a compressed model may unpack to.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// The model in a file, or `None` if its content is of no format that is known here.
pub fn import(bytes: &[u8]) -> Result<Option<Model>> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        return recognise(&unpack(flate2::read::MultiGzDecoder::new(bytes)).context("gzip")?);
    }
    recognise(bytes)
}

fn recognise(bytes: &[u8]) -> Result<Option<Model>> {
    let text = |bytes| lines::Lines::new(bytes);
    let mut start = Vec::new();
    arclet::internal::decoded(bytes, true)
        .take(16)
        .read_to_end(&mut start)?;
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    let model = if udpipe::is_model(bytes) {
        udpipe::read(bytes).context("UDPipe model")
    } else if start.starts_with(b"nnparser\0") {
        bytes::Bytes::new(bytes)
            .within(ltp::read)
            .context("LTP model")
    } else if start.starts_with(b"nnparser") {
        text(bytes).within(ltp::read).context("HanLP model")
    } else if start.starts_with(b"language=") || start.starts_with(b"dict=") {
        text(bytes).within(corenlp::read).context("CoreNLP model")
    } else {
        return Ok(None);
    };
    model.map(Some)
}

fn unpack(packed: impl Read) -> Result<Vec<u8>> {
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
