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
mod unpack;

use anyhow::{Context, Result};
use arclet::internal::whole_text;
use arclet_float::Model;

use crate::bytes::Bytes;
use crate::lines::Lines;
pub use crate::tagger::join_tagger;
use crate::unpack::unpack;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];
/// None of these formats records a licence, and a blob that said nothing might seem to be free.
const UNKNOWN_LICENCE: &str = "unknown";

/// The model in a file, or `None` if its content is of no format that is known here.
pub fn import(bytes: &[u8]) -> Result<Option<Model>> {
    if bytes.starts_with(GZIP_MAGIC) {
        return recognise(&unpack(flate2::read::MultiGzDecoder::new(bytes)).context("gzip")?);
    }
    recognise(bytes)
}

fn recognise(bytes: &[u8]) -> Result<Option<Model>> {
    let start = whole_text(&bytes[..bytes.len().min(32)]);
    let model = if udpipe::is_model(bytes) {
        udpipe::read(bytes).context("UDPipe model")
    } else if start.starts_with(b"nnparser\0") {
        Bytes::new(bytes).within(ltp::read).context("LTP model")
    } else if start.starts_with(b"nnparser") {
        Lines::new(bytes).within(ltp::read).context("HanLP model")
    } else if bytes.starts_with(ltp::HANLP_BINARY_MAGIC) {
        Bytes::new(bytes)
            .within(|bytes| ltp::read(&mut ltp::JavaStream(bytes)))
            .context("HanLP model")
    } else if start.starts_with(b"language=") || start.starts_with(b"dict=") {
        Lines::new(bytes)
            .within(corenlp::read)
            .context("CoreNLP model")
    } else {
        return Ok(None);
    };
    let mut model = model?;
    model.about.licence = UNKNOWN_LICENCE.into();
    Ok(Some(model))
}
