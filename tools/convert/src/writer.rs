//! The container, as the core's `blob` module reads it.

use anyhow::{Context, Result};
use arclet_core::Precision;
use arclet_core::internal::blob::{self, ALIGNMENT, HEADER_BYTES, Tag};
use bytemuck::Pod;
use serde::Serialize;

/// A section, or the blob around the sections.
pub(crate) struct Writer {
    pub precision: Precision,
    bytes: Vec<u8>,
}

impl Writer {
    pub fn blob(precision: Precision) -> Self {
        Self {
            precision,
            bytes: vec![0; HEADER_BYTES],
        }
    }

    pub fn section(&mut self, tag: Tag, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut section = Self {
            precision: self.precision,
            bytes: Vec::new(),
        };
        write(&mut section)?;
        self.value(tag)?;
        self.table(&section.bytes)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let length = u32::try_from(self.bytes.len()).context("the blob would pass 4 GiB")?;
        let numbers = [
            blob::FORMAT_VERSION,
            length,
            blob::checksum(&self.bytes[HEADER_BYTES..]),
        ];
        let [version, length, checksum] = numbers.map(u32::to_le_bytes);
        self.bytes[..HEADER_BYTES]
            .copy_from_slice([blob::MAGIC, version, length, checksum].as_flattened());
        Ok(self.bytes)
    }

    pub fn value(&mut self, value: impl Serialize) -> Result<()> {
        self.bytes.extend(postcard::to_allocvec(&value)?);
        Ok(())
    }

    pub fn size(&mut self, size: usize) -> Result<()> {
        self.value(
            u16::try_from(size).with_context(|| format!("a dimension of {size} is too large"))?,
        )
    }

    /// Padding and then the records, each as postcard writes a slice of bytes.
    pub fn table<T: Pod>(&mut self, records: &[T]) -> Result<()> {
        let length = postcard::to_allocvec(&size_of_val(records))?;
        let start = self.bytes.len() + 1 + length.len();
        self.value(vec![0u8; start.next_multiple_of(ALIGNMENT) - start])?;
        self.bytes.extend(length);
        self.bytes.extend(bytemuck::cast_slice(records));
        Ok(())
    }

    pub fn names(&mut self, names: &[impl AsRef<str>]) -> Result<()> {
        let (mut text, mut bounds) = (String::new(), vec![0]);
        for name in names {
            text += name.as_ref();
            bounds.push(text.len() as u32);
        }
        self.value(text)?;
        self.table(&bounds)
    }
}
