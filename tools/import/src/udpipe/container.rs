//! A UDPipe 1 model's file: a tokenizer, taggers and a parser, each compressed.

use anyhow::{Context, Result, bail, ensure};

use crate::bytes::Bytes;
use crate::unpack::{MAX_UNPACKED_BYTES, unpack};

const MAGIC: &[u8] = b"\x12morphodita_parsito";
/// LZMA cannot shrink anything by more than this.
const BEST_RATIO: usize = 8192;

/// Whether this is a UDPipe model, or its parser alone.
pub(crate) fn is_model(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || Block::read(&mut Bytes::new(bytes)).is_ok()
}

/// All that matters here of a file.
pub(super) struct Container<'b> {
    /// It decides how words are normalised. A parser alone counts as 1.
    pub version: usize,
    pub parser: Block<'b>,
}

impl<'b> Container<'b> {
    pub fn read(bytes: &'b [u8]) -> Result<Self> {
        Bytes::new(bytes).within(|file| {
            let mut version = 1;
            if bytes.starts_with(MAGIC) {
                version = header(file)?;
                skip_tokenizer(file)?;
                skip_taggers(file)?;
                ensure!(file.flag()?, "the model has no parser");
            }
            let parser = Block::read(file)?;
            Ok(Self { version, parser })
        })
    }
}

/// Returns the version.
fn header(file: &mut Bytes) -> Result<usize> {
    file.skip(MAGIC.len())?;
    let version = file.number(1)?;
    ensure!(
        (1..=3).contains(&version),
        "version {version} is not supported: UDPipe 1 writes up to 3"
    );
    if version > 1 {
        file.skip(2)?;
    }
    Ok(version)
}

fn skip_tokenizer(file: &mut Bytes) -> Result<()> {
    let has_tokenizer = file.flag()?;
    if !has_tokenizer {
        return Ok(());
    }
    match file.number(1)? {
        3 => skip_versioned_block(file)?,
        2 => file.skip(1)?,
        0 => file.skip(2)?,
        kind => bail!("a tokenizer of kind {kind} is not supported"),
    }
    skip_versioned_block(file)
}

fn skip_taggers(file: &mut Bytes) -> Result<()> {
    for _ in 0..file.number(1)? {
        ensure!(
            file.take(5, 1)?[4] == 2,
            "a tagger that MorphoDiTa made is not supported"
        );
        Block::read(file)?;
        skip_versioned_block(file)?;
        Block::read(file)?;
    }
    Ok(())
}

fn skip_versioned_block(file: &mut Bytes) -> Result<()> {
    file.skip(1)?;
    Block::read(file)?;
    Ok(())
}

/// A compressed part of the file.
pub(super) struct Block<'b> {
    size: usize,
    properties: u8,
    dictionary: usize,
    packed: &'b [u8],
}

impl<'b> Block<'b> {
    fn read(file: &mut Bytes<'b>) -> Result<Self> {
        let size = file.number(4)?;
        let packed_size = file.number(4)?;
        let checksum = file.number(4)?;
        let expected = (size as u32)
            .wrapping_mul(19_991)
            .wrapping_add((packed_size as u32).wrapping_mul(199_999_991))
            .wrapping_add(1_234_567_890);
        ensure!(
            checksum as u32 == expected,
            "a compressed block's header is corrupt"
        );
        Ok(Self {
            size,
            properties: file.number(1)? as u8,
            dictionary: file.number(4)?,
            packed: file.take(packed_size, 1)?,
        })
    }

    pub fn unpack(&self) -> Result<Vec<u8>> {
        ensure!(
            self.size as u64 <= MAX_UNPACKED_BYTES,
            "the parser unpacks to more than the limit of {MAX_UNPACKED_BYTES} bytes"
        );
        ensure!(
            self.size / BEST_RATIO <= self.packed.len(),
            "the parser's size is corrupt"
        );
        let dictionary = self.dictionary.min(self.size) as u32;
        let reader = lzma_rust2::LzmaReader::new_with_props(
            self.packed,
            self.size as u64,
            self.properties,
            dictionary,
            None,
        );
        unpack(reader.context("the parser's compression is corrupt")?)
    }
}
