//! Reads a binary model. Nothing is allocated for a size until that many bytes are seen to be
//! there.

use anyhow::{Context, Result, ensure};

/// A binary file, and how far it has been read.
pub(crate) struct Bytes<'b> {
    all: &'b [u8],
    at: usize,
}

impl<'b> Bytes<'b> {
    pub fn new(all: &'b [u8]) -> Self {
        Self { all, at: 0 }
    }

    /// Reads everything. An error gets the place.
    pub fn within<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let whole = read(&mut self).and_then(|value| {
            ensure!(self.at == self.all.len(), "more follows the model's end");
            Ok(value)
        });
        whole.with_context(|| format!("byte {}", self.at))
    }

    /// `count` items of `size` bytes.
    pub fn take(&mut self, count: usize, size: usize) -> Result<&'b [u8]> {
        let taken = count
            .checked_mul(size)
            .and_then(|length| self.all[self.at..].get(..length));
        let taken = taken.context("the file is truncated, or a size in it is corrupt")?;
        self.at += taken.len();
        Ok(taken)
    }

    pub fn skip(&mut self, bytes: usize) -> Result<()> {
        self.take(bytes, 1)?;
        Ok(())
    }

    /// An unsigned little-endian number of `size` bytes, up to 8.
    pub fn number(&mut self, size: usize) -> Result<usize> {
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(self.take(1, size)?);
        Ok(u64::from_le_bytes(bytes).try_into()?)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.number(1)? != 0)
    }

    /// A matrix of numbers of `N` bytes each.
    pub fn array<T, const N: usize>(
        &mut self,
        rows: usize,
        columns: usize,
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        let (numbers, _) = self.take(rows.saturating_mul(columns), N)?.as_chunks();
        Ok(numbers.iter().copied().map(decode).collect())
    }
}

pub(crate) fn text(bytes: &[u8]) -> Result<String> {
    Ok(str::from_utf8(bytes)
        .ok()
        .context("a string is not UTF-8")?
        .into())
}
